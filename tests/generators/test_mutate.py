import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from difftest.checks.vplan import driver as vplan
from difftest.ir import parse_module, print_module
from difftest.ir.choices import ByteChoices, SeedChoices
from generators.mutate import MUTATIONS, mutate
from generators.mutate.subject import NotApplicable, Subject
from generators.sroa import generate
from generators.vplan import mutation as loops

SAMPLE = """
target datalayout = "e-n8:16:32:64"
%pair = type { i32, float }
@table = global [2 x i32] [i32 1, i32 2]

define i32 @sum(ptr %in, ptr %out, i64 %count, float %scale) {
entry:
  %slot = alloca %pair
  %weight = getelementptr inbounds %pair, ptr %slot, i64 0, i32 1
  store i32 0, ptr %slot
  store float %scale, ptr %weight
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i16, ptr %in, i64 %i
  %narrow = load i16, ptr %at
  %wide = sext i16 %narrow to i32
  %old = load i32, ptr %slot, !range !0
  %new = add nsw i32 %old, %wide
  store i32 %new, ptr %slot
  %next = add nuw i64 %i, 1
  %again = icmp ult i64 %next, %count
  br i1 %again, label %loop, label %done
done:
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %slot, i64 8, i1 false)
  %lanes = insertelement <2 x i32> <i32 1, i32 2>, i32 %new, i64 0
  %swapped = shufflevector <2 x i32> %lanes, <2 x i32> poison, <2 x i32> <i32 1, i32 0>
  %size = call float @llvm.fabs.f32(float %scale)
  %result = call i32 @twice(i32 %new)
  ret i32 %result
}

define i32 @twice(i32 %x) {
  %y = shl i32 %x, 1
  ret i32 %y
}

declare float @llvm.fabs.f32(float)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
!0 = !{i32 0, i32 100}
"""

DELICATE = """
declare void @error(ptr swifterror)
declare i32 @may_throw(i32)
declare i32 @personality(...)
declare i32 @llvm.ctlz.i32(i32, i1 immarg)

define i32 @tail(i32 %x) {
  %r = musttail call i32 @may_throw(i32 %x)
  ret i32 %r
}

define i32 @unwinds(i32 %x) personality ptr @personality {
entry:
  %e = alloca swifterror ptr
  store ptr null, ptr %e
  call void @error(ptr swifterror %e)
  %z = call i32 @llvm.ctlz.i32(i32 %x, i1 true)
  %r = invoke i32 @may_throw(i32 %z) to label %done unwind label %pad
pad:
  %caught = landingpad { ptr, i32 } cleanup
  switch i32 %x, label %done [ i32 1, label %done ]
done:
  %v = phi i32 [ %r, %entry ], [ %z, %pad ], [ %z, %pad ]
  ret i32 %v
}
"""

KERNEL = """
target triple = "spirv64-unknown-unknown"
define spir_kernel void @k(ptr addrspace(1) %p, i32 %x) {
  %at = getelementptr i32, ptr addrspace(1) %p, i64 1
  %v = load i32, ptr addrspace(1) %at
  %w = add i32 %v, %x
  store i32 %w, ptr addrspace(1) %p
  ret void
}
"""


def mutant(text, choices, donor=SAMPLE):
    module = parse_module(text)
    mutate(module, choices, parse_module(donor))
    return print_module(module)


@pytest.mark.parametrize("mutation", [mutation for _, mutation in MUTATIONS], ids=lambda it: it.__name__)
def test_each_mutation_changes_a_module_and_keeps_it_valid(llvm, mutation):
    original, results = llvm.normalize(SAMPLE), set()
    for seed in range(12):
        module = parse_module(SAMPLE)
        with contextlib.suppress(NotApplicable):
            mutation(Subject(module, module.definitions[0], SeedChoices(seed), None))
        results.add(llvm.normalize(print_module(module)))
    assert results - {original}


@pytest.mark.parametrize(
    "text", [DELICATE, "", "@g = external global i8"], ids=["delicate", "empty", "no code"]
)
def test_awkward_modules_stay_valid(llvm, text):
    results = {llvm.normalize(mutant(text, SeedChoices(seed))) for seed in range(80)}
    assert len(results) > 20


def test_mutants_of_mutants_stay_valid(llvm):
    for seed in range(12):
        text = generate(SeedChoices(seed)).data
        for generation in range(4):
            text = mutant(text, SeedChoices(seed, generation), generate(SeedChoices(generation)).data)
        assert "define" in llvm.normalize(text)


@given(st.binary(max_size=60))
def test_any_bytes_give_a_valid_mutant(llvm, data):
    assert "define" in llvm.normalize(mutant(SAMPLE, ByteChoices(data)))


def test_the_donor_is_left_alone_and_a_seed_fixes_the_mutant():
    donor = parse_module(SAMPLE)
    before = print_module(donor)
    for seed in range(40):
        module = parse_module(DELICATE)
        mutate(module, SeedChoices(seed), donor)
        assert print_module(module) == mutant(DELICATE, SeedChoices(seed))
    assert print_module(donor) == before


def test_a_kernel_keeps_its_triple_and_ordinary_types():
    for seed in range(100):
        module = parse_module(mutant(KERNEL, SeedChoices(seed)))
        assert module.triple == "spirv64-unknown-unknown"
        assert not any(
            it.opcode == "addrspacecast" or it.type.text == "x86_fp80" for it in module.instructions()
        )


def test_unrelated_functions_of_a_long_file_are_dropped():
    text = SAMPLE + "".join(f"define i8 @other{index}(i8 %x) {{ ret i8 %x }}\n" for index in range(20))
    assert len(parse_module(mutant(text, SeedChoices(1))).definitions) <= 2


LOOP = """
define i32 @dot(ptr noalias %in, ptr noalias %out, i64 %count) "target-cpu"="skylake" {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %total, %loop ]
  %from = getelementptr inbounds i16, ptr %in, i64 %i
  %narrow = load i16, ptr %from
  %wide = sext i16 %narrow to i32
  %square = mul i32 %wide, %wide
  %total = add i32 %sum, %square
  %to = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %square, ptr %to
  %next = add nuw i64 %i, 1
  %again = icmp ult i64 %next, %count
  br i1 %again, label %loop, label %done
done:
  ret i32 %total
}
"""


def test_a_loops_counter_and_its_carried_values_are_told_apart():
    (function,) = parse_module(LOOP).definitions
    assert {value.name for value in loops.counting(function)} == {"i", "next", "again", ""}
    assert {value.name for value in loops.carried(function)} == {"sum", "total"}


def test_mutants_of_a_loop_go_to_other_machines_and_mostly_stay_vectorisable(llvm):
    texts = [vplan.prepare(llvm, mutant(LOOP, SeedChoices(seed), LOOP)) for seed in range(30)]
    outputs = [vplan.vectorize(llvm, text, ["-force-vector-width=4"]).after for text in texts]
    assert len({parse_module(text).triple for text in texts}) >= 5
    assert not any("skylake" in text for text in texts if "aarch64" in text)
    assert sum("vector.body" in output for output in outputs) >= 21
