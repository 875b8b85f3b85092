"""Phis in tangled control flow, which generated cases seldom have."""

import random

import pytest

from ci.faults import Fault
from difftest.checks.sroa.driver import transform
from difftest.ir import parse_module, print_module
from difftest.models.sroa import phi_placement, run_sroa

SLOTS = 4
TWO_JOINS = """
declare void @use(i32)
define i32 @two_joins(i32 %x, i1 %c) {
  %a = alloca i32
  store i32 0, ptr %a
  switch i32 %x, label %top [i32 1, label %left  i32 2, label %right]
top:
  br label %middle
middle:
  store i32 1, ptr %a
  br label %bottom
bottom:
  br i1 %c, label %left, label %right
left:
  %l = load i32, ptr %a
  ret i32 %l
right:
  %r = load i32, ptr %a
  ret i32 %r
}
"""


def tangle(seed):
    choices = random.Random(seed)
    count = choices.randrange(2, 25)
    lines = [f"define void @f{seed}(i32 %x) {{", *(f"%a{slot} = alloca i32" for slot in range(SLOTS))]
    lines.append("br label %b0")
    for block in range(count):
        lines.append(f"b{block}:")
        if choices.random() < 0.5:
            lines.append(f"store i32 {block}, ptr %a{choices.randrange(SLOTS)}")
        if choices.random() < 0.5:
            lines.append(f"%v{block} = load i32, ptr %a{choices.randrange(SLOTS)}")
            lines.append(f"call void @use(i32 %v{block})")
        near, far = min(block + choices.randrange(1, 3), count - 1), choices.randrange(count)
        case = f"i32 0, label %b{far}" * (choices.random() < 0.5)
        lines.append(f"switch i32 %x, label %b{near} [{case}]")
    return "\n".join([*lines, "}\n"])


def agrees(llvm):
    texts = transform(llvm, TWO_JOINS + "".join(map(tangle, range(100))), "preserve-cfg")
    module = parse_module(texts.before)
    run_sroa(module, preserve_cfg=True)
    ours, theirs = (print_module(each, local_names=False) for each in (module, parse_module(texts.after)))
    return ours == theirs


def test_phis_stand_where_llvms_do(llvm):
    assert agrees(llvm)


@pytest.mark.parametrize(
    "fault",
    [
        Fault("siblings do not pass phis on", phi_placement._Frontier._among, "while due", "while False"),
        Fault("a short cut forgets", phi_placement._Frontier._way_up, "= self.defined[step] =", "="),
    ],
    ids=lambda fault: fault.name,
)
def test_the_tangles_reach_every_step(llvm, fault):
    with fault.planted():
        assert not agrees(llvm)
