"""What both runs share: the arguments, the objects, and all that callees do, as unknowns.

Memory is flat and found by address. A pointer's tag says only which bytes it may reach. Every real situation
is one of these worlds, and so are some that cannot arise, which costs proofs but never makes a false one.
A *plain* world is instead narrowed to what the interpreter can replay, and serves to find counterexamples.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Final

from difftest.ir.module import Function, GlobalValue, GlobalVariable
from difftest.ir.values import Value
from difftest.semantics.concrete.program import REPLACEABLE, Program
from difftest.semantics.concrete.shapes import Shape, Shapes
from difftest.semantics.concrete.values import Block
from difftest.semantics.symbolic import survey
from difftest.semantics.symbolic.terms import FALSE, TRUE, Term, concat, const, eq, ite, ule, ult, unknown
from difftest.semantics.symbolic.values import (
    MAX_BYTES,
    NOWHERE,
    TAG_BITS,
    WILD,
    Lane,
    Unproved,
    require_address,
    scalars_of,
)

COUNT_BITS: Final = 12
"""Of the number of an event."""
_PLAIN_SIZE: Final = 1 << 16
_MAX_OBJECTS: Final = 200
_IN_MEMORY: Final = ("byref", "sret")


@dataclass(eq=False)
class Object:
    name: str
    kind: str
    """argument, global, local, or outside for one that is found through memory, a callee or an integer."""
    tag: Term
    low: Term
    high: Term
    is_writable: Term = TRUE
    is_private: bool = False
    """A local whose address never leaves the function."""
    is_shared: bool = True
    """Whether both functions have it."""
    initialiser: Value | None = None
    """Of a constant."""
    block: Block | None = None
    """Of a global in a plain world: the interpreter's own account of it."""

    @property
    def is_open(self) -> bool:
        """Whether the interpreter lets a pointer from outside point to it."""
        return self.kind != "local" and not (self.block and (self.block.is_private or self.block.is_constant))


def over_tags(tag: Term, answer: Callable[[Term], Term]) -> Term:
    """The answer for whichever of its alternatives a tag turns out to be."""
    known: dict[Term, Term] = {}

    def visit(term: Term) -> Term:
        if term not in known:
            known[term] = ite(term.args[0], *map(visit, term.args[1:])) if term.op == "ite" else answer(term)
        return known[term]

    return visit(tag)


def _apart(first: Object, second: Object) -> Term:
    return ule(first.high, second.low) | ule(second.high, first.low)


