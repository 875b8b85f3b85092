"""Short, regular names: arguments %a and %b, blocks entry and bb1, values %v1 and %v2.

Unlike numbers, names let a maintainer add or delete a line without renumbering the rest.
"""

from __future__ import annotations

from collections.abc import Iterator

from difftest.ir.module import Module
from difftest.ir.types import VOID
from difftest.ir.values import Value

_LETTERS = "abcdeghijklmnopqrstuwxyz"


def has_regular_locals(module: Module) -> bool:
    return all(value.name == name for value, name in _regular_names(module))


def name_locals(module: Module) -> None:
    for value, name in _regular_names(module):
        value.name = name


def _regular_names(module: Module) -> Iterator[tuple[Value, str]]:
    for function in module.definitions:
        for index, argument in enumerate(function.arguments):
            yield argument, _LETTERS[index] if index < len(_LETTERS) else f"a{index}"
        for index, block in enumerate(function.blocks):
            yield block, f"bb{index}" if index else "entry"
        values = (instruction for instruction in function.instructions() if instruction.type is not VOID)
        for index, value in enumerate(values, 1):
            yield value, f"v{index}"
