"""The deduced types, for people and as JSON."""

from __future__ import annotations

import json
import textwrap
from typing import NamedTuple

from tabulate import tabulate

from difftest.ir.instructions import Instruction
from difftest.ir.module import Argument, Function, Module
from difftest.ir.printer import ValuePrinter, format_instruction
from difftest.models.spirv.deduction import deduce
from difftest.models.spirv.typed import spell

GLOBALS = "globals"
RESULT = "result"


class Row(NamedTuple):
    name: str
    type: str
    rule: str
    instruction: str


def list_pointees(module: Module, *, function_pointers: bool = False) -> dict[str, list[Row]]:
    """A section for the variables and one for each function. It uses the module up, as `deduce` does."""
    printer = ValuePrinter()
    printer.name_globals(module)
    texts = {
        each: format_instruction(each, printer).strip().partition("\n")[0] for each in module.instructions()
    }
    sections: dict[str, list[Row]] = {GLOBALS: []} if module.variables else {}
    sections |= {printer.value(function): [] for function in module.definitions}
    for value, decision in deduce(module, function_pointers=function_pointers).pointees.items():
        owner = value.function if isinstance(value, Argument | Instruction) else value
        section = printer.value(owner) if isinstance(owner, Function) else GLOBALS
        cause = ""
        if isinstance(decision.cause, Instruction) and decision.cause in texts:
            elsewhere = decision.cause.function is not owner
            cause = texts[decision.cause] + (
                f"  ; in {printer.value(decision.cause.function)}" if elsewhere else ""
            )
        name = RESULT if isinstance(value, Function) else printer.value(value)
        sections[section].append(Row(name, spell(decision.type), decision.rule, cause))
    return sections


def as_json(sections: dict[str, list[Row]]) -> str:
    return json.dumps(
        {title: {row.name: row.type for row in rows} for title, rows in sections.items()}, indent=1
    )


def as_text(sections: dict[str, list[Row]]) -> str:
    def section(title: str, rows: list[Row]) -> str:
        table = textwrap.indent(tabulate(rows, tablefmt="plain", disable_numparse=True), "  ")
        return f"{title}\n{table}" if rows else f"{title}: no pointers"

    return "\n".join(section(*each) for each in sections.items())
