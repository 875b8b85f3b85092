"""Reading the pointee types that LLVM chose, from the IR after its pass and from the finished SPIR-V.

The IR after the pass no longer verifies, or even parses, so it is read line by line as LLVM prints it.
Types stay text, in a form that does not depend on how structs happen to be numbered. A type is None when
LLVM's output does not say enough about it.
"""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache
from typing import TypeAlias

from difftest.checks.spirv.lifting.grammar import Storage
from difftest.checks.spirv.lifting.reader import Binary, Op
from difftest.checks.spirv.lifting.types import ADDRESS_SPACES
from difftest.ir.spelling import spell

Place: TypeAlias = tuple[str, str]
"""A function and a value in it, such as ("@f", "%p"). The function is "" for a global."""

RESULT = "result"
"""The value of a `Place` that stands for what its function returns."""

LONGEST_TYPE = 20_000

_BUILT_IN = "@__spirv_BuiltIn"  # the back end makes variables of these names, whatever the module declares
_NAME = r'(?:"[^"]*"|[-\w$.]+)'
_POINTER = r"ptr(?: addrspace\(\d+\))?"
_UNNAMED_STRUCT = r'%\d+\b|%"type 0x[0-9a-f]+"'
_STRUCT_DEFINITION = re.compile(rf"^({_UNNAMED_STRUCT}) = type (.*)$", re.MULTILINE)
_UNNAMED_STRUCT_OR_STRING = re.compile(rf'({_UNNAMED_STRUCT})|"[^"]*"')
_FUNCTION = re.compile(rf"^define .*?(@{_NAME})\(.*?^}}", re.MULTILINE | re.DOTALL)
_TYPED_CALL = re.compile(
    rf"^ *(?:(%{_NAME}) = )?call (?:void|{_POINTER}) "
    r"@llvm\.spv\.(ptrcast|assign\.ptr\.type|assign\.type)[.p\d]*"
    rf"\({_POINTER} ([%@]{_NAME}), metadata (.*) poison(?:, i32 \d+)?\)",
    re.MULTILINE,
)
# The back end chooses these for itself, whatever the pointer's address space was.
_CHOSEN = (Storage.CODE_SECTION, Storage.DEVICE_ONLY, Storage.HOST_ONLY, Storage.PUSH_CONSTANT)
_ADDRESS_SPACES = {storage: space for storage, space in ADDRESS_SPACES.items() if storage not in _CHOSEN}


@dataclass
class PassAnswers:
    notes: dict[Place, list[str | None]] = field(default_factory=lambda: defaultdict(list))
    """The pointees that `llvm.spv.assign.ptr.type` gives each value, or the handle type that it is."""
    casts: dict[Place, list[str | None]] = field(default_factory=lambda: defaultdict(list))
    """The pointees to which `llvm.spv.ptrcast` takes each value, directly or through other casts."""


def read_pass_output(text: str) -> PassAnswers:
    """The input must have had a name for every value and struct: what has none here was made by the pass."""
    bodies = dict(_STRUCT_DEFINITION.findall(text))

    @cache
    def expanded(type: str) -> str | None:
        parts, position = [], 0
        for found in _UNNAMED_STRUCT_OR_STRING.finditer(type):
            if found[1]:
                body = expanded(bodies[found[1]]) if found[1] in bodies else None
                if body is None or len(body) > LONGEST_TYPE:
                    return None
                parts += [type[position : found.start()], "unnamed ", body]
                position = found.end()
        return "".join([*parts, type[position:]])

    answers = PassAnswers()
    for function in _FUNCTION.finditer(text):
        calls = _TYPED_CALL.findall(function[0])
        sources = {result: pointer for result, _, pointer, _ in calls if result}
        for result, _, pointer, type in calls:
            while result and pointer in sources:
                pointer = sources[pointer]
            (answers.casts if result else answers.notes)[function[1], pointer].append(expanded(type))
    return answers


def read_declared_pointees(binary: Binary) -> dict[Place, str | None]:
    """The pointees of variables, results and parameters, the last by position."""
    spellings: dict[int, str] = {}
    pointees: dict[int, str | None] = {}
    declared: dict[Place, str | None] = {}
    function, position = "", 0
    for op in binary.ops:
        if op.name == "Function":
            function, position = f"@{spell(binary.names.get(op.result, ''))}", 0
            declared[function, RESULT] = pointees.get(op.type)
        elif op.name == "FunctionParameter":
            declared[function, str(position)] = pointees.get(op.type)
            position += 1
        elif op.name == "Variable" and not function:
            if not (name := f"@{spell(binary.names.get(op.result, ''))}").startswith(_BUILT_IN):
                declared["", name] = pointees.get(op.type)
        elif op.name.startswith("Type") and op.result:
            if op.name == "TypePointer":
                pointees[op.result] = spellings.get(op.ids[0])
            if (spelling := _spell_spirv(op, binary, spellings)) and len(spelling) <= LONGEST_TYPE:
                spellings[op.result] = spelling
    return declared


def _spell_spirv(op: Op, binary: Binary, spellings: dict[int, str]) -> str | None:
    """As LLVM used to spell typed pointers, with every struct written out."""
    ids = op.ids[:1] if op.name == "TypeArray" else op.ids
    if not all(each in spellings for each in ids):
        return None
    parts = [spellings[each] for each in ids]
    match op.name.removeprefix("Type"), op.operands:
        case "Void", _:
            return "void"
        case "Bool", _:
            return "i1"
        case "Int", [bits, _]:
            return f"i{bits}"
        case "Float", [bits]:
            return {16: "half", 32: "float", 64: "double"}.get(bits)
        case "Vector", [_, 1]:  # not valid, which is spirv-val's business
            return parts[0]
        case "Vector", [_, count]:
            return f"<{count} x {parts[0]}>"
        case "Array", [_, length] if binary.integer(length) is not None:
            return f"[{binary.integer(length)} x {parts[0]}]"
        case "Struct", _:
            return f"{{ {', '.join(parts)} }}"
        case "Pointer", [storage_class, _] if storage_class in _ADDRESS_SPACES:
            return f"{parts[0]} addrspace({_ADDRESS_SPACES[storage_class]})*"
        case "Function", _:
            return f"{parts[0]} ({', '.join(parts[1:])})"
    return None
