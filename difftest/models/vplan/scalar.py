"""The scalar loop: what a plan refers to but does not print.

A recipe in LLVM holds pointers to the instruction that it stands for (its *ingredient*) and to values from
outside the loop. The printed plan has only their names and debug lines, so those are looked up in the input.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from difftest.ir import values as ir
from difftest.ir.instructions import CAST_OPCODES, Instruction
from difftest.ir.metadata import MDNode
from difftest.ir.module import Function, Module
from difftest.ir.spelling import spell
from difftest.ir.types import FLOAT_TYPES, I1, IntType, PointerType, Type
from difftest.models.vplan.plan import Kind, Plan, Recipe, Value

_FLOATS = {type.text: type for type in FLOAT_TYPES}
_TYPE = re.compile(rf"(?<![\w.%@$-])(?:i(\d+)|ptr(?: addrspace\((\d+)\))?|{'|'.join(_FLOATS)})(?![\w.])")
_NAME = r'[%@](?:"[^"]*"|[\w.$-]+)'
_DEFINITION = re.compile(rf"({_NAME}) = (\w+) (.*)")
_SCEV_TOKEN = re.compile(rf"<{_NAME}>|{_NAME}|\((?:[sz]ext|trunc|ptrto\w+) |\(| to [^)]*\)|\)")


def read_type(text: str) -> Type | None:
    """The first integer, floating-point or pointer type that the text mentions."""
    found = _TYPE.search(text)
    if found is None:
        return None
    if found[1]:
        return IntType(int(found[1]))
    return _FLOATS.get(found[0]) or PointerType(int(found[2] or 0))


def debug_line(instruction: Instruction) -> int | None:
    location = instruction.metadata.get("dbg")
    line = location.fields.get("line") if isinstance(location, MDNode) else None
    return line if isinstance(line, int) and line else None


def defined_by(instruction: str) -> tuple[str, Type | None]:
    """The name and type of the value that a printed instruction defines, as far as a plan can use it."""
    found = _DEFINITION.match(instruction)
    if found is None:
        return "", None
    name, opcode, rest = found.groups()
    if opcode in ("icmp", "fcmp"):
        return name, I1
    if opcode in CAST_OPCODES:
        return name, read_type(rest.rpartition(" to ")[2])
    if opcode in ("select", "getelementptr"):
        return name, read_type(rest.rpartition("}")[2].partition(", ")[2])
    return name, None if opcode in ("alloca", "extractvalue", "extractelement") else read_type(rest)


class Input:
    """A module in which every instruction has a debug line of its own."""

    def __init__(self, module: Module) -> None:
        self.layout = module.layout
        self.functions = {function.name: function for function in module.definitions}
        self.globals = {f"@{spell(value.name)}": value for value in module.globals}
        self.at_line = {debug_line(instruction): instruction for instruction in module.instructions()}
        self.at_line.pop(None, None)
        self._locals: dict[Function, dict[str, ir.Value]] = {}

    def locals(self, function: Function) -> dict[str, ir.Value]:
        if function not in self._locals:
            values = [*function.arguments, *function.instructions()]
            self._locals[function] = {f"%{spell(value.name)}": value for value in values if value.name}
        return self._locals[function]


class ScalarLoop:
    """One loop of the input, as seen from one of its plans."""

    def __init__(self, input: Input, function: str, plan: Plan, initial_plans: Sequence[Plan]) -> None:
        self.layout = input.layout
        self._input = input
        self._locals = input.locals(input.functions[function])
        # Code that LLVM has put in front of the loop, such as its trip count, is not in the input.
        self._shown = dict(defined_by(each.detail) for each in plan.recipes() if each.kind is Kind.EXISTING)
        self.counter_type = self._widest_induction(initial_plans[0] if initial_plans else plan)

    def named(self, name: str) -> ir.Value | None:
        return self._locals.get(name) or self._input.globals.get(name)

    def type_of_name(self, name: str) -> Type | None:
        value = self.named(name)
        return value.type if value else self._shown.get(name)

    def ingredient(self, recipe: Recipe) -> Instruction | None:
        """The scalar instruction that the recipe stands for."""
        named = self.named(recipe.result.spelling) if recipe.result and recipe.result.is_from_ir else None
        return named if isinstance(named, Instruction) else self._input.at_line.get(recipe.line)

    def ingredient_type(self, recipe: Recipe) -> Type | None:
        instruction = self.ingredient(recipe)
        return instruction.type if instruction else None

    def _widest_induction(self, plan: Plan) -> Type | None:
        """The type that the vector loop counts in, which need not be that of any counter in the input.

        It is the widest of the inductions, with integers taken as at least 32 bits wide. The inductions
        are the phis that the scalar loop resumes from a value that LLVM calls `bc.resume.val`.
        """
        widths = []
        for recipe in plan.recipes():
            if recipe.kind is Kind.EXISTING and any(map(_resumes_induction, recipe.operands)):
                type = defined_by(recipe.detail)[1]
                if isinstance(type, IntType):
                    widths.append(max(type.bits, 32))
                elif isinstance(type, PointerType):
                    widths.append(self.layout.size_in_bits(type))
        return IntType(max(widths)) if widths else None

    def scev_type(self, expression: str) -> Type | None:
        """The type of a printed scalar-evolution expression, such as `(1 + (zext i32 %n to i64))`."""
        types: list[Type | None] = []
        open_casts: list[bool] = []
        depth_in_casts = 0
        for token in _SCEV_TOKEN.findall(expression):
            if token[0] == "(":
                open_casts.append(token != "(")
                depth_in_casts += open_casts[-1]
            elif token[-1] == ")" and open_casts:
                was_cast = open_casts.pop()
                depth_in_casts -= was_cast
                if was_cast and not depth_in_casts:
                    types.append(read_type(token))
            elif token[0] in "%@" and not depth_in_casts:
                types.append(self.type_of_name(token))
        # A pointer plus an offset is a pointer.
        return max(filter(None, types), key=lambda type: isinstance(type, PointerType), default=None)


def _resumes_induction(value: Value) -> bool:
    return value.spelling == "%bc.resume.val"
