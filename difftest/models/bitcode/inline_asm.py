"""Inline assembly: its four record forms, and what its constraints say about a call's arguments."""

from difftest.ir.bitcode.codes import ConstantCode
from difftest.ir.bitcode.numbering import ASM_KEYWORDS
from difftest.ir.constants import InlineAsm
from difftest.ir.spelling import to_text
from difftest.ir.types import FunctionType
from difftest.models.bitcode.bitstream import octets
from difftest.models.bitcode.errors import Malformed, require
from difftest.models.bitcode.state import State
from difftest.models.bitcode.types import Shape

# How many of the keywords each form can hold.
INLINE_ASM_CODES: dict[int, int] = {
    ConstantCode.INLINEASM_OLD: 2,
    ConstantCode.INLINEASM_OLD2: 3,
    ConstantCode.INLINEASM_OLD3: 4,
    ConstantCode.INLINEASM: 4,
}


def read_inline_asm(state: State, shape: Shape, code: int, operands: list[int]) -> InlineAsm:
    type = (state.shape(operands.pop(0)) if code == ConstantCode.INLINEASM else shape.pointee).type
    if not isinstance(type, FunctionType):
        raise Malformed("inline assembly needs a function type")
    keywords = [
        word for bit, word in enumerate(ASM_KEYWORDS[: INLINE_ASM_CODES[code]]) if operands[0] >> bit & 1
    ]
    middle = 2 + operands[1]
    end = middle + 1 + operands[middle]
    require(end <= len(operands), "the constraints are cut short")
    assembly, constraints = to_text(octets(operands[2:middle])), to_text(octets(operands[middle + 1 : end]))
    if state.upgrades and assembly.startswith("mov\tfp") and "objc_retainAutoreleaseReturnValue" in assembly:
        assembly = assembly.replace("# marker", "; marker", 1)  # `#` starts no comment on Apple's AArch64
    return InlineAsm(type, assembly, constraints, keywords)


def takes_argument(constraint: str) -> bool:
    """Inputs do, and outputs through a pointer; results, clobbers (`~`) and labels (`!`) do not."""
    return constraint[:1] not in "=~!" or constraint.startswith("=*")


def indirect_arguments(assembly: InlineAsm) -> list[int]:
    """The positions of the arguments that point to the real operand."""
    arguments = filter(takes_argument, assembly.constraints.split(","))
    return [index for index, constraint in enumerate(arguments) if constraint.startswith(("*", "=*"))]
