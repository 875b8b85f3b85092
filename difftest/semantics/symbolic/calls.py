"""Calls. A callee is unknown, even one that has a body: it is an event, and may do anything at all.

Its result and what it leaves in memory depend only on how many events came before. That covers every real
callee, since the two runs are compared only while their events agree.
"""

from __future__ import annotations

from collections.abc import Hashable
from functools import partial

from difftest.ir.attributes import AttributeList
from difftest.ir.calls import Call, CallBase
from difftest.ir.constants import InlineAsm
from difftest.ir.module import Function
from difftest.ir.types import METADATA, VOID, FloatType
from difftest.semantics import wiring
from difftest.semantics.concrete import effects
from difftest.semantics.concrete.accesses import is_tail_call
from difftest.semantics.concrete.float_operations import REWRITES
from difftest.semantics.concrete.intrinsics import family_of
from difftest.semantics.concrete.library import is_library_name
from difftest.semantics.symbolic import constraints, intrinsics, library, promises, survey
from difftest.semantics.symbolic.memory import Outside
from difftest.semantics.symbolic.operations import with_flags
from difftest.semantics.symbolic.run import Event, Run
from difftest.semantics.symbolic.terms import FALSE, TRUE, Term, any_of, const, eq, unknown
from difftest.semantics.symbolic.values import Lane, Lanes, Unproved, scalars_of


def call(run: Run, site: Call) -> Lanes:
    callee, family = site.called_function, ""
    lists = [site.attributes, *([callee.attributes] if callee else ())]
    if site.callee_name.startswith("llvm."):
        family = family_of(site.callee_name)
        if family.startswith("dbg.") or family == "noalias.scope.decl":  # No target with a scope is proved.
            return []
    if (site.bundle_sizes and family != "assume") or any(x.type is METADATA for x in site.arguments):
        raise Unproved("an operand bundle, or metadata as an argument")
    arguments = [
        constraints.constrained(run, value.type, run.operand(site, n), (each.parameter(n) for each in lists))
        for n, value in enumerate(site.arguments)
    ]
    if callee and (
        perform := (intrinsics.find(family, site) or _wired(family, site))
        if family
        else library.find(run, site)
    ):
        _check_intrinsic(run, site, callee)
        run.world.inexact += ["a library function"] * (not family)
        result = perform(run, site, arguments)
    elif family and not (family in intrinsics.EVENTS or _is_pure(run, site, lists)):
        raise Unproved(f"the intrinsic llvm.{family}")
    elif _is_dropped(run, site, lists):
        run.world.inexact.append("the result of a call that is gone")
        result = _results(run, site, f"dropped {len(run.world.inexact)}")
    else:
        result = _event(run, site, lists, arguments)
    sets = [*(each.result for each in lists), constraints.from_metadata(site.metadata)]
    return constraints.constrained(run, site.type, result, sets)


def _wired(family: str, site: Call) -> intrinsics.Intrinsic | None:
    wires = wiring.wires(family, site)
    return partial(_follow_wires, wires) if wires else None


def _follow_wires(wires: list[wiring.Wire], run: Run, site: CallBase, arguments: list[Lanes]) -> Lanes:
    assert site.called_function is not None
    state, width, said = run.state, run.shapes[site.type].lane.bits, site.called_function.attributes.function
    run.world.inexact.append(f"the intrinsic {site.callee_name}")
    epoch = []
    if any(effects.effects_of(said)):
        if not isinstance(state.memory, Outside) or promises.made_by(run.function) & promises.ABOUT_ACCESSES:
            raise Unproved("the memory that an intrinsic reads")
        epoch = [state.memory.event]
    if "convergent" in said:
        if state.guard is not TRUE:
            raise Unproved("a convergent intrinsic that not every thread may reach")
        epoch.append(state.count)

    def lane(wire: wiring.Wire) -> Lane:
        if isinstance(wire, wiring.Tap):
            found = arguments[wire.operand][wire.lane]
            return found._replace(bits=found.bits + wire.plus)
        if not isinstance(wire, wiring.Part):
            return Lane(const(wire or 0, width), const(wire is None, 1))
        inputs = [x for each in map(lane, wire.inputs) for x in (each.poison, each.bits, each.tag)]
        if "speculatable" not in said:
            run.forbid(unknown(f"{wire.name} traps", 1, *inputs, *epoch))
        return Lane(
            unknown(wire.name, width, *inputs, *epoch), unknown(f"{wire.name} spoils", 1, *inputs, *epoch)
        )

    return with_flags(run, site.flags, site.type, list(map(lane, wires)))


def _check_intrinsic(run: Run, site: Call, callee: Function) -> None:
    """LLVM gives an intrinsic's declaration its attributes, so only those that a call adds are news."""
    added = set(promises.listed(site.attributes)) - set(promises.listed(callee.attributes))
    names = {name for _, name, _ in added} | site.attributes.function.keys() & {"noreturn"}
    if site.convention or (names and (not run.is_source or "strictfp" in names)):
        raise Unproved(f"{min(names, default='a convention')} on a call to an intrinsic")


