"""The reasons for which a pointer can get its pointee."""

from enum import StrEnum
from typing import NamedTuple

from difftest.ir.types import Type
from difftest.ir.values import Value


class Rule(StrEnum):
    # From the value itself.
    ALLOCA = "allocated type"
    GEP = "indexed type"
    BYTE_OFFSET = "member at the byte offset"
    LOAD = "loaded through a pointer to a pointer"
    GLOBAL = "type of the global"
    FUNCTION = "type of the function"
    CAST = "kept by the cast"
    INTEGER = "made from an integer"
    EXCHANGED = "like the exchanged pointer"
    PHI = "vote of the incoming values"
    SELECT = "first typed arm"
    CALL = "callee's return type"
    GENERIC_CAST = "kept by the builtin"
    RESOURCE = "element of the resource"
    EVENT = "event of a copy"
    # From a use.
    INDEXED = "indexed as"
    READ = "read as"
    WRITTEN = "written as"
    STORED_ARGUMENT = "stored kernel argument"
    PASSED = "type of the callee's parameter"
    MANGLED_NAME = "named in the mangled callee"
    FORMAT = "format string"
    RESULT = "like the result"
    COMPARED = "like the other side"
    ATOMIC = "type of the atomic operation"
    COPIED = "like the other end of the copy"
    CALLED = "called as"
    RETURNED = "function's return type"
    # Across functions.
    ATTRIBUTE = "parameter attribute"
    CALL_SITE = "argument at a call site"
    RETURN = "last typed return"
    # Nothing better is known.
    DEFAULT = "default"


class Decision(NamedTuple):
    type: Type
    rule: Rule
    cause: Value | None = None
    """The instruction at which the rule applied."""
