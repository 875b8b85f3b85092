"""Remove attributes, flags, qualifiers and alignments: the words that decorate the program."""

from __future__ import annotations

from functools import partial

from difftest.ir.attributes import AttributeList, Attributes
from difftest.ir.calls import CallBase, LandingPad
from difftest.ir.instructions import Instruction, Load, Store
from difftest.ir.module import Function, GlobalVariable, Module
from difftest.ir.types import FunctionType, PointerType
from difftest.reduce import surgery
from difftest.reduce.editing import Edits, alternatives, deletions, resets

_FEATURES = '"target-features"'


@deletions
def remove_decorations(module: Module) -> Edits:
    yield from resets(module, source_filename=None, inline_asm=[])
    for value in module.globals:
        yield from resets(value, linkage="", dso_local=False, visibility="", dll_storage="", thread_local="")
        yield from resets(value, unnamed_addr="", partition="", section="", comdat=None, align=None, gc="")
        yield from resets(
            value, externally_initialized=False, code_model="", sanitizers=[], is_constant=False
        )
        if value.use_count == (len(surgery.calls_of(value)) if isinstance(value, Function) else 0):
            is_code = isinstance(value, Function)
            yield from resets(value, type=PointerType(module.layout.program_address_space if is_code else 0))
        if isinstance(value, GlobalVariable):
            yield from _removals(value.attributes)
        if isinstance(value, Function):
            yield from resets(value, extras={})
            yield from _all_removals(value.attributes)
            if value.function_type.vararg and not surgery.is_intrinsic(value):
                yield partial(_drop_ellipsis, value)
            if value.convention:
                yield partial(_plain_convention, value)
    for instruction in module.instructions():
        yield from _undecorate(instruction)


def _undecorate(instruction: Instruction) -> Edits:
    for flag in sorted(instruction.flags):
        yield partial(_drop_flag, instruction, flag)
    yield from resets(instruction, volatile=False, syncscope="", weak=False, tail="", keywords=())
    if isinstance(instruction, Load | Store) and instruction.ordering:
        yield partial(_make_nonatomic, instruction)
    if isinstance(instruction, CallBase):
        yield from _all_removals(instruction.attributes)
        if instruction.bundle_sizes:
            yield partial(_drop_bundles, instruction)
        if not instruction.called_function:
            yield from resets(instruction, convention="")
    if isinstance(instruction, LandingPad) and instruction.operands:
        yield partial(_drop_clauses, instruction)


def _all_removals(attributes: AttributeList) -> Edits:
    for group in (attributes.function, attributes.result, *attributes.parameters.values()):
        yield from _removals(group)


def _removals(attributes: Attributes) -> Edits:
    for name in attributes:
        yield partial(attributes.pop, name, None)


def _plain_convention(function: Function) -> None:
    function.convention = ""
    for call in surgery.calls_of(function):
        call.convention = ""


def _drop_ellipsis(function: Function) -> None:
    fixed = FunctionType(function.function_type.result, function.function_type.parameters)
    for call in surgery.calls_of(function):
        while call.argument_count > len(fixed.parameters):
            surgery.remove_call_argument(call, call.argument_count - 1)
        call.function_type = fixed
    function.value_type = function.function_type = fixed


def _drop_flag(instruction: Instruction, flag: str) -> None:
    instruction.flags -= {flag}


def _make_nonatomic(access: Load | Store) -> None:
    access.ordering = access.syncscope = ""


def _drop_bundles(call: CallBase) -> None:
    call.set_operands([*call.arguments, *call.successors, call.callee])
    call.bundle_sizes = []


def _drop_clauses(pad: LandingPad) -> None:
    pad.drop_operands()
    pad.cleanup = True


@deletions
def remove_target_features(module: Module) -> Edits:
    for function in module.functions:
        attributes = function.attributes.function
        if _FEATURES in attributes:
            for feature in str(attributes[_FEATURES]).split(","):
                yield partial(_drop_feature, attributes, feature)


def _drop_feature(attributes: Attributes, feature: str) -> None:
    attributes[_FEATURES] = ",".join(
        kept for kept in str(attributes[_FEATURES]).split(",") if kept != feature
    )


@deletions
def remove_alignments(module: Module) -> Edits:
    """Accesses come last and so are tried first: a slot can lose its alignment only after they have."""
    for instruction in module.instructions():
        yield from resets(instruction, align=1)


@alternatives
def weaken_qualifiers(module: Module) -> Edits:
    for function in module.functions:
        for attributes in function.attributes.parameters.values():
            for name, number in attributes.items():
                if isinstance(number, int) and number > 1:
                    yield from (partial(attributes.update, {name: less}) for less in (1, number // 2))
    for instruction in module.instructions():
        align = getattr(instruction, "align", 1)
        if align > 2:
            yield from resets(instruction, align=align // 2)
        if getattr(instruction, "ordering", ""):
            yield from resets(instruction, ordering="monotonic", failure_ordering="monotonic")
