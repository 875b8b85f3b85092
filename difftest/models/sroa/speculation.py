"""Phase 6: move loads to the other side of phis and selects, so that they name their alloca directly.

    load (select c, p, q)      becomes      select c, (load p), (load q)

That executes a load which the program did not, so it must be safe. If it is not, or the access is a store,
the `modify-cfg` variant of the pass branches on the condition instead.
"""

from typing import NamedTuple

from difftest.ir.instructions import Branch, Instruction, Load, Phi, Select
from difftest.ir.metadata import MDNode
from difftest.ir.module import BasicBlock
from difftest.ir.values import Value
from difftest.models.sroa.analysis.effects import has_side_effects, may_write
from difftest.models.sroa.analysis.loads import Access, is_safe_to_load
from difftest.models.sroa.debug.records import ASSIGN_ID
from difftest.models.sroa.emit import Emitter
from difftest.models.sroa.metadata import ALIAS_KINDS, copy_metadata
from difftest.models.sroa.state import State

_HARMLESS_METADATA = ("dbg", "annotation", "range", "nonnull", "align", "fpmath", "prof", ASSIGN_ID)


class SelectAccess(NamedTuple):
    """An access through a select, and for each arm whether it may run unconditionally."""

    access: Access
    safe_if_true: bool = False
    safe_if_false: bool = False


def can_speculate_phi(state: State, phi: Phi) -> bool:
    """Its users must be loads of one type, in its block, with no write before them."""
    loads = [user for user in phi.users if isinstance(user, Load) and user.is_simple]
    if not loads or len(loads) != phi.use_count:
        return False
    type, align = loads[0].type, max(load.align for load in loads)
    if any(load.type is not type or load.block is not phi.block for load in loads):
        return False
    unseen, instruction = set(loads), phi.next
    while unseen:
        if instruction is None or may_write(instruction):
            return False
        unseen -= {instruction}
        instruction = instruction.next
    for pointer, block in phi.incoming:
        last = block.terminator
        if last is pointer or _is_effectful_terminator(last):
            return False
        if len(last.successors) != 1 and not is_safe_to_load(state.layout, pointer, type, align, last):
            return False
    return True


def _is_effectful_terminator(terminator: Instruction) -> bool:
    return not isinstance(terminator, Branch) and has_side_effects(terminator)


def speculate_phi(state: State, phi: Phi) -> None:
    """Load at the end of each predecessor, and join the values."""
    loads = [user for user in phi.users if isinstance(user, Load)]
    model = loads[0]
    joined = Emitter(state, phi).add(Phi(model.type), f"{phi.name}.sroa.speculated")
    for load in loads:
        load.replace_all_uses_with(joined)
        state.erase(load)
    loaded: dict[BasicBlock, Value] = {}
    for pointer, block in phi.incoming:
        if block not in loaded:
            name = f"{phi.name}.sroa.speculate.load.{block.name}"
            load = loaded[block] = Emitter(state, block.terminator).add(
                Load(model.type, pointer, model.align), name
            )
            copy_metadata(model, load, ALIAS_KINDS)
        joined.add_incoming(loaded[block], block)
    state.erase(phi)


def plan_select(state: State, select: Select) -> list[SelectAccess] | None:
    """How each of its users would be rewritten; None if one of them cannot be."""
    plan = []
    for user in select.users:
        if isinstance(user, Instruction) and user.opcode == "bitcast" and user.use_count == 1:
            user = user.users[0]
        if not isinstance(user, Access) or user.volatile:
            return None
        safe = [False, False]
        if isinstance(user, Load) and user.is_simple:
            safe = [
                is_safe_to_load(state.layout, arm, user.type, user.align, user) for arm in select.operands[1:]
            ]
            safe[1] &= select.if_true is not select.if_false
        if state.run.preserve_cfg and not all(safe):
            return None
        plan.append(SelectAccess(user, *safe))
    # A store of the select's address through itself is met twice. LLVM rewrites it twice, and crashes.
    return plan if len({step.access for step in plan}) == len(plan) else None


def rewrite_select(state: State, select: Select, plan: list[SelectAccess]) -> None:
    for step in plan:
        if step.safe_if_true and step.safe_if_false:
            _load_both(state, select, step.access)
        else:
            _branch_around(state, select, step)
        state.erase(step.access)
    for cast in (*select.users, select):
        assert isinstance(cast, Instruction)
        state.erase(cast)


def _load_both(state: State, select: Select, load: Access) -> None:
    emit = Emitter(state, load)
    values = []
    for pointer, arm in ((select.if_true, "true"), (select.if_false, "false")):
        values.append(
            emit.add(Load(load.type, pointer, load.align), f"{load.name}.sroa.speculate.load.{arm}")
        )
        copy_metadata(load, values[-1], ALIAS_KINDS)
    load.replace_all_uses_with(
        emit.select(select.condition, values[0], values[1], f"{load.name}.sroa.speculated", select)
    )


def _branch_around(state: State, select: Select, step: SelectAccess) -> None:
    """Give each arm that is not safe a block of its own. A safe arm is loaded before the branch."""
    access = step.access
    head = access.parent
    tail = _split_block(state, access)
    arms = [("then", step.safe_if_true), ("else", step.safe_if_false)]
    targets = [tail if safe else _new_block(state, f"{head.name}.{name}") for name, safe in arms]
    state.split_off[head] = [
        *(block for block in targets if block is not tail),
        tail,
        *state.split_off.get(head, []),
    ]
    for block in targets:
        if block is not tail:
            copy_metadata(access, block.append(Branch(tail)), ("dbg",))
    branch = head.append(Branch(select.condition, *targets))
    branch.take_debug_records(access)
    if isinstance(weights := select.metadata.get("prof"), MDNode):
        # LLVM builds this branch the other way round and then swaps it, weights and all.
        swapped = MDNode([*weights.operands[:-2], *weights.operands[:-3:-1]])
        branch.metadata["prof"] = swapped if step.safe_if_true else weights
    if "dbg" in access.metadata:
        branch.metadata["dbg"] = state.run.locations.without_atom(access.metadata["dbg"])
    incoming = []
    for (name, safe), target, pointer in zip(arms, targets, select.operands[1:], strict=True):
        block, twin = head if safe else target, access.clone()
        if safe:
            twin.metadata = {kind: node for kind, node in twin.metadata.items() if kind in _HARMLESS_METADATA}
        twin.insert_before(block.terminator).take_debug_records(block.terminator)
        twin.set_operand(twin.pointer_index, pointer)
        if isinstance(twin, Load):
            twin.name = f"{access.name}.{name}.val"
            incoming.append((twin, block))
    if incoming:
        phi = Phi(access.type, incoming).insert_before(access)
        phi.name = access.name
        access.replace_all_uses_with(phi)


def _new_block(state: State, name: str) -> BasicBlock:
    block = BasicBlock(name[-100:])
    block.function = state.function
    state.block_numbers[block] = len(state.block_numbers)
    return block


def _split_block(state: State, first: Instruction) -> BasicBlock:
    """Move `first` and all after it to a new block, leaving the old one without a terminator."""
    head = first.parent
    tail = _new_block(state, f"{head.name}.cont")
    moved: Instruction | None = first
    while moved is not None:
        following = moved.next
        head.unlink(moved)
        tail.append(moved)
        moved = following
    for successor in dict.fromkeys(tail.successors):
        for phi in successor.phis:
            phi.blocks = [tail if block is head else block for block in phi.blocks]
    return tail
