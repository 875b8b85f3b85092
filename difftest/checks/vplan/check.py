"""The `vplan` target: the loop vectorizer's code is run, and held against the types in its plans."""

from __future__ import annotations

import re
from dataclasses import replace

from difftest.checks.behaviour import EFFORT, effort_for, lost_functions, refereed
from difftest.checks.judge import failure
from difftest.checks.result import Lit, Result, Verdict, gravest, unsupported
from difftest.checks.target import Target
from difftest.checks.vplan import driver
from difftest.checks.vplan.compare import compare, typed_plans_of
from difftest.checks.vplan.listing import as_json_text, as_text
from difftest.checks.wrong_code.changes import is_vectorised
from difftest.checks.wrong_code.review import Review
from difftest.ir import Module, parse_module
from difftest.ir.case import Case
from difftest.ir.choices import Choices
from difftest.ir.errors import DifftestError
from difftest.models.vplan.scalar import Input
from difftest.oracle import Llvm, LlvmFault
from difftest.oracle.faults import LlvmHang
from difftest.oracle.llvm import Optimised
from difftest.oracle.signatures import scrub
from difftest.semantics import Effort

IN_A_CAMPAIGN = Effort(least=2, tries=3, steps=500)
"""Few inputs, since each runs a loop many times."""
_ENTERED = "vectorised functions run through the vector body"
_REMARKS = ("-pass-remarks=loop-vectorize", "-pass-remarks-missed=loop-vectorize")
_MADE = re.compile(r"(?m)^([\w.]+):|^  (%[\w.]+ = [a-z ]+<(?:vscale)?)|^declare .*?(@llvm[\w.]+)")
_VARIATIONS = (
    "-prefer-predicate-over-epilogue=predicate-else-scalar-epilogue",
    "-prefer-inloop-reductions",
    "-enable-interleaved-mem-accesses",
    "-vectorizer-maximize-bandwidth",
    "-epilogue-vectorization-force-VF=2",
)


def _run(run: Optimised, case: Case, llvm: Llvm, parsed: tuple[Module, Module] | None = None) -> Result:
    """The referee's verdict, and whether its inputs got into a vector loop."""
    if "vector.body" not in run.after:
        return unsupported("no loop was vectorised")
    review = Review(run, llvm.major, effort_for(case, IN_A_CAMPAIGN), case.llvm_options)
    entered = [
        any("vector.body" in block for block in change.judgement.blocks_run)
        for change in review.changes(parsed)
        if is_vectorised(change.target)
    ]
    stats = {_ENTERED: sum(entered), f"{_ENTERED}/of": len(entered)}
    result = refereed(review, driver.PASS)
    return replace(result, stats={**result.stats, **stats})


class VPlan(Target):
    name = "vplan"
    model_packages = ("difftest.models.vplan",)
    least_judged_share = 0.15
    position = 4

    def check(self, case: Case, llvm: Llvm) -> Result:
        try:
            if driver.prints_plans(llvm):
                return self._typed_and_run(case, llvm)
            run = driver.vectorize(llvm, case.data, case.llvm_options)
            return gravest(lost_functions(run) or [_run(run, case, llvm)])
        except driver.UnsoundPlan as fault:
            complaint = tuple(fault.detail.splitlines()[:1])
            return replace(failure(fault), lit=Lit(wrong=complaint, more=(driver.VERIFY_PLANS, "2>&1")))

    def _typed_and_run(self, case: Case, llvm: Llvm) -> Result:
        prepared = driver.prepare(llvm, case.data)
        if "!dbg" in prepared:  # labels replace the module's own locations, and a fault may depend on them
            driver.vectorize(llvm, prepared, case.llvm_options)
        try:
            seen = driver.observe(llvm, prepared, case.llvm_options)
        except LlvmFault as fault:
            run = driver.vectorize(llvm, prepared, case.llvm_options)  # Prefer a fault as `opt` shows it.
            # LLVM names all of a plan's values anew for each line of its log.
            if isinstance(fault, LlvmHang):
                return gravest(lost_functions(run) or [_run(run, case, llvm)])
            note = "This happens only with debug locations, or with -debug-only=loop-vectorize,vplan."
            return replace(failure(fault), detail=f"{fault.detail}\n{note}")
        if lost := lost_functions(seen.run):
            return lost[0]
        if not any(loop.executions for loop in seen.loops):
            return compare(seen.module, seen.loops, seen.module)
        output = parse_module(seen.run.after)
        typed = compare(seen.module, seen.loops, output)
        if typed.findings:
            typed = replace(typed, outputs={**typed.outputs, "llvm.ll": seen.run.after})
        ran = _run(seen.run, case, llvm, (seen.module, output))
        if ran.findings:  # The evidence is to be what plain `opt` prints, without labels.
            plain = _run(driver.vectorize(llvm, prepared, case.llvm_options), case, llvm)
            ran = plain if plain.findings else ran
        return gravest([typed, ran if ran.findings else replace(ran, verdict=Verdict.AGREE, signature=None)])

    def glance(self, case: Case, llvm: Llvm) -> set[str]:
        """The vectorizer's remarks, and the kinds of blocks, values and vector operations that it makes."""
        run = driver.vectorize(llvm, case.data, [*case.llvm_options, *_REMARKS])
        made = {re.sub(r"\d+", "", "".join(each)) for each in _MADE.findall(run.after)}
        return made | {scrub(line) for line in run.log.splitlines() if line.startswith("remark: ")}

    def command(self, case: Case) -> list[str]:
        options = [*driver.triple_options(case.data), *case.llvm_options]
        return ["opt", f"-passes={driver.PASS}", *options, "-S", "%s"]

    def applies(self, case: Case) -> bool:
        """A loop needs a phi to count with."""
        return isinstance(case.data, bytes) or ("phi" in case.data and '"spirv' not in case.data)

    def vary(self, case: Case, choices: Choices) -> Case:
        """Most of LLVM's own tests keep their options in a RUN line, and vectorise only at a forced width."""
        case = replace(case, settings={**case.settings, EFFORT: "quick"})
        if case.llvm_options:
            return case
        options = [option for option in _VARIATIONS if choices.chance(0.2)]
        if isinstance(case.data, bytes) or "llvm.loop.vectorize.enable" not in case.data:
            width, copies = choices.pick((4, 2, 8)), choices.pick((1, 1, 2))
            options += [f"-force-vector-width={width}", f"-force-vector-interleave={copies}"]
        return replace(case, llvm_options=tuple(options))

    def types(self, case: Case, llvm: Llvm, as_json: bool) -> str:
        if not driver.prints_plans(llvm):
            raise DifftestError("this LLVM prints no plans: that takes a build of LLVM 22 with assertions")
        prepared = driver.prepare(llvm, case.data)
        try:
            seen = driver.observe(llvm, prepared, case.llvm_options)
        except LlvmHang:
            driver.vectorize(llvm, prepared, case.llvm_options)
            raise DifftestError(
                "LLVM takes too long to log the plans of so large a loop: raise --timeout"
            ) from None
        input = Input(seen.module)
        loops = [(loop, typed_plans_of(input, loop)) for loop in seen.loops]
        return as_json_text(loops) if as_json else as_text(loops, seen.module)
