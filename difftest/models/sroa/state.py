"""What the phases share while SROA works on one function."""

import re
from collections.abc import Sequence

from difftest.ir.constants import Poison, Undef
from difftest.ir.instructions import Alloca, Instruction, Phi
from difftest.ir.intrinsics import declare_intrinsic
from difftest.ir.module import BasicBlock, Function, Module
from difftest.ir.types import FunctionType, Type
from difftest.ir.values import Value
from difftest.models.sroa.analysis.effects import is_removable
from difftest.models.sroa.analysis.order import BlockOrder
from difftest.models.sroa.analysis.pointers import strip_inbounds_offsets
from difftest.models.sroa.debug.locations import Locations
from difftest.models.sroa.debug.records import Records, hand_over_records


class Run:
    """One run over a module: its options, and what is shared between functions."""

    def __init__(self, module: Module, preserve_cfg: bool, natural_geps: bool) -> None:
        self.module = module
        self.preserve_cfg = preserve_cfg
        self.natural_geps = natural_geps
        self.locations = Locations(module)
        self._intrinsics: dict[tuple[object, ...], Function] = {}

    def intrinsic(self, name: str, result: Type, arguments: Sequence[Value], *overloads: Type) -> Function:
        key = (name, *overloads)
        if key not in self._intrinsics:
            type = FunctionType(result, [argument.type for argument in arguments])
            self._intrinsics[key] = declare_intrinsic(self.module, f"llvm.{name}", type, *overloads)
        return self._intrinsics[key]


class State:
    """The three lists of allocas are ordered sets; work is taken from the end."""

    def __init__(self, run: Run, function: Function) -> None:
        self.run = run
        self.function = function
        self.layout = run.module.layout
        self.vscale = _fixed_vscale(function)
        self.records = Records(function, run.locations)
        self.order = BlockOrder()
        self.block_numbers = _number_blocks(function)
        self.changed = False
        self.worklist: dict[Alloca, None] = {}
        self.promotable: dict[Alloca, None] = {}
        self.after_promotion: dict[Alloca, None] = {}
        """Allocas whose address is stored in a promotable one, and so may stop escaping."""
        self.retries: dict[Alloca, int] = {}
        self.dead: list[Instruction] = []
        self.split_off: dict[BasicBlock, list[BasicBlock]] = {}
        """New blocks, under the block that they follow. They join the function's list at the end."""
        self.new_accesses: list[Instruction] = []
        self.new_offsets: list[Value] = []
        """These two are kept only for the sake of natural GEPs."""

    def revisit_base_of(self, pointer: Value) -> None:
        if isinstance(base := strip_inbounds_offsets(pointer), Alloca):
            self.worklist[base] = None

    def discard_if_dead(self, value: Value) -> None:
        if isinstance(value, Instruction) and not value.use_count and is_removable(value):
            self.dead.append(value)

    def clobber(self, user: Instruction, index: int) -> None:
        """Make an operand poison."""
        old = user.operands[index]
        user.set_operand(index, Poison(old.type))
        self.discard_if_dead(old)
        self.changed = True

    def erase(self, instruction: Instruction) -> None:
        if instruction.debug_records and instruction.next:
            hand_over_records(instruction, instruction.next)
        instruction.erase()
        self.changed = True

    def delete_dead(self) -> None:
        """Erase what has been discarded, and whatever only that used."""
        dead, has_records = self.dead, self.records.present
        while dead:
            instruction = dead.pop()
            if instruction.block is None:
                continue
            if isinstance(instruction, Alloca):
                for allocas in (self.worklist, self.promotable, self.after_promotion):
                    allocas.pop(instruction, None)
                if has_records:
                    self.records.erase(self.records.about(instruction, "declare"))
            if has_records:
                self.records.erase(self.records.linked_to(instruction))
            if instruction.use_count or (has_records and instruction.mentions):
                instruction.replace_all_uses_with(Undef(instruction.type))
            operands = instruction.operands
            self.erase(instruction)
            for operand in operands:
                self.discard_if_dead(operand)

    def finish(self) -> None:
        if self.split_off:
            pending, blocks = self.function.blocks[::-1], []
            while pending:
                blocks.append(pending.pop())
                pending += reversed(self.split_off.get(blocks[-1], []))
            self.function.blocks[:] = blocks
        self.records.finish()


def _fixed_vscale(function: Function) -> int:
    """The length of scalable vectors, if `vscale_range` pins it down; else 0."""
    if "vscale_range" not in function.attributes.function:
        return 0
    bounds = re.findall(r"\d+", str(function.attributes.function["vscale_range"]))
    return int(bounds[0]) if bounds[0] == bounds[-1] else 0


def _number_blocks(function: Function) -> dict[BasicBlock, int]:
    """LLVM's parser numbers blocks as it first meets their names, and mem2reg sorts by those numbers."""
    numbers: dict[BasicBlock, int] = {}
    for block in function.blocks:
        mentioned = [block]
        if isinstance(block.first, Phi):
            mentioned += [source for phi in block.phis for source in phi.blocks]
        for name in (*mentioned, *block.successors):
            numbers.setdefault(name, len(numbers))
    return numbers
