"""The referee's judgement on each visible function that a pass has changed."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from difftest.checks.result import Blame, Naming, Result, Verdict
from difftest.checks.wrong_code import changes
from difftest.checks.wrong_code.entities import Entities
from difftest.checks.wrong_code.licence import Licence
from difftest.ir import Module, parse_module
from difftest.ir.module import Function
from difftest.oracle.llvm import Optimised
from difftest.semantics import Counterexample, Effort, Input, Judgement, Outcome, Referee

_SYMPTOMS = {"value": "a wrong value", "poison": "new poison", "undef": "new undef"}
_OPEN_SIGN = "nsz"
"""Any rewrite may rely on the sign of a zero that this leaves open, so the flag's place says nothing."""
_RUNTIME_CHECK = re.compile(r"vector\.(mem|scev)check|lver\.check")
_WRONG_CODE = "wrong code"
_MOST_EXPERIMENTS = 12
_FEWEST_STEPS = 2000
_FEWEST_TO_PROVE = 20_000


class Change(NamedTuple):
    name: str
    source: Function
    target: Function
    judgement: Judgement

    @property
    def is_wrong(self) -> bool:
        return self.judgement.outcome is Outcome.REFUTED


def _without_undef(given: Input) -> list[Input]:
    """Inputs like it, if it has an undef argument. Few faults need one, and those matter least."""

    def filled(value: object, filler: object) -> object:
        return (
            [filled(it, filler) for it in value]
            if isinstance(value, list)
            else filler
            if value == "undef"
            else value
        )

    variants = ({key: filled(it, filler) for key, it in given.values.items()} for filler in (0, -1, "poison"))
    return [replace(given, values=values) for values in variants if values != given.values]


