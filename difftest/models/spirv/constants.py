"""Globals' initialisers and constant operands.

Before it looks at instructions, the pass turns each aggregate constant into a call that returns `i32`. It
works out the constant's detailed type first, but the rules that follow see only the `i32`: a pointer through
which a constant struct is stored is taken for a pointer to `i32`.
"""

from __future__ import annotations

from collections import deque

from difftest.ir.constants import ConstantAggregate, ConstantExpr, ConstantString, ConstantZero, Undef
from difftest.ir.instructions import Instruction
from difftest.ir.module import Function, GlobalVariable, Module
from difftest.ir.types import VOID, VectorType
from difftest.ir.values import Value
from difftest.models.spirv.ledger import Ledger
from difftest.models.spirv.markers import STAND_IN, Marker
from difftest.models.spirv.search import detailed_type, find_pointee, guess_pointee
from difftest.models.spirv.typed import is_pointer


def initialised_variables(module: Module) -> list[GlobalVariable]:
    return [
        variable
        for variable in module.variables
        if variable.operands
        and not isinstance(variable.initializer, Undef)
        and not variable.name.startswith("llvm.")
    ]


def mentions_function(constant: Value) -> bool:
    if isinstance(constant, ConstantAggregate):
        return any(map(mentions_function, constant.operands))
    return isinstance(constant, Function)


def initialise(ledger: Ledger, variables: list[GlobalVariable], function: Function) -> list[Instruction]:
    """Type the variables, and return the calls with which `function` announces their initial values."""
    calls: list[Instruction] = []
    for variable in variables:
        find_pointee(ledger, variable)
        calls.append(Marker(VOID, [variable, *variable.operands], function.entry))
    return calls


def expand_aggregates(ledger: Ledger, instructions: list[Instruction]) -> list[Instruction]:
    """Make calls of aggregate constants, outermost first. Returns the instructions with those among them."""
    made_for: dict[Instruction, list[Instruction]] = {}
    pending = deque((instruction, instruction) for instruction in instructions)
    while pending:
        user, owner = pending.popleft()
        for index, constant in enumerate(user.operands):
            if _is_aggregate_constant(constant):
                detailed_type(ledger, constant)
                members = constant.operands if isinstance(constant, ConstantAggregate) else []
                type = STAND_IN if constant.type.is_aggregate else constant.type
                call = Marker(type, members, user.parent, variadic=not isinstance(constant, Undef))
                user.set_operand(index, call)
                made_for.setdefault(owner, []).append(call)
                pending.append((call, owner))
    return [each for instruction in instructions for each in (*made_for.get(instruction, ()), instruction)]


def _is_aggregate_constant(value: Value) -> bool:
    if isinstance(value.type, VectorType):
        return isinstance(value, ConstantAggregate | ConstantZero) and is_pointer(value.type.element)
    kinds = ConstantAggregate | ConstantString | ConstantZero | Undef
    return isinstance(value, kinds) and value.type.is_aggregate


def type_constant_operands(ledger: Ledger, instruction: Instruction) -> None:
    """Null, undef and constant addresses point to `i8` from their first use on, in the whole module."""
    for operand in instruction.operands:
        if is_pointer(operand.type) and (
            isinstance(operand, ConstantZero | Undef)
            or (isinstance(operand, ConstantExpr) and operand.opcode in ("getelementptr", "inttoptr"))
        ):
            ledger.assign(operand, guess_pointee(ledger, operand), instruction.function)
