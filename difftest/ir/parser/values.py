"""Operands: references to local and global values, and constants.

A local used before its definition is a placeholder until then, as in LLVM, which gives the use lists
LLVM's order. A global is made at its first mention, of the kind that its definition will turn out to be.
"""

from __future__ import annotations

import re
from functools import cached_property, lru_cache
from itertools import compress, count

from difftest.ir import floats
from difftest.ir.constants import (
    FALSE,
    NO_FLAGS,
    TRUE,
    BlockAddress,
    Constant,
    ConstantExpr,
    ConstantFloat,
    ConstantInt,
    ConstantString,
    GlobalReference,
    Placeholder,
    Poison,
    Undef,
    aggregate,
    splat,
    zero,
)
from difftest.ir.instructions import CAST_OPCODES, FAST_MATH_FLAGS, FLAGS, gep_type
from difftest.ir.module import BasicBlock, Function, GlobalAlias, GlobalValue, GlobalVariable
from difftest.ir.parser.attributes import AttributeParser
from difftest.ir.parser.cursor import END, symbol_key, symbol_name
from difftest.ir.spelling import unescape
from difftest.ir.types import (
    BFLOAT,
    FP128,
    HALF,
    LABEL,
    PPC_FP128,
    TOKEN,
    VOID,
    X86_FP80,
    ArrayType,
    FloatType,
    FunctionType,
    IntType,
    PointerType,
    StructType,
    Type,
    VectorType,
    member_count,
    member_type,
)
from difftest.ir.values import Value

_FLAG_WORDS = frozenset((*FLAGS, "fast"))
_EXPRESSIONS = frozenset(
    ("add", "sub", "mul", "xor", "extractelement", "insertelement", "shufflevector", "ptrauth", *CAST_OPCODES)
)
_GLOBAL_KINDS = frozenset(("global", "constant", "alias", "ifunc", "=", END))
_DECIMAL = re.compile(r"[-+]?[0-9]+\.[0-9]*([eE][-+]?[0-9]+)?")
_HEXADECIMAL = re.compile(r"0x([HRKLM]?)([0-9A-Fa-f]+)")
_HEXADECIMAL_TYPES = {"H": HALF, "R": BFLOAT, "K": X86_FP80, "L": FP128, "M": PPC_FP128}
_MAX_SPLAT_LANES = 1 << 20
_NOT_YET_KNOWN = FunctionType(VOID)
_MOST_REMEMBERED = 20_000
_integers: dict[tuple[Type, str], ConstantInt] = {}
"""Short ones, by their type and token."""


@lru_cache(maxsize=1024)
def _flags(*words: str) -> frozenset[str]:
    flags = frozenset(words) - {"fast"} | frozenset(FAST_MATH_FLAGS if "fast" in words else ())
    return flags - {"nusw"} if "inbounds" in flags else flags


