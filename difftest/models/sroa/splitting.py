"""One alloca's way through the phases, from its uses to new allocas that wait for mem2reg."""

from dataclasses import dataclass, field

from difftest.ir.calls import Call
from difftest.ir.constants import Poison
from difftest.ir.datalayout import common_alignment
from difftest.ir.errors import Unsupported
from difftest.ir.instructions import Alloca, Load, Phi, Select, Store
from difftest.ir.types import Type
from difftest.models.sroa.aggregates import split_aggregate_accesses
from difftest.models.sroa.analysis.assumptions import drop_assumed_use
from difftest.models.sroa.debug.expressions import Fragment
from difftest.models.sroa.debug.fragments import Piece, distribute_variables
from difftest.models.sroa.emit import Emitter
from difftest.models.sroa.forwarding import forward_stores
from difftest.models.sroa.journal import Visit
from difftest.models.sroa.partition_types import INTEGER, VECTOR, choose_type
from difftest.models.sroa.partitions import Partition, form_partitions, pin_integer_accesses
from difftest.models.sroa.presplit import presplit
from difftest.models.sroa.rewriting import (
    Destination,
    SliceRewrite,
    rewrite_choice,
    rewrite_load,
    rewrite_store,
)
from difftest.models.sroa.rewriting_calls import rewrite_call
from difftest.models.sroa.slices import Escape, Usage, find_slices
from difftest.models.sroa.speculation import (
    SelectAccess,
    can_speculate_phi,
    plan_select,
    rewrite_select,
    speculate_phi,
)
from difftest.models.sroa.state import State
from difftest.models.sroa.tree_merge import merge_as_tree

_MAX_RETRIES = 64
"""How often an alloca may come back no smaller than it was. LLVM has no limit, and can loop for ever."""


def split_alloca(state: State, alloca: Alloca, visit: Visit) -> None:
    if not alloca.use_count:
        visit.conclude("removed: nothing uses it")
        state.erase(alloca)
        return
    type = alloca.allocated_type
    size = state.layout.alloc_size(type)
    if alloca.is_array or type.is_scalable or not size:
        visit.conclude("kept: it has an element count, a scalable type or no size")
        return
    if size >> 64:
        raise Unsupported("a slot whose size in bytes wraps around")
    split_aggregate_accesses(state, alloca)
    try:
        usage = find_slices(state, alloca)
    except Escape as escape:
        visit.conclude(f"kept: {escape.reason}", escape.culprit)
        return
    if usage.reader:
        visit.show_slices(usage.slices)
        visit.conclude("kept: something may read any of it", usage.reader)
        visit.conclude(
            f"loads replaced by the value last stored: {forward_stores(state, alloca, usage.slices)}"
        )
        return
    visit.show_dead(usage.dead_users)
    _remove_dead_uses(state, usage)
    if usage.slices:
        _Split(state, alloca, usage, visit).run()
    else:
        visit.conclude("left to die: nothing reads or writes its bytes")


def _remove_dead_uses(state: State, usage: Usage) -> None:
    for user in usage.dead_users:
        for index in range(len(user.operands)):
            state.clobber(user, index)
        user.replace_all_uses_with(Poison(user.type))
        state.dead.append(user)
    for user, index in usage.dead_operands:
        state.clobber(user, index)


