"""Naming a miscompile by what is wrong in the lifted output, once the referee has shown it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Final

from difftest.checks.spirv.lifting.pairing import Pairing
from difftest.ir.calls import Call
from difftest.ir.constants import ConstantAggregate, ConstantExpr, ConstantInt, i32
from difftest.ir.datalayout import DataLayout
from difftest.ir.instructions import Alloca, BinaryOp, GetElementPtr, Instruction, Load, MemoryAccess, Store
from difftest.ir.module import Argument, Function, GlobalValue, Module
from difftest.ir.types import I1, I8, ArrayType, IntType, Type, member_type
from difftest.ir.values import User, Value
from difftest.models.spirv.typed import mentions_pointer

_INTRINSIC: Final = re.compile(r"llvm(\.[a-z]+)+(?=\.|$)")
_WIDTHS: Final = (1, 8, 16, 32, 64)


def lone_operation(function: Function) -> str | None:
    """What a function does, if that is one computation on its arguments and nothing else."""
    steps = [each for each in function.instructions() if not _only_delivers(each)]
    if any(isinstance(each, Call) and not _INTRINSIC.match(each.callee_name) for each in steps):
        return None
    if any(mentions_pointer(value.type) for each in steps for value in (each, *_inputs(each))):
        return None
    if any(isinstance(type := each.type.scalar, IntType) and type.bits not in _WIDTHS for each in steps):
        return "an integer of odd width"
    if len(steps) != 1:
        return None
    if isinstance(step := steps[0], Call) and (name := _INTRINSIC.match(step.callee_name)):
        return name[0]
    return step.opcode + " of i1" * any(value.type.scalar is I1 for value in step.operands)


def _only_delivers(instruction: Instruction) -> bool:
    """It takes a number from the caller, or hands one back."""
    if isinstance(instruction, Load | Store):
        moved = instruction.operands[0] if isinstance(instruction, Store) else instruction
        is_plain = not mentions_pointer(moved.type) and not _odd_widths([instruction])
        return is_plain and isinstance(instruction.pointer, Argument) and instruction.pointer.use_count == 1
    return instruction.opcode in ("ret", "extractvalue")


def _inputs(instruction: Instruction) -> list[Value]:
    return instruction.arguments if isinstance(instruction, Call) else instruction.operands


def cause(pairing: Pairing, in_initialiser: bool) -> str | None:
    causes = _IN_INITIALISERS if in_initialiser else _IN_FUNCTIONS
    return next((name for name, is_shown in causes.items() if is_shown(pairing)), None)


def _geps(module: Module, in_functions: bool = True) -> Iterator[tuple[Type, list[Value]]]:
    """The source type and the indices of each instruction or constant that an effect depends on."""
    effects = (
        each for each in module.instructions() if each.is_terminator or isinstance(each, Call | MemoryAccess)
    )
    pending: list[Value] = [*module.variables, *(effects if in_functions else ())]
    seen = set(pending)
    for value in pending:
        if isinstance(value, GetElementPtr | ConstantExpr) and value.source_type:
            yield value.source_type, value.operands[1:]
        if isinstance(value, User):
            fresh = [
                each for each in value.operands if each not in seen and not isinstance(each, GlobalValue)
            ]
            seen.update(fresh)
            pending += fresh


def _number(index: Value) -> int | None:
    return index.signed if isinstance(index, ConstantInt) else None


def _is_unsized_array(type: Type) -> bool:
    """The back end indexes a pointer to its first element instead, with one index fewer."""
    return isinstance(type, ArrayType) and not type.count


def _moves(module: Module) -> Counter[tuple[tuple[int | None, ...], int | None]]:
    """The indices of each GEP, and how far they lead if those that vary are 1."""
    return Counter(
        (
            tuple(map(_number, indices[_is_unsized_array(type) :])),
            module.layout.gep_offset(type, [i32(1) if _number(each) is None else each for each in indices]),
        )
        for type, indices in _geps(module)
    )


def _computes_address(pairing: Pairing) -> bool:
    return any(_geps(pairing.source, in_functions=False))


def _aggregates_address(pairing: Pairing) -> bool:
    used = (operand for each in pairing.source.instructions() for operand in each.operands)
    members = [each for each in used if isinstance(each, ConstantAggregate)]
    for member in members:
        members += [each for each in member.operands if isinstance(each, ConstantAggregate)]
    return any(getattr(part, "opcode", "") == "getelementptr" for each in members for part in each.operands)


def _unpadded_offset(layout: DataLayout, type: Type, indices: list[Value]) -> int | None:
    offset = 0
    for index in map(_number, indices[1:]):
        if index is None:
            return None
        is_array = isinstance(type, ArrayType)
        offset += (
            index * layout.store_size(member_type(type, 0)) if is_array else layout.member_offset(type, index)
        )
        type = member_type(type, index)
    return offset


def _ignores_padding(pairing: Pairing) -> bool:
    layout = pairing.source.layout
    offsets = {layout.gep_offset(type, indices) for type, indices in _geps(pairing.source) if type is I8}
    return pairing.output.is_logical and any(
        (unpadded := _unpadded_offset(layout, type, indices)) != layout.gep_offset(type, indices)
        and unpadded in offsets
        for type, indices in _geps(pairing.output.module)
    )


def _drops_first_index(pairing: Pairing) -> bool:
    """Logical SPIR-V cannot step from an element to its neighbour, so a chain with no index is left."""
    is_left = any(
        len(indices) == 1 and _number(indices[0]) == 0 for _, indices in _geps(pairing.output.module)
    )
    return (
        pairing.output.is_logical
        and is_left
        and any(indices and _number(indices[0]) != 0 for _, indices in _geps(pairing.source))
    )


def _retypes_gep(pairing: Pairing) -> bool:
    """The same indices lead elsewhere; or what was a byte offset, perhaps only after folding, is an index."""
    before, after = _moves(pairing.source), _moves(pairing.output.module)
    lost = {indices for indices, _ in before - after}
    offsets = set() if pairing.output.is_logical else {(offset,) for _, offset in before}
    return any(indices in lost or (indices in offsets and indices != (to,)) for indices, to in after - before)


def _object_sizes(module: Module) -> dict[tuple[str, str], int]:
    slots = (each for each in module.instructions() if isinstance(each, Alloca) and each.name)
    return {(slot.function.name, slot.name): module.layout.alloc_size(slot.allocated_type) for slot in slots}


def _shrinks_local(pairing: Pairing) -> bool:
    before, after = _object_sizes(pairing.source), _object_sizes(pairing.output.module)
    return any(size < before.get(slot, 0) for slot, size in after.items())


def _elements_copied(module: Module) -> set[int | None]:
    """The length of an asynchronous copy is a count times the size of an element."""
    calls = (each for each in module.instructions() if isinstance(each, Call))
    lengths = (call.operands[2] for call in calls if call.calls_intrinsic("llvm.memmove"))
    return {_number(length.operands[1]) for length in lengths if isinstance(length, BinaryOp)}


def _copies_other_elements(pairing: Pairing) -> bool:
    return bool(_elements_copied(pairing.output.module) - _elements_copied(pairing.source))


def _odd_widths(code: Iterable[Instruction]) -> set[int]:
    """Of the integers in memory that SPIR-V has no type for."""
    types = (
        each.operands[0].type if isinstance(each, Store) else each.type
        for each in code
        if isinstance(each, Load | Store)
    )
    return {each.scalar.bits for each in types if isinstance(each.scalar, IntType)}.difference(_WIDTHS)


_IN_INITIALISERS: Final[dict[str, Callable[[Pairing], bool]]] = {
    "an address in an initialiser takes a byte offset for an index": _computes_address,
}
_IN_FUNCTIONS: Final[dict[str, Callable[[Pairing], bool]]] = {
    "a byte offset is divided by the size of an element without its padding": _ignores_padding,
    "a buffer's members are not where the data layout puts them": lambda it: it.output.has_irregular_layout,
    "a local variable is declared with a smaller type": _shrinks_local,
    "an asynchronous copy counts elements of another type": _copies_other_elements,
    "an index is scaled by the size of another type": lambda it: (
        not it.output.is_logical and _retypes_gep(it)
    ),
    "the indices of a GEP are applied to the enclosing type": lambda it: (
        it.output.is_logical and _retypes_gep(it)
    ),
    "the first index of a GEP is dropped": _drops_first_index,
    "an address in a constant aggregate takes a byte offset for an index": _aggregates_address,
    "an integer of odd width is accessed as a wider one": lambda it: bool(
        _odd_widths(it.source.instructions()) - _odd_widths(it.output.module.instructions())
    ),
}
