"""When mem2reg removes an alloca, its variables are described by the values that were stored in it."""

from difftest.ir.constants import Poison
from difftest.ir.datalayout import DataLayout
from difftest.ir.instructions import Alloca, Instruction, Phi, Store
from difftest.ir.metadata import DebugRecord, DIExpression, ValueAsMetadata
from difftest.ir.values import Value
from difftest.models.sroa.analysis.effects import first_insertion_point
from difftest.models.sroa.debug.expressions import (
    DEREF,
    Step,
    active_bits,
    expression_of,
    fragment_of,
    single_location_steps,
    starts_with_deref,
)
from difftest.models.sroa.debug.records import Records, expression_in, first_value, variable_of


class PromotedVariables:
    """The variables of one alloca that is being promoted.

    `spent` collects the `#dbg_assign` records of removed stores; other allocas may still need them.
    """

    def __init__(
        self, records: Records, layout: DataLayout, alloca: Alloca, spent: list[DebugRecord]
    ) -> None:
        self.records = records
        self.layout = layout
        self.alloca = alloca
        self.spent = spent
        self.described = records.about(alloca, "declare", "value", "declare_value")
        self.declares = [record for record in self.described if record.kind == "declare"]
        tracked: dict[object, DebugRecord] = {}
        for record in records.linked_to(alloca):
            tracked.setdefault((variable_of(record), fragment_of(expression_in(record))), record)
        self.tracked = list(tracked.values())
        self._described_phis: set[tuple[object, ...]] = set()

    def describe_store(self, store: Store, *, is_only_store: bool = False) -> None:
        if self.tracked:
            self._describe_tracked_store(store)
        for record in self.described:
            expression = expression_in(record)
            if record.kind == "declare":
                self._describe_stored_value(record, store)
            elif is_only_store and record.kind == "value" and starts_with_deref(expression):
                steps = single_location_steps(expression) or []
                self._add(record, store.value, expression_of(steps[1:]), store)

    def _describe_tracked_store(self, store: Store) -> None:
        linked = self.records.linked_to(store)
        for record in linked:
            location, variable, expression, *_, source_location = record.operands
            value = DebugRecord("value", [first_value(location), variable, expression, source_location])
            self.records.add_before_record(value, record)
        self.spent += linked
        covered = {variable_of(record) for record in linked}
        for record in self.tracked:
            if variable_of(record) not in covered:
                self._describe_stored_value(record, store)

    def _describe_stored_value(self, record: DebugRecord, store: Store) -> None:
        expression, value = expression_in(record), store.value
        if starts_with_deref(expression):
            # The alloca holds the variable's address; arithmetic after that would change its meaning.
            known = single_location_steps(expression) == [Step(DEREF)]
        else:
            known = self._covers(value, record)
        self._add(record, value if known else Poison(value.type), expression, store)

    def describe_phi(self, phi: Phi) -> None:
        for record in (*self.tracked, *self.declares):
            key = (phi, record.operands[1], expression_in(record))
            if key not in self._described_phis and self._covers(phi, record):
                self._described_phis.add(key)
                if position := first_insertion_point(phi.parent):
                    self._add(record, phi, expression_in(record), position, at_front=True)

    def _covers(self, value: Value, record: DebugRecord) -> bool:
        needed = active_bits(expression_in(record), record.operands[1])
        if needed is None:
            return record.kind == "declare"
        return self.layout.alloc_size(value.type) * 8 >= needed

    def _add(
        self,
        model: DebugRecord,
        value: Value,
        expression: DIExpression,
        at: Instruction,
        at_front: bool = False,
    ) -> None:
        location = self.records.locations.line_zero(model.operands[-1])
        record = DebugRecord("value", [ValueAsMetadata(value), model.operands[1], expression, location])
        self.records.add(record, at, at_front=at_front)

    def forget_memory(self) -> None:
        """Erase the records that describe the alloca's contents."""
        self.records.erase(self.records.linked_to(self.alloca))
        self.records.erase(self.declares)
        self.records.erase([record for record in self.described if starts_with_deref(expression_in(record))])
