"""LLVM's types.

Types are interned: `IntType(32) is I32`, so compare them with `is`. The one exception is an identified
struct (`%T = type {...}`), which equals only itself. `str(type)` is LLVM's spelling.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable
from typing import Final
from weakref import WeakValueDictionary

from difftest.ir.spelling import quote, spell

# Weak, because a composite may mention a module's identified structs and should die with that module.
_composites: WeakValueDictionary[tuple[object, ...], Type] = WeakValueDictionary()
_recent: deque[Type] = deque(maxlen=8192)
"""Keeps alive the latest that are tied to no module, since the next module is likely to want them too."""
_integers: dict[int, IntType] = {}
_pointers: dict[int, PointerType] = {}


class Type:
    __slots__ = ("__weakref__", "text")
    text: str

    def __str__(self) -> str:
        return self.text

    __repr__ = __str__

    @property
    def scalar(self) -> Type:
        """The lane type of a vector; any other type itself."""
        return self

    @property
    def subtypes(self) -> tuple[Type, ...]:
        return ()

    @property
    def is_aggregate(self) -> bool:
        return self.__class__ is StructType or self.__class__ is ArrayType

    @property
    def is_sized(self) -> bool:
        return True

    @property
    def is_scalable(self) -> bool:
        """Whether the size is a multiple of `vscale`."""
        return False

    def with_scalar(self, scalar: Type) -> Type:
        """`scalar`, in as many lanes as this type has."""
        return scalar


def _keep(type: Type) -> None:
    if len(type.text) < 100 and "%" not in type.text:
        _recent.append(type)


class SpecialType(Type):
    """void, label, metadata, token or x86_amx."""

    __slots__ = ()

    def __init__(self, text: str) -> None:
        self.text = text

    @property
    def is_sized(self) -> bool:
        return self is X86_AMX


class IntType(Type):
    __slots__ = ("bits",)
    bits: int

    def __new__(cls, bits: int) -> IntType:
        self = _integers.get(bits)
        if self is None:
            self = _integers[bits] = object.__new__(cls)
            self.bits = bits
            self.text = f"i{bits}"
        return self


class FloatType(Type):
    """`fraction_bits` counts the stored bits after the exponent. ppc_fp128 is a pair of doubles."""

    __slots__ = ("bits", "exponent_bits", "fraction_bits")

    def __init__(self, text: str, bits: int, exponent_bits: int) -> None:
        self.text = text
        self.bits = bits
        self.exponent_bits = exponent_bits
        self.fraction_bits = bits - exponent_bits - 1


class PointerType(Type):
    __slots__ = ("address_space",)
    address_space: int

    def __new__(cls, address_space: int = 0) -> PointerType:
        self = _pointers.get(address_space)
        if self is None:
            self = _pointers[address_space] = object.__new__(cls)
            self.address_space = address_space
            self.text = f"ptr addrspace({address_space})" if address_space else "ptr"
        return self


class ArrayType(Type):
    __slots__ = ("count", "element")
    element: Type
    count: int

    def __new__(cls, element: Type, count: int) -> ArrayType:
        key = (cls, element, count)
        self = _composites.get(key)
        if not isinstance(self, ArrayType):
            self = _composites[key] = object.__new__(cls)
            self.element, self.count = element, count
            self.text = f"[{count} x {element.text}]"
            _keep(self)
        return self

    @property
    def subtypes(self) -> tuple[Type, ...]:
        return (self.element,)

    @property
    def is_sized(self) -> bool:
        return self.element.is_sized

    @property
    def is_scalable(self) -> bool:
        return self.element.is_scalable


class VectorType(Type):
    __slots__ = ("count", "element", "scalable")
    element: Type
    count: int
    scalable: bool

    def __new__(cls, element: Type, count: int, scalable: bool = False) -> VectorType:
        key = (cls, element, count, scalable)
        self = _composites.get(key)
        if not isinstance(self, VectorType):
            self = _composites[key] = object.__new__(cls)
            self.element, self.count, self.scalable = element, count, scalable
            self.text = f"<{'vscale x ' if scalable else ''}{count} x {element.text}>"
            _keep(self)
        return self

    @property
    def scalar(self) -> Type:
        return self.element

    @property
    def subtypes(self) -> tuple[Type, ...]:
        return (self.element,)

    @property
    def is_scalable(self) -> bool:
        return self.scalable

    def with_scalar(self, scalar: Type) -> Type:
        return VectorType(scalar, self.count, self.scalable)


class StructType(Type):
    """`StructType(fields)` is a literal struct, `StructType.identified(name)` a `%name`.

    `name` is None for a literal struct, and a number for an identified one such as `%0`.
    """

    __slots__ = ("_scalable", "_sized", "fields", "name", "opaque", "packed")
    fields: tuple[Type, ...]
    packed: bool
    name: str | int | None
    opaque: bool
    # Cached: structs share substructs, so a walk could take exponential time.
    _sized: bool
    _scalable: bool | None

    def __new__(cls, fields: Iterable[Type], packed: bool = False) -> StructType:
        fields = tuple(fields)
        key = (cls, fields, packed)
        self = _composites.get(key)
        if not isinstance(self, StructType):
            self = _composites[key] = object.__new__(cls)
            self.name = None
            self.set_body(fields, packed)
            self.text = self.body_text
            _keep(self)
        return self

    @classmethod
    def identified(
        cls, name: str | int, fields: Iterable[Type] | None = None, packed: bool = False
    ) -> StructType:
        """A new struct, opaque until it has fields. Its name must be unique within its module."""
        self = object.__new__(cls)
        self.name = name
        self.text = f"%{name if isinstance(name, int) else spell(name)}"
        self.set_body(fields, packed)
        return self

    def set_body(self, fields: Iterable[Type] | None, packed: bool = False) -> None:
        self.opaque = fields is None
        self.fields = tuple(fields or ())
        self.packed = packed
        self._sized = False
        self._scalable = None

    @property
    def body_text(self) -> str:
        if self.opaque:
            return "opaque"
        body = "{ " + ", ".join([field.text for field in self.fields]) + " }" if self.fields else "{}"
        return f"<{body}>" if self.packed else body

    @property
    def subtypes(self) -> tuple[Type, ...]:
        return self.fields

    @property
    def is_sized(self) -> bool:
        if not self._sized and not self.opaque:
            if self.is_scalable:
                self._sized = len(set(self.fields)) == 1 and isinstance(self.fields[0], VectorType)
            else:
                self._sized = all(field.is_sized for field in self.fields)
        return self._sized

    @property
    def is_scalable(self) -> bool:
        if self._scalable is None:
            self._scalable = any(field.is_scalable for field in self.fields)
        return self._scalable


class FunctionType(Type):
    __slots__ = ("parameters", "result", "vararg")
    result: Type
    parameters: tuple[Type, ...]
    vararg: bool

    def __new__(cls, result: Type, parameters: Iterable[Type] = (), vararg: bool = False) -> FunctionType:
        parameters = tuple(parameters)
        key = (cls, result, parameters, vararg)
        self = _composites.get(key)
        if not isinstance(self, FunctionType):
            self = _composites[key] = object.__new__(cls)
            self.result, self.parameters, self.vararg = result, parameters, vararg
            listed = [parameter.text for parameter in parameters] + ["..."] * vararg
            self.text = f"{result.text} ({', '.join(listed)})"
            _keep(self)
        return self

    @property
    def subtypes(self) -> tuple[Type, ...]:
        return (self.result, *self.parameters)

    @property
    def is_sized(self) -> bool:
        return False


class TargetType(Type):
    """A target extension type: `target("name", types..., integers...)`."""

    __slots__ = ("integers", "name", "types")
    name: str
    types: tuple[Type, ...]
    integers: tuple[int, ...]

    def __new__(cls, name: str, types: Iterable[Type] = (), integers: Iterable[int] = ()) -> TargetType:
        types, integers = tuple(types), tuple(integers)
        key = (cls, name, types, integers)
        self = _composites.get(key)
        if not isinstance(self, TargetType):
            self = _composites[key] = object.__new__(cls)
            self.name, self.types, self.integers = name, types, integers
            self.text = f"target({', '.join([quote(name), *map(str, types), *map(str, integers)])})"
        return self

    @property
    def subtypes(self) -> tuple[Type, ...]:
        return self.types

    @property
    def layout_type(self) -> Type:
        """The ordinary type whose size and alignment this one has; void if it has none."""
        match self.name, self.types, self.integers:
            case "spirv.Type", _, (_, size, alignment):
                return ArrayType(IntType(alignment * 8), size // alignment) if size and alignment else I32
            case (("spirv.IntegralConstant" | "spirv.Literal"), _, _):
                return VOID
            case (("spirv.Padding" | "dx.Padding"), _, (size,)):
                return ArrayType(I8, size)
            case "aarch64.svcount", _, _:
                return VectorType(I1, 16, scalable=True)
            case "riscv.vector.tuple", (VectorType() as register,), (registers,):
                return VectorType(I8, max(register.count, 8) * registers, scalable=True)
            case "amdgcn.named.barrier", _, _:
                return VectorType(I32, 4)
            case "llvm.test.vectorelement", _, _:
                return I32
        return PTR if self.name.startswith(("spirv.", "dx.")) else VOID

    @property
    def is_sized(self) -> bool:
        return self.layout_type.is_sized

    @property
    def is_scalable(self) -> bool:
        return self.layout_type.is_scalable


def takes_fast_math(type: Type) -> bool:
    """Whether a phi, select or call of this type may have the flags: floats, and uniform groups of them."""
    if isinstance(type, StructType) and type.name is None and len(set(type.fields)) == 1:
        type = type.fields[0]
    else:
        while isinstance(type, ArrayType):
            type = type.element
    return isinstance(type.scalar, FloatType)


def member_type(composite: Type, index: int) -> Type:
    """The type of a struct's field, an array's element or a vector's lane."""
    if isinstance(composite, StructType):
        return composite.fields[index]
    if isinstance(composite, (ArrayType, VectorType)):
        return composite.element
    raise IndexError(f"{composite} has no members")


def member_count(composite: Type) -> int:
    if isinstance(composite, StructType):
        return len(composite.fields)
    return composite.count if isinstance(composite, (ArrayType, VectorType)) else 0


VOID: Final = SpecialType("void")
LABEL: Final = SpecialType("label")
METADATA: Final = SpecialType("metadata")
TOKEN: Final = SpecialType("token")
X86_AMX: Final = SpecialType("x86_amx")

HALF: Final = FloatType("half", 16, 5)
BFLOAT: Final = FloatType("bfloat", 16, 8)
FLOAT: Final = FloatType("float", 32, 8)
DOUBLE: Final = FloatType("double", 64, 11)
X86_FP80: Final = FloatType("x86_fp80", 80, 15)
FP128: Final = FloatType("fp128", 128, 15)
PPC_FP128: Final = FloatType("ppc_fp128", 128, 11)
FLOAT_TYPES: Final = (HALF, BFLOAT, FLOAT, DOUBLE, X86_FP80, FP128, PPC_FP128)

I1: Final = IntType(1)
I8: Final = IntType(8)
I16: Final = IntType(16)
I32: Final = IntType(32)
I64: Final = IntType(64)
PTR: Final = PointerType()
