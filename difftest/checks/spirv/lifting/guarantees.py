"""What matters only to other invocations, and so cannot show when one runs: atomicity, `volatile`, barriers.

A function has lost one of these if its input reaches such an operation and its output has none at all.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Final

from difftest.checks.spirv.lifting.grammar import Storage
from difftest.checks.spirv.lifting.types import ADDRESS_SPACES
from difftest.ir.calls import Call
from difftest.ir.instructions import Fence, Instruction, Load, MemoryAccess, Store
from difftest.ir.module import BasicBlock, Function, Module
from difftest.ir.types import VOID, FunctionType, PointerType

Guarantees = dict[str, list[BasicBlock]]
"""The blocks that hold each kind of operation."""

ATOMIC_LOAD, ATOMIC_STORE, VOLATILE, BARRIER = "atomic load", "atomic store", "volatile access", "barrier"
_SHARED: Final = tuple(
    PointerType(ADDRESS_SPACES[each])
    for each in (Storage.CROSS_WORKGROUP, Storage.WORKGROUP, Storage.STORAGE_BUFFER)
)


def guarantees(module: Module, *, needed: bool) -> Guarantees:
    """Those that an input needs, or those that an output gives. In doubt it needs less, and gives more."""
    found: Guarantees = defaultdict(list)
    for instruction in module.instructions():
        for kind in _needs(instruction, module) if needed else _gives(instruction):
            found[kind].append(instruction.parent)
    return found


def _gives(instruction: Instruction) -> Iterator[str]:
    if isinstance(instruction, Fence):
        yield BARRIER
    elif isinstance(instruction, MemoryAccess):
        if instruction.volatile or instruction.ordering:  # OpenCL's atomics cannot be marked volatile.
            yield VOLATILE
        if instruction.ordering and not isinstance(instruction, Store):
            yield ATOMIC_LOAD
        if instruction.ordering and not isinstance(instruction, Load):
            yield ATOMIC_STORE


def _needs(instruction: Instruction, module: Module) -> Iterator[str]:
    if isinstance(instruction, Fence) and instruction.syncscope != "singlethread":
        yield BARRIER
    elif isinstance(instruction, MemoryAccess) and instruction.pointer.type in _SHARED:
        accessed = instruction.value if isinstance(instruction, Store) else instruction
        if instruction.volatile and module.layout.store_size(accessed.type):
            yield VOLATILE
        if instruction.ordering not in ("", "unordered") and instruction.syncscope != "singlethread":
            yield from (kind for kind in _gives(instruction) if kind != VOLATILE)


@contextmanager
def announced(kind: str, blocks: list[BasicBlock], module: Module) -> Iterator[None]:
    """Ends each block with a call of that name, so that the referee looks for arguments that reach one."""
    marker = module.add(Function(kind, FunctionType(VOID)))
    calls = [Call.to(marker).insert_before(block.last) for block in dict.fromkeys(blocks) if block.last]
    yield
    for call in calls:
        call.erase()
