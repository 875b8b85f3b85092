"""Running a target's check, and turning either side's failure into a verdict."""

from __future__ import annotations

import signal
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from difftest.checks import target_named
from difftest.checks.result import Blame, Result, Verdict
from difftest.ir.case import Case
from difftest.ir.errors import DifftestError, InputError, Unsupported
from difftest.oracle import Llvm, LlvmFault, LlvmHang, LlvmInvalidOutput, LlvmRefusal
from difftest.oracle.signatures import scrub

T = TypeVar("T")

_PYTHON_SLOWDOWN = 6
"""The Python side gets this many times LLVM's time limit."""


class _OutOfTime(BaseException):
    """Not an `Exception`, so that no check mistakes it for a crash of the model."""


def judge(case: Case, llvm: Llvm) -> Result:
    """The verdict on one case. Raises only `DifftestError`, for a failure of the harness."""
    check = target_named(case.target).check
    for _ in range(2):
        try:
            with _cpu_limit(llvm.limits.seconds_for([case.data]) * _PYTHON_SLOWDOWN):
                return attempt(lambda: check(case, llvm))
        except _OutOfTime:
            continue
    return Result(
        Verdict.HANG, Blame.MODEL, "model over the time limit", "The Python side did not finish, twice."
    )


def attempt(action: Callable[[], T]) -> T | Result:
    """What `action` returns, or the verdict that its failure deserves.

    A check wraps each side in this, so that it still runs the other when one fails.
    """
    try:
        return action()
    except LlvmFault as fault:
        return fault_result(fault)
    except LlvmRefusal as refusal:
        return Result(Verdict.REJECTED, detail=str(refusal))
    except Unsupported as declined:
        return Result(Verdict.UNSUPPORTED, signature=str(declined), detail=f"The model declines: {declined}.")
    except InputError as error:
        reason = scrub(getattr(error, "reason", str(error)))
        return Result(Verdict.UNSUPPORTED, signature=f"unreadable: {reason}", detail=str(error))
    except DifftestError:
        raise
    except Exception as error:
        return model_crash(error)


def fault_result(fault: LlvmFault) -> Result:
    verdicts: dict[type, Verdict] = {LlvmHang: Verdict.HANG, LlvmInvalidOutput: Verdict.INVALID_OUTPUT}
    return Result(verdicts.get(type(fault), Verdict.CRASH), Blame.LLVM, fault.signature, fault.detail)


def model_crash(error: Exception) -> Result:
    frames = traceback.extract_tb(error.__traceback__)
    ours = [frame for frame in frames if "models" in Path(frame.filename).parts] or frames
    signature = f"{type(error).__name__} in {Path(ours[-1].filename).stem}.{ours[-1].name}"
    places = [f"  in {Path(frame.filename).stem}.{frame.name}: {frame.line}" for frame in frames[-6:]]
    return Result(Verdict.CRASH, Blame.MODEL, signature, "\n".join([repr(error)[:400], *places]))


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
