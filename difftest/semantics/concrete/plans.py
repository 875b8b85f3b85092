"""What the attributes of a call and of its callee say together, worked out once."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from difftest.ir.attributes import AttributeList, Attributes
from difftest.ir.calls import CallBase
from difftest.ir.constants import InlineAsm
from difftest.ir.instructions import Instruction
from difftest.ir.module import Function
from difftest.ir.types import PointerType
from difftest.ir.values import Value
from difftest.semantics.concrete import constraints, effects, heap, intrinsics, library, promises
from difftest.semantics.concrete.bytewise import Bytes, poisoned
from difftest.semantics.concrete.effects import Effects
from difftest.semantics.concrete.loops import loop_properties
from difftest.semantics.concrete.machine import Intrinsic, Machine
from difftest.semantics.concrete.pointers import locate
from difftest.semantics.concrete.program import Program
from difftest.semantics.concrete.values import Datum, UndefinedBehaviour

_NO_ATTRIBUTES: Final = AttributeList()
_AS_GOOD_AS_PURE: Final = ("speculatable", '"vector-function-abi-variant"')
"""LLVM moves and adds calls to a declaration with one of these, whatever it says of memory."""
_FORCED_VECTORS: Final = ("llvm.loop.vectorize.enable", "llvm.loop.vectorize.width")
"""The vectorizer takes either as leave to reorder floating-point arithmetic."""
_NONE: Final[Attributes] = {}
_GRANTING: Final = frozenset(
    (
        *("noalias", "readonly", "readnone", "writeonly", "captures", "nocapture", "initializes", "nofree"),
        *("dead_on_return", "dead_on_unwind", effects.ONLY_RETURNED),
    )
)


def _both(first: Attributes, second: Attributes) -> Attributes:
    if not first or not second:
        return first or second
    merged = first | second
    for name in ("align", "dereferenceable"):
        sizes = [size for each in (first, second) if isinstance(size := each.get(name), int)]
        merged |= {name: max(sizes)} if sizes else {}
    if "captures" in first and "captures" in second:
        kept, returned = (
            effects.captures(first, by_returning=x) & effects.captures(second, by_returning=x)
            for x in (False, True)
        )
        merged["captures"] = f"{', '.join(kept)}, ret: {', '.join(returned) or 'none'}"
    return merged


class Plan:
    """With no call, it is for the outermost function. With no callee, it is for an indirect call."""

    def __init__(self, program: Program, call: CallBase | None, callee: Function | None) -> None:
        declared, own = (
            callee.attributes if callee else _NO_ATTRIBUTES,
            call.attributes if call else _NO_ATTRIBUTES,
        )
        given: Sequence[Value] = call.arguments if call else callee.arguments if callee else []
        self.name = program.names[callee] if callee else ""
        self.function = declared.function | own.function
        self.result = _both(declared.result, own.result)
        self.parameters: list[Attributes] = []
        self.pointers: list[int] = []
        """Their positions."""
        self.effects = effects.UNLIMITED
        if not self.name.startswith("@llvm.") or not intrinsics.find(self.name[1:]):
            self.effects = effects.effects_of(declared.function, own.function)
            for n, value in enumerate(given):
                self.parameters.append(_both(declared.parameters.get(n, _NONE), own.parameters.get(n, _NONE)))
                if value.type.__class__ is PointerType:
                    self.pointers.append(n)
        self.perform = self.own_version(program, callee) if call and callee else None
        self.checks: list[tuple[int, constraints.Constraints]] = []
        for side in (own, declared):
            for index, attributes in side.parameters.items():
                if constraints.NAMES.isdisjoint(attributes):
                    continue
                if self.name.startswith(
                    ("@llvm.mem", "@llvm.experimental.mem")
                ):  # They check their own alignment.
                    attributes = {name: value for name, value in attributes.items() if name != "align"}
                if index < len(given) and (check := constraints.from_attributes(attributes)):
                    self.checks.append((index, check))
        found = [constraints.from_attributes(each.result) for each in (declared, own) if each.result]
        if call and call.metadata:
            found.append(constraints.from_metadata(call.metadata))
        self.result_checks = list(filter(None, found))
        self.will_return = "willreturn" in self.function or "speculatable" in self.function
        # An intrinsic that the referee carries out is no hostile callee, and gets no frame.
        if not program.intraprocedural and not (self.perform and self.name.startswith("@llvm.")):
            self._consider(call, callee)

    def own_version(self, program: Program, callee: Function) -> Intrinsic | None:
        if callee.name.startswith("llvm."):
            return intrinsics.find(callee.name)
        if program.intraprocedural or callee.blocks:
            return None
        if "nobuiltin" in self.function and not callee.name.startswith("_Z"):
            return None
        return library.find(callee.name, callee.function_type) or heap.declared(
            self.function, self.parameters
        )

    def _allocates(self) -> bool:
        return "allockind" in self.function or any("allocalign" in each for each in self.parameters)

    def _consider(self, call: CallBase | None, callee: Function | None) -> None:
        """What matters only where callees are hostile."""
        for check in self.result_checks:
            self.result = check.attributes | self.result
        if "nocreateundeforpoison" in self.function:
            self.result = self.result | {"noundef": None}
        modes = effects.denormal_modes(self.function)
        self.flushes_denormals = frozenset(kind for kind, mode in modes.items() if mode != {"ieee"})
        self.has_loose_maths = any(self.function.get(name) == "true" for name in promises.LOOSE_MATHS)
        for block in callee.blocks if callee else ():
            self.has_loose_maths |= not loop_properties(block.terminator).isdisjoint(_FORCED_VECTORS)
        self.vscales = effects.vscale_range(self.function)
        self.granting = [
            (index, attributes, effects.keyword_limit(attributes), effects.initialised_ranges(attributes))
            for index, attributes in enumerate(self.parameters)
            if self.effects is not effects.UNLIMITED or not _GRANTING.isdisjoint(attributes)
        ]
        """Each parameter that makes a promise, how it may be accessed, and the ranges that it initialises."""
        self.returned = [
            index for index, attributes in enumerate(self.parameters) if "returned" in attributes
        ]
        self.known_as = ""
        """What it is, if LLVM knows more about it than its attributes say."""
        if call and isinstance(call.callee, InlineAsm):
            self.known_as = "inline assembly"
        elif callee and (library.is_library_name(callee.name) or self._allocates()):
            self.known_as = f"the library function {callee.name}"
        self.has_alias_metadata = bool(call) and not {"alias.scope", "noalias", "tbaa"}.isdisjoint(
            call.metadata if call else ()
        )
        if call and not (callee and callee.blocks) and not self.function.keys().isdisjoint(_AS_GOOD_AS_PURE):
            self.effects = Effects(0, 0, 0)
        limits = self.effects
        is_contained = (
            self.will_return
            and "nounwind" in self.function
            and not (limits.other | limits.inaccessible) & effects.WRITE
        )
        self.is_silent = (
            (is_contained or not limits.writes)
            and "noreturn" not in self.function
            and not self.name.startswith("@llvm.")
        )
        """Whether LLVM may delete, merge or move its calls, so that they are no events."""


def entry_plan(program: Program, function: Function) -> Plan:
    plan: Plan | None = program.plans.get((None, function))
    if plan is None:
        plan = program.plans[None, function] = Plan(program, None, function)
    return plan


def plan_for(program: Program, call: CallBase) -> Plan:
    """Calls that say the same of one callee share one."""
    own, callee = call.attributes, call.called_function
    if not callee or callee.function_type.vararg or (call.metadata and call.metadata.keys() != {"dbg"}):
        return Plan(program, call, callee)
    key: object = callee
    if (
        own.function
        or own.result
        or (own.parameters and not callee.name.startswith("llvm.mem"))
        or any(each.keys() != {"align"} for each in own.parameters.values())
    ):
        key = callee, repr(own)
    # A module that was rewritten in place still has the source's declarations.
    plans = program.like.plans if program.like and program.like.module is program.module else program.plans
    if key not in plans:
        plans[key] = Plan(program, call, callee)
    plan: Plan = plans[key]
    return plan


def copied_argument(
    machine: Machine, site: Instruction | None, pointer: Datum, size: int, align: int = 1
) -> Bytes:
    """What a `byval` argument hands over. The caller reads it, so a tail call may.

    `align` is what LLVM may assume of the pointer.
    """
    place = locate(machine, pointer, size, align if machine.is_source else 1, "load", site)
    assert place.block is not None
    if machine.guard and place.block in machine.memory.dead:
        if machine.is_source:
            raise UndefinedBehaviour("load outside the object's lifetime")
        return poisoned(size)
    if machine.guard and not machine.guard.check(place, size, effects.READ, None, machine.program.plans):
        return poisoned(size)
    return machine.memory.read(place.block, place.offset, size)
