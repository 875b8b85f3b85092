"""The records of instructions that compute a value from values."""

from functools import partial

from difftest.ir import instructions as ir
from difftest.ir.bitcode import numbering
from difftest.ir.bitcode.codes import FunctionCode
from difftest.ir.constants import NO_FLAGS
from difftest.ir.instructions import Instruction
from difftest.ir.module import BasicBlock
from difftest.ir.types import I1, I64, FloatType, VectorType, member_count, takes_fast_math
from difftest.ir.values import Value
from difftest.models.bitcode import operators
from difftest.models.bitcode.bitstream import MASK32, signed
from difftest.models.bitcode.body import Body, Operands, Readers, exactly
from difftest.models.bitcode.errors import Malformed, require
from difftest.models.bitcode.types import Shape


def _flags(opcode: str, rest: Operands) -> frozenset[str]:
    return operators.flags(opcode, rest[0]) if rest else NO_FLAGS


def _unary(body: Body, operands: Operands) -> Instruction:
    value = body.typed(operands)
    require(
        not operands.popleft() & MASK32 and isinstance(value.type.scalar, FloatType), "bad unary operator"
    )
    return ir.UnaryOp("fneg", value, _flags("fneg", operands))


def _freeze(body: Body, operands: Operands) -> Instruction:
    value = body.typed(operands)
    exactly(operands, 0)
    return ir.UnaryOp("freeze", value)


def _binary(body: Body, operands: Operands) -> Instruction:
    left = body.typed(operands)
    right = body.value(operands.popleft(), left.type)
    opcode = operators.binary_opcode(operands.popleft(), left.type)
    if opcode is None:
        raise Malformed("bad binary operator")
    return ir.BinaryOp(opcode, left, right, _flags(opcode, operands))


def _cast(body: Body, operands: Operands) -> Instruction:
    value = body.typed(operands)
    body.shape = body.state.shape(operands.popleft())
    opcode, type = numbering.CASTS[operands.popleft() & MASK32], body.shape.type
    if operators.changes_address_space(opcode, value.type, type):
        body.instructions.append(ir.Cast("ptrtoint", value, I64))
        return ir.Cast("inttoptr", body.emit(body.instructions[-1]), type)
    require(operators.is_valid_cast(opcode, value.type, type), "invalid cast")
    return ir.Cast(opcode, value, type, _flags(opcode, operands))


def _compare(body: Body, operands: Operands) -> Instruction:
    left = body.typed(operands)
    right = body.value(operands.popleft(), left.type)
    opcode, predicate = operators.comparison(exactly(operands, 1, 2).popleft(), left.type)
    body.shape = body.state.derived(I1)
    if isinstance(left.type, VectorType):
        body.shape = body.state.derived(left.type.with_scalar(I1), body.shape)
    return ir.Compare(opcode, predicate, left, right, _flags(opcode, operands))


def _select(body: Body, operands: Operands, *, scalar_condition: bool = False) -> Instruction:
    if_true, shape = body.typed(operands), body.shape
    if_false = body.value(operands.popleft(), if_true.type)
    condition = body.value(operands.popleft(), I1) if scalar_condition else body.typed(operands)
    require(condition.type.scalar is I1, "the condition of a select is not i1")
    body.shape = shape
    has_flags = operands and not scalar_condition and takes_fast_math(if_true.type)
    return ir.Select(condition, if_true, if_false, operators.fast_math(operands[0] if has_flags else 0))


def _vector(body: Body, operands: Operands) -> tuple[Value, Shape]:
    vector = body.typed(operands)
    require(isinstance(vector.type, VectorType), "expected a vector")
    return vector, body.shape


def _extract_element(body: Body, operands: Operands) -> Instruction:
    vector, shape = _vector(body, operands)
    index = body.typed(operands)
    body.shape = shape.member()
    return ir.ExtractElement(vector, index)


