"""Function bodies: blocks, the naming and numbering of local values, and use-list directives."""

from __future__ import annotations

from difftest.ir.instructions import Instruction
from difftest.ir.module import BasicBlock, Function
from difftest.ir.parser.calls import RULES
from difftest.ir.parser.cursor import symbol_key, symbol_name
from difftest.ir.parser.metadata import MetadataParser
from difftest.ir.types import LABEL, VOID
from difftest.ir.values import Value


class BodyParser(MetadataParser):
    _next_number = 0

    def body(self, function: Function, argument_names: list[str]) -> dict[str, Value]:
        """Reads `{ ... }`, and returns the blocks by their spelling."""
        self._next_number = 0
        for argument, token in zip(function.arguments, argument_names, strict=True):
            self._define(self._local_key(token), argument, self.at)
        self.expect("{")
        blocks = dict([self._block(function)])
        while self.peek() not in ("}", "uselistorder"):
            blocks.update([self._block(function)])
        while self.accept("uselistorder"):
            self.use_list_order(self.typed_value())
        self.expect("}")
        self.finish_locals()
        return blocks

    def finish_locals(self) -> None:
        for key, position in self.undefined_locals.items():
            raise self.error(f"{key} is never defined", position)
        self.locals = {}

    def _local_key(self, token: str) -> str:
        """A value with no name takes the next number. Numbers may skip ahead."""
        if not token:
            token = f"%{self._next_number}"
        if token[1:].isdigit():
            self._next_number = int(token[1:19]) + 1
        return symbol_key(token)

    def _define(self, key: str, value: Value, position: int) -> None:
        earlier = self.locals.get(key)
        if earlier is not None:
            if self.undefined_locals.pop(key, None) is None:
                raise self.error(f"{key} is defined twice", position)
            if earlier.type is not value.type:
                raise self.error(f"{key} has type {value.type}, but was used as {earlier.type}", position)
            earlier.replace_all_uses_with(value)
        value.name = symbol_name(key)
        self.locals[key] = value

    def _block(self, function: Function) -> tuple[str, Value]:
        start, token = self.at, self.peek()
        key = self._local_key("%" + self.take()[:-1] if len(token) > 1 and token[-1] == ":" else "")
        earlier = self.locals.get(key)
        block = function.add_block(earlier if isinstance(earlier, BasicBlock) else BasicBlock())
        self._define(key, block, start)
        link = block.link
        while True:
            instruction = self._instruction()
            link(instruction, block.last, None)
            if instruction.is_terminator:
                break
        return key, block

    def _instruction(self) -> Instruction:
        tokens = self.tokens
        records = []
        while tokens[self.at][:1] == "#":
            records.append(self.debug_record())
        start, name = self.at, ""
        if tokens[start + 1] == "=" and tokens[start][0] == "%" and tokens[start] != "%":
            name, opcode = tokens[start], tokens[start + 2]
            self.at += 3
        else:
            opcode = tokens[start]
            self.at += 1
        rule = RULES.get(opcode)
        if rule is None:
            raise self.expected("an instruction")
        instruction = rule(self, opcode)
        while tokens[self.at] == ",":
            self.at += 1
            kind, node = self.attachment()
            instruction.metadata[kind] = node
        if records:
            instruction.debug_records = tuple(records)
        if instruction.type is LABEL:
            raise self.error("an instruction cannot yield a label", start)
        if instruction.type is not VOID:
            if name[1:2] > "9" and name not in self.locals:  # a plain name, not used before
                instruction.name = name[1:]
                self.locals[name] = instruction
            else:
                self._define(self._local_key(name), instruction, start)
        elif name:
            raise self.error("an instruction that yields nothing cannot be named", start)
        return instruction

    def use_list_order(self, value: Value) -> None:
        """`, { 1, 0 }`: the new position of each use."""
        self.expect(",")
        self.expect("{")
        positions, uses = self.listed(self.unsigned, "}"), value.uses
        if len(positions) == len(uses):  # plain constants keep no use list
            value.reorder_uses([uses[old] for old in sorted(range(len(uses)), key=positions.__getitem__)])
