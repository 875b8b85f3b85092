"""Which blocks need a phi for the allocas that mem2reg promotes.

Those are the blocks where different stores meet (the iterated dominance frontier of the stores) and where the
value may still be loaded. All allocas are done at once: a set of them is an integer with a bit for each.
"""

from collections import defaultdict, deque
from collections.abc import Iterator
from heapq import heappop, heappush

from difftest.ir.dominators import reverse_post_order
from difftest.ir.instructions import Alloca, Instruction, Load, Store
from difftest.ir.module import BasicBlock
from difftest.models.sroa.analysis.loads import Access
from difftest.models.sroa.analysis.order import Dominance

Sets = defaultdict[BasicBlock, int]


def blocks_needing_phis(allocas: list[Alloca], dominance: Dominance) -> list[list[BasicBlock]]:
    """For each of the allocas."""
    stored, live = _accesses(allocas, dominance)
    _spread_liveness(live, stored, dominance)
    blocks: list[list[BasicBlock]] = [[] for _ in allocas]
    for block, needed in _Frontier(stored, live, dominance).phis():
        while needed:
            number = needed.bit_length() - 1
            blocks[number].append(block)
            needed ^= 1 << number
    return blocks


def _accesses(allocas: list[Alloca], dominance: Dominance) -> tuple[Sets, Sets]:
    """What each block stores, and what it loads before any store."""
    stored, loaded = Sets(int), Sets(int)
    for number, alloca in enumerate(allocas):
        first_access: dict[BasicBlock, Instruction] = {}
        for access in alloca.users:
            assert isinstance(access, Access)
            block = access.parent
            if block not in first_access or dominance.order.precedes(access, first_access[block]):
                first_access[block] = access
            if isinstance(access, Store):
                stored[block] |= 1 << number
        for block, access in first_access.items():
            if isinstance(access, Load):
                loaded[block] |= 1 << number
    return stored, loaded


def _spread_liveness(live: Sets, stored: Sets, dominance: Dominance) -> None:
    """What matters on entry to a block matters on entry to a predecessor, unless that stores it."""
    blocks = reverse_post_order(dominance.function)
    ranks = {block: -index for index, block in enumerate(blocks)}
    due = sorted(ranks[block] for block in live if block in ranks)  # A heap, the last block first.
    queued = set(due)
    while due:
        queued.remove(rank := heappop(due))
        block = blocks[-rank]
        for predecessor in dominance.predecessors(block):
            if predecessor in ranks and (news := live[block] & ~(stored[predecessor] | live[predecessor])):
                live[predecessor] |= news
                if ranks[predecessor] not in queued:
                    queued.add(ranks[predecessor])
                    heappush(due, ranks[predecessor])


class _Frontier:
    """A block needs a phi for what is defined on a way to it from its immediate dominator.

    Such a way leads through the subtree of one of its siblings in the dominator tree. So the tree is done
    from the bottom up, one family of siblings at a time.
    """

    def __init__(self, stored: Sets, live: Sets, dominance: Dominance) -> None:
        self.dominance = dominance
        self.live = live
        self.defined = stored
        """By stores or phis, from a block up to, but not including, the one that is `above` it."""
        self.above: dict[BasicBlock, BasicBlock] = {}

    def phis(self) -> Iterator[tuple[BasicBlock, int]]:
        for parent, siblings in reversed(self.dominance.tree.children.items()):
            if siblings:
                yield from self._among(siblings, parent).items()
                self.above.update(dict.fromkeys(siblings, parent))

    def _among(self, siblings: list[BasicBlock], parent: BasicBlock) -> Sets:
        phis, feeds = Sets(int), defaultdict(list)
        for block in siblings:
            for predecessor in self.dominance.predecessors(block) if self.live[block] else ():
                if predecessor is not parent and self.dominance.tree.is_reachable(predecessor):
                    sibling, defined = self._way_up(predecessor)
                    phis[block] |= defined & self.live[block]
                    feeds[sibling].append(block)
        # A phi is a definition too.
        due = deque(block for block in siblings if phis.get(block))
        while due:
            sibling = due.popleft()
            for block in feeds.get(sibling, ()):
                if news := phis[sibling] & self.live[block] & ~phis[block]:
                    phis[block] |= news
                    due.append(block)
        for block, needed in phis.items():
            self.defined[block] |= needed
        return phis

    def _way_up(self, block: BasicBlock) -> tuple[BasicBlock, int]:
        """The sibling that dominates the block, and what is defined from the one to the other."""
        way = []
        while block in self.above:
            way.append(block)
            block = self.above[block]
        defined = 0
        for step in reversed(way):  # Next time it is a single step.
            defined = self.defined[step] = self.defined[step] | defined
            self.above[step] = block
        return block, defined | self.defined[block]
