"""LLVM's statistics, which count what its passes do. They are read in place, as nothing exports them."""

from __future__ import annotations

import ctypes
from collections.abc import Callable
from operator import itemgetter

from difftest.oracle.embedded.backtrace import Symbols

_WORD = 8
_BYTES, _COUNT_AT = 5 * _WORD, 3 * _WORD
"""A statistic is three strings, its count and a flag."""


def reader(symbols: Symbols) -> Callable[[], dict[int, int]]:
    """It gives each statistic that has grown since it was last called, by number, and by how much."""
    places = sorted(address + _COUNT_AT for address in symbols.variables_of_size(_BYTES))
    if len(places) < 2:
        return dict
    span = (ctypes.c_uint64 * ((places[-1] - places[0]) // _WORD + 1)).from_address(places[0])
    words, pick = (
        memoryview(span).cast("B").cast("Q"),
        itemgetter(*[(at - places[0]) // _WORD for at in places]),
    )
    last = pick(words)

    def grown() -> dict[int, int]:
        nonlocal last
        before, last = last, pick(words)
        return {at: now - was for at, (was, now) in enumerate(zip(before, last, strict=True)) if now > was}

    return grown
