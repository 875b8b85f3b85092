"""Types. Typed pointers such as `i8*` are read as opaque ones."""

from __future__ import annotations

import re

from difftest.ir import types
from difftest.ir.limits import MAX_ADDRESS_SPACE, MAX_INTEGER_BITS, MAX_NESTING
from difftest.ir.module import Module
from difftest.ir.parser.cursor import Cursor, symbol_key, symbol_name
from difftest.ir.types import (
    ArrayType,
    FunctionType,
    IntType,
    PointerType,
    SpecialType,
    StructType,
    TargetType,
    Type,
    VectorType,
)

_KEYWORDS: dict[str, Type] = {
    type.text: type
    for type in (
        *(types.VOID, types.LABEL, types.METADATA, types.TOKEN, types.X86_AMX, types.PTR),
        *(types.I1, types.I8, types.I16, types.I32, types.I64, *types.FLOAT_TYPES),
    )
} | {"x86_mmx": VectorType(types.I64, 1)}
_INTEGER_TYPE = re.compile(r"i[0-9]{1,20}")
_SUFFIXES = frozenset(("*", "(", "addrspace"))
_MOST_REMEMBERED = 4096
_sequences: dict[tuple[str, ...], Type] = {}
"""Arrays and vectors of plain scalars, by their five tokens."""


