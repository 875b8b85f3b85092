"""Phase 7, mem2reg: replace an alloca that is only loaded and stored whole by SSA values.

Two shortcuts cover most allocas: one with a single store, and one used in a single block. The rest get phis
(`phi_placement`) and are then renamed together in one walk over the control flow graph, which keeps the
current value of each. Last, phis that proved needless go again (`phi_cleanup`).
"""

from dataclasses import dataclass

from difftest.ir.calls import Call
from difftest.ir.constants import TRUE, Poison, Undef, zero
from difftest.ir.instructions import Alloca, Compare, GetElementPtr, Instruction, Load, Phi, Store
from difftest.ir.metadata import DebugRecord, Metadata
from difftest.ir.module import BasicBlock
from difftest.ir.types import PTR, VOID, takes_fast_math
from difftest.ir.values import User, Value
from difftest.models.sroa.analysis.assumptions import drop_assumed_use
from difftest.models.sroa.analysis.intrinsics import LIFETIME_MARKERS, intrinsic_of
from difftest.models.sroa.analysis.loads import Access
from difftest.models.sroa.analysis.nonnull import NonNullAnalysis
from difftest.models.sroa.analysis.order import Dominance
from difftest.models.sroa.analysis.pointers import has_zero_indices
from difftest.models.sroa.analysis.poison import is_never_poison
from difftest.models.sroa.debug.values import PromotedVariables
from difftest.models.sroa.phi_cleanup import hash_table_order, remove_trivial_phis
from difftest.models.sroa.phi_placement import blocks_needing_phis
from difftest.models.sroa.state import State

_MARKERS = LIFETIME_MARKERS | {"assume"}


def is_promotable(alloca: Alloca) -> bool:
    return all(_allows_promotion(alloca, user, index) for user, index in alloca.uses)


def _allows_promotion(alloca: Alloca, user: User, index: int) -> bool:
    if isinstance(user, Access):
        return (
            index == user.pointer_index and not user.volatile and user.accessed_type is alloca.allocated_type
        )
    assert isinstance(user, Instruction)
    if user.opcode == "bitcast" or (isinstance(user, GetElementPtr) and has_zero_indices(user)):
        return all(intrinsic_of(marker) in _MARKERS for marker in user.users)
    if user.opcode == "addrspacecast":
        return all(intrinsic_of(marker) in LIFETIME_MARKERS for marker in user.users)
    return intrinsic_of(user) in _MARKERS or intrinsic_of(user) == "fake.use"


def promote(state: State, allocas: list[Alloca]) -> None:
    _Promotion(state).run(allocas)


@dataclass(slots=True, eq=False)
class _Variable:
    """An alloca during the walk: what it holds, and where in the source that was stored."""

    alloca: Alloca
    debug: PromotedVariables | None
    value: Value
    location: Metadata | None = None


