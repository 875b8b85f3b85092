"""Brings the data layout of an older file up to what its target has in LLVM 22."""

import re

_MIXED_POINTERS = "-p270:32:32-p271:32:32-p272:64:64"
_ALIGNED_I128 = "-i128:128"
_AMDGCN_POINTERS = ("p7:160:256:256:32", "p8:128:128:128:48", "p9:192:256:256:32")


def upgraded_layout(layout: str, triple: str) -> str:
    architecture, _, system, environment = [*triple.split("-", 3), "", "", ""][:4]

    def is_one_of(pattern: str) -> bool:
        return re.fullmatch(pattern, architecture) is not None

    if is_one_of(r"spir(64)?|spirv(32|64)(v1\.\d)?"):
        return _with(layout, "G", "G1")
    if is_one_of("r600|amdgcn"):
        layout = _amdgcn(layout) if architecture == "amdgcn" else _with(layout, "G", "G1")
        return layout if "m:e" in layout else f"m:e-{layout}"
    if is_one_of("loongarch64|riscv64(be)?"):
        return layout.replace("-n64-", "-n32:64-", 1)
    if is_one_of("aarch64(_be|_32)?|arm64(e|ec|_32)?"):
        return _with_mixed_pointers(layout if not layout or "-Fn32" in layout else layout + "-Fn32")
    if is_one_of("i[3-9]86|amd64|x86_64h?"):
        is_msvc = system.startswith(("windows", "win32")) and not re.match("gnu|cygnus|itanium", environment)
        return _x86(layout, system, is_msvc and architecture.startswith("i"))
    is_mips64 = is_one_of("mips(64|n32|isa64).*") and "m:m" not in layout
    has_i128 = is_mips64 or is_one_of("sparc(el|v9|64)?|(powerpc|ppc)64(le)?|ppu|wasm(32|64)")
    if has_i128 and _ALIGNED_I128 not in layout:
        layout = layout.replace("-i64:64", "-i64:64" + _ALIGNED_I128, 1)
    if is_one_of("(powerpc|ppc).*") and system.startswith("aix") and layout and "f64:32:64" not in layout:
        head, stack, tail = layout.partition("-S128")
        layout = f"{head}-f64:32:64{stack}{tail}"
    return layout


def _with(layout: str, prefix: str, specification: str) -> str:
    """Append a specification, unless there is one that starts with `prefix`."""
    if f"-{prefix}" in f"-{layout}":
        return layout
    return f"{layout}-{specification}" if layout else specification


def _amdgcn(layout: str) -> str:
    layout = re.sub(r"ni:7(:8)?$", "ni:7:8:9", layout)
    layout = _with(_with(layout, "G", "G1"), "ni", "ni:7:8:9")
    layout = layout.replace("-p8:128:128-", "-p8:128:128:128:48-", 1)
    for pointer in _AMDGCN_POINTERS:
        layout = _with(layout, pointer[:2], pointer)
    return layout


def _with_mixed_pointers(layout: str) -> str:
    if _MIXED_POINTERS in layout:
        return layout
    return re.sub(r"^[Ee]-m:[a-z](-p:32:32)?(?=-)", rf"\g<0>{_MIXED_POINTERS}", layout)


def _x86(layout: str, system: str, is_32_bit_msvc: bool) -> str:
    layout = _with_mixed_pointers(layout)
    if _ALIGNED_I128 not in layout and not system.startswith("elfiamcu"):
        layout = re.sub(r"^(e(?:-[mpi][^-]*)*+)((?:-[^mpi-][^-]*)*)$", rf"\1{_ALIGNED_I128}\2", layout)
    return layout.replace("-f80:32-", "-f80:128-", 1) if is_32_bit_msvc else layout
