"""Pairs of functions whose verdict follows from the LangRef."""

import pytest

from ci.benchmarks.referee_alive2 import WRONG_BY_THE_LANGREF
from difftest import semantics
from difftest.cli.refines import judge_pairs
from difftest.ir import parse_module
from difftest.ir.errors import InputError
from difftest.semantics import Outcome

DECLARATIONS = """
@g = global i32 0
declare void @use(i32)
declare void @escape(ptr)
declare void @peek(ptr readonly captures(none))
declare void @other()
declare <2 x i32> @llvm.masked.load.v2i32.p0(ptr, <2 x i1>, <2 x i32>)
declare void @llvm.assume(i1)
declare i32 @pure(i32) memory(none) willreturn nounwind
declare i32 @getchar()
declare i32 @llvm.mystery(i32)
declare ptr @malloc(i64)
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
define i32 @twice(i32 %n) { %r = shl i32 %n, 1  ret i32 %r }
"""
SLOT = "%s = alloca i32, align 4  "
RESULT = "  ret i32 %r"
ZERO = "  ret i32 0"

# In each, the first is strictly less defined than the second: that refines it, and not the other way round.
ONE_WAY = {
    "pure call": ("%r = call i32 @pure(i32 1)" + ZERO, ZERO),
    "poison": ("ret i32 poison", "ret i32 undef"),
    "undef": ("ret i32 undef", "ret i32 7"),
    "undef bits": ("%r = and i32 undef, 6" + RESULT, "ret i32 4"),
    "nsw": ("%r = add nsw i32 %x, 1" + RESULT, "%r = add i32 %x, 1" + RESULT),
    "exact": ("%r = lshr exact i32 %x, 1" + RESULT, "%r = lshr i32 %x, 1" + RESULT),
    "poison argument": ("%r = and i32 %x, 0" + RESULT, ZERO),
    "assumption": (
        'call void @llvm.assume(i1 true) ["noundef"(i32 %x)]  ret i32 %x',
        "%r = freeze i32 %x" + RESULT,
    ),
    "freeze": ("ret i32 %x", "%r = freeze i32 %x" + RESULT),
    "division": ("%q = udiv i32 1, %x" + ZERO, ZERO),
    "uninitialised": (SLOT + "%r = load i32, ptr %s" + RESULT, ZERO),
    "alignment": ("%r = load i32, ptr %p, align 8" + RESULT, "%r = load i32, ptr %p, align 1" + RESULT),
    "speculated load": ("%v = load i64, ptr %p" + ZERO, ZERO),
    "range": ("%r = load i32, ptr %p, !range !{i32 0, i32 5}" + RESULT, "%r = load i32, ptr %p" + RESULT),
    "inbounds": (
        "%q = getelementptr inbounds i8, ptr @g, i64 9  store ptr %q, ptr %p" + ZERO,
        "%q = getelementptr i8, ptr @g, i64 9  store ptr %q, ptr %p" + ZERO,
    ),
    "high bits": (
        SLOT + "store i3 -1, ptr %s  %b = load i8, ptr %s  %r = zext i8 %b to i32" + RESULT,
        "ret i32 7",
    ),
    "poison lane": (
        "%v = bitcast <2 x i16> <i16 1, i16 poison> to i32  store i32 %v, ptr @g" + ZERO,
        "store <2 x i16> <i16 1, i16 poison>, ptr @g" + ZERO,
    ),
    "nnan": (
        "%f = bitcast i32 %x to float  %c = fcmp nnan uno float %f, %f  %r = zext i1 %c to i32" + RESULT,
        "%f = bitcast i32 %x to float  %c = fcmp uno float %f, %f  %r = zext i1 %c to i32" + RESULT,
    ),
    "new lifetime": (
        SLOT + "call void @llvm.lifetime.start.p0(ptr %s)  store i32 1, ptr %s"
        "  call void @llvm.lifetime.end.p0(ptr %s)  call void @llvm.lifetime.start.p0(ptr %s)"
        "  %r = load i32, ptr %s" + RESULT,
        "ret i32 1",
    ),
}
EQUAL = {
    "inlining": ("%r = call i32 @twice(i32 %x)" + RESULT, "%r = mul i32 %x, 2" + RESULT),
    "masked load": (
        "%v = call <2 x i32> @llvm.masked.load.v2i32.p0(ptr @g, <2 x i1> <i1 1, i1 0>, <2 x i32> undef)"
        "  %r = extractelement <2 x i32> %v, i32 0" + RESULT,
        "%r = load i32, ptr @g" + RESULT,
    ),
    "constant shuffle": (
        "ret i32 extractelement (<1 x i32> shufflevector"
        " (<1 x i32> <i32 4>, <1 x i32> <i32 5>, <1 x i32> <i32 1>), i32 0)",
        "ret i32 5",
    ),
    "unused allocation": ("%q = call ptr @malloc(i64 1)" + ZERO, ZERO),
    "endless loop": ("br label %l  l: br label %l", "br label %l  l: br label %m  m: br label %l"),
    "another slot before": (
        SLOT + "call void @escape(ptr %s)" + ZERO,
        "%t = alloca i64  " + SLOT + "call void @escape(ptr %s)" + ZERO,
    ),
    "address round trip": (
        SLOT + "store i32 %x, ptr %s  %i = ptrtoint ptr %s to i64  %q = inttoptr i64 %i to ptr"
        "  %r = load i32, ptr %q" + RESULT,
        "ret i32 %x",
    ),
    "read-only escape": (
        SLOT + "store i32 3, ptr %s  call void @peek(ptr %s)  %r = load i32, ptr %s" + RESULT,
        SLOT + "store i32 3, ptr %s  call void @peek(ptr %s)  ret i32 3",
    ),
    "huge slot": (
        "%s = alloca [5000000000 x i8]  %q = getelementptr i8, ptr %s, i64 4294967294"
        "  store i32 %x, ptr %q, align 1  %r = load i32, ptr %q, align 1" + RESULT,
        "ret i32 %x",
    ),
}
DIFFERENT = {
    "rare input": ("%c = icmp eq i32 %x, 123456  %r = zext i1 %c to i32" + RESULT, ZERO),
    "lost store": ("store i32 1, ptr @g" + ZERO, ZERO),
    "lost call": ("call void @other()" + ZERO, ZERO),
    "argument": ("call void @use(i32 1)" + ZERO, "call void @use(i32 2)" + ZERO),
    "order of calls": (
        "call void @other()  call void @use(i32 1)" + ZERO,
        "call void @use(i32 1)  call void @other()" + ZERO,
    ),
    "store sunk past a call": (
        "store i32 1, ptr @g  call void @other()" + ZERO,
        "call void @other()  store i32 1, ptr @g" + ZERO,
    ),
    "volatile": (SLOT + "store volatile i32 1, ptr %s" + ZERO, SLOT + "store i32 1, ptr %s" + ZERO),
    "volatile memset": (
        "call void @llvm.memset.p0.i64(ptr @g, i8 0, i64 4, i1 true)" + ZERO,
        "call void @llvm.memset.p0.i64(ptr @g, i8 0, i64 4, i1 false)" + ZERO,
    ),
    "what a callee reads": (
        SLOT + "store i32 1, ptr %s  call void @peek(ptr %s)" + ZERO,
        SLOT + "store i32 2, ptr %s  call void @peek(ptr %s)" + ZERO,
    ),
    "what a later callee writes": (
        SLOT
        + "call void @escape(ptr %s)  store i32 3, ptr %s  call void @other()  %r = load i32, ptr %s"
        + RESULT,
        SLOT + "call void @escape(ptr %s)  store i32 3, ptr %s  call void @other()  ret i32 3",
    ),
    "aliased arguments": (
        "store i32 1, ptr %p  store i32 2, ptr %p2  %r = load i32, ptr %p" + RESULT,
        "store i32 1, ptr %p  store i32 2, ptr %p2  ret i32 1",
    ),
}
# Each is a correct transformation that the referee has no way to follow.
BEYOND = {
    "library": ("%n = call i32 @getchar()  %r = lshr i32 %n, 31" + RESULT, "%n = call i32 @getchar()" + ZERO),
    "reassociation": (
        "%f = sitofp i32 %x to float  %a = fadd reassoc float %f, 0x4415AF1D80000000"
        "  %b = fadd reassoc float %a, 0xC415AF1D80000000"
        "  %b2 = fadd float %b, 0.5  %r = bitcast float %b2 to i32" + RESULT,
        "%f = sitofp i32 %x to float  %b = fadd float %f, 0.25  %r = bitcast float %b to i32" + RESULT,
    ),
    "out of bounds": (SLOT + "%v = load i64, ptr %s, align 4" + ZERO, ZERO),
    "unknown intrinsic": ("%r = call i32 @llvm.mystery(i32 %x)" + RESULT, "ret i32 %x"),
    "unknown intrinsic on one path of the target": (
        ZERO,
        "%y = freeze i32 %x  %c = icmp eq i32 %y, 9  br i1 %c, label %a, label %b "
        + "a: %r = call i32 @llvm.mystery(i32 %x)"
        + RESULT
        + " b: "
        + ZERO,
    ),
    "unknown metadata gained": (
        "%r = load i32, ptr %p" + RESULT,
        "%r = load i32, ptr %p, !mystery !{}" + RESULT,
    ),
}


