"""Which of two instructions runs first."""

from functools import cached_property
from itertools import count

from difftest.ir.calls import CallBranch, Invoke
from difftest.ir.dominators import DominatorTree
from difftest.ir.instructions import Instruction, Phi
from difftest.ir.module import BasicBlock, Function

_SPACING = 1 << 64


class BlockOrder:
    """Positions within a block. They stay right, and cheap, while instructions come and go."""

    def __init__(self) -> None:
        self._positions: dict[Instruction, int] = {}

    def position(self, instruction: Instruction) -> int:
        """Comparable with other positions in the block, until the next insertion."""
        if instruction not in self._positions:
            self._number_newcomers(instruction)
        return self._positions[instruction]

    def sorted(self, instructions: list[Instruction]) -> list[Instruction]:
        for instruction in instructions:
            self.position(instruction)
        return sorted(instructions, key=self._positions.__getitem__)

    def precedes(self, first: Instruction, second: Instruction) -> bool:
        self.position(second)
        return self.position(first) < self._positions[second]

    def _number_newcomers(self, instruction: Instruction) -> None:
        """Spread the unnumbered run around `instruction` over the gap between its neighbours."""
        positions = self._positions
        while instruction.previous is not None and instruction.previous not in positions:
            instruction = instruction.previous
        run = [instruction]
        while (after := run[-1].next) is not None and after not in positions:
            run.append(after)
        low = positions[instruction.previous] if instruction.previous else 0
        step = (positions[after] - low) // (len(run) + 1) if after else _SPACING
        if not step:
            run, low, step = list(instruction.parent), 0, _SPACING
        positions.update(zip(run, count(low + step, step), strict=False))


class Dominance:
    """Dominance between instructions, valid until the control flow changes."""

    def __init__(self, function: Function, order: BlockOrder) -> None:
        self.function = function
        self.order = order
        self._predecessors: dict[BasicBlock, list[BasicBlock]] = {}

    def predecessors(self, block: BasicBlock) -> list[BasicBlock]:
        if block not in self._predecessors:
            self._predecessors[block] = block.predecessors
        return self._predecessors[block]

    @cached_property
    def tree(self) -> DominatorTree:
        return DominatorTree(self.function)

    def dominates(self, definition: Instruction, user: Instruction) -> bool:
        """Whether `definition` has always been computed when `user` is reached."""
        source, block = definition.parent, user.parent
        if not self.tree.is_reachable(block):
            return True
        if isinstance(definition, Invoke | CallBranch) and source is not block:
            return self.edge_dominates(source, definition.successors[0], block)
        if source is block:
            return not isinstance(user, Phi) and self.order.precedes(definition, user)
        return self.tree.dominates(source, block)

    def edge_dominates(self, source: BasicBlock, target: BasicBlock, block: BasicBlock) -> bool:
        """Whether every path to `block` takes the edge from `source` to `target`."""
        if not self.tree.dominates(target, block):
            return False
        others = target.predecessors
        others.remove(source)
        return source not in others and all(self.tree.dominates(target, other) for other in others)
