"""Comparing the model's pointee types with LLVM's, value by value.

Three things are compared: the note that the pass leaves on each pointer, the casts that it makes of each,
and the types that variables, parameters and results are declared with in the finished SPIR-V.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from typing import NamedTuple

from difftest.checks.result import Blame, Naming, Result, Verdict
from difftest.checks.spirv.answers import (
    LONGEST_TYPE,
    RESULT,
    PassAnswers,
    Place,
    read_declared_pointees,
    read_pass_output,
)
from difftest.checks.spirv.lifting.reader import read
from difftest.ir import InputError, parse_module
from difftest.ir.instructions import Instruction
from difftest.ir.module import Argument, Function, GlobalVariable, Module
from difftest.ir.spelling import quote, spell
from difftest.ir.types import (
    DOUBLE,
    FLOAT,
    HALF,
    I1,
    I8,
    I16,
    I32,
    I64,
    VOID,
    ArrayType,
    FunctionType,
    PointerType,
    StructType,
    TargetType,
    Type,
    VectorType,
)
from difftest.ir.values import Value
from difftest.models.spirv import Deduction, deduce
from difftest.models.spirv.parameters import attribute_type
from difftest.models.spirv.typed import is_made_up, pointee_of, scalarised

ADDRESS_ORDERS = 24
"""How many orders of LLVM's address-keyed tables the model tries before a difference counts."""

NO_POINTERS = "nothing to compare"

_DECLARED = "declared pointee"
_LEFTOVER = "type left over from a deleted instruction"
_SHOWN_DIFFERENCES = 12
_SPIRV_SCALARS = (VOID, I1, I8, I16, I32, I64, HALF, FLOAT, DOUBLE)


class Observation(NamedTuple):
    """What LLVM was given, and what it showed."""

    input: str
    function_pointers: bool
    after_deduction: str
    binary: bytes = b""


class Difference(NamedTuple):
    aspect: str
    value: Value
    place: Place
    model: str
    llvm: str


@dataclass
class Comparison:
    compared: int = 0
    unrevealed: int = 0
    differences: list[Difference] = field(default_factory=list)
    shows_leftover: bool = False
    """LLVM has, where the model does not, the type of a value that it deleted from another function."""

    def add(self, aspect: str, value: Value, place: Place, model: Iterable[str], llvm: Iterable[str]) -> None:
        ours, theirs = (" and ".join(sorted(types)) or "nothing" for types in (model, llvm))
        if ours != theirs:
            self.differences.append(Difference(aspect, value, place, ours, theirs))


def judge_types(seen: Observation) -> Result:
    comparison, order = _closest_comparison(seen)
    stats = {"values compared": comparison.compared, "values not revealed": comparison.unrevealed}
    compared = {"types": comparison.compared}
    if comparison.differences:
        outputs = {"input.ll": seen.input, "llvm.ll": seen.after_deduction}
        return replace(_mismatch(comparison), stats=stats, outputs=outputs, compared=compared)
    if not comparison.compared:
        detail = "LLVM reveals the type of no pointer here."
        return Result(Verdict.UNSUPPORTED, signature=NO_POINTERS, detail=detail, stats=stats)
    detail = f"{comparison.compared} pointee types agree; LLVM does not reveal {comparison.unrevealed}."
    if order:
        detail += " Some depend on where LLVM's values lie in memory."
    return Result(Verdict.AGREE, detail=detail, stats=stats, compared=compared)


def differs_in_pass(result: Result) -> bool:
    """If so, no declaration can change the verdict."""
    return result.verdict is Verdict.MISMATCH and not (result.signature or "").startswith(
        (_DECLARED, _LEFTOVER)
    )


def _closest_comparison(seen: Observation) -> tuple[Comparison, int]:
    """LLVM's answer can depend on addresses, so it agrees if the model gives it in some order of them.

    The declarations come from another run of LLVM than the rest, with other addresses, so each run is
    matched with an order of its own.
    """
    answers, declared = read_pass_output(seen.after_deduction), {}
    with suppress(InputError):  # The check of the output reports that.
        declared = read_declared_pointees(read(seen.binary))
    in_pass: list[list[Difference]] = []
    in_spirv: list[list[Difference]] = []
    for order in range(ADDRESS_ORDERS):
        module = parse_module(seen.input)
        deduction = deduce(module, function_pointers=seen.function_pointers, address_order=order)
        comparison = _compare(module, deduction, answers, declared)
        in_pass.append([each for each in comparison.differences if each.aspect != _DECLARED])
        in_spirv.append([each for each in comparison.differences if each.aspect == _DECLARED])
        fewest = min(in_pass, key=len) or min(in_spirv, key=len)
        if not fewest or not deduction.met_unordered:
            break
    is_leftover = any(_shows_leftover(each, deduction) for each in fewest)
    return replace(comparison, differences=fewest, shows_leftover=is_leftover), order


