"""The questions that are put to the solver, in order, and what its answers add up to.

Both functions become formulas over one shared world, and equal subterms cancel before the solver sees them.
Each lane and each call is a question of its own, unless they share a choice of the source. Those choices are
first guessed, and only then left to quantifiers. If there is no proof, the solver is asked again in a
narrower world, of the inputs that the interpreter can replay.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Final

from difftest.ir.module import Function
from difftest.semantics.concrete.values import Undecided
from difftest.semantics.inputs import Input
from difftest.semantics.judgements import Judgement, Outcome
from difftest.semantics.symbolic import promises, proposals
from difftest.semantics.symbolic.guesses import Guesser
from difftest.semantics.symbolic.refinement import Comparison, Failure
from difftest.semantics.symbolic.rewriting import settle, substitute
from difftest.semantics.symbolic.smtlib import Query
from difftest.semantics.symbolic.solver import Solver, is_installed
from difftest.semantics.symbolic.terms import FALSE, all_of, unknown
from difftest.semantics.symbolic.values import Unproved

TURNS: Final = 8
"""Of a loop whose count depends on the input."""
_LONGEST_REPLAY: Final = 4000
_MOST_TERMS: Final = 500_000
"""In all the questions of a proof together. Each may hold most of the formula."""
ALWAYS_UNDEFINED: Final = "the source is undefined on every input"
NOT_REPRODUCED: Final = "the interpreter did not reproduce the solver's counterexample: a bug in difftest"


class _Refuted(Exception):
    def __init__(self, judgement: Judgement) -> None:
        self.judgement = judgement


def _obstacle(attempt: Callable[[], None]) -> str:
    """Why it came to no end, if it did not."""
    if not is_installed():
        return "the solver, bitwuzla, is not installed"
    try:
        attempt()
    except (Unproved, Undecided) as error:
        return str(error)
    except (RecursionError, MemoryError):
        return "the formula is too large"
    except _Refuted:
        raise
    except Exception as error:  # IR that LLVM's verifier would refuse must not end a whole file.
        return f"the prover cannot encode this IR ({error!r})"
    return ""


class Prover:
    """For one pair. `replay` runs the interpreter on an input, for so many instructions."""

    def __init__(
        self, source: Function, target: Function, steps: int, replay: Callable[[Input, int], Judgement]
    ) -> None:
        self._functions, self._replay = (source, target), replay
        self._steps, self._solver = steps, Solver(steps)
        self._is_unreproduced = False
        self._terms_left = _MOST_TERMS

    def prove(self, tested: Judgement) -> Judgement:
        """The interpreter's judgement made a proof, or else with why it is not."""
        if tested.untrusted:
            return replace(tested, unproved="the interpreter saw a difference")
        reason = _obstacle(partial(self.seek_proof, must_be_defined=tested.outcome is Outcome.UNDECIDED))
        if reason:
            return replace(tested, unproved=reason)
        return replace(tested, outcome=Outcome.TESTED, reason="", proved=True)

    def refute(self, tested: Judgement) -> Judgement:
        """The interpreter's judgement made a refutation, or else with anything more that was learnt."""
        self._solver.steps, self._terms_left = self._steps // 2, _MOST_TERMS
        try:
            return replace(tested, unproved=_obstacle(self.seek_counterexample) or tested.unproved)
        except _Refuted as refuted:
            return replace(refuted.judgement, inputs=tested.inputs + 1)

    def seek_counterexample(self) -> None:
        """Among the inputs that the interpreter can replay. Returns only if there is none."""
        plain = Comparison(*self._functions, TURNS, is_plain=True)
        if self._can_fail(plain, plain.any_failure()):
            promised = (f"the attribute {name}" for name in sorted(promises.made_by(self._functions[0])))
            doubt = next(iter([*plain.world.unreplayable, *plain.world.inexact, *promised]), None)
            if self._is_unreproduced and not doubt:
                raise Unproved(NOT_REPRODUCED)
            raise Unproved(f"it turns on {doubt or 'choices that the interpreter does not make'}")
        if self._solver.solve(Query(plain.facts & plain.is_unfinished)) is not None:
            raise Unproved(f"no counterexample within {TURNS} turns of a loop that can go on longer")

    def seek_proof(self, *, must_be_defined: bool = False) -> None:
        """Returns only if the target refines the source."""
        full = Comparison(*self._functions, TURNS, is_plain=False)
        if any(self._can_fail(full, failure) for failure in full.separate_failures()):
            raise Unproved("it turns on undef bits in the input, provenance or a promise")
        if must_be_defined and self._solver.solve(Query(full.facts & ~settle(full.source.undefined))) is None:
            raise Unproved(ALWAYS_UNDEFINED)

    def _can_fail(self, comparison: Comparison, failure: Failure) -> bool:
        """False only if, whatever the target chooses, the source can choose so that it does not happen."""
        if (fails := failure.condition) is FALSE:
            return False
        guesser, probe = Guesser(comparison, failure), comparison.probe
        self._terms_left -= guesser.size
        if self._terms_left < 0:
            raise Unproved("the formula is too large")
        guess = guesser.likeliest()
        known = comparison.facts & substitute(fails, guess)
        if not self._is_solved(comparison, Query(known), is_exact=not guesser.open and not guesser.made):
            return False
        if not guesser.open:
            return True
        # Each way of choosing may fail at a byte of its own.
        more = known & all_of(
            substitute(fails, each | {probe: unknown(f"probe {number}", probe.width)})
            for number, each in enumerate(guesser.variations(guess))
        )
        if more is not known and self._solver.solve(Query(more)) is None:
            return False
        return self._is_solved(comparison, guesser.exact(more))

    def _is_solved(self, comparison: Comparison, query: Query, *, is_exact: bool = False) -> bool:
        """A solution in a plain world goes to the interpreter."""
        world = comparison.world
        wanted = proposals.wanted(comparison) if world.is_plain and not world.unreplayable else []
        model = self._solver.solve(query, wanted)
        if model is None or not wanted:
            return model is not None
        given = proposals.Proposal(comparison, model).as_input()
        for picks in [dict[str, int]()] + [{"every choice": -1}] * bool(comparison.target.choices):
            judgement = self._replay(replace(given, values=given.values | picks), _LONGEST_REPLAY)
            if judgement.outcome is Outcome.REFUTED:
                raise _Refuted(judgement)
            self._is_unreproduced = is_exact and not judgement.untrusted
        return True
