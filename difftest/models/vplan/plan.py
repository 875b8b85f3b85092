"""A VPlan: the loop vectorizer's description of the code that it means to emit.

A plan is a graph of blocks that hold *recipes*. A recipe says how to produce one piece of the vector loop:
widen this add, repeat that call for each lane, load these fields together. Recipes define and use values as
instructions do, but a value has no type, since one plan serves several vector widths. LLVM works the type of
one lane, the *scalar type*, out on demand.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, StrEnum, auto


class Kind(StrEnum):
    """The classes of recipe."""

    # One operation, named by the recipe's opcode.
    INSTRUCTION = "instruction"  # LLVM's VPInstruction: an operation that the vectorizer made up
    WIDEN = "widen"  # done on all lanes at once
    REPLICATE = "replicate"  # done lane by lane, or once when all lanes would agree
    WIDEN_CALL = "widen-call"
    WIDEN_INTRINSIC = "widen-intrinsic"
    # Phis of the loop's header.
    CANONICAL_IV = "canonical-iv"
    EVL_IV = "evl-iv"
    WIDEN_INDUCTION = "widen-induction"
    POINTER_INDUCTION = "pointer-induction"
    REDUCTION_PHI = "reduction-phi"
    RECURRENCE_PHI = "recurrence-phi"
    LANE_MASK_PHI = "lane-mask-phi"
    WIDEN_PHI = "widen-phi"
    # Values computed from the loop's counter.
    WIDEN_CANONICAL_IV = "widen-canonical-iv"
    DERIVED_IV = "derived-iv"
    SCALAR_STEPS = "scalar-steps"
    EXPAND_SCEV = "expand-scev"
    # What is left of the branches in the loop's body.
    BLEND = "blend"
    BRANCH_ON_MASK = "branch-on-mask"
    PREDICATED_PHI = "predicated-phi"
    # Memory.
    VECTOR_POINTER = "vector-pointer"
    VECTOR_END_POINTER = "vector-end-pointer"
    INTERLEAVE = "interleave"  # the group's address and mask; its members follow it
    INTERLEAVE_MEMBER = "interleave-member"
    HISTOGRAM = "histogram"
    # Reductions done inside the loop.
    REDUCTION = "reduction"
    PARTIAL_REDUCTION = "partial-reduction"
    EXPRESSION = "expression"  # a reduction bundled with the casts and product that feed it
    # An instruction that is already in the function, in a block that the plan joins on to.
    EXISTING = "existing"


class Origin(Enum):
    RECIPE = auto()
    LIVE_IN = auto()  # an argument, a global, or an instruction outside the loop
    CONSTANT = auto()
    SYMBOL = auto()  # a count that is not known yet, such as the vector's width


@dataclass(eq=False, slots=True)
class Value:
    """A value of the plan. Constants print without their types, so each mention of one is its own value."""

    name: str  # as printed: `ir<%x>.1`, `vp<%7>`, `ir<42>`
    origin: Origin
    recipe: Recipe | None = field(default=None, repr=False)

    @property
    def spelling(self) -> str:
        """What stands between the angle brackets."""
        return self.name[3 : self.name.rindex(">")]

    @property
    def is_from_ir(self) -> bool:
        """Whether the value is named after one of the function's own."""
        return self.name.startswith("ir")


@dataclass(eq=False, slots=True)
class Recipe:
    kind: Kind
    opcode: str  # empty where the kind says it all
    text: str
    result: Value | None = None
    operands: list[Value] = field(default_factory=list)
    line: int | None = None  # the debug line of the instruction that it stands for
    stated_type: str | None = None  # the few recipes that print a type
    detail: str = ""  # a predicate, a callee, a SCEV expression, or an existing instruction
    predecessors: list[str] = field(default_factory=list)  # of a phi, one for each operand


@dataclass(eq=False, slots=True)
class Block:
    name: str
    replicated: bool  # emitted once for each lane
    recipes: list[Recipe] = field(default_factory=list)


@dataclass(eq=False, slots=True)
class Plan:
    title: str
    blocks: list[Block]
    live_ins: list[Value]  # symbols too, but not constants

    @property
    def is_final(self) -> bool:
        """LLVM prints a plan for each range of widths, then the chosen one, lowered and ready to emit."""
        return self.title.startswith("Final")

    @property
    def widths(self) -> str:
        """The vector widths that the plan serves, as printed: `2,4,vscale x 2`."""
        return self.title.partition("{")[2].partition("}")[0]

    def recipes(self) -> Iterator[Recipe]:
        for block in self.blocks:
            yield from block.recipes

    def values(self) -> Iterator[Value]:
        """Every value but the constants."""
        yield from self.live_ins
        yield from (recipe.result for recipe in self.recipes() if recipe.result)
