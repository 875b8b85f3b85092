"""Wrong rules for the VPlan type model."""

from ci.faults import Fault
from difftest.models.vplan import rules, scalar

_SCALAR_TYPE = "context.loop.ingredient_type(recipe)"

FAULTS = [
    Fault(
        "copy the scalar IR's type",
        rules.all_alike,
        "Derivation(recipe.operands[0], alike=recipe.operands, hints=hints)",
        f"Derivation({_SCALAR_TYPE} if recipe.kind is Kind.WIDEN else recipe.operands[0])",
    ),
    Fault("a comparison has its operands' type", rules.comparison, "(I1,", "(recipe.operands[0],"),
    Fault("a select has its condition's type", rules.select, "(arms[0],", "(condition,"),
    Fault(
        "a cast has its operand's type",
        rules.stated_type,
        'read_type(recipe.stated_type or "")',
        'recipe.operands[0] if recipe.operands else read_type(recipe.stated_type or "")',
    ),
    Fault(
        "loads and replicated casts have their operand's type",
        rules.ingredient_type,
        f"({_SCALAR_TYPE},",
        f"(recipe.operands[0] if recipe.operands else {_SCALAR_TYPE},",
    ),
    Fault("an address has its index's type", rules.address, "operands[0]", "operands[-1]"),
    Fault("the explicit vector length is i64", rules.vector_length, "I32", "I64"),
    Fault("a lane number is i32", rules.lane_number, "I64", "I32"),
    Fault("extract-lane has its index's type", rules.second_operand, "operands[1]", "operands[0]"),
    Fault("a blend has its mask's type", rules.blend, "(incoming[0],", "(masks[0],"),
    Fault("an any-of result has its phi's type", rules.any_of_result, "Derivation(start,", "Derivation(phi,"),
    Fault("a narrowed reduction has its phi's type", rules.reduction_result, "(parts[0],", "(_phi,"),
    Fault(
        "a truncated induction keeps its width", rules.widened_induction, "if recipe.stated_type", "if False"
    ),
    Fault(
        "vp.merge has its mask's type",
        rules.widened_intrinsic,
        "(recipe.operands[1],",
        "(recipe.operands[0],",
    ),
    Fault(
        "an intrinsic has its first operand's type",
        rules.widened_intrinsic,
        "not recipe.result.is_from_ir",
        "recipe.operands",
    ),
    Fault("extractvalue has the struct's type", rules.member, "aggregate.fields[index]", "aggregate"),
    Fault(
        "a narrow counter is not widened",
        scalar.ScalarLoop._widest_induction,
        "max(type.bits, 32)",
        "type.bits",
    ),
    Fault(
        "the counter is the narrowest induction",
        scalar.ScalarLoop._widest_induction,
        "max(widths)",
        "min(widths)",
    ),
]
