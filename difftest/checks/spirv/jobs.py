"""The SPIR-V back end, whole or in part.

Options such as `-stop-after` choose the part. A pipeline that stops early still changes the module in
place, so printing the module afterwards shows what its passes did.
"""

from __future__ import annotations

import ctypes
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import llvmlite.binding as llvm

from difftest.ir.errors import DifftestError
from difftest.oracle.embedded.core import loaded, printed, set_options

_STRUCT_BY_ADDRESS = re.compile(r'%"type (0x[0-9a-f]+)"')
_PROBE = 'target triple = "spirv64"\ndefine spir_kernel void @k(ptr %p) {\n store i16 0, ptr %p\n ret void\n}'


def run(text: str, level: int, limits: Sequence[str], wanted: str) -> str | bytes:
    """The "binary", the "assembly" or the "ir" that the passes within `limits` leave."""
    if limits and not _OBEYS_LIMITS:
        raise DifftestError("this llvmlite cannot be made to run the SPIR-V type deduction alone")
    with _back_end(text, level, limits) as (machine, module):
        if wanted == "binary":
            return bytes(machine.emit_object(module))
        assembly = str(machine.emit_assembly(module))
        if wanted == "assembly":
            return assembly
        output = printed(module)
        return output if _STRUCT_BY_ADDRESS.search(text) else output + _hidden_structs(output)


@contextmanager
def _back_end(
    text: str, level: int, limits: Sequence[str]
) -> Iterator[tuple[llvm.TargetMachine, llvm.ModuleRef]]:
    # A machine serves one module only: it keeps types that belong to the module's context.
    with (
        loaded(text) as module,
        llvm.Target.from_triple(module.triple).create_target_machine(opt=level) as machine,
    ):
        module.data_layout = str(machine.target_data)
        set_options(*limits)
        try:
            yield machine, module
        finally:
            set_options(*[limit.partition("=")[0] + "=" for limit in limits])


def _hidden_structs(output: str) -> str:
    """Inside a target type, LLVM prints an unnamed struct as its address. Define those while they live."""
    definitions: dict[str, str] = {}
    pending = _STRUCT_BY_ADDRESS.findall(output)
    while pending:
        address = pending.pop()
        if address not in definitions:
            definitions[address] = str(llvm.TypeRef(ctypes.cast(int(address, 16), llvm.ffi.LLVMTypeRef)))
            pending += _STRUCT_BY_ADDRESS.findall(definitions[address])
    return "".join(f"{definition}\n" for definition in definitions.values())


def _stops(limit: str, is_typed: bool) -> bool:
    """LLVM ignores an option that it does not know, so see that the pipeline stops where it is told to."""
    with _back_end(_PROBE, 0, [limit]) as (machine, module):
        is_finished = "OpCapability" in machine.emit_assembly(module)
        return not is_finished and ("i16 poison" in printed(module)) == is_typed


# At import, so that it is done before the worker forks, and each fresh process finds the passes registered.
_OBEYS_LIMITS = _stops("-stop-before=emit-intrinsics", False) and _stops("-stop-after=emit-intrinsics", True)
