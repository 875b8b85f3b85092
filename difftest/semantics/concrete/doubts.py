"""Reasons not to believe a difference, or the lack of one.

A transformation may rely on any promise in the source, and on all that LLVM knows about a callee. Where the
interpreter does not hold the source to a promise, an input that breaks it looks like a counterexample and
is not one; and where it does not hold the target to one, a false promise looks like no change at all.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final

from difftest.ir.calls import CallBase
from difftest.ir.module import Function, GlobalVariable
from difftest.ir.types import VectorType
from difftest.ir.values import Value
from difftest.semantics.concrete import effects, library, promises
from difftest.semantics.concrete.events import Difference, Symptom
from difftest.semantics.concrete.machine import Machine
from difftest.semantics.concrete.program import INTERNAL
from difftest.semantics.concrete.refinement import Trial
from difftest.semantics.concrete.survey import Survey

_CONSTANT_ON_GPUS: Final = (4, 6)
_PASSING_ON: Final = ("getelementptr", "select", "phi", "addrspacecast")


def doubt(trial: Trial, difference: Difference) -> str | None:
    """What the transformation might have used to justify this difference, if anything."""
    return next(_doubts(trial, difference), None)


def unchecked_gain(source: Survey, target: Survey) -> str | None:
    """A promise that only the target makes, and that no run can show to be false."""
    gained = target.flags - source.flags
    if made := {name for function in target.functions for name in promises.declined_in(function)}:
        gained |= made.difference(*map(promises.declined_in, source.functions))
    before, after = (
        effects.denormal_modes(each.functions[0].attributes.function) for each in (source, target)
    )
    if any(after[kind] - before[kind] - {"dynamic"} for kind in after):
        gained |= {"an assumption about denormals"}
    return min(gained, default=None)


def is_discarded(function: Function) -> bool:
    """A definition that nothing uses and nothing else can use may be emptied before it is deleted."""
    is_empty = (
        function.entry.first is function.entry.last and function.entry.terminator.opcode == "unreachable"
    )
    return is_empty and function.linkage in (*INTERNAL, "linkonce", "linkonce_odr", "available_externally")


def _entered(machine: Machine) -> list[Function]:
    return sorted({block.parent for block in machine.reached}, key=lambda function: function.name)


def _round_trips(machine: Machine) -> int:
    code = (each for function in _entered(machine) for each in function.instructions())
    return sum(
        each.opcode == "inttoptr" and getattr(each.operands[0], "opcode", "") == "ptrtoint" for each in code
    )


def _doubts(trial: Trial, difference: Difference) -> Iterator[str]:
    source, target = trial.run.machine, trial.machine
    yield from source.doubts
    if library.is_library_name(name := trial.baseline.function.name):
        yield f"the library function {name}"
    yield from target.doubts
    for function in _entered(source):
        yield from promises.declined_in(function)
    if source.program.module.triple.startswith(("amdgcn", "nvptx")):
        used = (x for function in _entered(source) for each in function.instructions() for x in each.operands)
        if any(getattr(x.type.scalar, "address_space", 0) in _CONSTANT_ON_GPUS for x in used):
            yield "an address space that a GPU keeps constant"
    if "out-of-bounds" in difference.actual and _round_trips(source) > _round_trips(target):
        yield "a pointer made from another's address, which the referee lets reach any object"
    if source.approximations != target.approximations and source.approximations:
        yield f"the accuracy of {min(source.approximations ^ target.approximations)}"
    events, count = trial.run.record.events, target.observer.count
    if len(events) > count and _stops_in_repeated_write(trial):
        yield "a call that does not read what it writes, and so may end as the one before did"
    sites = [(target, difference.instruction)]
    if count and target.observer.events[-1].instruction is difference.instruction:
        sites.append((source, events[count - 1].instruction))
    for machine, site in sites:
        if isinstance(site, CallBase) and (plan := machine.program.plans.get(site)) and not plan.perform:
            if plan.known_as:
                yield plan.known_as
            limits = plan.effects
            if difference.symptom is Symptom.CALLS and limits.writes and effects.ANY not in limits:
                yield "calls that do not read what they write, and so may be merged"
            if (
                plan.will_return
                and limits.writes
                and not (limits.other | limits.inaccessible) & effects.WRITE
            ):
                yield "calls that write only through their arguments, and so may be reordered"
    if target.program.module is not source.program.module:
        yield from _rewritten_output(trial)
        yield from _whole_module(trial, difference)


def _stops_in_repeated_write(trial: Trial) -> bool:
    *earlier, last = trial.run.record.events
    plan = trial.run.machine.program.plans.get(last.instruction)
    if not plan or last.fate == "returns" or all(each.name != last.name for each in earlier):
        return False
    return bool(plan.effects.writes) and effects.ANY not in plan.effects


def _rewritten_output(trial: Trial) -> Iterator[str]:
    """LLVM may reason back from a call that it replaces: that `printf` is given no null string, for one."""
    for event in trial.run.record.events[trial.machine.observer.count :]:
        callee = getattr(event.instruction, "called_function", None)
        if callee and callee.name in library.OUTPUT:
            twin = trial.program.globals.get(f"@{callee.name}")
            if twin is None or twin.use_count < callee.use_count:
                yield f"the library function {callee.name}"


def _whole_module(trial: Trial, difference: Difference) -> Iterator[str]:
    """What a pass may conclude from seeing every use of an internal symbol."""
    before, after = trial.baseline.program, trial.program
    source = trial.baseline.function
    if is_discarded(trial.function) or (source.linkage in INTERNAL and source.users):
        yield "a function that need only be right for its callers"
    callee = getattr(difference.instruction, "called_function", None)
    if (
        callee
        and after.names[callee] not in before.globals
        and isinstance(callee.function_type.result, VectorType)
        and not callee.name.startswith("llvm.")
    ):
        yield f"{after.names[callee]}, which may be from a library of vector functions"
    if "@llvm.global_ctors" in before.globals:
        was, now = (
            getattr(each.globals.get("@llvm.global_ctors"), "value_type", None) for each in (before, after)
        )
        if str(was) != str(now):
            yield "constructors that were run at compile time"
    memory = trial.run.machine.memory
    stored = {x.block.name for block in memory.written for x in memory.pointers_in(block) if x.block}
    for name in trial.run.machine.world.blocks:
        value = before.globals.get(name)
        if (
            isinstance(value, GlobalVariable)
            and value.linkage in INTERNAL
            and _may_differ(value, after.globals.get(name), name in stored, name, difference)
        ):
            yield "an internal global, whose other uses the referee does not see"


def _may_differ(
    value: GlobalVariable, twin: object, is_stored: bool, name: str, difference: Difference
) -> bool:
    """It has been split, merged, shrunk, found constant or found to be never read."""
    if not isinstance(twin, GlobalVariable) or twin.value_type.text != value.value_type.text:
        return not value.is_constant or is_stored or name in difference.expected or _is_measured(value)
    is_unread = name in difference.place and not _may_be_read(twin)
    return not value.is_constant and (
        twin.is_constant or twin.unnamed_addr != value.unnamed_addr or is_unread
    )


def _may_be_read(pointer: Value) -> bool:
    for user, index in pointer.uses:
        opcode = getattr(user, "opcode", "")
        if opcode == "getelementptr":
            is_read = _may_be_read(user)
        elif isinstance(user, CallBase):
            is_read = bool(effects.keyword_limit(user.attributes.parameter(index)) & effects.READ)
        else:
            is_read = opcode not in ("store", "icmp")
        if is_read:
            return True
    return False


def _is_measured(pointer: Value) -> bool:
    """Whether its address is made a number, and so differs once it is merged with another."""
    reached = [pointer]
    for each in reached:
        onward = (user for user in each.iter_users() if getattr(user, "opcode", "") in _PASSING_ON)
        reached += [user for user in onward if user not in reached]
    users = (user for each in reached for user in each.iter_users())
    return any(getattr(user, "opcode", "") in ("ptrtoint", "ptrtoaddr") for user in users)
