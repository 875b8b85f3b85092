"""LLVM's SROA on a module."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial

from difftest.oracle import Llvm
from difftest.oracle.llvm import MODELLED_MAJOR, Optimised

MODES = ("modify-cfg", "preserve-cfg")

_JOB = "difftest.checks.sroa.jobs:read_and_run"
_FIRST_MAJOR_WITH_MODES = 16


def pass_name(mode: str, major: int = MODELLED_MAJOR) -> str:
    """As `opt -passes=` spells it. Before it had two modes, SROA never changed the CFG."""
    return f"sroa<{mode}>" if mode != MODES[0] and major >= _FIRST_MAJOR_WITH_MODES else "sroa"


def transform(llvm: Llvm, data: str | bytes, mode: str, options: Sequence[str] = ()) -> Optimised:
    def route(embedded: Llvm, data: str | bytes, options: Sequence[str]) -> Optimised:
        before, after = embedded.call(_JOB, data, mode != MODES[0], options=options)
        return Optimised(before, after, after)

    return llvm.optimise(data, pass_name(mode, llvm.major), options, route)


def transform_ahead(llvm: Llvm, inputs: Iterable[tuple[str | bytes, str, Sequence[str]]]) -> None:
    """Gets LLVM's part of several calls of `transform` done now. Each input is that call's arguments."""
    llvm.ahead(partial(transform, llvm, *arguments) for arguments in inputs)
