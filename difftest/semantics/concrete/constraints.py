"""Promises about a value, made by attributes or by the metadata of a load or a call.

Breaking `nonnull`, `align`, `range` or `nofpclass` makes the value poison. Breaking `noundef` or
`dereferenceable` is undefined behaviour.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any, Final

from difftest.ir.attributes import Attributes
from difftest.ir.constants import ConstantInt
from difftest.ir.instructions import Instruction
from difftest.ir.metadata import MDNode, Metadata, ValueAsMetadata
from difftest.semantics.concrete import floats
from difftest.semantics.concrete.effects import range_of
from difftest.semantics.concrete.machine import Machine
from difftest.semantics.concrete.pointers import is_aligned, locate
from difftest.semantics.concrete.shapes import Shape
from difftest.semantics.concrete.values import (
    POISON,
    Datum,
    Fuzzy,
    UndefinedBehaviour,
    is_null,
    is_well_defined,
    possibilities,
)

NAMES: Final = frozenset(
    ("noundef", "nonnull", "align", "range", "nofpclass", "dereferenceable", "dereferenceable_or_null")
)


@dataclass(slots=True)
class Constraints:
    tests: list[Callable[[Shape, Any], bool]]
    """Each says whether a well-defined scalar keeps a promise."""
    noundef: bool
    dereferenceable: int
    dereferenceable_or_null: int
    attributes: Attributes
    """Much the same, as attributes, for a world to draw a value that suits."""

    def apply(self, machine: Machine, shape: Shape, value: Datum, site: Instruction | None = None) -> Datum:
        if value.__class__ is int:
            for holds in self.tests:
                if not holds(shape, value):
                    break
            else:
                return value
        checked = shape.map(partial(self._tested, machine), value) if self.tests else value
        size = max(self.dereferenceable, 0 if is_null(value) else self.dereferenceable_or_null)
        if (self.noundef or size) and not is_well_defined(checked):
            if is_well_defined(value):
                raise UndefinedBehaviour("a noundef value breaks its nonnull, align or range")
            raise UndefinedBehaviour("a noundef value is undef or poison", value)
        if size and shape.is_pointer:
            block = locate(machine, checked, size, 1, "dereferenceable pointer", site).block
            if block and (machine.is_source or block.is_heap) and block in machine.memory.dead:
                raise UndefinedBehaviour("a dereferenceable pointer to a dead object")
        return checked

    def _tested(self, machine: Machine, lane: Shape, part: Datum) -> Datum:
        if isinstance(part, Fuzzy):
            is_number = machine.guard and not lane.is_pointer
            known = possibilities(floats.settle_nan(lane.type, part)) if is_number else None
            is_kept = known and all(holds(lane, each) for holds in self.tests for each in known)
            return POISON if machine.is_source and not is_kept else part
        for holds in self.tests:
            if not holds(lane, part):
                return POISON
        return part


def from_attributes(attributes: Attributes) -> Constraints | None:
    if NAMES.isdisjoint(attributes):
        return None
    return _from_attributes(tuple(x for x in attributes.items() if x[0] in NAMES))


@lru_cache(maxsize=1024)
def _from_attributes(listed: tuple[tuple[str, Any], ...]) -> Constraints:
    attributes = dict(listed)
    tests: list[Callable[[Shape, Any], bool]] = []
    if "range" in attributes:
        tests.append(lambda shape, bits: _in_range(shape, bits, *range_of(attributes["range"], shape.bits)))
    if "nofpclass" in attributes:
        banned = float_classes(str(attributes["nofpclass"]))
        tests.append(lambda shape, bits: floats.classify(shape.type, bits) not in banned)
    return _constraints(attributes, tests)


def from_metadata(metadata: Mapping[str, Metadata]) -> Constraints | None:
    promises = {kind: _numbers(node) for kind, node in metadata.items() if kind in NAMES}
    if not promises:
        return None
    tests: list[Callable[[Shape, Any], bool]] = []
    if bounds := promises.get("range"):
        ranges = [(low, high - low) for low, high in zip(bounds[::2], bounds[1::2], strict=False)]
        tests.append(lambda shape, bits: any(_in_range(shape, bits, *each) for each in ranges))
    if mask := promises.get("nofpclass"):
        banned = [name for place, name in enumerate(floats.CLASSES) if mask[0] >> place & 1]
        tests.append(lambda shape, bits: floats.classify(shape.type, bits) not in banned)
    attributes: Attributes = {kind: numbers[0] if numbers else 0 for kind, numbers in promises.items()}
    if bounds:
        attributes["range"] = f" {bounds[-2]}, {bounds[-1]}"
    return _constraints(attributes, tests)


def _constraints(promises: Mapping[str, Any], tests: list[Callable[[Shape, Any], bool]]) -> Constraints:
    if "nonnull" in promises:
        tests.append(lambda _, pointer: not is_null(pointer))
    if promises.get("align", 1) > 1:
        tests.append(lambda shape, pointer: not shape.is_pointer or is_aligned(pointer, promises["align"]))
    sizes = promises.get("dereferenceable", 0), promises.get("dereferenceable_or_null", 0)
    return Constraints(tests, "noundef" in promises, *sizes, dict(promises))


def _in_range(shape: Shape, bits: int, low: int, count: int) -> bool:
    return (bits - low) & shape.mask < count & shape.mask


def _numbers(node: Metadata) -> list[int]:
    operands = node.operands if isinstance(node, MDNode) else []
    values = [operand.value for operand in operands if isinstance(operand, ValueAsMetadata)]
    return [value.value for value in values if isinstance(value, ConstantInt)]


def float_classes(text: str) -> list[str]:
    """Of `nofpclass(nan pinf)`, or of its form as a number."""
    if text.isdigit():
        return [name for place, name in enumerate(floats.CLASSES) if int(text) >> place & 1]
    words = text.split()
    return [name for name in floats.CLASSES if name in words or name[1:] in words or "all" in words]