@pytest.fixture(autouse=True)
def fewer_inputs(monkeypatch):
    monkeypatch.setattr(semantics, "THOROUGH", semantics.Effort(least=1, tries=80, steps=5000))


def overall(judgements):
    return min((each.outcome for each in judgements), key=list(Outcome).index, default=Outcome.UNDECIDED)


def outcome(source, target, layout="e"):
    functions = (
        f"define i32 @{name}(i32 %x, ptr %p, ptr %p2) {{ {body} }}"
        for name, body in (("src", source), ("tgt", target))
    )
    metadata = "!0 = distinct !{!0, !1}\n!1 = distinct !{!1}"
    text = "\n".join([f'target datalayout = "{layout}"', DECLARATIONS, *functions, metadata])
    return overall(judge_pairs(parse_module(text)))


@pytest.mark.parametrize("name", ONE_WAY)
def test_refinement_goes_one_way(name):
    loose, strict = ONE_WAY[name]
    assert outcome(loose, strict) is Outcome.TESTED
    assert outcome(strict, loose) is Outcome.REFUTED


@pytest.mark.parametrize("name", EQUAL)
def test_equal_behaviour(name):
    assert outcome(*EQUAL[name]) is outcome(*reversed(EQUAL[name])) is Outcome.TESTED


@pytest.mark.parametrize("name", DIFFERENT)
def test_different_behaviour(name):
    assert outcome(*DIFFERENT[name]) is outcome(*reversed(DIFFERENT[name])) is Outcome.REFUTED


