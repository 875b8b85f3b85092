"""Bytes, bit by bit, and the pages in which an object keeps them.

A run of bytes is one big integer in the target's byte order, with two more as masks of its undef and poison
bits, so an access is a shift and a mask. Beside them, *marks* keep what bits cannot: where a stored pointer
points, and the type of a stored value that does not fill its last byte. A bit that is in both masks is
*unset*: it still holds whatever the outside world put there.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Final, TypeAlias

from difftest.ir.types import Type
from difftest.semantics.concrete.values import Pointer, TooLong, Undecided

MAX_OBJECT_SIZE: Final = 1 << 20
"""Of what is handled in one piece."""

_SIZES_KEPT: Final = 32

Marks: TypeAlias = Mapping[int, tuple[int, Pointer | Type]]
"""By offset: how many bytes are marked, and with what."""
Bytes: TypeAlias = tuple[int, int, int, Marks]
"""Bits, undef, poison and marks. Immutable, so a snapshot costs nothing."""
Pages: TypeAlias = dict[int, Bytes]
"""Those that have been written, by number."""

NO_MARKS: Final[Marks] = {}
ZEROS: Final[Bytes] = 0, 0, 0, NO_MARKS


def require_small(size: int) -> int:
    if size > MAX_OBJECT_SIZE:
        raise Undecided("a very large object")
    return size


@lru_cache(maxsize=_SIZES_KEPT)
def uninitialised(size: int) -> Bytes:
    return 0, (1 << 8 * require_small(size)) - 1, 0, NO_MARKS


def poisoned(size: int) -> Bytes:
    return 0, 0, (1 << 8 * require_small(size)) - 1, NO_MARKS


@lru_cache(maxsize=_SIZES_KEPT)
def unset(size: int) -> Bytes:
    mask = (1 << 8 * require_small(size)) - 1
    return 0, mask, mask, NO_MARKS


class Bytewise:
    """The operations on bytes in one byte order. They count their work, which bounds time and memory."""

    def __init__(self, big_endian: bool, max_work: int) -> None:
        self.big_endian = big_endian
        self.work = 0
        """In units of about 256 bytes handled."""
        self.max_work = max_work

    def spend(self, work: int) -> None:
        self.work += work
        if self.work > self.max_work:
            raise TooLong

    def literal(self, data: bytes) -> Bytes:
        return int.from_bytes(data, "big" if self.big_endian else "little"), 0, 0, NO_MARKS

    def span(self, mask: int, length: int) -> tuple[int, int]:
        """The offset and size of the bytes in which a mask has bits."""
        low, high = (mask & -mask).bit_length() - 1 >> 3, mask.bit_length() + 7 >> 3
        return length - high if self.big_endian else low, high - low

    def slice(self, whole: Bytes, length: int, offset: int, size: int) -> Bytes:
        if size == length:
            return whole
        bits, undef, poison, marks = whole
        if length > 256 or marks:
            self.spend((length >> 8) + len(marks))
        shift = 8 * (length - offset - size if self.big_endian else offset)
        mask = (1 << 8 * size) - 1
        if marks:
            marks = {at - offset: mark for at, mark in marks.items() if 0 <= at - offset <= size - mark[0]}
        return bits >> shift & mask, undef >> shift & mask, poison >> shift & mask, marks

    def splice(self, whole: Bytes, length: int, offset: int, size: int, part: Bytes) -> Bytes:
        if size == length:
            return part
        bits, undef, poison, marks = whole
        if length > 256 or marks:
            self.spend((length >> 8) + len(marks))
        shift = 8 * (length - offset - size if self.big_endian else offset)
        keep = ~((1 << 8 * size) - 1 << shift)
        if size and (marks or part[3]):
            marks = {at: mark for at, mark in marks.items() if at + mark[0] <= offset or at >= offset + size}
            marks.update({offset + at: mark for at, mark in part[3].items()})
        return (
            bits & keep | part[0] << shift,
            undef & keep | part[1] << shift if part[1] else undef & keep,
            poison & keep | part[2] << shift if part[2] else poison and poison & keep,
            marks,
        )

    def overlay(self, top: Bytes, under: Bytes, size: int) -> Bytes:
        """`top`, with `under` showing wherever it is unset."""
        bits, undef, poison, marks = top
        gaps = undef & poison
        if gaps.bit_count() == 8 * size:
            return under
        for at, mark in under[3].items():
            if self.slice((gaps, 0, 0, NO_MARKS), size, at, mark[0])[0].bit_count() == 8 * mark[0]:
                marks = {**marks, at: mark}
        return bits | under[0] & gaps, undef ^ gaps | under[1] & gaps, poison ^ gaps | under[2] & gaps, marks

    def get(self, pages: Pages, page: int, offset: int, size: int, blank: Callable[[int], Bytes]) -> Bytes:
        """`page` is the size of one, and `blank` gives bytes that have not been written."""
        number, inside = divmod(offset, page)
        if inside + size <= page:
            whole = pages.get(number)
            return self.slice(whole, page, inside, size) if whole else blank(size)
        half = _middle(page, inside, require_small(size))
        first = self.splice(ZEROS, size, 0, half, self.get(pages, page, offset, half, blank))
        data = self.splice(
            first, size, half, size - half, self.get(pages, page, offset + half, size - half, blank)
        )
        last = pages.get(number + (inside + half) // page - 1, ZEROS)[3]
        across = {
            half - page + at: mark
            for at, mark in last.items()
            if page - half <= at and page < at + mark[0] <= page + size - half
        }
        return (*data[:3], {**data[3], **across}) if across else data

    def put(
        self, pages: Pages, page: int, offset: int, size: int, data: Bytes, blank: Callable[[int], Bytes]
    ) -> None:
        """A mark that lies across two pages is kept in the first."""
        number, inside = divmod(offset, page)
        if size and (before := pages.get(number - 1)) and before[3]:
            pages[number - 1] = (
                *before[:3],
                {at: mark for at, mark in before[3].items() if at + mark[0] <= page + inside},
            )
        if size == page and not inside:
            pages[number] = data
        elif inside + size > page:
            half = _middle(page, inside, size)
            self.put(pages, page, offset, half, self.slice(data, size, 0, half), blank)
            self.put(
                pages, page, offset + half, size - half, self.slice(data, size, half, size - half), blank
            )
            if across := {
                page - half + at: mark
                for at, mark in data[3].items()
                if half - page <= at < half < at + mark[0]
            }:
                last = number + (inside + half) // page - 1
                pages[last] = *pages[last][:3], {**pages[last][3], **across}
        elif size:
            pages[number] = self.splice(pages.get(number) or blank(page), page, inside, size, data)

    def show(self, data: Bytes, length: int, offset: int, size: int) -> str:
        """In hex. `??` has undef bits, `!!` has poison, and `..` is unset."""
        if size == length and not (data[1] or data[2]):
            return data[0].to_bytes(size, "big" if self.big_endian else "little").hex(" ")
        parts = (self.slice((*data[:3], NO_MARKS), length, at, 1) for at in range(offset, offset + size))
        return " ".join(
            ".." if undef & poison else "!!" if poison else "??" if undef else f"{bits:02x}"
            for bits, undef, poison, _ in parts
        )


def _middle(page: int, inside: int, size: int) -> int:
    """How many bytes of an access come before the page boundary that best halves it."""
    return ((inside + size - 1) // page + 1) // 2 * page - inside