def _is_pure(run: Run, site: Call, lists: list[AttributeList]) -> bool:
    """Whether an intrinsic computes from numbers alone, so that the same call must give the same result."""
    types = [site.type, *(argument.type for argument in site.arguments)]
    return (
        not any(effects.effects_of(lists[-1].function))
        and "convergent" not in lists[-1].function
        and site.type is not VOID
        and bool(site.arguments)
        and not any(lane.is_pointer for type in types for lane in scalars_of(run.shapes[type]))
        and not site.calls_intrinsic("llvm.is.constant")
    )


def _writes(lists: list[AttributeList]) -> bool:
    sets = [each.function for each in lists]
    return effects.effects_of(*sets).writes or any("errnomem" in str(x.get("memory")) for x in sets)


def _is_dropped(run: Run, site: Call, lists: list[AttributeList]) -> bool:
    """Whether this call of the source has no effect, and the target has none like it."""
    attributes = {name for each in lists for name in each.function}
    if not site.called_function or _writes(lists) or "noreturn" in attributes:
        return False
    return attributes >= {"willreturn", "nounwind"} and run.is_alone_in_calling(site.called_function)


def _results(run: Run, site: Call, name: str, *keys: Term, event: Event | None = None) -> Lanes:
    if site.type is VOID:
        return []
    shape = run.shapes[site.type]
    drawn = [run.world.input(f"{name} {n}", lane, *keys) for n, lane in enumerate(scalars_of(shape))]
    if event:
        event.result = shape, [lane for lane, _ in drawn]
    return [run.with_undef(*each) for each in drawn]


def _name(run: Run, site: Call, lists: list[AttributeList], arguments: list[Lanes]) -> Hashable:
    callee = site.callee
    who: Hashable
    if isinstance(callee, Function):
        who = survey.common_global(callee, *run.world.functions).name, callee.convention
        if callee in run.world.functions:
            raise Unproved("recursion")
    elif isinstance(callee, InlineAsm):
        who = callee.assembly, callee.constraints, callee.keywords
    else:
        who = None
        arguments.append(run.defined(run.operand(site, len(site.operands) - 1)))
    types = map(survey.spelt_out, (site.function_type, *(argument.type for argument in site.arguments)))
    return who, site.convention, promises.passing(*lists), site.tail == "musttail", *types


def _event(run: Run, site: Call, lists: list[AttributeList], arguments: list[Lanes]) -> Lanes:
    world, state, callee = run.world, run.state, site.called_function
    made: set[Hashable] = {*promises.listed(*lists), *promises.of_access(run, site), *site.flags & REWRITES}
    if is_tail_call(site) and promises.has_stack(run):
        made.add("tail")
    for index, argument in enumerate(site.arguments if site.flags else ()):
        if isinstance(argument.type.scalar, FloatType):
            arguments[index] = with_flags(run, site.flags, argument.type, arguments[index])
    attributes = {name: value for each in lists for name, value in each.function.items()}
    allowed = effects.effects_of(*(each.function for each in lists))
    is_quiet, is_trap = (
        not _writes(lists),
        family_of(site.callee_name) in intrinsics.TRAPS and site.calls_intrinsic("llvm"),
    )
    is_blind = is_quiet and not any(allowed) and not promises.passing(*lists)
    attributes |= {"noreturn": None} if is_trap else {}
    if any("noalias" in each.result or "allockind" in each.function for each in lists):
        world.unreplayable.append("a callee that allocates")
    if (
        allowed != effects.UNLIMITED
        or not callee
        or callee.blocks
        or is_library_name(callee.name)
        or site.calls_intrinsic("llvm")
    ):
        world.inexact.append("a callee about which more is known")
    world.inexact += ["a callee's promises"] * bool(made or world.locals)
    stops = TRUE if is_trap else eq(world.stop, state.count)
    unwinds = FALSE if is_trap else world.unwinds
    if world.is_plain and (allowed != effects.UNLIMITED or "noreturn" in attributes):
        world.facts.append(~(state.guard & stops & unwinds))
    name = _name(run, site, lists, arguments)
    lanes = [lane for argument in arguments for lane in argument]
    event = Event(
        name,
        state.fork(TRUE),
        lanes,
        FALSE if is_trap else stops if is_blind else TRUE,
        frozenset(made),
        site.callee_name,
    )
    run.events.append(event)
    for each in (attributes, run.function.attributes.function):
        run.forbid(stops & any_of([unwinds] * ("nounwind" in each) + [~unwinds] * ("willreturn" in each)))
    run.forbid(~stops & const("noreturn" in attributes, 1))
    state.guard = FALSE if "noreturn" in attributes else state.guard & ~stops
    state.count += 1
    if not is_quiet:
        state.memory, state.era = Outside(state.memory, state.count), state.era + 1
    result = _results(run, site, "result", state.count, event=event)
    for index, value in enumerate(site.arguments):
        if any("returned" in each.parameter(index) for each in lists):
            if value.type.text != site.type.text:
                raise Unproved("a `returned` argument of another type")
            result = arguments[index]
    return with_flags(run, site.flags, site.type, result) if result else []
