"""The type table. Every other record names a type by its position in this table.

Before LLVM 17 a pointer type said what it points to, and many old records rely on that: a load, say, left
out the type that it loads. LLVM has no such pointers any more, so the reader keeps a `Shape` beside each
type, and beside each value, that remembers the pointees.
"""

from __future__ import annotations

from collections.abc import Sequence

from difftest.ir import types as ir
from difftest.ir.bitcode.codes import BlockId, TypeCode
from difftest.ir.limits import MAX_ADDRESS_SPACE, MAX_INTEGER_BITS, MAX_NESTING
from difftest.ir.spelling import to_text
from difftest.ir.types import (
    ArrayType,
    FloatType,
    FunctionType,
    IntType,
    PointerType,
    StructType,
    TargetType,
    Type,
    VectorType,
)
from difftest.models.bitcode.bitstream import MASK32, Cursor, octets
from difftest.models.bitcode.errors import Malformed, require

_PLAIN: dict[int, Type] = {
    TypeCode.VOID: ir.VOID,
    TypeCode.HALF: ir.HALF,
    TypeCode.BFLOAT: ir.BFLOAT,
    TypeCode.FLOAT: ir.FLOAT,
    TypeCode.DOUBLE: ir.DOUBLE,
    TypeCode.X86_FP80: ir.X86_FP80,
    TypeCode.FP128: ir.FP128,
    TypeCode.PPC_FP128: ir.PPC_FP128,
    TypeCode.LABEL: ir.LABEL,
    TypeCode.METADATA: ir.METADATA,
    TypeCode.TOKEN: ir.TOKEN,
    TypeCode.X86_AMX: ir.X86_AMX,
    TypeCode.X86_MMX: VectorType(ir.I64, 1),
}
_NOT_DATA = {ir.VOID, ir.LABEL, ir.METADATA, ir.TOKEN, ir.X86_AMX}
_IDENTIFIED = (TypeCode.STRUCT_NAMED, TypeCode.OPAQUE)
# How many types and integers the target types that LLVM knows must have.
_TARGET_ARITIES = {"aarch64.svcount": (0, 0), "riscv.vector.tuple": (1, 1), "amdgcn.named.barrier": (0, 1)}


class Shape:
    """A type, and the shapes of its members. The member of a pointer is its pointee, if that is known."""

    __slots__ = ("members", "type")

    def __init__(self, type: Type, members: Sequence[Shape] = ()) -> None:
        self.type = type
        self.members = members

    def member(self, index: int = 0) -> Shape:
        return self.members[index] if index < len(self.members) else UNKNOWN

    @property
    def pointee(self) -> Shape:
        if not isinstance(self.type, PointerType) or not self.members or self.members[0] is UNKNOWN:
            raise Malformed("an old-style record needs a typed pointer")
        return self.members[0]


UNKNOWN = Shape(ir.VOID)


def is_data(type: Type) -> bool:
    """Whether memory can hold this type."""
    return type not in _NOT_DATA and type.__class__ is not FunctionType


def pointer_type(address_space: int) -> PointerType:
    require(address_space & MASK32 <= MAX_ADDRESS_SPACE, "the address space is too large")
    return PointerType(address_space & MASK32)


def read_types(cursor: Cursor) -> list[Shape]:
    """Only an identified struct may be used before its record, so those are made first."""
    records: list[tuple[int, int, list[int], str]] = []
    declared, name = 0, b""
    for code, operands in cursor.records(BlockId.TYPES):
        if code == TypeCode.NUMENTRY:
            declared = operands[0]
        elif code == TypeCode.STRUCT_NAME:
            name += octets(operands)
        else:
            require(len(records) < declared, "more types than were declared")
            records.append((cursor.entry_position, code, operands, to_text(name)))
            if code in (*_IDENTIFIED, TypeCode.TARGET_TYPE):
                name = b""
    with cursor.revisiting(BlockId.TYPES):
        require(len(records) == declared, "fewer types than were declared")
        table = _Table(cursor)
        table.shapes = [
            table.identified(name) if code in _IDENTIFIED else UNKNOWN for _, code, _, name in records
        ]
        for index, (cursor.entry_position, code, operands, spelling) in enumerate(records):
            table.define(index, code, operands, spelling)
        depths: dict[Type, int] = {}
        for (cursor.entry_position, *_), shape in zip(records, table.shapes, strict=True):
            _depth(shape.type, depths, 0)
    return table.shapes


