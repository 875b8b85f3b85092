"""A module as LLVM prints it, cut into what it defines. This is many times faster than parsing it."""

from __future__ import annotations

import re
from collections.abc import Iterable

_NAME = r'[@$](?:[-\w$.]+|"[^"]*")|[#!]\d+'
_MENTION = re.compile(_NAME)
_ENTITY = re.compile(
    rf"(?ms)^(?:define [^@\n]*({_NAME}).*?^}}|(?:declare [^@\n]*|attributes )?({_NAME})[^\n]*|[^;\n][^\n]*)"
)


class Entities:
    def __init__(self, text: str) -> None:
        self.functions: list[str] = []
        """The names of those that are defined, each with its `@`."""
        self._texts: dict[str, str] = {}
        self._common: list[str] = []
        for found in _ENTITY.finditer(text):
            self.functions += filter(None, [found[1]])
            if name := found[1] or found[2]:
                self._texts[name] = found[0]
            else:
                self._common.append(found[0])

    def is_visible(self, function: str) -> bool:
        return not self._texts[function].startswith(("define internal ", "define private "))

    def users_of(self, function: str) -> list[str]:
        """The functions that mention it, itself among them."""
        near = (name for name in self.functions if function in self._texts[name])
        return [name for name in near if function in _MENTION.findall(self._texts[name])]

    def needed_by(self, names: Iterable[str]) -> dict[str, str]:
        """Their texts, and those of all that they mention, directly or not."""
        pending, needed = list(names), {}
        while pending:
            name = pending.pop()
            if name in self._texts and name not in needed:
                needed[name] = self._texts[name]
                pending += _MENTION.findall(needed[name])
        return needed

    def module_of(self, functions: Iterable[str]) -> str:
        """Without the functions that neither these nor anything else mentions."""
        if any(name[1:].isdigit() for name in self.functions):  # These go by their position.
            functions = self.functions
        others = (name for name in self._texts if name[0] == "@" and name not in self.functions)
        variables = [name for name in others if not self._texts[name].startswith("declare ")]
        needed = self.needed_by([*functions, *variables, *_MENTION.findall("".join(self._common))])
        return (
            "\n".join([*self._common, *(text for name, text in self._texts.items() if name in needed)]) + "\n"
        )
