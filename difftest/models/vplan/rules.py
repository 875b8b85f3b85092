"""Where each kind of recipe gets its scalar type.

A rule is a function from a recipe to a `Derivation`. Most take the type from an operand, because the
vectorizer may have narrowed the operands since it made the recipe: `ir<%sum>` can be an `i8` although `%sum`
is an `i32`. Only recipes that are never retyped, such as loads and calls, ask their scalar instruction.

LLVM's constants carry a type, but print without one. So where LLVM just reads a constant's type, a rule here
says which values must agree with it, and may offer a hint for when all of them are constants.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from difftest.ir.errors import Unsupported
from difftest.ir.instructions import CAST_OPCODES, FLOAT_OPCODES, INTEGER_OPCODES, Store
from difftest.ir.module import Function
from difftest.ir.types import I1, I32, I64, IntType, PointerType, StructType, Type
from difftest.models.vplan.plan import Kind, Recipe, Value
from difftest.models.vplan.scalar import ScalarLoop, defined_by, read_type


@dataclass(frozen=True, slots=True)
class Derivation:
    source: Type | Value | None = None
    """The result's type, or the operand whose type it has."""
    alike: Sequence[Value] = ()
    """Values that must all have one type."""
    masks: Sequence[Value] = ()
    """Values that must be `i1`."""
    hints: Sequence[tuple[Value | None, Type | None]] = ()
    """Types from the scalar loop, for values that nothing in the plan gives one."""


@dataclass(frozen=True, slots=True)
class Context:
    loop: ScalarLoop
    types: Mapping[Value, Type]
    """What has been inferred for the recipes before this one."""


Rule = Callable[[Recipe, Context], Derivation]


def _as_in_the_scalar_loop(recipe: Recipe, context: Context) -> list[tuple[Value | None, Type | None]]:
    type = context.loop.ingredient_type(recipe)
    may_be_narrowed = recipe.kind is Kind.WIDEN and isinstance(type, IntType)
    return [] if may_be_narrowed else [(recipe.result, type)]


def _operand_hints(recipe: Recipe, context: Context) -> list[tuple[Value | None, Type | None]]:
    """For recipes whose operands are never narrowed."""
    scalar = context.loop.ingredient(recipe)
    if scalar is None or scalar.opcode != (recipe.opcode or "call"):
        return []
    return [(operand, each.type) for operand, each in zip(recipe.operands, scalar.operands, strict=False)]


def all_alike(recipe: Recipe, context: Context) -> Derivation:
    hints = _as_in_the_scalar_loop(recipe, context) if recipe.kind is not Kind.INSTRUCTION else ()
    return Derivation(recipe.operands[0], alike=recipe.operands, hints=hints)


def first_operand(recipe: Recipe, context: Context) -> Derivation:
    return Derivation(recipe.operands[0])


def second_operand(recipe: Recipe, context: Context) -> Derivation:
    return Derivation(recipe.operands[1])


def stated_type(recipe: Recipe, context: Context) -> Derivation:
    return Derivation(read_type(recipe.stated_type or ""))


def ingredient_type(recipe: Recipe, context: Context) -> Derivation:
    hints = _operand_hints(recipe, context) if recipe.kind is Kind.REPLICATE else ()
    return Derivation(context.loop.ingredient_type(recipe), hints=hints)


def comparison(recipe: Recipe, context: Context) -> Derivation:
    return Derivation(I1, alike=recipe.operands[:2])


def select(recipe: Recipe, context: Context) -> Derivation:
    condition, *arms = recipe.operands[:3]
    is_from_scalar_loop = recipe.kind is not Kind.INSTRUCTION or _is_named(recipe, "%predphi")
    hints = _as_in_the_scalar_loop(recipe, context) if is_from_scalar_loop else ()
    return Derivation(arms[0], alike=arms, masks=[condition], hints=hints)


def blend(recipe: Recipe, context: Context) -> Derivation:
    """Incoming values alternate with their masks; the first may go without one."""
    unmasked = len(recipe.operands) % 2
    incoming = recipe.operands[:unmasked] + recipe.operands[unmasked::2]
    masks = recipe.operands[unmasked + 1 :: 2]
    return Derivation(incoming[0], incoming, masks, _as_in_the_scalar_loop(recipe, context))


def on_masks(recipe: Recipe, context: Context) -> Derivation:
    return Derivation(I1, masks=recipe.operands)


def address(recipe: Recipe, context: Context) -> Derivation:
    return Derivation(recipe.operands[0], hints=_operand_hints(recipe, context))


def pointer_plus_bytes(recipe: Recipe, context: Context) -> Derivation:
    pointer, offset = recipe.operands
    type = context.types.get(pointer) or context.loop.ingredient_type(recipe)
    if not isinstance(type, PointerType):
        return Derivation(pointer)
    return Derivation(pointer, hints=[(pointer, type), (offset, context.loop.layout.index_type(type))])


def store(recipe: Recipe, context: Context) -> Derivation:
    scalar = context.loop.ingredient(recipe)
    stored = recipe.operands[1 if recipe.kind is Kind.WIDEN else 0]
    return Derivation(hints=[(stored, scalar.value.type)] if isinstance(scalar, Store) else ())


