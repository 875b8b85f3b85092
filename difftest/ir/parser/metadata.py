"""Metadata: nodes, attachments and debug records."""

from __future__ import annotations

from collections.abc import Iterator

from difftest.ir.metadata import (
    DebugRecord,
    DIArgList,
    DIExpression,
    Field,
    MDNode,
    MDString,
    Metadata,
    ValueAsMetadata,
)
from difftest.ir.parser.cursor import is_integer
from difftest.ir.parser.values import ValueParser
from difftest.ir.spelling import to_text, unescape

_RECORD_SIZES = {
    "#dbg_value": 4,
    "#dbg_declare": 4,
    "#dbg_declare_value": 4,
    "#dbg_assign": 7,
    "#dbg_label": 2,
}
_LITERALS: dict[str, Field] = {"null": None, "true": True, "false": False}


def metadata_name(token: str) -> str:
    return to_text(unescape(token[1:])) if "\\" in token else token[1:]


class MetadataParser(ValueParser):
    def __init__(self, text: str, file: str) -> None:
        super().__init__(text, file)
        self._nodes: dict[str, Metadata] = {}
        self._undefined_nodes: dict[str, int] = {}
        self._has_expressions = "!DIExpression" in text

    def metadata(self) -> Metadata:
        token = self.tokens[self.at]
        if token[:1] != "!":
            return ValueAsMetadata(self.typed_value())
        self.at += 1
        if known := self._nodes.get(token):
            return known
        if token[1:].isdigit():
            return self._forward_node(token)
        if token == "!" and self.peek() != "{":
            return MDString(self.string())
        if token == "!DIExpression":
            self.expect("(")
            return DIExpression(tuple(self.listed(self._expression_element, ")")))
        if token == "!DIArgList":
            self.expect("(")
            return DIArgList(tuple(map(ValueAsMetadata, self.listed(self.typed_value, ")"))))
        return self._fill(MDNode(), token)

    def _forward_node(self, token: str) -> Metadata:
        resume, definition = self.at, self.definitions.get(token) if self._has_expressions else None
        self._undefined_nodes[token] = resume - 1
        node: Metadata = MDNode()
        if definition is not None:
            definition += self.tokens[definition] == "distinct"
            if self.tokens[definition] == "!DIExpression":  # immutable, so it cannot be filled in later
                self.at = definition
                node = self.metadata()
                self.at = resume
        self._nodes[token] = node
        return node

    def _operand(self) -> Metadata | None:
        return None if self.accept("null") else self.metadata()

    def _fill(self, node: MDNode, token: str) -> MDNode:
        if token == "!":
            self.expect("{")
            node.operands = self.listed(self._operand, "}")
        elif token.startswith(("!DI", "!GenericDINode")):
            self.expect("(")
            node.kind = token[1:]
            node.fields = dict(self.listed(self._field, ")"))
        else:
            raise self.expected("a metadata node")
        return node

    def _word(self) -> str:
        token = self.take()
        if not (token.isidentifier() or is_integer(token)):
            raise self.expected("a word or a number")
        return token

    def _expression_element(self) -> str | int:
        return self.bounded((1 << 64) - 1, "an operand") if is_integer(self.peek()) else self._word()

    def _field(self) -> tuple[str, Field]:
        label = self.take()
        if label[-1:] != ":" or not label[:-1].isidentifier():
            raise self.expected("the name of a field")
        token = self.peek()
        value: Field
        if token[:1] == '"':
            value = MDString(self.string())
        elif token in _LITERALS:
            value = _LITERALS[self.take()]
        elif label == "operands:":
            self.expect("{")
            value = self.listed(self._operand, "}")
        elif token[:1] == "!" or self.at_type():
            value = self.metadata()
        elif is_integer(token) and len(token) < 1000 and self.tokens[self.at + 1] != "|":
            value = self.integer()
        else:
            value = self._word()
            while self.accept("|"):
                value += " | " + self._word()
        return label[:-1], value

    def at_attachment(self) -> bool:
        token = self.peek()
        return (
            token[:1] == "!" and len(token) > 1 and not token[1].isdigit() and self.tokens[self.at + 1] != "="
        )

    def attachment(self) -> tuple[str, Metadata]:
        kind = self.take()
        if kind[:1] != "!" or len(kind) == 1:
            raise self.expected("a metadata attachment such as !dbg !0")
        return metadata_name(kind), self.node()

    def attachments(self) -> Iterator[tuple[str, Metadata]]:
        while self.at_attachment():
            yield self.attachment()

    def node(self) -> Metadata:
        node = self.metadata()
        if not isinstance(node, (MDNode, DIExpression)):
            raise self.expected("a metadata node")
        return node

    def debug_record(self) -> DebugRecord:
        start = self.at
        keyword = self.expect_any(_RECORD_SIZES, "a debug record")
        self.expect("(")
        operands = self.listed(self.metadata, ")")
        if len(operands) != _RECORD_SIZES[keyword]:
            raise self.error(f"{keyword} takes {_RECORD_SIZES[keyword]} operands", start)
        return DebugRecord(keyword.removeprefix("#dbg_"), operands)

    def metadata_definition(self, token: str) -> None:
        """`!0 = ...` or `!name = !{...}`, from just after the name."""
        if token in self._nodes and self._undefined_nodes.pop(token, None) is None:
            raise self.error(f"{token} is defined twice")
        self.expect("=")
        if not token[1:].isdigit():
            self.expect("!")
            self.expect("{")
            self.module.named_metadata.setdefault(metadata_name(token), []).extend(
                self.listed(self.node, "}")
            )
            return
        distinct = self.accept("distinct")
        node = self._nodes.setdefault(token, MDNode())
        if self.peek() == "!DIExpression" or not isinstance(node, MDNode):
            self._nodes[token] = self.node()
        else:
            self._fill(node, self.take()).distinct = distinct

    def finish_metadata(self) -> None:
        for token, position in self._undefined_nodes.items():
            raise self.error(f"{token} is never defined", position)
