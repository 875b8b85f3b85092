"""Walking over a term, and building it again with other leaves."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Iterator, Mapping

from difftest.semantics.symbolic import numbers
from difftest.semantics.symbolic.terms import FOLDS, Term, binary, concat, const, extract, ite, node, resize


def _rebuild(term: Term, args: tuple[Term, ...]) -> Term:
    if term.op in FOLDS:
        return binary(term.op, *args)
    match term.op:
        case "bvnot":
            return ~args[0]
        case "ite":
            return ite(*args)
        case "extract":
            return extract(args[0], term.data, term.width)
        case "concat":
            return concat(*args)
        case "float" if not term.width:
            return numbers.apply(*term.data, *args)
        case "float" if term.data[1] == "Bool":
            return numbers.test(term.data[0], *args)
        case "sign_extend":
            return resize(args[0], term.width, True)
    return node(term.op, args, term.width, term.data)


def walk(roots: Iterable[Term], *, only_loose: bool = False) -> Iterator[Term]:
    """Each term once, after its operands."""
    seen: set[Term] = set()
    stack = [(root, False) for root in roots][::-1]
    while stack:
        term, is_ready = stack.pop()
        if is_ready:
            yield term
        elif term not in seen and (term.is_loose or not only_loose):
            seen.add(term)
            stack.append((term, True))
            stack += [(arg, False) for arg in reversed(term.args)]


def linked_by(roots: list[Term], leaves: Container[Term]) -> list[Term | None]:
    """For each root one of the `leaves` in it, the same for all roots that share any, directly or not."""
    links: dict[Term, Term] = {}

    def end_of(term: Term) -> Term:
        while links[term] is not term:
            links[term] = term = links[links[term]]
        return term

    for term in walk(roots):
        ends = [term] if term in leaves else [end_of(arg) for arg in term.args if arg in links]
        for each in (term, *ends) if ends else ():
            links[each] = ends[0]
    return [end_of(root) if root in links else None for root in roots]


def rewrite(
    roots: list[Term],
    leaf: Callable[[Term], Term],
    *,
    only_loose: bool = False,
    spend: Callable[[int], None] | None = None,
) -> list[Term]:
    """With each term that has no operands replaced. `spend` is told how many terms that took."""
    done: dict[Term, Term] = {}
    for term in walk(roots, only_loose=only_loose):
        args = tuple([done.get(arg, arg) for arg in term.args])
        done[term] = leaf(term) if not args else term if args == term.args else _rebuild(term, args)
    if spend:
        spend(len(done))
    return [done.get(root, root) for root in roots]


def substitute(term: Term, changes: Mapping[Term, Term]) -> Term:
    return rewrite([term], lambda leaf: changes.get(leaf, leaf))[0] if changes else term


def settle(term: Term, pick: int = 0) -> Term:
    """With the same pick for every loose choice."""
    return rewrite([term], lambda leaf: const(pick, leaf.width), only_loose=True)[0]
