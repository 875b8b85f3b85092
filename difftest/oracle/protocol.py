"""The messages between a campaign and a worker that holds the embedded LLVM."""

import os
import signal
import sys
import tempfile
from typing import IO, NamedTuple


class Request(NamedTuple):
    job: str
    """`module:function`, within `difftest.oracle.embedded`."""
    arguments: tuple[object, ...]
    options: tuple[str, ...]
    """Applied before the first job of a process, and never again."""
    cpu_seconds: float
    is_counted: bool = False


class Answer(NamedTuple):
    value: object
    error: Exception | None = None
    counts: dict[int, int] | None = None
    """LLVM's statistics, for a request that `is_counted`."""


class Death(NamedTuple):
    status: int
    """An exit status, or a signal's number negated."""
    stderr: str
    passed_limit: str = ""
    """That of "time", "memory" or "output", if the process was ended for it."""


ENDED_FROM_OUTSIDE = (signal.SIGKILL, signal.SIGTERM, signal.SIGINT, signal.SIGHUP)
"""A death by one of these says nothing of the input."""

RECYCLE = None
"""Sent in place of a request: serve the next one from a fresh process."""


def scratch_file(buffering: int = -1) -> IO[bytes]:
    """For what goes to and from LLVM. In memory, where that can be, since a disk is far dearer."""
    if sys.platform == "linux":
        return os.fdopen(os.memfd_create("llvm"), "r+b", buffering)
    return tempfile.TemporaryFile(buffering=buffering)
