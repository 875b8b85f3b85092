"""Running LLVM's passes through llvmlite."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache

import llvmlite.binding as llvm

from difftest.oracle.embedded.core import loaded, verified_output


@cache
def _host() -> llvm.TargetMachine:
    return llvm.Target.from_default_triple().create_target_machine()


@contextmanager
def pass_builder(speed_level: int) -> Iterator[llvm.PassBuilder]:
    """It serves one run only: llvmlite registers callbacks on it that do not outlive the run."""
    with (
        llvm.create_pipeline_tuning_options(speed_level) as tuning,
        llvm.create_pass_builder(_host(), tuning) as builder,
    ):
        yield builder


def run_passes(module: llvm.ModuleRef, names: Iterable[str]) -> None:
    """They are named as llvmlite names them: "sroa" for `add_sroa_pass`."""
    with pass_builder(speed_level=0) as builder:
        manager = llvm.create_new_module_pass_manager()
        for name in names:
            getattr(manager, f"add_{name}_pass")()
        manager.run(module, builder)


def simplified(text: str, names: Iterable[str]) -> str:
    """For the reducer, which tries LLVM's own clean-up passes as shortcuts."""
    with loaded(text) as module:
        run_passes(module, names)
        return verified_output(module)
