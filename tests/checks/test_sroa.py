"""The SROA check, against real LLVM builds and against ones that are corrupted on purpose."""

import re

import pytest

from ci.benchmarks.corrupted_opt import CORRUPTIONS, corrupted_build, first_catch, reduced_size
from difftest.checks.judge import judge
from difftest.checks.result import Blame, Verdict
from difftest.checks.sroa import causes
from difftest.checks.sroa.mismatch import is_renaming
from difftest.ir.case import Case
from difftest.ir.instructions import Load
from difftest.ir.metadata import MDNode
from difftest.models import sroa as model
from difftest.oracle import Llvm

WIDENED_POISON = """
target datalayout = "e-n8:16:32:64"
define i32 @widened() {
  %slot = alloca float
  store float poison, ptr %slot
  %high = getelementptr i16, ptr %slot, i64 1
  store i16 7, ptr %slot
  store i16 0, ptr %high
  %f = load float, ptr %slot
  %r = bitcast float %f to i32
  ret i32 %r
}
"""
COPIED_POISON = """
define void @f(ptr %out) {
  %slot = alloca i16
  store <2 x i8> <i8 1, i8 poison>, ptr %out
  call void @llvm.memcpy.p0.p0.i64(ptr %slot, ptr %out, i64 2, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %slot, i64 2, i1 false)
  ret void
}
"""
CAST_POISON = """
define <4 x i8> @f(<4 x i8> %v) {
  %slot = alloca <2 x i16>
  store <4 x i8> %v, ptr %slot
  %w = load <2 x i16>, ptr %slot
  %r = load <4 x i8>, ptr %slot
  ret <4 x i8> %r
}
"""
SINGLE_STORE = """
define i32 @f(i1 %write) {
  %slot = alloca i32
  br i1 %write, label %set, label %get
set:
  store i32 poison, i32* %slot
  br label %get
get:
  %v = load i32, i32* %slot
  %zero = and i32 %v, 0
  %r = or i32 %zero, 5
  ret i32 %r
}
"""
EVERYTHING = """
target datalayout = "e-n8:16:32:64"
declare void @sink(i32)
declare void @sink8(i8)
define void @f(i8 noundef %x, i32 noundef %y, ptr noundef align 1 dereferenceable(4) %p) {
  %a = alloca float
  %a1 = getelementptr i8, ptr %a, i64 1
  store i8 %x, ptr %a1
  %g = load float, ptr %a
  %partial = bitcast float %g to i32
  %masked = and i32 %partial, 65280
  call void @sink(i32 %masked)
  %b = alloca float
  store i32 %y, ptr %b
  store i8 %x, ptr %b
  %b3 = getelementptr i8, ptr %b, i64 3
  store i8 %x, ptr %b3
  %b1 = getelementptr i8, ptr %b, i64 1
  %byte = load i8, ptr %b1
  call void @sink8(i8 %byte)
  %f = load float, ptr %b
  %whole = bitcast float %f to i32
  call void @sink(i32 %whole)
  %c = alloca i32
  call void @llvm.memcpy.p0.p0.i64(ptr %c, ptr %p, i64 4, i1 false)
  %copied = load i32, ptr %c
  store volatile i32 %copied, ptr %p, align 1
  ret void
}
"""
PLAIN = """
define i32 @f(ptr %p) {
  %slot = alloca ptr
  store ptr %p, ptr %slot
  %q = load ptr, ptr %slot
  %v = load i32, ptr %q, align 4
  %r = add nsw i32 %v, 1
  ret i32 %r
}
"""


def faults(text, llvm, **settings):
    return [each.fault for each in judge(Case("sroa", text, settings=settings), llvm).findings]


def miscompile(signature, blame=Blame.LLVM):
    return Verdict.MISCOMPILE, blame, signature


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (WIDENED_POISON, causes.WIDENED_POISON),
        (COPIED_POISON, causes.COPIED_POISON),
        (CAST_POISON, causes.CAST_POISON),
    ],
    ids=["widening", "copy", "bitcast"],
)
def test_llvm_is_judged_even_when_the_model_agrees(llvm, text, cause):
    assert faults(text, llvm) == [miscompile(cause)]


