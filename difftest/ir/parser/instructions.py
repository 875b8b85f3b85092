"""Instructions: one function for each shape, chosen by opcode. Calls and exceptions are in `calls`."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeAlias

from difftest.ir import instructions as ir
from difftest.ir.constants import ConstantInt, ConstantZero, Undef, member_of
from difftest.ir.instructions import Instruction
from difftest.ir.module import BasicBlock
from difftest.ir.parser.metadata import MetadataParser as Parser
from difftest.ir.types import (
    I1,
    I32,
    LABEL,
    PTR,
    VOID,
    FloatType,
    IntType,
    PointerType,
    Type,
    VectorType,
    member_count,
    member_type,
)
from difftest.ir.values import Value

Rule: TypeAlias = Callable[[Parser, str], Instruction]

RULES: dict[str, Rule] = {}
_MAX_MASK_LANES = 1 << 20


def rule(*opcodes: str) -> Callable[[Rule], Rule]:
    def register(function: Rule) -> Rule:
        RULES.update(dict.fromkeys(opcodes, function))
        return function

    return register


def _next_operand(parser: Parser) -> Value:
    parser.expect(",")
    return parser.typed_value()


def _more_operands(parser: Parser) -> bool:
    """Takes a comma, unless metadata follows it."""
    if parser.tokens[parser.at] != "," or parser.tokens[parser.at + 1][:1] == "!":
        return False
    parser.at += 1
    return True


def _require(parser: Parser, holds: bool, reason: str) -> None:
    if not holds:
        raise parser.error(reason)


def _pointer(parser: Parser) -> Value:
    pointer = parser.typed_value()
    if not isinstance(pointer.type, PointerType):
        raise parser.error("this operand must be a pointer")
    return pointer


def _operand_pair(parser: Parser) -> tuple[Value, Value]:
    left = parser.typed_value()
    parser.expect(",")
    return left, parser.value(left.type)


@rule(*ir.INTEGER_OPCODES, *ir.FLOAT_OPCODES)
def _binary(parser: Parser, opcode: str) -> Instruction:
    flags = parser.flags()
    left, right = _operand_pair(parser)
    if not isinstance(left.type.scalar, FloatType if opcode[0] == "f" else IntType):
        raise parser.error(f"{opcode} does not apply to {left.type}")
    return ir.BinaryOp(opcode, left, right, flags)


@rule("fneg", "freeze")
def _unary(parser: Parser, opcode: str) -> Instruction:
    flags = parser.flags()
    return ir.UnaryOp(opcode, parser.typed_value(), flags)


@rule(*ir.CAST_OPCODES)
def _cast(parser: Parser, opcode: str) -> Instruction:
    flags = parser.flags()
    value = parser.typed_value()
    parser.expect("to")
    return ir.Cast(opcode, value, parser.type(), flags)


@rule("icmp", "fcmp")
def _compare(parser: Parser, opcode: str) -> Instruction:
    flags = parser.flags()
    predicates = ir.INTEGER_PREDICATES if opcode == "icmp" else ir.FLOAT_PREDICATES
    predicate = parser.expect_any(predicates, "a predicate")
    return ir.Compare(opcode, predicate, *_operand_pair(parser), flags)


@rule("select")
def _select(parser: Parser, _: str) -> Instruction:
    flags = parser.flags()
    condition, if_true, if_false = parser.typed_value(), _next_operand(parser), _next_operand(parser)
    fits = condition.type.scalar is I1 and if_true.type is if_false.type
    _require(parser, fits, "select takes an i1 condition and two values of one type")
    return ir.Select(condition, if_true, if_false, flags)


@rule("phi")
def _phi(parser: Parser, _: str) -> Instruction:
    flags = parser.flags()
    phi = ir.Phi(parser.type(), (), flags)
    more = parser.peek() == "["
    while more:
        parser.expect("[")
        value = parser.value(phi.type)
        parser.expect(",")
        block = parser.value(LABEL)
        assert isinstance(block, BasicBlock)
        parser.expect("]")
        phi.add_incoming(value, block)
        more = _more_operands(parser)
    return phi


def _alignment(parser: Parser, type: Type, default: Callable[[Type], int]) -> int:
    if parser.accept_after_comma("align"):
        return parser.alignment()
    if not type.is_sized:
        raise parser.error(f"type {type} has no size")
    return default(type)


@rule("alloca")
def _alloca(parser: Parser, _: str) -> Instruction:
    keywords = ("inalloca",) * parser.accept("inalloca") + ("swifterror",) * parser.accept("swifterror")
    type = parser.type()
    count = None
    if parser.tokens[parser.at + 1] not in ("align", "addrspace") and _more_operands(parser):
        count = parser.typed_value()
        _require(parser, isinstance(count.type, IntType), "an alloca's count must be an integer")
    align = _alignment(parser, type, parser.module.layout.preferred_align)
    space = parser.address_space() if _more_operands(parser) else 0
    alloca = ir.Alloca(type, align, count, PointerType(space))
    alloca.keywords = keywords
    return alloca


def _syncscope(parser: Parser) -> str:
    return parser.parenthesised(parser.string) if parser.accept("syncscope") else ""


def _ordering(parser: Parser) -> str:
    return parser.expect_any(ir.ORDERINGS, "an atomic ordering")


@rule("load", "store")
def _load_or_store(parser: Parser, opcode: str) -> Instruction:
    atomic, volatile = parser.accept("atomic"), parser.accept("volatile")
    value = parser.typed_value() if opcode == "store" else None
    type = value.type if value else parser.type()
    parser.expect(",")
    pointer = _pointer(parser)
    syncscope, ordering = (_syncscope(parser), _ordering(parser)) if atomic else ("", "")
    align = _alignment(parser, type, parser.module.layout.abi_align)
    if value is None:
        return ir.Load(type, pointer, align, volatile, ordering, syncscope)
    return ir.Store(value, pointer, align, volatile, ordering, syncscope)


@rule("atomicrmw")
def _atomicrmw(parser: Parser, _: str) -> Instruction:
    volatile = parser.accept("volatile")
    operation = parser.expect_any(ir.RMW_OPERATIONS, "an atomicrmw operation")
    pointer, value = _pointer(parser), _next_operand(parser)
    syncscope, ordering = _syncscope(parser), _ordering(parser)
    align = _alignment(parser, value.type, parser.module.layout.store_size)
    return ir.AtomicRMW(operation, pointer, value, align, volatile, ordering, syncscope)


@rule("cmpxchg")
def _cmpxchg(parser: Parser, _: str) -> Instruction:
    weak, volatile = parser.accept("weak"), parser.accept("volatile")
    pointer, expected, new = _pointer(parser), _next_operand(parser), _next_operand(parser)
    syncscope, success, failure = _syncscope(parser), _ordering(parser), _ordering(parser)
    align = _alignment(parser, new.type, parser.module.layout.store_size)
    return ir.CmpXchg(pointer, expected, new, align, volatile, success, failure, syncscope, weak)


@rule("fence")
def _fence(parser: Parser, _: str) -> Instruction:
    syncscope = _syncscope(parser)
    return ir.Fence(_ordering(parser), syncscope)


@rule("getelementptr")
def _gep(parser: Parser, _: str) -> Instruction:
    flags = parser.flags()
    source_type, pointer = parser.type(), _next_operand(parser)
    if pointer.type is not PTR and not isinstance(pointer.type.scalar, PointerType):
        raise parser.error("this operand must be a pointer")
    indices = []
    while _more_operands(parser):
        indices.append(index := parser.typed_value())
        if index.type.__class__ is not IntType and not isinstance(index.type.scalar, IntType):
            raise parser.error("an index must be an integer")
    try:
        ir.indexed_type(source_type, indices)
    except IndexError:
        raise parser.error(f"these indices do not fit {source_type}") from None
    return ir.GetElementPtr(source_type, pointer, indices, flags)


def _vector(parser: Parser) -> Value:
    vector = parser.typed_value()
    _require(parser, isinstance(vector.type, VectorType), "this operand must be a vector")
    return vector


@rule("extractelement")
def _extractelement(parser: Parser, _: str) -> Instruction:
    return ir.ExtractElement(_vector(parser), _next_operand(parser))


@rule("insertelement")
def _insertelement(parser: Parser, _: str) -> Instruction:
    return ir.InsertElement(_vector(parser), _next_operand(parser), _next_operand(parser))


@rule("shufflevector")
def _shufflevector(parser: Parser, _: str) -> Instruction:
    first, second, mask = _vector(parser), _next_operand(parser), _next_operand(parser)
    count = member_count(mask.type)
    if count > _MAX_MASK_LANES:
        raise parser.past_limit(f"this shuffle mask is past the limit of {_MAX_MASK_LANES:,} lanes")
    fits = first.type is second.type and mask.type.scalar is I32 and count > 0
    _require(parser, fits, "shufflevector takes two vectors of one type and a mask of i32")
    lanes = [member_of(mask, lane) for lane in range(count)]
    constant = all(isinstance(lane, ConstantInt | ConstantZero | Undef) for lane in lanes)
    _require(parser, constant, "a shuffle mask must be a constant")
    return ir.ShuffleVector(
        first, second, [lane.value if isinstance(lane, ConstantInt) else -1 for lane in lanes]
    )


def _member_path(parser: Parser, type: Type) -> tuple[list[int], Type]:
    path: list[int] = []
    while _more_operands(parser):
        path.append(parser.unsigned())
        if not type.is_aggregate or path[-1] >= member_count(type):
            raise parser.error(f"{type} has no member {path[-1]}")
        type = member_type(type, path[-1])
    _require(parser, bool(path), "an index must follow")
    return path, type


@rule("extractvalue")
def _extractvalue(parser: Parser, _: str) -> Instruction:
    aggregate = parser.typed_value()
    return ir.ExtractValue(aggregate, _member_path(parser, aggregate.type)[0])


@rule("insertvalue")
def _insertvalue(parser: Parser, _: str) -> Instruction:
    aggregate, member = parser.typed_value(), _next_operand(parser)
    path, type = _member_path(parser, aggregate.type)
    _require(parser, type is member.type, "the inserted value does not have this member's type")
    return ir.InsertValue(aggregate, member, path)


@rule("va_arg")
def _va_arg(parser: Parser, _: str) -> Instruction:
    arguments = parser.typed_value()
    parser.expect(",")
    return ir.VAArg(arguments, parser.type())


@rule("ret")
def _return(parser: Parser, _: str) -> Instruction:
    type = parser.type()
    return ir.Return(None if type is VOID else parser.value(type))


@rule("unreachable")
def _unreachable(_parser: Parser, _: str) -> Instruction:
    return ir.Unreachable()


def _next_label(parser: Parser) -> Value:
    parser.expect(",")
    return parser.label()


@rule("br")
def _branch(parser: Parser, _: str) -> Instruction:
    if parser.peek() == "label":
        return ir.Branch(parser.label())
    parser.expect("i1")
    return ir.Branch(parser.value(I1), _next_label(parser), _next_label(parser))


@rule("switch")
def _switch(parser: Parser, _: str) -> Instruction:
    condition, default = parser.typed_value(), _next_label(parser)
    parser.expect("[")
    cases = []
    while not parser.accept("]"):
        value = parser.typed_value()
        fits = isinstance(value, ConstantInt) and value.type is condition.type
        _require(parser, fits, "a case must be an integer constant of the condition's type")
        cases.append((value, _next_label(parser)))
    return ir.Switch(condition, default, cases)


@rule("indirectbr")
def _indirect_branch(parser: Parser, _: str) -> Instruction:
    address = _pointer(parser)
    parser.expect(",")
    parser.expect("[")
    return ir.IndirectBranch(address, parser.listed(parser.label, "]"))
