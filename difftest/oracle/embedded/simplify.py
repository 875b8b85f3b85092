"""LLVM's own clean-up passes, which the reducer tries as shortcuts."""

from __future__ import annotations

from collections.abc import Sequence

import llvmlite.binding as llvm

from difftest.oracle.embedded.core import loaded, verified_output


def run(text: str, passes: Sequence[str]) -> str:
    """`passes` are named as llvmlite names them: "sroa" for `add_sroa_pass`."""
    machine = llvm.Target.from_default_triple().create_target_machine()
    with (
        loaded(text) as module,
        llvm.create_pipeline_tuning_options(0) as tuning,
        llvm.create_pass_builder(machine, tuning) as builder,
    ):
        manager = llvm.create_new_module_pass_manager()
        for name in passes:
            getattr(manager, f"add_{name}_pass")()
        manager.run(module, builder)
        return verified_output(module)
