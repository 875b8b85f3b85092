"""What the text of an attribute says, above all of what a callee may do to memory."""

from __future__ import annotations

import re
from functools import cache, lru_cache
from typing import Final, NamedTuple

from difftest.ir.attributes import Attributes

READ: Final = 1
WRITE: Final = 2
ANY: Final = READ | WRITE
ONLY_RETURNED: Final = '"no-capture-maybe-returned"'
"""The Attributor's own word for `captures(ret: address, provenance)`."""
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


UNLIMITED: Final = Effects(ANY, ANY, ANY)
_OLD_PLACES: Final = {
    "argmemonly": Effects(ANY, 0, 0),
    "inaccessiblememonly": Effects(0, ANY, 0),
    "inaccessiblemem_or_argmemonly": Effects(ANY, ANY, 0),
}
_LIMITING: Final = frozenset(("memory", *_KEYWORDS, *_OLD_PLACES))


def effects_of(*attribute_sets: Attributes) -> Effects:
    """What all of them allow: those of a call and of its callee both bind."""
    allowed = UNLIMITED
    for attributes in attribute_sets:
        if _LIMITING.isdisjoint(attributes):
            continue
        listed, limit = _parse(str(attributes.get("memory", "readwrite"))), keyword_limit(attributes)
        places = next((places for name, places in _OLD_PLACES.items() if name in attributes), UNLIMITED)
        allowed = Effects(*(a & b & c & limit for a, b, c in zip(allowed, listed, places, strict=True)))
    return UNLIMITED if allowed == UNLIMITED else allowed


@cache
def _parse(text: str) -> Effects:
    """Such as "read, argmem: readwrite"."""
    parts = (part.rpartition(":") for part in text.split(","))
    listed = {where.strip(): _ACCESSES[access.strip()] for where, _, access in parts}
    arguments, hidden, other = (
        listed.pop(where, listed.get("", 0)) for where in ("argmem", "inaccessiblemem", "")
    )
    for where, allowed in listed.items():
        hidden |= allowed if where != "errnomem" else 0  # Such as a target's own state.
    return Effects(arguments, hidden, other)


def captures(attributes: Attributes, *, by_returning: bool = False) -> frozenset[str]:
    """Which of "address", "read_provenance" and "provenance" a callee may keep of a pointer."""
    usual = "ret: address, provenance" if ONLY_RETURNED in attributes else "address, provenance"
    text = "none" if "nocapture" in attributes else attributes.get("captures", usual)
    return _captured(str(text), by_returning)


@cache
def _captured(text: str, by_returning: bool) -> frozenset[str]:
    elsewhere, _, returned = text.partition("ret:")
    words = frozenset(re.findall(r"\w+", returned if by_returning and returned else elsewhere))
    return words - {"none", "address_is_null"} | ({"read_provenance"} if "provenance" in words else set())


def initialised_ranges(attributes: Attributes) -> list[tuple[int, int]]:
    if "initializes" not in attributes:
        return []
    numbers = [int(word) for word in re.findall(r"-?\d+", str(attributes["initializes"]))]
    return list(zip(numbers[::2], numbers[1::2], strict=True))


@lru_cache(maxsize=1024)
def range_of(attribute: object, width: int) -> tuple[int, int]:
    """The first value and the number of values of `range(i8 low, high)`."""
    low, high = (int(word) for word in re.findall(r"(?<= )-?\d+", str(attribute)))
    return low % (1 << width), (high - low) % (1 << width)


def denormal_modes(attributes: Attributes) -> dict[str, set[str]]:
    """For "float" and for "other" types: what happens to denormals, in operands and in results."""
    # LLVM 23 has one attribute for both, as in `denormal_fpenv(positivezero|ieee, float: dynamic)`.
    usual, _, own = str(attributes.get("denormal_fpenv", "")).partition("float")
    usual = str(attributes.get('"denormal-fp-math"', usual))
    own = str(attributes.get('"denormal-fp-math-f32"', own))
    other, single = (set(re.findall(r"\w+", text.replace("-", ""))) for text in (usual, own))
    return {"other": other or {"ieee"}, "float": single or other or {"ieee"}}


def vscale_range(attributes: Attributes) -> tuple[int, int]:
    if not attributes.get("vscale_range"):
        return 1, 1 << 32
    bounds = [int(bound) for bound in str(attributes["vscale_range"]).split(",")]
    return bounds[0], bounds[-1] or 1 << 32
