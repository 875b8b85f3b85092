"""Inline functions, for a fault that needs code from both a caller and its callee."""

from __future__ import annotations

from functools import partial

from difftest.ir.calls import Call
from difftest.ir.instructions import Branch, Phi, Return
from difftest.ir.module import BasicBlock, Function, Module
from difftest.reduce import surgery
from difftest.reduce.editing import Edits, alternatives
from difftest.reduce.passes.branches import merge_into_predecessor, move_instructions


@alternatives
def inline_functions(module: Module) -> Edits:
    """Only those that are called once, so the code never grows."""
    for function in module.definitions:
        calls = surgery.calls_of(function)
        call = calls[0] if len(calls) == function.use_count == 1 else None
        if isinstance(call, Call) and call.function is not function:
            yield partial(_inline, function, call)


def _inline(function: Function, call: Call) -> None:
    caller, block = call.function, call.parent
    rest = BasicBlock("bb")
    move_instructions(call.next, rest)
    for argument, value in zip(function.arguments, call.arguments, strict=False):
        argument.replace_all_uses_with(value)
    result = Phi(call.type)
    position = caller.blocks.index(block) + 1
    caller.blocks[position:position] = [*function.blocks, rest]
    for moved in (*function.blocks, rest):
        moved.function = caller
    for moved in function.blocks:
        if isinstance(leave := moved.terminator, Return):
            if leave.value is not None:
                result.add_incoming(leave.value, moved)
            surgery.set_terminator(moved, Branch(rest))
    surgery.replace_instruction(call, rest.prepend(result) if result.operands else surgery.blank(call.type))
    block.append(Branch(function.entry))
    entry, function.blocks = function.entry, []
    merge_into_predecessor(entry)
    if rest.use_count == 1:
        merge_into_predecessor(rest)
