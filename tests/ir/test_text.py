import subprocess
import sys

import pytest

from difftest.ir import ParseError, parse_module, print_module
from difftest.ir.limits import MAX_NESTING
from difftest.ir.types import I32

EVERYTHING = r"""
source_filename = "caf\C3\A9.c"
target datalayout = "e-p:64:64-p3:32:32-A5"
module asm "nop"
%pair = type { i8, %"a b" }
%"a b" = type <{ half, [2 x ptr addrspace(3)] }>
%0 = type opaque
$any = comdat largest
@early = global ptr getelementptr inbounds (%pair, ptr @late, i64 0, i32 1)
@late = internal thread_local(localexec) unnamed_addr constant %pair zeroinitializer, section "s", align 16
@0 = weak global [3 x i8] c"a\00\FF", comdat($any), !custom !0
@floats = global { float, double, bfloat, x86_fp80, fp128 } { float 0x36A0000000000000, double 1.5,
  bfloat 0xR7FC1, x86_fp80 0xK3FFF8000000000000000, fp128 0xL00000000000000013FFF000000000000 }
@label = global ptr blockaddress(@f, %last)
@hidden = external hidden global %0
@same = alias %pair, ptr @late
declare i32 @personality(...)
declare fastcc void @quick()
declare noundef i32 @callee(ptr byval(%pair) align 4 captures(none), i32 range(i32 0, 9), ...) #0

define i32 @f(ptr %p, <2 x i4> %v, i1) personality ptr @personality {
  %slot = alloca inalloca %pair, i64 2, align 8, addrspace(5)
  %old = atomicrmw volatile umax ptr %p, i32 1 syncscope("wave") acq_rel
  %swap = cmpxchg weak ptr %p, i32 %old, i32 2 release monotonic
  %lanes = shufflevector <2 x i4> %v, <2 x i4> splat (i4 -1), <3 x i32> <i32 3, i32 poison, i32 0>
  %sum = fadd fast float 1.0, -0.0, !fpmath !{float 2.5}
  %r = invoke i32 (ptr, i32, ...) @callee(ptr byval(%pair) %p, i32 1, i8 2) [ "deopt"(i1 %0) ]
    to label %loop unwind label %pad
loop:
  %i = phi i32 [ %r, %1 ], [ %next, %loop ]
  %next = add nuw nsw i32 %i, u0xFF
  switch i32 %next, label %loop [ i32 -1, label %last ]
pad:
  %caught = landingpad { ptr, i32 } cleanup catch ptr null filter [0 x ptr] zeroinitializer
  resume { ptr, i32 } %caught
last:
  call void asm sideeffect "# \22", "~{memory}"()
  %counted = call i32 @llvm.ctpop.i32(i32 %next)
  ret i32 %counted
}
attributes #0 = { nounwind alignstack=16 memory(read, argmem: readwrite) "key"="a\22b" }
!named = !{!0, !1}
!0 = distinct !{!0, !"text", null, i32 7, !2}
!1 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed, flags: DIFlagPublic | DIFlagArtificial)
!2 = !DIExpression(DW_OP_constu, 4, DW_OP_stack_value)
"""


def test_llvm_reads_the_printed_module_as_it_reads_the_source(llvm):
    assert llvm.normalize(print_module(parse_module(EVERYTHING))) == llvm.normalize(EVERYTHING)


def test_printing_is_a_fixed_point():
    once = print_module(parse_module(EVERYTHING))
    assert print_module(parse_module(once)) == once


@pytest.mark.parametrize("suite", ["Assembler", "Feature", "SROA"])
def test_llvms_own_tests_survive_a_round_trip(llvm, suites, suite):
    for file in sorted((suites / "llvm" / suite).glob("*.ll"))[::4]:
        text = llvm.normalize(file.read_text())
        assert llvm.normalize(print_module(parse_module(text))) == llvm.normalize(text), file.name


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("define void @f() {\n  ret i32 %x\n}", "t.ll:2:11: %x is never defined"),
        (
            "define void @f(i8 %x) {\n  ret i32 %x\n}",
            "t.ll:2:11: this value has type i8, where i32 is expected",
        ),
        ("define void @f() {\n  %x = add i8 1,", "t.ll:2:17: expected an integer, found the end of the file"),
        ("@g = global %T zeroinitializer", "t.ll:1:13: type %T is never defined"),
        ("@g = global i8 0\n@g = global i8 1", "t.ll:2:1: @g is defined twice"),
        ('source_filename = "open', "t.ll:1:19: this string is never closed"),
        ("!0 = !{!1}", "t.ll:1:8: !1 is never defined"),
        ("%T = type { %T }", "t.ll:1:1: this type contains itself"),
        ('target datalayout = "p:x"', "t.ll:1:21: malformed data layout"),
    ],
)
def test_errors_name_the_place(text, message):
    with pytest.raises(ParseError) as raised:
        parse_module(text, "t.ll")
    assert str(raised.value).startswith(message)


@pytest.mark.parametrize("order", [1, -1])
def test_depth_reached_through_names_is_limited_too(order):
    chain = ["%t0 = type { i8 }"] + [f"%t{n + 1} = type {{ %t{n} }}" for n in range(MAX_NESTING + 5)]
    with pytest.raises(ParseError, match="nested more than"):
        parse_module("\n".join(chain[::order]))


def test_repeated_names_are_made_unique_when_printed():
    module = parse_module("define i32 @f(i32 %a, i32 %b, i32 %a1) {\n  ret i32 %b\n}")
    module.functions[0].arguments[1].name = "a"
    assert "(i32 %a, i32 %a2, i32 %a1)" in print_module(module)


def test_typed_pointers_are_read_as_opaque():
    (variable,) = parse_module("@g = global i32 (i8*)* addrspace(2)* null").variables
    assert str(variable.value_type) == "ptr addrspace(2)"


def test_use_lists_have_llvms_order(llvm):
    """LLVM prints a block's predecessors in use-list order."""
    text = """define void @f(i1 %c) {
      a: br i1 %c, label %x, label %b
      b: br label %x
      x: br label %y
      y: br label %x
    }"""
    block = parse_module(text).functions[0].blocks[2]
    listed = ", ".join(f"%{predecessor.name}" for predecessor in block.predecessors)
    assert f"; preds = {listed}\n" in llvm.normalize(text)


def test_resolving_a_forward_reference_reverses_its_uses():
    text = """define i32 @f() {
      a: br label %c
      b: %first = add i32 %x, 1
         %second = add i32 %x, 2
         ret i32 0
      c: %x = add i32 1, 1
         %third = add i32 %x, 3
         br label %b
    }"""
    x = parse_module(text).functions[0].blocks[2].first
    assert x.type is I32
    assert [user.name for user in x.users] == ["third", "first", "second"]


def test_a_program_that_only_imports_the_parser_gets_its_error_for_deep_nesting():
    program = "from difftest.ir import parse_module; parse_module('@g = external global ' + '{' * 300)"
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=False)
    assert done.stderr.endswith("nested more than 200 deep\n")
