"""Which of the format's many dialects one file is written in."""

from __future__ import annotations

from dataclasses import dataclass

from difftest.ir.choices import Choices
from difftest.ir.module import Module
from generators.modules.pitfalls import OLD_RECORDS

LAST_WITH_TYPED_POINTERS = 14


@dataclass(frozen=True)
class Style:
    choices: Choices
    release: int
    """The file uses no record or field that LLVM got after this release."""
    version: int
    """0: operands are absolute ids. 1: they are relative. 2: names of globals are in a string table too."""
    antiquity: float
    """How often a record takes a form that LLVM still reads but has stopped writing."""

    @classmethod
    def choose(cls, choices: Choices, release: int, module: Module) -> Style:
        version = 2
        # A partition's name can only be in the string table.
        if not any(value.partition for value in module.globals) and choices.feature("no string table", 0.35):
            version = 0 if choices.feature("absolute ids", 0.5) else 1
        antiquity = choices.pick((0.3, 0.9)) if choices.feature(OLD_RECORDS, 0.6) else 0.0
        return cls(choices, release, version, antiquity)

    @property
    def has_typed_pointers(self) -> bool:
        return self.release <= LAST_WITH_TYPED_POINTERS

    def old(self, replaced_in: int = 0) -> bool:
        """Whether to use an old form. There is no choice before the release that brought the new one."""
        return self.release < replaced_in or self.choices.chance(self.antiquity)

    def implicit(self) -> bool:
        """Whether to leave out a type that follows from a typed pointer."""
        return self.has_typed_pointers and self.old()

    def trim(self, values: list[int], defaults: list[int], shortest: int) -> int:
        """How many of `values` to write, given that a reader supplies missing `defaults` at the end.

        Fields newer than the release always have their default, so dropping all that can go drops those.
        """
        needed = len(values)
        while needed > shortest and values[needed - 1] == defaults[needed - 1]:
            needed -= 1
        return needed if self.old(replaced_in=22) else self.choices.between(needed, len(values))
