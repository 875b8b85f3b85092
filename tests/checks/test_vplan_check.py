import json
import sys
from collections import Counter
from pathlib import Path

import pytest

from ci.benchmarks import scaling
from ci.faults import Fault
from ci.faults.vplan import FAULTS
from difftest.checks.judge import judge
from difftest.checks.vplan import driver as oracle
from difftest.checks.vplan.check import VPlan
from difftest.checks.vplan.compare import compare
from difftest.ir import parse_module
from difftest.ir.case import Case
from difftest.ir.errors import DifftestError
from difftest.models.vplan import scalar
from difftest.oracle import Limits, Llvm, LlvmFault, llvm_named
from generators.vplan import generate
from tests.support import difftest, generated

NARROWED = """
target triple = "aarch64-unknown-linux-gnu"

define void @scale(ptr noalias %from, ptr noalias %to, i32 %n) {
entry:
  %count = zext i32 %n to i64
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %source = getelementptr i8, ptr %from, i64 %i
  %byte = load i8, ptr %source
  %wide = zext i8 %byte to i32
  %product = mul i32 %wide, 3
  %low = trunc i32 %product to i8
  %target = getelementptr i8, ptr %to, i64 %i
  store i8 %low, ptr %target
  %next = add i64 %i, 1
  %done = icmp uge i64 %next, %count
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
"""
OPT_WITH_ASSERTIONS = """
import sys
from difftest.oracle import Llvm
from difftest.checks.vplan import driver as vplan

if "-passes=loop-vectorize" in sys.argv:
    _, output, _, log = vplan.vectorize(Llvm(), sys.stdin.read(), sys.argv[3:])
    print(output)
    print(log, file=sys.stderr)
else:
    print("LLVM version 22.1.0")
    for option in ("debug-only", "force-vector-width", "force-vector-interleave"):
        print(f"  --{option}")
"""
WIDTH = ("-force-vector-width=4", "-force-vector-interleave=1")


def verdict_of(text, llvm, options=WIDTH):
    return judge(Case("vplan", text, options), llvm)


def observed(llvm, case):
    seen = oracle.observe(llvm, oracle.prepare(llvm, case.data), case.llvm_options)
    return seen.module, seen.loops, parse_module(seen.run.after)


@pytest.fixture(scope="module")
def campaign(llvm):
    """LLVM's side of a short campaign, which is the same whatever is planted in the model."""
    runs = []
    for case in generated(generate, 60):
        try:
            runs.append(observed(llvm, case))
        except LlvmFault:
            continue
    return runs


def test_a_campaign_mostly_agrees_and_compares_nearly_every_value(campaign):
    results = [compare(*run) for run in campaign]
    stats = sum((Counter(result.stats) for result in results), Counter())
    assert [result.detail for result in results if result.findings] == []
    assert sum(result.verdict == "agree" for result in results) >= 45
    assert stats["values agree"] > 20 * (stats["values unknown"] + stats["values unmatched"])


def test_a_campaign_catches_each_wrong_rule(campaign):
    def is_caught(fault):
        with fault.planted():
            return any(compare(*run).blame == "unknown" for run in campaign)

    assert [fault.name for fault in FAULTS if not is_caught(fault)] == []


def test_a_wrong_rule_for_initial_plans_makes_them_inconsistent(campaign):
    with Fault("", scalar.ScalarLoop.scev_type, "read_type(token)", "I1").planted():
        assert any("inconsistent" in (compare(*run).signature or "") for run in campaign)


def test_code_of_the_wrong_type_is_caught(llvm):
    seen = oracle.observe(llvm, oracle.prepare(llvm, NARROWED), WIDTH)
    wrong = seen.run.after.replace("<4 x i8>", "<4 x i16>").replace("(i8 3)", "(i16 3)")
    result = compare(seen.module, seen.loops, parse_module(wrong))
    assert (result.verdict, result.signature) == (
        "mismatch",
        "widen.load: the inferred type is not the emitted one",
    )


def test_an_inconsistent_initial_plan_is_llvms_fault(llvm):
    module, loops, output = observed(llvm, Case("vplan", NARROWED, WIDTH))
    loops[0].plans[0] = loops[0].plans[0].replace("mul ir<%byte>, ir<3>", "mul ir<%byte>, ir<%n>")
    result = compare(module, loops, output)
    assert (result.verdict, result.blame) == ("mismatch", "llvm")
    assert "ir<%byte> is i8 but ir<%n> is i32" in result.detail


@pytest.mark.parametrize(
    "renaming",
    [
        {},
        {"%product": '%"prodüct > 1"', "loop:": '"a loop":', "%loop": '%"a loop"', "@scale": '@"ç a"'},
        {"%count": "%0", "%byte": "%1", "@scale": "@0"},
        {'target triple = "aarch64-unknown-linux-gnu"': ""},
    ],
)
def test_names_do_not_matter(llvm, renaming):
    text = NARROWED
    for old, new in renaming.items():
        text = text.replace(old, new)
    result = verdict_of(text, llvm)
    assert result.verdict == "agree"
    assert result.stats["rule/widen.binary/agree"] == 1


def test_a_loop_left_alone_is_not_agreement(llvm):
    result = verdict_of(NARROWED.replace("load i8", "load volatile i8"), llvm)
    assert (result.verdict, result.signature) == ("unsupported", "no loop was vectorised")


def test_invalid_input_is_rejected(llvm):
    assert verdict_of(NARROWED.replace("%wide, 3", "%product, 3"), llvm).verdict == "rejected"


