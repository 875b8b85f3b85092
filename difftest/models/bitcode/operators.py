"""Opcodes, flags and typing rules, which instructions and constant expressions share."""

from collections.abc import Sequence
from functools import cache, lru_cache

from difftest.ir.bitcode import numbering
from difftest.ir.constants import NO_FLAGS, ConstantInt, Undef, member_of
from difftest.ir.instructions import FAST_MATH_FLAGS, field_number
from difftest.ir.limits import MAX_ALIGNMENT
from difftest.ir.types import I32, FloatType, IntType, PointerType, StructType, Type, VectorType, member_count
from difftest.ir.values import Value
from difftest.models.bitcode.bitstream import MASK32, Cursor
from difftest.models.bitcode.errors import Malformed, require
from difftest.models.bitcode.types import Shape

_BINARY: dict[type[Type], dict[int, str]] = {
    IntType: dict(enumerate(numbering.INTEGER_BINARY)),
    FloatType: numbering.FLOAT_BINARY,
}
_ALIGNMENTS = (None, *(1 << log for log in range(MAX_ALIGNMENT.bit_length())))
_FAST_MATH_OPCODES = {*numbering.FLOAT_BINARY.values(), "fneg", "fcmp", "fptrunc", "fpext"}
# The kinds of scalar that a cast goes from and to, and whether it must narrow (-1) or widen (1).
_CASTS: dict[str, tuple[type[Type], type[Type], int]] = {
    "trunc": (IntType, IntType, -1),
    "fptrunc": (FloatType, FloatType, -1),
    "fpext": (FloatType, FloatType, 1),
    "inttoptr": (IntType, PointerType, 0),
    "addrspacecast": (PointerType, PointerType, 0),
    **dict.fromkeys(("zext", "sext"), (IntType, IntType, 1)),
    **dict.fromkeys(("fptoui", "fptosi"), (FloatType, IntType, 0)),
    **dict.fromkeys(("uitofp", "sitofp"), (IntType, FloatType, 0)),
    **dict.fromkeys(("ptrtoint", "ptrtoaddr"), (PointerType, IntType, 0)),
}


def keyword(keywords: Sequence[str], number: int, unknown: int = 0) -> str:
    """LLVM reads a number that it does not know as a default, so that newer files stay readable."""
    number &= MASK32
    return keywords[number if number < len(keywords) else unknown]


def alignment(exponent: int) -> int | None:
    """Stored as log2 + 1, so that 0 can mean none."""
    if exponent >= len(_ALIGNMENTS):
        raise Malformed("the alignment is too large")
    return _ALIGNMENTS[exponent]


@lru_cache(maxsize=256)
def binary_opcode(number: int, type: Type) -> str | None:
    return _BINARY.get(type.scalar.__class__, {}).get(number & MASK32)


def flags(opcode: str, bits: int) -> frozenset[str]:
    return _flags(opcode, bits & 0xFF) if bits else NO_FLAGS


def fast_math(bits: int) -> frozenset[str]:
    return flags("fadd", bits)


@cache
def _flags(opcode: str, bits: int) -> frozenset[str]:
    is_float = opcode in _FAST_MATH_OPCODES
    names = numbering.FAST_MATH_FLAGS if is_float else numbering.OPCODE_FLAGS.get(opcode, ())
    found = {name for bit, name in enumerate(names) if bits >> bit & 1}
    if "inbounds" in found:
        found.discard("nusw")
    return frozenset(FAST_MATH_FLAGS if "fast" in found else found)


@lru_cache(maxsize=256)
def comparison(number: int, type: Type) -> tuple[str, str]:
    """The opcode and the predicate that compare values of this type."""
    number &= MASK32
    if isinstance(type.scalar, FloatType):
        return "fcmp", numbering.FLOAT_PREDICATES[number]
    require(number in numbering.INTEGER_PREDICATES, "bad icmp predicate")
    return "icmp", numbering.INTEGER_PREDICATES[number]


def changes_address_space(opcode: str, source: Type, target: Type) -> bool:
    """Whether this is the bitcast that LLVM used before it had addrspacecast."""
    if opcode != "bitcast" or source.scalar is target.scalar:
        return False
    return isinstance(source.scalar, PointerType) and isinstance(target.scalar, PointerType)


@lru_cache(maxsize=256)
def is_valid_cast(opcode: str, source: Type, target: Type) -> bool:
    if opcode == "bitcast":
        return _is_valid_bitcast(source, target)
    source_kind, target_kind, growth = _CASTS[opcode]
    return (
        isinstance(source.scalar, source_kind)
        and isinstance(target.scalar, target_kind)
        and source.with_scalar(target.scalar) is target
        and source is not target
        and (not growth or (_bits(target) - _bits(source)) * growth > 0)
    )


def _is_valid_bitcast(source: Type, target: Type) -> bool:
    if isinstance(source.scalar, PointerType) or isinstance(target.scalar, PointerType):
        same_lanes = (member_count(source) or 1) == (member_count(target) or 1)
        return source.scalar is target.scalar and same_lanes and source.is_scalable == target.is_scalable
    if source.is_aggregate or target.is_aggregate:
        return False
    return _bits(source) == _bits(target) and source.is_scalable == target.is_scalable


def _bits(type: Type) -> int:
    scalar = type.scalar
    lane = scalar.bits if isinstance(scalar, IntType | FloatType) else 8192 * (scalar.text == "x86_amx")
    return lane * (member_count(type) or 1)


def indexed_shape(source: Shape, indices: Sequence[Value]) -> Shape:
    """What a getelementptr's indices lead to."""
    for index in indices[1:]:
        source = source.members[field_number(index) if isinstance(source.type, StructType) else 0]
    return source


def shuffle_mask(cursor: Cursor, mask: Value, source: Type) -> list[int]:
    type = mask.type
    if not (isinstance(type, VectorType) and isinstance(source, VectorType) and type.element is I32):
        raise Malformed("bad operands of shufflevector")
    require(type.scalable == source.scalable, "bad operands of shufflevector")
    cursor.spend(type.count)
    lanes = [member_of(mask, index) for index in range(type.count)]
    require(all(isinstance(lane, ConstantInt | Undef) for lane in lanes), "bad shuffle mask")
    return [lane.value if isinstance(lane, ConstantInt) else -1 for lane in lanes]
