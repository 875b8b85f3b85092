"""LLVM's loop vectorizer on a module, with or without its log of plans."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from difftest.checks.vplan.labels import label
from difftest.checks.vplan.log import LoopLog, plan_verifier_complaint, read_log
from difftest.ir import Module, parse_module, print_module
from difftest.ir.errors import DifftestError
from difftest.ir.skimming import declared
from difftest.oracle.faults import LlvmCrash, LlvmInvalidOutput
from difftest.oracle.llvm import Llvm, Optimised
from difftest.oracle.signatures import scrub

PASS = "loop-vectorize"
VERIFY_PLANS = "-vplan-verify-each"
# The vectorizer needs a target. This is not the host's, so that results are the same on every machine.
FALLBACK_TRIPLE = "x86_64-unknown-linux-gnu"

_LOG = "-debug-only=loop-vectorize,vplan"
_PROBE = """
define void @probe(ptr %array) {
entry:
  %unused = add i8 1, 2
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %element = getelementptr i32, ptr %array, i64 %i
  store i32 0, ptr %element
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, 1024
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
"""

_disabling_options: dict[str, str] = {}


class UnsoundPlan(LlvmInvalidOutput):
    """The vectorizer's own verifier complains."""


@dataclass(frozen=True)
class Observation:
    module: Module
    """The input, labelled."""
    loops: list[LoopLog]
    run: Optimised


def triple_options(data: str | bytes) -> list[str]:
    """What `opt` needs to be told so that it picks the same target as the embedded LLVM."""
    return [] if isinstance(data, bytes) or declared("triple", data) else [f"-mtriple={FALLBACK_TRIPLE}"]


def prints_plans(llvm: Llvm) -> bool:
    """Only a build with assertions does, and the model reads only one version's."""
    return llvm.is_modelled and llvm.has_assertions


def prepare(llvm: Llvm, data: str | bytes) -> str:
    """Verified text with a triple and a data layout. Raises `LlvmRefusal`."""
    try:
        return str(llvm.call("difftest.checks.vplan.jobs:prepare", data, FALLBACK_TRIPLE))
    except LlvmCrash:
        llvm.validated(data)
        raise


def observe(llvm: Llvm, prepared: str, options: Sequence[str]) -> Observation:
    module = parse_module(prepared)
    label(module)
    run = vectorize(llvm, print_module(module), [*options, _LOG])
    return Observation(module, read_log(run.log), run)


def vectorize(llvm: Llvm, data: str | bytes, options: Sequence[str]) -> Optimised:
    verify = [VERIFY_PLANS] * llvm.has_option(VERIFY_PLANS)
    try:
        run = llvm.optimise(data, PASS, [*triple_options(data), *verify, *options], _within_o2)
    except LlvmCrash as crash:
        if "VPlan is invalid" in crash.signature:  # one assertion stands for all of the verifier's rules
            _require_sound_plans(crash.log)
        raise
    _require_sound_plans(run.log)
    return run


def _require_sound_plans(log: str) -> None:
    if complaint := plan_verifier_complaint(log):
        rule = re.split(r"\b(?:ir|vp)<", complaint)[0]
        raise UnsoundPlan(f"plan verifier: {scrub(rule)}", complaint, True)


def _within_o2(embedded: Llvm, data: str | bytes, options: Sequence[str]) -> Optimised:
    text = data if isinstance(data, str) and declared("datalayout", data) else prepare(embedded, data)
    run = partial(embedded.call, "difftest.checks.vplan.jobs:run", options=[_alone(embedded, text), *options])
    try:
        output, log = run(text, _LOG in options)
    except LlvmCrash:
        if _LOG not in options:
            raise
        output, log = run(text)  # for its last words, which were still in the buffer
    return Optimised(text, output, output, log)


def _alone(llvm: Llvm, prepared: str) -> str:
    """The option that leaves only the vectorizer of O2, for this module's target."""
    triple = declared("triple", prepared) or FALLBACK_TRIPLE
    if triple not in _disabling_options:
        probe = prepare(llvm, f'target triple = "{triple}"{_PROBE}')
        passes = llvm.call(
            "difftest.checks.vplan.jobs:pipeline_passes", probe, options=["-opt-bisect-limit=0"]
        )
        option = "-opt-disable=" + ",".join(name for name in passes if name != "loop-vectorize")
        if not _disabling_options:
            _prove(llvm, option)
        _disabling_options[triple] = option
    return _disabling_options[triple]


def _prove(llvm: Llvm, disabling_option: str) -> None:
    """LLVM ignores an option that it does not know, so see that it vectorises, logs, and does no more."""
    output, log = llvm.call(
        "difftest.checks.vplan.jobs:run", prepare(llvm, _PROBE), options=[disabling_option, _LOG]
    )
    if "%unused" not in output or not any(loop.plans and loop.executions for loop in read_log(log)):
        raise DifftestError(
            "this llvmlite cannot be made to run the loop vectorizer alone and print its plans"
        )
