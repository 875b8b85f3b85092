"""Reducing the findings of every target: faults planted in the models, and real ones in LLVM."""

import importlib
from itertools import islice

import pytest

from difftest.checks.judge import judge
from difftest.checks.result import Blame, Result, Verdict
from difftest.ir.case import Case
from difftest.reduce import reduce_case
from difftest.reduce.order import count_instructions
from difftest.store.reproducer import load_reproducer
from tests.support import difftest, generated


def planted(target, name):
    faults = importlib.import_module(f"ci.faults.{target}").FAULTS
    return next(fault for fault in faults if fault.name == name).planted()


def found(llvm, target, is_wanted):
    """The findings of a campaign, each from another random module."""
    cases = generated(importlib.import_module(f"generators.{target}").generate, 1000)
    return ((case, part) for case in cases for part in judge(case, llvm).findings if is_wanted(part))


def reduced(llvm, case, wanted, **options):
    assert wanted.verdict.is_finding
    result = reduce_case(case, lambda candidate: judge(candidate, llvm), wanted, **options)
    assert judge(result, llvm).find(wanted)
    return result


def function(head, *lines):
    return f"define {head} {{\nentry:\n" + "".join(f"  {line}\n" for line in lines) + "}\n"


@pytest.mark.parametrize(
    ("target", "fault", "signature", "minimum"),
    [
        (
            "spirv",
            "an alloca says nothing",
            "of alloca",
            function("void @f()", "%v1 = alloca i16", "ret void"),
        ),
        (
            "bitcode",
            "select swaps its arms",
            "select: true",
            function("void @f()", "%v1 = select i1 true, i8 0, i8 1", "ret void"),
        ),
    ],
    ids=["spirv", "bitcode"],
)
def test_different_seeds_reach_the_same_minimum(llvm, target, fault, signature, minimum):
    with planted(target, fault):
        findings = found(llvm, target, lambda part: part.blame != "llvm" and signature in part.signature)
        # Two of the first few: a module that shows the fault by another route has another minimum.
        results = (reduced(llvm, *finding).data for finding in islice(findings, 5))
        assert list(islice((text for text in results if text == minimum), 2)) == [minimum] * 2


WRONG_LANES = function(
    "<3 x i8> @f()",
    "%v1 = alloca i32",
    "store i16 0, ptr %v1",
    "%v2 = load <3 x i8>, ptr %v1",
    "ret <3 x i8> %v2",
)


def test_different_seeds_reach_the_same_miscompile(llvm):
    """Two of the first few: a module that shows the fault by another route has another minimum."""
    with planted("sroa", "a blend takes the wrong lanes"):
        findings = found(
            llvm, "sroa", lambda part: part.blame == "model" and "undef reaches" in part.signature
        )
        results = (reduced(llvm, *finding).data for finding in islice(findings, 6))
        assert list(islice((text for text in results if text == WRONG_LANES), 2)) == [WRONG_LANES] * 2


@pytest.mark.parametrize(
    "text",
    [
        """define <4 x i8> @pixel(<2 x i8> noundef %pair) {
          %slot = alloca <4 x i8>
          store <2 x i8> %pair, ptr %slot
          %all = load <4 x i8>, ptr %slot
          ret <4 x i8> %all
        }""",
        """target datalayout = "e-p:32:32-n8:16:32"
        declare void @observe(<8 x i16>)
        define void @samples(<2 x i16> noundef %low, i1 noundef %loud) {
          %buffer = alloca { [1 x <8 x i16>] }, align 32
          store <2 x i16> %low, ptr %buffer
          br i1 %loud, label %show, label %done
        show:
          %all = load <8 x i16>, ptr %buffer
          call void @observe(<8 x i16> %all)
          br label %done
        done:
          ret void
        }""",
    ],
    ids=["bytes", "samples"],
)
def test_exact_minimum_of_a_planted_miscompile(llvm, text):
    case = Case("sroa", text)
    with planted("sroa", "a blend takes the wrong lanes"):
        result = reduced(llvm, case, judge(case, llvm))
    assert result.data == WRONG_LANES


def test_a_planted_miscompile_comes_down_to_a_few_defined_instructions(llvm):
    with planted("sroa", "a select's loads are swapped"):
        case, wanted = next(found(llvm, "sroa", lambda part: part.fault[:2] == ("miscompile", "model")))
        text = reduced(llvm, case, wanted).data
    assert count_instructions(text) < 15 < count_instructions(case.data)
    assert "null" not in text
    assert "undef" not in text


SMALLEST_LOOP = """\
define void @f(ptr %a) {
entry:
  br label %bb1

bb1:
  %v1 = phi i8 [ 0, %entry ], [ %v2, %bb1 ]
  %v2 = add i8 %v1, 1
  %v3 = getelementptr i8, ptr %a, i8 %v1
  %v4 = icmp eq i8 %v1, 1
  %v5 = load i8, ptr %v3
  store i8 %v5, ptr %v3
  br i1 %v4, label %bb2, label %bb1

bb2:
  ret void
}
"""


