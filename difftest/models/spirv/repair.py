"""The last look at pointers whose type is still provisional, after every function has been walked.

One whose origin now says something else keeps its note, and its users get casts. The others are offered to
their users once more, which may know better by now. There is one round, not a fixed point.
"""

from __future__ import annotations

from collections.abc import Callable

from difftest.ir.calls import Call
from difftest.ir.instructions import Instruction
from difftest.ir.module import Module
from difftest.ir.values import Value
from difftest.models.spirv.backward import BackwardWalk
from difftest.models.spirv.ledger import Ledger
from difftest.models.spirv.search import find_again


def repair(ledger: Ledger, module: Module, in_any_order: Callable[[list[Value]], list[Value]]) -> bool:
    """Whether another order could end otherwise, which it cannot if asking the origins changed nothing."""
    ledger.repairing = True
    known, is_corrected = len(ledger.known), False
    offered: dict[Value, set[Value]] = {}
    doubted = [value for value, still in ledger.provisional.items() if still and value in ledger.known]
    for value in in_any_order(doubted):
        if not ledger.note_of(value):
            continue
        if _corrected_by_origin(ledger, value):
            is_corrected = True
            continue
        for user in value.iter_users():
            if user not in ledger.lowered and not _calls_intrinsic(user):
                offered.setdefault(user, set()).add(value)
    is_sensitive = len(doubted) > 1 and (is_corrected or len(ledger.known) > known)
    for function in module.definitions:
        walk = BackwardWalk(ledger)
        for user in reversed(list(function.instructions())):
            if operands := set(filter(ledger.is_provisional, offered.get(user, ()))):
                walk.visit(user, only=operands)
    return is_sensitive


def _corrected_by_origin(ledger: Ledger, value: Value) -> bool:
    type = find_again(ledger, value) if isinstance(value, Instruction) else None
    if type is None or type is ledger.pointee(value):
        return False
    ledger.cast_for_dependants(value, type)
    ledger.settle(value)
    return True


def _calls_intrinsic(user: Value) -> bool:
    return isinstance(user, Call) and user.callee_name.startswith("llvm.")
