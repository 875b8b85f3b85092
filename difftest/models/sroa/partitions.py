"""Phase 3: cut the alloca into partitions, each of which will become an alloca of its own.

Unsplittable slices that overlap must stay together, so they decide where the cuts fall. Splittable slices
are cut to fit, and fill the gaps in between:

    load float   [0, 4)    ====
    load float   [8, 12)           ====
    memcpy       [0, 16)   ----------------
    partitions             [0 )[4 )[8 )[12)
"""

from collections.abc import Iterator

from difftest.models.sroa.analysis.loads import Access
from difftest.models.sroa.slices import Slice

_LARGEST_MAPPED_ALLOCA = 1024


class Partition:
    """`slices` begin in this range. `tails` began in an earlier partition and reach into it.

    `number` counts the slices that begin before it, which is what LLVM names the new alloca by.
    """

    __slots__ = ("all_slices", "begin", "end", "number", "size", "slices", "tails")

    def __init__(self, begin: int, end: int, slices: list[Slice], tails: list[Slice], number: int) -> None:
        self.begin, self.end, self.size = begin, end, end - begin
        self.slices, self.tails, self.all_slices = slices, tails, tails + slices
        self.number = number

    def is_covered_by(self, piece: Slice) -> bool:
        """Exactly."""
        return piece.begin == self.begin and piece.end == self.end


def form_partitions(slices: list[Slice]) -> Iterator[Partition]:
    """`slices` must be sorted."""
    tails: list[Slice] = []
    taken = end = 0
    while taken < len(slices):
        first = slices[taken]
        if tails and not first.splittable and first.begin != end:
            partition = Partition(end, first.begin, [], tails, taken)
        else:
            begin = end if tails else first.begin
            stop, limit = _extent(slices, taken)
            partition = Partition(begin, limit, slices[taken:stop], tails, taken)
        yield partition
        taken, end = taken + len(partition.slices), partition.end
        tails = [piece for piece in partition.all_slices if piece.splittable and piece.end > end]
    if tails:
        yield Partition(end, max(piece.end for piece in tails), [], tails, taken)


def _extent(slices: list[Slice], start: int) -> tuple[int, int]:
    """For the partition that opens with this slice: the first slice past it, and its end."""
    flexible, end = slices[start].splittable, slices[start].end
    for position in range(start + 1, len(slices)):
        piece = slices[position]
        if piece.begin >= end:
            return position, end
        if flexible and not piece.splittable:
            return position, piece.begin
        if piece.splittable == flexible and piece.end > end:
            end = piece.end
    return len(slices), end


def pin_integer_accesses(slices: list[Slice], alloca_size: int) -> None:
    """Forbid splitting a load or store unless every other slice lies inside it or outside it.

    Splitting one that only overlaps others costs more shifts and masks than it saves.
    """
    candidates = [piece for piece in slices if piece.splittable and isinstance(piece.user, Access)]
    if not candidates:
        return
    if alloca_size <= _LARGEST_MAPPED_ALLOCA:
        inside = 0  # A bit for each offset that lies strictly inside some slice.
        for piece in slices:
            inside |= (1 << piece.end) - (2 << piece.begin)
        pinned = [piece for piece in candidates if (inside >> piece.begin | inside >> piece.end) & 1]
    else:
        pinned = [piece for piece in candidates if piece.begin or piece.end < alloca_size]
    for piece in pinned:
        piece.splittable = False
    if pinned:
        slices.sort(key=Slice.sort_key)