@pytest.mark.parametrize(
    ("body", "signature"),
    [
        (
            "%s = alloca i16  store volatile i8 0, ptr %s  %v = load atomic i16, ptr %s monotonic, align 1"
            "  store i16 %v, ptr %s  %r = load i8, ptr %s  ret i8 %r",
            "data is lost at an atomic access",
        ),
        (
            "%s = alloca <2 x i33>  store <2 x i33> zeroinitializer, ptr %s"
            "  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %s, i64 10, i1 false)  ret i8 0",
            "data is lost from a slot whose type has tail padding",
        ),
        (
            "%s = alloca i8  call void @llvm.lifetime.start.p0(ptr %s)  store i8 poison, ptr %s"
            "  call void @llvm.lifetime.end.p0(ptr %s)  call void @llvm.lifetime.start.p0(ptr %s)"
            "  %r = load i8, ptr %s  ret i8 %r",
            "old contents survive the start of a new lifetime",
        ),
        (
            "%s = alloca <1 x i17>  store <1 x i17> zeroinitializer, ptr %s  store i32 0, ptr %s"
            "  call void @llvm.memcpy.p0.p0.i64(ptr @g, ptr %s, i64 4, i1 false)  ret i8 0",
            "data is lost from a slot whose type has tail padding",
        ),
        (
            "%s = alloca i128  %c = icmp eq ptr %p, null  %either = select i1 %c, ptr %p, ptr %s"
            "  %same = select i1 true, ptr %either, ptr %p  store ptr %same, ptr %either"
            "  %back = load ptr, ptr %s  %v = load atomic i128, ptr %back monotonic, align 1  ret i8 0",
            "an address that is stored through itself escapes unnoticed",
        ),
        (
            "%s = alloca i128  store i128 302231454903657293676545, ptr %s"
            "  %v = load x86_fp80, ptr %s, align 1  store x86_fp80 %v, ptr %p, align 1  ret i8 0",
            "constant folding changes the bits of an x86_fp80",
        ),
    ],
    ids=["atomic", "tail padding", "lifetime", "tail padding to a narrow global", "own address", "x87"],
)
def test_a_fault_is_named_by_what_sets_it_off(llvm, body, signature):
    assert faults(f"@g = global i17 0  define i8 @f(ptr %p) {{ {body} }}", llvm) == [miscompile(signature)]


def test_agreement_counts_as_judged(llvm):
    result = judge(Case("sroa", EVERYTHING), llvm)
    assert (result.verdict, result.stats["referee judged"]) == (Verdict.AGREE, 1)


def test_undefined_input_is_declined_not_blamed(llvm):
    result = judge(
        Case("sroa", "define i64 @f() { %s = alloca i8  %v = load i64, ptr %s  ret i64 %v }"), llvm
    )
    assert (result.verdict, result.stats["referee declined"]) == (Verdict.AGREE, 1)


def test_invalid_input_is_rejected(llvm):
    assert (
        judge(Case("sroa", "define i8 @f() { %a = add i8 %a, 1  ret i8 %a }"), llvm).verdict
        is Verdict.REJECTED
    )


def test_a_counterexample_has_its_arguments(llvm_build):
    with Llvm(llvm_build(16)) as old:
        result = judge(Case("sroa", SINGLE_STORE), old)
    assert result.fault == miscompile("poison reaches a value that was not poison")
    assert result.witness == {"function": "f", "arguments": ["i1 false"]}
    assert "i32 5" in result.detail


def test_known_bugs(suites, llvm_build):
    folder = suites.parent / "known-bugs"
    rows = [line.split("\t") for line in (folder / "EXPECTED.tsv").read_text().splitlines()]
    for file, _, version, _, verdict, _ in (row for row in rows if row[1] == "sroa"):
        with Llvm(None if version == "embedded" else llvm_build(version)) as build:
            result = judge(Case("sroa", (folder / file).read_text()), build)
        assert (result.verdict, result.blame) == (verdict, None if verdict == "agree" else Blame.LLVM), file


@pytest.mark.parametrize(
    ("name", "signature"),
    [
        ("sext", "wrong value from sext"),
        ("shift", "wrong value from lshr"),
        ("mask", "wrong value from and"),
        ("nsw", "new poison from shl nsw"),
        ("exact", "new poison from lshr exact"),
        ("volatile", "volatile or atomic accesses changed"),
        ("alignment", "undefined behaviour: misaligned load"),
        ("undef", "poison reaches a value that was not poison"),
    ],
)
def test_each_corruption_has_its_own_signature(llvm_build, tmp_path, name, signature):
    with corrupted_build(llvm_build(19), CORRUPTIONS[name], tmp_path) as corrupted:
        assert miscompile(signature) in faults(EVERYTHING, corrupted)