@pytest.mark.parametrize("name", BEYOND)
def test_declines_rather_than_guess(name):
    assert outcome(*BEYOND[name]) is Outcome.UNDECIDED


@pytest.mark.parametrize(("layout", "right", "wrong"), [("e", 4, 1), ("E", 1, 4)])
def test_byte_order(layout, right, wrong):
    source = SLOT + "store i32 16909060, ptr %s  %b = load i8, ptr %s  %r = zext i8 %b to i32" + RESULT
    assert outcome(source, f"ret i32 {right}", layout) is Outcome.TESTED
    assert outcome(source, f"ret i32 {wrong}", layout) is Outcome.REFUTED


def test_a_function_of_many_blocks_is_judged():
    chain = "".join(f"br label %b{n}\nb{n}: " for n in range(21_000))
    assert outcome(chain + ZERO, "ret i32 1") is Outcome.REFUTED


def test_says_which_blocks_ran():
    text = "define void @f() { a: br i1 true, label %b, label %c  b: ret void  c: ret void }"
    (judgement,) = semantics.Referee(parse_module(text), semantics.QUICK).judge(parse_module(text))
    assert (judgement.blocks_run, judgement.blocks_missed) == (["a", "b"], ["c"])


def test_alive2_suite(suites):
    rows = [line.split("\t") for line in (suites / "alive2" / "VERDICTS.tsv").read_text().splitlines()[1:]]
    outcomes = {"refines": [], "does-not-refine": []}
    for file, expected in rows:
        try:
            found = overall(judge_pairs(parse_module((suites / "alive2" / file).read_text())))
        except InputError:
            found = Outcome.UNDECIDED
        is_disputed = file.removeprefix("alive-tv/").partition(".")[0] in WRONG_BY_THE_LANGREF
        assert is_disputed or (expected, found) != ("refines", Outcome.REFUTED), file
        outcomes[expected].append(found)
    right, wrong = outcomes.values()
    assert right.count(Outcome.TESTED) >= 0.85 * len(right)
    assert wrong.count(Outcome.REFUTED) >= 0.8 * len(wrong)


@pytest.mark.parametrize("layout", ["e", "E"])
@pytest.mark.parametrize(("claimed", "expected"), [(19_999, Outcome.TESTED), (19_998, Outcome.REFUTED)])
def test_a_large_table_is_read_only_where_it_is_needed(layout, claimed, expected):
    rows = ", ".join(f"i16 {n}" for n in range(20_000))
    text = f"""target datalayout = "{layout}"
    @table = constant {{ [4000000 x i8], [20000 x i16] }}
        {{ [4000000 x i8] zeroinitializer, [20000 x i16] [{rows}] }}
    define i16 @src() {{ %r = load i16, ptr getelementptr (i8, ptr @table, i64 4039998)  ret i16 %r }}
    define i16 @tgt() {{ ret i16 {claimed} }}"""
    assert overall(judge_pairs(parse_module(text))) is expected