@dataclass
class _Split:
    state: State
    old: Alloca
    usage: Usage
    visit: Visit
    phis: dict[Phi, None] = field(default_factory=dict)
    selects: dict[Select, list[SelectAccess]] = field(default_factory=dict)

    def run(self) -> None:
        state, layout = self.state, self.state.layout
        slices = presplit(state, self.usage.slices)
        pin_integer_accesses(slices, layout.alloc_size(self.old.allocated_type))
        self.visit.show_slices(slices)
        pieces = []
        for partition in form_partitions(slices):
            new = self._rewrite_partition(partition)
            if state.records.present and new is not self.old:
                bits = min(layout.size_in_bits(new.allocated_type), partition.size * 8)
                pieces.append(Piece(new, Fragment(partition.begin * 8, bits)))
        if pieces:
            distribute_variables(state.records, layout, self.old, pieces)
        for phi in reversed(self.phis):
            speculate_phi(state, phi)
        for select, plan in reversed(self.selects.items()):
            rewrite_select(state, select, plan)

    def _rewrite_partition(self, partition: Partition) -> Alloca:
        state, old = self.state, self.old
        choice = choose_type(state.layout, partition, old.allocated_type, state.vscale)
        reusable = choice.type is old.allocated_type and partition.begin == 0
        new = old if reusable else self._new_alloca(partition, choice.type)
        by_lanes, by_bits = choice.strategy is VECTOR, choice.strategy is INTEGER
        destination = Destination(old, new, partition, by_lanes, by_bits, {})
        waiting_before = len(state.after_promotion)
        merged = merge_as_tree(state, partition, new)
        obstacle = "" if merged else self._rewrite_slices(destination)
        if destination.choices and not obstacle:
            obstacle = self._plan_speculation(destination)
        if obstacle:
            while len(state.after_promotion) > waiting_before:
                state.after_promotion.popitem()
            outcome = f"not promoted: {obstacle}"
            if new is not old:
                self._retry(new)
        elif destination.choices:
            outcome = "to be visited again, once accesses have moved through its phis and selects"
            self._retry(new)
        else:
            outcome = "promoted, with its stores merged by a tree of shuffles" if merged else "promoted"
            state.promotable[new] = None
        if self.usage.assumptions and not obstacle:
            self._drop_assumptions()
        self.visit.show_partition(partition, choice, new, outcome)
        return new

    def _new_alloca(self, partition: Partition, type: Type) -> Alloca:
        layout = self.state.layout
        align = common_alignment(self.old.align, partition.begin)
        if align <= layout.abi_align(type):
            align = layout.preferred_align(type)
        name = f"{self.old.name}.sroa.{partition.number}"
        return Emitter(self.state, self.old).add(Alloca(type, align, type=self.old.type), name)

    def _rewrite_slices(self, destination: Destination) -> str:
        """Returns the first obstacle to promotion, if there is one."""
        first = ""
        for piece in destination.partition.all_slices:
            rewrite, user = SliceRewrite(self.state, destination, piece), piece.user
            if isinstance(user, Load):
                obstacle = rewrite_load(rewrite, user)
            elif isinstance(user, Store):
                obstacle = rewrite_store(rewrite, user)
            elif isinstance(user, Call):
                obstacle = rewrite_call(rewrite, user)
            else:
                obstacle = rewrite_choice(rewrite, user)
            first = first or obstacle
        return first

    def _plan_speculation(self, destination: Destination) -> str:
        """Queue the partition's phis and selects if all of them can go; else say what is in the way."""
        phis = [choice for choice in destination.choices if isinstance(choice, Phi)]
        if not all(can_speculate_phi(self.state, phi) for phi in phis):
            return "an access through a phi cannot move into the phi's predecessors"
        plans = {}
        for select in destination.choices:
            if isinstance(select, Select):
                plan = plan_select(self.state, select)
                if plan is None:
                    return "an access through a select cannot be made on each of its arms"
                plans[select] = plan
        self.phis.update(dict.fromkeys(phis))
        for select, plan in plans.items():
            self.selects.setdefault(select, plan)
        return ""

    def _drop_assumptions(self) -> None:
        for assume, index in self.usage.assumptions:
            pointer = assume.operands[index]
            drop_assumed_use(assume, index)
            self.state.discard_if_dead(pointer)
        self.usage.assumptions = []

    def _retry(self, new: Alloca) -> None:
        """Look at a new alloca again: its accesses are simpler than those of the old one."""
        state, size = self.state, self.state.layout.alloc_size
        retries = state.retries.get(self.old, 0) + (size(new.allocated_type) >= size(self.old.allocated_type))
        state.retries[new] = retries
        if retries <= _MAX_RETRIES:
            state.worklist[new] = None