class Review:
    """`major` and `options` are those of the LLVM that made the run."""

    def __init__(self, run: Optimised, major: int, effort: Effort, options: Sequence[str] = ()) -> None:
        self.run, self._effort, self.licence = run, effort, Licence.of(run.before, major, options)
        self._changes: list[Change] = []
        self.before, self.after = before, after = Entities(run.before), Entities(run.after)
        kept = [name for name in before.functions if name in after.functions]
        self.functions = [name for name in kept if before.is_visible(name)] or kept
        self.changed = [
            name for name in self.functions if before.needed_by([name]) != after.needed_by([name])
        ]

    def changes(self, parsed: tuple[Module, Module] | None = None) -> list[Change]:
        """`parsed` saves reading the run's two modules again."""
        if self.changed and not self._changes:
            sides = zip((self.before, self.after), parsed or (None, None), strict=True)
            sources, targets = (self._read(side, self.changed, module) for side, module in sides)
            module = sources[self.changed[0]].module
            assert module is not None
            # The functions of a long file share the steps.
            steps = max(self._effort.steps // len(self.changed), min(self._effort.steps, _FEWEST_STEPS))
            proof = max(self._effort.proof // len(self.changed), min(self._effort.proof, _FEWEST_TO_PROVE))
            self._referee = Referee(module, self._effort._replace(steps=steps, proof=proof))
            pairs = ((name, sources[name], targets[name]) for name in self.changed)
            self._changes = [Change(*pair, self._judge(*pair)) for pair in pairs]
        return self._changes

    def _judge(self, name: str, source: Function, target: Function) -> Judgement:
        judgement = self._referee.judge_function(source, target)
        if judgement.counterexample:
            plainer = (
                self._referee.replay(source, target, it)
                for it in _without_undef(judgement.counterexample.input)
            )
            judgement = next((each for each in plainer if each.counterexample), judgement)
        if not (example := judgement.counterexample):
            return judgement
        if (set(self.before.functions) - set(self.after.functions)) & self.after.needed_by([name]).keys():
            reason = "a callee whose definition is left to another module"
        elif self._referee.replay(source, source, example.input).counterexample:
            reason = "a difference that the input shows from itself"
        else:
            return judgement
        return replace(judgement, outcome=Outcome.UNDECIDED, counterexample=None, reason=reason)

    def _read(
        self, side: Entities, functions: list[str], module: Module | None = None
    ) -> dict[str, Function]:
        is_output = side is self.after
        if module is None:
            text = side.module_of(functions)
            module, side = parse_module(text), Entities(text)
        self.licence.spell_out(module, is_output=is_output)
        return dict(zip(side.functions, module.definitions, strict=True))

    def miscompile(self, change: Change, culprit: str) -> Result:
        """`culprit` is the pass that made the change."""
        example = change.judgement.counterexample
        assert example is not None
        fault, family = self._fault(change, example)
        blamed = culprit.removesuffix("-cgscc") or "LLVM"  # The same code, run on less at a time.
        return Result(
            Verdict.MISCOMPILE,
            Blame.LLVM,
            f"{blamed}: {fault}",
            example.describe("the input", "LLVM's output"),
            witness={"function": change.source.name, "arguments": example.constants},
            naming=Naming.CAUSE,
            guilty_pass=culprit,
            function=change.name,
            family=family and f"{blamed}: {family}",
        )

    def _fault(self, change: Change, example: Counterexample) -> tuple[str, str]:
        """What went wrong; and what a reduced case would keep of that name, unless it would keep it all."""
        source, target = change.source, change.target
        circumstances = changes.circumstances(source, target)
        if example.symptom == "poison" and _RUNTIME_CHECK.search(example.block):
            return "a runtime check branches on poison", ""
        if example.symptom == "calls" and changes.is_vectorised(target) and self._only_speculates(change):
            return "a call that is not speculatable is made in lanes that are off", ""
        if example.symptom != "accesses" and changes.pads_lanes(source, target):
            return "the lanes of a vector are addressed with padding", _WRONG_CODE
        if _without_undef(example.input):
            return f"wrong for an undef argument, {circumstances}", "wrong for an undef argument"
        promise = self._false_promise(change) if circumstances not in changes.MIXING_LANES else None
        if not promise:
            return f"{_SYMPTOMS.get(example.symptom, example.symptom)}, {circumstances}", _WRONG_CODE
        if promise == _OPEN_SIGN:
            return f"unjustified {promise}, {circumstances}", f"unjustified {promise}"
        if changes.is_same_code(source, target) and self._is_new(promise, change):
            return f"unjustified {promise}", ""
        if changes.is_vectorised(target):  # Whatever else the loop does is a bystander.
            flag = promise.partition(" on ")[0]
            if flag in ("nnan", "ninf") and any(flag in step.flags for step in changes.float_steps(source)):
                return "unjustified nnan or ninf on a float induction", _WRONG_CODE
            return f"unjustified {promise}", _WRONG_CODE
        return f"unjustified {promise.partition(' on ')[0]}, {circumstances}", _WRONG_CODE

    def _is_new(self, promise: str, change: Change) -> bool:
        before, after = (Counter(name for name, _ in changes.promises(side)) for side in change[1:3])
        return after[promise] > before[promise]

    def _false_promise(self, change: Change) -> str | None:
        """The kind of flag, attribute or metadata without which the output would be right."""
        made = sorted(dict(changes.promises(change.target)), key=lambda name: not self._is_new(name, change))
        anywhere = dict.fromkeys(name.partition(" on ")[0] for name in made)
        suspects = [*[_OPEN_SIGN] * (_OPEN_SIGN in anywhere), *made[:_MOST_EXPERIMENTS], *anywhere]
        for suspect in suspects if made and self._is_cured(change, made) else ():
            if self._is_cured(change, [name for name in made if f"{name} ".startswith(f"{suspect} ")]):
                return suspect
        return None

    def _is_cured(self, change: Change, suspects: list[str]) -> bool:
        target, example = self._read(self.after, [change.name])[change.name], change.judgement.counterexample
        assert example is not None
        for name, withdraw in list(changes.promises(target)):
            if name in suspects:
                withdraw()
        return not self._referee.replay(change.source, target, example.input).counterexample

    def _only_speculates(self, change: Change) -> bool:
        source, target = (self._read(side, [change.name])[change.name] for side in (self.before, self.after))
        example = change.judgement.counterexample
        assert example and source.module and target.module
        for callee in (*source.module.functions, *target.module.functions):
            if not callee.blocks:
                callee.attributes.function = callee.attributes.function | {"speculatable": None}
        return not Referee(source.module, self._effort).replay(source, target, example.input).counterexample
