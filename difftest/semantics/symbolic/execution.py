"""Running a whole function: paths part at a branch, and are merged again where they meet."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import Final

from difftest.ir.dominators import reverse_post_order
from difftest.ir.instructions import Instruction, Switch
from difftest.ir.module import BasicBlock, Function
from difftest.semantics.symbolic import accesses, calls, operations, pointers, promises, survey
from difftest.semantics.symbolic.constraints import constrained
from difftest.semantics.symbolic.run import RETURN, Event, Handler, Run, State
from difftest.semantics.symbolic.terms import FALSE, TRUE, Term, any_of, const, eq
from difftest.semantics.symbolic.values import Unproved
from difftest.semantics.symbolic.world import World

MAX_INSTRUCTIONS: Final = 2000
"""Run in one function, counting each turn of a loop."""
_TOO_LONG: Final = "a very long run"

_HANDLERS: Final[dict[str, Handler]] = {
    **operations.HANDLERS,
    "getelementptr": pointers.get_element_pointer,
    "alloca": accesses.allocate,
    "load": accesses.load,
    "store": accesses.store,
    "call": calls.call,
}


def refuse_if_long(*functions: Function) -> None:
    """Before any work that grows faster than they do."""
    for function in functions:
        if sum(1 for block in reverse_post_order(function) for _ in block) > MAX_INSTRUCTIONS:
            raise Unproved(_TOO_LONG)


def execute(world: World, is_source: bool, turns: int) -> Run:
    """A block that a loop may or may not come back to is run again at most `turns` times."""
    run = Run(world, is_source, _HANDLERS, accesses.bytes_of)
    function, order = run.function, survey.schedule(run.function)
    for argument, lanes in zip(function.arguments, world.arguments, strict=True):
        value = [run.with_undef(*lane) for lane in lanes]
        run.state.values[argument] = constrained(run, argument.type, value, [argument.attributes])
    waiting, steps = {function.entry: run.state}, 0
    returns, guards = Counter[BasicBlock](), dict[BasicBlock, Term]()
    while waiting:
        block = min(waiting, key=order.__getitem__)
        run.state = waiting.pop(block)
        returns[block] += guards.get(block, run.state.guard) is not run.state.guard
        guards[block] = run.state.guard
        if returns[block] > turns:
            run.cut |= run.state.guard
            continue
        steps += _run_block(run, block)
        if steps > MAX_INSTRUCTIONS:
            raise Unproved(_TOO_LONG)
        state = run.state
        for successor, condition in _ways_on(run, block.terminator).items():
            run.state = state.fork(condition)
            if run.state.guard is not FALSE:
                arrived = _enter(run, successor, block)
                waiting[successor] = arrived.merge(waiting[successor]) if successor in waiting else arrived
    if run.formats:
        promises.check_floats(run)
    if world.shapes.uses_vscale:
        raise Unproved("scalable vectors")
    return run


def _run_block(run: Run, block: BasicBlock) -> int:
    instructions = list(block)
    for instruction in instructions[len(block.phis) :]:
        name, opcode = instruction.name, instruction.opcode
        run.choices.place = frozenset(
            (name, opcode, (opcode, getattr(instruction, "callee_name", ""), run.state.count))
        )
        promises.check_metadata(run, instruction)
        if run.world.shapes[instruction.type].type.is_scalable:
            raise Unproved("scalable vectors")
        if opcode in _HANDLERS:
            run.state.values[instruction] = _HANDLERS[opcode](run, instruction)
        elif opcode not in ("br", "switch", "ret", "unreachable"):
            raise Unproved(f"the instruction {opcode}")
    return len(instructions)


def _ways_on(run: Run, terminator: Instruction) -> dict[BasicBlock, Term]:
    ways: dict[BasicBlock, Term] = {}
    for block, condition in _edges(run, terminator):
        ways[block] = ways.get(block, FALSE) | condition
    return ways


def _edges(run: Run, terminator: Instruction) -> Iterator[tuple[BasicBlock, Term]]:
    if terminator.opcode == "unreachable":
        run.forbid(TRUE)
    elif terminator.opcode == "ret":
        _return(run, terminator)
    elif terminator.opcode == "br" and len(terminator.operands) == 1:
        yield terminator.successors[0], TRUE
    else:
        condition = run.defined(run.operand(terminator, 0))[0].bits
        if isinstance(terminator, Switch):
            cases = [(block, eq(condition, case.value)) for case, block in terminator.cases]
            yield from [*cases, (terminator.default, ~any_of(test for _, test in cases))]
        else:
            yield from zip(terminator.successors, (condition, ~condition), strict=True)


def _enter(run: Run, block: BasicBlock, previous: BasicBlock) -> State:
    run.state.values |= {
        phi: operations.with_flags(run, phi.flags, phi.type, run.value(phi.value_from(previous)))
        for phi in block.phis
    }
    return run.state


def _return(run: Run, instruction: Instruction) -> None:
    function, value = run.function, run.operand(instruction, 0) if instruction.operands else []
    run.state.dead = dict.fromkeys(run.state.dead, TRUE)
    value = constrained(run, function.function_type.result, value, [function.attributes.result])
    run.forbid(const("noreturn" in function.attributes.function, 1))
    for argument in function.arguments:
        if "returned" in argument.attributes and not run.is_source:
            if argument.type is not function.function_type.result:
                raise Unproved("a `returned` argument of another type")
            if instruction.operands[0] is not argument:
                run.forbid(any_of(x.differs_from(y) for x, y in zip(value, run.value(argument), strict=True)))
    run.events.append(Event(RETURN, run.state, value, TRUE))
