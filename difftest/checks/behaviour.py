"""What any target can ask of a pass's output: that it is all there, and that it behaves like the input."""

from __future__ import annotations

import re
from dataclasses import replace

from difftest.checks.result import NOT_CONCRETE, Blame, Lit, Result, Verdict, gravest, unsupported
from difftest.checks.wrong_code.changes import traces
from difftest.checks.wrong_code.review import Change, Review
from difftest.ir.case import Case
from difftest.ir.skimming import DEFINITION
from difftest.oracle.llvm import MODELLED_MAJOR, Optimised
from difftest.semantics import NOT_REPRODUCED, Effort, Judgement

EFFORT = "effort"
"""A setting: "quick" in a campaign's cases. A user's file is tried on many more inputs, and proved."""
_IN_A_CAMPAIGN = Effort(least=3, tries=12, steps=400, proof=3000, most_solved=0)
"""On a function that could be tested, the solver finds less than the next case would in that time."""
_FOR_A_FILE = Effort(least=8, tries=400, steps=100_000, proof=300_000)
_DECLINED = "changed functions declined"
_PROVED = "changed functions proved"
_UNREPRODUCED = "counterexamples of the solver that did not reproduce (a bug in difftest)"

_NEVER_DEFINED = "the source has undefined behaviour"
_DEFINED = re.compile(r'(?m)^define [^@\n]*(@(?:"[^"]*"|[^(\n]*))')
_ALIAS = re.compile(r"(?m)^(@.*) = [\w ]*\balias ")
_DISPENSABLE = re.compile(r"(?m)^define (internal|private|linkonce|available_externally|[^@\n]*@\d+\()")
_UNSETTLED = re.compile(r"\b(undef|poison)\b|\?\?|!!")
_PREAMBLE = re.compile(r"\A(?:(?:;|source_filename|target ).*\n|\n)*")
_MOST_LINES_OF_A_TEST = 60


def definitions(text: str) -> dict[str, str]:
    """Each function's text, by its name with the `@`."""
    return {found[1]: body for body in DEFINITION.findall(text) if (found := _DEFINED.match(body))}


def lost_functions(run: Optimised, *, only_exported: bool = False) -> list[Result]:
    """A finding if the output does not define all that the input does, for a pass that deletes none."""
    kept = {*_DEFINED.findall(run.after), *_ALIAS.findall(run.after)}
    return [
        Result(
            Verdict.INVALID_OUTPUT,
            Blame.LLVM,
            "a function is missing from the output",
            f"The input defines {name}, and LLVM's output does not.",
            outputs={"llvm.ll": run.after},
            lit=Lit(right=(f"{name}(",)),
        )
        for name in _DEFINED.findall(_DISPENSABLE.sub("", run.before) if only_exported else run.before)
        if name not in kept
    ][:1]


def with_evidence(finding: Result, run: Optimised) -> Result:
    """Adds what the reducer must not let worsen, and the output by which lit knows the fault.

    Of a long output, that is the first function that the finding's detail names.
    """
    printed = definitions(run.printed)
    named = [(finding.detail.find(f"{name}("), name) for name in printed if f"{name}(" in finding.detail]
    wrong = printed[min(named)[1]] if named else ""
    doubts = NOT_CONCRETE * bool(_UNSETTLED.search(finding.detail)) or len(re.findall(r"\bundef\b", wrong))
    if run.printed.count("\n") <= _MOST_LINES_OF_A_TEST:
        wrong = _PREAMBLE.sub("", run.printed).rstrip()
    outputs = {"llvm.ll": run.after, **finding.outputs}
    return replace(finding, doubts=doubts, lit=Lit(wrong=tuple(wrong.splitlines())), outputs=outputs)


def effort_for(case: Case, quick: Effort = _IN_A_CAMPAIGN) -> Effort:
    return quick if case.settings.get(EFFORT) == "quick" else _FOR_A_FILE


def refereed(run: Optimised | Review, culprit: str = "") -> Result:
    """`agree` if the referee could judge a function that changed, or none changed. `culprit` is the pass."""
    review = run if isinstance(run, Review) else Review(run, MODELLED_MAJOR, _IN_A_CAMPAIGN)
    judged = review.changes()
    if any(each.is_wrong for each in judged) and (trusting := review.licence.trusting):
        unjudged = cannot_judge(
            judged[0].name, f"{trusting} lets LLVM assume what the module does not promise"
        )
        return replace(unjudged, stats={_DECLINED: len(judged)})
    run_count = sum(_was_tested(change.judgement) for change in judged)
    results = [
        with_evidence(review.miscompile(each, culprit), review.run) for each in judged if each.is_wrong
    ]
    if judged and not run_count:
        results.append(cannot_judge(judged[0].name, judged[0].judgement.reason or _NEVER_DEFINED))
    compared = {"functions run": run_count} if judged else {"functions left alone": len(review.functions)}
    stats = {"changed functions judged": run_count, _DECLINED: len(judged) - run_count}
    proved = sum(change.judgement.proved for change in judged)
    doubted = sum(change.judgement.unproved == NOT_REPRODUCED for change in judged)
    stats |= {name: count for name, count in ((_PROVED, proved), (_UNREPRODUCED, doubted)) if count}
    signals = frozenset(f"{culprit} {each}" for change in judged for each in _signals(change))
    declined = "\n".join(
        f"{each.name} was not judged: {(each.judgement.reason or _NEVER_DEFINED).splitlines()[0]}"
        for each in judged
        if not _was_tested(each.judgement)
    )
    rest = Result(Verdict.AGREE, detail=declined, compared=compared, stats=stats, signals=signals)
    return gravest([*results, rest])


def _signals(change: Change) -> set[str]:
    """What the pass rewrote, and the kinds of block in its output that the referee got into."""
    paths = {f"ran {name.rstrip('0123456789')}" for name in change.judgement.blocks_run}
    return traces(change.source, change.target) | paths


def _was_tested(judgement: Judgement) -> bool:
    """Anything refines a function that is always undefined, so that tests nothing."""
    return not judgement.reason and bool(judgement.inputs or judgement.proved or judgement.counterexample)


def cannot_judge(function: str, reason: str) -> Result:
    kind = reason.partition(":")[0]
    return replace(unsupported(f"the referee cannot judge it: {kind}"), detail=f"{function}: {reason}")
