from itertools import product

import pytest

from difftest.checks.judge import judge
from difftest.ir.case import Case

STEPS = (
    "add",
    "add nsw",
    "sub nsw",
    "mul",
    "mul nsw",
    "and",
    "or",
    "xor",
    "shl",
    "lshr",
    "ashr",
    "udiv",
    "urem",
)
LOOP = """
define ptr @f{number}() {{
entry:
  %slot = alloca ptr
  br label %loop
loop:
  %i = phi i8 [ {start}, %entry ], [ %next, %loop ]
  %next = {step} i8 {operands}
  br i1 false, label %loop, label %exit
exit:
  %bits = {use}
  %pointer = inttoptr i8 %bits to ptr
  store ptr %pointer, ptr %slot
  %read = load ptr, ptr %slot, !nonnull !{{}}, !noundef !{{}}
  ret ptr %read
}}
"""


@pytest.mark.parametrize("step", STEPS)
def test_a_counter_proves_a_pointer_non_null_just_when_it_does_for_llvm(llvm, step):
    shapes = product(
        (0, 4, -4), ("%i, 2", "%i, -2", "6, %i"), ("add i8 %i, 1", "xor i8 %i, -128", "and i8 %i, -128")
    )
    text = "".join(
        LOOP.format(number=number, start=start, step=step, operands=operands, use=use)
        for number, (start, operands, use) in enumerate(shapes)
    )
    result = judge(Case("sroa", text, settings={"mode": "preserve-cfg"}), llvm)
    assert result.verdict == "agree", result.detail
