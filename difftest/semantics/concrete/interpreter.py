"""The interpreter as a whole: terminators, the table of all instructions, and one run of a function."""

from __future__ import annotations

from typing import Final

from difftest.ir.calls import CallBase
from difftest.ir.instructions import (
    FLOAT_OPCODES,
    INTEGER_OPCODES,
    Branch,
    IndirectBranch,
    Instruction,
    Switch,
)
from difftest.ir.module import BasicBlock, Function
from difftest.ir.types import VOID
from difftest.ir.values import Value
from difftest.semantics.concrete import (
    accesses,
    atomics,
    calls,
    casts,
    float_operations,
    operations,
    pointers,
    varargs,
)
from difftest.semantics.concrete.events import Event, Stopped, Unwinding
from difftest.semantics.concrete.loops import loop_properties, reachable
from difftest.semantics.concrete.machine import Endless, Handler, Machine
from difftest.semantics.concrete.values import (
    Datum,
    Settled,
    Undecided,
    UndefinedBehaviour,
    Unmodelled,
)


def run(machine: Machine, function: Function, arguments: list[Datum]) -> None:
    """Run to the end under `machine.observer`. Raises `UndefinedBehaviour` or `Undecided`."""
    try:
        result = calls.enter(machine, function, arguments)
    except Stopped:
        return
    except Unwinding:
        event = Event("exit by an exception", machine.instruction, [], is_return=True)
    except Endless:
        # The latch of an outer loop lies ahead of the inner one that the run is caught in.
        ahead = reachable(machine.instruction.parent) if machine.instruction else []
        if machine.is_source and any(
            "llvm.loop.mustprogress" in loop_properties(each.terminator)
            for each in (*machine.reached, *ahead)
        ):
            raise UndefinedBehaviour("a loop that must make progress never ends") from None
        event = Event("loop that never ends", machine.instruction, [], reads_all=False)
    else:
        type = function.function_type.result
        values = [] if type is VOID else [(machine.shapes[type], result)]
        event = Event("return", machine.instruction, values, is_return=True)
    machine.observer.observe(event)


def _branch(machine: Machine, instruction: Branch) -> Value:
    operands = instruction.operands
    if len(operands) == 1:
        return operands[0]
    condition = machine.values[operands[0]]
    if condition.__class__ is Settled:
        condition = machine.fork(2, "a branch condition")
    elif condition.__class__ is not int:
        machine.require_defined(condition, "a branch condition")
    return operands[1 if condition else 2]


def _switch(machine: Machine, instruction: Switch) -> BasicBlock:
    condition = machine.values[instruction.condition]
    if condition.__class__ is Settled:
        ways = [block for case, block in instruction.cases if case.value & ~condition.undef == condition.bits]
        ways = list(dict.fromkeys([instruction.default, *ways]))
        return ways[machine.fork(len(ways), "a branch condition")]
    machine.require_defined(condition, "a branch condition")
    return next((block for case, block in instruction.cases if case.value == condition), instruction.default)


def _indirect_branch(machine: Machine, instruction: IndirectBranch) -> BasicBlock:
    address = machine.values[instruction.operands[0]]
    machine.require_defined(address, "a branch address")
    for block in instruction.successors:
        if machine.label(instruction.function, block)[:2] == machine.memory.resolve(address)[:2]:
            return block
    raise UndefinedBehaviour("an indirect branch to a block that it does not list")


def _invoke(machine: Machine, instruction: CallBase) -> BasicBlock:
    try:
        machine.values[instruction] = calls.call(machine, instruction)
    except Unwinding as thrown:
        pad = next(each for each in instruction.successors[1] if each.opcode != "phi")
        if pad.opcode != "landingpad":
            raise Undecided("an exception reaches a funclet") from None
        key = f"the exception after event {machine.observer.count}"
        machine.values[pad] = (
            thrown.args[0]
            if thrown.args
            else machine.world.value(key, machine.shapes[pad.type], {"noundef": None})
        )
        return instruction.successors[1]
    return instruction.successors[0]


def _resume(machine: Machine, instruction: Instruction) -> None:
    raise Unwinding(machine.values[instruction.operands[0]])


def _unreachable(_machine: Machine, _instruction: Instruction) -> None:
    raise UndefinedBehaviour("unreachable is reached")


def _decline(_machine: Machine, instruction: Instruction) -> None:
    raise Unmodelled(f"the instruction {instruction.opcode}")


HANDLERS: Final[dict[str, Handler]] = {
    **dict.fromkeys(INTEGER_OPCODES, operations.binary),
    **dict.fromkeys((*FLOAT_OPCODES, "fpext", "fptrunc"), float_operations.float_instruction),
    "fneg": float_operations.negate,
    "fcmp": float_operations.compare,
    "select": float_operations.select,
    "freeze": operations.freeze,
    "phi": float_operations.phi,
    "extractelement": operations.extract_element,
    "insertelement": operations.insert_element,
    "shufflevector": operations.shuffle,
    "extractvalue": operations.extract_value,
    "insertvalue": operations.insert_value,
    **dict.fromkeys(("trunc", "zext", "sext"), casts.resize),
    **dict.fromkeys(("fptoui", "fptosi"), casts.float_to_integer),
    **dict.fromkeys(("uitofp", "sitofp"), casts.integer_to_float),
    "ptrtoint": casts.pointer_to_integer,
    "ptrtoaddr": casts.pointer_to_integer,
    "inttoptr": casts.integer_to_pointer,
    "bitcast": casts.bitcast,
    "addrspacecast": casts.change_address_space,
    "getelementptr": pointers.get_element_pointer,
    "icmp": pointers.compare,
    "alloca": accesses.allocate,
    "load": accesses.load,
    "store": accesses.store,
    "atomicrmw": atomics.read_modify_write,
    "cmpxchg": atomics.compare_exchange,
    "fence": atomics.fence,
    "call": calls.call,
    "invoke": _invoke,
    "callbr": _invoke,
    "br": _branch,
    "switch": _switch,
    "indirectbr": _indirect_branch,
    "unreachable": _unreachable,
    "va_arg": varargs.next_argument,
    "landingpad": lambda machine, instruction: machine.values[instruction],
    "resume": _resume,
    **dict.fromkeys(("catchswitch", "catchpad", "catchret", "cleanuppad", "cleanupret"), _decline),
}
