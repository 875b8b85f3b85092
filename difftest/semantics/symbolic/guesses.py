"""The source may choose, so a proof must say how: as a function of what the target chose.

Any such function that works is a proof, and a bad guess only fails to be one. The one rule is that a fixed
choice of the source may not depend on a loose one of the target, which whoever uses the value makes later.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from itertools import islice, product
from typing import Final

from difftest.semantics.symbolic.memory import UNDEF
from difftest.semantics.symbolic.refinement import Comparison, Failure
from difftest.semantics.symbolic.rewriting import settle, substitute, walk
from difftest.semantics.symbolic.smtlib import Query
from difftest.semantics.symbolic.terms import COMMUTATIVE, Term, const, ite, node
from difftest.semantics.symbolic.values import Choice

_FREE: Final = ("undef", "freeze", UNDEF.bits)
"""Choices of a whole value, from no input."""


_MOST_VARIATIONS: Final = 8


def _is_loaded(choice: Choice) -> bool:
    return isinstance(choice.origin, Term) and choice.origin.op != "input"


class Guesser:
    def __init__(self, comparison: Comparison, failure: Failure) -> None:
        self._comparison, (self._fails, self._observed) = comparison, failure
        self._ours, self._theirs = comparison.source.choices, comparison.target.choices
        present = set(walk([self._fails]))
        self.size = len(present)
        self.open = [choice for choice in self._ours if choice in present]
        """The source's choices that matter."""
        self.made = [choice for choice in self._theirs if choice in present]
        self._rivals: dict[Hashable, list[Term]] = defaultdict(list)
        for choice in self.made:
            self._rivals[choice.width, self._theirs[choice].origin].append(choice)

    def _candidates(self, choice: Term) -> list[Term]:
        found = self._rivals[choice.width, self._ours[choice].origin]
        if not found and _is_loaded(self._ours[choice]):  # The same byte may go by another address.
            found = [x for x in self.made if x.width == choice.width and _is_loaded(self._theirs[x])]
        return [each for each in found if choice.is_loose or not each.is_loose]

    def likeliest(self) -> dict[Term, Term]:
        """By laying the source's terms over the target's, and then by the paths that choices took."""
        guess = self._overlay(self._observed)
        taken = Counter(guess.values())
        for choice in self.open:
            if choice not in guess:
                path = self._ours[choice].path

                def likeness(other: Term, path: frozenset[Hashable] = path) -> tuple[float, int]:
                    theirs = self._theirs[other].path
                    return len(path & theirs) / (len(path | theirs) or 1), -taken[other]

                guess[choice] = max(self._candidates(choice), key=likeness, default=const(0, choice.width))
                taken[guess[choice]] += 1
        return guess

    def _overlay(self, pairs: Iterable[tuple[Term, Term]]) -> dict[Term, Term]:
        guess: dict[Term, Term] = {}
        pending, seen = list(pairs)[::-1], set()
        while pending:
            pair = ours, theirs = pending.pop()
            if pair in seen or ours is theirs or ours.width != theirs.width:
                continue
            seen.add(pair)
            if ours in self._ours:
                if theirs in self._candidates(ours):
                    guess.setdefault(ours, theirs)
                elif self._ours[ours].origin in _FREE and self._comparison.probe not in walk([theirs]):
                    guess.setdefault(ours, theirs if ours.is_loose else settle(theirs))
            elif (ours.op, ours.data, len(ours.args)) == (theirs.op, theirs.data, len(theirs.args)):
                is_crossed = ours.op in COMMUTATIVE and (
                    ours.args[0].rank[0] == theirs.args[1].rank[0] != theirs.args[0].rank[0]
                    or ours.args[1].rank[0] == theirs.args[0].rank[0] != theirs.args[1].rank[0]
                )
                pending += list(zip(ours.args, theirs.args[:: -1 if is_crossed else 1], strict=True))[::-1]
            elif ours.op == "ite":
                pending += [(arm, theirs) for arm in ours.args[1:]]
        return guess

    def variations(self, guess: dict[Term, Term]) -> list[dict[Term, Term]]:
        """The same fixed choices, with every use of an input following one and the same of the target's."""
        loose = {x: found for x in self.open if x.is_loose and (found := self._candidates(x))}
        inputs = list(dict.fromkeys(map(tuple, loose.values())))
        count = min(max(map(len, inputs), default=0), _MOST_VARIATIONS // 2)
        in_step = [tuple(uses[n % len(uses)] for uses in inputs) for n in range(count)]
        picks = dict.fromkeys([*in_step, *islice(product(*inputs), _MOST_VARIATIONS)])
        return [
            guess | {x: pick[inputs.index(tuple(found))] for x, found in loose.items()}
            for pick in islice(picks, _MOST_VARIATIONS)
        ]

    def exact(self, known: Term) -> Query:
        """The question left to the solver, with what is `known` to follow from it as a head start."""
        probe = self._comparison.probe
        outer = [x for x in self.open if not x.is_loose]
        inner = [x for x in self.open if x.is_loose]
        later = [x for x in self.made if x.is_loose] if outer else []
        changes = {x: node("input", (), x.width, f"bound {x.data}") for x in (*outer, *later, probe)}
        selectors: list[Term] = []
        for choice in inner:
            found = [changes.get(x, x) for x in self._candidates(choice)]
            origin = self._ours[choice].origin
            if isinstance(origin, Term) and origin.op != "const" and choice.width > 2:
                picked = found[0] if found else const(0, choice.width)
                for other in found[1:]:
                    selectors.append(node("input", (), 1, f"selector {len(selectors)}"))
                    picked = ite(selectors[-1], other, picked)
                changes[choice] = picked
            else:
                selectors.append(node("input", (), choice.width, f"bound {choice.data}"))
                changes[choice] = selectors[-1]
        prefix = [
            ("forall", [changes[x] for x in outer]),
            ("exists", [changes[x] for x in later]),
            ("forall", selectors),
            ("exists", [changes[probe]]),
        ]
        return Query(known, prefix, substitute(self._fails, changes))
