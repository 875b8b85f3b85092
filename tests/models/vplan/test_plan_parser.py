import pytest

from difftest.ir.errors import Unsupported
from difftest.models.vplan.parser import parse_plan
from difftest.models.vplan.plan import Kind, Origin

PLAN = """VPlan 'Initial VPlan for VF={2,4},UF>=1' {
Live-in vp<%0> = VF
vp<%1> = original trip-count

ir-bb<entry>:
  EMIT vp<%1> = EXPAND SCEV (zext i32 %n to i64)
Successor(s): vector loop

<x1> vector loop: {
  vector.body:
    WIDEN-REDUCTION-PHI ir<%sum> = phi ir<0>, ir<%sum>.1
  Successor(s): pred.store

  <xVFxUF> pred.store: {
    pred.store.entry:
      BRANCH-ON-MASK ir<%c>
    No successors
  }
  Successor(s): after

  after:
    WIDEN ir<%sum>.1 = add nsw ir<%sum>, ir<0>, !dbg line:7
  No successors
}
Successor(s): ir-bb<exit>

ir-bb<exit>:
  IR   %out = phi i32 [ %sum, %loop ], !dbg !9 (extra operand: ir<%sum>.1 from after)
No successors
}
"""


def recipe_of(line):
    return parse_plan(f"VPlan 'Final VPlan' {{\nblock:\n  {line}\n}}\n").blocks[0].recipes[0]


def test_blocks_know_whether_they_are_replicated():
    plan = parse_plan(PLAN)
    assert (plan.widths, plan.is_final) == ("2,4", False)
    assert [block.name for block in plan.blocks if block.replicated] == ["pred.store.entry"]
    assert len(plan.blocks) == 5


def test_a_value_may_be_used_before_its_recipe():
    plan = parse_plan(PLAN)
    _, phi, _, add, exit_phi = plan.recipes()
    assert phi.operands[1] is add.result is exit_phi.operands[0]
    assert (add.line, exit_phi.predecessors) == (7, ["after"])
    assert [value.name for value in plan.live_ins] == ["ir<%c>"]


def test_equal_constants_are_separate_values():
    _, phi, _, add, _ = parse_plan(PLAN).recipes()
    assert phi.operands[0].origin is Origin.CONSTANT
    assert phi.operands[0] is not add.operands[1]


@pytest.mark.parametrize(
    ("line", "kind", "opcode", "operands"),
    [
        ('WIDEN ir<%"a > b"> = fadd fast ir<%"x, y">, ir<1.0>', Kind.WIDEN, "fadd", 2),
        ("WIDEN-GEP Inv[Var] ir<%p> = getelementptr inbounds ir<@g>, vp<%2>", Kind.WIDEN, "getelementptr", 2),
        ("WIDEN vp.store ir<%p>, ir<%v>, vp<%evl>, !dbg a.c:3:9 (!noalias <0x1>)", Kind.WIDEN, "vp.store", 3),
        ("REPLICATE ir<%l> = load ir<%p> (S->V), !dbg line:2", Kind.REPLICATE, "load", 1),
        ("CLONE call @llvm.assume(ir<%c>)", Kind.REPLICATE, "call", 1),
        ("CLONE store ir<0>, ir<getelementptr (<{ i8 }>, ptr @g, i64 1)>", Kind.REPLICATE, "store", 2),
        ("EMIT vp<%5> = TC > VF ? TC - VF : 0 ir<100>", Kind.INSTRUCTION, "trip-count-minus-vf", 1),
        (
            "EMIT-SCALAR vp<%evl> = EXPLICIT-VECTOR-LENGTH vp<%1>",
            Kind.INSTRUCTION,
            "explicit-vector-length",
            1,
        ),
        ("BLEND ir<%x> = ir<2> ir<1>/ir<%c>", Kind.BLEND, "", 3),
        ("ir<%l> = vp.load from index 1", Kind.INTERLEAVE_MEMBER, "load", 0),
        ("REDUCE ir<%s> = ir<%t> + fast  vp.reduce.fadd (ir<%l>, vp<%evl>)", Kind.REDUCTION, "", 3),
    ],
)
def test_recipe_forms(line, kind, opcode, operands):
    recipe = recipe_of(line)
    assert (recipe.kind, recipe.opcode, len(recipe.operands)) == (kind, opcode, operands)


def test_an_unknown_recipe_is_declined_by_name():
    with pytest.raises(Unsupported, match="recipe COMPRESS"):
        recipe_of("COMPRESS vp<%1> = vp<%0>")
