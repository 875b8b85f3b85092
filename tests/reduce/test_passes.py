"""Properties of every pass, on generated modules and on LLVM's own tests."""

from collections import Counter
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from difftest.ir import parse_module, print_module
from difftest.ir.case import Case
from difftest.ir.choices import SeedChoices
from difftest.oracle import LlvmRefusal
from difftest.reduce.order import rank
from difftest.reduce.passes import COARSE, FINE, TIDYING
from difftest.reduce.passes.inlining import inline_functions
from difftest.reduce.passes.opening import opening_with
from difftest.reduce.plan import minimise
from difftest.reduce.search import Search
from generators import spirv, sroa, vplan

PASSES = (*COARSE, *TIDYING, *FINE)
cases = st.builds(
    lambda generate, index: generate(SeedChoices("reduce", index)),
    st.sampled_from([sroa.generate, spirv.generate, vplan.generate]),
    st.integers(0, 10_000),
)


def is_valid(llvm, case):
    try:
        llvm.normalize(case.data)
    except LlvmRefusal:
        return False
    return True


def middle_moves(case):
    for each in PASSES:
        moves = each.moves(case)
        if moves.count and (candidate := moves.make(range(moves.count // 2, moves.count // 2 + 1))):
            yield each, candidate


@settings(max_examples=15)
@given(cases, st.sampled_from(PASSES), st.integers(0, 10_000))
def test_a_move_gives_the_same_candidate_every_time(case, chosen, number):
    moves = chosen.moves(case)
    if moves.count:
        move = range(number % moves.count, number % moves.count + 1)
        assert moves.make(move) == moves.make(move) == chosen.moves(case).make(move)


def test_nearly_all_candidates_are_valid(llvm):
    generators = [sroa.generate, spirv.generate, vplan.generate] * 2
    valid = Counter(
        is_valid(llvm, candidate)
        for index, generate in enumerate(generators)
        for _, candidate in middle_moves(generate(SeedChoices("valid", index)))
    )
    assert valid[True] > 100
    assert valid[False] < valid.total() / 10


def test_passes_cope_with_the_odd_corners_of_the_language(llvm, suites):
    tried = Counter()
    for path in sorted((suites / "llvm" / "Feature").glob("*.ll")):
        if path.stat().st_size < 1500:
            case = Case("", print_module(parse_module(llvm.normalize(path.read_text()))))
            tried.update(each.name for each, _ in middle_moves(case))
    assert len(tried) > len(PASSES) * 3 // 4


@settings(max_examples=6)
@given(cases)
def test_anything_valid_reduces_to_nothing(llvm, case):
    result = minimise(case, lambda candidate: is_valid(llvm, candidate))
    assert (result.data, result.llvm_options) == ("", ())


@settings(max_examples=6)
@given(cases, st.sampled_from([" = load ", "store ", " = getelementptr ", " = phi "]))
def test_the_result_is_interesting_and_a_fixed_point(llvm, case, word):
    def interesting(candidate):
        return word in candidate.data and is_valid(llvm, candidate)

    if interesting(case):
        result = minimise(case, interesting)
        assert interesting(result)
        assert rank(result).instructions <= 3
        assert minimise(result, interesting) == result


def reduced(llvm, text, *words):
    def interesting(case):
        return all(word in case.data for word in words) and is_valid(llvm, case)

    return minimise(Case("", text), interesting).data


def function(head, *lines):
    return f"define {head} {{\nentry:\n" + "".join(f"  {line}\n" for line in lines) + "}\n"


ZERO = "zeroinitializer"
CLUTTERED = """
target datalayout = "E-p:32:32-i64:64-n8:16:32"
%big = type { i64, [10 x [6 x [3 x ptr]]], <4 x half> }
@table = internal constant [3 x i32] [i32 1, i32 2, i32 3], section "rare"
declare i32 @personality(...)
declare fastcc i64 @opaque(i64 noundef, ptr)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define internal i64 @helper(i64 %x) {
  %third = udiv exact i64 %x, 3
  ret i64 %third
}

define i64 @main(ptr noalias %in, i64 %n, <8 x i32> %lanes) #0 personality ptr @personality {
start:
  %slot = alloca %big, align 16
  %field = getelementptr inbounds %big, ptr %slot, i32 0, i32 1, i64 4, i64 2
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %field, ptr %in, i64 12, i1 false)
  switch i64 %n, label %loop [ i64 7, label %done  i64 9, label %call ]
loop:
  %i = phi i64 [ 0, %start ], [ %next, %loop ]
  %next = add nuw i64 %i, 1
  store volatile i64 %i, ptr %slot, !nontemporal !0
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %call
call:
  %part = call i64 @helper(i64 %n)
  %got = invoke fastcc i64 @opaque(i64 %part, ptr @table) to label %done unwind label %pad
pad:
  %caught = landingpad { ptr, i32 } catch ptr @table
  resume { ptr, i32 } %caught
done:
  %mixed = shufflevector <8 x i32> %lanes, <8 x i32> poison, <2 x i32> <i32 5, i32 1>
  %result = bitcast <2 x i32> %mixed to i64
  ret i64 %result
}
attributes #0 = { nounwind "target-features"="+one,+two,+three" }
!0 = !{i32 1}
"""


@pytest.mark.parametrize(
    ("words", "minimum"),
    [
        (
            ["alloca", "call void @llvm.memcpy"],
            "declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)\n\n"
            + function(
                "void @f()",
                "%v1 = alloca i8",
                "call void @llvm.memcpy.p0.p0.i64(ptr %v1, ptr %v1, i64 0, i1 false)",
                "ret void",
            ),
        ),
        (["volatile"], function("void @f(ptr %a)", "store volatile i8 0, ptr %a", "ret void")),
        (["udiv exact"], function("void @f()", "%v1 = udiv exact i8 0, 1", "ret void")),
        (
            ["shufflevector"],
            function(
                "void @f()",
                f"%v1 = shufflevector <2 x i8> {ZERO}, <2 x i8> {ZERO}, <2 x i32> {ZERO}",
                "ret void",
            ),
        ),
        (
            ["+two", "p:32"],
            'target datalayout = "p:32:32"\n\ndeclare void @f() #0\n\n'
            'attributes #0 = { "target-features"="+two" }\n',
        ),
    ],
)
def test_exact_minimum(llvm, words, minimum):
    assert reduced(llvm, CLUTTERED, *words) == minimum


def test_inlining_leaves_valid_ir_with_no_call(llvm):
    inlined = inline_functions.moves(Case("", CLUTTERED)).make(range(1))
    assert "call i64 @helper" not in inlined.data
    assert "udiv exact i64 %n, 3" in llvm.normalize(inlined.data)


def test_a_function_of_a_thousand_blocks(llvm):
    blocks = "".join(f"b{n}:\n  br i1 %c, label %b{n + 1}, label %end\n" for n in range(1000))
    text = (
        f"define void @f(i1 %c) {{\n{blocks}b1000:\n  fence seq_cst\n  br label %end\nend:\n  ret void\n}}\n"
    )
    assert reduced(llvm, text, "fence") == "define void @f() {\nentry:\n  fence seq_cst\n  ret void\n}\n"


def test_a_fault_that_needs_an_unread_counter_is_still_reduced():
    text = """define void @f(ptr %p, i1 %again) nounwind {
      br label %loop
    loop:
      %unread = phi i16 [ 0, %0 ], [ %next, %loop ]
      %next = mul i16 %unread, 3
      store i32 1, ptr %p
      br i1 %again, label %loop, label %done
    done:
      ret void
    }"""
    result = minimise(Case("", text), lambda case: "phi" in case.data and "mul" in case.data).data
    assert "store" not in result
    assert "nounwind" not in result


def test_the_opening_cuts_text_whatever_its_functions_have(llvm):
    text = llvm.normalize(
        """$one = comdat any
        @other = alias void (), ptr @one
        define linkonce_odr void @one() comdat personality ptr null !dbg !2 {
          ret void, !dbg !3
        }
        define internal void @"needs (more)"() {
          call void @other()
          fence acquire
          ret void
        }
        define private void @bystander() prefix i8 1 {
          ret void
        }
        !llvm.dbg.cu = !{!0}
        !llvm.module.flags = !{!4}
        !0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: FullDebug)
        !1 = !DIFile(filename: "a.c", directory: "")
        !2 = distinct !DISubprogram(name: "one", file: !1, unit: !0, spFlags: DISPFlagDefinition)
        !3 = !DILocation(line: 1, scope: !2)
        !4 = !{i32 2, !"Debug Info Version", i32 3}"""
    )
    debug_info, bodies = opening_with(partial(llvm.call, "difftest.oracle.embedded.passes:simplified"))
    with Search(Case("", text), lambda case: "fence" in case.data) as search:
        search.run([bodies, debug_info])
    assert search.best.data.count("define ") == 1
    assert (
        "@one" not in search.best.data
        and "bystander" not in search.best.data
        and "!DI" not in search.best.data
    )
