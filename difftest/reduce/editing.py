"""Passes over IR, written as plain generators of edits.

Such a pass is given a module and yields one closure for each change that it could make. To build a candidate
the text is parsed afresh, the pass is run again, and only the chosen closures are called.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import TypeAlias

from difftest.ir import parse_module, print_module
from difftest.ir.case import Case
from difftest.ir.errors import InputError
from difftest.ir.module import Module
from difftest.reduce.moves import NO_MOVES, Moves, Pass
from difftest.reduce.naming import has_regular_locals, name_locals
from difftest.reduce.sweep import Sweeper

Edit: TypeAlias = Callable[[], object]
Edits: TypeAlias = Iterator[Edit]
Proposer: TypeAlias = Callable[[Module], Iterable[Edit]]


class Inapplicable(Exception):
    """An edit found that it cannot be made."""


def module_pass(propose: Proposer, *, independent: bool = True, sweep: bool = True) -> Pass:
    """With `sweep`, whatever the edits leave unused or unreachable goes too."""

    def moves(case: Case) -> Moves:
        text = case.data
        if not isinstance(text, str):
            return NO_MOVES
        try:
            original = parse_module(text)
        except InputError:
            return NO_MOVES
        regular = has_regular_locals(original)
        count = sum(1 for _ in propose(original))
        unspoilt = [original]

        def make(chosen: range) -> Case | None:
            module = unspoilt.pop() if unspoilt else parse_module(text)
            sweeper = Sweeper(module) if sweep else None
            try:
                for edit in list(islice(propose(module), chosen.start, chosen.stop)):
                    edit()
            except Inapplicable:
                return None
            if sweeper:
                sweeper.sweep()
            if regular:  # Gaps in the numbering would make equal candidates look different.
                name_locals(module)
            return replace(case, data=print_module(module))

        return Moves(count, make)

    return Pass(propose.__name__.replace("_", " "), moves, independent)


def deletions(propose: Proposer) -> Pass:
    """A pass whose edits can be made together."""
    return module_pass(propose)


def alternatives(propose: Proposer) -> Pass:
    """A pass whose edits are tried one at a time."""
    return module_pass(propose, independent=False)


def resets(owner: object, **plain: object) -> Edits:
    """An edit for each of the named fields that `owner` has with another value than the plain one."""
    for field, value in plain.items():
        if getattr(owner, field, value) != value:
            yield partial(setattr, owner, field, value)
