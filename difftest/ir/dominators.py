"""Block orders and the dominator tree. Nothing here recurses, so functions may be of any size."""

from __future__ import annotations

from difftest.ir.module import BasicBlock, Function


def reverse_post_order(function: Function) -> list[BasicBlock]:
    """The reachable blocks, in the order of LLVM's ReversePostOrderTraversal."""
    finished = []
    seen = {function.entry}
    stack = [(function.entry, iter(function.entry.successors))]
    while stack:
        for successor in stack[-1][1]:
            if successor not in seen:
                seen.add(successor)
                stack.append((successor, iter(successor.successors)))
                break
        else:
            finished.append(stack.pop()[0])
    return finished[::-1]


class DominatorTree:
    """A snapshot over the reachable blocks, built with the Semi-NCA algorithm.

    `idom` maps each to its immediate dominator (the entry to None), `children` is its inverse, and
    `level` is the depth below the entry.
    """

    def __init__(self, function: Function) -> None:
        blocks, parents, predecessors = _depth_first(function)
        self.idom: dict[BasicBlock, BasicBlock | None] = {blocks[0]: None}
        self.children: dict[BasicBlock, list[BasicBlock]] = {block: [] for block in blocks}
        self.level = {blocks[0]: 0}
        for block, number in zip(blocks[1:], _immediate_dominators(parents, predecessors)[1:], strict=True):
            dominator = self.idom[block] = blocks[number]
            self.children[dominator].append(block)
            self.level[block] = self.level[dominator] + 1
        self._size = dict.fromkeys(blocks, 1)
        for block in reversed(blocks):
            self._size[block] += sum(self._size[child] for child in self.children[block])
        self.preorder = {blocks[0]: 0}
        """Each block's position in a walk of the tree that visits a dominator before its children."""
        for block in blocks:
            position = self.preorder[block] + 1
            for child in self.children[block]:
                self.preorder[child] = position
                position += self._size[child]

    def is_reachable(self, block: BasicBlock) -> bool:
        return block in self.idom

    def dominates(self, first: BasicBlock, second: BasicBlock) -> bool:
        """As in LLVM, a block dominates itself, and every block dominates an unreachable one."""
        if second not in self.idom:
            return True
        return first in self.idom and 0 <= self.preorder[second] - self.preorder[first] < self._size[first]


def _depth_first(function: Function) -> tuple[list[BasicBlock], list[int], list[list[int]]]:
    """The blocks in preorder, with each one's tree parent and predecessors as positions in that order."""
    numbers: dict[BasicBlock, int] = {}
    parents: list[int] = []
    predecessors: list[list[int]] = []
    edges = [(0, function.entry)]
    while edges:
        source, block = edges.pop()
        if block not in numbers:
            number = numbers[block] = len(parents)
            parents.append(source)
            predecessors.append([])
            edges += [(number, successor) for successor in reversed(block.successors)]
        predecessors[numbers[block]].append(source)
    return list(numbers), parents, predecessors


def _immediate_dominators(parents: list[int], predecessors: list[list[int]]) -> list[int]:
    count = len(parents)
    semi = list(range(count))
    ancestor = list(parents)
    least = list(range(count))  # The least semidominator from a node up to, but not including, its ancestor.
    for node in range(count - 1, 0, -1):
        for predecessor in predecessors[node]:
            path = [predecessor]
            while ancestor[path[-1]] > node:
                path.append(ancestor[path[-1]])
            for step in reversed(path[:-1]):
                above = ancestor[step]
                least[step] = min(least[step], least[above])
                ancestor[step] = ancestor[above]
            semi[node] = min(semi[node], least[predecessor])
        least[node] = semi[node]
    dominators = list(parents)
    for node in range(1, count):
        while dominators[node] > semi[node]:
            dominators[node] = dominators[dominators[node]]
    return dominators