class ValueParser(AttributeParser):
    def __init__(self, text: str, file: str) -> None:
        super().__init__(text, file)
        self.locals: dict[str, Value] = {}
        self.undefined_locals: dict[str, int] = {}
        self.globals: dict[str, GlobalValue] = {}
        self.undefined_globals: dict[str, int] = {}
        self.intrinsic_types: dict[Value, FunctionType] = {}
        """As first called. An intrinsic needs no declaration."""
        self.block_addresses: list[tuple[Placeholder, str, str, int]] = []

    @cached_property
    def definitions(self) -> dict[str, int]:
        """Where the text after `name =` starts, for each global and numbered node."""
        tokens = self.tokens
        equals = compress(count(), map("=".__eq__, tokens))
        return {symbol_key(tokens[at - 1]): at + 1 for at in equals if tokens[at - 1][:1] in ("@", "!")}

    def typed_value(self) -> Value:
        tokens, at = self.tokens, self.at
        local = self.locals.get(tokens[at + 1])
        if local is not None and local.type.text == tokens[at]:  # the commonest operand by far
            self.at = at + 2
            return local
        return self.value(self.type())

    def typed_constant(self) -> Value:
        return self.constant(self.type())

    def constant(self, type: Type) -> Value:
        if self.tokens[self.at][:1] == "%":
            self.at += 1
            raise self.expected("a constant")
        return self.value(type)

    def value(self, type: Type) -> Value:
        token = self.tokens[self.at]
        self.at += 1
        value = self.locals.get(token)
        if value is None:
            if number := _integers.get((type, token)):
                return number
            sigil = token[:1] if len(token) > 1 else ""
            if sigil == "%":
                value = self._local(token, type)
            elif sigil == "@":
                value = self._global(token, type)
            elif isinstance(type, IntType) and (token[:1] in "-0123456789" or token[1:3] == "0x"):
                self.at -= 1
                number = ConstantInt(type, self.integer())
                if len(token) < 6 and len(_integers) < _MOST_REMEMBERED:
                    _integers[type, token] = number
                return number
            else:
                value = self._constant(token, type)
        if value.type is not type:
            raise self.error(f"this value has type {value.type}, where {type} is expected")
        return value

    def label(self) -> Value:
        self.expect("label")
        return self.value(LABEL)

    def _local(self, token: str, type: Type) -> Value:
        key = symbol_key(token)
        if key not in self.locals:
            self.undefined_locals[key] = self.at - 1
            self.locals[key] = BasicBlock() if type is LABEL else Placeholder(type)
        return self.locals[key]

    def _global(self, token: str, type: Type) -> GlobalValue:
        key = token if token in self.globals else symbol_key(token)
        if key not in self.globals:
            if not isinstance(type, PointerType):
                raise self.error(f"a global is a pointer, but {type} is expected here")
            self.undefined_globals[key] = self.at - 1
            self.globals[key] = self.new_global(self._kind_of_global(key), token, type.address_space)
        return self.globals[key]

    def _kind_of_global(self, key: str) -> str:
        at = self.definitions.get(key)
        if at is None:
            return "function"
        while self.tokens[at] not in _GLOBAL_KINDS:
            at += 1
        return self.tokens[at]

    @staticmethod
    def new_global(kind: str, token: str, address_space: int) -> GlobalValue:
        name = symbol_name(token)
        if kind == "function":
            return Function(name, _NOT_YET_KNOWN, address_space)
        if kind in ("alias", "ifunc"):
            return GlobalAlias(kind, name, VOID, address_space=address_space)
        return GlobalVariable(name, VOID, address_space=address_space)

    def _constant(self, token: str, type: Type) -> Constant:
        if type is VOID or type is LABEL or isinstance(type, FunctionType):
            raise self.error(f"there is no constant of type {type}")
        match token:
            case "poison":
                return Poison(type)
            case "undef":
                return Undef(type)
            case "true" | "false":
                return TRUE if token == "true" else FALSE
            case "zeroinitializer":
                return zero(type)
            case "null" if isinstance(type, PointerType):
                return zero(type)
            case "none" if type is TOKEN:
                return zero(type)
            case "[" | "{" | "<":
                return self._aggregate(token, type)
            case "c":
                return ConstantString(unescape(self.quoted()[1:-1]))
            case "splat" if isinstance(type, VectorType):
                return self._splat(type)
            case "getelementptr":
                return self._gep_expression()
            case "blockaddress":
                return self._block_address(type)
            case "dso_local_equivalent" | "no_cfi":
                self.descend()
                reference = GlobalReference(token, self.constant(type))
                self.ascend()
                return reference
        if token in _EXPRESSIONS:
            return self._expression(token, type)
        if isinstance(type, FloatType):
            return ConstantFloat(type, self._float_bits(token, type))
        raise self.expected(f"a value of type {type}")

    def _float_bits(self, token: str, type: FloatType) -> int:
        if _DECIMAL.fullmatch(token):
            return floats.from_double(type, floats.double_bits(float(token)))
        found = _HEXADECIMAL.fullmatch(token)
        if found and not found[1] and len(found[2]) <= 16:
            return floats.from_double(type, int(found[2], 16))
        if not found or _HEXADECIMAL_TYPES.get(found[1]) is not type or len(found[2]) * 4 > type.bits:
            raise self.expected(f"a value of type {type}")
        if type.bits == 128:  # written low half first
            return int(found[2][:16], 16) | int(found[2][16:] or "0", 16) << 64
        return int(found[2], 16)

    def _aggregate(self, opener: str, type: Type) -> Constant:
        start = self.at - 1
        packed = opener == "<" and self.accept("{")
        members = self.listed(self.typed_constant, "}" if packed else {"[": "]", "{": "}", "<": ">"}[opener])
        if packed:
            self.expect(">")
        kind = StructType if packed or opener == "{" else ArrayType if opener == "[" else VectorType
        if (
            not isinstance(type, kind)
            or len(members) != member_count(type)
            or any(member.type is not member_type(type, index) for index, member in enumerate(members))
        ):
            raise self.error(f"this constant does not have type {type}", start)
        return Poison(type) if kind is ArrayType and not members else aggregate(type, members)

    def _splat(self, type: VectorType) -> Constant:
        if type.count > _MAX_SPLAT_LANES:
            raise self.past_limit(f"this splat is past the limit of {_MAX_SPLAT_LANES:,} lanes")
        lane = self.parenthesised(self.typed_constant)
        if lane.type is not type.element:
            raise self.error(f"the lanes of this splat must have type {type.element}")
        return splat(type, lane)

    def flags(self) -> frozenset[str]:
        if self.tokens[self.at] not in _FLAG_WORDS:
            return NO_FLAGS
        start = self.at
        while self.tokens[self.at] in _FLAG_WORDS:
            self.at += 1
        return _flags(*self.tokens[start : self.at])

    def untyped_expression(self) -> Constant:
        """A cast or a GEP, whose own text gives its type."""
        opcode = self.take()
        return self._gep_expression() if opcode == "getelementptr" else self._expression(opcode, VOID)

    def _expression(self, opcode: str, type: Type) -> Constant:
        flags = self.flags()
        self.expect("(")
        if opcode not in CAST_OPCODES:
            return ConstantExpr(opcode, type, self.listed(self.typed_constant, ")"), flags)
        self.descend()
        operand = self.typed_constant()
        self.ascend()
        self.expect("to")
        type = self.type()
        self.expect(")")
        if opcode == "bitcast" and operand.type is type and isinstance(operand, Constant):
            return operand  # between typed pointers
        return ConstantExpr(opcode, type, [operand], flags)

    def _gep_expression(self) -> Constant:
        flags = self.flags()
        in_range = None
        if self.accept("inrange"):
            self.expect("(")
            low = self.integer()
            self.expect(",")
            in_range = (low, self.integer())
            self.expect(")")
        self.expect("(")
        source_type = self.type()
        self.expect(",")
        operands = self.listed(self.typed_constant, ")")
        if not operands:
            raise self.expected("a pointer")
        type = gep_type(operands[0], operands[1:])
        return ConstantExpr("getelementptr", type, operands, flags, source_type, in_range)

    def _block_address(self, type: Type) -> Constant:
        start = self.at - 1
        match self.balanced():
            case [function, ",", block] if function[1:] and block[1:]:
                placeholder = Placeholder(type)
                self.block_addresses.append((placeholder, symbol_key(function), symbol_key(block), start))
                return placeholder
        raise self.error("expected blockaddress(@function, %block)", start)

    def finish_values(self, blocks: dict[str, dict[str, Value]]) -> None:
        """`blocks` holds each function's blocks by their spelling."""
        for key, position in self.undefined_globals.items():
            value = self.globals[key]
            if not isinstance(value, Function) or value not in self.intrinsic_types:
                raise self.error(f"{key} is never defined", position)
            self.module.add(value).set_function_type(self.intrinsic_types[value])
        for placeholder, function, block, position in self.block_addresses:
            if block not in blocks.get(function, ()):
                raise self.error(f"{function} has no block {block}", position)
            address = BlockAddress(self.globals[function], blocks[function][block])
            if address.type is not placeholder.type:
                raise self.error(f"this address has type {address.type}, not {placeholder.type}", position)
            placeholder.replace_all_uses_with(address)
