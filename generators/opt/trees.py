"""Expressions before they have types: trees drawn from the grammar in `patterns`."""

from __future__ import annotations

import re
from dataclasses import dataclass
from enum import Enum
from functools import cache
from typing import TypeAlias

from difftest.ir.choices import Choices
from difftest.ir.types import I1, FloatType, Type
from generators.opt import patterns

VARIABLES = 3
"""How many a function has of each type."""
_Pattern: TypeAlias = "str | tuple[_Pattern, ...]"


class Sort(Enum):
    INTEGER = "xyz"
    CONDITION = "ab"
    FLOAT = "fg"

    @staticmethod
    def of(type: Type) -> Sort:
        if isinstance(type.scalar, FloatType):
            return Sort.FLOAT
        return Sort.CONDITION if type.scalar is I1 else Sort.INTEGER


_LETTERS = {letter: sort for sort in Sort for letter in sort.value}


@dataclass(frozen=True, eq=False)
class Operation:
    operator: str
    operands: tuple[Tree, ...]


@dataclass(frozen=True, eq=False)
class Constant:
    formula: str
    production: object
    """The constants of one production are made from the same numbers."""


Tree: TypeAlias = Operation | Constant | int
"""A number stands for a variable. A subtree that appears twice is computed once."""


@cache
def _productions(table: str) -> list[_Pattern]:
    stack: list[list[_Pattern]] = [[]]
    for token in re.findall(r"[()]|[^\s();]+", table):
        if token == "(":
            stack.append([])
        else:
            finished = tuple(stack.pop()) if token == ")" else token
            stack[-1].append(finished)
    return stack[0]


class Grammar:
    """`idioms`, `floats` and `vectors` weigh those productions against 10 for the plain ones.

    With a `theme`, most integers are from that table of productions.
    """

    def __init__(
        self, choices: Choices, *, idioms: int, floats: int = 0, vectors: int = 0, theme: str = ""
    ) -> None:
        self.choices = choices
        self._tables = {
            Sort.INTEGER: (
                (10, patterns.PLAIN_INTEGERS),
                (idioms, patterns.INTEGERS),
                (80 * bool(theme), theme),
                (floats // 2, patterns.FLOAT_INTEGERS),
                (vectors, patterns.VECTOR_INTEGERS),
            ),
            Sort.CONDITION: (
                (10, patterns.PLAIN_CONDITIONS),
                (idioms, patterns.CONDITIONS),
                (floats, patterns.FLOAT_CONDITIONS),
                (vectors, patterns.VECTOR_CONDITIONS),
            ),
            Sort.FLOAT: (
                (10, patterns.PLAIN_FLOATS),
                (idioms, patterns.FLOATS),
                (vectors, patterns.VECTOR_FLOATS),
            ),
        }

    def tree(self, sort: Sort, nesting: float = 0.2) -> Tree:
        """`nesting` is the chance that a letter stands for a production, and not for a variable."""
        choices, production = self.choices, object()
        first = choices.below(VARIABLES) if choices.chance(0.4) else 0
        bound: dict[_Pattern, Tree] = {}
        operators: dict[str, str] = {}

        def letter(name: str) -> Tree:
            own = _LETTERS[name]
            if nesting > 0.02 and choices.chance(0.6 if own is Sort.CONDITION else nesting):
                return self.tree(own, nesting / 3)
            return (first + own.value.index(name)) % VARIABLES

        def expand(pattern: _Pattern) -> Tree:
            if pattern in bound:
                return bound[pattern]
            if isinstance(pattern, str):
                is_letter = pattern in _LETTERS
                bound[pattern] = letter(pattern) if is_letter else Constant(self._one_of(pattern), production)
                return bound[pattern]
            head = str(pattern[0])
            if head not in operators:
                operators[head] = self._one_of(head.rstrip("'"))
            made = Operation(operators[head], tuple(map(expand, pattern[1:])))
            if head != "extract":  # two of these are to take different lanes
                bound[pattern] = made
            return made

        return expand(choices.pick(_productions(choices.weighted(self._tables[sort]))))

    def _one_of(self, alternatives: str) -> str:
        name = self.choices.pick(alternatives.split("|"))
        group = patterns.FAMILIES.get(name) or patterns.UNIONS.get(name)
        return self._one_of(group) if group else name
