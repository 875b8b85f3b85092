"""Constants other than globals.

They are immutable and interned, so compare them with `is`. Build aggregates with `aggregate` and `splat`,
which pick the one form that LLVM would (`zeroinitializer`, `poison`, `c"..."`).
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Sequence
from typing import Final, Self
from weakref import WeakValueDictionary

from difftest.ir import floats
from difftest.ir.types import (
    I1,
    I8,
    I32,
    PTR,
    ArrayType,
    FloatType,
    FunctionType,
    IntType,
    Type,
    VectorType,
    member_count,
    member_type,
)
from difftest.ir.values import User, Value

NO_FLAGS: Final[frozenset[str]] = frozenset()

_interned: WeakValueDictionary[tuple[object, ...], Constant] = WeakValueDictionary()
_recent: deque[Constant] = deque(maxlen=2048)
"""Keeps alive the latest small ones, since the next module is likely to want them too."""
_integers: dict[tuple[Type, int], ConstantInt] = {}


class Constant(User):
    __slots__ = ("__weakref__", "_key")
    _key: tuple[object, ...]

    def __init__(self, *_arguments: object, **_keywords: object) -> None:
        """Does nothing: `__new__` may have returned a constant that is already in use."""

    @classmethod
    def _intern(cls, type: Type, operands: Sequence[Value] = (), **fields: object) -> Self:
        # Operands by id: the table must not keep a global, and through it a whole module, alive.
        key = (cls, type, *map(id, operands), *fields.values()) if operands or fields else (cls, type)
        self = _interned.get(key)
        if not isinstance(self, cls):
            self = _interned[key] = object.__new__(cls)
            User.__init__(self, type, list(operands))
            self._key = key
            if not operands or all(operand._uses is None for operand in operands):
                self._uses = None
            for name, value in fields.items():
                setattr(self, name, value)
            if not operands and len(type.text) < 12 and type.text[0] != "[" and "%" not in type.text:
                _recent.append(self)
        return self

    def with_operands(self, operands: list[Value]) -> Constant:
        """The constant of the same kind that has these operands."""
        raise NotImplementedError

    def set_operand(self, index: int, value: Value) -> None:
        """Being immutable, hand all uses over to the constant that has `value` in this operand's places."""
        old = self.operands[index]
        successor = self.with_operands([value if operand is old else operand for operand in self.operands])
        self.replace_all_uses_with(successor)
        del _interned[self._key]
        self.drop_operands()

    @property
    def is_zero(self) -> bool:
        """Whether all bits are zero."""
        return False


class ConstantInt(Constant):
    """`value` is unsigned; any integer given is wrapped to the type's width."""

    __slots__ = ("value",)
    type: IntType
    value: int

    def __new__(cls, type: Type, value: int) -> ConstantInt:
        self = _integers.get((type, value))
        if self is None:
            assert isinstance(type, IntType)
            self = cls._intern(type, value=value & (1 << type.bits) - 1)
            if -256 <= value <= 256 and type.bits in (1, 8, 16, 32, 64):  # the commonest are kept for good
                _integers[type, value] = self
        return self

    @property
    def signed(self) -> int:
        bits = self.type.bits
        return self.value - (1 << bits) if self.value >> bits - 1 else self.value

    @property
    def is_zero(self) -> bool:
        return self.value == 0


class ConstantFloat(Constant):
    """`bits` is the value as `bitcast` to an integer gives it."""

    __slots__ = ("bits",)
    type: FloatType
    bits: int

    def __new__(cls, type: FloatType, bits: int) -> ConstantFloat:
        return cls._intern(type, bits=bits)

    @classmethod
    def of(cls, type: FloatType, number: float) -> ConstantFloat:
        return cls(type, floats.from_double(type, floats.double_bits(number)))

    @property
    def is_zero(self) -> bool:
        return self.bits == 0


class ConstantZero(Constant):
    """`null`, `none` or `zeroinitializer`, by type. `zero` also covers integers and floats."""

    __slots__ = ()

    def __new__(cls, type: Type) -> ConstantZero:
        return cls._intern(type)

    @property
    def is_zero(self) -> bool:
        return True


class Undef(Constant):
    """As in LLVM, poison is a kind of undef: `isinstance(value, Undef)` holds for both."""

    __slots__ = ()

    def __new__(cls, type: Type) -> Self:
        return cls._intern(type)


class Poison(Undef):
    __slots__ = ()


class ConstantString(Constant):
    """An array of i8."""

    __slots__ = ("data",)
    data: bytes

    def __new__(cls, data: bytes) -> ConstantString:
        return cls._intern(ArrayType(I8, len(data)), data=data)


class ConstantAggregate(Constant):
    """A struct, array or fixed vector whose members are its operands."""

    __slots__ = ()

    def __new__(cls, type: Type, members: Sequence[Value]) -> ConstantAggregate:
        return cls._intern(type, members)

    def with_operands(self, operands: list[Value]) -> Constant:
        return aggregate(self.type, operands)


