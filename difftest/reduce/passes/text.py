"""Passes over the text itself, for what the IR in memory cannot express."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace

from difftest.ir.case import Case
from difftest.reduce.moves import NO_MOVES, Moves, Pass


def _deleting(pattern: str) -> Callable[[Case], Moves]:
    """Moves that each delete one match."""

    def moves(case: Case) -> Moves:
        if not isinstance(case.data, str):
            return NO_MOVES
        pieces = re.split(f"({pattern})", case.data, flags=re.MULTILINE)

        def make(chosen: range) -> Case:
            kept = (piece for index, piece in enumerate(pieces) if index % 2 == 0 or index // 2 not in chosen)
            return replace(case, data="".join(kept))

        return Moves(len(pieces) // 2, make)

    return moves


# For text that difftest cannot parse, or whose fault does not survive printing.
remove_definitions = Pass("remove definitions", _deleting(r"^define .*\n(?:(?!}|define ).*\n)*}.*\n?"))
remove_lines = Pass("remove lines", _deleting(r"^.*\n|^.+"))

# LLVM then takes the type's natural alignment. Printing would put the alignments back, so this comes last.
omit_alignments = Pass("omit alignments", _deleting(r", align \d+"))
