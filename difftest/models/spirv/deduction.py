"""The order in which the rules are applied.

For each function, in the module's order: type the GEPs, the parameters that are known from outside and the
constants; walk forward over results; walk backward over operands; go over the phis again, since a loop's
back edge comes after its phi; lower. Then, for the whole module: type the remaining parameters from their
callers, and repair what is still provisional.
"""

from __future__ import annotations

import random
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeVar

from difftest.ir.instructions import GetElementPtr, Instruction, Phi
from difftest.ir.module import Argument, Function, GlobalVariable, Module
from difftest.ir.types import I8, Type
from difftest.ir.values import Value
from difftest.models.spirv import constants, parameters
from difftest.models.spirv.addressing import drop_unsized_array
from difftest.models.spirv.backward import BackwardWalk
from difftest.models.spirv.builtins import builtin
from difftest.models.spirv.forward import walk_forward
from difftest.models.spirv.ledger import Ledger
from difftest.models.spirv.lowering import lower
from difftest.models.spirv.markers import uncast
from difftest.models.spirv.repair import repair
from difftest.models.spirv.rules import Decision, Rule
from difftest.models.spirv.search import find_pointee
from difftest.models.spirv.typed import is_pointer

T = TypeVar("T")

_FUNCTION_POINTERS = "SPV_INTEL_function_pointers"


@dataclass(frozen=True)
class Deduction:
    pointees: dict[Value, Decision]
    """Of each variable, and each parameter and instruction that is a pointer. Of a function, its result's."""
    notes: dict[Value, list[Type]]
    """What the pass says of each value. A deleted bitcast leaves its note on its source."""
    casts: dict[tuple[Function, Value], list[Type]]
    """The other pointees with which a function uses a value."""
    nameless: set[Value]
    """Instructions that the pass deletes, or replaces by one without a name."""
    leftovers: list[tuple[Function, Type]]
    """The detailed types of aggregates that the pass deletes. LLVM keeps them, under addresses now free."""
    logical: bool
    """Whether the target is logical SPIR-V."""
    met_unordered: bool
    """Whether another `address_order` could give other answers."""


def allows_function_pointers(llvm_options: Iterable[str]) -> bool:
    """Whether these flags of `llc` turn on SPV_INTEL_function_pointers."""
    lists = [
        option.partition("=")[2] for option in llvm_options if option.lstrip("-").startswith("spirv-ext=")
    ]
    named = ",".join(lists).split(",")
    return ("all" in named or f"+{_FUNCTION_POINTERS}" in named) and f"-{_FUNCTION_POINTERS}" not in named


def deduce(module: Module, *, function_pointers: bool = False, address_order: int = 0) -> Deduction:
    """Deduce every pointee. Like the pass, this rewrites operands, so the module is of no use afterwards.

    `function_pointers` says whether the extension SPV_INTEL_function_pointers is on. In two places LLVM
    visits values in the order of their addresses in memory; each `address_order` is one such order.
    """
    ledger = Ledger(module, function_pointers)
    shuffler = random.Random(address_order)

    def in_any_order(items: list[T]) -> list[T]:
        return shuffler.sample(items, len(items)) if address_order else items

    variables = constants.initialised_variables(module)
    copies = [] if ledger.shader else in_any_order(_copy_builtins(module))
    met_unordered = len(copies) > 1
    for function in module.definitions:
        _walk_function(ledger, function, variables, copies)
        # LLVM repeats all this in each function, to no effect but for new uses of the functions mentioned.
        variables = [each for each in variables if constants.mentions_function(each.operands[0])]
        copies = []
    parameters.type_parameters_late(ledger, module.definitions)
    met_unordered |= repair(ledger, module, in_any_order)
    return _conclude(ledger, module, met_unordered)


def _copy_builtins(module: Module) -> list[Function]:
    return [
        function for function in module.functions if not function.blocks and builtin(function.name).is_copy
    ]


def _walk_function(
    ledger: Ledger, function: Function, variables: list[GlobalVariable], copies: list[Function]
) -> None:
    body = list(function.instructions())
    for instruction in body:
        if isinstance(instruction, GetElementPtr) and instruction not in ledger.known:
            if drop_unsized_array(instruction):
                ledger.nameless.add(instruction)
            find_pointee(ledger, instruction)
    parameters.type_parameters_early(ledger, function)
    expanded = constants.expand_aggregates(ledger, constants.initialise(ledger, variables, function) + body)
    for copy in copies:
        parameters.type_copy_arguments(ledger, copy)
    for instruction in expanded:
        walk_forward(ledger, instruction)
    backward = BackwardWalk(ledger)
    for instruction in reversed(body):
        backward.visit(instruction)
    for instruction in body:
        if isinstance(instruction, Phi):
            backward.visit(instruction)
    for instruction in body:
        lower(ledger, instruction)


def _conclude(ledger: Ledger, module: Module, met_unordered: bool) -> Deduction:
    pointees: dict[Value, Decision] = {}
    for variable in module.variables:
        pointees[variable] = ledger.known.get(variable) or Decision(variable.value_type, Rule.GLOBAL)
    for function in module.definitions:
        if is_pointer(function.function_type.result):
            pointees[function] = ledger.known.get(function) or Decision(I8, Rule.DEFAULT)
        for value in (*function.arguments, *function.instructions()):
            if is_pointer(value.type):
                pointees[value] = _final_decision(ledger, value)
    notes = {value: [note.decision.type for note in notes] for value, notes in ledger.notes.items()}
    casts: dict[tuple[Function, Value], list[Type]] = {}
    for cast in ledger.casts:
        casts.setdefault((cast.function, uncast(cast)), []).append(cast.target)
    leftovers = [
        (value.function, type)
        for value, type in ledger.composites.items()
        if isinstance(value, Instruction) and value in ledger.lowered
    ]
    return Deduction(pointees, notes, casts, ledger.nameless, leftovers, ledger.logical, met_unordered)


def _final_decision(ledger: Ledger, value: Value) -> Decision:
    """Deleted bitcasts can leave several notes on a value. A parameter is declared by the newest."""
    if notes := ledger.notes.get(value):
        return notes[-1 if isinstance(value, Argument) else 0].decision
    return ledger.known.get(value) or Decision(I8, Rule.DEFAULT)
