"""Khronos's validator, `spirv-val`, as a second judge of the back end's output."""

from __future__ import annotations

import re
import shutil
from pathlib import Path

from difftest.checks.spirv.driver import Declined, triple_for
from difftest.ir.errors import DifftestError
from difftest.oracle.faults import LlvmFault, LlvmInvalidOutput, LlvmRefusal
from difftest.oracle.llvm import Llvm
from difftest.oracle.signatures import scrub
from difftest.oracle.tools import run_tool

NAME = "spirv-val"

_COMPLAINT = re.compile(r"(?m)^error: (?:line )?\d+: (.*)(?s:.*?^ +(?:%\S+ = )?(Op\w+))?")
_BAD_USAGE = re.compile(r"(?i)unrecognized target env|unknown option|^usage: spirv-val", re.MULTILINE)
_UNKNOWN_TO_IT = re.compile(r": (Internal error: |Invalid capability operand: [1-9]\d{3}\b)")
# No translation could be valid: the program itself does what its environment forbids.
_ABOUT_THE_PROGRAM = re.compile(
    r"Capability Linkage is not allowed|function parameter count is not zero|require either the LocalSize"
    r"|call graph with cycles|targeted by both an OpEntryPoint|storage class is read-only"
    r"|parameter count does not match the argument count"
    r"|Using pointers with Op\w+ requires|variables can only allocate a pointer|Expected Sampler to be"
)
_SPELT_BY_METADATA = {"OpDecorate": r"!spirv\.\w*Decorations", "OpExecutionMode": r"!spirv\.ExecutionMode"}
_ABOUT_TYPES = re.compile(r"(?i)(?<!linkage )\btype\b|to be a pointer")
_FAMILIES = re.compile(
    r"AccessChain|Atomic|Composite(?=Insert|Extract)|Ptr(?=Equal|NotEqual)|CastToPtr|CastToGeneric"
)
_ABOUT_STRUCTURE = re.compile(r"(?i)\b(construct|structured|merge block|back-edge|continue target)\b")
_ACCESS_CHAIN = re.compile(r"Op\w*AccessChain")
_ID = re.compile(r"(<id> |ID |id )?'?\d+\[%[^\]]*\]'?s?")


def find() -> Path | None:
    path = shutil.which(NAME)
    return Path(path) if path else None


def arguments(text: str) -> list[str]:
    """A whole shader must meet Vulkan's rules, with HLSL's packing. LLVM claims no OpenCL version."""
    vulkan = re.search(r"-vulkan(\d\.\d)?", triple_for(text))
    if not vulkan or '"hlsl.shader"' not in text:
        return []
    return ["--target-env", f"vulkan{vulkan[1] or '1.3'}", "--scalar-block-layout"]


def validate(llvm: Llvm, validator: Path, binary: bytes, text: str) -> bool:
    """Whether the validator finished.

    Raises `LlvmInvalidOutput` if it refuses the module, or `Declined` if it would refuse any translation.
    """
    try:
        run_tool(validator, [*arguments(text), "-"], binary, llvm.limits)
    except LlvmRefusal as refusal:
        said = str(refusal)
        if _BAD_USAGE.search(said):
            raise DifftestError(f"{validator}: {said.splitlines()[0]}") from None
        if _UNKNOWN_TO_IT.search(said):
            return False
        found = _COMPLAINT.search(said)
        complaint, opcode = found.groups("") if found else (said.splitlines()[0], "")
        if _ABOUT_THE_PROGRAM.search(complaint) or _is_dictated(complaint, said, text):
            raise Declined(f"{NAME}: {complaint}") from None
        raise LlvmInvalidOutput(signature(complaint, opcode), f"{NAME}: {said[:2000]}", True) from None
    except LlvmFault:
        return False
    return True


def _is_dictated(complaint: str, said: str, text: str) -> bool:
    """The program spells that instruction out, and the complaint is not of a type that LLVM deduces."""
    opcode = "".join(re.findall(r"(?m)^ +(?:%\S+ = )?(Op\w+)", said)[-1:])
    if opcode in _SPELT_BY_METADATA:
        return bool(re.search(_SPELT_BY_METADATA[opcode], text))
    if opcode.startswith("OpType") and 'target("spirv.Type"' in text:
        return "capabilities" in complaint
    if re.match(r"Invalid (memory access operand|instruction Op(Load|Store) )", complaint):
        opcode = "Op(Load|Store)"
    spelt = opcode and re.search(f"__spirv_{opcode[2:]}", text)
    return bool(spelt and re.search(r"(?i)scope|semantics|memory access|word count|NumElements", complaint))


def family(opcode: str) -> str:
    """Instructions that one fault breaks alike."""
    found = _FAMILIES.search(opcode)
    return f"Op*{found[0]}*" if found else opcode


def signature(complaint: str, opcode: str) -> str:
    """One fault is worded in many ways, by the types or blocks involved and the validator's version."""
    complaint = _ID.sub("ID", complaint)
    if _ABOUT_STRUCTURE.search(complaint):
        return f"{NAME}: control flow is not structured"
    if opcode and _ABOUT_TYPES.search(complaint):
        name = f"{NAME}: wrong type in {family(opcode)}"
        if opcode == "OpExtInst":  # the complaint opens with the name of the extended instruction
            return f"{name}: {complaint.partition(':')[0]}"
        return (
            f"{name}: {scrub(complaint).partition('. ')[0].rstrip('.')}" if opcode == "OpVariable" else name
        )
    return f"{NAME}: {scrub(_ACCESS_CHAIN.sub('OpAccessChain', complaint)).partition('. ')[0].rstrip('.: ')}"
