"""What a pass did to a function, in words that differ between faults but seldom between cases of one."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial

from difftest.ir.attributes import AttributeList, Attributes
from difftest.ir.calls import CallBase
from difftest.ir.constants import ConstantAggregate, ConstantFloat, Poison, Undef
from difftest.ir.instructions import Alloca, BinaryOp, GetElementPtr, Instruction, Load, Phi, Store
from difftest.ir.module import Argument, BasicBlock, Function
from difftest.ir.types import VectorType
from difftest.ir.values import Value
from difftest.semantics.concrete import floats

_EARLY_EXIT, _ANY_OF = "in a loop with an early exit", "in a loop with an any-of reduction"
MIXING_LANES = (_EARLY_EXIT, _ANY_OF)
"""Here one iteration's poison reaches another's result, so it does not matter what made the poison."""

# A rewrite that is wrong for one of these is mostly wrong for the others.
_FAMILIES = {
    "arithmetic": "add sub mul and or xor",
    "shift": "shl lshr ashr",
    "division": "udiv sdiv urem srem",
    "extension": "zext sext",
    "min/max": "smin smax umin umax",
    "float arithmetic": "fadd fsub fmul fdiv frem fma fmuladd",
    "float min/max": "minnum maxnum minimum maximum minimumnum maximumnum",
    "float conversion": "sitofp uitofp fptosi fptoui fpext fptrunc",
    "bit count": "ctpop ctlz cttz",
    "funnel shift": "fshl fshr",
    "saturation": "uadd.sat usub.sat sadd.sat ssub.sat ushl.sat sshl.sat",
    "copy": "memcpy memmove",
}
_FAMILY = {member: family for family, members in _FAMILIES.items() for member in members.split()}
_OVERLOADS = re.compile(r"(\.((nx)?v\d+)?([ipf]|bf|ppcf)\d+)*$")
# These mostly just carry values, so each set counts only where nothing else is left.
_COMMONPLACE = (
    {"br", "alloca", "unreachable"},
    {"getelementptr", "phi", "insertelement"},
    {"load", "store", "icmp", "extractelement"},
    {"arithmetic", "extension", "trunc"},
)


# What the vectorizer calls the code that it makes for each. The second set counts only without the first.
_TRAITS_OF_LOOPS = (
    {
        "a recurrence": r"vector\.recur",
        "a reduction": r"vec\.phi",
        "an interleave group": r"wide\.vec|interleaved\.vec",
        "a folded tail": r"n\.rnd\.up|active\.lane\.mask|evl",
    },
    {"a runtime check": r"vector\.memcheck", "predication": r"pred\.|predphi"},
)


def kind(instruction: Instruction) -> str:
    name = instruction.opcode
    if isinstance(instruction, CallBase) and instruction.callee_name.startswith("llvm."):
        name = _OVERLOADS.sub("", instruction.callee_name.removeprefix("llvm."))
    if name.endswith(".with.overflow") or name.startswith("vector.reduce."):
        return "overflow check" if name.endswith("overflow") else "reduction"
    return _FAMILY.get(name, name)


def _with_callees(function: Function) -> list[Function]:
    """A callee is judged in its callers, so its fault is theirs."""
    found = [function]
    for caller in found:
        callees = (each.called_function for each in caller.instructions() if isinstance(each, CallBase))
        found += [each for each in dict.fromkeys(callees) if each and each.blocks and each not in found]
    return found


def _code(function: Function) -> Iterator[Instruction]:
    return (instruction for each in _with_callees(function) for instruction in each.instructions())


def kinds(function: Function) -> Counter[str]:
    return Counter(kind(each) for each in _code(function) if each.opcode not in ("ret", "extractvalue"))


def _spelt(function: Function) -> list[tuple[str, ...]]:
    """Finer than `kinds`, so that an instruction that became a sibling counts as rewritten."""
    return [
        (
            kind(each),
            each.opcode,
            getattr(each, "predicate", ""),
            getattr(each, "callee_name", ""),
            each.type.text,
        )
        for each in _code(function)
        if each.opcode not in ("ret", "extractvalue")
    ]


def is_same_code(source: Function, target: Function) -> bool:
    """But for operands and promises."""
    return _spelt(source) == _spelt(target)


def traces(source: Function, target: Function) -> set[str]:
    """Pairs of what went and what came. A new pair is a transformation that no input has reached before."""
    before, after = Counter(_spelt(source)), Counter(_spelt(target))
    gone, come = (
        {key[0] + key[1] + key[2] for key in side} or {""} for side in (before - after, after - before)
    )
    return {f"{old} > {new}" for old in gone for new in come}


def circumstances(source: Function, target: Function) -> str:
    """What is notable in what went. Where a pass copies a loop or only adds, in all of the input."""
    gone = {key[0] for key in Counter(_spelt(source)) - Counter(_spelt(target))}
    present = set(kinds(source))
    plain = (each for each in source.instructions() if each.opcode not in ("insertelement", "shufflevector"))
    undefined = ["undef"] * any(_has_undef(part) for each in plain for part in each.operands)
    if gone and len(target.blocks) <= len(source.blocks):
        return "rewriting " + ", ".join(_notable(gone) + undefined)
    if is_vectorised(target):
        if _has_early_exit(source):
            return _EARLY_EXIT
        if any(map(_ends_any_of, target.instructions())):
            return _ANY_OF
        if any(step.opcode == "fsub" for step in float_steps(source)):
            return "in a loop with a float induction that subtracts"
        if any(_is_not_finite(each) for step in float_steps(source) for each in step.operands):
            return "in a loop with a step that is not finite"
        if any(map(_has_variable_step, source.instructions())):
            return "in a loop with a variable step"
        rare = sorted(present.difference(*_COMMONPLACE))
        return "in a loop with " + ", ".join(_traits(target, present) + rare + undefined)
    return "in code with " + ", ".join(_notable(present) + undefined or ["no instruction"])


def pads_lanes(source: Function, target: Function) -> bool:
    """A new GEP steps over the lanes of a vector in memory as if they were padded like an array's."""
    assert source.module is not None
    layout = source.module.layout
    values = (value for each in source.instructions() for value in (each, *each.operands))
    lanes = {value.type.scalar for value in values if isinstance(value.type, VectorType)}
    padded = {lane for lane in lanes if layout.size_in_bits(lane) != 8 * layout.alloc_size(lane)}
    before, after = (
        {each.source_type for each in side.instructions() if isinstance(each, GetElementPtr)}
        for side in (source, target)
    )
    return not padded.isdisjoint(after - before)


