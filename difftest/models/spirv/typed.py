"""Typed pointers, which LLVM's type system lacks.

When a pointer to `float` is itself pointed to, or sits in a struct, the back end writes it as the target
extension type `target("spirv.$TypedPointerType", float, <address space>)`. So does the model.
"""

from __future__ import annotations

import re

from difftest.ir.module import Module
from difftest.ir.types import (
    I8,
    ArrayType,
    FunctionType,
    PointerType,
    StructType,
    TargetType,
    Type,
    VectorType,
)

TYPED_POINTER = "spirv.$TypedPointerType"


def is_logical(module: Module) -> bool:
    """Logical SPIR-V, which Vulkan uses, has no addresses: its triple names no width for them."""
    return bool(re.match(r"spirv(?!32|64)", module.triple))


def typed_pointer(pointee: Type, pointer: Type) -> TargetType:
    """`pointer`, an opaque pointer type, given a pointee."""
    assert isinstance(pointer, PointerType)
    return TargetType(TYPED_POINTER, [pointee], [pointer.address_space])


def pointee_of(type: Type | None) -> Type | None:
    """What a typed pointer points to; None for any other type."""
    return type.types[0] if isinstance(type, TargetType) and type.name == TYPED_POINTER else None


def is_pointer(type: Type | None) -> bool:
    """Whether this is an opaque pointer. As a pointee, that means "a pointer to who knows what"."""
    return isinstance(type, PointerType)


def mentions_pointer(type: Type) -> bool:
    """Looks into arrays, vectors and functions; like LLVM, not into structs."""
    if isinstance(type, ArrayType | VectorType | FunctionType):
        return any(map(mentions_pointer, type.subtypes))
    return is_pointer(type)


def interchangeable(first: Type | None, second: Type | None) -> bool:
    """Whether both become one SPIR-V type, where a pointer that stays opaque points to `i8`."""
    return first is second or any(
        isinstance(opaque, PointerType) and typed is typed_pointer(I8, opaque)
        for opaque, typed in ((first, second), (second, first))
    )


def scalarised(type: Type) -> Type:
    """SPIR-V has no vectors of one lane."""
    return type.element if isinstance(type, VectorType) and type.count == 1 and not type.scalable else type


def spell(type: Type) -> str:
    """LLVM's spelling, except that typed pointers read `float addrspace(1)*` and made-up structs show."""
    match type:
        case TargetType(types=(pointee,), integers=(space,)) if type.name == TYPED_POINTER:
            return f"{spell(pointee)} addrspace({space})*" if space else f"{spell(pointee)}*"
        case ArrayType():
            return f"[{type.count} x {spell(type.element)}]"
        case VectorType() if not type.scalable:
            return f"<{type.count} x {spell(type.element)}>"
        case FunctionType():
            return (
                f"{spell(type.result)} ({', '.join([*map(spell, type.parameters), *['...'] * type.vararg])})"
            )
        case StructType() if is_made_up(type):
            return f"{{ {', '.join(map(spell, type.fields))} }}"
    return str(type)


def made_up_struct(fields: list[Type]) -> StructType:
    """A struct whose pointers have been given types. As in LLVM, it equals no other, even of equal fields."""
    return StructType.identified(-1, fields)


def is_made_up(type: Type) -> bool:
    return isinstance(type, StructType) and type.name == -1
