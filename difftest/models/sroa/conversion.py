"""Reinterpreting a value as another type of the same size.

Memory lets a program store one type and load another. Once the memory is gone, casts must do the same job,
and some pairs of types have no such cast: structs, or a pointer that an integer cannot stand for.
"""

from difftest.ir.constants import ConstantInt, Poison
from difftest.ir.datalayout import DataLayout
from difftest.ir.types import I64, IntType, PointerType, TargetType, Type, VectorType
from difftest.ir.values import Value
from difftest.models.sroa.emit import Emitter


def _is_pointer(type: Type) -> bool:
    return isinstance(type.scalar, PointerType)


def _is_integral(layout: DataLayout, type: Type) -> bool:
    """A pointer that is wider than its offsets holds more than an address, so it does not count."""
    if not isinstance(type, PointerType):
        return True
    return not layout.is_non_integral(type) and layout.index_type(type) is layout.int_ptr_type(type)


def _as_integers(layout: DataLayout, type: Type) -> Type:
    return layout.int_ptr_type(type) if _is_pointer(type) else type


def _rescaled(layout: DataLayout, scalable: Type, lane: Type) -> VectorType | None:
    """The scalable vector of the same size that has other lanes."""
    count, rest = divmod(layout.size_in_bits(scalable), layout.size_in_bits(lane))
    return None if rest else VectorType(lane, count, scalable=True)


def _same_size(layout: DataLayout, old: Type, new: Type, vscale: int) -> bool:
    if old.is_scalable == new.is_scalable:
        return layout.size_in_bits(old) == layout.size_in_bits(new)
    scalable, fixed = (old, new) if old.is_scalable else (new, old)
    return (
        isinstance(scalable, VectorType)
        and isinstance(fixed, VectorType)
        and layout.size_in_bits(scalable) * vscale == layout.size_in_bits(fixed)
        and _rescaled(layout, scalable, fixed.element) is not None
    )


def can_convert(layout: DataLayout, old: Type, new: Type, vscale: int = 0) -> bool:
    """With `vscale` known, scalable and fixed vectors convert to each other."""
    if old is new:
        return True
    if old.is_aggregate or new.is_aggregate or not _same_size(layout, old, new, vscale):
        return False
    old, new = old.scalar, new.scalar
    integral = _is_integral(layout, old) and _is_integral(layout, new)
    if _is_pointer(old) and _is_pointer(new):
        return old is new or (integral and layout.store_size(old) == layout.store_size(new))
    if _is_pointer(old) or _is_pointer(new):
        return integral and (isinstance(old, IntType) or isinstance(new, IntType))
    return not isinstance(old, TargetType) and not isinstance(new, TargetType)


def convert(emit: Emitter, value: Value, type: Type) -> Value:
    if value.type is type:
        return value
    if value.type.scalar is type.scalar or not (_is_pointer(value.type) or _is_pointer(type)):
        return _bitcast(emit, value, type)
    # Even between address spaces: addrspacecast may change the bits, and memory would not.
    bits = emit.cast("ptrtoint", value, _as_integers(emit.layout, value.type))
    return emit.cast("inttoptr", _bitcast(emit, bits, _as_integers(emit.layout, type)), type)


def _bitcast(emit: Emitter, value: Value, type: Type) -> Value:
    start = ConstantInt(I64, 0)
    if type.is_scalable and not value.type.is_scalable:
        carrier = _rescaled(emit.layout, type, value.type.scalar) or type
        value = emit.call("vector.insert", carrier, [Poison(carrier), value, start], carrier, value.type)
    elif value.type.is_scalable and not type.is_scalable:
        carrier = _rescaled(emit.layout, value.type, type.scalar) or type
        return emit.call("vector.extract", type, [emit.cast("bitcast", value, carrier), start], type, carrier)
    return emit.cast("bitcast", value, type)
