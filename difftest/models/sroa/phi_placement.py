"""Which blocks need a phi for an alloca that mem2reg promotes.

Those are the blocks where different stores meet (the iterated dominance frontier of the stores) and where the
value may still be loaded. The search is Sreedhar and Gao's, kept to the blocks where the value is live, so
that its cost does not depend on the size of the rest of the function.
"""

from heapq import heapify, heappop, heappush

from difftest.ir.instructions import Alloca, Instruction, Load, Store
from difftest.ir.module import BasicBlock
from difftest.models.sroa.analysis.loads import Access
from difftest.models.sroa.analysis.order import Dominance


def blocks_needing_phis(alloca: Alloca, dominance: Dominance) -> list[BasicBlock]:
    first_access: dict[BasicBlock, Instruction] = {}
    storing: dict[BasicBlock, None] = {}
    for access in alloca.users:
        assert isinstance(access, Access)
        block = access.parent
        if block not in first_access or dominance.order.precedes(access, first_access[block]):
            first_access[block] = access
        if isinstance(access, Store):
            storing[block] = None
    loading = [block for block, access in first_access.items() if isinstance(access, Load)]
    return _frontier(list(storing), _live_in(loading, storing, dominance), dominance)


def _live_in(
    loading: list[BasicBlock], storing: dict[BasicBlock, None], dominance: Dominance
) -> dict[BasicBlock, list[BasicBlock]]:
    """The blocks on whose entry the value matters, each with its predecessors."""
    live: dict[BasicBlock, list[BasicBlock]] = {}
    while loading:
        block = loading.pop()
        if block not in live:
            live[block] = dominance.predecessors(block)
            loading += [predecessor for predecessor in live[block] if predecessor not in storing]
    return live


def _frontier(
    storing: list[BasicBlock], live: dict[BasicBlock, list[BasicBlock]], dominance: Dominance
) -> list[BasicBlock]:
    tree = dominance.tree
    children: dict[BasicBlock | None, list[BasicBlock]] = {}
    joins: dict[BasicBlock, list[BasicBlock]] = {}
    for block, predecessors in live.items():
        if tree.is_reachable(block):
            children.setdefault(tree.idom[block], []).append(block)
            for predecessor in predecessors:
                if predecessor is not tree.idom[block]:
                    joins.setdefault(predecessor, []).append(block)
    # Deepest first, so that no subtree is walked twice.
    roots = [
        (-tree.level[block], tree.preorder[block], block) for block in storing if tree.is_reachable(block)
    ]
    heapify(roots)
    queued, walked = set(storing), set()
    frontier: dict[BasicBlock, None] = {}
    while roots:
        root = heappop(roots)[2]
        pending = [root]
        while pending:
            block = pending.pop()
            if block in walked:
                continue
            walked.add(block)
            pending += children.get(block, ())
            for join in joins.get(block, ()):
                if tree.level[join] <= tree.level[root]:
                    frontier[join] = None
                    if join not in queued:
                        queued.add(join)
                        heappush(roots, (-tree.level[join], tree.preorder[join], join))
    return list(frontier)
