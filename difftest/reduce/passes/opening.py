"""The first cuts of a large module, made on the text with LLVM's help.

Python takes twenty times as long as LLVM to parse a module, so it should see one only after these.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from difftest.ir.case import Case
from difftest.ir.skimming import DEFINITION
from difftest.oracle import LlvmFault, LlvmRefusal
from difftest.reduce.moves import Moves, Pass

_DEBUG_INFO_VERSION = '!"Debug Info Version"'
_NAME = r'@(?:[-\w$.]+|"[^"]*")'
_LINKAGE = re.compile(r"define (?:(?:private|internal|available_externally|linkonce\w*|weak\w*) )?")
_ALIAS = re.compile(rf"(?m)^({_NAME}) = .*\b(?:alias|ifunc) .*, ptr ({_NAME})$")


def opening_with(run: Callable[[str | bytes, Sequence[str]], str]) -> list[Pass]:
    """For text as LLVM prints it. `run` applies the named passes of LLVM to a module."""

    def reprinted(case: Case, text: str) -> Case | None:
        try:
            return replace(case, data=run(text, ["strip_dead_prototype"]))
        except (LlvmFault, LlvmRefusal):
            return None

    def debug_info(case: Case) -> Moves:
        """LLVM's reader drops debug info that has no version."""
        text = str(case.data)
        return Moves(
            int(_DEBUG_INFO_VERSION in text),
            lambda _: reprinted(case, text.replace(_DEBUG_INFO_VERSION, '!"v"')),
        )

    def bodies(case: Case) -> Moves:
        text = str(case.data)
        definitions = list(DEFINITION.finditer(text))
        return Moves(
            len(definitions) * (len(definitions) > 1),
            lambda chosen: reprinted(case, _declared(text, definitions[chosen.start : chosen.stop])),
        )

    return [Pass("strip debug info", debug_info), Pass("declare functions", bodies)]


def _declared(text: str, definitions: Sequence[re.Match[str]]) -> str:
    """With these definitions, which are neighbours, as declarations, and their aliases as variables."""
    names: set[str] = set()

    def declaration(definition: re.Match[str]) -> str:
        header = definition[0].partition("\n")[0]
        names.update(re.findall(_NAME, header)[:1])
        header = re.split(r" (?:comdat\b|prefix |prologue |personality |![a-z]|\{$)", header)[0]
        return _LINKAGE.sub("declare ", header, count=1)

    start, end = definitions[0].start(), definitions[-1].end()
    text = text[:start] + DEFINITION.sub(declaration, text[start:end]) + text[end:]
    return _ALIAS.sub(
        lambda alias: f"{alias[1]} = external global i8" if alias[2] in names else alias[0], text
    )
