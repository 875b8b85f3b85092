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

# What varies with the input, though the broken rule is the same.
_INCIDENTAL = (
    (r"(<id> |ID |id )?'?\d+\[%[^\]]*\]'?s?", "ID"),
    (r"\b(Op)?(InBounds)?(Ptr)?AccessChain\b", "AccessChain"),
    (r"\b(Op)?Atomic[A-Z]\w+", "Atomic"),
    (r"(?<=[a-z)])\. .*|\(OpType\w+\) ?", ""),
)


def find() -> Path | None:
    path = shutil.which(NAME)
    return Path(path) if path else None


def arguments(triple: str) -> list[str]:
    """Vulkan has rules of its own. OpenCL's are left out: LLVM does not claim to meet any one version's."""
    vulkan = re.search(r"-(vulkan)(\d\.\d)?", triple)
    return ["--target-env", f"vulkan{vulkan[2] or '1.3'}"] if vulkan else []


def validate(llvm: Llvm, validator: Path, binary: bytes, triple: str) -> None:
    """Raises `LlvmInvalidOutput` if the validator refuses the module."""
    try:
        llvm.tool(validator, [*arguments(triple), "-"], binary)
    except LlvmRefusal as refusal:
        if not (complaint := re.search(r"(?m)^error: (?:line )?\d+: (.*)", str(refusal))):
            raise DifftestError(f"{validator}: {str(refusal).splitlines()[0]}") from None
        raise LlvmInvalidOutput(signature(complaint[1]), f"{NAME}: {str(refusal)[:2000]}") from None
    except LlvmFault as fault:
        raise LlvmInvalidOutput(f"{NAME}: does not finish", fault.detail) from None


def signature(complaint: str) -> str:
    for pattern, replacement in _INCIDENTAL:
        complaint = re.sub(pattern, replacement, complaint)
    return f"{NAME}: {scrub(complaint).rstrip('.:')}"
