"""Which functions to compare, and the judgement on each pair."""

from __future__ import annotations

from collections.abc import Container
from dataclasses import replace
from functools import partial

from difftest.ir.module import Function, Module
from difftest.semantics.concrete import refinement
from difftest.semantics.concrete.doubts import is_discarded
from difftest.semantics.concrete.program import Program
from difftest.semantics.concrete.refinement import Baseline, Comparison
from difftest.semantics.concrete.search import Search
from difftest.semantics.concrete.values import Undecided
from difftest.semantics.inputs import Input
from difftest.semantics.judgements import CAREFUL, THOROUGH, Effort, Judgement, Outcome
from difftest.semantics.symbolic import Prover
from difftest.semantics.symbolic.prover import ALWAYS_UNDEFINED

_BRIEF_REPLAY = 4000


class Referee:
    """By default it follows calls, and suits any pass. The modules must not change while it is in use.

    `intraprocedural` is only for a transformation that knows nothing of callees or aliasing and keeps every
    call and atomic access. Such a referee runs the source at once, so the module may then be rewritten.
    """

    def __init__(self, source: Module, effort: Effort = THOROUGH, *, intraprocedural: bool = False) -> None:
        self._effort = effort
        self._source = refinement.load(source, intraprocedural=intraprocedural)
        self._target = self._source
        self._definitions = {self._source.names[function]: function for function in source.definitions}
        self._baselines: dict[Function, Baseline] = {}
        for function in self._definitions.values() if intraprocedural else ():
            baseline = self._baselines[function] = Baseline(self._source, function)
            try:
                baseline.run_ahead(effort)
            except Exception as error:
                baseline.obstacles[_excuse(error)] += 1

    def judge(self, target: Module, only: Container[str] | None = None) -> list[Judgement]:
        """Of each of the `pairs`."""
        return [self.judge_function(*pair) for pair in self.pairs(target, only)]

    def pairs(self, target: Module, only: Container[str] | None = None) -> list[tuple[Function, Function]]:
        """Each function that both modules define, or `only` those of these names, without their `@`.

        An internal one need only be right for its callers, so where calls are followed it is judged in them.
        """
        names = self._load(target).names
        pairs = [
            (self._definitions[names[f]], f) for f in target.definitions if names[f] in self._definitions
        ]
        if not self._source.intraprocedural:
            visible = [(f, g) for f, g in pairs if f.linkage not in ("internal", "private") or not f.users]
            pairs = [(f, g) for f, g in visible or pairs if not is_discarded(g)] or pairs
        return [pair for pair in pairs if only is None or pair[0].name in only]

    def judge_function(self, source: Function, target: Function) -> Judgement:
        """`source` is a definition in the source module, and `target` one in any module."""
        effort = self._effort
        if not effort.proof or self._source.intraprocedural:
            return self._test(source, target, effort)
        prover = Prover(source, target, effort.proof, partial(self.replay, source, target))
        if effort.most_solved is not None:
            return _where_it_pays(
                prover, self._test(source, target, effort), _size(source, target) <= effort.most_solved
            )
        # A proof takes less time than a long search, and leaves no need for one.
        brief = effort._replace(
            tries=min(effort.tries, CAREFUL.tries), steps=min(effort.steps, CAREFUL.steps)
        )
        judgement = self._test(source, target, brief)
        if not judgement.counterexample:
            judgement = prover.prove(judgement)
        if judgement.unproved and brief != effort:
            further = self._test(source, target, effort)
            judgement = further if further.counterexample else replace(further, unproved=judgement.unproved)
        return prover.refute(judgement) if judgement.unproved else judgement

    def _test(self, source: Function, target: Function, effort: Effort) -> Judgement:
        comparison = self._comparison(source, target, None if self._source.intraprocedural else effort)
        try:
            comparison.explore()
        except Exception as error:
            comparison.veto = _excuse(error)
        judgement = _judgement(comparison)
        example = judgement.counterexample
        if (
            example
            and isinstance(comparison, Search)
            and not self.replay(source, target, example.input).counterexample
        ):
            reason = "a difference did not show again when its input was replayed"
            return replace(
                judgement, outcome=Outcome.UNDECIDED, counterexample=None, untrusted=example, reason=reason
            )
        return judgement

    def replay(self, source: Function, target: Function, given: Input, steps: int | None = None) -> Judgement:
        """On that one input, for at most `steps`. An intraprocedural referee's source must be as it was."""
        # A loop is seen to be endless only at the limit, so a low one comes first.
        for limit in (steps,) if steps else (_BRIEF_REPLAY, None):
            search = self._comparison(source, target, self._effort)
            assert isinstance(search, Search)
            try:
                search.replay(given, limit)
            except Exception as error:
                search.veto = _excuse(error)
            judgement = _judgement(search)
            if judgement.counterexample or search.has_finished_a_run:
                break
        return judgement

    def _comparison(self, source: Function, target: Function, effort: Effort | None) -> Comparison:
        """A search, given an effort; or else on the runs made ahead."""
        assert target.module is not None
        program = self._load(target.module)
        if effort:
            return Search(Baseline(self._source, source), program, target, effort)
        return Comparison(self._baselines[source], program, target)

    def _load(self, module: Module) -> Program:
        source = self._source
        is_rewritten = source.intraprocedural and self._target is source
        if self._target.module is not module or is_rewritten:
            self._target = refinement.load(module, intraprocedural=source.intraprocedural, like=source)
        return self._target


def _size(*functions: Function) -> int:
    return max(sum(1 for _ in function.instructions()) for function in functions)


def _where_it_pays(prover: Prover, tested: Judgement, is_small: bool) -> Judgement:
    if not tested.inputs and tested.reason.startswith(refinement.NEVER_DEFINED):
        tested = prover.prove(tested)
        return tested if tested.proved or tested.unproved == ALWAYS_UNDEFINED else prover.refute(tested)
    return prover.refute(tested) if is_small and tested.outcome is Outcome.TESTED else tested


def _excuse(error: Exception) -> str:
    """The interpreter trips on some IR that LLVM's verifier would refuse. That must not end a whole file."""
    return str(error) if isinstance(error, Undecided) else f"the referee cannot run this ({error!r})"


def _judgement(comparison: Comparison) -> Judgement:
    baseline, target = comparison.baseline, comparison.function
    judgement = partial(
        Judgement,
        baseline.program.names[baseline.function],
        comparison.program.names[target],
        inputs=comparison.judged,
        coverage={block: block in comparison.reached for block in target.blocks},
        failures=comparison.failures,
    )
    if comparison.refutation:
        trial, difference = comparison.refutation
        return judgement(Outcome.REFUTED, counterexample=trial.counterexample(difference))
    if comparison.untrusted:
        trial, difference, doubt = comparison.untrusted
        return judgement(
            Outcome.UNDECIDED,
            reason=f"a difference may be due to {doubt}",
            untrusted=trial.counterexample(difference),
        )
    if comparison.veto or not (comparison.judged or comparison.is_vacuous):
        return judgement(Outcome.UNDECIDED, reason=comparison.veto or comparison.obstacle)
    return judgement(Outcome.TESTED)