def member(recipe: Recipe, context: Context) -> Derivation:
    aggregate, index = context.types.get(recipe.operands[0]), int(recipe.operands[1].spelling)
    if isinstance(aggregate, StructType) and index < len(aggregate.fields):
        return Derivation(aggregate.fields[index])
    return Derivation(hints=[(recipe.result, context.loop.ingredient_type(recipe))])


def replicated_call(recipe: Recipe, context: Context) -> Derivation:
    callee = context.loop.named(f"@{recipe.detail}")
    result = callee.function_type.result if isinstance(callee, Function) else None
    return Derivation(result or context.loop.ingredient_type(recipe), hints=_operand_hints(recipe, context))


def widened_intrinsic(recipe: Recipe, context: Context) -> Derivation:
    """LLVM stores this type without printing it: the scalar call's, or else that of the data moved."""
    if recipe.detail == "llvm.vp.merge":
        return Derivation(recipe.operands[1], alike=recipe.operands[1:3], masks=recipe.operands[:1])
    if recipe.result and not recipe.result.is_from_ir:
        return Derivation(recipe.operands[0])
    return Derivation(context.loop.ingredient_type(recipe), hints=_operand_hints(recipe, context))


def counter(recipe: Recipe, context: Context) -> Derivation:
    return Derivation(context.loop.counter_type, alike=[*filter(None, [recipe.result]), *recipe.operands])


def from_counter(recipe: Recipe, context: Context) -> Derivation:
    return Derivation(recipe.operands[0], hints=[(recipe.result, context.loop.counter_type)])


def _is_named(recipe: Recipe, *names: str) -> bool:
    return recipe.result is not None and recipe.result.spelling in names


def scalar_phi(recipe: Recipe, context: Context) -> Derivation:
    # In the final plan the vector loop's counter has become an ordinary phi, known only by its name.
    if _is_named(recipe, "%index", "%evl.based.iv"):
        return counter(recipe, context)
    return Derivation(recipe.operands[0], alike=recipe.operands)


def header_phi(recipe: Recipe, context: Context) -> Derivation:
    """The start value's type. A third operand only numbers the copies in an unrolled loop."""
    start_and_next = recipe.operands[:2]
    hints = _as_in_the_scalar_loop(recipe, context) if recipe.kind is not Kind.WIDEN_PHI else ()
    return Derivation(start_and_next[0], alike=start_and_next, hints=hints)


def widened_induction(recipe: Recipe, context: Context) -> Derivation:
    """An induction that is used only through a `trunc` is made in the narrow type from the start."""
    start_and_step = recipe.operands[:2]
    if recipe.stated_type:
        return Derivation(read_type(recipe.stated_type), alike=start_and_step)
    return Derivation(start_and_step[0], start_and_step, hints=_as_in_the_scalar_loop(recipe, context))


def pointer_induction(recipe: Recipe, context: Context) -> Derivation:
    return Derivation(recipe.operands[0], hints=_as_in_the_scalar_loop(recipe, context))


def scalar_steps(recipe: Recipe, context: Context) -> Derivation:
    type = context.loop.ingredient_type(recipe)
    if isinstance(type, PointerType):  # these are then offsets from the pointer's start
        type = context.loop.layout.index_type(type)
    return Derivation(recipe.operands[0], alike=recipe.operands[:2], hints=[(recipe.result, type)])


def expanded_scev(recipe: Recipe, context: Context) -> Derivation:
    return Derivation(context.loop.scev_type(recipe.detail))


def reduction(recipe: Recipe, context: Context) -> Derivation:
    """The first operand is the sum so far, and the second the lanes to add to it."""
    return Derivation(recipe.operands[0], alike=recipe.operands[:2])


def bundled_reduction(recipe: Recipe, context: Context) -> Derivation:
    """The sum so far is printed first, but for a masked product LLVM prints the mask in its place."""
    if "mul" not in recipe.detail or "<badref>" not in recipe.detail:
        return Derivation(recipe.operands[0])
    extended = read_type(recipe.detail.rpartition(" to ")[2]) if " to " in recipe.detail else None
    return Derivation(extended or recipe.operands[1])


def start_vector(recipe: Recipe, context: Context) -> Derivation:
    """The start value in one lane and the operation's identity in the others."""
    return Derivation(recipe.operands[0], alike=recipe.operands[:2])


def any_of_result(recipe: Recipe, context: Context) -> Derivation:
    """The loop only records whether the condition ever held; that chooses between two invariant values."""
    phi, start, *parts = recipe.operands
    return Derivation(start, masks=[phi, *parts], hints=[(start, context.loop.type_of_name(phi.spelling))])


def reduction_result(recipe: Recipe, context: Context) -> Derivation:
    """The type of the partial results. LLVM takes the phi's, which is too wide if they were narrowed."""
    _phi, *parts = recipe.operands
    return Derivation(parts[0], alike=parts)


def vector_length(recipe: Recipe, context: Context) -> Derivation:
    return Derivation(I32)


