"""The ways in which an intrinsic's types change, and the ways to rewrite its calls to match."""

from collections.abc import Callable, Iterable, Sequence

from difftest.ir import types as ir
from difftest.ir.calls import Call
from difftest.ir.constants import ConstantInt, Poison, zero
from difftest.ir.instructions import Alloca, Cast, ExtractValue, GetElementPtr, InsertValue
from difftest.ir.module import Function
from difftest.ir.types import PointerType, StructType, Type, VectorType, member_count
from difftest.ir.values import Value
from difftest.models.bitcode.upgrade.site import Site

# Builds what replaces a call, given the new intrinsic.
Rewrite = Callable[[Site, Function], Value | None]
# From the old result and parameter types to the new ones; None if they are not the old ones.
Retype = Callable[[Sequence[Type]], Sequence[Type] | None]


def same_arguments(site: Site, new: Function) -> Value:
    return site.call(new, site.arguments)


def padded(site: Site, new: Function) -> Value:
    """New trailing parameters get their neutral value."""
    added = new.function_type.parameters[len(site.arguments) :]
    return site.call(new, site.arguments + [zero(type) for type in added])


def appending(old_counts: Sequence[int], total: int, type: Type | int) -> Retype:
    """`type` may be the position of another type."""

    def retype(types: Sequence[Type]) -> Sequence[Type] | None:
        if len(types) - 1 not in old_counts:
            return None
        return [*types, *[types[type] if isinstance(type, int) else type] * (total + 1 - len(types))]

    return retype


def dropping(count: int, index: int) -> Retype:
    return lambda types: [*types[: index + 1], *types[index + 2 :]] if len(types) == count + 1 else None


def memory_operation(site: Site, new: Function) -> Value:
    """The alignment was an argument; now it is an attribute of the pointers."""
    old, align = site.old.attributes, site.number(3)
    call = site.call(new, [*site.arguments[:3], site.arguments[4]])
    call.attributes = old
    old.parameters = {min(index, 3): kept for index, kept in old.parameters.items() if index != 3}
    for index in range(1 if "memset" in new.name else 2):
        old.parameters.get(index, {}).pop("align", None)
        if align:
            old.parameters.setdefault(index, {})["align"] = align
    return call


def masked_access(site: Site, new: Function) -> Value:
    """Likewise. The pointer is the argument before the alignment."""
    is_load = site.type is not ir.VOID
    at, accessed = (1, site.type) if is_load else (2, site.arguments[0].type)
    is_scattered = isinstance(site.arguments[at - 1].type, VectorType) and isinstance(accessed, VectorType)
    align = site.number(at) or (site.state.module.layout.abi_align(accessed.scalar) if is_scattered else 1)
    call = site.call(new, site.arguments[:at] + site.arguments[at + 1 :])
    call.attributes.parameters[at - 1] = {"align": align}
    call.metadata, call.tail = site.old.metadata, site.old.tail
    return call


def lifetime(site: Site, new: Function) -> Value | None:
    """A marker now covers a whole alloca, and means nothing on any other pointer."""
    pointer, seen = site.arguments[1], set()
    while pointer not in seen and (source := _uncast(pointer)):
        seen.add(pointer)
        pointer = source
    if not isinstance(pointer, Alloca):
        return None
    return site.intrinsic(".".join(new.name.split(".")[1:3]), ir.VOID, [pointer], pointer.type)


def _uncast(pointer: Value) -> Value | None:
    if isinstance(pointer, Cast) and pointer.opcode in ("bitcast", "addrspacecast"):
        return pointer.value if isinstance(pointer.value.type, PointerType) else None
    if isinstance(pointer, GetElementPtr):
        is_zero = all(isinstance(index, ConstantInt) and index.is_zero for index in pointer.indices)
        return pointer.pointer if is_zero else None
    if isinstance(pointer, Call):
        parameters = pointer.attributes.parameters
        if pointer.called_function:
            parameters = pointer.called_function.attributes.parameters | {
                index: found for index, found in parameters.items() if "returned" in found
            }
        return next(
            (pointer.arguments[index] for index in parameters if "returned" in parameters[index]), None
        )
    return None


def reinterpreted(site: Site, new: Function) -> Value:
    """The same bits under other types."""
    pairs = zip(site.arguments, new.function_type.parameters, strict=False)
    call = site.call(new, [site.cast("bitcast", argument, type) for argument, type in pairs])
    return site.cast("bitcast", call, site.type)


def lanes(lane: Type, *positions: int) -> Retype:
    """Integer vectors at these positions get lanes of another type."""

    def retype(types: Sequence[Type]) -> Sequence[Type] | None:
        new = list(types)
        for position in positions:
            old = types[position]
            if (
                not isinstance(old, VectorType)
                or not isinstance(old.element, ir.IntType)
                or old.element is lane
            ):
                return None
            new[position] = VectorType(lane, old.count * old.element.bits // (8 if lane is ir.I8 else 16))
        return new

    return retype


def to_named_struct(site: Site, new: Function) -> Value:
    call, result = site.add(Call(new.function_type, new, site.arguments)), Poison(site.type)
    call.attributes = site.old.attributes
    whole: Value = result
    for index in range(len(site.type.subtypes)):
        whole = site.add(InsertValue(whole, site.add(ExtractValue(call, [index])), [index]))
    return whole


def only_floats(types: Sequence[Type]) -> Sequence[Type] | None:
    return types if isinstance(types[0].scalar, ir.FloatType) else None


def coroutine_end(types: Sequence[Type]) -> Sequence[Type] | None:
    return [ir.VOID, *types[1:], ir.TOKEN] if len(types) == 3 else None


def subvector(site: Site, new: Function) -> Value:
    """SVE's tuples were long vectors, indexed by part and not by lane."""
    whole, _, *inserted = site.arguments
    lanes = member_count(inserted[0].type if inserted else site.type)
    return site.call(new, [whole, *inserted, ConstantInt(ir.I64, site.number(1) * lanes)])


def tuple_of_arguments(site: Site, _new: Function) -> Value:
    return _concatenated(site, site.arguments)


def _concatenated(site: Site, parts: Iterable[Value]) -> Value:
    whole: Value = Poison(site.type)
    for index, part in enumerate(parts):
        at = ConstantInt(ir.I64, index * member_count(part.type))
        whole = site.intrinsic("vector.insert", site.type, [whole, part, at], site.type, part.type)
    return site.succeeding(whole)


def tuple_load(site: Site, new: Function) -> Value:
    load = site.add(Call(new.function_type, new, site.arguments))
    return _concatenated(site, (site.add(ExtractValue(load, [n])) for n in range(member_count(load.type))))


def as_struct(types: Sequence[Type]) -> Sequence[Type] | None:
    """A long vector becomes a struct of vectors, each as long as the predicate."""
    whole, predicate = types[0], types[1]
    if not isinstance(whole, VectorType) or not isinstance(predicate, VectorType):
        return None
    count = min(whole.count // predicate.count, 4)
    return [StructType([predicate.with_scalar(whole.element)] * count), *types[1:]]