def _depth(type: Type, known: dict[Type, int], above: int) -> int:
    if above + known.get(type, 0) > MAX_NESTING:
        raise Malformed(f"a type contains itself, or is nested over {MAX_NESTING} deep")
    if type not in known:
        known[type] = max([_depth(member, known, above + 1) + 1 for member in type.subtypes], default=0)
    return known[type]


class _Table:
    def __init__(self, cursor: Cursor) -> None:
        self.cursor = cursor
        self.shapes: list[Shape] = []
        self._names: set[str] = set()
        self._unnamed = self._clashes = 0

    def identified(self, name: str) -> Shape:
        if not name:
            self._unnamed += 1
            return Shape(StructType.identified(self._unnamed - 1))
        free = name
        while free in self._names:
            free = f"{name}.{self._clashes}"
            self._clashes += 1
        self._names.add(free)
        return Shape(StructType.identified(free))

    def define(self, index: int, code: int, operands: list[int], name: str) -> None:
        shape = self.shapes[index]
        if not isinstance(shape.type, StructType):
            self.shapes[index] = self._structural(code, operands, name)
        elif code == TypeCode.OPAQUE:
            require(len(operands) == 1, "bad opaque struct")
        else:
            shape.members = self._members(operands[1:])
            shape.type.set_body([member.type for member in shape.members], bool(operands[0]))

    def _members(self, ids: list[int]) -> list[Shape]:
        members = [self.shapes[id & MASK32] for id in ids]
        require(UNKNOWN not in members, "only an identified struct may be used before its definition")
        self.cursor.spend(sum(len(member.type.text) for member in members) >> 3)
        return members

    def _structural(self, code: int, operands: list[int], name: str) -> Shape:
        match code:
            case TypeCode.INTEGER:
                require(0 < operands[0] <= MAX_INTEGER_BITS, "bad integer width")
                return Shape(IntType(operands[0]))
            case TypeCode.OPAQUE_POINTER:
                require(len(operands) == 1, "bad pointer type")
                return Shape(pointer_type(operands[0]))
            case TypeCode.POINTER:
                members = self._members([operands[0]])
                require(members[0].type not in _NOT_DATA, "bad pointee type")
                return Shape(pointer_type(operands[1] if len(operands) == 2 else 0), members)
            case TypeCode.FUNCTION | TypeCode.FUNCTION_OLD:
                members = self._members(operands[1 if code == TypeCode.FUNCTION else 2 :])
                return Shape(_function_type(members, bool(operands[0])), members)
            case TypeCode.STRUCT_ANON:
                members = self._members(operands[1:])
                return Shape(StructType([member.type for member in members], bool(operands[0])), members)
            case TypeCode.ARRAY:
                members = self._members([operands[1]])
                require(is_data(members[0].type), "bad array element type")
                return Shape(ArrayType(members[0].type, operands[0]), members)
            case TypeCode.VECTOR:
                members = self._members([operands[1]])
                return Shape(_vector_type(members[0].type, operands[0] & MASK32, any(operands[2:3])), members)
            case TypeCode.TARGET_TYPE:
                require(operands[0] < len(operands), "too many type parameters")
                types = [member.type for member in self._members(operands[1 : 1 + operands[0]])]
                return Shape(_target_type(name, types, operands[1 + operands[0] :]))
        require(code in _PLAIN, "unknown kind of type")
        return Shape(_PLAIN[code], [Shape(lane) for lane in _PLAIN[code].subtypes])


def _function_type(members: list[Shape], vararg: bool) -> FunctionType:
    parameters = [member.type for member in members[1:]]
    for type in parameters:
        require(type not in (ir.VOID, ir.LABEL) and not isinstance(type, FunctionType), "bad parameter type")
    return FunctionType(members[0].type, parameters, vararg)


def _vector_type(lane: Type, count: int, scalable: bool) -> VectorType:
    is_test_type = isinstance(lane, TargetType) and lane.name == "llvm.test.vectorelement"
    require(is_test_type or isinstance(lane, IntType | FloatType | PointerType), "bad vector element type")
    require(count, "a vector has no elements")
    return VectorType(lane, count, scalable)


def _target_type(name: str, types: list[Type], integers: list[int]) -> TargetType:
    arity = len(types), len(integers)
    require(_TARGET_ARITIES.get(name, arity) == arity, "wrong parameters for the target type")
    require(max(integers, default=0) <= MASK32, "an integer parameter is too large")
    return TargetType(name, types, integers)
