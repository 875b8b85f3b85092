"""An insertion point for new instructions."""

from __future__ import annotations

from difftest.ir.instructions import Instruction
from difftest.ir.module import BasicBlock, InstructionT


class Builder:
    """Appends to a block, or inserts before an instruction. It folds nothing."""

    __slots__ = ("position",)

    def __init__(self, position: BasicBlock | Instruction) -> None:
        self.position = position

    @property
    def block(self) -> BasicBlock:
        return self.position if isinstance(self.position, BasicBlock) else self.position.parent

    def add(self, instruction: InstructionT, name: str = "") -> InstructionT:
        instruction.name = name
        if isinstance(self.position, BasicBlock):
            return self.position.append(instruction)
        return instruction.insert_before(self.position)
