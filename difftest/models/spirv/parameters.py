"""The pointees of parameters, from attributes, from call sites and from builtins' names.

As in LLVM, any call that *uses* a function counts as one of its call sites, even one that only takes its
address. That is how a parameter can end up pointing to its own function's type.
"""

from __future__ import annotations

from collections.abc import Iterator

from difftest.ir.calls import Call
from difftest.ir.constants import Constant
from difftest.ir.instructions import Instruction
from difftest.ir.module import Argument, Function, GlobalValue
from difftest.ir.types import I8, TargetType, Type
from difftest.ir.values import Value
from difftest.models.spirv.builtins import builtin
from difftest.models.spirv.demands import indirect_call
from difftest.models.spirv.ledger import Ledger
from difftest.models.spirv.rules import Decision, Rule
from difftest.models.spirv.search import find_pointee
from difftest.models.spirv.typed import is_pointer, scalarised


def attribute_type(parameter: Argument) -> Type | None:
    types = (parameter.attributes.get(name) for name in ("byval", "sret", "byref"))
    return next((type for type in types if isinstance(type, Type)), None)


def type_parameters_early(ledger: Ledger, function: Function) -> None:
    """Before the body is read: only what is declared, or known already from a caller."""
    for parameter in _untyped_parameters(ledger, function):
        if decision := next(_early_decisions(ledger, parameter), None):
            ledger.assign(parameter, decision, function)


def _early_decisions(ledger: Ledger, parameter: Argument) -> Iterator[Decision]:
    if type := attribute_type(parameter):
        yield Decision(type, Rule.ATTRIBUTE)
    for call, argument in _call_sites(parameter):
        if type := ledger.pointee(argument):
            yield Decision(type, Rule.CALL_SITE, call)
    if ledger.function_pointers:
        for user in parameter.iter_users():
            if isinstance(user, Call) and user.callee is parameter:
                yield Decision(indirect_call(ledger, user).type, Rule.CALLED, user)


def type_parameters_late(ledger: Ledger, functions: list[Function]) -> None:
    """After all bodies are read: parameters that are still untyped ask their callers, and theirs."""
    hopeless: set[Argument] = set()
    for function in functions:
        for parameter in _untyped_parameters(ledger, function):
            decision = _from_callers(ledger, parameter, hopeless)
            if decision and ledger.note_of(parameter):
                ledger.retype(parameter, decision, I8, spare=None)
            elif decision:
                ledger.assign(parameter, decision, function)


def _from_callers(ledger: Ledger, start: Argument, hopeless: set[Argument]) -> Decision | None:
    """Each function is asked about one parameter at most. `hopeless` spares a long chain repeated walks."""
    pending = [start]
    asked: dict[Function, Argument] = {}
    is_exhaustive = True
    while pending:
        parameter = pending.pop()
        if parameter.function in asked:
            is_exhaustive &= asked[parameter.function] is parameter
            continue
        asked[parameter.function] = parameter
        forwarded = []
        for call, argument in () if parameter in hopeless else _call_sites(parameter):
            if type := find_pointee(ledger, argument) or _from_users(ledger, argument, other_than=call):
                return Decision(type, Rule.CALL_SITE, call)
            if isinstance(argument, Argument):
                forwarded.append(argument)
        pending += reversed(forwarded)
    if is_exhaustive:
        hopeless.update(asked.values())
    return None


def expected_by_callee(ledger: Ledger, parameter: Argument) -> Type | None:
    """What a caller should pass, as far as one can tell whether or not the callee has been read."""
    if not is_pointer(parameter.type):
        return None
    if type := ledger.pointee(parameter) or attribute_type(parameter):
        return type
    if parameter.index == 0 and builtin(parameter.function.name).takes_format:
        ledger.learn(parameter, Decision(I8, Rule.FORMAT))
        return I8
    return _from_users(ledger, parameter)


def type_copy_arguments(ledger: Ledger, copy: Function) -> None:
    """An asynchronous copy must have the element type in its name, so that goes before anything else."""
    for call in copy.users:
        if not isinstance(call, Call) or call.called_function is not copy:
            continue
        for parameter in copy.arguments:
            argument = call.operands[parameter.index]
            if not is_pointer(parameter.type) or attribute_type(parameter):
                continue
            type = builtin(copy.name).base_type(parameter.index)
            is_open = argument not in ledger.known and not isinstance(argument, GlobalValue)
            if is_open and type and not isinstance(type, TargetType):
                _type_copied(ledger, call, argument, Decision(type, Rule.MANGLED_NAME, call))


def _type_copied(ledger: Ledger, call: Call, argument: Value, decision: Decision) -> None:
    if ledger.is_gep(argument):
        ledger.cast_all_operands(call, argument, scalarised(decision.type))
    elif isinstance(argument, Constant) or (isinstance(argument, Argument) and not attribute_type(argument)):
        ledger.assign(argument, decision, call.function)
    elif isinstance(argument, Instruction):
        ledger.learn(argument, decision)
        if isinstance(argument, Call) and (source := argument.called_function) and source not in ledger.known:
            ledger.learn(source, decision)


def _untyped_parameters(ledger: Ledger, function: Function) -> Iterator[Argument]:
    return (each for each in function.arguments if is_pointer(each.type) and each not in ledger.known)


def _call_sites(parameter: Argument) -> Iterator[tuple[Call, Value]]:
    for user in parameter.function.iter_users():
        if isinstance(user, Call) and parameter.index < user.argument_count:
            argument = user.operands[parameter.index]
            if is_pointer(argument.type):
                yield user, argument


def _from_users(ledger: Ledger, value: Value, other_than: Value | None = None) -> Type | None:
    """The pointee of the *result* of the newest user that has one."""
    users = (user for user in value.iter_users() if isinstance(user, Instruction) and user is not other_than)
    return next(filter(None, (find_pointee(ledger, user) for user in users)), None)
