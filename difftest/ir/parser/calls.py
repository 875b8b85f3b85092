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


def _operand(parser: Parser, type: Type | None = None) -> Value:
    type = type or parser.type()
    return MetadataAsValue(parser.metadata()) if type is METADATA else parser.value(type)


def _argument(parser: Parser) -> tuple[Value, Attributes] | None:
    if parser.accept("..."):  # a musttail call that forwards its variable arguments
        return None
    type = parser.type()
    attributes = {} if type is METADATA else parser.attributes()
    return _operand(parser, type), attributes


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
    parser.expect("(")
    listed = [item for item in parser.listed(lambda: _argument(parser), ")") if item]
    arguments = [value for value, _ in listed]
    type = _signature(parser, written, arguments)
    if isinstance(target, Function) and target.name.startswith("llvm."):
        parser.intrinsic_types.setdefault(target, type)
    callee = target if isinstance(target, Value) else InlineAsm(type, *target)
    parameters = {index: attributes for index, (_, attributes) in enumerate(listed) if attributes}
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
