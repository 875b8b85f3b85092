"""Gives every value of a plan its scalar type, and finds operands that should agree but do not.

LLVM infers a type when asked, recursing through operands and caching as it goes. Here the whole plan is done
at once, without recursion, and each type is stored the first time that it is found:

1. Live-ins take their types from the input. Then each recipe in turn applies its rule.
2. Types spread among values that must agree. This reaches constants, and what is computed from them alone.
3. What is still unknown takes a hint from the scalar loop, and that spreads too.
4. Every demand that values agree is checked.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from difftest.ir.types import I1, Type
from difftest.models.vplan.plan import Origin, Plan, Recipe, Value
from difftest.models.vplan.rules import RULES, Context, Derivation, rule_name
from difftest.models.vplan.scalar import Input, ScalarLoop


@dataclass(frozen=True)
class Conflict:
    """A recipe whose operands do not have the types that its rule demands."""

    recipe: Recipe
    reason: str


@dataclass(frozen=True)
class TypedPlan:
    plan: Plan
    types: dict[Value, Type]
    """A value is missing when only unprinted constants could tell its type."""
    conflicts: list[Conflict]


def rule_of(value: Value) -> str:
    if value.recipe:
        return rule_name(value.recipe)
    return "symbolic-live-in" if value.origin is Origin.SYMBOL else "live-in"


def infer_loop(input: Input, function: str, plans: Sequence[Plan]) -> list[TypedPlan]:
    """Types for all the plans that LLVM printed for one loop."""
    initial_plans = [plan for plan in plans if not plan.is_final]
    return [_infer(plan, ScalarLoop(input, function, plan, initial_plans)) for plan in plans]


def _infer(plan: Plan, loop: ScalarLoop) -> TypedPlan:
    cache = _Cache()
    for value in plan.live_ins:
        cache.record(value, _live_in_type(value, loop))
    context = Context(loop, cache.types)
    derivations = {}
    for recipe in plan.recipes():
        derivations[recipe] = derivation = RULES[rule_name(recipe)](recipe, context)
        cache.apply(recipe, derivation)
    cache.spread(list(cache.types))
    for derivation in derivations.values():
        for mask in derivation.masks:
            cache.assume(mask, I1)
    for derivation in derivations.values():
        for hinted, type in derivation.hints:
            cache.assume(hinted, type)
    conflicts = [
        Conflict(recipe, reason)
        for recipe, derivation in derivations.items()
        for reason in _broken_demands(derivation, cache.types)
    ]
    return TypedPlan(plan, cache.types, conflicts)


def _live_in_type(value: Value, loop: ScalarLoop) -> Type | None:
    return loop.counter_type if value.origin is Origin.SYMBOL else loop.type_of_name(value.spelling)


class _Cache:
    def __init__(self) -> None:
        self.types: dict[Value, Type] = {}
        self._peers: defaultdict[Value, list[Value]] = defaultdict(list)

    def record(self, value: Value, type: Type | None) -> None:
        if type is not None:
            self.types[value] = type

    def apply(self, recipe: Recipe, derivation: Derivation) -> None:
        for operand in recipe.operands:
            if operand.origin is Origin.CONSTANT and operand.spelling in ("true", "false"):
                self.record(operand, I1)
        for first, second in pairwise(derivation.alike):
            self._link(first, second)
        result, source = recipe.result, derivation.source
        if result is None:
            return
        if isinstance(source, Value):
            self._link(result, source)
            self.record(result, self.types.get(source))
        else:
            self.record(result, source)

    def _link(self, first: Value, second: Value) -> None:
        self._peers[first].append(second)
        self._peers[second].append(first)

    def spread(self, typed: list[Value]) -> None:
        while typed:
            value = typed.pop()
            for peer in self._peers.get(value, ()):
                if peer not in self.types:
                    self.types[peer] = self.types[value]
                    typed.append(peer)

    def assume(self, value: Value | None, type: Type | None) -> None:
        if value is not None and type is not None and value not in self.types:
            self.types[value] = type
            self.spread([value])


def _broken_demands(derivation: Derivation, types: dict[Value, Type]) -> Iterator[str]:
    known = [value for value in derivation.alike if value in types]
    for first, second in pairwise(known):
        if types[first] is not types[second]:
            yield f"{first.name} is {types[first]} but {second.name} is {types[second]}"
    for mask in derivation.masks:
        if types[mask] is not I1:
            yield f"{mask.name} is {types[mask]}, not i1"
