"""Small helpers to take metadata apart and put it together."""

from difftest.ir.constants import ConstantInt
from difftest.ir.metadata import MDNode, MDString, Metadata, ValueAsMetadata
from difftest.ir.types import I32, Type
from difftest.ir.values import Value


def members(node: object) -> list[Metadata | None]:
    """The operands of a tuple; none for anything else."""
    return node.operands if isinstance(node, MDNode) else []


def is_kind(node: object, *kinds: str) -> bool:
    return isinstance(node, MDNode) and node.kind in kinds


def string_of(metadata: object) -> str | None:
    return metadata.string if isinstance(metadata, MDString) else None


def value_of(metadata: object) -> Value | None:
    return metadata.value if isinstance(metadata, ValueAsMetadata) else None


def number_of(metadata: object) -> int | None:
    value = value_of(metadata)
    return value.value if isinstance(value, ConstantInt) else None


def number(value: int, type: Type = I32) -> Metadata:
    return ValueAsMetadata(ConstantInt(type, value))


def are_equal(first: Metadata | None, second: Metadata | None) -> bool:
    """Whether LLVM, which merges tuples that have the same operands, would hold these as one."""
    pending, compared = [(first, second)], set()
    while pending:
        left, right = pair = pending.pop()
        if left == right or pair in compared or (value_of(left) and value_of(left) is value_of(right)):
            continue
        are_mergeable = all(isinstance(node, MDNode) and not (node.kind or node.distinct) for node in pair)
        if not are_mergeable or len(members(left)) != len(members(right)):
            return False
        compared.add(pair)
        pending += zip(members(left), members(right), strict=True)
    return True