class TypeParser(Cursor):
    def __init__(self, text: str, file: str) -> None:
        super().__init__(text, file)
        self.module = Module()
        self._types = dict(_KEYWORDS)
        self._undefined_types: dict[str, int] = {}
        self._struct_positions: dict[Type, int] = {}
        self._heights: dict[Type, int] = {}
        self._unchecked = False

    def at_type(self) -> bool:
        token = self.peek()
        return token in _KEYWORDS or token[:1] in "%[<{" or _INTEGER_TYPE.fullmatch(token) is not None

    def type(self) -> Type:
        token = self.tokens[self.at]
        self.at += 1
        type = self._types.get(token) or self._compound_type(token)
        return self._suffixed(type) if self.tokens[self.at] in _SUFFIXES else type

    def _suffixed(self, type: Type) -> Type:
        if type is types.PTR and self.tokens[self.at] == "addrspace":
            type = PointerType(self.address_space())
        while self.peek() in _SUFFIXES:
            if self.accept("("):
                if isinstance(type, FunctionType):
                    raise self.error("a function cannot return a function")
                type = self._function_type(type)
            else:
                type = PointerType(self.address_space())
                self.expect("*")
        return type

    def _function_type(self, result: Type) -> Type:
        listed = self.listed(lambda: None if self.accept("...") else self.type(), ")")
        if None in listed[:-1]:
            raise self.error("'...' must be the last parameter")
        return FunctionType(result, [type for type in listed if type], None in listed)

    def _compound_type(self, token: str) -> Type:
        spelling = tuple(self.tokens[self.at - 1 : self.at + 4])
        if known := _sequences.get(spelling):
            self.at += 4
            return known
        if token == "{" or (token == "<" and self.peek() == "{"):
            return StructType(self._fields(token), packed=token == "<")
        if token in ("[", "<"):
            end, sequence = self.at + 4, self._sequence(token)
            if self.at == end and spelling[3][0] != "%" and len(_sequences) < _MOST_REMEMBERED:
                _sequences[spelling] = sequence
            return sequence
        if token == "target":
            return self._target_type()
        if _INTEGER_TYPE.fullmatch(token):
            if not 0 < int(token[1:]) <= MAX_INTEGER_BITS:
                raise self.error(f"an integer type must have from 1 to {MAX_INTEGER_BITS} bits")
            return self._types.setdefault(token, IntType(int(token[1:])))
        if len(token) > 1 and token[0] == "%":
            return self._identified(token)
        raise self.expected("a type")

    def _identified(self, token: str) -> Type:
        key = symbol_key(token)
        if key not in self._types:
            self._undefined_types[key] = self.at - 1
            self._types[key] = StructType.identified(
                int(key[1:19]) if key[1:].isdigit() else symbol_name(token)
            )
        return self._types[key]

    def _member(self) -> Type:
        type = self.type()
        if isinstance(type, FunctionType) or (isinstance(type, SpecialType) and type is not types.X86_AMX):
            raise self.error(f"{type} cannot be a member of another type")
        return type

    def _fields(self, opener: str) -> list[Type]:
        if opener == "<":
            self.expect("{")
        fields = self.listed(self._member, "}")
        if opener == "<":
            self.expect(">")
        return fields

    def _sequence(self, opener: str) -> Type:
        scalable = opener == "<" and self.accept("vscale")
        if scalable:
            self.expect("x")
        count = self.bounded((1 << (64 if opener == "[" else 32)) - 1, "a length")
        self.expect("x")
        self.descend()
        element = self._member()
        self.ascend()
        self.expect("]" if opener == "[" else ">")
        if opener == "[":
            return ArrayType(element, count)
        if not count or isinstance(element, ArrayType | StructType | VectorType):
            raise self.error("a vector must have at least one lane, of a scalar type")
        return VectorType(element, count, scalable)

    def _target_type(self) -> Type:
        self.expect("(")
        name = self.string()
        if self.peek() != ")":
            self.expect(",")
        listed = self.listed(
            lambda: self.type() if self.at_type() or self.peek() == "target" else self.unsigned(), ")"
        )
        return TargetType(
            name, [p for p in listed if isinstance(p, Type)], [p for p in listed if isinstance(p, int)]
        )

    def unsigned(self) -> int:
        return self.bounded((1 << 32) - 1, "this number")

    def address_space(self, default: int = 0) -> int:
        """An optional `addrspace(n)`."""
        if self.tokens[self.at] != "addrspace":
            return default
        self.at += 1
        self.expect("(")
        number = self._address_space_number()
        self.expect(")")
        return number

    def _address_space_number(self) -> int:
        if self.tokens[self.at][:1] != '"':
            return self.bounded(MAX_ADDRESS_SPACE, "an address space")
        layout = self.module.layout
        named = {
            '"A"': layout.alloca_address_space,
            '"G"': layout.global_address_space,
            '"P"': layout.program_address_space,
        }
        return named[self.expect_any(named, "an address space")]

    def type_definition(self, token: str) -> None:
        """`%name = type ...`, from just after the name."""
        start, key = self.at - 1, symbol_key(token)
        if key in self._types and key not in self._undefined_types:
            raise self.error(f"type {key} is defined twice")
        self.expect("=")
        self.expect("type")
        if self.peek() not in ("opaque", "{") and self.tokens[self.at : self.at + 2] != ["<", "{"]:
            alias = self.type()
            if key in self._types:
                raise self.error(f"{key} is not a struct, so it cannot be used before its definition", start)
            self._types[key] = alias
            self._check_height(alias, 0, start)
            return
        was_used = key in self._types
        struct = self._identified(token)
        assert isinstance(struct, StructType)
        del self._undefined_types[key]
        self._struct_positions[struct] = start
        opener = self.take()
        if opener != "opaque":
            struct.set_body(self._fields(opener), packed=opener == "<")
            self._check_height(struct, 0, start)
            self._unchecked = self._unchecked or was_used

    def _check_height(self, type: Type, depth: int, position: int) -> int:
        """Names let a type nest, or contain itself, without any deep nesting in the text."""
        if type not in self._heights and depth <= MAX_NESTING:
            below = [self._check_height(member, depth + 1, position) for member in type.subtypes]
            self._heights[type] = 1 + max(below, default=-1)
        if depth + self._heights.get(type, 0) > MAX_NESTING:
            reason = f"this type contains itself, or is nested more than {MAX_NESTING} deep"
            raise self.past_limit(reason, position)
        return self._heights[type]

    def finish_types(self) -> None:
        for key, position in self._undefined_types.items():
            raise self.error(f"type {key} is never defined", position)

    def check_types(self) -> None:
        """Measures all structs again if one gained its body after others had come to contain it."""
        if self._unchecked:
            self._unchecked = False
            self._heights.clear()
            for struct, position in self._struct_positions.items():
                self._check_height(struct, 0, position)
