"""The `opt` target. It has no model: the referee alone judges what LLVM emits."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from difftest.checks.behaviour import EFFORT, effort_for, lost_functions, refereed
from difftest.checks.judge import failure
from difftest.checks.opt import driver, guilt, pipelines
from difftest.checks.opt.driver import PASSES, PLUGIN, RUN_LINE_OPTIONS, pipeline_of, with_pipeline
from difftest.checks.result import Result, Verdict, gravest, unsupported
from difftest.checks.target import Given, Option, Target
from difftest.checks.wrong_code.isolation import alone
from difftest.checks.wrong_code.review import Review
from difftest.ir.case import Case
from difftest.ir.choices import Choices
from difftest.ir.errors import DifftestError, InputError, Unsupported
from difftest.ir.skimming import declared, redeclared
from difftest.oracle import Llvm, LlvmFault, LlvmRefusal
from difftest.oracle.llvm import Optimised
from difftest.semantics import Effort

_DRAWN = "drawn"
"""A setting of a campaign's cases. One that its pipeline leaves alone has tested nothing."""
_MOST_TRACED = 3
_PROBE = "define void @probe() {\n  br label %loop\nloop:\n  br label %loop\n}\n"
_FOR_ANY_FILE = ("instcombine", "default<O2>", "instcombine", "simplifycfg", "gvn", "default<O3>")


class Opt(Target):
    name = "opt"
    position = 5
    least_judged_share = 0.4

    def __init__(self) -> None:
        self._runs_pipelines = False
        self.options = {
            PASSES: Option(
                "PIPELINE", "Test this, as `opt -passes` takes it, such as instcombine. Repeatable."
            ),
            "load-pass-plugin": Option("LIBRARY", "A pass plug-in for the `opt` of --llvm. Repeatable."),
        }

    def check(self, case: Case, llvm: Llvm) -> Result:
        case = driver.settled(case, llvm)
        result = _judged(case, llvm)
        if not result.findings:
            return result
        case = replace(case, settings={name: it for name, it in case.settings.items() if name != _DRAWN})
        traced = gravest(_traced(case, finding, llvm) for finding in result.findings[:_MOST_TRACED])
        return replace(traced, stats=result.stats, compared=result.compared, signals=result.signals)

    def command(self, case: Case) -> list[str]:
        return ["opt", *case.llvm_options, f"-passes={pipeline_of(case)}", "-S", "%s"]

    def prepare(self, cases: Sequence[Case], llvm: Llvm) -> None:
        llvm.ahead(partial(driver.optimise, driver.settled(case, llvm), llvm) for case in cases)

    def needs(self, llvm: Llvm) -> str | None:
        if llvm is llvm.reference and not self._runs_pipelines:
            try:
                self._runs_pipelines = bool(llvm.optimise(_PROBE, "verify"))
            except DifftestError as error:
                return str(error)
        return llvm.lacks(self.tools)

    def require(self, given: Given, llvm: Llvm) -> None:
        for library in given.get("load-pass-plugin", ()):
            if not Path(library).is_file():
                raise DifftestError(f"--load-pass-plugin={library}: no such file")
        for case in self.configured(Case(self.name, _PROBE), given) if given else ():
            try:
                with suppress(LlvmFault):  # which is for the cases to show
                    driver.optimise(case, llvm)
            except driver.BadPipeline as bad:
                raise DifftestError(
                    f"LLVM {llvm.version} cannot run '{pipeline_of(case)}': {bad.complaint}"
                ) from None

    def applies(self, case: Case) -> bool:
        """A test of LLVM's that says which passes it is for."""
        return isinstance(case.data, str) and bool(pipelines.in_run_lines(case.data))

    def configured(self, case: Case, given: Given) -> list[Case]:
        plugins = [f"{PLUGIN}{Path(library).absolute()}" for library in given.get("load-pass-plugin", ())]
        case = replace(case, llvm_options=tuple(dict.fromkeys([*plugins, *case.llvm_options])))
        if wanted := given.get(PASSES):
            is_chosen = _DRAWN in case.settings and case.settings.get(PASSES) in wanted
            return [case] if is_chosen else [with_pipeline(case, pipeline) for pipeline in wanted]
        if risky := pipelines.risky_pass(pipeline_of(case)):
            raise InputError(
                f"the pass {risky} may write a file or start a program, so only --passes can ask for it"
            )
        return [case] if PASSES in case.settings else [*_as_in_run_lines(case)] or [case]

    def inherited(self, parent: Case, choices: Choices) -> Case:
        if PASSES not in parent.settings:
            # A pass for a runtime trusts its front end, and a mutant breaks that trust.
            offers = [*_as_in_run_lines(parent)], [with_pipeline(parent, it) for it in _FOR_ANY_FILE]
            own, common = (
                [it for it in cases if not pipelines.changes_behaviour(pipeline_of(it), str(it.data))]
                for cases in offers
            )
            parent = choices.pick(own or common)
        return replace(parent, settings={**parent.settings, EFFORT: "quick", _DRAWN: "yes"})


