"""Changes that several passes make, each of which leaves the module well formed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable

from difftest.ir.attributes import AttributeList
from difftest.ir.calls import CallBase
from difftest.ir.constants import BlockAddress, Constant, ConstantFloat, ConstantInt, Poison, splat, zero
from difftest.ir.instructions import Instruction, Return
from difftest.ir.module import Argument, BasicBlock, Function
from difftest.ir.types import VOID, X86_AMX, FloatType, FunctionType, IntType, PointerType, TargetType, Type
from difftest.ir.values import Value


def blank(type: Type) -> Constant:
    """Zero, for the types that have one."""
    return Poison(type) if isinstance(type, TargetType) or type is X86_AMX else zero(type)


def one(type: Type) -> Constant | None:
    if isinstance(type.scalar, IntType):
        return splat(type, ConstantInt(type.scalar, 1))
    return splat(type, ConstantFloat.of(type.scalar, 1.0)) if isinstance(type.scalar, FloatType) else None


def stand_in(type: Type, function: Function) -> Value:
    """What replaces a deleted value. A pointer becomes an argument, since using null would be undefined."""
    if not isinstance(type, PointerType):
        return blank(type)
    existing = next((argument for argument in function.arguments if argument.type is type), None)
    return existing or add_argument(function, type)


def replace_instruction(instruction: Instruction, value: Value) -> None:
    instruction.replace_all_uses_with(value)
    instruction.erase()


def delete_instruction(instruction: Instruction) -> None:
    if instruction.use_count:
        instruction.replace_all_uses_with(stand_in(instruction.type, instruction.function))
    instruction.erase()


def calls_of(function: Function) -> list[CallBase]:
    users = dict.fromkeys(function.users)
    return [user for user in users if isinstance(user, CallBase) and user.called_function is function]


def is_intrinsic(function: Function) -> bool:
    return function.name.startswith("llvm.")


def refresh_signature(function: Function, result: Type | None = None) -> None:
    """Bring the type of a function and of its calls into line with its `arguments` and `result`."""
    old = function.function_type
    new = FunctionType(result or old.result, [argument.type for argument in function.arguments], old.vararg)
    for call in calls_of(function):
        call.function_type, call.type = new, new.result
    function.value_type = function.function_type = new
    for index, argument in enumerate(function.arguments):
        argument.index = index


def add_argument(function: Function, type: Type) -> Argument:
    argument = Argument(type, function, len(function.arguments))
    argument.name = "a"
    for call in calls_of(function):
        call.set_operands([*call.operands[: argument.index], blank(type), *call.operands[argument.index :]])
        call.argument_count += 1
    function.arguments.append(argument)
    refresh_signature(function)
    return argument


def remove_argument(argument: Argument, replacement: Value | None = None) -> None:
    function = argument.function
    argument.replace_all_uses_with(replacement or blank(argument.type))
    for call in calls_of(function):
        remove_call_argument(call, argument.index)
    _close_gap(function.attributes, argument.index)
    del function.arguments[argument.index]
    refresh_signature(function)


def remove_call_argument(call: CallBase, index: int) -> None:
    call.set_operands(call.operands[:index] + call.operands[index + 1 :])
    call.argument_count -= 1
    _close_gap(call.attributes, index)


def _close_gap(attributes: AttributeList, gone: int) -> None:
    attributes.parameters = {
        index - (index > gone): kept for index, kept in attributes.parameters.items() if index != gone
    }


def set_result_type(function: Function, type: Type) -> None:
    """Every `ret` then returns zero, and callers no longer use the result."""
    for call in calls_of(function):
        call.replace_all_uses_with(blank(call.type))
        call.attributes.result.clear()
    function.attributes.result.clear()
    refresh_signature(function, type)
    for block in function.blocks:
        if isinstance(block.terminator, Return):
            block.terminator.set_operands([] if type is VOID else [blank(type)])


def blank_return(function: Function) -> Return:
    result = function.function_type.result
    return Return(None if result is VOID else blank(result))


def set_terminator(block: BasicBlock, terminator: Instruction) -> None:
    """Phis forget the edges that are lost. Those of a new edge are the caller's to fill in."""
    old = block.terminator
    successors = old.successors
    delete_instruction(old)
    block.append(terminator)
    _trim_phis(block, successors, terminator.successors)


def _trim_phis(block: BasicBlock, before: Iterable[BasicBlock], after: Iterable[BasicBlock]) -> None:
    for successor, lost in (Counter(before) - Counter(after)).items():
        for phi in successor.phis:
            gone = [index for index, source in enumerate(phi.blocks) if source is block][:lost]
            phi.set_incoming(pair for index, pair in enumerate(phi.incoming) if index not in gone)
            if not phi.operands:
                replace_instruction(phi, blank(phi.type))


def delete_blocks(function: Function, doomed: Collection[BasicBlock]) -> None:
    """No block that stays may branch to one that goes."""
    function.blocks = [block for block in function.blocks if block not in doomed]
    for block in function.blocks:
        for phi in block.phis:
            if any(source in doomed for source in phi.blocks):
                phi.set_incoming(pair for pair in phi.incoming if pair[1] not in doomed)
            if not phi.operands:
                replace_instruction(phi, blank(phi.type))
    for block in doomed:
        forget_address(block)
        for instruction in block:
            instruction.drop_operands()
    for block in doomed:
        for instruction in block:
            if instruction.type is not VOID:
                instruction.replace_all_uses_with(blank(instruction.type))


def forget_address(block: BasicBlock) -> None:
    for user in block.users:
        if isinstance(user, BlockAddress):
            user.replace_all_uses_with(blank(user.type))


def reachable(starts: Iterable[BasicBlock]) -> dict[BasicBlock, None]:
    found = dict.fromkeys(starts)
    pending = list(found)
    while pending:
        for successor in pending.pop().successors:
            if successor not in found:
                found[successor] = None
                pending.append(successor)
    return found


def unreachable_blocks(function: Function, *other_starts: BasicBlock) -> dict[BasicBlock, None]:
    live = reachable([function.entry, *other_starts])
    return dict.fromkeys(block for block in function.blocks if block not in live)
