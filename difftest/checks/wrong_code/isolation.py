"""Taking a wrong function out of its module."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from difftest.checks.result import Result
from difftest.checks.wrong_code.entities import Entities
from difftest.ir.case import Case
from difftest.oracle import Llvm, LlvmRefusal


def alone(case: Case, finding: Result, llvm: Llvm) -> Case | None:
    """The function that is wrong, with what it mentions. None if that is all there is."""
    if finding.function and isinstance(case.data, str) and case.data.count("define ") > 1:
        with suppress(LlvmRefusal):
            whole = Entities(llvm.normalize(case.data))
            text = whole.module_of([finding.function])
            if len(Entities(text).functions) < len(whole.functions):
                return replace(case, data=text)
    return None
