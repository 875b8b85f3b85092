"""Reads a plan as LLVM prints it under `-debug-only=loop-vectorize`.

The format is meant for people, and each class of recipe prints itself in its own way. What they share is the
spelling of values, `ir<...>` and `vp<...>`. So a line is first split into its values and a *skeleton* with a
`$` in the place of each, and the skeleton is then looked up in a table of forms.
"""

from __future__ import annotations

import re

from difftest.ir.errors import Unsupported
from difftest.models.vplan.plan import Block, Kind, Origin, Plan, Recipe, Value

_VALUE = re.compile(r'\b(?:ir|vp)<(?:[^<>"]|"[^"]*"|<(?:[^<>]|<[^<>]*>)*>)*>(?:\.\d+)?')
_LOCATION = re.compile(r", !dbg .*?:(\d+)(?::\d+)?(?: |$).*| \(!.*")
_EXTRA_OPERAND = re.compile(rf"({_VALUE.pattern}) from (ir-bb<[^>]*>|[^,)]*)")
_PREDECESSOR = re.compile(r"\[ \$, (.*?) \]")
_FLAGS = re.compile(
    r" (?:nuw|nsw|exact|disjoint|nneg|inbounds|nusw|fast|reassoc|nnan|ninf|nsz|arcp|contract|afn)\b"
)
_NOT_A_RECIPE = ("Successor(s):", "No successors", "Live-in ")

_OPERATION = r"(?:\$ = )?(?:(?P<opcode>[if]cmp) (?P<detail>\w+)|(?P<other>[\w.-]+))(?:.* to (?P<type>.*))?"
# The first form that matches the start of a skeleton names the recipe.
_FORMS = [
    (kind, re.compile(pattern))
    for kind, pattern in (
        (Kind.CANONICAL_IV, r"EMIT \$ = CANONICAL-INDUCTION"),
        (Kind.WIDEN_CANONICAL_IV, r"EMIT \$ = WIDEN-CANONICAL-INDUCTION"),
        (Kind.POINTER_INDUCTION, r"EMIT \$ = WIDEN-POINTER-INDUCTION"),
        (Kind.EXPAND_SCEV, r"EMIT \$ = EXPAND SCEV (?P<detail>.*)"),
        (
            Kind.INSTRUCTION,
            r"EMIT \$ = (?P<opcode>active lane mask|first-order splice|VF \* Part \+|TC > VF)",
        ),
        (Kind.INSTRUCTION, r"EMIT\S* \$ = (?P<opcode>step-vector|vscale) (?P<type>.*)"),
        (Kind.INSTRUCTION, rf"EMIT\S* {_OPERATION}"),
        (Kind.REPLICATE, r"(?:CLONE|REPLICATE) (?:\$ = )?(?P<opcode>call) @(?P<detail>.*?)\("),
        (Kind.REPLICATE, rf"(?:CLONE|REPLICATE) {_OPERATION}"),
        (Kind.WIDEN, rf"WIDEN(?:-CAST|-GEP \S+)? {_OPERATION}"),
        (Kind.WIDEN_CALL, r"WIDEN-CALL .*\(using library function: (?P<detail>.*)\)"),
        (Kind.WIDEN_INTRINSIC, r"WIDEN-INTRINSIC .*call +(?P<detail>llvm[\w.]*)"),
        (Kind.EVL_IV, "EXPLICIT-VECTOR-LENGTH-BASED-IV-PHI"),
        (Kind.REDUCTION_PHI, "WIDEN-REDUCTION-PHI"),
        (Kind.RECURRENCE_PHI, "FIRST-ORDER-RECURRENCE-PHI"),
        (Kind.LANE_MASK_PHI, "ACTIVE-LANE-MASK-PHI"),
        (Kind.WIDEN_PHI, "WIDEN-PHI"),
        (Kind.WIDEN_INDUCTION, r"\$ = WIDEN-INDUCTION(?:.*\(truncated to (?P<type>\w+)\))?"),
        (Kind.DERIVED_IV, r"\$ = DERIVED-IV"),
        (Kind.SCALAR_STEPS, r"\$ = SCALAR-STEPS"),
        (Kind.VECTOR_POINTER, r"\$ = vector-pointer"),
        (Kind.VECTOR_END_POINTER, r"\$ = vector-end-pointer"),
        (Kind.BLEND, "BLEND"),
        (Kind.BRANCH_ON_MASK, "BRANCH-ON-MASK"),
        (Kind.PREDICATED_PHI, "PHI-PREDICATED-INSTRUCTION"),
        (Kind.INTERLEAVE, "INTERLEAVE-GROUP"),
        (Kind.INTERLEAVE_MEMBER, r"(?:\$ = )?(?:vp\.)?(?P<opcode>load|store) .*index (?P<detail>\d+)"),
        (Kind.HISTOGRAM, "WIDEN-HISTOGRAM"),
        (Kind.REDUCTION, r"REDUCE .*reduce\.(?P<detail>\w+)"),
        (Kind.PARTIAL_REDUCTION, "PARTIAL-REDUCE"),
        (Kind.EXPRESSION, "EXPRESSION (?P<detail>.*)"),
    )
]
_OPCODE_NAMES = {
    "active lane mask": "active-lane-mask",
    "first-order splice": "splice",
    "VF * Part +": "increment-for-part",
    "TC > VF": "trip-count-minus-vf",
    "EXPLICIT-VECTOR-LENGTH": "explicit-vector-length",
}


