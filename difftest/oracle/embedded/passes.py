"""Running LLVM's passes through llvmlite."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache

import llvmlite.binding as llvm

from difftest.ir.skimming import declared, redeclared
from difftest.oracle.embedded.core import loaded, printed, verified_output

_INDIFFERENT_TRIPLE = "xcore"
_INTRINSIC = re.compile(r"declare [^@\n]*(@llvm\.[^(]*)(.*)")


@cache
def _target_machine(triple: str) -> llvm.TargetMachine | None:
    try:
        return llvm.Target.from_triple(triple).create_target_machine(codemodel="default")
    except RuntimeError:
        return None


def machine_for(triple: str) -> llvm.TargetMachine:
    """llvmlite needs one where `opt` does without. The stand-in ignores a function's processor."""
    return _target_machine(triple) or _target_machine(_INDIFFERENT_TRIPLE)


def _with_layout(data: str | bytes) -> str | bytes:
    """`opt` reads text that has a triple and no data layout with the layout of that triple."""
    if isinstance(data, bytes) or "datalayout" in data or not (triple := declared("triple", data)):
        return data
    machine = _target_machine(triple)
    return redeclared("datalayout", data, str(machine.target_data)) if machine else data


@contextmanager
def loaded_as_printed(data: str | bytes) -> Iterator[tuple[llvm.ModuleRef, str]]:
    """The module as `opt` reads it, and its text. Use lists are in the order that parsing that text gives."""
    with loaded(_with_layout(data)) as module:
        text = printed(module)
        # Upgrading a call would have changed the order.
        if isinstance(data, str) and "uselistorder" not in data and _intrinsics(data) == _intrinsics(text):
            yield module, text
            return
    with loaded(text) as module:  # Printed anew, because LLVM 22's parser loses the flags of some phis.
        yield module, printed(module)


def _intrinsics(text: str) -> set[tuple[str, int]]:
    return {(name, rest.count(",")) for name, rest in _INTRINSIC.findall(text)}


@contextmanager
def pass_builder(triple: str, speed_level: int) -> Iterator[llvm.PassBuilder]:
    """It serves one run only: llvmlite registers callbacks on it that do not outlive the run."""
    with (
        llvm.create_pipeline_tuning_options(speed_level) as tuning,
        llvm.create_pass_builder(machine_for(triple), tuning) as builder,
    ):
        yield builder


def run_passes(module: llvm.ModuleRef, names: Iterable[str]) -> None:
    """They are named as llvmlite names them: "new_gvn" for `add_new_gvn_pass`."""
    with pass_builder(module.triple, speed_level=0) as builder:
        manager = llvm.create_new_module_pass_manager()
        for name in names:
            getattr(manager, f"add_{name}_pass")()
        manager.run(module, builder)


def simplified(text: str, names: Iterable[str]) -> str:
    """For the reducer, which tries LLVM's own clean-up passes as shortcuts."""
    with loaded(text) as module:
        run_passes(module, names)
        return verified_output(module)
