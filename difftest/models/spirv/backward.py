"""The backward walk: push what is known of results onto operands, and decide the return type.

An operand with no pointee, or only a provisional one, takes the type that is demanded of it. Any other
operand that disagrees is cast.
"""

from __future__ import annotations

from collections.abc import Collection

from difftest.ir.calls import Call
from difftest.ir.instructions import Instruction, Return
from difftest.ir.values import Value
from difftest.models.spirv.demands import Demand, demand_of
from difftest.models.spirv.ledger import Ledger, is_shared_constant
from difftest.models.spirv.rules import Decision, Rule
from difftest.models.spirv.typed import is_pointer


class BackwardWalk:
    """Visits the instructions of one function."""

    def __init__(self, ledger: Ledger) -> None:
        self.ledger = ledger
        self.untyped_returns: list[Return] = []

    def visit(self, instruction: Instruction, only: Collection[Value] | None = None) -> None:
        """`only` names the operands to repair; the others are then left alone."""
        if isinstance(instruction, Return) and instruction.function not in self.ledger.known:
            self._decide_return_type(instruction, only)
        elif demand := demand_of(self.ledger, instruction):
            for index, operand in [(index, instruction.operands[index]) for index in demand.operands]:
                if (only is None or operand in only) and self.ledger.pointee(operand) is not demand.type:
                    self._enforce(demand, instruction, index, operand, repairing=only is not None)
            self.ledger.checked.add(instruction)

    def _enforce(
        self, demand: Demand, user: Instruction, index: int, operand: Value, repairing: bool
    ) -> None:
        ledger, decision = self.ledger, Decision(demand.type, demand.rule, user)
        previous = ledger.pointee(operand)
        is_open = repairing or previous is None or is_pointer(previous) or ledger.is_provisional(operand)
        if is_shared_constant(operand) or not is_open:
            ledger.settle(operand)
            user.set_operand(index, ledger.cast_at_definition(operand, decision, user.function))
            return
        ledger.learn(operand, decision)
        if demand.provisional:
            ledger.doubt(operand)
        else:
            ledger.settle(operand)
        if ledger.note_of(operand):
            ledger.retype(operand, decision, previous, spare=user)
        else:
            ledger.add_note(operand, ledger.known[operand], user.function)

    def _decide_return_type(self, last: Return, only: Collection[Value] | None) -> None:
        """The first typed `ret` of the walk decides, for the calls seen so far and the other `ret`s."""
        ledger, function = self.ledger, last.function
        if last.value is None or not is_pointer(last.value.type):
            return
        ledger.checked.add(last)
        type = ledger.pointee(last.value)
        if type is None:
            self.untyped_returns.append(last)
            return
        ledger.learn(function, Decision(type, Rule.RETURN, last))
        for call in dict.fromkeys(function.users):
            is_call = isinstance(call, Call) and call.called_function is function
            if is_call and ledger.note_of(call) and (previous := ledger.pointee(call)):
                spare = last if call is last.value else None
                ledger.retype(call, Decision(type, Rule.CALL, last), previous, spare)
        for other in self.untyped_returns:
            self.visit(other, only)
