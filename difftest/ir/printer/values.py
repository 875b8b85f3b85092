"""Operands: the names of values, constants, and metadata."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache, lru_cache
from operator import attrgetter
from typing import Any

from difftest.ir import constants, floats
from difftest.ir.attributes import Attributes, format_attributes
from difftest.ir.constants import ConstantFloat, ConstantInt
from difftest.ir.instructions import CAST_OPCODES, FAST_MATH_FLAGS, FLAGS, Instruction
from difftest.ir.metadata import (
    DIArgList,
    DIExpression,
    MDNode,
    MDString,
    Metadata,
    MetadataAsValue,
    ValueAsMetadata,
)
from difftest.ir.module import Argument, BasicBlock, Function, GlobalValue, Module
from difftest.ir.spelling import quote, spell, spell_metadata_name
from difftest.ir.types import (
    BFLOAT,
    FP128,
    HALF,
    PPC_FP128,
    TOKEN,
    VOID,
    X86_FP80,
    ArrayType,
    PointerType,
    StructType,
    Type,
)
from difftest.ir.values import Value

_HEXADECIMAL_LETTERS = {HALF: "H", BFLOAT: "R", X86_FP80: "K", FP128: "L", PPC_FP128: "M"}
# In any other field a string is a metadata operand like the rest, and takes a "!".
_STRING_FIELDS = frozenset(
    (
        *("name", "linkageName", "filename", "directory", "checksum", "source", "producer", "flags", "sdk"),
        *("splitDebugFilename", "sysroot", "identifier", "configMacros", "includePath", "apinotes"),
        *("getter", "setter", "header", "targetFuncName"),
    )
)
_name = attrgetter("name")
_LONGEST_DECIMAL_BITS = 8192  # Python refuses to print much longer integers in decimal


@cache
def format_flags(flags: frozenset[str]) -> str:
    """With a leading space, if there are any."""
    if not flags:
        return ""
    return " fast" if flags.issuperset(FAST_MATH_FLAGS) else "".join([f" {f}" for f in FLAGS if f in flags])


@lru_cache(maxsize=4096)
def _format_expression(elements: tuple[str | int, ...]) -> str:
    return f"!DIExpression({', '.join(map(str, elements))})"


def _format_integer(constant: ConstantInt) -> str:
    if constant.type.bits == 1:
        return "true" if constant.value else "false"
    number = constant.signed
    return str(number) if number.bit_length() <= _LONGEST_DECIMAL_BITS else f"u0x{constant.value:X}"


def _format_float(constant: ConstantFloat) -> str:
    type, bits = constant.type, constant.bits
    if type in _HEXADECIMAL_LETTERS:
        if type.bits == 128:  # written low half first
            bits = bits >> 64 | (bits & (1 << 64) - 1) << 64
        return f"0x{_HEXADECIMAL_LETTERS[type]}{bits:0{type.bits // 4}X}"
    double = floats.to_double(type, bits)
    decimal = f"{floats.double_value(double):e}"
    exact = decimal[-1].isdigit() and floats.double_bits(float(decimal)) == double
    return decimal if exact else f"0x{double:X}"


class ValuePrinter:
    """Spells values, and remembers the types, nodes and attribute groups that the text then relies on."""

    def __init__(self, *, local_names: bool = True) -> None:
        self._keeps_local_names = local_names
        self.spellings: dict[Value, str] = {}
        self.types: dict[Type, None] = {}
        self.groups: dict[str, int] = {}
        self._attribute_texts: dict[tuple[object, ...], str] = {}
        self._numbers: list[str] = []
        self._nodes: list[MDNode] = []
        self._node_spellings: dict[MDNode, str] = {}

    def name_globals(self, module: Module) -> None:
        aliases = sorted(module.aliases, key=lambda alias: alias.keyword)
        unnamed = [value for value in (*module.variables, *aliases, *module.functions) if not value.name]
        self.spellings.update({value: f"@{number}" for number, value in enumerate(unnamed)})

    def name_locals(self, function: Function) -> None:
        """Numbers the unnamed values, and gives a suffix to each name that is already taken."""
        values: list[Value] = [*function.arguments]
        for block in function.blocks:
            values.append(block)
            instruction = block.first
            while instruction is not None:
                if instruction.type is not VOID:
                    values.append(instruction)
                instruction = instruction.next
        if not self._keeps_local_names or not any(map(_name, values)):
            while len(self._numbers) < len(values):
                self._numbers.append(f"%{len(self._numbers)}")
            self.spellings.update(zip(values, self._numbers))  # noqa: B905
            return
        owners = {value.name: value for value in reversed(values)}
        number = suffix = 0
        for value in values:
            name = value.name
            if not name:
                self.spellings[value] = f"%{number}"
                number += 1
                continue
            while owners.setdefault(name, value) is not value:
                suffix += 1
                name = f"{value.name}{suffix}"
            self.spellings[value] = "%" + spell(name)

    def value(self, value: Value) -> str:
        return self.spellings.get(value) or self._first_spelling(value)

    def typed(self, value: Value) -> str:
        return f"{value.type.text} {self.spellings.get(value) or self._first_spelling(value)}"

    def typed_list(self, values: Iterable[Value]) -> str:
        texts = []
        for value in values:
            texts.append(f"{value.type.text} {self.spellings.get(value) or self._first_spelling(value)}")
        return ", ".join(texts)

    def type(self, type: Type) -> str:
        self.types[type] = None
        return type.text

    def _first_spelling(self, value: Value) -> str:
        if isinstance(value, constants.Constant):
            self.types[value.type] = None
            self.spellings[value] = self._constant(value)
        elif isinstance(value, MetadataAsValue):
            return self.metadata(value.metadata)
        elif function := _owner(value):
            self.name_locals(function)
        return self.spellings.get(value, "<badref>")

    def _constant(self, constant: Value) -> str:
        match constant:
            case ConstantInt():
                return _format_integer(constant)
            case GlobalValue():
                return "@" + spell(constant.name)
            case constants.Undef():
                return "poison" if isinstance(constant, constants.Poison) else "undef"
            case constants.ConstantZero():
                is_pointer = isinstance(constant.type, PointerType)
                return "null" if is_pointer else "none" if constant.type is TOKEN else "zeroinitializer"
            case ConstantFloat():
                return _format_float(constant)
            case constants.ConstantString():
                return "c" + quote(constant.data)
            case constants.ConstantAggregate() | constants.ConstantSplat():
                return self._aggregate(constant)
            case constants.ConstantExpr():
                return self._expression(constant)
            case constants.GlobalReference():
                return f"{constant.keyword} {self.value(constant.operands[0])}"
            case constants.BlockAddress():
                return f"blockaddress({', '.join(map(self.value, constant.operands))})"
            case constants.InlineAsm():
                return " ".join(
                    ["asm", *constant.keywords, f"{quote(constant.assembly)}, {quote(constant.constraints)}"]
                )
        return "<badref>"

    def _aggregate(self, constant: constants.Constant) -> str:
        type, lane = constant.type, constants.splat_value(constant)
        if lane and (type.is_scalable or isinstance(lane, ConstantInt | ConstantFloat)):
            return f"splat ({self.typed(lane)})"
        members = self.typed_list(constant.operands)
        if isinstance(type, StructType):
            return f"<{{ {members} }}>" if type.packed else f"{{ {members} }}"
        return f"[{members}]" if isinstance(type, ArrayType) else f"<{members}>"

    def _expression(self, expression: constants.ConstantExpr) -> str:
        head = expression.opcode + format_flags(expression.flags)
        operands = self.typed_list(expression.operands)
        if expression.in_range:
            head += " inrange({}, {})".format(*expression.in_range)
        if expression.source_type:
            operands = f"{self.type(expression.source_type)}, {operands}"
        elif expression.opcode in CAST_OPCODES:
            operands += f" to {expression.type.text}"
        return f"{head} ({operands})"

    def attributes(self, attributes: Attributes | None) -> str:
        """With a leading space, if there are any."""
        if not attributes:
            return ""
        key = tuple(attributes.items())
        text = self._attribute_texts.get(key)
        if text is None:
            self.types.update({each: None for each in attributes.values() if isinstance(each, Type)})
            text = self._attribute_texts[key] = " " + format_attributes(attributes)
        return text

    def group(self, attributes: Attributes) -> str:
        """` #n`, if there are any."""
        if not attributes:
            return ""
        key = ("group", *attributes.items())
        if key not in self._attribute_texts:
            self.types.update({each: None for each in attributes.values() if isinstance(each, Type)})
            number = self.groups.setdefault(format_attributes(attributes, in_group=True), len(self.groups))
            self._attribute_texts[key] = f" #{number}"
        return self._attribute_texts[key]

    def metadata(self, metadata: Any) -> str:
        kind = type(metadata)
        if kind is MDNode:
            spelling = self._node_spellings.get(metadata)
            if spelling is None:
                spelling = self._node_spellings[metadata] = f"!{len(self._nodes)}"
                self._nodes.append(metadata)
            return spelling
        if kind is ValueAsMetadata:
            return self.typed(metadata.value)
        if kind is DIExpression:
            return _format_expression(metadata.elements)
        if kind is MDString:
            return "!" + quote(metadata.string)
        return f"!DIArgList({self.metadata_list(metadata.arguments)})" if kind is DIArgList else "null"

    def metadata_list(self, items: Iterable[Metadata | None]) -> str:
        texts = []
        for item in items:
            texts.append(self.metadata(item))
        return ", ".join(texts)

    def attachments(self, pairs: Iterable[tuple[str, Metadata]], separator: str) -> str:
        text = ""
        for kind, node in pairs:
            text += f"{separator}!{spell_metadata_name(kind)} {self.metadata(node)}"
        return text

    def node_definitions(self) -> list[str]:
        """Files come first: with assertions on, LLVM's parser may abort on an import from a later one."""
        files: list[str] = []
        others: list[str] = []
        for node in self._nodes:  # grows as nodes mention others
            number, kind = self._node_spellings[node], node.kind
            equals = "= distinct" if node.distinct else "="
            if not kind:
                others.append(f"{number} {equals} !{{{self.metadata_list(node.operands)}}}")
            else:
                text = f"{number} {equals} !{kind}({self._fields(node)})"
                (files if kind == "DIFile" else others).append(text)
        return files + others

    def _fields(self, node: MDNode) -> str:
        texts = []
        fields: dict[str, Any] = node.fields
        for name in fields:
            value = fields[name]
            kind = type(value)
            if kind is MDNode:
                value = self._node_spellings.get(value) or self.metadata(value)
            elif kind is MDString and (name in _STRING_FIELDS or node.kind == "DIMacro"):
                value = quote(value.string)
            elif kind is not int and kind is not str:
                value = self._rare_field(value)
            texts.append(f"{name}: {value}")
        return ", ".join(texts)

    def _rare_field(self, value: Any) -> str:
        if isinstance(value, bool):
            return "true" if value else "false"
        return f"{{{self.metadata_list(value)}}}" if isinstance(value, list) else self.metadata(value)


def _owner(value: Value) -> Function | None:
    if isinstance(value, Instruction):
        return value.block.function if value.block else None
    return value.function if isinstance(value, Argument | BasicBlock) else None
