"""Running a target's check, and turning either side's failure into a verdict."""

from __future__ import annotations

import signal
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from difftest.checks.registry import target_named
from difftest.checks.result import (
    CHANGED_FORM,
    UNJUDGED_FORM,
    Blame,
    Lit,
    Naming,
    Result,
    Verdict,
    gravest,
    unsupported,
)
from difftest.ir.case import Case
from difftest.ir.errors import DifftestError, InputError, PastLimit, Unsupported
from difftest.oracle import Llvm, LlvmFault, LlvmHang, LlvmInvalidOutput, LlvmRefusal
from difftest.oracle.signatures import scrub

_PYTHON_SLOWDOWN = 6
"""The Python side gets this many times LLVM's time limit."""


class _OutOfTime(BaseException):
    """Not an `Exception`, so that no check mistakes it for a crash of the model."""


def judge(case: Case, llvm: Llvm, *, confirmed: bool = True) -> Result:
    """The verdict on one case. Raises only `DifftestError`, for bad settings or a failure of the harness.

    A finding is `confirmed` with the build's own tools, unless it is only a step towards one that will be.
    """
    with llvm.hurried() as shortcuts:
        result = _judged(case, llvm)
    return _judged(case, llvm) if confirmed and result.findings and not llvm.confirm(shortcuts) else result


def _judged(case: Case, llvm: Llvm) -> Result:
    target = target_named(case.target)
    for name, values in target.settings.items():
        if name in case.settings and case.settings[name] not in values:
            allowed = " or ".join(filter(None, values))
            raise InputError(f"the setting {name} is '{case.settings[name]}', and must be {allowed}")
    if reason := target.needs(llvm):
        return unsupported(reason)
    for _ in range(2):
        try:
            with _cpu_limit(llvm.limits.seconds_for([case.data]) * _PYTHON_SLOWDOWN):
                return _earned(_grouped(target.check(case, llvm), llvm))
        except _OutOfTime:
            continue
        except Exception as error:
            return failure(error)
    detail = "The Python side did not finish, twice."
    return Result(Verdict.HANG, Blame.MODEL, "model over the time limit", detail)


def _grouped(result: Result, llvm: Llvm) -> Result:
    """On the embedded LLVM a mismatch in form is a gap in the model. On another build it is a change."""
    if also := tuple(_grouped(each, llvm) for each in result.also):
        result = replace(result, also=also)
    if result.behaviour_kept is None or llvm is llvm.reference:
        return result
    signature = CHANGED_FORM if result.behaviour_kept else UNJUDGED_FORM
    detail = f"{result.signature}\n{result.detail}"
    return gravest([replace(result, signature=signature, formerly=result.signature or "", detail=detail)])


def _earned(result: Result) -> Result:
    """No target can agree without having compared something."""
    if result.verdict is Verdict.AGREE and not result.was_compared:
        return replace(result, verdict=Verdict.UNSUPPORTED, signature="nothing was compared")
    return result


@contextmanager
def step(results: list[Result]) -> Iterator[None]:
    """For a step of a check whose failure must not cost the others: its verdict is added to `results`."""
    try:
        yield
    except Exception as error:
        results.append(failure(error))


def failure(error: Exception) -> Result:
    """The verdict that an exception of either side deserves. One of the harness is raised again."""
    match error:
        case LlvmFault(signature=signature, detail=detail):
            verdicts: dict[type, Verdict] = {
                LlvmHang: Verdict.HANG,
                LlvmInvalidOutput: Verdict.INVALID_OUTPUT,
            }
            verdict = next((it for kind, it in verdicts.items() if isinstance(error, kind)), Verdict.CRASH)
            # Any number of faults break one rule of the verifier.
            specific = Naming.TRIGGER if signature.startswith("verifier") else Naming.CAUSE
            naming = specific if error.is_specific else Naming.SYMPTOM
            is_silent = signature.endswith("prints nothing")
            lit = (
                Lit(more=("|", "grep", "-ac", "."))
                if is_silent
                else Lit(verify=signature.startswith("verifier"))
            )
            return Result(verdict, Blame.LLVM, signature, detail, naming=naming, lit=lit)
        case LlvmRefusal():
            return Result(Verdict.REJECTED, detail=str(error))
        case Unsupported():
            return unsupported(str(error))
        case InputError():
            reason = (
                error.reason if isinstance(error, PastLimit) else scrub(getattr(error, "reason", str(error)))
            )
            return Result(Verdict.UNSUPPORTED, signature=f"unreadable: {reason}", detail=str(error))
        case DifftestError():
            raise error
    frames = traceback.extract_tb(error.__traceback__)
    ours = [frame for frame in frames if "models" in Path(frame.filename).parts] or frames
    signature = f"{type(error).__name__} in {Path(ours[-1].filename).stem}.{ours[-1].name}"
    places = [f"  in {Path(frame.filename).stem}.{frame.name}: {frame.line}" for frame in frames[-6:]]
    detail = "\n".join([repr(error)[:400], *places])
    return Result(Verdict.CRASH, Blame.MODEL, signature, detail, naming=Naming.CAUSE)


def _run_out(*_: object) -> None:
    raise _OutOfTime


@contextmanager
def _cpu_limit(seconds: float) -> Iterator[None]:
    """Python delivers signals only to the main thread, so there is no limit in any other."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    if signal.getsignal(signal.SIGVTALRM) is not _run_out:
        signal.signal(signal.SIGVTALRM, _run_out)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
