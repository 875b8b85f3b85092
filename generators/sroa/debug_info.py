"""Debug records that tie slots to source variables.

When SROA splits a slot it must split the variable's description into fragments too, and the verifier checks
that those lie inside the variable. A case uses either plain declarations or assignment tracking, which also
links each store to the variable it assigns.
"""

from __future__ import annotations

from difftest.ir.choices import Choices
from generators.sroa.knowledge import Allocation, Region, Value
from generators.sroa.listing import Listing

_LARGEST_VARIABLE = 1 << 20


class DebugInfo:
    def __init__(self, choices: Choices, out: Listing) -> None:
        self._choices, self._out = choices, out
        self._tracks_assignments = choices.feature("assignment tracking", 0.4)
        self._variables: dict[Allocation, tuple[str, int, int]] = {}
        """Each slot's variable, its size, and where in it the slot lies; in bits."""
        file = out.node('!DIFile(filename: "case.c", directory: "")')
        unit = out.node(
            f"distinct !DICompileUnit(language: DW_LANG_C99, file: {file}, emissionKind: FullDebug)"
        )
        signature = out.node(f"!DISubroutineType(types: {out.node('!{}')})")
        self.subprogram = out.node(
            f'distinct !DISubprogram(name: "f", file: {file}, type: {signature}, '
            f"spFlags: DISPFlagDefinition, unit: {unit})"
        )
        self._location = out.node(f"!DILocation(line: 1, scope: {self.subprogram})")
        out.location = f", !dbg {self._location}"
        flags = [out.node('!{i32 2, !"Debug Info Version", i32 3}')]
        if self._tracks_assignments:
            flags.append(out.node('!{i32 7, !"debug-info-assignment-tracking", i1 true}'))
        out.named_metadata += [f"!llvm.dbg.cu = !{{{unit}}}", f"!llvm.module.flags = !{{{', '.join(flags)}}}"]

    def describe(self, alloca: str, slot: Region) -> list[str]:
        """The alloca's line, and the records that follow it."""
        choices, bits = self._choices, slot.size * 8
        if not 0 < slot.size <= _LARGEST_VARIABLE or choices.chance(0.15):
            return [alloca]
        before, after = (8 * choices.below(5), 8 * choices.below(5)) if choices.chance(0.25) else (0, 0)
        size = before + bits + after
        if self._tracks_assignments:
            self._variables[slot.places[0].allocation] = (self._variable(size), size, before)
            link, record = self.assignment(slot, bits // 8, None)
            return [alloca + link, *record]
        if not choices.chance(0.3):
            return [alloca, self._record("declare", slot.typed, size, _fragment(before, bits, size))]
        return [alloca, *[self._describe_part(slot) for _ in range(choices.between(1, 2))]]

    def _describe_part(self, slot: Region) -> str:
        """A variable that lies inside the slot, as a structured binding or a bit-field does."""
        choices = self._choices
        offset = choices.below(slot.size)
        size = 8 * choices.between(1, slot.size - offset)
        steps = [f"DW_OP_plus_uconst, {offset}"] if offset else []
        kind = choices.pick(("declare", "bits", "value", "indirect"))
        if kind == "bits":
            first = choices.below(min(size, 32))
            steps.append(
                f"DW_OP_LLVM_extract_bits_zext, {first}, {choices.between(1, min(size - first, 32))}"
            )
        elif kind != "declare":
            steps.append("DW_OP_deref")
        return self._record("value" if kind == "value" else "declare", slot.typed, size, ", ".join(steps))

    def assignment(self, target: Region, size: int, value: Value | None) -> tuple[str, list[str]]:
        """For a write of `size` bytes: its attachment, and the record to put after it."""
        allocation, offset = target.places[0]
        if allocation not in self._variables or len(target.places) > 1:
            return "", []
        variable, variable_size, start = self._variables[allocation]
        begin = start + offset * 8
        if not (size > 0 and 0 <= begin <= variable_size - size * 8):
            return "", []
        link = self._out.node("distinct !DIAssignID()")
        fragment = _fragment(begin, size * 8, variable_size)
        operands = f"{variable}, !DIExpression({fragment}), {link}, {target.typed}, !DIExpression()"
        return f", !DIAssignID {link}", [f"#dbg_assign({value or 'i1 poison'}, {operands}, {self._location})"]

    def _record(self, kind: str, location: str, size: int, expression: str) -> str:
        return (
            f"#dbg_{kind}({location}, {self._variable(size)}, !DIExpression({expression}), {self._location})"
        )

    def _variable(self, size: int) -> str:
        type = self._out.node(f'!DIBasicType(name: "t", size: {size}, encoding: DW_ATE_unsigned)')
        name = self._out.name("x")
        return self._out.node(f'!DILocalVariable(name: "{name}", scope: {self.subprogram}, type: {type})')


def _fragment(offset: int, size: int, variable_size: int) -> str:
    return "" if size == variable_size else f"DW_OP_LLVM_fragment, {offset}, {size}"
