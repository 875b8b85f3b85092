"""Give regular names, and put things in a regular order, so that one fault has one reproducer."""

from __future__ import annotations

from functools import partial
from itertools import count

from difftest.ir.dominators import reverse_post_order
from difftest.ir.instructions import Instruction, Phi, Select
from difftest.ir.module import Function, GlobalValue, Module
from difftest.reduce import surgery
from difftest.reduce.editing import Edits, alternatives, deletions
from difftest.reduce.naming import has_regular_locals, name_locals

_COMMUTATIVE = ("add", "mul", "and", "or", "xor", "fadd", "fmul")


@deletions
def rename(module: Module) -> Edits:
    if not has_regular_locals(module):
        yield partial(name_locals, module)
    values = [value for value in module.globals if not value.name.startswith("llvm.")]
    defined = [value for value in values if isinstance(value, Function) and value.blocks]
    declared = [value for value in values if isinstance(value, Function) and not value.blocks]
    others = [value for value in values if not isinstance(value, Function)]
    taken = {value.name for value in values}
    for prefix, group in (("f", defined + declared), ("g", others)):
        for index, value in enumerate(group):
            if value.name != f"{prefix}{index or ''}":
                yield partial(_rename, value, prefix, index, taken)


def _rename(value: GlobalValue, prefix: str, first: int, taken: set[str]) -> None:
    taken.discard(value.name)
    value.name = next(name for index in count(first) if (name := f"{prefix}{index or ''}") not in taken)
    taken.add(value.name)


@alternatives
def reorder(module: Module) -> Edits:
    """The order keeps a swap only when the text then sorts earlier, which moves definitions up."""
    yield lambda: module.functions.sort(key=lambda function: (bool(function.blocks), function.name))
    if not has_regular_locals(module):
        return
    for function in module.definitions:
        yield partial(_sort_blocks, function)
        if not function.use_count and not function.attributes.parameters:
            for index in range(1, len(function.arguments)):
                yield partial(_swap_arguments, function, index)
        for second in function.instructions():
            if second.opcode in _COMMUTATIVE:
                yield partial(second.set_operands, second.operands[::-1])
            if isinstance(second, Select):
                yield partial(second.set_operands, [second.condition, second.if_false, second.if_true])
            first = second.previous
            independent = first is not None and first not in second.operands and not second.is_terminator
            if independent and isinstance(first, Phi) == isinstance(second, Phi):
                yield partial(_move_up, second)


def _sort_blocks(function: Function) -> None:
    function.blocks = [*reverse_post_order(function), *surgery.unreachable_blocks(function)]


def _swap_arguments(function: Function, index: int) -> None:
    function.arguments.insert(index - 1, function.arguments.pop(index))
    surgery.refresh_signature(function)


def _move_up(instruction: Instruction) -> None:
    previous = instruction.previous
    assert previous is not None
    instruction.unlink().insert_before(previous)
