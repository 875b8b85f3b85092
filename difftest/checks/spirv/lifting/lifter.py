"""From a SPIR-V module to one of the IR that does the same."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Final

from difftest.checks.spirv.lifting.bodies import Body
from difftest.checks.spirv.lifting.grammar import Decoration
from difftest.checks.spirv.lifting.reader import Binary, Op
from difftest.checks.spirv.lifting.rules import Violation, violations
from difftest.checks.spirv.lifting.symbols import INVALID, Symbols
from difftest.ir.errors import InputError, Unsupported
from difftest.ir.module import Function, Module

NOT_LIFTED: Final = '"not-lifted"'
"""The attribute that says why a definition has become a declaration."""


@dataclass(frozen=True)
class Lifting:
    module: Module
    is_logical: bool
    has_irregular_layout: bool
    """Whether decorations put some member elsewhere than LLVM's data layout would."""
    left_out: dict[str, str]
    """The functions and variables that could not even be declared, each with the reason."""
    parameter_objects: dict[Function, dict[int, int]]
    """The size of the object that each pointer parameter is declared to point to."""
    buffers: dict[str, str]
    """The debug name of each variable that has a binding."""


def lift(binary: Binary, *, pads_vectors: bool = False, broken: Sequence[Violation] | None = None) -> Lifting:
    """Raises `InputError` if the module is invalid in a way that leaves it without a meaning.

    HLSL packs a buffer's arrays of three-lane vectors, which LLVM's data layout cannot say. To compare the
    two element by element, `pads_vectors` lays such arrays out as LLVM does.

    If the module's violations are given as `broken`, each costs only its function or global, and their users.
    """
    if broken is None and (violation := next(violations(binary), None)):
        raise InputError(str(violation))
    preamble, functions = _sections(binary)
    ill_typed = {each.op.offset for each in broken or ()}
    symbols = Symbols(binary, preamble, pads_vectors, ill_typed)
    bodies, objects = [], {}
    for header, *ops in functions:
        function = symbols.values.get(header.result)
        if not isinstance(function, Function):
            continue
        parameters = list(takewhile(lambda op: op.name == "FunctionParameter", ops))
        if len(parameters) != len(function.arguments):
            raise header.error("its parameters are not those of its type")
        body = Body(symbols, function)
        try:
            if any(op.offset in ill_typed for op in ops):
                raise Unsupported(INVALID)
            body.take_parameters(parameters)
            objects[function] = _object_sizes(symbols, parameters)
        except Unsupported as reason:
            _decline(function, reason)
        else:
            bodies.append((body, ops[len(parameters) :]))
    for body, ops in bodies:
        try:
            body.lift(ops)
        except Unsupported as reason:
            _decline(body.function, reason)
        if not body.function.blocks:
            body.function.linkage = ""
    left_out = {symbols.names[id]: why for id, why in symbols.values.declined.items() if id in symbols.names}
    bound = [id for id in symbols.names if binary.decoration(id, Decoration.BINDING) is not None]
    buffers = {symbols.names[id]: binary.names.get(id, "") for id in bound}
    return Lifting(
        symbols.module, binary.is_logical, bool(symbols.types.irregular), left_out, objects, buffers
    )


def _sections(binary: Binary) -> tuple[list[Op], list[list[Op]]]:
    """What comes before the functions, and each of them without its end."""
    preamble: list[Op] = []
    functions: list[list[Op]] = []
    is_inside = False
    for op in binary.ops:
        if op.name in ("Nop", "Line", "NoLine"):
            continue
        if op.name in ("Function", "FunctionEnd"):
            if is_inside == (op.name == "Function"):
                raise op.error("OpFunction and OpFunctionEnd must alternate")
            is_inside = not is_inside
            functions += [[op]] * is_inside
        elif is_inside:
            functions[-1].append(op)
        elif functions and op.name != "ExtInst" and op.is_known:
            raise op.error("it stands between functions")
        else:
            preamble.append(op)
    if is_inside:
        raise functions[-1][0].error("the file ends inside this function")
    for op in (*binary.all("EntryPoint"), *binary.all("Name"), *binary.all("Decorate")):
        if op.ids[0] not in binary.definitions and binary.is_understood:
            raise op.error(f"%{op.ids[0]} is never defined")
    return preamble, functions


def _object_sizes(symbols: Symbols, parameters: list[Op]) -> dict[int, int]:
    types, sizes = symbols.types, {}
    for index, op in enumerate(parameters):
        if types.op(op.type).name == "TypePointer":
            pointee = types.get(types.pointer(op.type)[1])
            sizes[index] = types.layout.alloc_size(pointee) if pointee and pointee.is_sized else 0
    return sizes


def _decline(function: Function, reason: Unsupported) -> None:
    for instruction in function.instructions():
        instruction.drop_operands()
    function.blocks, function.linkage = [], ""
    function.attributes.function[NOT_LIFTED] = str(reason)
