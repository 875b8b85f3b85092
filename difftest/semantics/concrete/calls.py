"""Calls: to intrinsics, to definitions and to unknown callees."""

from __future__ import annotations

from difftest.ir.attributes import Attributes
from difftest.ir.calls import CallBase
from difftest.ir.constants import InlineAsm
from difftest.ir.module import Function
from difftest.ir.types import Type
from difftest.semantics.concrete import (
    callees,
    foreign,
    frames,
    library,
    opaque,
    varargs,
    variants,
)
from difftest.semantics.concrete.events import Stopped, Unwinding
from difftest.semantics.concrete.float_operations import fast_math, with_flags
from difftest.semantics.concrete.machine import Endless, Machine
from difftest.semantics.concrete.plans import Plan, copied_argument, entry_plan, plan_for
from difftest.semantics.concrete.pointers import null_is_valid
from difftest.semantics.concrete.program import REPLACEABLE
from difftest.semantics.concrete.survey import listed_callees
from difftest.semantics.concrete.values import (
    Block,
    Datum,
    Pointer,
    Undecided,
    UndefinedBehaviour,
    Unmodelled,
    has_poison,
    is_null,
)


def call(machine: Machine, instruction: CallBase) -> Datum:
    values, plans, shapes = machine.values, machine.program.plans, machine.shapes
    plan = plans.get(instruction)
    if plan is None:
        plan = plans[instruction] = plan_for(machine.program, instruction)
    operands = instruction.operands
    arguments = [values[value] for value in operands[: instruction.argument_count]]
    for index, check in plan.checks:
        arguments[index] = check.apply(machine, shapes[operands[index].type], arguments[index], instruction)
    if plan.perform:
        result = plan.perform(machine, instruction, arguments)
    elif not machine.guard:
        result = opaque.call(
            machine, instruction, plan, arguments, plan.name or _name_of_callee(machine, instruction)
        )
    elif plan.name.startswith("@llvm."):
        result = foreign.call(machine, instruction, plan, arguments)
    else:
        result = _call_function(machine, instruction, plan, arguments)
    if flags := instruction.flags:
        result = (fast_math if plan.perform else with_flags)(machine, flags, instruction.type, result)
        given = zip(operands, arguments, strict=False)
        if (
            not plan.perform
            and machine.is_source
            and any(has_poison(fast_math(machine, flags, x.type, value)) for x, value in given)
        ):
            result = shapes[instruction.type].poison()
    for check in plan.result_checks:
        result = check.apply(machine, shapes[instruction.type], result, instruction)
    return result


def _name_of_callee(machine: Machine, instruction: CallBase) -> str:
    callee = instruction.operands[-1]
    if isinstance(callee, InlineAsm):
        return f"asm {callee.assembly!r}"
    pointer = machine.values[callee]
    machine.require_defined(pointer, "a callee")
    if is_null(pointer) and not null_is_valid(instruction):
        raise UndefinedBehaviour("a call to null")
    block, offset, _ = machine.memory.resolve(pointer)
    if block and block.is_local and machine.guard:
        raise Undecided("a call to an object that the function has allocated")
    return (block.name if block else "address ") + (f"{offset:+}" if offset else "")


