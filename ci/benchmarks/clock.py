"""CPU time that leaves out nothing: LLVM's workers are grandchildren, and end as orphans. For Linux."""

import ctypes
import os
from contextlib import suppress

import psutil

_SET_CHILD_SUBREAPER = 36

ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def cpu_seconds() -> float:
    """Of this process and all that it has started, alive or not."""
    total = sum(os.times()[:4])
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            total += sum(child.cpu_times()[:4])
    return total
