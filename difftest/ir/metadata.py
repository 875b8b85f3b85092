"""Metadata and debug records.

Nodes are plain mutable objects, so that cycles are easy to build; unlike LLVM's, equal nodes are not
merged. Debug-info nodes share one class that holds their fields by the names they have in IR text.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeAlias

from difftest.ir.types import METADATA
from difftest.ir.values import Mention, Value


class Metadata:
    __slots__ = ()


@dataclass(frozen=True, slots=True)
class MDString(Metadata):
    string: str


class ValueAsMetadata(Mention, Metadata):
    """When an instruction is erased, its mentions become poison."""

    __slots__ = ()


class MDNode(Metadata):
    """A node that is printed once, as `!n = ...`.

    A tuple `!{...}` has the kind "" and only `operands`. A debug-info node has a kind such as
    "DILocation" and only `fields`; those left out have their default.
    """

    __slots__ = ("distinct", "fields", "kind", "operands")

    def __init__(
        self,
        operands: list[Metadata | None] | None = None,
        kind: str = "",
        fields: dict[str, Field] | None = None,
        distinct: bool = False,
    ) -> None:
        self.operands = [] if operands is None else operands
        self.kind = kind
        self.fields = {} if fields is None else fields
        self.distinct = distinct


Field: TypeAlias = Metadata | bool | int | str | list[Metadata | None] | None
"""A `str` is printed bare (`DW_TAG_member`, `DIFlagA | DIFlagB`); quoted text is an `MDString`.

The only list is GenericDINode's `operands`.
"""


@dataclass(frozen=True, slots=True)
class DIExpression(Metadata):
    """Operators are words (`DW_OP_deref`) and their arguments numbers, or words such as `DW_ATE_signed`."""

    elements: tuple[str | int, ...] = ()


@dataclass(frozen=True, slots=True)
class DIArgList(Metadata):
    arguments: tuple[ValueAsMetadata, ...]


class MetadataAsValue(Value):
    """Metadata as the argument of a call."""

    __slots__ = ("metadata",)

    def __init__(self, metadata: Metadata) -> None:
        super().__init__(METADATA)
        self.metadata = metadata


@dataclass(slots=True, eq=False)
class DebugRecord:
    """`#dbg_<kind>(operands)`, which stands before an instruction. The operands, by kind:

    value, declare, declare_value   location, variable, expression, DILocation
    assign                          location, variable, expression, id, address, its expression, DILocation
    label                           label, DILocation
    """

    kind: str
    operands: list[Metadata]
