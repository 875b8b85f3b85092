"""LLVM's SPIR-V back end on a module: the embedded LLVM's, or another build's `llc`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from difftest.ir.skimming import declared
from difftest.oracle.faults import LlvmCrash, LlvmFault
from difftest.oracle.llvm import Llvm, Product

_JOB = "difftest.checks.spirv.jobs:run"
_PASS = "emit-intrinsics"
_TRIPLE_IN_RUN_LINE = re.compile(r"(?m)^\s*;\s*RUN:.*?-mtriple[= ](spirv[\w.-]*)")
_TRIPLE = re.compile(r"spirv(32|64)?(v?1\.[0-6])?(-|$)")
_APOLOGIES = (
    *("requires? the following", "requires .*extension", "is required because", "unable to meet SPIR-V"),
    "OpCopyMemory requires",  # logical SPIR-V copies only whole objects
    r"__spirv_\w+: ",  # a builtin that is called wrongly
    "Expect .* the decoration",  # metadata that is written wrongly
    r"unable to legalize .*(?:\bs(?:80|128)\b|vscale)",  # SPIR-V has no such types
    *("not support", "n't support", "unsupported", "not allowed", "is only (?:available|supported)"),
)
_DECLINES = re.compile(rf"(?im)^(?:LLVM ERROR: .*?(?:{'|'.join(_APOLOGIES)})|(?:\S+: )*error: ).*")
# LLVM 22 also gives these two excuses for modules that lack what the excuse is about.
_GROUNDS = {
    "relaxed_printf": re.compile(r"@\w*printf\w*\((?![^,)]*addrspace\(2\))"),
    "does not support variadic functions": re.compile(r"\.\.\.\s*\)"),
}


class Declined(Exception):
    """The target lacks what the module needs, which is no fault."""


def spirv_triple(text: str) -> str | None:
    """The module's own, if it is SPIR-V's; else the one that a lit test gives to `llc`."""
    named = [declared("triple", text), *_TRIPLE_IN_RUN_LINE.findall(text)[:1]]
    return next(filter(_TRIPLE.match, named), None)


def triple_for(text: str) -> str:
    """Any module can be tried as OpenCL. `spir` is what clang calls its 32-bit form."""
    bits = 32 if declared("triple", text).partition("-")[0] == "spir" else 64
    return spirv_triple(text) or f"spirv{bits}-unknown-unknown"


@dataclass(frozen=True)
class BackEnd:
    """Each method takes valid IR with a SPIR-V triple, and may raise `LlvmFault` or `Declined`."""

    llvm: Llvm
    level: int = 0
    options: Sequence[str] = ()

    def binary(self, text: str) -> bytes:
        return bytes(self._compile(text, "binary"))

    def assembly(self, text: str) -> str:
        return str(self._compile(text, "assembly"))

    def before_deduction(self, text: str) -> str:
        """The IR as the deduction receives it. Earlier passes sort blocks, and that changes the answers."""
        return str(self._compile(text, "ir", f"-stop-before={_PASS}"))

    def after_deduction(self, text: str) -> str:
        """The IR after the deduction alone."""
        return str(self._compile(text, "ir", f"-start-before={_PASS}", f"-stop-after={_PASS}"))

    def binary_from_deduction(self, text: str) -> bytes:
        """From the deduction and all that follows it."""
        return bytes(self._compile(text, "binary", f"-start-before={_PASS}"))

    def _compile(self, text: str, wanted: Product, *limits: str) -> Any:
        try:
            return self.llvm.compile(text, wanted, self.level, self.options, limits, _JOB)
        except LlvmCrash as crash:
            is_fatal_error = crash.signature.startswith("fatal error")
            is_error = crash.is_orderly or crash.signature.startswith("exit status")
            excuse = _DECLINES.search(crash.detail)
            if not excuse or not (is_fatal_error or is_error):
                raise
            if untrue := _groundless(excuse[0], text):
                raise (
                    crash if is_fatal_error else LlvmCrash(f"groundless error: {untrue}", excuse[0], True)
                ) from None
            if self._is_compiled_by_22(text):
                raise
            raise Declined(excuse[0]) from None

    def _is_compiled_by_22(self, text: str) -> bool:
        """What the target can express is not for the build under test to say, unless it is older."""
        reference = self.llvm.reference
        if self.llvm is not reference and self.llvm.major >= reference.major:
            with suppress(LlvmFault, Declined):
                return bool(BackEnd(reference, self.level, self.options).binary(text))
        return False


def _groundless(message: str, text: str) -> str | None:
    untrue = (excuse for excuse, ground in _GROUNDS.items() if excuse in message and not ground.search(text))
    return next(untrue, None)
