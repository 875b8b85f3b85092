"""The text of a module, collected line by line.

Writing text is several times faster than building IR and printing it, and every reader of a case starts from
text anyway. Arguments, globals, declarations and metadata are added at the moment something needs them.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from difftest.ir.intrinsics import mangle
from difftest.ir.spelling import spell
from difftest.ir.types import VOID, StructType, Type


@dataclass(slots=True, eq=False)
class Block:
    label: str
    lines: list[str] = field(default_factory=list)


class Listing:
    def __init__(self) -> None:
        self.globals: list[str] = []
        self.named_metadata: list[str] = []
        self._definitions: list[str] = []
        self._declarations: dict[str, str] = {}
        self._callees: dict[tuple[object, ...], str] = {}
        self._nodes: dict[str | int, tuple[str, str]] = {}
        self._names = 0

    def begin_function(self) -> None:
        self.function = self.name("@f") if self._definitions else "@f"
        self.block = Block("entry")
        self.blocks = [self.block]
        self.allocas: list[str] = []
        """The lines at the top of the entry block."""
        self.parameters: list[str] = []
        self.result: Type = VOID
        self.trailers: list[str] = []
        """What follows the parameters: attributes, then a personality, then a subprogram."""
        self.location = ""
        """Appended to every instruction."""
        self.instruction_count = 0

    def end_function(self) -> None:
        header = f"define {self.result} {self.function}({', '.join(self.parameters)})"
        self.blocks[0].lines[:0] = self.allocas
        blocks = ["\n  ".join([f"{block.label}:", *block.lines]) for block in self.blocks]
        self._definitions.append("\n".join([" ".join([header, *self.trailers, "{"]), *blocks, "}"]))

    def name(self, stem: str) -> str:
        self._names += 1
        return f"{stem}{self._names}"

    def emit(self, instruction: str) -> None:
        self.instruction_count += 1
        self.block.lines.append(instruction + self.location)

    def define(self, stem: str, instruction: str) -> str:
        """Emit an instruction that has a result, and return the result's name."""
        self._names += 1
        name = f"%{stem}{self._names}"
        self.emit(f"{name} = {instruction}")
        return name

    def start(self, label: str) -> None:
        self.block = Block(label)
        self.blocks.append(self.block)

    def parameter(self, stem: str, type_and_attributes: str) -> str:
        name = self.name(f"%{stem}")
        self.parameters.append(f"{type_and_attributes} {name}")
        return name

    def declare(
        self,
        family: str,
        overloads: Sequence[Type],
        parameters: str,
        result: Type = VOID,
        attributes: str = "",
    ) -> str:
        """The callee's name. It is mangled like an intrinsic's, so a family has one member per type."""
        key = (family, *overloads)
        if key not in self._callees:
            name = self._callees[key] = "@" + spell(".".join([family, *map(mangle, overloads)]))
            self._declarations[name] = f"declare {result.text} {name}({parameters}) {attributes}".rstrip()
        return self._callees[key]

    def node(self, body: str) -> str:
        """The number of a metadata node. In a distinct node, SELF stands for that number."""
        key = len(self._nodes) if body.startswith("distinct") else body
        number = f"!{len(self._nodes)}"
        return self._nodes.setdefault(key, (number, body.replace("SELF", number)))[0]

    def render(self, layout: str, structs: Iterable[StructType]) -> str:
        lines = [f'target datalayout = "{layout}"'] if layout else []
        lines += [f"{struct} = type {struct.body_text}" for struct in structs]
        lines += self.globals
        lines += self._declarations.values()
        lines += self._definitions
        lines += self.named_metadata
        lines += [f"{number} = {body}" for number, body in self._nodes.values()]
        return "\n".join(lines) + "\n"