class ConstantSplat(Constant):
    """A scalable vector with one value in every lane. Fixed ones are aggregates."""

    __slots__ = ()

    def __new__(cls, type: VectorType, lane: Value) -> ConstantSplat:
        return cls._intern(type, [lane])

    def with_operands(self, operands: list[Value]) -> Constant:
        return splat(self.type, operands[0])


class ConstantExpr(Constant):
    """An operation on constants, spelt `opcode flags (operands)`, kept as written and never folded.

    `ptrauth` is one too. A `getelementptr` has a `source_type`, and may have an `in_range`.
    """

    __slots__ = ("flags", "in_range", "opcode", "source_type")
    opcode: str
    flags: frozenset[str]
    source_type: Type | None
    in_range: tuple[int, int] | None

    def __new__(
        cls,
        opcode: str,
        type: Type,
        operands: Sequence[Value],
        flags: Iterable[str] = NO_FLAGS,
        source_type: Type | None = None,
        in_range: tuple[int, int] | None = None,
    ) -> ConstantExpr:
        return cls._intern(
            type, operands, opcode=opcode, flags=frozenset(flags), source_type=source_type, in_range=in_range
        )

    def with_operands(self, operands: list[Value]) -> Constant:
        return ConstantExpr(self.opcode, self.type, operands, self.flags, self.source_type, self.in_range)


class GlobalReference(Constant):
    """`dso_local_equivalent @f` or `no_cfi @f`."""

    __slots__ = ("keyword",)
    keyword: str

    def __new__(cls, keyword: str, target: Value) -> GlobalReference:
        return cls._intern(target.type, [target], keyword=keyword)

    def with_operands(self, operands: list[Value]) -> Constant:
        return GlobalReference(self.keyword, operands[0])


class BlockAddress(Constant):
    """The operands are a function and one of its blocks."""

    __slots__ = ()

    def __new__(cls, function: Value, block: Value) -> BlockAddress:
        return cls._intern(function.type, [function, block])

    def with_operands(self, operands: list[Value]) -> Constant:
        return BlockAddress(*operands)


class InlineAsm(Constant):
    """`keywords` holds any of sideeffect, alignstack, inteldialect and unwind, in that order."""

    __slots__ = ("assembly", "constraints", "function_type", "keywords")
    function_type: FunctionType
    assembly: str
    constraints: str
    keywords: tuple[str, ...]

    def __new__(
        cls, function_type: FunctionType, assembly: str, constraints: str, keywords: Iterable[str] = ()
    ) -> InlineAsm:
        return cls._intern(
            PTR,
            function_type=function_type,
            assembly=assembly,
            constraints=constraints,
            keywords=tuple(keywords),
        )


class Placeholder(Constant):
    """Stands for a value that a reader has not met yet, until `replace_all_uses_with` resolves it."""

    __slots__ = ()

    def __init__(self, type: Type) -> None:
        User.__init__(self, type, [])


def zero(type: Type) -> Constant:
    if isinstance(type, IntType):
        return ConstantInt(type, 0)
    return ConstantFloat(type, 0) if isinstance(type, FloatType) else ConstantZero(type)


def i32(value: int) -> ConstantInt:
    return ConstantInt(I32, value)


def aggregate(type: Type, members: Sequence[Value]) -> Constant:
    """A struct, array or fixed vector, in the form that LLVM gives it."""
    if all(isinstance(member, Constant) and member.is_zero for member in members):
        return ConstantZero(type)
    for kind in (Poison, Undef):
        if all(member.__class__ is kind for member in members):
            return kind(type)
    if isinstance(type, ArrayType) and type.element is I8:
        numbers = [member.value for member in members if isinstance(member, ConstantInt)]
        if len(numbers) == len(members):
            return ConstantString(bytes(numbers))
    return ConstantAggregate(type, members)


def splat(type: Type, lane: Value) -> Constant:
    """`lane` in every lane of a vector type; `lane` itself for a scalar type."""
    assert isinstance(lane, Constant)
    if not isinstance(type, VectorType):
        return lane
    if lane.is_zero:
        return ConstantZero(type)
    if isinstance(lane, Undef):
        return lane.__class__(type)
    return ConstantSplat(type, lane) if type.scalable else ConstantAggregate(type, [lane] * type.count)


def member_of(constant: Value, index: int) -> Value | None:
    """One member of a constant struct, array or vector; None if it is not known without evaluation."""
    if index >= member_count(constant.type):
        return None
    if isinstance(constant, ConstantAggregate):
        return constant.operands[index]
    if isinstance(constant, ConstantSplat):
        return constant.operands[0]
    if isinstance(constant, ConstantString):
        return ConstantInt(I8, constant.data[index])
    if isinstance(constant, ConstantZero):
        return zero(member_type(constant.type, index))
    if isinstance(constant, Undef):
        return constant.__class__(member_type(constant.type, index))
    return None


def splat_value(constant: Value) -> Value | None:
    """What every lane of a constant vector holds, if they are all the same."""
    first = member_of(constant, 0) if isinstance(constant.type, VectorType) else None
    if isinstance(constant, ConstantAggregate) and any(lane is not first for lane in constant.operands):
        return None
    return first


TRUE: Final = ConstantInt(I1, 1)
FALSE: Final = ConstantInt(I1, 0)