def parse_plan(text: str) -> Plan:
    """Raises Unsupported for a recipe that LLVM 22 does not have."""
    title, *lines = text.rstrip().split("\n")
    values = _Values()
    blocks: list[Block] = []
    replicated = False
    for line in map(str.strip, lines):
        if not line or line.startswith(_NOT_A_RECIPE) or line.endswith("= original trip-count"):
            continue
        if line == "}" or (line.startswith("<x") and line.endswith(": {")):
            replicated = line.startswith("<xVFxUF>")
        elif line.endswith(":"):
            blocks.append(Block(line[:-1], replicated))
        elif not blocks:
            raise Unsupported("a recipe outside any block")
        elif line.startswith("IR "):
            blocks[-1].recipes.append(_existing_instruction(line, values))
        else:
            blocks[-1].recipes.append(_recipe(line, values))
    return Plan(title.removeprefix("VPlan '").removesuffix("' {"), blocks, values.live_ins())


class _Values:
    """The values of one plan, by name. A value is a live-in until a recipe turns out to define it."""

    def __init__(self) -> None:
        self._by_name: dict[str, Value] = {}

    def named(self, name: str) -> Value:
        if name[3] not in "%@" and not name.startswith("ir<<badref>>"):
            return Value(name, Origin.CONSTANT)
        if name not in self._by_name:
            self._by_name[name] = Value(name, Origin.LIVE_IN if name.startswith("ir") else Origin.SYMBOL)
        return self._by_name[name]

    def live_ins(self) -> list[Value]:
        return [value for value in self._by_name.values() if value.recipe is None]


def _existing_instruction(line: str, values: _Values) -> Recipe:
    instruction, _, extra = line.removeprefix("IR").strip().partition(" (extra operand")
    text = re.sub(r", !dbg !\d+", "", line)
    recipe = Recipe(Kind.EXISTING, "", text, detail=instruction)
    for name, predecessor in _EXTRA_OPERAND.findall(extra):
        recipe.operands.append(values.named(name))
        recipe.predecessors.append(predecessor)
    return recipe


def _recipe(line: str, values: _Values) -> Recipe:
    skeleton = _VALUE.sub("$", line)
    location = _LOCATION.search(skeleton)
    if location:
        skeleton = skeleton[: location.start()]
    skeleton = re.sub(" +", " ", _FLAGS.sub("", skeleton))
    kind, fields = _form(skeleton)
    opcode = fields.get("opcode") or fields.get("other") or ""
    recipe = Recipe(
        kind,
        _OPCODE_NAMES.get(opcode, opcode),
        line[: len(line) - len(location[0])] if location else line,
        operands=[values.named(name) for name in _VALUE.findall(line)],
        line=int(location[1]) if location and location[1] else None,
        stated_type=fields.get("type"),
        detail=fields.get("detail") or "",
        predecessors=_PREDECESSOR.findall(skeleton),
    )
    if "$ = " in skeleton and recipe.operands:
        recipe.result = recipe.operands.pop(0)
        recipe.result.origin, recipe.result.recipe = Origin.RECIPE, recipe
    return recipe


def _form(skeleton: str) -> tuple[Kind, dict[str, str | None]]:
    for kind, pattern in _FORMS:
        if found := pattern.match(skeleton):
            return kind, found.groupdict()
    raise Unsupported(f"recipe {skeleton.replace('$ = ', '').strip().partition(' ')[0]}")
