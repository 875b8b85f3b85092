import pytest

from difftest.ir import parse_module
from difftest.ir.errors import Unsupported
from difftest.models.vplan.inference import infer_loop
from difftest.models.vplan.parser import parse_plan
from difftest.models.vplan.scalar import Input

SCALAR = """
target datalayout = "p1:16:16"
declare { float, i32 } @pair(float)
define void @f(ptr %p, ptr addrspace(1) %q, i8 %byte, i32 %word, i1 %c, float %real) {
  %loaded = load i8, ptr %p
  %sum = add i32 %word, 1
  %chosen = select i1 %c, i32 1, i32 2
  %both = call { float, i32 } @pair(float %real)
  %slot = alloca i8
  ret void
}
"""


def infer(*recipes):
    plan = parse_plan("\n".join(["VPlan 'Initial VPlan' {", "block:", *recipes, "}"]))
    return infer_loop(Input(parse_module(SCALAR)), "f", [plan])[0]


def last_type(*recipes):
    typed = infer(*recipes)
    assert not typed.conflicts
    return str(typed.types.get(typed.plan.blocks[0].recipes[-1].result))


@pytest.mark.parametrize(
    ("recipes", "expected"),
    [
        (["WIDEN ir<%loaded> = load ir<%p>", "WIDEN ir<%sum> = add ir<%loaded>, ir<1>"], "i8"),
        (["WIDEN ir<%sum> = sub ir<0>, ir<%byte>"], "i8"),
        (["WIDEN vp<%1> = fcmp olt ir<%real>, ir<1.0>"], "i1"),
        (["WIDEN-CAST vp<%1> = addrspacecast ir<%p> to ptr addrspace(3)"], "ptr addrspace(3)"),
        (["CLONE ir<%both> = call @pair(ir<%real>)", "WIDEN vp<%1> = extractvalue ir<%both>, ir<1>"], "i32"),
        (["REPLICATE ir<%slot> = alloca ir<1>"], "ptr"),
        (["EMIT vp<%1> = freeze ir<%byte>"], "i8"),
        (["EMIT vp<%1> = unpack ir<%real>"], "float"),
        (["BLEND vp<%1> = ir<2> ir<%byte>/ir<%c>"], "i8"),
        (["BLEND vp<%1> = ir<2>/ir<%c> ir<%byte>/ir<%c>"], "i8"),
        (["ir<%sum> = WIDEN-INDUCTION ir<%word>, ir<1>, vp<%0> (truncated to i9)"], "i9"),
        (["EMIT vp<%1> = EXPAND SCEV (1 + (zext i8 (2 * %byte) to i64))<nuw>"], "i64"),
        (["EMIT vp<%1> = EXPAND SCEV {%word,+,1}<%p>"], "i32"),
        (["EMIT vp<%1> = EXPAND SCEV ((sext i8 %byte to i16) + %q)"], "ptr addrspace(1)"),
        (["IR   %0 = zext i8 %byte to i48", "EMIT vp<%1> = broadcast ir<%0>"], "i48"),
        (["EXPRESSION vp<%1> = ir<%c> + reduce.add (mul (ir<%byte> sext to i64), (ir<2>), <badref>)"], "i64"),
        (["EXPRESSION vp<%1> = ir<%c> + reduce.add (sub (0, mul (ir<%byte> sext to i64), <badref>))"], "i64"),
    ],
)
def test_rules(recipes, expected):
    assert last_type(*recipes) == expected


def test_a_type_spreads_back_to_values_made_of_constants():
    typed = infer("EMIT vp<%1> = broadcast ir<3>", "WIDEN ir<%sum> = add vp<%1>, ir<%byte>")
    assert {str(typed.types[recipe.result]) for recipe in typed.plan.recipes()} == {"i8"}


def test_a_value_that_may_have_been_narrowed_is_not_guessed():
    assert last_type("WIDEN ir<%chosen> = select ir<%c>, ir<1>, ir<2>") == "None"
    assert last_type("CLONE ir<%chosen> = select ir<%c>, ir<1>, ir<2>") == "i32"


@pytest.mark.parametrize(
    ("inductions", "expected"),
    [(["i8"], "i32"), (["i16", "i64"], "i64"), (["ptr addrspace(1)"], "i16"), (["double", "i33"], "i33")],
)
def test_the_counter_is_the_widest_induction(inductions, expected):
    phis = [
        f"IR   %i = phi {type} [ ] (extra operand: vp<%bc.resume.val>.{n} from ph)"
        for n, type in enumerate(inductions)
    ]
    resumed = [f"EMIT-SCALAR vp<%bc.resume.val>.{n} = phi [ ir<0>, entry ]" for n in range(len(phis))]
    assert last_type(*resumed, *phis, "EMIT vp<%1> = CANONICAL-INDUCTION ir<0>, vp<%2>") == expected


@pytest.mark.parametrize(
    "recipe",
    [
        "WIDEN ir<%sum> = add ir<%byte>, ir<%word>",
        "CLONE ir<%sum> = add ir<%byte>, ir<%word>",
        "EMIT vp<%1> = icmp eq ir<%byte>, ir<%word>",
        "WIDEN vp<%1> = select ir<%c>, ir<%byte>, ir<%word>",
        "WIDEN vp<%1> = select ir<%byte>, ir<%word>, ir<%word>",
        "BLEND vp<%1> = ir<%byte> ir<1>/ir<%c> ir<%word>/ir<%c>",
        "EMIT vp<%1> = logical-and ir<%c>, ir<%byte>",
    ],
)
def test_operands_that_disagree_are_reported(recipe):
    (conflict,) = infer(recipe).conflicts
    assert conflict.recipe.text == recipe


def test_an_unknown_opcode_is_declined():
    with pytest.raises(Unsupported, match=r"instruction\.compress"):
        infer("EMIT vp<%1> = compress ir<%byte>")


def test_a_long_chain_needs_no_recursion():
    chain = [f"EMIT vp<%{n + 1}> = add vp<%{n}>, ir<1>" for n in range(1, 6000)]
    typed = infer("EMIT vp<%1> = broadcast ir<1>", *chain, "EMIT vp<%end> = add vp<%6000>, ir<%byte>")
    assert str(typed.types[typed.plan.blocks[0].recipes[0].result]) == "i8"
