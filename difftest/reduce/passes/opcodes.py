"""Put a plainer operation in place of a rarer one."""

from __future__ import annotations

import re
from functools import partial

from difftest.ir.calls import Call
from difftest.ir.constants import ConstantInt
from difftest.ir.instructions import AtomicRMW, BinaryOp, Cast, CmpXchg, Compare, Instruction, Load, Store
from difftest.ir.module import Module
from difftest.ir.types import I8, I64, VOID, FunctionType, IntType, PointerType
from difftest.reduce import surgery
from difftest.reduce.editing import Edits, alternatives, resets

_SHORT_LENGTH = re.compile(r"llvm\.mem(?:cpy|set)(?:\.p\d+)+\.i(?!64)\d+")
_PLAINER_CASTS = {"sext": "zext", "sitofp": "uitofp", "fptosi": "fptoui"}


@alternatives
def simplify_opcodes(module: Module) -> Edits:
    for instruction in module.instructions():
        match instruction:
            case BinaryOp():
                yield from resets(instruction, opcode="fadd" if instruction.opcode[0] == "f" else "add")
            case Compare():
                yield from resets(instruction, predicate="oeq" if instruction.opcode == "fcmp" else "eq")
            case Cast():
                yield from resets(
                    instruction, opcode=_PLAINER_CASTS.get(instruction.opcode, instruction.opcode)
                )
            case AtomicRMW() | CmpXchg():
                yield partial(_load_instead, instruction, 0)
                yield partial(_store_instead, instruction, 0, 0)
                yield from resets(instruction, operation="add")
            case Call():
                plain = instruction.callee_name.replace(".inline.", ".").replace(
                    "llvm.memmove", "llvm.memcpy"
                )
                if _SHORT_LENGTH.fullmatch(plain) and isinstance(instruction.operands[2], ConstantInt):
                    yield partial(_use_long_length, module, instruction, instruction.operands[2])
                if plain != instruction.callee_name:
                    yield partial(_call_instead, module, instruction, plain)
                for index, argument in enumerate(instruction.arguments[:2]):
                    if isinstance(argument.type, PointerType):
                        yield from (partial(_store_instead, instruction, index, n) for n in (0, -1))
                        yield partial(_load_instead, instruction, index)


def _call_instead(module: Module, call: Call, name: str) -> None:
    call.set_operand(len(call.operands) - 1, module.declare(name, call.function_type))


def _use_long_length(module: Module, call: Call, length: ConstantInt) -> None:
    name = call.callee_name.rpartition(".")[0] + ".i64"
    call.set_operand(2, ConstantInt(I64, length.value))
    call.function_type = FunctionType(VOID, [argument.type for argument in call.arguments])
    _call_instead(module, call, name)


def _accessed_type(instruction: Instruction) -> IntType:
    """An integer as long as a memcpy or memset; otherwise a byte."""
    if isinstance(instruction, Call) and instruction.callee_name.startswith("llvm.mem"):
        length = instruction.operands[2]
        if isinstance(length, ConstantInt) and 0 < length.value <= 16:
            return IntType(8 * length.value)
    return I8


def _load_instead(instruction: Instruction, pointer: int) -> None:
    type = instruction.type if instruction.use_count else _accessed_type(instruction)
    load = Load(type, instruction.operands[pointer], 1).insert_before(instruction)
    load.name = instruction.name or "v"
    surgery.replace_instruction(instruction, load)


def _store_instead(instruction: Instruction, pointer: int, number: int) -> None:
    value = ConstantInt(_accessed_type(instruction), number)
    Store(value, instruction.operands[pointer], 1).insert_before(instruction)
    surgery.delete_instruction(instruction)
