"""What the outside sees of a run.

A run is a sequence of events: its calls and synchronising operations, then its end. Each has values, a view
of the memory that is visible at that moment, and the volatile accesses made since the last one.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple, Protocol

from difftest.ir.instructions import Instruction
from difftest.semantics.concrete.bytewise import Bytes
from difftest.semantics.concrete.memory import Snapshot
from difftest.semantics.concrete.shapes import Shape
from difftest.semantics.concrete.values import Block, Datum, Pointer


class Symptom(StrEnum):
    POISON = "poison"
    UNDEF = "undef"
    VALUE = "value"
    UNDEFINED_BEHAVIOUR = "undefined behaviour"
    CALLS = "calls"
    ACCESSES = "accesses"


@dataclass
class Difference(Exception):
    """`instruction` is the target's, and `operand` the position of the value at fault in it, if it is one."""

    symptom: Symptom
    place: str
    expected: str
    actual: str
    instruction: Instruction | None = None
    operand: int | None = None


class Access(NamedTuple):
    """A volatile or synchronising access. That of a memory intrinsic has no block."""

    kind: str
    block: Block | None
    offset: int
    size: int
    stored: Bytes | None
    instruction: Instruction


@dataclass(slots=True)
class Event:
    name: str
    """Such as "call to @f" or "return"."""
    instruction: Instruction | None
    values: list[tuple[Shape, Datum]]
    copies: list[tuple[int, Bytes]] = field(default_factory=list)
    """The size and contents of each `byval` argument."""
    readable: list[Block] = field(default_factory=list)
    """Objects that it may read because it is handed a pointer to them."""
    reads_all: bool = True
    is_return: bool = False
    accesses: list[Access] = field(default_factory=list)
    view: dict[Block, Snapshot] = field(default_factory=dict)
    writes: list[Pointer] = field(default_factory=list)
    """Where the callee stores. The source's run decides this, and `fate` and `writes_all`."""
    writes_all: bool = False
    fate: str = "returns"
    powers: frozenset[str] = frozenset()
    """What the callee is allowed to do, such as "write through argument 1"."""
    borrowed: frozenset[int] = frozenset()
    """The positions of the arguments whose address means nothing to the callee."""
    stand_ins: dict[Block, Pointer] = field(default_factory=dict)
    """For a local that the source lends to be written: the part of another object that the target lends."""
    ordering: frozenset[str] = frozenset()
    """Of an atomic operation or a fence: every guarantee that it gives."""


class Observer(Protocol):
    accesses: list[Access]
    count: int
    """Of events so far."""
    events: list[Event]
    script: list[Event]
    """The source's events."""
    questions: dict[str, set[str]]
    """For each callee whose calls are no events, the arguments that the source gave it."""

    foreign: dict[str, dict[Any, None]]
    """The same for intrinsics that are not carried out."""

    def observe(self, event: Event) -> None:
        """For the target, this fills in what the source's run decided."""

    def expects(self, name: str) -> bool:
        """Whether an event of this name may come next."""


class Stopped(Exception):
    """The program called a function that does not return."""


class Unwinding(Exception):
    """A callee has thrown."""
