"""What attributes allow a callee to do to memory."""

from __future__ import annotations

from typing import Final, NamedTuple

from difftest.ir.attributes import Attributes

READ: Final = 1
WRITE: Final = 2
ANY: Final = READ | WRITE
_ACCESSES: Final = {"none": 0, "read": READ, "write": WRITE, "readwrite": ANY}
_KEYWORDS: Final = {"readnone": 0, "readonly": READ, "writeonly": WRITE}


class Effects(NamedTuple):
    arguments: int
    """Through its pointer arguments."""
    inaccessible: int
    """To state that the module cannot see."""
    other: int

    @property
    def writes(self) -> bool:
        return bool((self.arguments | self.inaccessible | self.other) & WRITE)


def keyword_limit(attributes: Attributes) -> int:
    """From `readnone`, `readonly` and `writeonly`, on a parameter or, before LLVM 16, a function."""
    limit = ANY
    for keyword, access in _KEYWORDS.items():
        if keyword in attributes:
            limit &= access
    return limit


def effects_of(*attribute_sets: Attributes) -> Effects:
    """What all of them allow: those of a call and of its callee both bind."""
    allowed = dict.fromkeys(("argmem", "inaccessiblemem", "other"), ANY)
    for attributes in attribute_sets:
        listed = {"": ANY}
        if "memory" in attributes:
            parts = (part.rpartition(":") for part in str(attributes["memory"]).split(","))
            listed = {"": 0} | {where.strip(): _ACCESSES[access.strip()] for where, _, access in parts}
        for where in allowed:
            allowed[where] &= listed.get(where, listed[""]) & keyword_limit(attributes)
    return Effects(*allowed.values())


def may_capture(attributes: Attributes) -> bool:
    """Whether the callee may keep the pointer, and write through it later."""
    if "captures" in attributes:
        return "provenance" in str(attributes["captures"]).partition("ret:")[0].replace(",", " ").split()
    return "nocapture" not in attributes
