"""Remove functions, variables and aliases, or only their bodies and initialisers."""

from __future__ import annotations

from functools import partial

from difftest.ir.calls import Call
from difftest.ir.constants import ConstantAggregate, aggregate
from difftest.ir.instructions import Instruction
from difftest.ir.module import Function, GlobalValue, GlobalVariable, Module
from difftest.ir.types import ArrayType
from difftest.reduce import surgery
from difftest.reduce.editing import Edits, deletions


@deletions
def remove_function_bodies(module: Module) -> Edits:
    for function in module.definitions:
        yield partial(_declare, function)


@deletions
def remove_some_function_bodies(module: Module) -> Edits:
    """A fault that needed the only body at the start still does."""
    for function in module.definitions if len(module.definitions) > 1 else ():
        yield partial(_declare, function)


def _declare(function: Function) -> None:
    surgery.delete_blocks(function, dict.fromkeys(function.blocks))
    function.linkage, function.comdat, function.metadata, function.extras = "", None, [], {}
    assert function.module
    for alias in [alias for alias in function.module.aliases if alias.operands[0] is function]:
        alias.replace_all_uses_with(function)
        _remove(function.module, alias)


@deletions
def remove_unused_globals(module: Module) -> Edits:
    for value in module.globals:
        if not _is_used(value) and not (isinstance(value, Function) and value.blocks):
            yield partial(_remove, module, value)


def _is_used(value: GlobalValue) -> bool:
    """A constant expression stays among the users of a global after its own last use has gone."""
    pending = value.users
    while pending:
        user = pending.pop()
        if isinstance(user, Instruction | GlobalValue):
            return True
        pending += user.users
    return False


@deletions
def remove_globals(module: Module) -> Edits:
    for value in module.globals:
        if not (isinstance(value, Function) and value.blocks and not value.use_count):
            yield partial(_remove, module, value)


def _remove(module: Module, value: GlobalValue) -> None:
    for user in dict.fromkeys(value.users):
        if isinstance(user, Call) and user.callee is value:
            surgery.delete_instruction(user)
    if isinstance(value, Function):
        surgery.delete_blocks(value, dict.fromkeys(value.blocks))
    for user in dict.fromkeys(value.users):
        if isinstance(user, Instruction):
            stand_in = surgery.stand_in(value.type, user.function)
            user.set_operands([stand_in if operand is value else operand for operand in user.operands])
    value.replace_all_uses_with(surgery.blank(value.type))
    value.drop_operands()
    for members in (module.functions, module.variables, module.aliases):
        if value in members:
            members.remove(value)  # type: ignore[arg-type]


@deletions
def remove_initialisers(module: Module) -> Edits:
    for variable in module.variables:
        if variable.initializer is not None:
            yield partial(_make_external, variable)


def _make_external(variable: GlobalVariable) -> None:
    variable.initializer, variable.linkage, variable.comdat = None, "", None


@deletions
def shorten_lists_of_globals(module: Module) -> Edits:
    """Such as llvm.used and llvm.global_ctors, which may not hold null."""
    for variable in module.variables:
        if variable.linkage == "appending" and isinstance(variable.initializer, ConstantAggregate):
            for index in range(len(variable.initializer.operands)):
                yield partial(_drop_entry, variable, index - len(variable.initializer.operands))


def _drop_entry(variable: GlobalVariable, index_from_end: int) -> None:
    entries, type = variable.initializer, variable.value_type
    if isinstance(entries, ConstantAggregate) and isinstance(type, ArrayType):
        kept = list(entries.operands)
        del kept[index_from_end]
        variable.value_type = ArrayType(type.element, len(kept))
        variable.initializer = aggregate(variable.value_type, kept)
