"""Use-list order blocks.

Reading a module leaves each value's uses in a predictable order. A writer that wants the order it had
records, for each value where the two differ, the place that each use should move to.
"""

from difftest.ir.bitcode.codes import BlockId, UseListCode
from difftest.ir.module import BasicBlock
from difftest.models.bitcode.bitstream import MASK32
from difftest.models.bitcode.errors import require
from difftest.models.bitcode.state import State

_OF_VALUE, _OF_BLOCK = int(UseListCode.DEFAULT), int(UseListCode.BB)


def read_use_lists(state: State, blocks: dict[int, BasicBlock]) -> None:
    for code, operands in state.cursor.records(BlockId.USELIST):
        if code not in (_OF_VALUE, _OF_BLOCK):
            continue
        require(len(operands) > 2, "a use-list order is too short")
        id = operands.pop() & MASK32
        value = blocks.get(id) if code == _OF_BLOCK else state.values.values[id]
        # An upgrade may have changed the uses since they were counted.
        if value is not None and value.use_count == len(operands):
            places = dict(zip(value.uses, operands, strict=True))
            value.reorder_uses(sorted(places, key=places.__getitem__))
