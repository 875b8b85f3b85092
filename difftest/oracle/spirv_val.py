"""Khronos's validator, `spirv-val`, as a second judge of the back end's output."""

from __future__ import annotations

import re
import shutil
from pathlib import Path

from difftest.ir.errors import DifftestError
from difftest.oracle.faults import LlvmFault, LlvmInvalidOutput, LlvmRefusal
from difftest.oracle.llvm import Llvm
from difftest.oracle.signatures import scrub

NAME = "spirv-val"

_COMPLAINT = re.compile(r"(?m)^error: (?:line )?\d+: (.*)(?s:.*?^ +(?:%\S+ = )?(Op\w+))?")
_ABOUT_TYPES = re.compile(r"(?i)\btype\b|to be a pointer")
_FAMILIES = re.compile(
    r"AccessChain|Atomic|Composite(?=Insert|Extract)|Ptr(?=Equal|NotEqual)|CastToPtr|CastToGeneric"
)
_ABOUT_STRUCTURE = re.compile(r"(?i)\b(construct|structured|merge block|back-edge|continue target)\b")
_ACCESS_CHAIN = re.compile(r"Op\w*AccessChain")
_ID = re.compile(r"(<id> |ID |id )?'?\d+\[%[^\]]*\]'?s?")


def find() -> Path | None:
    path = shutil.which(NAME)
    return Path(path) if path else None


def arguments(triple: str) -> list[str]:
    """Vulkan's rules apply, with buffers packed as HLSL packs them. LLVM claims no OpenCL version's."""
    vulkan = re.search(r"-vulkan(\d\.\d)?", triple)
    return ["--target-env", f"vulkan{vulkan[1] or '1.3'}", "--scalar-block-layout"] if vulkan else []


def validate(llvm: Llvm, validator: Path, binary: bytes, triple: str) -> None:
    """Raises `LlvmInvalidOutput` if the validator refuses the module."""
    try:
        llvm.tool(validator, [*arguments(triple), "-"], binary)
    except LlvmRefusal as refusal:
        if not (complaint := _COMPLAINT.search(str(refusal))):
            raise DifftestError(f"{validator}: {str(refusal).splitlines()[0]}") from None
        raise LlvmInvalidOutput(signature(*complaint.groups("")), f"{NAME}: {str(refusal)[:2000]}") from None
    except LlvmFault as fault:
        raise LlvmInvalidOutput(f"{NAME}: does not finish", fault.detail) from None


def signature(complaint: str, opcode: str) -> str:
    """One fault is worded in many ways, by the types or blocks involved and the validator's version."""
    complaint = _ID.sub("ID", complaint)
    if _ABOUT_STRUCTURE.search(complaint):
        return f"{NAME}: control flow is not structured"
    if opcode and _ABOUT_TYPES.search(complaint):
        family = _FAMILIES.search(opcode)
        return f"{NAME}: wrong type in {f'Op*{family[0]}*' if family else opcode}"
    return f"{NAME}: {scrub(_ACCESS_CHAIN.sub('OpAccessChain', complaint)).partition('. ')[0].rstrip('.: ')}"
