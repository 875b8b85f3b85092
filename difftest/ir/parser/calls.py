"""Calls, and the instructions of exception handling."""

from __future__ import annotations

from difftest.ir import calls
from difftest.ir.attributes import AttributeList, Attributes
from difftest.ir.constants import InlineAsm
from difftest.ir.instructions import Instruction
from difftest.ir.metadata import MetadataAsValue
from difftest.ir.module import Function
from difftest.ir.parser.instructions import RULES, rule
from difftest.ir.parser.metadata import MetadataParser as Parser
from difftest.ir.types import METADATA, TOKEN, FunctionType, PointerType, Type
from difftest.ir.values import Value

__all__ = ["RULES"]


def _operand(parser: Parser) -> Value:
    type = parser.type()
    return MetadataAsValue(parser.metadata()) if type is METADATA else parser.value(type)


def _arguments(parser: Parser) -> tuple[list[Value], dict[int, Attributes]]:
    values: list[Value] = []
    attributes: dict[int, Attributes] = {}

    def argument() -> None:
        if parser.tokens[parser.at] == "...":  # a musttail call that forwards its variable arguments
            parser.at += 1
        elif (type := parser.type()) is METADATA:
            values.append(MetadataAsValue(parser.metadata()))
        else:
            if parser.tokens[parser.at] not in parser.locals and (own := parser.attributes()):
                attributes[len(values)] = own
            values.append(parser.value(type))

    parser.expect("(")
    parser.listed(argument, ")")
    return values, attributes


def _bundle(parser: Parser) -> calls.Bundle:
    tag = parser.string()
    parser.expect("(")
    return tag, parser.listed(lambda: _operand(parser), ")")


def _assembly(parser: Parser) -> tuple[str, str, list[str]]:
    keywords = [
        word for word in ("sideeffect", "alignstack", "inteldialect", "unwind") if parser.accept(word)
    ]
    assembly = parser.string()
    parser.expect(",")
    return assembly, parser.string(), keywords


def _signature(parser: Parser, written: Type, arguments: list[Value]) -> FunctionType:
    """A call spells out either its whole function type or just the result."""
    types = tuple([argument.type for argument in arguments])
    if not isinstance(written, FunctionType):
        return FunctionType(written, types)
    if (types[: len(written.parameters)] if written.vararg else types) != written.parameters:
        raise parser.error(f"these arguments do not fit {written}")
    return written


@rule("tail", "musttail", "notail", "call", "invoke", "callbr")
def _call(parser: Parser, keyword: str) -> Instruction:
    if keyword.endswith("tail"):
        parser.expect("call")
    flags, convention, result_attributes = parser.flags(), parser.convention(), parser.attributes()
    space = parser.address_space(parser.module.layout.program_address_space)
    written = parser.type()
    target = _assembly(parser) if parser.accept("asm") else parser.value(PointerType(space))
    arguments, parameters = _arguments(parser)
    type = _signature(parser, written, arguments)
    if isinstance(target, Function) and target.name.startswith("llvm."):
        parser.intrinsic_types.setdefault(target, type)
    callee = target if isinstance(target, Value) else InlineAsm(type, *target)
    attributes = AttributeList(parser.attributes(), result_attributes, parameters)
    bundles = parser.listed(lambda: _bundle(parser), "]") if parser.accept("[") else []
    call: calls.CallBase
    if keyword == "invoke":
        call = calls.Invoke(
            type, callee, arguments, _label_after(parser, "to"), _label_after(parser, "unwind"), bundles
        )
    elif keyword == "callbr":
        call = calls.CallBranch(type, callee, arguments, _label_after(parser, "to"), _labels(parser), bundles)
    else:
        call = calls.Call(type, callee, arguments, bundles)
        call.tail = "" if keyword == "call" else keyword
    call.flags, call.convention, call.attributes = flags, convention, attributes
    return call


def _label_after(parser: Parser, keyword: str) -> Value:
    parser.expect(keyword)
    return parser.label()


def _labels(parser: Parser) -> list[Value]:
    parser.expect("[")
    return parser.listed(parser.label, "]")


def _pad_after(parser: Parser, keyword: str) -> Value:
    parser.expect(keyword)
    return parser.value(TOKEN)


def _unwind_target(parser: Parser) -> Value | None:
    parser.expect("unwind")
    if not parser.accept("to"):
        return parser.label()
    parser.expect("caller")
    return None


@rule("resume")
def _resume(parser: Parser, _: str) -> Instruction:
    return calls.Resume(parser.typed_value())


@rule("landingpad")
def _landingpad(parser: Parser, _: str) -> Instruction:
    type, cleanup, clauses = parser.type(), parser.accept("cleanup"), []
    while parser.accept_any(("catch", "filter")):
        clauses.append(parser.typed_constant())
    return calls.LandingPad(type, clauses, cleanup)


@rule("catchpad", "cleanuppad")
def _funclet_pad(parser: Parser, opcode: str) -> Instruction:
    within = _pad_after(parser, "within")
    parser.expect("[")
    return calls.FuncletPad(opcode, within, parser.listed(lambda: _operand(parser), "]"))


@rule("catchswitch")
def _catchswitch(parser: Parser, _: str) -> Instruction:
    return calls.CatchSwitch(_pad_after(parser, "within"), _labels(parser), _unwind_target(parser))


@rule("catchret")
def _catchret(parser: Parser, _: str) -> Instruction:
    return calls.CatchReturn(_pad_after(parser, "from"), _label_after(parser, "to"))


@rule("cleanupret")
def _cleanupret(parser: Parser, _: str) -> Instruction:
    return calls.CleanupReturn(_pad_after(parser, "from"), _unwind_target(parser))
