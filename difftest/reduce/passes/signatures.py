"""Remove arguments and results, fold in the arguments that show a miscompile, and return a value directly."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from difftest.ir import parse_module
from difftest.ir.calls import CallBase
from difftest.ir.case import Case
from difftest.ir.errors import InputError
from difftest.ir.instructions import Alloca, Instruction, Phi, Return
from difftest.ir.module import Module
from difftest.ir.types import TOKEN, VOID, PointerType
from difftest.ir.values import Value
from difftest.reduce import surgery
from difftest.reduce.editing import Edits, alternatives, deletions, module_pass
from difftest.reduce.moves import NO_MOVES, Moves, Pass
from difftest.reduce.passes.instructions import removable


@deletions
def remove_unused_arguments(module: Module) -> Edits:
    """Those of a declaration count as unused."""
    for function in module.functions:
        if not surgery.is_intrinsic(function):
            for argument in function.arguments:
                if not argument.use_count:
                    yield partial(surgery.remove_argument, argument)


@partial(module_pass, sweep=False)
def remove_results(module: Module) -> Edits:
    """What was returned stays for now, since the fault may lie in it."""
    for function in module.functions:
        if function.function_type.result is not VOID and not surgery.is_intrinsic(function):
            yield partial(surgery.set_result_type, function, VOID)


@alternatives
def replace_arguments(module: Module) -> Edits:
    """With zero, one or an earlier argument."""
    for function in module.definitions:
        for argument in function.arguments:
            earlier = [other for other in function.arguments[: argument.index] if other.type is argument.type]
            for value in (surgery.blank(argument.type), surgery.one(argument.type), *earlier[:2]):
                if value is not None:
                    yield partial(surgery.remove_argument, argument, value)


@alternatives
def remove_variadic_arguments(module: Module) -> Edits:
    for call in module.instructions():
        if isinstance(call, CallBase):
            for index in range(len(call.function_type.parameters), call.argument_count):
                yield partial(surgery.remove_call_argument, call, index)


def fold_failing_arguments(witness_of: Callable[[Case], object]) -> Pass:
    """A pass that puts the values of a miscompile's counterexample in place of the arguments."""

    def moves(case: Case) -> Moves:
        witness = witness_of(case)
        if not isinstance(witness, Mapping) or "arguments" not in witness:
            return NO_MOVES

        def fold(module: Module) -> Edits:
            return _folds(module, witness)

        return module_pass(fold).moves(case)

    return Pass("fold failing arguments", moves)


def _folds(module: Module, witness: Mapping[str, Any]) -> Edits:
    function = module.function(witness["function"])
    for argument, text in zip(function.arguments if function else [], witness["arguments"], strict=False):
        value = _constant(text) if text else None
        if value is not None and value.type is argument.type:
            yield partial(surgery.remove_argument, argument, value)


def _constant(text: str) -> Value | None:
    try:
        holder = parse_module(f"define void @f() {{\n  freeze {text}\n  ret void\n}}")
    except InputError:  # It mentions one of the module's own structs.
        return None
    return next(holder.instructions()).operands[0]


@alternatives
def return_values_directly(module: Module) -> Edits:
    """End the function at a value and return it, the earliest first: what follows only carries the damage."""
    for instruction in module.instructions():
        is_address = isinstance(instruction.type, PointerType) and instruction.opcode != "load"
        if instruction.type not in (VOID, TOKEN) and not instruction.is_terminator and not is_address:
            yield partial(_return, instruction, instruction)
        elif instruction.type is VOID and isinstance(instruction.next, Return):
            for value in instruction.operands[:1]:
                if isinstance(value, Instruction) and not isinstance(value.type, PointerType):
                    yield partial(_return_instead, instruction, value)


def _return_instead(observer: Instruction, value: Instruction) -> None:
    _return(value, observer)
    observer.erase()


def _return(value: Instruction, after: Instruction) -> None:
    block, function = after.parent, after.function
    if function.function_type.result is not value.type:
        surgery.set_result_type(function, value.type)
    surgery.set_terminator(block, Return(value))
    while (last := block.terminator.previous) and last is not after and not isinstance(last, Phi):
        surgery.delete_instruction(last)


@alternatives
def isolate_instructions(module: Module) -> Edits:
    """Leave a function one instruction, which takes arguments and gives the result."""
    for instruction in removable(module):
        if not isinstance(instruction, Phi | Alloca) and instruction.type is not TOKEN:
            yield partial(_isolate, instruction)


def _isolate(instruction: Instruction) -> None:
    function = instruction.function
    arguments: dict[Value, Value] = {}
    for index, operand in enumerate(instruction.operands):
        if isinstance(operand, Instruction):
            if operand not in arguments:
                arguments[operand] = surgery.add_argument(function, operand.type)
                arguments[operand].name = operand.name
            instruction.set_operand(index, arguments[operand])
    surgery.set_result_type(function, instruction.type)
    instruction.unlink()
    surgery.delete_blocks(function, dict.fromkeys(function.blocks))
    block = function.add_block("entry")
    block.append(instruction)
    block.append(Return(None if instruction.type is VOID else instruction))
