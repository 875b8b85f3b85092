"""Promises that two accesses do not overlap: the metadata that makes them, and a record to check them."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any, Final, NamedTuple

from difftest.ir.constants import ConstantInt
from difftest.ir.limits import MAX_NESTING
from difftest.ir.metadata import MDNode, MDString, Metadata, ValueAsMetadata
from difftest.semantics.concrete.values import Block, Unmodelled

_CHUNK: Final = 64


class Ledger(dict[tuple[Block, int], dict[tuple[Any, bool], int]]):
    """Which bytes have been read and written, and under which labels."""

    def clashes(
        self,
        block: Block,
        offset: int,
        size: int,
        label: Hashable,
        writes: bool,
        are_apart: Callable[[Any, Any], bool],
    ) -> bool:
        """Note an access. It clashes with an earlier one that it should be apart from, if either writes."""
        found, (number, low) = False, divmod(offset, _CHUNK)
        high = low + size
        while high > low:
            mask = (1 << (high if high < _CHUNK else _CHUNK)) - (1 << low)  # A bit for each byte.
            entries = self.setdefault((block, number), {})
            for (other, wrote), touched in entries.items():
                if touched & mask and (writes or wrote) and are_apart(label, other):
                    found = True
            entries[label, writes] = entries.get((label, writes), 0) | mask
            number, low, high = number + 1, 0, high - _CHUNK
        return found


def _identity(node: Metadata | None, depth: int = 0) -> Hashable:
    """Equal for the nodes that LLVM would merge."""
    if isinstance(node, ValueAsMetadata):
        return node.value.value if isinstance(node.value, ConstantInt) else None
    if not isinstance(node, MDNode) or node.distinct or node in node.operands:
        return node
    if depth > MAX_NESTING:
        raise Unmodelled("alias metadata that refers to itself")
    return tuple(_identity(operand, depth + 1) for operand in node.operands)


class Scopes(NamedTuple):
    """Each scope is a pair of its domain and itself."""

    inside: frozenset[tuple[Hashable, Hashable]]
    outside: frozenset[tuple[Hashable, Hashable]]


def scopes_in(node: Metadata | None) -> frozenset[tuple[Hashable, Hashable]]:
    listed = (
        [scope for scope in node.operands if isinstance(scope, MDNode)] if isinstance(node, MDNode) else []
    )
    return frozenset(
        (_identity(scope.operands[1]), _identity(scope)) for scope in listed if scope.operands[1:]
    )


def are_scopes_apart(first: Scopes, second: Scopes) -> bool:
    """In some domain, one access is declared to be outside all the scopes of the other."""
    return any(
        {domain for domain, _ in one.inside} - {domain for domain, _ in one.inside - other.outside}
        for one, other in ((first, second), (second, first))
    )


class AccessType(NamedTuple):
    """A `!tbaa` tag. `path` leads from its base type down the fields to a scalar, then up to the root."""

    path: tuple[tuple[Hashable, int], ...]
    accessed: Hashable
    is_constant: bool


def access_type(tag: Metadata | None, known: dict[Any, Any]) -> AccessType:
    """`known` numbers the types, which keeps tags cheap to compare."""
    parts: Any = _identity(tag)
    if not isinstance(parts, tuple) or len(parts) < 2:
        raise Unmodelled("!tbaa in a form that the referee does not read")
    if isinstance(parts[0], MDString):  # A bare scalar type.
        parts = parts[:2], parts[:2], 0, *parts[2:]
    type, accessed, offset, *rest = parts
    path = []
    while type is not None:
        if isinstance(type, tuple) and type and not isinstance(type[0], MDString):
            raise Unmodelled("!tbaa in a form that the referee does not read")
        fields = list(zip(type[1::2], (*type[2::2], 0), strict=False)) if isinstance(type, tuple) else []
        path.append((known.setdefault(type, len(known)), offset))
        type, start = next((field for field in reversed(fields) if field[1] <= offset), (None, 0))
        offset -= start
    return AccessType(tuple(path), known.setdefault(accessed, len(known)), bool(rest and rest[0]))


def are_types_apart(first: AccessType, second: AccessType) -> bool:
    if first.path[-1][0] != second.path[-1][0]:
        return False
    for outer, inner in ((first, second), (second, first)):
        base, wanted = inner.path[0]
        for type, offset in outer.path:
            if type == base:
                return offset != wanted and type != outer.accessed and base != inner.accessed
    return True