class _Promotion:
    def __init__(self, state: State) -> None:
        self.state = state
        self.dominance = Dominance(state.function, state.order)
        self.nonnull = NonNullAnalysis(state.layout, self.dominance)
        self.spent_records: list[DebugRecord] = []
        self.variables: dict[Value, _Variable] = {}
        self.phis: dict[BasicBlock, list[tuple[Phi, _Variable]]] = {}
        self.numbered_phis: dict[tuple[int, int], Phi] = {}
        self.undo: list[tuple[_Variable, Value, Metadata | None]] = []

    def run(self, allocas: list[Alloca]) -> None:
        # The last alloca takes the place of each one that is done with. That fixes the order of the phis.
        while len(self.variables) < len(allocas):
            if self._prepare(allocas[len(self.variables)]):
                allocas[len(self.variables)] = allocas[-1]
                allocas.pop()
        if self.variables:
            self._place_phis()
            self._rename()
            for variable in self.variables.values():
                if variable.debug:
                    variable.debug.forget_memory()
                variable.alloca.replace_all_uses_with(Poison(variable.alloca.type))  # In unreachable code.
                self.state.erase(variable.alloca)
            remove_trivial_phis(self.state, hash_table_order(self.numbered_phis), self.dominance)
            self._add_unreachable_edges()
        self.state.records.erase(self.spent_records)

    def _prepare(self, alloca: Alloca) -> bool:
        """Promote the alloca by a shortcut and say so, or else make it a variable."""
        state = self.state
        self._drop_markers(alloca)
        accesses = [user for user in alloca.users if isinstance(user, Instruction)]
        debug = None
        if state.records.present and accesses:
            debug = PromotedVariables(state.records, state.layout, alloca, self.spent_records)
        stores = [access for access in accesses if isinstance(access, Store)]
        in_one_block = len({access.block for access in accesses}) <= 1
        only_store = len(stores) == 1 and self._forward_only_store(alloca, stores[0])
        if not only_store and not (in_one_block and self._forward_within_block(alloca)):
            self.variables[alloca] = _Variable(alloca, debug, Undef(alloca.allocated_type))
            return False
        for store in stores:
            if debug:
                debug.describe_store(store, is_only_store=only_store)
            state.erase(store)
        if debug:
            debug.forget_memory()
        state.erase(alloca)
        return True

    def _drop_markers(self, pointer: Instruction) -> None:
        for user, index in pointer.uses:
            if not isinstance(user, Access) and isinstance(user, Instruction) and user.block:
                if intrinsic_of(user) == "assume":
                    drop_assumed_use(user, index)
                else:
                    self._drop_markers(user)
                    self.state.erase(user)

    def _forward_only_store(self, alloca: Alloca, store: Store) -> bool:
        """Returns whether it reached every load.

        A load before the store yields undef, which may as well be the stored value, unless that is poison
        or has not been computed yet.
        """
        value = store.value
        anywhere = not isinstance(value, Instruction) and is_never_poison(value)
        for load in alloca.users:
            if isinstance(load, Load) and (anywhere or self._follows(store, load)):
                value = Poison(load.type) if value is load else value
                self._replace_load(load, value)
        return alloca.use_count == 1

    def _follows(self, store: Store, load: Load) -> bool:
        if store.block is load.block:
            return self.state.order.precedes(store, load)
        return self.dominance.tree.dominates(store.parent, load.parent)

    def _forward_within_block(self, alloca: Alloca) -> bool:
        """Gives up at a load before the first store, which in a loop may see the previous iteration's."""
        accesses = [user for user in alloca.users if isinstance(user, Instruction)]
        sources: dict[Instruction, Store | None] = {}
        last_store = None
        for access in self.state.order.sorted(accesses):
            last_store = sources[access] = access if isinstance(access, Store) else last_store
        for load in accesses:
            if isinstance(load, Load):
                store = sources[load]
                if last_store and not store:
                    return False
                self._replace_load(load, store.value if store else Undef(load.type))
        return True

    def _replace_load(self, load: Load, value: Value) -> None:
        if "noundef" in load.metadata:
            self._keep_promises(load, value)
        load.replace_all_uses_with(Poison(load.type) if value is load else value)
        self.state.erase(load)

    def _keep_promises(self, load: Load, value: Value) -> None:
        """What `!noundef` and `!nonnull` said would go with the load, so say it in instructions."""
        if isinstance(value, Undef):
            # A store through poison is how LLVM marks a place as unreachable without ending the block.
            Store(TRUE, Poison(PTR), 1).insert_before(load).take_debug_records(load)
        elif "nonnull" in load.metadata and not self.nonnull.is_non_zero(value, load):
            not_null = Compare("icmp", "ne", load, zero(load.type)).insert_after(load)
            assume = self.state.run.intrinsic("assume", VOID, [not_null])
            Call.to(assume, not_null).insert_after(not_null)

    def _place_phis(self) -> None:
        numbers, variables = self.state.block_numbers, list(self.variables.values())
        attributes = self.state.function.attributes.function
        no_signed_zeros = attributes.get('"no-signed-zeros-fp-math"') == "true"
        needs = blocks_needing_phis([variable.alloca for variable in variables], self.dominance)
        for number, variable in enumerate(variables):
            type = variable.alloca.allocated_type
            flags = ["nsz"] if no_signed_zeros and takes_fast_math(type) else []
            for version, block in enumerate(sorted(needs[number], key=numbers.__getitem__)):
                phi = block.prepend(Phi(type, flags=flags))
                phi.name = f"{variable.alloca.name}.{version}"
                self.phis.setdefault(block, []).append((phi, variable))
                self.numbered_phis[numbers[block], number] = phi

    def _rename(self) -> None:
        entry = self.state.function.entry
        visited = set()
        edges = [(entry, entry, 0, 0)]
        while edges:
            source, block, edge_count, undo_depth = edges.pop()
            while len(self.undo) > undo_depth:
                changed, value, location = self.undo.pop()
                changed.value, changed.location = value, location
            for phi, variable in reversed(self.phis.get(block, ())):
                self._enter_phi(phi, variable, source, edge_count)
            if block not in visited:
                visited.add(block)
                self._rename_block(block)
                targets: dict[BasicBlock, int] = {}
                for target in block.successors[::-1]:
                    targets[target] = targets.get(target, 0) + 1
                for target, count in targets.items():
                    edges.append((block, target, count, len(self.undo)))

    def _assign(self, variable: _Variable, value: Value, location: Metadata | None) -> None:
        self.undo.append((variable, variable.value, variable.location))
        variable.value, variable.location = value, location

    def _enter_phi(self, phi: Phi, variable: _Variable, source: BasicBlock, edge_count: int) -> None:
        location = variable.location
        if phi.operands:
            location = self.state.run.locations.merged(phi.metadata.pop("dbg", None), location)
        if location:
            phi.metadata["dbg"] = location
        for _ in range(edge_count):
            phi.add_incoming(variable.value, source)
        self._assign(variable, phi, variable.location)
        if variable.debug:
            variable.debug.describe_phi(phi)

    def _rename_block(self, block: BasicBlock) -> None:
        for access in block:
            if isinstance(access, Access) and (variable := self.variables.get(access.pointer)):
                if isinstance(access, Load):
                    self._replace_load(access, variable.value)
                    continue
                self._assign(variable, access.value, access.metadata.get("dbg"))
                if variable.debug:
                    variable.debug.describe_store(access)
                self.state.erase(access)

    def _add_unreachable_edges(self) -> None:
        """The walk never came from an unreachable predecessor, but a phi needs an operand for it."""
        tree = self.dominance.tree
        for block, phis in self.phis.items():
            missed = [source for source in block.predecessors if not tree.is_reachable(source)]
            for source in sorted(missed, key=self.state.block_numbers.__getitem__):
                for phi, _ in phis:
                    if phi.block:
                        phi.add_incoming(Poison(phi.type), source)
