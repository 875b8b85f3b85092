"""Any pipeline, given as `opt -passes=` takes it.

llvmlite exports no pipeline parser, but its Linux wheel keeps the symbol of LLVM's own, which ctypes can call
with llvmlite's builder and manager.
"""

from __future__ import annotations

import ctypes
import platform
from functools import cache
from typing import Any

import llvmlite.binding as llvm

from difftest.ir.errors import DifftestError
from difftest.oracle.embedded.backtrace import Symbols
from difftest.oracle.embedded.core import library_path, take_stderr, verified_output
from difftest.oracle.embedded.passes import loaded_as_printed, machine_for

_PARSE = (
    b"_ZN4llvm11PassBuilder17parsePassPipelineERNS_11PassManagerINS_6ModuleENS_15AnalysisManagerIS2_JEEEJEEE"
    b"NS_9StringRefE"
)
_POINTER = ctypes.c_void_p


@cache
def _functions() -> tuple[Any, Any] | None:
    """The parser, and what gives an error's message. How the first returns its error is x86-64's way."""
    if (platform.system(), platform.machine()) != ("Linux", "x86_64"):
        return None
    parse, explain = map(Symbols(library_path()).address_of, (_PARSE, b"LLVMGetErrorMessage"))
    if not parse or not explain:
        return None
    return (
        ctypes.CFUNCTYPE(*[_POINTER] * 4, ctypes.c_char_p, ctypes.c_size_t)(parse),
        ctypes.CFUNCTYPE(ctypes.c_char_p, _POINTER)(explain),
    )


def run(data: str | bytes, passes: str) -> tuple[str, str, str]:
    """The input as LLVM prints it, the output for exactly that text, and what LLVM logged."""
    with loaded_as_printed(data) as (module, before):
        apply(module, passes)
        return before, verified_output(module), take_stderr()


def is_available() -> bool:
    return _functions() is not None


def apply(module: llvm.ModuleRef, passes: str) -> None:
    with llvm.create_pipeline_tuning_options(2) as tuning, llvm.create_new_module_pass_manager() as manager:
        tuning.loop_vectorization = tuning.loop_interleaving = tuning.slp_vectorization = True
        # As in `opt`, a module with no triple has no machine, and so has the default costs.
        machine = machine_for(triple) if (triple := module.triple) else None
        with llvm.create_pass_builder(machine, tuning) as builder:
            _add_pipeline(manager, builder, passes)
            manager.run(module, builder)


def _add_pipeline(manager: llvm.ModulePassManager, builder: llvm.PassBuilder, passes: str) -> None:
    if not (functions := _functions()):
        raise DifftestError("on this platform the embedded LLVM cannot run a pipeline by name; use --llvm")
    parse, explain = functions
    error, text = _POINTER(), passes.encode()
    handles = [ctypes.cast(each._ptr, _POINTER) for each in (builder, manager)]
    parse(ctypes.byref(error), *handles, text, len(text))
    if payload := (error.value or 0) & ~1:  # the low bit says only that nobody has looked at it yet
        raise DifftestError(f"the pipeline '{passes}': {explain(payload).decode(errors='replace')}")


_functions()  # once, before servers are forked