class World:
    def __init__(self, source: Function, target: Function, *, is_plain: bool) -> None:
        assert source.module is not None
        if target.module is None or source.module.layout.text != target.module.layout.text:
            raise Unproved("the two modules have different data layouts")
        if survey.spelt_out(source.function_type) != survey.spelt_out(target.function_type):
            raise Unproved("the two functions have different types")
        self.functions, self.is_plain = (source, target), is_plain
        self.shapes = Shapes(source.module.layout, 1)
        self.facts: list[Term] = []
        """True of every real situation."""
        self.objects: dict[Term, Object] = {}
        self.inexact: list[str] = []
        """Why the interpreter need not agree with a difference that is found here."""
        self.unreplayable: list[str] = [
            name for each in source.arguments for name in _IN_MEMORY if name in each.attributes
        ]
        """Promises about an input that neither the solver nor a replay would hold it to."""
        self.stop = unknown("the call that does not return", COUNT_BITS)
        self.unwinds = unknown("it unwinds", 1)
        self.address_space: int | None = None
        """The one through which memory is accessed."""
        self.reads: dict[tuple[Term, Term], tuple[Term, Term]] = {}
        """The bits and poison that were read from outside, by event and address."""
        self._room = 0
        self._globals: dict[str, Object] = {}
        self._extents: list[Object] = []
        """Of globals: the bytes that each surely has to itself."""
        self._null_is_valid = any("null_pointer_is_valid" in f.attributes.function for f in self.functions)
        self.locals: dict[Value, Object] = {}
        self.arguments = [self._argument(index) for index in range(len(source.arguments))]
        self._place_locals()
        self.inexact += ["a local that escapes" for each in self.locals.values() if not each.is_private]

    def _argument(self, index: int) -> list[tuple[Lane, Term]]:
        """Each lane, with the mask of its undef bits."""
        argument, found = self.functions[0].arguments[index], []
        is_defined = argument in survey.surely_defined(self.functions[0])
        for place, shape in enumerate(scalars_of(self.shapes[argument.type])):
            name = f"argument {index}.{place}"
            lane, mask = self.input(name, shape)
            if shape.is_pointer:
                lane = lane._replace(
                    tag=self._outside(name, "argument", self._new_tag(), shape, lane.bits).tag
                )
            found.append((lane._replace(poison=FALSE), const(0, shape.bits)) if is_defined else (lane, mask))
        return found

    def input(self, name: str, shape: Shape, *keys: Term) -> tuple[Lane, Term]:
        bits, poison = unknown(name, shape.bits, *keys), unknown(f"{name} is poison", 1, *keys)
        tag = self.foreign_tag(name, *keys) if shape.is_pointer else WILD
        return Lane(bits, poison, tag), self.undef_mask(name, shape.bits, *keys)

    def undef_mask(self, name: str, width: int, *keys: Term) -> Term:
        return const(0, width) if self.is_plain else unknown(f"{name} is undef", width, *keys)

    def foreign_tag(self, name: str, *keys: Term) -> Term:
        return WILD if self.is_plain else concat(TRUE, unknown(f"{name} points into", TAG_BITS - 1, *keys))

    def _new_tag(self) -> Term:
        return const(len(self.objects) + 2, TAG_BITS)

    def _add(self, new: Object) -> Object:
        if len(self.objects) > _MAX_OBJECTS:
            raise Unproved("too many objects")
        self.facts += [ule(new.low, new.high), ~(new.high - new.low).sign]
        for old in self.objects.values():
            kinds = {old.kind, new.kind}
            if old.low.width != new.low.width:
                continue
            if self.is_plain and kinds - {"local", "global"}:
                gap = ult(old.high, new.low) | ult(new.high, old.low) | eq(old.high, 0) | eq(new.high, 0)
                same = eq(old.low, new.low) & eq(old.high, new.high)
                self.facts.append(gap | same if old.is_open and new.is_open else gap)
            elif kinds in ({"local", "argument"}, {"local", "global"}):
                self.facts.append(_apart(old, new))
        self.objects[new.tag] = new
        return new

    def _outside(self, name: str, kind: str, tag: Term, shape: Shape, address: Term) -> Object:
        keys = (tag,) if kind == "outside" else ()
        low, high = (unknown(f"{name} {end}", shape.bits, *keys) for end in ("begins", "ends"))
        is_writable = TRUE if self.is_plain else unknown(f"{name} is writable", 1, *keys)
        new = self._add(Object(name, kind, tag, low, high, is_writable))
        if not self.may_be_at_null(shape):
            self.facts.append(~eq(low, 0) | eq(high, 0))
        if self.is_plain:
            is_there = ule(low, address) & ule(address, high)
            # Where null is an address like any other, the interpreter lets it reach whatever lies there.
            self.facts += [~eq(high, 0)] * (self.may_be_at_null(shape) and kind == "argument")
            self.facts += [is_there | eq(address | high, 0), ult(high - low, min(_PLAIN_SIZE, shape.mask))]
        return new

    def may_be_at_null(self, shape: Shape) -> bool:
        return self._null_is_valid or shape is not self.shapes.pointer

    def object_of(self, tag: Term, address: Term, shape: Shape, purpose: str = "access") -> Object:
        """For one of a tag's alternatives. Where two objects meet, an address alone may mean either."""
        require_address(shape)
        if tag is NOWHERE:
            return Object("null", "global", tag, const(0, shape.bits), const(0, shape.bits), FALSE)
        if tag.op == "const" and tag not in self.objects:
            tag = concat(TRUE, unknown(f"object for {purpose}" * (not self.is_plain), TAG_BITS - 1, address))
        found = self.objects.get(tag) or self._outside("an object", "outside", tag, shape, address)
        if found.low.width != shape.bits:
            raise Unproved("pointers of different widths to one object")
        return found

    def kind_of(self, tag: Term) -> str:
        return self.objects[tag].kind if tag in self.objects else "outside"

    def may_alias(self, first: Term, second: Term) -> bool:
        """Whether valid accesses through two tags can meet."""
        if first is second:
            return True
        kinds = {self.kind_of(first), self.kind_of(second)}
        if any(tag in self.objects and self.objects[tag].is_private for tag in (first, second)):
            return False
        return "outside" in kinds or ("argument" in kinds and "local" not in kinds)

    def _placed(self, name: str, kind: str, shape: Shape, size: int, align: int) -> Object:
        self._room += size + align
        if self._room >> shape.bits - 1:  # If they could not all be placed, anything would follow.
            raise Unproved("objects that fill half the address space")
        zeros = align.bit_length() - 1
        low = unknown(f"{name} begins", shape.bits - zeros)
        low = concat(low, const(0, zeros)) if zeros else low
        if shape is self.shapes.pointer and not (self._null_is_valid and kind == "local"):
            self.facts.append(~eq(low, 0))
        return Object(name, kind, self._new_tag(), low, low + size)

    def _place_locals(self) -> None:
        """A local of the source lies where its twin in the target does, which is one of the places it may."""
        placed: list[tuple[survey.Twins, Object]] = []
        all_twins = survey.twin_locals(*self.functions)
        if len(all_twins) > _MAX_OBJECTS + 1:
            raise Unproved("too many objects")
        for number, twins in enumerate(all_twins):
            shape = self.shapes[twins.allocas[0].type]
            new = self._placed(f"local {number}", "local", shape, twins.size, twins.allocas[-1].align)
            new.is_private, new.is_shared = not twins.escapes, len(twins.allocas) == 2
            for others, old in placed:
                if twins.coexists_with(others) and old.low.width == new.low.width:
                    self.facts.append(_apart(old, new))
            placed.append((twins, self._add(new)))
            self.locals.update(dict.fromkeys(twins.allocas, new))

    def global_object(self, value: GlobalValue) -> Object:
        if value.name in self._globals:
            return self._globals[value.name]
        value = survey.common_global(value, *self.functions)
        shape, type = self.shapes[value.type], value.value_type
        is_variable = isinstance(value, GlobalVariable)
        size = self.shapes[type].stride if is_variable else 1
        align, block = survey.alignment(value, self.shapes.layout), None
        if self.is_plain and value.module:
            block = Program(value.module, {}, False, None).describe(value, self.shapes)
            size, align = max(size, block.size), max(align, block.align)
        new = self._placed(f"@{value.name}", "global", shape, size, align)
        new.block = block
        if self.is_plain or not value.unnamed_addr:
            self.facts += [_apart(old, new) for old in self._extents if old.low.width == new.low.width]
            self._extents.append(Object(new.name, "global", new.tag, new.low, new.high))
        is_exact = (
            isinstance(value, GlobalVariable) and value.initializer and value.linkage not in REPLACEABLE
        )
        if not is_exact and not self.is_plain:
            least, new.high = new.high if is_variable else new.low, unknown(f"{new.name} ends", shape.bits)
            self.facts += [ule(new.low, least), ule(least, new.high)]
        is_new = all(each.name != value.name for each in getattr(self.functions[0].module, "globals", ()))
        if not is_variable or not size or value.unnamed_addr or value.linkage or is_new:
            self.inexact.append(f"the global {new.name}")
        if not isinstance(value, GlobalVariable) or value.is_constant:
            new.is_writable = FALSE
        if isinstance(value, GlobalVariable) and value.is_constant and is_exact:
            new.initialiser = None if value.externally_initialized else value.initializer
            if size > MAX_BYTES:  # What holds for any contents holds for these.
                new.initialiser = None
                self.inexact.append(f"what {new.name} holds")
        self._globals[value.name] = self._add(new)
        return new
