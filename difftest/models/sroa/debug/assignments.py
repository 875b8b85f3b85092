"""Assignment tracking: `#dbg_assign` records follow the stores that they are linked to."""

from difftest.ir.constants import ConstantInt
from difftest.ir.instructions import Instruction
from difftest.ir.metadata import (
    DebugRecord,
    DIArgList,
    DIExpression,
    MDNode,
    MDString,
    Metadata,
    ValueAsMetadata,
)
from difftest.ir.module import BasicBlock, Function, Module
from difftest.ir.values import Value
from difftest.models.sroa.debug.expressions import (
    FRAGMENT,
    Fragment,
    fragment_of,
    narrowed,
    single_location_steps,
    variable_size,
)
from difftest.models.sroa.debug.records import (
    ASSIGN_ID,
    Records,
    Variable,
    expression_in,
    first_value,
    is_killed,
    poisoned,
    values_in,
    variable_of,
)


def relink(
    records: Records,
    old: Instruction,
    new: Instruction,
    address: Value,
    value: Value | None,
    part: tuple[Instruction, Fragment] | None,
) -> None:
    """Describe the assignment that `new` now makes for `old`.

    If it makes only some of it, `part` holds the alloca written to and the bits of that alloca.
    """
    linked = records.linked_to(old)
    storage = {}
    if linked and part:
        storage = {variable_of(mark): fragment_of(expression_in(mark)) for mark in records.linked_to(part[0])}
    for record in linked:
        expression: DIExpression | None = expression_in(record)
        lost = value is not None and (
            isinstance(record.operands[0], DIArgList) or single_location_steps(expression_in(record)) is None
        )
        if part:
            if variable_of(record) not in storage:
                continue
            expression, unsplittable = _narrow(record, part[1], storage[variable_of(record)])
            lost |= unsplittable
        if expression is None:
            continue
        location = _new_location(record, value, is_split=bool(part))
        link = new.metadata.setdefault(ASSIGN_ID, MDNode(kind=ASSIGN_ID, distinct=True))
        operands: list[Metadata] = [
            poisoned(location) if lost else location,
            record.operands[1],
            expression,
            link,
        ]
        operands += [ValueAsMetadata(address), DIExpression() if part else record.operands[5]]
        records.add_before_record(DebugRecord("assign", [*operands, record.operands[-1]]), record)
        if not part:
            records.erase([record])


def _new_location(record: DebugRecord, value: Value | None, *, is_split: bool) -> Metadata:
    old = record.operands[0]
    if isinstance(old, DIArgList) and old.arguments and not is_split:
        first, *rest = values_in(record)
        return DIArgList(tuple(map(ValueAsMetadata, (value or first, *rest))))
    return ValueAsMetadata(value) if value else first_value(old)


def _narrow(
    record: DebugRecord, bits: Fragment, storage: Fragment | None
) -> tuple[DIExpression | None, bool]:
    """The expression for those bits of an alloca that holds `storage`, and whether the value is lost."""
    expression = expression_in(record)
    if storage:
        bits = Fragment(storage.offset + bits.offset, min(bits.size, storage.size))
    current, size = fragment_of(expression), variable_size(record.operands[1])
    described = current or (Fragment(0, size) if size else None)
    if bits == described:
        return expression, False
    if described and (bits.offset < described.offset or bits.end > described.end):
        return None, False
    relative = Fragment(bits.offset - (current.offset if current else 0), bits.size)
    result = narrowed(expression, relative)
    return result or DIExpression((FRAGMENT, *relative)), result is None


def redirect(records: Records, store: Instruction, old: Value, new: Value) -> None:
    """The records of a store that stays, but now writes through `new`."""
    for record in records.linked_to(store):
        for index in (0, 4):
            if values_in(record, index) == [old]:
                record.operands[index] = ValueAsMetadata(new)


def tracks_assignments(module: Module) -> bool:
    for flag in module.named_metadata.get("llvm.module.flags", ()):
        match flag.operands if isinstance(flag, MDNode) else None:
            case [
                _,
                MDString("debug-info-assignment-tracking"),
                ValueAsMetadata(value=ConstantInt() as setting),
            ]:
                return not setting.is_zero
    return False


def remove_redundant_records(function: Function) -> None:
    """Tracking leaves many records that say nothing new, so LLVM tidies up after SROA."""
    links = {instruction.metadata.get(ASSIGN_ID) for instruction in function.instructions()}
    for block in function.blocks:
        linked = {
            record for record in _records(block) if record.kind == "assign" and record.operands[3] in links
        }
        _remove(block, _overwritten(block) - linked)
        if block is function.entry:
            _remove(block, _undefined_from_the_start(block, linked))
        _remove(block, _repeated(block, linked))


def _records(block: BasicBlock) -> list[DebugRecord]:
    return [record for at in block for record in at.debug_records if record.kind != "label"]


def _remove(block: BasicBlock, redundant: set[DebugRecord]) -> None:
    for instruction in block if redundant else ():
        instruction.debug_records = tuple(kept for kept in instruction.debug_records if kept not in redundant)


def _overwritten(block: BasicBlock) -> set[DebugRecord]:
    """Records followed by another for the same fragment before any instruction runs."""
    redundant = set()
    for instruction in block:
        latest: dict[tuple[Variable, Fragment | None], DebugRecord] = {}
        for record in instruction.debug_records:
            if record.kind != "label":
                key = (variable_of(record), fragment_of(expression_in(record)))
                if key in latest:
                    redundant.add(latest[key])
                latest[key] = record
    return redundant


def _undefined_from_the_start(entry: BasicBlock, linked: set[DebugRecord]) -> set[DebugRecord]:
    redundant, defined = set(), set()
    for record in _records(entry):
        if record.kind in ("value", "assign") and variable_of(record) not in defined:
            if record in linked or not is_killed(record):
                defined.add(variable_of(record))
            elif record.kind == "assign":
                redundant.add(record)
    return redundant


def _repeated(block: BasicBlock, linked: set[DebugRecord]) -> set[DebugRecord]:
    redundant = set()
    known: dict[Variable, tuple[list[Value], DIExpression] | None] = {}
    for record in _records(block):
        if record.kind != "declare":
            variable, meaning = variable_of(record), (values_in(record), expression_in(record))
            if known.get(variable) != meaning:
                known[variable] = None if record in linked else meaning
            elif record not in linked:
                redundant.add(record)
    return redundant
