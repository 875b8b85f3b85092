"""The state of one case while it is generated, and the loop that draws its actions."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from difftest.ir.choices import Choices
from difftest.ir.datalayout import layout_of
from difftest.ir.types import Type
from generators.common.layouts import address_spaces, random_layout
from generators.common.listing import Listing
from generators.common.types import TypePalette
from generators.sroa.debug_info import DebugInfo
from generators.sroa.knowledge import Knowledge, Region

MOST_DEPTH = 3
_UNBOUNDED_VSCALE = 1 << 20


class Action(NamedTuple):
    """One row of the table of things that a function can do."""

    emit: Callable[[Program], object]
    weight: int
    feature: str = ""
    probability: float = 0.0
    """That the feature is on in a case. The first row that names a feature decides."""
    nests: bool = False
    """Whether it draws further actions, and so is left out at the greatest depth."""


class Program:
    def __init__(self, choices: Choices, actions: Sequence[Action]) -> None:
        self.choices = choices
        self.feature, self._features = choices.feature, choices.features
        self.out = Listing()
        self.layout = layout_of(random_layout(choices))
        self.spaces = [self.layout.alloca_address_space]
        if choices.feature("several address spaces", 0.25):
            self.spaces = address_spaces(self.layout)
        self.palette = TypePalette(choices, self.spaces, named=True)
        self.debug = DebugInfo(choices, self.out) if choices.feature("debug info", 0.1) else None
        enabled = [row for row in actions if not row.feature or choices.feature(row.feature, row.probability)]
        self._actions = [(row.weight, row.emit) for row in enabled]
        self._flat_actions = [(row.weight, row.emit) for row in enabled if not row.nests]

    def begin_function(self, budget: int) -> None:
        """`budget` is the number of instructions after which the function is wound up."""
        self.out.begin_function()
        self.budget = budget
        self.known = Knowledge()
        self.focus: list[Region] = []
        """The regions that actions prefer just now."""
        self.conditions: list[str] = []
        self.never_runs = False
        """Inside code that cannot execute, where undefined behaviour does no harm."""
        self.depth = 0
        self.vscale = self._choose_vscale()
        self.personality = ""
        if self.debug:
            self.debug.begin_function()

    def _choose_vscale(self) -> tuple[int, int]:
        if not self.feature("scalable vectors", 0.08) or self.choices.chance(0.25):
            return 1, _UNBOUNDED_VSCALE
        least, most = self.choices.pick(((1, 1), (2, 2), (2, 2), (4, 4), (1, 2)))
        self.out.trailers.append(f"vscale_range({least},{most})")
        return least, most

    def sometimes(self, feature: str, probability: float, rate: float) -> bool:
        """True at `rate` in the cases that have the feature, and never in the others."""
        is_on = self._features.get(feature)  # Asked hundreds of times a case, and drawn only once.
        if is_on is None:
            is_on = self.feature(feature, probability)
        return is_on and self.choices.chance(rate)

    def extent(self, type: Type) -> int:
        """The most bytes that a load or store of this type may touch."""
        size = self.layout.store_size(type)
        return size * self.vscale[1] if type.is_scalable else size

    @property
    def is_full(self) -> bool:
        return self.out.instruction_count >= self.budget

    def act(self) -> None:
        self.choices.weighted(self._actions if self.depth < MOST_DEPTH else self._flat_actions)(self)

    def body(self, least: int, most: int, *, flat: bool = False) -> None:
        """Some actions, one level deeper. A flat body stays in one block."""
        outer, self.depth = self.depth, MOST_DEPTH if flat else self.depth + 1
        for _ in range(least if self.is_full else self.choices.between(least, most)):
            self.act()
        self.depth = outer

    @contextmanager
    def flat(self) -> Iterator[None]:
        """Whatever is emitted inside stays in the current block."""
        outer, self.depth = self.depth, MOST_DEPTH
        yield
        self.depth = outer

    def region(self, *, writable: bool = False) -> Region:
        """The function's first slot is always in reach, so there is always one."""
        regions = self.focus if self.focus and not self.choices.chance(0.12) else self.known.regions
        region = self.choices.pick(regions)
        return self.known.regions[0] if writable and not region.is_writable else region

    @contextmanager
    def focused(self, *regions: Region) -> Iterator[None]:
        outer, self.focus = self.focus, list(regions)
        yield
        self.focus = outer

    @contextmanager
    def not_running(self) -> Iterator[None]:
        """Whatever is emitted inside has no effect on what is known."""
        outer = self.never_runs, self.known
        self.never_runs, self.known = True, self.known.copy()
        yield
        self.never_runs, self.known = outer
