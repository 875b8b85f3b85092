"""Attributes of functions, parameters, return values and globals.

A set of attributes is a dict from an attribute's spelling to its argument:

    nonnull                   {"nonnull": None}
    align 8                   {"align": 8}             likewise alignstack and dereferenceable[_or_null]
    byval(%T)                 {"byval": <the type>}
    memory(argmem: read)      {"memory": "argmem: read"}      any other argument, as LLVM spells it
    "target-cpu"="x86-64"     {'"target-cpu"': "x86-64"}      a string attribute's key keeps its quotes
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TypeAlias

from difftest.ir.spelling import quote
from difftest.ir.types import Type

Attributes: TypeAlias = dict[str, int | str | Type | None]


@dataclass(slots=True)
class AttributeList:
    """The attributes of a function or of a call. `parameters` is keyed by position, from 0."""

    function: Attributes = field(default_factory=dict)
    result: Attributes = field(default_factory=dict)
    parameters: dict[int, Attributes] = field(default_factory=dict)

    def parameter(self, index: int) -> Attributes:
        """For reading; to write, use `parameters.setdefault(index, {})`."""
        return self.parameters.get(index) or {}

    def copy(self) -> AttributeList:
        parameters = {}
        for index in self.parameters:
            parameters[index] = self.parameters[index].copy()
        return AttributeList(self.function.copy(), self.result.copy(), parameters)


def format_attributes(attributes: Attributes, *, in_group: bool = False) -> str:
    """`in_group` selects the spelling used inside `attributes #0 = { ... }`."""
    words = []
    for name, argument in attributes.items():
        if name[0] == '"':
            words.append(f"{name}={quote(str(argument))}" if argument else name)
        elif argument is None:
            words.append(name)
        elif in_group and name in ("align", "alignstack"):
            words.append(f"{name}={argument}")
        else:
            words.append(f"align {argument}" if name == "align" else f"{name}({argument})")
    return " ".join(words)
