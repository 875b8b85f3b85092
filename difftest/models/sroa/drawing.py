"""Ranges of bytes, drawn as bars under a ruler.

The ruler marks every offset where a bar starts or ends. It is to scale only over short distances, and wraps
when it has too many marks.
"""

from bisect import bisect_left
from itertools import accumulate, pairwise
from typing import NamedTuple

_MARKS_PER_RULER = 12
_WIDEST_GAP = 8


class Bar(NamedTuple):
    begin: int
    end: int
    fill: str
    label: str


def draw(size: int, bars: list[Bar]) -> list[str]:
    bars = [bar for bar in bars if bar.begin < bar.end]
    marks = sorted({0, size, *(bar.begin for bar in bars), *(bar.end for bar in bars)})
    pages: list[list[Bar]] = [[] for _ in range(0, len(marks) - 1, _MARKS_PER_RULER)]
    for bar in bars:
        first, last = bisect_left(marks, bar.begin), bisect_left(marks, bar.end) - 1
        for page in pages[first // _MARKS_PER_RULER : last // _MARKS_PER_RULER + 1]:
            page.append(bar)
    lines = []
    for number, page in enumerate(pages):
        lines += _draw_page(marks[number * _MARKS_PER_RULER : (number + 1) * _MARKS_PER_RULER + 1], page)
    return lines


def _draw_page(marks: list[int], bars: list[Bar]) -> list[str]:
    widths = [max(len(str(low)) + 1, 3, min(high - low, _WIDEST_GAP)) for low, high in pairwise(marks)]
    columns = dict(zip(marks, accumulate(widths, initial=0), strict=True))
    total = sum(widths)
    lines = ["".join(str(mark).ljust(width) for mark, width in zip(marks, [*widths, 0], strict=True))]
    for bar in bars:
        start, stop = columns.get(bar.begin, 0), columns.get(bar.end, total)
        opening, closing = "[" if bar.begin in columns else "<", "]" if bar.end in columns else ">"
        lines.append(
            f"{' ' * start}{opening}{bar.fill * (stop - start - 2)}{closing}".ljust(total + 2) + bar.label
        )
    return lines
