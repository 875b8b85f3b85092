"""Rules of the verifier that LLVM's SROA does not know of.

Whether its steps break one shows only at the end, since promotion may yet remove the offending instruction.
LLVM then gives IR that does not verify; the model declines.
"""

from difftest.ir.calls import CatchSwitch
from difftest.ir.errors import Unsupported
from difftest.ir.instructions import Alloca, GetElementPtr
from difftest.ir.module import Function
from difftest.ir.values import Value
from difftest.models.sroa.analysis.effects import first_non_phi
from difftest.models.sroa.analysis.intrinsics import intrinsic_of

_ENTRY_ONLY = ("localescape", "experimental.convergence.entry")


def check_placement(function: Function, allocas: list[Alloca], *, has_new_blocks: bool) -> None:
    registers: list[Value] = [alloca for alloca in allocas if "swifterror" in alloca.keywords]
    registers += [
        function.arguments[index]
        for index, each in function.attributes.parameters.items()
        if "swifterror" in each
    ]
    if any(isinstance(user, GetElementPtr) for register in registers for user in register.users):
        raise Unsupported("an access to a swifterror slot that must be split")
    for block in function.blocks[1:]:
        if isinstance(block.last, CatchSwitch) and first_non_phi(block) is not block.last:
            raise Unsupported("a load that is speculated into the block of a catchswitch")
        if has_new_blocks and any(intrinsic_of(instruction) in _ENTRY_ONLY for instruction in block):
            raise Unsupported("a new branch ahead of an intrinsic that must stay in the entry block")