def _call_function(machine: Machine, instruction: CallBase, plan: Plan, arguments: list[Datum]) -> Datum:
    program, name = machine.program, _name_of_callee(machine, instruction)
    function = program.globals.get(name)
    if "callees" in instruction.metadata and function not in listed_callees(instruction):
        raise UndefinedBehaviour("a call to a function that !callees does not list")
    if getattr(instruction, "tail", "") == "musttail" and instruction.function_type.vararg:
        raise Unmodelled("a musttail call that forwards variable arguments")
    if not isinstance(function, Function):
        return callees.call(machine, instruction, plan, arguments, name)
    is_followed = function.blocks and (function.linkage not in REPLACEABLE or "alwaysinline" in plan.function)
    if function.function_type is not instruction.function_type:
        if is_followed:
            raise Undecided("a call does not match its callee's type")
        machine.doubts["a call that does not match its callee's type"] = None
    elif function.convention != instruction.convention and function.blocks:
        raise UndefinedBehaviour("a call does not match its callee's convention")
    elif not plan.name:  # The callee's own attributes bind however it is reached.
        if (instruction, function) not in program.plans:
            program.plans[instruction, function] = Plan(program, instruction, function)
        plan = program.plans[instruction, function]
        for index, check in plan.checks:
            arguments[index] = check.apply(
                machine, machine.shapes[instruction.operands[index].type], arguments[index]
            )
        if plan.perform:
            return plan.perform(machine, instruction, arguments)
    if variant := variants.find(program, function):
        return variants.call(machine, instruction, variant, arguments)
    if not is_followed or variants.has_any(plan.function):
        return callees.call(machine, instruction, plan, arguments, name)
    if plan.known_as and not (function.linkage and library.is_library_name(function.name)):
        machine.doubts[plan.known_as] = None
    copies = []
    for index, attributes in enumerate(plan.parameters):
        if isinstance(type := attributes.get("byval"), Type):
            if index < len(function.arguments) and "byval" not in function.attributes.parameter(index):
                raise UndefinedBehaviour("a call passes by value what its callee does not take so")
            copies.append(_copy_for_callee(machine, instruction, arguments[index], type, attributes))
            arguments[index] = Pointer(copies[-1], 0)
    try:
        return _run(machine, function, plan, arguments, instruction)
    finally:
        machine.memory.dead.update(copies)


def _copy_for_callee(
    machine: Machine, site: CallBase, pointer: Datum, type: Type, attributes: Attributes
) -> Block:
    size, align = machine.shapes[type].stride, attributes.get("align")
    copy = machine.new_local(
        "a byval copy", size, align if isinstance(align, int) else machine.shapes.layout.abi_align(type)
    )
    machine.memory.write(copy, 0, size, copied_argument(machine, site, pointer, size, copy.align))
    copy.birth += site.argument_count  # It is the callee's own, even if more copies follow.
    return copy


def enter(machine: Machine, function: Function, arguments: list[Datum], *, framed: bool = True) -> Datum:
    """Run the outermost call. Unless `framed`, only its promises about values are checked."""
    plan, arguments, shapes = entry_plan(machine.program, function), list(arguments), machine.shapes
    for index, check in plan.checks:
        if check.tests or arguments[index].__class__ is not int:
            arguments[index] = check.apply(
                machine, shapes[function.arguments[index].type], arguments[index], function.entry.first
            )
    result = _run(machine, function, plan, arguments, None) if framed else machine.call(function, arguments)
    for check in plan.result_checks:
        result = check.apply(machine, shapes[function.function_type.result], result, machine.instruction)
    return result


def _run(
    machine: Machine, function: Function, plan: Plan, arguments: list[Datum], site: CallBase | None
) -> Datum:
    frame, outer = (
        machine.guard and frames.open_frame(machine, function, plan, arguments, site),
        machine.varargs,
    )
    if site and function.function_type.vararg:
        extra = list(zip(site.operands, arguments, strict=False))[len(function.arguments) :]
        machine.varargs = varargs.pack(machine, [(machine.shapes[x.type], value) for x, value in extra])
    try:
        result = machine.call(function, arguments)
    except (Stopped, Endless) as end:
        if "willreturn" in plan.function or (isinstance(end, Endless) and "mustprogress" in plan.function):
            raise UndefinedBehaviour("a willreturn function does not return") from None
        raise
    except Unwinding:
        if "nounwind" in plan.function:
            raise UndefinedBehaviour("a nounwind function unwinds") from None
        if frame:
            frames.close_frame(machine, frame, None, ("dead_on_unwind", "dead_on_return"))
        raise
    finally:
        machine.varargs = outer
        if machine.guard:
            machine.guard.frames.pop()
    if "noreturn" in plan.function:
        raise UndefinedBehaviour("a noreturn function returns")
    if frame:
        frames.check_result(machine, plan, frame, arguments, result)
        frames.close_frame(machine, frame, result, ("dead_on_return",))
    return result