def test_widened_poison_hides_no_other_miscompile(llvm_build, tmp_path):
    """The wrong value comes after the poison, in the same run of the same function."""
    text = (
        WIDENED_POISON.replace("ret i32 %r", "call void @sink(i32 %r)\n  ret i32 41")
        + "declare void @sink(i32)"
    )
    with corrupted_build(llvm_build(19), "s/ret i32 41/ret i32 42/", tmp_path) as corrupted:
        assert faults(text, corrupted) == [miscompile("wrong value"), miscompile(causes.WIDENED_POISON)]


def test_a_campaign_catches_and_reduces_a_corruption(llvm_build, tmp_path):
    build = llvm_build(19)
    with corrupted_build(build, CORRUPTIONS["volatile"], tmp_path) as corrupted, Llvm(build) as real:
        _, case, finding = first_catch(corrupted, real, seed=1)
        assert reduced_size(case, finding, corrupted) <= 15


def test_output_that_does_not_verify(llvm_build, tmp_path):
    with corrupted_build(llvm_build(19), "s/add nsw i32 %v/add nsw i32 %r/", tmp_path) as corrupted:
        assert judge(Case("sroa", PLAIN), corrupted).verdict is Verdict.INVALID_OUTPUT


@pytest.mark.parametrize(
    ("damage", "fault"),
    [
        (lambda load: setattr(load, "name", "renamed"), None),
        (
            lambda load: setattr(load, "align", 1),
            (Verdict.MISMATCH, Blame.UNKNOWN, "load differs in its alignment"),
        ),
        (
            lambda load: setattr(load.next, "flags", frozenset()),
            (Verdict.MISMATCH, Blame.UNKNOWN, "add differs in its flags"),
        ),
        (
            lambda load: load.metadata.update({"invariant.load": MDNode()}),
            (Verdict.MISMATCH, Blame.UNKNOWN, "load differs in its metadata"),
        ),
        (lambda load: setattr(load.next, "opcode", "sub"), miscompile("wrong value from sub", Blame.MODEL)),
        (lambda load: load.unlink().insert_after(load.uses[0][0]), (Verdict.INVALID_OUTPUT, Blame.MODEL)),
        (lambda load: load.operands[9], (Verdict.CRASH, Blame.MODEL)),
    ],
    ids=["name", "alignment", "flag", "metadata", "value", "dominance", "exception"],
)
def test_a_fault_in_the_model(llvm, monkeypatch, damage, fault):
    real = model.run_sroa

    def damaged(module, **options):
        real(module, **options)
        damage(next(each for each in module.instructions() if isinstance(each, Load)))

    monkeypatch.setattr(model, "run_sroa", damaged)
    found = faults(PLAIN, llvm, mode="modify-cfg")
    assert [each[: len(fault)] for each in found] == ([fault] if fault else [])


MODULE = """%T = type { i8 }
%U = type { i8 }
define i8 @f(ptr %p, ptr %q) #0 {
top:
  %a = load i8, ptr %p, align 1, !tag !0
  %b = load i8, ptr %q, align 1, !tag !1
  %c = alloca %T, align 1
  %d = sub i8 %a, %b
  ret i8 %d
}
attributes #0 = { cold }
!0 = !{!"%a"}
!1 = !{!0, !2}
!2 = !{i8 1}
"""


def test_renaming_ignores_local_names_and_numbering():
    swapped = {"%p": "%q", "%q": "%p", "%d": "%7", "top": "start", "!0": "!2", "!2": "!0"}
    assert is_renaming(MODULE, re.sub("|".join(swapped), lambda found: swapped[found[0]], MODULE))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("i8 %a, %b", "i8 %b, %a"),
        ("ptr %q, align", "ptr %p, align"),
        ("sub", "sub nsw"),
        ("alloca %T", "alloca %U"),
        ("!{i8 1}", "!{i8 2}"),
        ("!tag !1", "!tag !2"),
        ("%a", "%z"),
        ("@f", "@g"),
        ("cold", "hot"),
    ],
)
def test_renaming_ignores_nothing_else(old, new):
    assert not is_renaming(MODULE, MODULE.replace(old, new))


@pytest.mark.parametrize("preserve_cfg", [False, True])
def test_the_way_to_run_sroa_where_pipelines_have_no_names_gives_the_same_output(llvm, preserve_cfg):
    text = """define i8 @f(i1 %c, ptr %p) {
      %slot = alloca i8
      %either = select i1 %c, ptr %slot, ptr %p
      store i8 1, ptr %either
      %held = load i8, ptr %slot
      ret i8 %held
    }"""
    named, unnamed = (
        llvm.call("difftest.checks.sroa.jobs:read_and_run", text, preserve_cfg, may_name)[1]
        for may_name in (True, False)
    )
    assert named == unnamed
    assert ("alloca" in named) == preserve_cfg