def lane_number(recipe: Recipe, context: Context) -> Derivation:
    return Derivation(I64, masks=recipe.operands)


def branch(recipe: Recipe, context: Context) -> Derivation:
    return Derivation(masks=recipe.operands)


def existing_instruction(recipe: Recipe, context: Context) -> Derivation:
    """Only a phi has operands: the values that the plan adds to it."""
    type = defined_by(recipe.detail)[1]
    return Derivation(alike=recipe.operands, hints=[(operand, type) for operand in recipe.operands])


def no_result(recipe: Recipe, context: Context) -> Derivation:
    return Derivation()


_OPCODE_GROUPS = {
    **dict.fromkeys((*INTEGER_OPCODES, *FLOAT_OPCODES), "binary"),
    **dict.fromkeys(CAST_OPCODES, "cast"),
    **dict.fromkeys(("fneg", "freeze"), "unary"),
    **dict.fromkeys(("icmp", "fcmp"), "compare"),
    **dict.fromkeys(("branch-on-cond", "branch-on-two-conds"), "branch"),
    "getelementptr": "gep",
    "vp.load": "load",
    "vp.store": "store",
}
_OPERATIONS: dict[str, Rule] = {
    "binary": all_alike,
    "unary": all_alike,
    "compare": comparison,
    "select": select,
}
_SCALAR_LOOP_OPERATIONS: dict[str, Rule] = {
    **_OPERATIONS,
    "gep": address,
    "load": ingredient_type,
    "store": store,
}
_BY_OPCODE: dict[Kind, dict[str, Rule]] = {
    Kind.WIDEN: {**_SCALAR_LOOP_OPERATIONS, "cast": stated_type, "extractvalue": member},
    Kind.REPLICATE: {
        **_SCALAR_LOOP_OPERATIONS,
        **dict.fromkeys(("cast", "extractvalue", "alloca"), ingredient_type),
        "call": replicated_call,
    },
    Kind.INTERLEAVE_MEMBER: {"load": ingredient_type, "store": no_result},
    Kind.INSTRUCTION: {
        **_OPERATIONS,
        **dict.fromkeys(("cast", "step-vector", "vscale"), stated_type),
        **dict.fromkeys(("not", "splice", "any-of", "buildvector", "buildstructvector"), all_alike),
        **dict.fromkeys(("trip-count-minus-vf", "increment-for-part"), from_counter),
        **dict.fromkeys(("broadcast", "reverse", "unpack", "resume-for-epilogue"), first_operand),
        **dict.fromkeys(("extractelement", "extract-last-lane", "extract-last-part"), first_operand),
        **dict.fromkeys(("ptradd", "wide-ptradd"), pointer_plus_bytes),
        "extract-penultimate-element": first_operand,
        **dict.fromkeys(("first-active-lane", "last-active-lane"), lane_number),
        "extract-lane": second_operand,
        "active-lane-mask": comparison,
        "logical-and": on_masks,
        "phi": scalar_phi,
        "reduction-start-vector": start_vector,
        "compute-reduction-result": reduction_result,
        "compute-find-iv-result": all_alike,
        "compute-anyof-result": any_of_result,
        "explicit-vector-length": vector_length,
        "branch": branch,
        "branch-on-count": comparison,
    },
}
RULES: dict[str, Rule] = {
    **{f"{kind}.{group}": rule for kind, rules in _BY_OPCODE.items() for group, rule in rules.items()},
    Kind.WIDEN_CALL: ingredient_type,
    Kind.WIDEN_INTRINSIC: widened_intrinsic,
    Kind.CANONICAL_IV: counter,
    Kind.EVL_IV: counter,
    Kind.WIDEN_INDUCTION: widened_induction,
    Kind.POINTER_INDUCTION: pointer_induction,
    Kind.REDUCTION_PHI: header_phi,
    Kind.RECURRENCE_PHI: header_phi,
    Kind.LANE_MASK_PHI: header_phi,
    Kind.WIDEN_PHI: header_phi,
    Kind.WIDEN_CANONICAL_IV: from_counter,
    Kind.DERIVED_IV: first_operand,
    Kind.SCALAR_STEPS: scalar_steps,
    Kind.EXPAND_SCEV: expanded_scev,
    Kind.BLEND: blend,
    Kind.BRANCH_ON_MASK: branch,
    Kind.PREDICATED_PHI: first_operand,
    Kind.VECTOR_POINTER: first_operand,
    Kind.VECTOR_END_POINTER: first_operand,
    Kind.INTERLEAVE: no_result,
    Kind.HISTOGRAM: no_result,
    Kind.REDUCTION: reduction,
    Kind.PARTIAL_REDUCTION: reduction,
    Kind.EXPRESSION: bundled_reduction,
    Kind.EXISTING: existing_instruction,
}
"""Every rule, by the name that reports give it."""


def rule_name(recipe: Recipe) -> str:
    name = str(recipe.kind)
    if recipe.kind in _BY_OPCODE:
        name += f".{_OPCODE_GROUPS.get(recipe.opcode, recipe.opcode)}"
    if name not in RULES:
        raise Unsupported(f"recipe {name}")
    return name