def _as_in_run_lines(case: Case) -> Iterator[Case]:
    text = case.data if isinstance(case.data, str) else ""
    for pipeline, options, triple in dict.fromkeys(pipelines.in_run_lines(text)):
        settings = {**case.settings, PASSES: pipeline} | ({RUN_LINE_OPTIONS: options} if options else {})
        data = redeclared("triple", text, triple) if triple and not declared("triple", text) else text
        yield replace(case, data=data, settings=settings)


def _judged(case: Case, llvm: Llvm) -> Result:
    """The verdict on the pipeline as a whole."""
    pipeline = pipeline_of(case)
    name = pipelines.name_of(pipeline)
    try:
        run = driver.optimise(case, llvm)
    except driver.BadPipeline as bad:
        return replace(unsupported(str(bad)), detail=f"{pipeline}: {bad.complaint}")
    except LlvmFault as fault:
        if driver.is_never_run(case, llvm):
            return replace(unsupported("a pipeline that runs on no module"), detail=fault.detail)
        return replace(failure(fault), guilty_pass=name)
    if pipelines.changes_behaviour(pipeline, run.before):
        return unsupported("a pass that is meant to change behaviour")
    lost = lost_functions(run, only_exported=True) if not pipelines.may_hide_functions(pipeline) else []
    if lost:
        return replace(lost[0], guilty_pass=name)
    review = Review(run, llvm.major, effort_for(case), case.llvm_options)
    result = refereed(review, name)
    if _DRAWN in case.settings and not review.changed:
        result = unsupported("the pipeline changed nothing")
    counted = f"functions changed by {name if len(pipelines.passes_in(pipeline)) == 1 else 'a sequence'}"
    stats = {**result.stats, counted: len(review.changed), f"{counted}/of": len(review.functions)}
    return replace(result, stats=stats)


def _traced(case: Case, finding: Result, llvm: Llvm) -> Result:
    """The finding as one function and one pass show it, so far as they do."""

    def is_wrong(effort: Effort, run: Optimised) -> bool:
        changes = Review(run, llvm.major, effort, case.llvm_options).changes()
        return finding.verdict is Verdict.MISCOMPILE and any(change.is_wrong for change in changes)

    def first_to_show(candidates: Iterator[Case]) -> tuple[Case, Result]:
        for candidate in candidates:
            with suppress(Unsupported, LlvmRefusal):
                candidate = driver.settled(candidate, llvm)
                for each in _judged(candidate, llvm).findings:
                    if each.verdict is finding.verdict:
                        return candidate, each
        return case, finding

    case, finding = first_to_show(filter(None, [alone(case, finding, llvm)]))
    # A fault may need a rarer input before later passes have made it plain.
    careful = replace(case, settings={name: it for name, it in case.settings.items() if name != EFFORT})
    for whole in [case] if careful == case or finding.verdict is not Verdict.MISCOMPILE else [case, careful]:
        if not pipelines.is_one_pass(pipeline_of(case)) and finding.verdict is not Verdict.HANG:
            with suppress(Unsupported, LlvmRefusal):
                suspects = guilt.suspects(whole, llvm, partial(is_wrong, effort_for(whole)))
                case, finding = first_to_show(suspects)
    return replace(finding, isolated=case, also=())
