"""The condition under which the target does something that the source does not."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from difftest.ir.module import Function
from difftest.semantics.symbolic import promises
from difftest.semantics.symbolic.execution import execute, refuse_if_long
from difftest.semantics.symbolic.memory import Byte
from difftest.semantics.symbolic.rewriting import linked_by
from difftest.semantics.symbolic.run import Access, Event, Run
from difftest.semantics.symbolic.terms import FALSE, TRUE, Term, all_of, any_of, const, eq, ult, unknown
from difftest.semantics.symbolic.values import NOWHERE, WILD, Lane
from difftest.semantics.symbolic.world import World, over_tags


class Failure(NamedTuple):
    """One way to go wrong."""

    condition: Term
    observed: Sequence[tuple[Term, Term]] = ()
    """Terms of the source, each with one of the target's that it had better equal."""


def _either(failures: Sequence[Failure]) -> Failure:
    return Failure(any_of(x.condition for x in failures), [pair for x in failures for pair in x.observed])


class Comparison:
    """A failure speaks of the world, of both runs' choices, and of `probe`, the address of any one byte."""

    def __init__(self, source: Function, target: Function, turns: int, *, is_plain: bool) -> None:
        refuse_if_long(source, target)
        self.world = world = World(source, target, is_plain=is_plain)
        self.source, self.target = (execute(world, is_source, turns) for is_source in (True, False))
        self.probe = unknown("probe", world.shapes.layout.pointer(world.address_space or 0).bits)
        evident = promises.evident(self.target)
        if not is_plain:
            promises.check_function(source, target, evident)
        made = promises.made_by(target) - evident
        self._limits_accesses = not made.isdisjoint(promises.ABOUT_ACCESSES) and not is_plain
        has_fresh_result = "noalias" in target.attributes.result
        self._limits_escapes = self._limits_accesses and (
            has_fresh_result
            or not made.isdisjoint(("captures", "nocapture"))
            or any(x.is_call for x in self.target.events)
        )
        self._cut = self.source.cut | self.target.cut
        self._failures = [
            Failure(self.target.undefined),
            *(each for event in self.source.events for each in self._mismatches(event)),
            Failure(any_of(self._new_accesses())),
        ]
        self.is_unfinished = ~self.source.undefined & self._cut
        self.facts = all_of(world.facts)

    def any_failure(self) -> Failure:
        """Within the bound on loops."""
        condition, observed = _either(self._failures)
        return Failure(~self.source.undefined & ~self._cut & condition, observed)

    def separate_failures(self) -> list[Failure]:
        """No two turn on the same choice of the source, so each can be ruled out alone."""
        failures = [each for each in (Failure(self._cut), *self._failures) if each.condition is not FALSE]
        links = linked_by([each.condition for each in failures], self.source.choices)
        groups: dict[Term | int, list[Failure]] = {}
        for number, (failure, link) in enumerate(zip(failures, links, strict=True)):
            key = number if link is None else link
            groups[key] = groups.pop(key, [])  # A group stands where its last member does.
            groups[key].append(failure)
        merged = map(_either, groups.values())
        return [Failure(~self.source.undefined & condition, observed) for condition, observed in merged]

    def _mismatches(self, wanted: Event) -> Iterator[Failure]:
        guard, is_met = wanted.state.guard, FALSE
        turn = wanted.state.count.value
        for actual in self.target.events:
            if turn is not None and actual.state.count.value not in (turn, None):
                continue
            is_turn = eq(wanted.state.count, actual.state.count)
            if actual.name == wanted.name and actual.promises <= wanted.promises and is_turn is not FALSE:
                is_this = is_turn & (TRUE if actual.state.guard is guard else actual.state.guard)
                is_met |= is_this
                for condition, observed in self._differences(wanted, actual):
                    yield Failure(guard & is_this & condition, observed)
        yield Failure(guard & ~is_met)

    def _differences(self, wanted: Event, actual: Event) -> Iterator[Failure]:
        for old, new in zip(wanted.values, actual.values, strict=True):
            yield Failure(self._lane_differs(old, new), [(old.bits, new.bits)])
        if wanted.is_call:
            shown = (x.tag for x in self.world.locals.values() if x.is_shared and not x.is_private)
            yield Failure(any_of(actual.state.dead[tag] & ~wanted.state.dead[tag] for tag in shown))
        ours, theirs = self._probed(self.source, wanted), self._probed(self.target, actual)
        if ours != theirs:
            is_spoilt = theirs.poison | ~eq(theirs.undef & ~ours.undef, 0)
            seen = Lane(theirs.bits & ~ours.undef, is_spoilt, theirs.tag)
            differs = self._lane_differs(Lane(ours.bits & ~ours.undef, ours.poison, ours.tag), seen)
            yield Failure((wanted.shows_memory | actual.shows_memory) & differs, [(ours.bits, theirs.bits)])

    def _lane_differs(self, wanted: Lane, actual: Lane) -> Term:
        if self.world.is_plain:  # The interpreter compares addresses only.
            return actual._replace(tag=wanted.tag).differs_from(wanted)
        found = actual.differs_from(wanted)
        if (
            self._limits_escapes and wanted != actual
        ):  # Not even poison may become a pointer that was to be kept in.
            may_leak = (
                TRUE if self.target.sees_addresses else ~eq(actual.tag, WILD) & ~eq(actual.tag, NOWHERE)
            )
            found |= may_leak & ~actual.poison & (wanted.poison | ~eq(wanted.tag, actual.tag))
        return found

    def _probed(self, run: Run, event: Event) -> Byte:
        """Callees see the locals that have escaped, and the caller sees none."""
        is_return, objects = not event.is_call, self.world.objects

        def sees(tag: Term) -> bool:
            found = objects.get(tag)
            return (
                not found
                or found.kind != "local"
                or (found.is_shared and not found.is_private and not is_return)
            )

        return run.reader.trace(event.state.memory, self.probe, sees, is_return, False)

    def _touches(self, access: Access) -> Term:
        return access.guard & ult(self.probe - access.place.bits, access.length)

    def _new_accesses(self) -> Iterator[Term]:
        """A new store may race with another thread, and any new access may break an inherited promise."""
        world = self.world
        for access in self.target.accesses:
            is_bound = self._limits_accesses or bool(access.promises and not world.is_plain)
            if not (access.is_write or is_bound):
                continue
            is_shared = over_tags(access.place.tag, lambda tag: const(world.kind_of(tag) != "local", 1))
            covers = (
                self._touches(old) & (eq(old.place.tag, access.place.tag) if is_bound else TRUE)
                for old in self.source.accesses
                if old.is_write == access.is_write and (world.is_plain or access.promises <= old.promises)
            )
            if access not in self.source.accesses:
                yield (TRUE if access.promises else is_shared) & self._touches(access) & ~any_of(covers)
