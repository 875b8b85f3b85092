"""What the prover does about each attribute and kind of metadata.

To overlook a promise of the source only loses proofs. The target's are *modelled*, *harmless*, *evident*,
or *inherited*: the source makes one too, and the target is shown to do nothing that the source does not, so
it cannot be the first to break that. Anything else is not proved.
"""

from __future__ import annotations

import operator
from collections.abc import Hashable, Iterator
from functools import reduce
from typing import Final

from difftest.ir.attributes import AttributeList
from difftest.ir.instructions import Instruction
from difftest.ir.module import Function
from difftest.ir.printer import ValuePrinter
from difftest.ir.types import Type
from difftest.semantics.concrete import constraints, effects, promises
from difftest.semantics.symbolic.run import Access, Run
from difftest.semantics.symbolic.survey import spelt_out
from difftest.semantics.symbolic.terms import TRUE, Term, const
from difftest.semantics.symbolic.values import Unproved
from difftest.semantics.symbolic.world import over_tags

MODELLED: Final = constraints.NAMES | {"noreturn", "nounwind", "willreturn"}
PASSING: Final = frozenset(
    ("byref", "byval", "inreg", "nest", "noext", "signext", "sret", "swiftasync", "swiftself", "zeroext")
)
"""How a value is passed. Both functions must say the same."""
_EFFECTS: Final = frozenset(
    (
        "argmemonly",
        "inaccessiblemem_or_argmemonly",
        "inaccessiblememonly",
        "memory",
        "readnone",
        "readonly",
        "writeonly",
    )
)
ABOUT_ACCESSES: Final = _EFFECTS | {"noalias", "captures", "nocapture", "speculatable"}
"""Inherited only if the target makes no access that the source does not, through the same pointer."""
INHERITED: Final = ABOUT_ACCESSES | {
    *(
        "convergent",
        "denormal_fpenv",
        "mustprogress",
        "nobuiltin",
        "nocallback",
        "nofree",
        "norecurse",
        "nosync",
        "strictfp",
    ),
    *("vscale_range", "writable"),
}
HARMLESS: Final = (
    frozenset(" ".join(promises.HARMLESS.values()).split()) - PASSING - INHERITED - {"!llvm.access.group"}
)
_BARRED: Final = ("inalloca", "naked", "preallocated", "presplitcoroutine", "returns_twice", "swifterror")
"""These change what the code means, in the source too."""
_ON_ACCESSES: Final = ("tbaa", "tbaa.struct", "invariant.load")


def listed(*lists: AttributeList) -> Iterator[tuple[Hashable, str, str]]:
    """The place, name and argument of each attribute that is neither modelled nor harmless."""
    for each in lists:
        for place, attributes in (
            ("function", each.function),
            ("result", each.result),
            *each.parameters.items(),
        ):
            for name, value in attributes.items():
                if name in _BARRED:
                    raise Unproved(f"the attribute {name}")
                is_passing = name == "align" and "byval" in attributes
                if is_passing or (name not in MODELLED and name not in HARMLESS):
                    yield place, name, spelt_out(value) if isinstance(value, Type) else str(value)


def passing(*lists: AttributeList) -> frozenset[Hashable]:
    return frozenset(each for each in listed(*lists) if each[1] in PASSING or each[1] == "align")


def evident(run: Run) -> frozenset[str]:
    """The attributes that a finished run is seen to keep, whatever the source says."""
    function, world = run.function, run.world
    if any(event.is_call for event in run.events):
        return frozenset()
    limits = effects.effects_of(function.attributes.function)
    pairs = zip(function.arguments, world.arguments, strict=True)
    through = {
        x.tag: limits.arguments & effects.keyword_limit(a.attributes) for a, lanes in pairs for x, _ in lanes
    }
    anywhere = reduce(operator.and_, through.values(), limits.other & limits.arguments)

    def allowed(tag: Term) -> int:
        found = world.objects.get(tag)
        if not found or found.kind == "outside":
            return anywhere
        if found.kind == "argument":
            return (
                through[tag]
                if all(x.type.scalar is x.type and not x.type.is_aggregate for x in function.arguments)
                else anywhere
            )
        return effects.ANY if found.kind == "local" else limits.other | effects.READ * bool(found.initialiser)

    def is_kept(access: Access) -> bool:
        kind = effects.WRITE if access.is_write else effects.READ
        return over_tags(access.place.tag, lambda tag: const(allowed(tag) & kind != 0, 1)) is TRUE

    kept = frozenset(("nocallback", "nofree", "norecurse", "nosync", "mustprogress"))
    return kept | _EFFECTS if all(map(is_kept, run.accesses)) else kept


def check_function(source: Function, target: Function, kept: frozenset[str]) -> None:
    if (source.convention, passing(source.attributes)) != (target.convention, passing(target.attributes)):
        raise Unproved("the two functions are called in different ways")
    if source.gc or target.gc or (source.extras.keys() | target.extras.keys()) - {"personality"}:
        raise Unproved("a garbage collector, prefix or prologue")
    if effects.denormal_modes(source.attributes.function) != effects.denormal_modes(
        target.attributes.function
    ):
        raise Unproved("the two functions assume different things about denormals")
    made = set(listed(source.attributes))
    for place, name, value in listed(target.attributes):
        if name in ("null_pointer_is_valid", "returned", "align") or name in PASSING | kept:
            continue
        if name not in INHERITED and name[0] != '"':
            raise Unproved(f"the attribute {name}")
        if (place, name, value) not in made:
            raise Unproved(f"the target gains {name}")
    if "null_pointer_is_valid" in source.attributes.function.keys() - target.attributes.function.keys():
        raise Unproved("the target loses null_pointer_is_valid")


def made_by(function: Function) -> set[str]:
    return {name for _, name, _ in listed(function.attributes)}


def check_floats(run: Run) -> None:
    """For a run that has done arithmetic on floats."""
    for name, value in run.function.attributes.function.items():
        flushes = any(mode != {"ieee"} for mode in effects.denormal_modes({name: value}).values())
        if flushes or name == "strictfp" or (name in promises.LOOSE_MATHS and value == "true"):
            raise Unproved(f"the attribute {name}")


def check_metadata(run: Run, instruction: Instruction) -> None:
    is_access = instruction.opcode in ("load", "store", "call")
    for kind in instruction.metadata:
        is_modelled = kind in constraints.NAMES and instruction.opcode in ("load", "call")
        if not is_modelled and f"!{kind}" not in HARMLESS:
            if not run.is_source and not (is_access and kind in _ON_ACCESSES):
                raise Unproved(f"the metadata !{kind}")
            run.world.inexact.append(f"!{kind}")


def of_access(run: Run, instruction: Instruction) -> frozenset[Hashable]:
    """Inherited from an access of the source to the same bytes."""

    def spelt(kind: str) -> Hashable:
        printer = ValuePrinter()
        return kind, printer.metadata(instruction.metadata[kind]), *printer.node_definitions()

    return frozenset(spelt(kind) for kind in _ON_ACCESSES if kind in instruction.metadata)


def has_stack(run: Run) -> bool:
    """Whether a callee could break the promise of `tail`."""
    return bool(run.world.locals) or "byval" in made_by(run.function) or run.function.function_type.vararg
