"""The loop vectorizer alone.

llvmlite cannot run it by name, so the whole O2 pipeline is run with every other pass switched off.
"""

from __future__ import annotations

import ctypes
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

import llvmlite.binding as llvm

from difftest.ir.errors import Unsupported
from difftest.oracle.embedded.backtrace import Symbols
from difftest.oracle.embedded.core import library_path, loaded, printed, take_stderr, verified_output

_STREAM_FUNCTIONS = [
    Symbols(library_path()).address_of(b"_ZN4llvm" + name) if sys.platform == "linux" else None
    for name in (b"4errsEv", b"11raw_ostream11SetBufferedEv", b"11raw_ostream13SetUnbufferedEv")
]


def prepare(data: str | bytes, fallback_triple: str) -> str:
    """The module as `opt` would see it: given a triple if it has none, and then its target's data layout."""
    with loaded(data) as module:
        module.triple = module.triple or fallback_triple
        with _machine(module) as machine:
            module.data_layout = module.data_layout or str(machine.target_data)
        return printed(module)


def pipeline_passes(text: str) -> list[str]:
    """Under `-opt-bisect-limit=0`, the passes that O2 would run on the module. Some targets add their own."""
    with loaded(text) as module:
        _optimise(module)
    return list(dict.fromkeys(re.findall(r"BISECT: NOT running pass \(\d+\) ([\w-]+) on", take_stderr())))


def run(text: str, is_buffered: bool = False) -> tuple[str, str]:
    """The output, and what LLVM logged. A crash loses the end of a log that `is_buffered`."""
    with loaded(text) as module:
        with _buffered_log() if is_buffered and all(_STREAM_FUNCTIONS) else nullcontext():
            _optimise(module)
        return verified_output(module), take_stderr()


@contextmanager
def _buffered_log() -> Iterator[None]:
    """Otherwise each word of it is a system call, which takes a quarter of LLVM's time."""
    errs, *switches = filter(None, _STREAM_FUNCTIONS)
    stream = ctypes.CFUNCTYPE(ctypes.c_void_p)(errs)()
    buffer, unbuffer = map(ctypes.CFUNCTYPE(None, ctypes.c_void_p), switches)
    buffer(stream)
    try:
        yield
    finally:
        unbuffer(stream)


def _machine(module: llvm.ModuleRef) -> llvm.TargetMachine:
    """Each function's own attributes choose the processor and its features."""
    try:
        target = llvm.Target.from_triple(module.triple)
    except RuntimeError:
        raise Unsupported("a triple that LLVM has no target for") from None
    return target.create_target_machine(codemodel="default")


def _optimise(module: llvm.ModuleRef) -> None:
    with _machine(module) as machine, llvm.create_pipeline_tuning_options(2) as tuning:
        tuning.loop_vectorization = tuning.loop_interleaving = True
        with llvm.create_pass_builder(machine, tuning) as builder, builder.getModulePassManager() as manager:
            manager.run(module, builder)