def test_loops_come_down_to_the_least_that_their_route_needs(llvm):
    """Each keeps its exit, and loses its target and options. What uses the load decides the minimum."""
    with planted("vplan", "loads and replicated casts have their operand's type"):
        findings = found(llvm, "vplan", lambda part: part.signature.startswith("widen.load"))
        cases = [reduced(llvm, *finding) for finding in islice(findings, 2)]
    assert SMALLEST_LOOP in [case.data for case in cases]
    for case in cases:
        assert (case.llvm_options, "triple" in case.data, " ret " in case.data) == ((), False, True)
        early_exits = case.data.count("br i1") - 1
        assert count_instructions(case.data) <= count_instructions(SMALLEST_LOOP) + early_exits


# Poison that is overwritten survives integer widening, a real fault of LLVM's.
WIDENED_POISON = """\
target datalayout = "e-p:64:64-i64:64-n8:16:32:64"
@result = global i32 0

define void @main(float %maybe_poison, i16 noundef %low) {
  %slot = alloca float
  store float %maybe_poison, ptr %slot
  %high = getelementptr i16, ptr %slot, i64 1
  store i16 %low, ptr %slot
  store i16 0, ptr %high
  %whole = load float, ptr %slot
  %bits = bitcast float %whole to i32
  %scaled = mul i32 %bits, 3
  store i32 %scaled, ptr @result
  ret void
}
"""
FOLDED = function(
    "i8 @f()",
    "%v1 = alloca i32",
    "store float poison, ptr %v1",
    "store i8 0, ptr %v1",
    "%v2 = load i8, ptr %v1",
    "ret i8 %v2",
)


def test_the_command_folds_the_failing_arguments_in_and_returns_the_wrong_value(tmp_path, llvm):
    assert difftest("reduce", "-", "-o", tmp_path / "out.ll", stdin=WIDENED_POISON).returncode == 0
    saved = load_reproducer(tmp_path / "out.ll")
    assert saved.case.data.startswith("; RUN: opt -passes=sroa")
    assert saved.case.data.endswith("\n\n" + FOLDED)
    assert judge(saved.case, llvm).find(saved.result)


def test_the_command_says_when_there_is_nothing_to_reduce(tmp_path):
    done = difftest(
        "reduce", "-", "-o", tmp_path / "out.ll", "--target", "sroa", stdin=function("void @f()", "ret void")
    )
    assert (done.returncode, done.stderr) == (2, "difftest: <stdin>: nothing to reduce (sroa: agree)\n")


def test_a_hidden_fault_is_reported_and_does_not_take_over(llvm):
    lane = """define void @crashes() {
      %slot = alloca <8 x i4>
      %lane = getelementptr <8 x i4>, ptr %slot, i32 0, i32 2
      store i8 0, ptr %lane
      ret void
    }"""
    # The miscompile shows only in candidates that have lost the function that crashes LLVM.
    case = Case("sroa", FOLDED + lane, settings={"mode": "preserve-cfg"})
    crash, others = judge(case, llvm), []
    result = reduced(llvm, case, crash, on_other=lambda *other: others.append(other))
    assert crash.verdict == "crash"
    assert count_instructions(result.data) == 4
    assert result.settings == {"mode": "modify-cfg"}
    [(candidate, other)] = others
    assert other.verdict == "miscompile"
    assert judge(candidate, llvm).find(other)


def test_a_builtin_keeps_the_type_that_its_name_implies(llvm):
    declaration = "declare i32 @_Z11dot_acc_satDv2_sS_i(<2 x i16>, <2 x i16>, i32)"
    call = "%sum = call i32 @_Z11dot_acc_satDv2_sS_i(<2 x i16> %x, <2 x i16> %x, i32 5)"
    case = Case("spirv", f"{declaration}\n" + function("i32 @dot(<2 x i16> %x)", call, "ret i32 %sum"))
    assert declaration in reduced(llvm, case, judge(case, llvm)).data


def test_a_vector_variant_keeps_the_type_that_its_scalar_implies():
    variant = "declare <2 x i32> @wide(<2 x i32>)"
    text = f"{variant}\ndeclare i32 @narrow(i32)\n" + function(
        "i32 @f(i32 %x)",
        '%y = call i32 @narrow(i32 %x) "vector-function-abi-variant"="_ZGV_LLVM_N2v_narrow(wide)"',
        "ret i32 %y",
    )
    wanted = Result(Verdict.CRASH, Blame.LLVM, "both are there")

    def check(case):
        return wanted if "_narrow(wide)" in case.data and "@wide(" in case.data else Result(Verdict.AGREE)

    assert variant in reduce_case(Case("vplan", text), check, wanted).data
