"""The jobs of a worker that holds another build's libLLVM, in place of llvmlite. It uses the C API."""

from __future__ import annotations

import ctypes
from ctypes import byref, c_char_p, c_int, c_size_t, c_void_p
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from difftest.oracle.embedded.log import take_stderr
from difftest.oracle.faults import LlvmRefusal

_PROTOTYPES: dict[str, list[Any]] = {
    "ContextCreate": [c_void_p],
    "ContextDispose": [None, c_void_p],
    "CreateMemoryBufferWithMemoryRangeCopy": [c_void_p, c_char_p, c_size_t, c_char_p],
    "ParseIRInContext": [c_int, *[c_void_p] * 4],
    "VerifyModule": [c_int, c_void_p, c_int, c_void_p],
    "GetTarget": [c_char_p, c_void_p],
    "GetDataLayoutStr": [c_char_p, c_void_p],
    "GetTargetFromTriple": [c_int, c_char_p, c_void_p, c_void_p],
    "CreateTargetMachine": [c_void_p, c_void_p, *[c_char_p] * 3, *[c_int] * 3],
    "CreatePassBuilderOptions": [c_void_p],
    "RunPasses": [c_void_p, c_void_p, c_char_p, c_void_p, c_void_p],
    "PrintModuleToString": [c_void_p, c_void_p],
    "DisposeMessage": [None, c_void_p],
}
_BACK_ENDS = ("X86", "AArch64", "ARM", "RISCV", "PowerPC", "SystemZ", "LoongArch", "Mips", "WebAssembly")
"""The C API cannot list them. A module for any other is left to the tool."""
_RETURN_STATUS = 2

_llvm = SimpleNamespace()


def load(path: str) -> None:
    library = ctypes.CDLL(path)
    for name, (result, *parameters) in _PROTOTYPES.items():
        setattr(_llvm, name, ctypes.CFUNCTYPE(result, *parameters)((f"LLVM{name}", library)))
    for back_end in _BACK_ENDS:
        for part in ("TargetInfo", "Target", "TargetMC"):
            getattr(library, f"LLVMInitialize{back_end}{part}", bool)()
    _llvm.tuning = _llvm.CreatePassBuilderOptions()


def loaded_files() -> tuple[str, set[str]]:
    """The file that runs pipelines, and all that are mapped."""
    address, home, files = ctypes.cast(_llvm.RunPasses, c_void_p).value or 0, "", set()
    for line in Path("/proc/self/maps").read_text().splitlines():
        span, *_, file = line.split(maxsplit=5)
        start, end = (int(each, 16) for each in span.split("-"))
        files.add(file)
        home = file if start <= address < end else home
    return home, files


@cache
def _machine(triple: bytes) -> int | None:
    """As `opt` makes it: for the default processor, and without code generation's optimisations."""
    target = c_void_p()
    if not triple:
        return None
    if _llvm.GetTargetFromTriple(triple, byref(target), byref(c_void_p())):
        raise LlvmRefusal("no such back end")
    return int(_llvm.CreateTargetMachine(target, triple, b"", b"", 0, 0, 0))


def run(data: bytes, passes: str) -> tuple[bytes, str]:
    """What `opt -S -passes=...` writes. Raises `LlvmRefusal` where `opt` has more to do or to say."""
    context, module = _llvm.ContextCreate(), c_void_p()
    try:
        source = _llvm.CreateMemoryBufferWithMemoryRangeCopy(data, len(data), b"<stdin>")
        if (
            _llvm.ParseIRInContext(context, source, byref(module), byref(c_void_p()))
            or _llvm.VerifyModule(module, _RETURN_STATUS, None)
            or ((triple := _llvm.GetTarget(module)) and not _llvm.GetDataLayoutStr(module))
            or _llvm.RunPasses(module, passes.encode(), _machine(triple), _llvm.tuning)
            or _llvm.VerifyModule(module, _RETURN_STATUS, None)
        ):
            raise LlvmRefusal
        text = _llvm.PrintModuleToString(module)
        printed = ctypes.string_at(text)
        _llvm.DisposeMessage(text)
        return printed, take_stderr()
    finally:
        _llvm.ContextDispose(context)
