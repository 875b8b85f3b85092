"""A module, with what all its runs have worked out about it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Any, Final

from difftest.ir.module import GlobalValue, GlobalVariable, Module
from difftest.ir.values import Value
from difftest.semantics.concrete.shapes import Shapes
from difftest.semantics.concrete.values import Block, Datum

ROOMY: Final = 1024
"""The size of an object about which the module says nothing."""
REPLACEABLE: Final = ("weak", "linkonce", "common", "extern_weak")
"""Linkages whose definition the linker may swap for a different one."""
INTERNAL: Final = ("internal", "private")


class Program:
    def __init__(
        self,
        module: Module,
        handlers: Mapping[str, Callable[..., Datum]],
        intraprocedural: bool,
        like: Program | None,
    ) -> None:
        """`like` is the source's program, if this is a target's."""
        self.module = module
        self.handlers = handlers
        self.like = like
        self.intraprocedural = intraprocedural
        """Whether every callee counts as unknown, and promises about memory are left unchecked."""
        self.globals: dict[str, GlobalValue] = {}
        self.names: dict[Value, str] = {}
        unnamed = 0
        for value in module.globals:
            name = f"@{value.name or unnamed}"
            unnamed += not value.name
            self.globals[name], self.names[value] = value, name
        starts = (
            function for function in module.functions if function.name.startswith("llvm.lifetime.start")
        )
        self.born_dead = {value for start in starts for call in start.users for value in call.operands}
        """Among others, the allocas whose lifetime begins only at a marker."""
        self.literals: defaultdict[Value | None, dict[Value, Datum]] = defaultdict(dict)
        """For each function, the constants met so far that are the same in every run."""
        self.plans: dict[object, Any] = {}
        """For handlers to keep what they learn from an instruction's operands and attributes."""
        self._shapes: dict[int, Shapes] = {}
        if like and like.module.layout.text == module.layout.text:
            self._shapes = like._shapes

    def shapes(self, vscale: int) -> Shapes:
        if vscale not in self._shapes:
            self._shapes[vscale] = Shapes(self.module.layout, vscale)
        return self._shapes[vscale]

    def describe(self, value: GlobalValue, shapes: Shapes) -> Block:
        """A new object that fits a global."""
        name = self.names[value]
        if not isinstance(value, GlobalVariable):
            block = Block(name, 0, value.align or 16, is_constant=True)
            block.is_mergeable = bool(value.unnamed_addr) and not self.intraprocedural
            return block
        type = value.value_type
        size = shapes[type].stride or (ROOMY if value.initializer is None else 0)
        align = value.align or (max(shapes.layout.preferred_align(type), 16) if type.is_sized else 16)
        block = Block(name, size, align, is_constant=value.is_constant)
        block.is_private = value.linkage in INTERNAL and not self.intraprocedural
        block.is_mergeable = value.is_constant and bool(value.unnamed_addr or value.linkage == "private")
        return block