def _mismatch(comparison: Comparison) -> Result:
    differences = comparison.differences
    aspect, value, *_ = differences[0]
    kinds: dict[type, str] = {Argument: "parameter", Function: "result"}
    kind = value.opcode if isinstance(value, Instruction) else kinds.get(type(value), "variable")
    lines = [
        f"{' '.join(each.place).strip()}: {each.aspect} {each.model} in the model, {each.llvm} in LLVM"
        for each in differences[:_SHOWN_DIFFERENCES]
    ]
    if comparison.shows_leftover:
        lines.append("LLVM's type is that of a deleted instruction, whose address a new one has been given.")
        return Result(
            Verdict.MISMATCH,
            Blame.LLVM,
            _LEFTOVER,
            "\n".join(lines),
            naming=Naming.CAUSE,
        )
    return Result(Verdict.MISMATCH, Blame.UNKNOWN, f"{aspect} of {kind}", "\n".join(lines))


def _compare(
    module: Module, deduction: Deduction, answers: PassAnswers, declared: dict[Place, str | None]
) -> Comparison:
    comparison = Comparison()
    # In logical SPIR-V a later pass removes each cast, and may give its type to the value that was cast.
    overwritten = {value for _, value in deduction.casts} if deduction.logical else set()
    for value, decision in deduction.pointees.items():
        place, revealed = _place(value), False
        if isinstance(value, Argument | Instruction) and value not in deduction.nameless:
            notes = answers.notes.get(place, [])
            if None not in notes:
                ours = map(_as_llvm_prints, deduction.notes.get(value, []))
                comparison.add("pointee", value, place, ours, filter(None, notes))
                revealed = bool(notes)
        declaration, type = place, decision.type
        if isinstance(value, Argument):  # declared by its attribute, even if the deduction changed its mind
            declaration, type = (place[0], str(value.index)), attribute_type(value) or type
        theirs = None if value in overwritten else declared.get(declaration)
        if theirs and (mine := _as_spirv_declares(type)):
            comparison.add(_DECLARED, value, place, [mine], [theirs])
            revealed = True
        comparison.compared += revealed
        comparison.unrevealed += not revealed
    for function, value in _castable(module, deduction, answers):
        place = _global_name(function), _place(value)[1]
        casts = answers.casts.get(place, [])
        if None not in casts:
            ours = map(_as_llvm_prints, deduction.casts.get((function, value), []))
            comparison.add("casts", value, place, set(ours), set(filter(None, casts)))
    return comparison


def _shows_leftover(difference: Difference, deduction: Deduction) -> bool:
    return any(
        spelling and spelling in difference.llvm and spelling not in difference.model
        for function, type in deduction.leftovers
        if _global_name(function) != difference.place[0]
        for spelling in (_as_llvm_prints(type), _as_spirv_declares(type))
    )


def _castable(module: Module, deduction: Deduction, answers: PassAnswers) -> Iterator[tuple[Function, Value]]:
    """Each named value that either side casts, with the function that does it."""
    functions = {_global_name(function): function for function in module.definitions}
    values = {_place(value): value for value in deduction.pointees if value not in deduction.nameless}
    ours = [(_global_name(function), _place(value)[1]) for function, value in deduction.casts]
    for function, name in dict.fromkeys([*ours, *answers.casts]):
        value = values.get((function, name)) or values.get(("", name))
        if value and not isinstance(value, Function):
            yield functions[function], value


def _global_name(value: Value) -> str:
    return f"@{spell(value.name)}"


def _place(value: Value) -> Place:
    if isinstance(value, Argument | Instruction):
        return _global_name(value.function), f"%{spell(value.name)}"
    if isinstance(value, Function):
        return _global_name(value), RESULT
    return "", _global_name(value) if isinstance(value, GlobalVariable) else ""


def _as_llvm_prints(type: Type) -> str:
    """`str(type)`, but for the structs that the deduction made, which have no name to go by."""
    if "%-1" not in type.text:
        return type.text
    parts = list(map(_as_llvm_prints, type.subtypes))
    match type:
        case TargetType():
            return f"target({', '.join([quote(type.name), *parts, *map(str, type.integers)])})"
        case StructType():
            return f"{'unnamed ' * is_made_up(type)}{{ {', '.join(parts)} }}"
    return _composed(type, parts)


def _as_spirv_declares(type: Type) -> str | None:
    """None for a type that SPIR-V spells in a way of its own, such as an image or an `i24`."""

    @cache
    def spelt(type: Type) -> str | None:
        type = scalarised(type)
        if isinstance(type, PointerType):
            return f"i8 addrspace({type.address_space})*"
        if not type.subtypes:
            return type.text if type in _SPIRV_SCALARS else None
        parts = [part for subtype in type.subtypes if (part := spelt(subtype)) and len(part) <= LONGEST_TYPE]
        if len(parts) < len(type.subtypes) or (isinstance(type, ArrayType) and type.count == 0):
            return None
        if isinstance(type, TargetType):
            return f"{parts[0]} addrspace({type.integers[0]})*" if pointee_of(type) else None
        return f"{{ {', '.join(parts)} }}" if isinstance(type, StructType) else _composed(type, parts)

    return spelt(type)


def _composed(type: Type, parts: list[str]) -> str:
    if isinstance(type, FunctionType):
        return f"{parts[0]} ({', '.join(parts[1:] + ['...'] * type.vararg)})"
    assert isinstance(type, ArrayType | VectorType)
    return f"[{type.count} x {parts[0]}]" if isinstance(type, ArrayType) else f"<{type.count} x {parts[0]}>"