def test_an_unknown_triple_is_declined(llvm):
    assert verdict_of(NARROWED.replace("aarch64", "abacus"), llvm).verdict == "unsupported"


@pytest.mark.parametrize(
    ("triple", "attribute"),
    [("x86_64", '"target-cpu"="neoverse-v1"'), ("riscv64", '"target-features"="+zvl128b"')],
)
def test_a_processor_that_the_target_refuses_is_no_crash(llvm, triple, attribute):
    result = verdict_of(NARROWED.replace("aarch64", triple).replace("%n) {", f"%n) {attribute} {{"), llvm)
    assert (result.verdict, result.signature) == (
        "unsupported",
        "a processor or features that the target refuses",
    )


def test_bitcode_is_checked_too(llvm):
    assert verdict_of(llvm.to_bitcode(NARROWED), llvm).verdict == "agree"


def test_a_build_without_plans_is_refereed(llvm_build):
    with Llvm(llvm_build(19)) as build:
        result = verdict_of(NARROWED, build)
        assert (result.verdict, result.compared) == ("agree", {"functions run": 1})
        with pytest.raises(DifftestError, match="prints no plans"):
            VPlan().types(Case("vplan", NARROWED), build, as_json=False)


@pytest.mark.parametrize(
    ("misdeed", "verdict", "signature"),
    [
        ("kill -SEGV $$", "crash", "SIGSEGV"),
        ("printf 'no line endLLVM ERROR: why\\n' >&2; kill -ABRT $$", "crash", "fatal error: why"),
        ("echo 'Use before def!' >&2", "invalid-output", "plan verifier: Use before def!"),
    ],
)
def test_a_build_without_plans_is_still_checked(llvm_build, tmp_path, misdeed, verdict, signature):
    wrapper = tmp_path / "opt"
    wrapper.write_text(
        f'#!/bin/sh\ncase "$*" in *-passes=*) {misdeed};; esac\nexec {llvm_build(19)}/opt "$@"\n'
    )
    wrapper.chmod(0o755)
    with Llvm(tmp_path) as build:
        assert verdict_of(NARROWED, build).fault == (verdict, "llvm", signature)


def test_a_build_that_prints_plans_is_compared(tmp_path):
    """The embedded LLVM behind a script stands in for an `opt` with assertions."""
    wrapper = tmp_path / "opt"
    wrapper.write_text(f"#!{sys.executable}\n{OPT_WITH_ASSERTIONS}")
    wrapper.chmod(0o755)
    with Llvm(tmp_path) as build:
        assert verdict_of(NARROWED, build).verdict == "agree"


def test_types_lists_each_value_with_its_rule(llvm):
    case = Case("vplan", NARROWED, WIDTH)
    (plans,) = json.loads(VPlan().types(case, llvm, as_json=True))["@scale"]
    assert plans[-1]["final"]
    assert plans[-1]["values"]["ir<%product>"] == {"type": "i8", "rule": "widen.binary"}


def test_the_types_command_prints_the_plan():
    done = difftest("types", "-", "--target", "vplan", stdin=NARROWED)
    rows = [line.split()[:4] for line in done.stdout.splitlines()]
    assert ["i8", "widen.binary", "WIDEN", "ir<%product>"] in rows


def test_wrong_code_of_the_right_types_is_a_miscompile(llvm, llvm_build):
    text = (Path(__file__).parent / "opt" / "miscompiles" / "lv-minbw-shift-amount.ll").read_text()
    case = Case("vplan", text, ("-force-vector-width=4",), {"effort": "quick"})
    old = judge(case, Llvm(llvm_build(16)))
    assert (old.verdict, old.blame, old.guilty_pass) == ("miscompile", "llvm", "loop-vectorize")
    assert judge(case, llvm).verdict == "agree"


def test_generated_loops_are_run_through_their_vector_body(llvm):
    stats = sum((Counter(judge(case, llvm).stats) for case in generated(generate, 10)), Counter())
    entered = "vectorised functions run through the vector body"
    assert stats[entered] >= 0.8 * stats[f"{entered}/of"] >= 8
    assert stats["changed functions judged"] + stats["changed functions declined"] >= stats[f"{entered}/of"]


def test_a_loop_whose_plans_take_too_long_to_log_is_still_refereed():
    with llvm_named(None, Limits(seconds=1)) as llvm:
        assert judge(Case("vplan", scaling.loop(400)), llvm).verdict == "agree"


def test_leave_to_reorder_gives_the_output_no_freedom_of_its_own(llvm):
    """The vectorizer's phis for a predicated load are no reduction."""
    text = """define void @f(ptr %array) {
    entry:
      br label %loop
    loop:
      %i = phi i8 [ 0, %entry ], [ %next, %loop ]
      %next = add i8 %i, 1
      %element = getelementptr float, ptr %array, i8 %i
      %old = load float, ptr %element
      %zero = fmul float %old, 0.0
      store float %zero, ptr %element
      %done = icmp eq i8 %i, 1
      br i1 %done, label %exit, label %loop
    exit:
      ret void
    }"""
    assert judge(Case("vplan", text, ("-force-vector-width=4",)), llvm).verdict == "agree"


def test_a_vector_length_that_contradicts_an_option_is_no_crash(llvm):
    text = NARROWED.replace("aarch64", "riscv64").replace("%n) {", "%n) vscale_range(4,1024) {")
    assert judge(Case("vplan", text, ("-riscv-v-vector-bits-max=128",)), llvm).verdict == "unsupported"
