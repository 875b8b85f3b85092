"""SROA alone, in either mode.

Where it cannot run a pipeline by name, llvmlite offers only the preserve-cfg pass. The modify-cfg one opens
the O1 function pipeline, so that pipeline is run under `-opt-bisect`, which skips every pass but the one with
a given number. The count never restarts within a process, so it is read back from LLVM's log after each run.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache

import llvmlite.binding as llvm

from difftest.ir.errors import DifftestError
from difftest.oracle.embedded import pipelines
from difftest.oracle.embedded.core import loaded, printed, set_options, take_stderr, verified_output
from difftest.oracle.embedded.passes import loaded_as_printed, pass_builder, run_passes

_PROBE = """
define i8 @probe(i1 %c, ptr %p) {
  %slot = alloca i8
  %unused = add i8 1, 2
  %either = select i1 %c, ptr %slot, ptr %p
  store i8 1, ptr %either
  ret i8 0
}
"""
_PASS_NUMBER = re.compile(r"(?m)^BISECT: (?:NOT )?running pass \((\d+)\)")
_passes_counted = 0


def read_and_run(data: str | bytes, preserve_cfg: bool, may_name: bool = True) -> tuple[str, str]:
    """The input as LLVM prints it, and the output for exactly that text."""
    transform = _by_name if may_name and pipelines.is_available() else _without_names
    with loaded_as_printed(data) as (module, text):
        transform(module, preserve_cfg)
        return text, verified_output(module)


def _by_name(module: llvm.ModuleRef, preserve_cfg: bool) -> None:
    pipelines.apply(module, "sroa<preserve-cfg>" if preserve_cfg else "sroa<modify-cfg>")


def _without_names(module: llvm.ModuleRef, preserve_cfg: bool) -> None:
    _prove_modes()
    _run_alone(module, preserve_cfg)


def _run_alone(module: llvm.ModuleRef, preserve_cfg: bool) -> None:
    if preserve_cfg:
        _numbered(lambda: run_passes(module, ["sroa"]))
        return
    for function in [function for function in module.functions if not function.is_declaration]:
        # If another job has run passes since, the first attempt does nothing but learn the count.
        if not _run_first_pass(function, module.triple) and not _run_first_pass(function, module.triple):
            raise DifftestError("this llvmlite cannot be made to run SROA alone")


def _run_first_pass(function: llvm.ValueRef, triple: str) -> bool:
    wanted = _passes_counted + 1
    set_options(f"-opt-bisect={wanted}")
    with pass_builder(triple, speed_level=1) as builder:
        numbers = _numbered(lambda: builder.getFunctionPassManager().run(function, builder))
    set_options("-opt-bisect-limit=-1")
    return numbers[0] == wanted


def _numbered(run_pipeline: Callable[[], None]) -> list[int]:
    """Runs it, and returns the numbers that LLVM gave to its passes."""
    global _passes_counted
    set_options("-opt-bisect-verbose=true")
    run_pipeline()
    set_options("-opt-bisect-verbose=false")
    numbers = [int(number) for number in _PASS_NUMBER.findall(take_stderr())]
    _passes_counted = max(numbers, default=_passes_counted)
    return numbers


@cache
def _prove_modes() -> None:
    """LLVM ignores an option that it does not know, so see that each mode does its own work and no more."""
    for preserve_cfg in (False, True, False):
        with loaded(_PROBE) as module:
            _run_alone(module, preserve_cfg)
            output = printed(module)
        if "%unused" not in output or ("alloca" in output) != preserve_cfg:
            raise DifftestError("this llvmlite cannot be made to run SROA alone")
