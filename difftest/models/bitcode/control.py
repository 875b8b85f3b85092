"""The records of branches and of exception handling."""

from collections.abc import Iterator
from functools import partial

from difftest.ir import calls
from difftest.ir import instructions as ir
from difftest.ir.bitcode.codes import FunctionCode
from difftest.ir.bitcode.numbering import CASE_RANGE_SWITCH_MAGIC
from difftest.ir.constants import Constant, ConstantInt
from difftest.ir.instructions import Instruction
from difftest.ir.types import I1, TOKEN, IntType
from difftest.ir.values import Value
from difftest.models.bitcode.bitstream import MASK32, wide
from difftest.models.bitcode.body import Body, Operands, Readers, exactly
from difftest.models.bitcode.errors import Malformed, require


def _return(body: Body, operands: Operands) -> Instruction:
    value = body.typed(operands) if operands else None
    exactly(operands, 0)
    return ir.Return(value)


def _branch(body: Body, operands: Operands) -> Instruction:
    if len(exactly(operands, 1, 3)) == 1:
        return ir.Branch(body.block(operands[0]))
    return ir.Branch(body.value(operands[2], I1), body.block(operands[0]), body.block(operands[1]))


def _switch(body: Body, operands: Operands) -> Instruction:
    has_ranges = operands[0] >> 16 == CASE_RANGE_SWITCH_MAGIC
    if has_ranges:
        operands.popleft()
    type = body.state.shape(operands.popleft()).type
    if not isinstance(type, IntType):
        raise Malformed("a switch needs an integer")
    condition, default = body.value(operands.popleft(), type), body.block(operands.popleft())
    return ir.Switch(condition, default, (_range_cases if has_ranges else _cases)(body, type, operands))


def _cases(body: Body, type: IntType, operands: Operands) -> Iterator[tuple[Value, Value]]:
    while operands:
        value = body.state.values.get(operands.popleft() & MASK32, type)
        require(isinstance(value, ConstantInt), "a case is not a constant")
        yield value, body.block(operands.popleft())


def _range_cases(body: Body, type: IntType, operands: Operands) -> Iterator[tuple[Value, Value]]:
    """LLVM 3.3 gave each destination a list of numbers and ranges."""

    def number() -> int:
        words = [operands.popleft() for _ in range(operands.popleft() if type.bits > 64 else 1)]
        return ConstantInt(type, wide(words)).value

    for _ in range(operands.popleft() & MASK32):
        values: list[Value] = []
        for _ in range(operands.popleft() & MASK32):
            is_single, low = operands.popleft(), number()
            high = low if is_single else number()
            body.state.cursor.spend(max(high - low, 0) * (8 + type.bits // 64))
            values += [ConstantInt(type, case) for case in range(low, high + 1)]
        block = body.block(operands.popleft())
        yield from ((value, block) for value in values)


def _indirect_branch(body: Body, operands: Operands) -> Instruction:
    type = body.state.shape(operands.popleft()).type
    return ir.IndirectBranch(body.value(operands.popleft(), type), map(body.block, operands))


def _landing_pad(body: Body, operands: Operands, *, has_personality: bool = False) -> Instruction:
    shape = body.state.shape(operands.popleft())
    if has_personality:  # it has since moved to the function
        personality, extras = body.constant(operands), body.function.extras
        require(isinstance(personality, Constant), "a personality is not a constant")
        require(
            extras.setdefault("personality", personality) is personality, "a function has two personalities"
        )
        body.function.extras = extras
    pad = calls.LandingPad(shape.type, cleanup=bool(operands.popleft()))
    for _ in range(operands.popleft() & MASK32):
        operands.popleft()  # catch or filter, which the clause's type also says
        pad.append_operand(body.constant(operands))
    body.shape = shape
    return pad


def _funclet_pad(opcode: str, body: Body, operands: Operands) -> Instruction:
    within = body.value(operands.popleft(), TOKEN)
    arguments = [body.constant(operands) for _ in range(operands.popleft() & MASK32)]
    exactly(operands, 0)
    return calls.FuncletPad(opcode, within, arguments)


def _catch_switch(body: Body, operands: Operands) -> Instruction:
    within = body.value(operands.popleft(), TOKEN)
    handlers = [body.block(operands.popleft()) for _ in range(operands.popleft() & MASK32)]
    return calls.CatchSwitch(within, handlers, *map(body.block, exactly(operands, 0, 1)))


def _catch_return(body: Body, operands: Operands) -> Instruction:
    pad, target = exactly(operands, 2)
    return calls.CatchReturn(body.value(pad, TOKEN), body.block(target))


def _cleanup_return(body: Body, operands: Operands) -> Instruction:
    pad, *unwind = exactly(operands, 1, 2)
    return calls.CleanupReturn(body.value(pad, TOKEN), *map(body.block, unwind))


READERS: Readers = {
    FunctionCode.RET: _return,
    FunctionCode.BR: _branch,
    FunctionCode.SWITCH: _switch,
    FunctionCode.INDIRECTBR: _indirect_branch,
    FunctionCode.UNREACHABLE: lambda _body, _operands: ir.Unreachable(),
    FunctionCode.RESUME: lambda body, operands: calls.Resume(body.typed(operands)),
    FunctionCode.LANDINGPAD: _landing_pad,
    FunctionCode.LANDINGPAD_OLD: partial(_landing_pad, has_personality=True),
    FunctionCode.CATCHPAD: partial(_funclet_pad, "catchpad"),
    FunctionCode.CLEANUPPAD: partial(_funclet_pad, "cleanuppad"),
    FunctionCode.CATCHSWITCH: _catch_switch,
    FunctionCode.CATCHRET: _catch_return,
    FunctionCode.CLEANUPRET: _cleanup_return,
}
