"""What keeps a loop fit for the vectorizer.

It gives up on a loop whose trip count it cannot work out, or that carries a value to the next iteration in a
way that it does not recognise. Most changes to those instructions would therefore test nothing.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable

from difftest.ir.dominators import DominatorTree
from difftest.ir.instructions import Alloca, Instruction
from difftest.ir.module import BasicBlock, Function
from difftest.ir.values import Value


def back_edges(function: Function) -> list[tuple[BasicBlock, BasicBlock]]:
    """Each loop's latch and header."""
    tree = DominatorTree(function)
    edges = [(block, successor) for block in function.blocks for successor in block.successors]
    return [
        (latch, header)
        for latch, header in edges
        if tree.is_reachable(latch) and tree.dominates(header, latch)
    ]


def is_kernel(function: Function) -> bool:
    """Whether it looks like input for the vectorizer: it has a loop, and SROA has been over it."""
    return not any(isinstance(it, Alloca) for it in function.instructions()) and bool(back_edges(function))


def counting(function: Function) -> set[Value]:
    """The latches' branches, and all that they depend on."""
    return _closure([latch.terminator for latch, _ in back_edges(function)], lambda it: it.operands)


def carried(function: Function) -> set[Value]:
    """The instructions that lead from the phis of loop headers back to them, counters aside."""
    counters = counting(function)
    phis = [phi for _, header in back_edges(function) for phi in header.phis if phi not in counters]
    return _closure(phis, lambda it: it.operands) & _closure(phis, lambda it: it.users)


def _closure(
    starts: Iterable[Instruction], neighbours: Callable[[Instruction], Iterable[Value]]
) -> set[Value]:
    pending = list(starts)
    found: set[Value] = set(pending)
    while pending:
        for other in neighbours(pending.pop()):
            if isinstance(other, Instruction) and other not in found:
                found.add(other)
                pending.append(other)
    return found
