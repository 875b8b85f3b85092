"""Simplify control flow: decide branches, return early, and join blocks."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from difftest.ir.calls import Call, CallBase, LandingPad
from difftest.ir.instructions import Branch, Instruction, Phi, Return, Switch
from difftest.ir.module import BasicBlock, Module
from difftest.ir.types import I1
from difftest.reduce import surgery
from difftest.reduce.editing import Edits, alternatives, deletions


def _blocks(module: Module) -> Iterator[BasicBlock]:
    for function in module.functions:
        yield from function.blocks


def _choices(module: Module) -> Iterator[BasicBlock]:
    """The blocks that end in something more than a jump."""
    for block in _blocks(module):
        if len(block.successors) > isinstance(block.terminator, Branch):
            yield block


def _jump(block: BasicBlock, target: BasicBlock) -> None:
    old = block.terminator
    if isinstance(old, CallBase):
        call = Call(old.function_type, old.callee, old.arguments, old.bundles).insert_before(old)
        call.name, call.attributes, call.convention = old.name, old.attributes, old.convention
        call.metadata = old.metadata
        old.replace_all_uses_with(call)
    surgery.set_terminator(block, Branch(target))


@deletions
def take_last_edges(module: Module) -> Edits:
    """First, because a front end puts the exit of a loop last. An invoke takes its normal edge."""
    for block in _choices(module):
        yield partial(_jump, block, block.successors[0 if isinstance(block.terminator, CallBase) else -1])


@deletions
def take_first_edges(module: Module) -> Edits:
    for block in _choices(module):
        yield partial(_jump, block, block.successors[0])


@alternatives
def simplify_switches(module: Module) -> Edits:
    for block in _blocks(module):
        switch = block.terminator
        if isinstance(switch, Switch):
            for target in dict.fromkeys(switch.successors):
                yield partial(_jump, block, target)
            for index in range(len(switch.cases)):
                yield partial(_drop_case, switch, index)
            if len(switch.cases) == 1:
                yield partial(_branch_instead, switch)


def _drop_case(switch: Switch, index: int) -> None:
    cases = switch.cases
    del cases[index]
    surgery.set_terminator(switch.parent, Switch(switch.condition, switch.default, cases))


def _branch_instead(switch: Switch) -> None:
    condition = surgery.add_argument(switch.function, I1)
    surgery.set_terminator(switch.parent, Branch(condition, *switch.successors))


@deletions
def return_early(module: Module) -> Edits:
    for block in _blocks(module):
        if not isinstance(block.terminator, Return):
            yield partial(surgery.set_terminator, block, surgery.blank_return(block.parent))


@deletions
def remove_unreachable_blocks(module: Module) -> Edits:
    for function in module.definitions:
        for block in surgery.unreachable_blocks(function):
            yield partial(_remove_with_predecessors, block)


def _remove_with_predecessors(block: BasicBlock) -> None:
    if block in block.parent.blocks:
        doomed = {block: None}
        pending = [block]
        for member in pending:
            pending += [source for source in dict.fromkeys(member.predecessors) if source not in doomed]
            doomed.update(dict.fromkeys(member.predecessors))
        surgery.delete_blocks(block.parent, doomed)


@deletions
def merge_blocks(module: Module) -> Edits:
    """A block joins its only predecessor, if that leads nowhere else."""
    for block in _blocks(module):
        if block.use_count == 1 and _is_jump(block.users[0]):
            yield partial(merge_into_predecessor, block)


def _is_jump(value: object) -> bool:
    return isinstance(value, Branch) and value.condition is None


def merge_into_predecessor(block: BasicBlock) -> None:
    """The emptied block is left unreachable, for the sweep."""
    (source,) = block.predecessors
    if source is block:
        return
    for phi in block.phis:
        value = phi.operands[0]
        surgery.replace_instruction(phi, surgery.blank(phi.type) if value is phi else value)
    source.terminator.erase()
    move_instructions(block.first, source)
    block.append(surgery.blank_return(block.parent))


def move_instructions(first: Instruction | None, destination: BasicBlock) -> None:
    """Move a block's tail, terminator and all, to the end of another."""
    assert first is not None
    source = first.parent
    for successor in dict.fromkeys(source.successors):
        for phi in successor.phis:
            phi.blocks = [destination if block is source else block for block in phi.blocks]
    while first is not None:
        instruction, first = first, first.next
        source.unlink(instruction)
        destination.append(instruction)


@deletions
def skip_empty_blocks(module: Module) -> Edits:
    for block in _blocks(module):
        if _is_jump(block.first) and block.use_count:
            yield partial(_skip, block)


def _skip(block: BasicBlock) -> None:
    (target,) = block.successors
    sources = block.predecessors
    if target is block or any(source in phi.blocks for phi in target.phis for source in sources):
        return
    for phi in target.phis:
        for source in sources:
            phi.add_incoming(phi.value_from(block), source)
    surgery.forget_address(block)
    block.replace_all_uses_with(target)


@alternatives
def hoist_blocks(module: Module) -> Edits:
    """Run a conditional block's instructions before the branch, and drop the branch."""
    for block in _choices(module):
        for successor in dict.fromkeys(block.successors):
            if successor.use_count == 1 and successor.first is not successor.last:
                for other in dict.fromkeys(block.successors):
                    if other is not successor and other.first is not other.last:
                        yield partial(_hoist, block, successor, other)


def _hoist(block: BasicBlock, hoisted: BasicBlock, target: BasicBlock) -> None:
    for instruction in hoisted:
        if isinstance(instruction, Phi):
            surgery.replace_instruction(instruction, instruction.operands[0])
        elif not instruction.is_terminator:
            instruction.unlink().insert_before(block.terminator)
    _jump(block, target)


@alternatives
def skip_to_blocks(module: Module) -> Edits:
    """Jump from the entry straight to a later block, even one that only an exception leads to."""
    for function in module.definitions:
        for block in reversed(function.blocks[1:]):
            if block not in function.entry.successors or isinstance(function.entry.terminator, CallBase):
                yield partial(_skip_to, block)


def _skip_to(block: BasicBlock) -> None:
    entry = block.parent.entry
    for phi in block.phis:
        if entry not in phi.blocks:
            phi.add_incoming(surgery.stand_in(phi.type, block.parent), entry)
    for instruction in block:
        if isinstance(instruction, LandingPad):
            surgery.delete_instruction(instruction)
    surgery.set_terminator(entry, Branch(block))