def is_vectorised(function: Function) -> bool:
    return any(block.name.startswith("vector.body") for block in function.blocks)


def _ends_any_of(instruction: Instruction) -> bool:
    return (
        instruction.name.startswith("rdx.select")
        and getattr(instruction.operands[0], "opcode", "") == "freeze"
    )


def float_steps(function: Function) -> Iterator[Instruction]:
    """The updates of its float inductions."""
    for step in function.instructions():
        if step.opcode in ("fadd", "fsub"):
            carried = [each for each in step.operands if isinstance(each, Instruction)]
            if len(carried) == 1 and isinstance(carried[0], Phi) and step in carried[0].operands:
                yield step


def _is_not_finite(value: Value) -> bool:
    if not isinstance(value, ConstantFloat):
        return False
    number = floats.value_of(value.type, value.bits)
    return floats.is_nan(number) or floats.is_infinite(number)


def _has_variable_step(phi: Instruction) -> bool:
    updates = (each for each in phi.operands if isinstance(phi, Phi) and isinstance(each, BinaryOp))
    return any(
        phi in each.operands and isinstance(step, Argument | Undef)
        for each in updates
        for step in each.operands
    )


def _traits(vectorised: Function, present: set[str]) -> list[str]:
    names = " ".join(each.name for each in (*vectorised.blocks, *vectorised.instructions()))
    found = (
        [it for it, name in tier.items() if re.search(rf"\b({name})", names)] for tier in _TRAITS_OF_LOOPS
    )
    return next(
        filter(None, found), ["a load and a store" if {"load", "store"} <= present else "an induction"]
    )


def _has_early_exit(function: Function) -> bool:
    """Whether some loop can be left from two of its blocks."""
    onwards = {block: _reachable(block) for block in function.blocks}
    leaving = (
        it for it in function.blocks if any(it not in onwards[successor] for successor in it.successors)
    )
    loops = Counter(onwards[block] for block in leaving if block in onwards[block])
    return any(count > 1 for count in loops.values())


def _reachable(start: BasicBlock) -> frozenset[BasicBlock]:
    found = dict.fromkeys(start.successors)
    pending = list(found)
    while pending:
        new = [block for block in pending.pop().successors if block not in found]
        found |= dict.fromkeys(new)
        pending += new
    return frozenset(found)


def _notable(found: set[str]) -> list[str]:
    for commonplace in _COMMONPLACE:
        found = found - commonplace or found
    return sorted(found)


def _has_undef(value: object) -> bool:
    if isinstance(value, ConstantAggregate):
        return any(map(_has_undef, value.operands))
    return isinstance(value, Undef) and not isinstance(value, Poison)


Promise = tuple[str, Callable[[], object]]
"""Its name, and what withdraws it."""


def promises(function: Function) -> Iterator[Promise]:
    """All that the function says of its values beyond computing them."""
    for definition in _with_callees(function):
        yield from _attributes("a function", definition.attributes)
    for each in _code(function):
        name = kind(each) if isinstance(each, CallBase) else each.opcode
        for flag in sorted(each.flags):
            yield f"{flag} on {name}", partial(_withdraw_flag, each, flag)
        for key in sorted(each.metadata.keys() - {"dbg"}):
            yield f"!{key} on {name}", partial(each.metadata.pop, key)
        if isinstance(each, CallBase):
            yield from _attributes(name, each.attributes)
        if isinstance(each, Load | Store) and each.align > 1 and not isinstance(each.pointer, Alloca):
            yield f"alignment on {name}", partial(setattr, each, "align", 1)


def _withdraw_flag(instruction: Instruction, flag: str) -> None:
    instruction.flags -= {flag}


def _attributes(owner: str, listed: AttributeList) -> Iterator[Promise]:
    groups: list[Attributes] = [listed.function, listed.result, *listed.parameters.values()]
    for group in groups:
        yield from (
            (f"{key} on {owner}", partial(group.pop, key, None)) for key in list(group) if key[0] != '"'
        )
