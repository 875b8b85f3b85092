"""The forward walk: type each result, and make each address fit the access through it.

A result whose origin says nothing becomes a provisional `i8`. Loads, stores, GEPs and calls then say what
they expect of their pointer operands.
"""

from __future__ import annotations

from difftest.ir.calls import Call
from difftest.ir.instructions import GetElementPtr, Instruction, Load, Store
from difftest.ir.module import Argument, Function
from difftest.ir.types import I8, TargetType, Type
from difftest.ir.values import Value
from difftest.models.spirv.addressing import starts_at_zero
from difftest.models.spirv.builtins import EVENT, builtin
from difftest.models.spirv.constants import type_constant_operands
from difftest.models.spirv.ledger import Ledger
from difftest.models.spirv.parameters import expected_by_callee
from difftest.models.spirv.rules import Decision, Rule
from difftest.models.spirv.search import detailed_type, find_pointee, found_decision, guess_pointee
from difftest.models.spirv.typed import interchangeable, is_pointer, mentions_pointer, pointee_of, scalarised


def walk_forward(ledger: Ledger, instruction: Instruction) -> None:
    function = instruction.function
    callee = instruction.called_function if isinstance(instruction, Call) else None
    name = callee.name if callee else ""
    wants_pointee = is_pointer(instruction.type) and not name.startswith("llvm.invariant.start")
    if wants_pointee and (decision := found_decision(ledger, instruction)):
        ledger.assign(instruction, decision, function)
    if wants_pointee and builtin(name).is_copy:
        ledger.add_note(instruction, Decision(EVENT, Rule.EVENT, instruction), function, opaque=True)
    type_constant_operands(ledger, instruction)
    match instruction:
        case Store():
            _store(ledger, instruction)
        case Load():
            _load(ledger, instruction)
        case GetElementPtr():
            _gep(ledger, instruction)
        case Call() if callee and not name.startswith("llvm."):
            _call(ledger, instruction, callee)
    if wants_pointee and ledger.note_of(instruction) is None:
        ledger.assign(instruction, guess_pointee(ledger, instruction), function)


def _store(ledger: Ledger, store: Store) -> None:
    in_kernel = store.function.convention == "spir_kernel"
    if in_kernel and isinstance(store.value, Argument) and is_pointer(store.value.type):
        _expect(ledger, store, 0, I8, Rule.STORED_ARGUMENT)
    _expect(ledger, store, 1, detailed_type(ledger, store.value), Rule.WRITTEN)


def _load(ledger: Ledger, load: Load) -> None:
    type = detailed_type(ledger, load) if is_pointer(load.type) else load.type
    if is_pointer(type):
        ledger.doubt(load.pointer)
    _expect(ledger, load, 0, type, Rule.READ)


def _gep(ledger: Ledger, gep: GetElementPtr) -> None:
    if ledger.logical and not starts_at_zero(gep):
        return  # it will be rewritten to suit whatever type the base has
    base = gep.pointer
    _expect(ledger, gep, 0, gep.source_type, Rule.INDEXED)
    if mentions_pointer(gep.source_type):
        ledger.doubt(base)


def _call(ledger: Ledger, call: Call, callee: Function) -> None:
    expectations = [expected_by_callee(ledger, parameter) for parameter in callee.arguments]
    for index in range(call.argument_count):
        argument, declared = call.operands[index], index < len(expectations)
        if not is_pointer(argument.type):
            continue
        if not _is_local(argument) and not (declared and callee.arguments[index] in ledger.known):
            continue
        if declared and (expected := expectations[index]):
            _pass_as(ledger, call, index, expected, Rule.PASSED)
        elif expected := builtin(callee.name).base_type(index):
            _pass_as(ledger, call, index, expected, Rule.MANGLED_NAME)


def _pass_as(ledger: Ledger, call: Call, index: int, type: Type, rule: Rule) -> None:
    """An event or an image cannot be cast, so the argument is declared to be one."""
    argument = call.operands[index]
    if not isinstance(type, TargetType) or pointee_of(type):
        _expect(ledger, call, index, type, rule)
    elif ledger.note_of(argument):
        ledger.rewrite_note(argument, Decision(type, rule, call))
    else:
        ledger.add_note(argument, Decision(type, rule, call), call.function, opaque=True)


def _expect(ledger: Ledger, user: Instruction, index: int, type: Type, rule: Rule) -> None:
    """Make an operand point to `type`: by deciding so if it is still open, and otherwise by a cast."""
    pointer, decision = user.operands[index], Decision(type, rule, user)
    ledger.checked.add(user)
    if interchangeable(find_pointee(ledger, pointer), type) or _reuse(ledger, user, index, scalarised(type)):
        return
    if _is_local(pointer):
        if pointer not in ledger.latest_casts and all(note.opaque for note in ledger.notes.get(pointer, ())):
            ledger.assign(pointer, decision, user.function)
            return
        was_provisional = ledger.is_provisional(pointer)
        ledger.settle(pointer)
        if was_provisional and not isinstance(pointer, Call):  # a call's type belongs to its callee
            if ledger.note_of(pointer):
                ledger.retype(pointer, decision, ledger.pointee(pointer), spare=user)
            else:
                ledger.assign(pointer, decision, user.function)
            return
    user.set_operand(index, ledger.cast(pointer, decision, user.parent))


def _reuse(ledger: Ledger, user: Instruction, index: int, type: Type) -> bool:
    """Go by the newest note of that type on the operand, or the newest such cast of it in this block."""
    pointer = user.operands[index]
    if not pointer.use_count:
        return False
    notes = ledger.notes.get(pointer, ())
    noted = max((note.serial for note in notes if note.decision.type is type and not note.opaque), default=-1)
    cast = ledger.latest_casts.get(pointer, {}).get((type, user.parent))
    if cast and cast.serial > noted:
        user.set_operand(index, cast)
        return True
    return noted >= 0


def _is_local(value: Value) -> bool:
    return isinstance(value, Instruction | Argument)
