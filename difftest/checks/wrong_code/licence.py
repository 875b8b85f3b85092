"""What a version of LLVM, or an option, allows beyond today's LangRef, spelt out in IR for the referee."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from difftest.ir import Module
from difftest.ir.constants import Undef
from difftest.ir.instructions import Instruction, Load, Phi, ShuffleVector
from difftest.ir.metadata import MDNode
from difftest.ir.types import FloatType

# The first makes a hint on an outer loop a promise that its iterations are independent.
_TRUSTING = re.compile(
    r"--?enable-(vplan-native-path|(unsafe|no-[\w-]+)-fp-math|double-float-shrink)"
    r"|--?(matrix-default-layout=row|max-heap-to-stack-size=-1|adce-remove-loops|avail-extern-)"
)
_FORCED = re.compile(r'"llvm\.loop\.vectorize\.(enable", i1 true|width")|-force-vector-width')


class Licence(NamedTuple):
    major: int
    may_reorder: bool
    """A loop that is told to be vectorised may add up its floats in any order."""
    trusting: str
    """An option under which a difference proves nothing."""

    @classmethod
    def of(cls, text: str, major: int, options: Sequence[str]) -> Licence:
        is_forced = (
            _FORCED.search(" ".join([text, *options])) and "-hints-allow-reordering=false" not in options
        )
        return cls(major, bool(is_forced), next(filter(_TRUSTING.match, options), ""))

    def spell_out(self, module: Module, *, is_output: bool) -> None:
        for each in list(module.instructions()):
            if isinstance(each, Load) and self.major < 16:
                if each.metadata.keys() & {"nonnull", "range", "align"}:  # Breaking them was undefined.
                    each.metadata.setdefault("noundef", MDNode())
            elif isinstance(each, ShuffleVector) and self.major < 17 and is_output:
                _make_unspecified_lanes_undef(each)
            elif isinstance(each, Phi) and isinstance(each.type.scalar, FloatType) and not is_output:
                if self.may_reorder:
                    _allow_reassociation(each)
                if any("reassoc" in getattr(user, "flags", ()) for user in each.users):
                    each.flags |= {"nsz"}  # Its first value may be computed as start + 0 * step.


def _make_unspecified_lanes_undef(shuffle: ShuffleVector) -> None:
    """The LangRef said undef while passes took them for poison, so either reading is allowed."""
    if min(shuffle.mask) < 0 and not shuffle.type.is_scalable:
        mask = [len(shuffle.mask) if lane < 0 else index for index, lane in enumerate(shuffle.mask)]
        relaxed = ShuffleVector(Undef(shuffle.type), Undef(shuffle.type), mask)
        shuffle.replace_all_uses_with(relaxed.insert_after(shuffle))
        relaxed.set_operand(0, shuffle)


def _allow_reassociation(phi: Phi) -> None:
    """In all the arithmetic that is computed from it."""
    reached: list[Instruction] = [phi]
    for each in reached:
        reached += [
            user
            for user in dict.fromkeys(each.users)
            if isinstance(user, Instruction) and user not in reached
        ]
        if each.opcode in ("fadd", "fsub", "fmul") or "fmuladd" in getattr(each, "callee_name", ""):
            each.flags |= {"reassoc", "nsz"}
