"""Remove instructions, or put some other value in their place."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from difftest.ir.calls import FuncletPad, LandingPad
from difftest.ir.constants import Constant
from difftest.ir.instructions import Alloca, Cast, Compare, Instruction, Load, Phi, Store
from difftest.ir.module import Function, Module
from difftest.ir.types import TOKEN
from difftest.ir.values import Value
from difftest.reduce import surgery
from difftest.reduce.editing import Edits, alternatives, deletions, module_pass
from difftest.reduce.sweep import has_effect

_NEARBY = 3


def removable(module: Module) -> Iterator[Instruction]:
    for instruction in module.instructions():
        if not instruction.is_terminator and not isinstance(instruction, LandingPad | FuncletPad):
            yield instruction


@deletions
def remove_stack_slots(module: Module) -> Edits:
    """A slot goes with every access to it, which keeps the rest of the program defined."""
    for instruction in module.instructions():
        if isinstance(instruction, Alloca):
            yield partial(_remove_with_accesses, instruction)


def _remove_with_accesses(slot: Alloca) -> None:
    doomed: dict[Instruction, None] = {slot: None}
    pointers: list[Instruction] = [slot]
    for pointer in pointers:
        for user in pointer.users:
            if not isinstance(user, Instruction) or user in doomed or user.is_terminator:
                continue
            if user.opcode in ("getelementptr", "bitcast", "addrspacecast"):
                pointers.append(user)
            if user.opcode not in ("phi", "select"):
                doomed[user] = None
    for instruction in reversed(doomed):
        surgery.delete_instruction(instruction)


@deletions
def remove_effects(module: Module) -> Edits:
    """Stores, calls and unused values, each with whatever only it needs."""
    for instruction in removable(module):
        if has_effect(instruction) or not instruction.use_count:
            yield partial(surgery.delete_instruction, instruction)


@deletions
def remove_computations(module: Module) -> Edits:
    for instruction in removable(module):
        if instruction.use_count and not isinstance(instruction, Alloca):
            yield partial(surgery.delete_instruction, instruction)


@partial(module_pass, sweep=False)
def remove_lone_instructions(module: Module) -> Edits:
    """The operands stay, for a fault that lies in one of them."""
    for instruction in removable(module):
        yield partial(surgery.delete_instruction, instruction)


@deletions
def turn_values_into_arguments(module: Module) -> Edits:
    """For a value that must be unknown, or at least not zero."""
    for instruction in removable(module):
        if instruction.use_count and instruction.type is not TOKEN:
            yield partial(_turn_into_argument, instruction)


def _turn_into_argument(instruction: Instruction) -> None:
    argument = surgery.add_argument(instruction.function, instruction.type)
    argument.name = instruction.name
    surgery.replace_instruction(instruction, argument)


@deletions
def bypass_instructions(module: Module) -> Edits:
    """`add %x, 1` becomes `%x`, and a load what was last stored at its address."""
    for function in module.definitions:
        stored: dict[Value, Store] = {}
        for instruction in function.instructions():
            if isinstance(instruction, Store):
                stored[instruction.pointer] = instruction
            elif isinstance(instruction, Load) and instruction.use_count:
                store = stored.get(instruction.pointer)
                is_before = store and store.block in (function.entry, instruction.block)
                if store and is_before and store.value.type is instruction.type:
                    yield partial(_bypass, instruction, store, 0)
            elif instruction.use_count and not instruction.is_terminator:
                for index in _same_typed_operands(instruction)[:1]:
                    yield partial(_bypass, instruction, instruction, index)


def _same_typed_operands(instruction: Instruction) -> list[int]:
    """Their positions, with constants last."""
    operands = instruction.operands
    found = [
        i for i, value in enumerate(operands) if value.type is instruction.type and value is not instruction
    ]
    if isinstance(instruction, Phi) and len(operands) > 1:  # Others are computed on only some of the paths.
        entry = instruction.function.entry
        found = [index for index in found if getattr(operands[index], "block", entry) is entry]
    return sorted(found, key=lambda index: isinstance(operands[index], Constant))


def _bypass(instruction: Instruction, holder: Instruction, index: int) -> None:
    # The operand is looked up now, because an earlier edit may have replaced it.
    if holder.operands[index] is not instruction:
        surgery.replace_instruction(instruction, holder.operands[index])


@alternatives
def replace_instructions(module: Module) -> Edits:
    """With an operand, a value nearby, or one."""
    for instruction in removable(module):
        if instruction.use_count:
            operands = [instruction.operands[index] for index in _same_typed_operands(instruction)]
            nearby = earlier_values(instruction, instruction)
            for value in dict.fromkeys([*operands, *nearby, surgery.one(instruction.type)]):
                if value is not None and not isinstance(value, Function):
                    yield partial(surgery.replace_instruction, instruction, value)


@alternatives
def store_operands_instead(module: Module) -> Edits:
    """A store takes any type, so a cast or comparison that only leads to one can be skipped."""
    for store in module.instructions():
        if isinstance(store, Store) and isinstance(value := store.value, Cast | Compare):
            for operand in value.operands:
                if isinstance(operand, Instruction):
                    yield partial(store.set_operand, 0, operand)


def earlier_values(position: Instruction, like: Value) -> list[Value]:
    """A few arguments and instructions of the same type that are surely available at `position`."""
    function = position.function
    found: list[Value] = [argument for argument in function.arguments if argument.type is like.type]
    del found[_NEARBY:]
    starts = [None if isinstance(position, Phi) else position.previous]
    if position.block is not function.entry:
        starts.append(function.entry.terminator.previous)
    for earlier in starts:
        for _ in range(4 * _NEARBY):
            if earlier is None:
                break
            if earlier.type is like.type:
                found.append(earlier)
            earlier = earlier.previous
    return [value for value in found if value is not like][: 2 * _NEARBY]