def _insert_element(body: Body, operands: Operands) -> Instruction:
    vector, shape = _vector(body, operands)
    lane, index = body.value(operands.popleft(), vector.type.scalar), body.typed(operands)
    body.shape = shape
    return ir.InsertElement(vector, lane, index)


def _shuffle(body: Body, operands: Operands) -> Instruction:
    first, shape = _vector(body, operands)
    second = body.value(operands.popleft(), first.type)
    mask = operators.shuffle_mask(body.state.cursor, body.typed(operands), first.type)
    shuffle = ir.ShuffleVector(first, second, mask)
    body.shape = body.state.derived(shuffle.type, shape.member())
    return shuffle


def _member(aggregate: Value, shape: Shape, indices: Operands) -> Shape:
    require(indices, "no index into the aggregate")
    type = aggregate.type
    for index in indices:
        require(type.is_aggregate and index < min(member_count(type), 1 << 32), "bad index into an aggregate")
        position = index if len(type.subtypes) > 1 else 0
        type, shape = type.subtypes[position], shape.member(position)
    return Shape(type, shape.members)


def _extract_value(body: Body, operands: Operands) -> Instruction:
    aggregate = body.typed(operands)
    body.shape = _member(aggregate, body.shape, operands)
    return ir.ExtractValue(aggregate, operands)


def _insert_value(body: Body, operands: Operands) -> Instruction:
    aggregate, shape = body.typed(operands), body.shape
    member = body.typed(operands)
    require(_member(aggregate, shape, operands).type is member.type, "the inserted value has the wrong type")
    body.shape = shape
    return ir.InsertValue(aggregate, member, operands)


def _phi(body: Body, operands: Operands) -> Instruction:
    shape = body.shape = body.state.shape(operands.popleft())
    phi = ir.Phi(shape.type)
    if len(operands) % 2:
        require(takes_fast_math(shape.type), "a phi has a value with no block")
        phi.flags = operators.fast_math(operands.pop())
    seen: dict[BasicBlock, Value] = {}
    while operands:
        operand, source = operands.popleft(), body.block(operands.popleft())
        if source not in seen:
            # Later values are so common in a phi that its relative ids are signed.
            id = body.value_id(signed(operand) if body.state.version else operand)
            seen[source] = _incoming(body, id, shape, source)
        elif (source, body.current) in body.edge_blocks:
            continue  # the edges from that block now meet in one
        phi.add_incoming(seen[source], source)
    return phi


def _incoming(body: Body, id: int, shape: Shape, source: BasicBlock) -> Value:
    """If instructions must compute the value, they get a block of their own on the edge."""
    if not body.state.values.is_pending(id) and body.spare_edge_block is not None:
        return body.state.values.get(id, shape.type)
    edge = source, body.current
    block = body.edge_blocks.get(edge) or body.spare_edge_block
    if block is None:
        block = body.spare_edge_block = BasicBlock()
        body.names.give(block, "phi.constexpr")
    value = body.state.values.get(id, shape.type, partial(body.emit, block=block))
    if block is body.spare_edge_block and block.first:
        body.edge_blocks[edge], body.spare_edge_block = block, None
    return value


READERS: Readers = {
    FunctionCode.UNOP: _unary,
    FunctionCode.FREEZE: _freeze,
    FunctionCode.BINOP: _binary,
    FunctionCode.CAST: _cast,
    FunctionCode.CMP: _compare,
    FunctionCode.CMP2: _compare,
    FunctionCode.SELECT: partial(_select, scalar_condition=True),
    FunctionCode.VSELECT: _select,
    FunctionCode.EXTRACTELT: _extract_element,
    FunctionCode.INSERTELT: _insert_element,
    FunctionCode.SHUFFLEVEC: _shuffle,
    FunctionCode.EXTRACTVAL: _extract_value,
    FunctionCode.INSERTVAL: _insert_value,
    FunctionCode.PHI: _phi,
}
