"""The campaign's end of a worker. See `embedded/__main__.py` for the other end."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
import weakref
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe
from socket import socket
from typing import Protocol, TypeVar

from difftest.ir.errors import DifftestError
from difftest.oracle.protocol import RECYCLE, Answer, Death, Request
from difftest.oracle.signatures import fault_from_death

T = TypeVar("T")

_MAX_LOST_WORKERS = 8
JOBS_PER_PROCESS = 2000
"""LLVM leaks a little with each module."""

WALL_SECONDS_PER_CPU_SECOND = 12
"""Limits are in CPU time, so a busy machine causes no false hang. This bounds a process that sleeps."""


class WorkerLost(Exception):
    """Something other than LLVM ended the worker. It says nothing of the input."""


def confirmed(attempt: Callable[[bool], T | Death], starts_fresh: bool = False) -> T:
    """A death counts when it repeats in a fresh process, since an earlier job may be to blame.

    `attempt` is told whether it is that repeat.
    """
    died = False
    for _ in range(_MAX_LOST_WORKERS):
        with suppress(WorkerLost):
            if not isinstance(outcome := attempt(died), Death):
                return outcome
            if died or (starts_fresh and not outcome.passed_limit):
                raise fault_from_death(*outcome)
            died = True
    raise DifftestError("LLVM's process keeps being ended from outside, or cannot start; is memory short?")


class Process(Protocol):
    pid: int

    def wait(self, timeout: float | None = None) -> int: ...


def kill_group(process: Process) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def stop(process: subprocess.Popen[bytes], connection: Connection | socket, owner: int) -> None:
    if os.getpid() == owner:  # a forked child must leave its parent's worker alone
        connection.close()
        kill_group(process)


class Worker:
    def __init__(self, memory_bytes: int, library: str = "") -> None:
        """It holds the embedded LLVM, unless given another build's libLLVM."""
        self._connection, theirs = Pipe()
        with theirs:
            self.process = subprocess.Popen(
                [
                    sys.executable,
                    "-P",
                    "-m",
                    "difftest.oracle.embedded",
                    str(theirs.fileno()),
                    str(memory_bytes),
                    library,
                ],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )
        self.close = weakref.finalize(self, stop, self.process, self._connection, os.getpid())
        self.jobs_served = 0
        """By the present process."""
        self.is_stale = False
        self._options: tuple[str, ...] = ()

    def ask(self, request: Request, *, fresh: bool = False) -> Answer | Death:
        try:
            fresh = fresh or self.is_stale or request.options != self._options
            self.is_stale = False
            if self.jobs_served >= (1 if fresh else JOBS_PER_PROCESS):
                self._connection.send(RECYCLE)
                self.jobs_served = 0
            self._options = request.options
            self.jobs_served += 1
            self._connection.send(request)
            if not self._connection.poll(request.cpu_seconds * WALL_SECONDS_PER_CPU_SECOND + 10):
                self.close()
                return Death(-signal.SIGKILL, "", "time")
            reply: Answer | Death = self._connection.recv()
        except (EOFError, OSError):
            self.close()
            raise WorkerLost from None
        except BaseException:  # an interrupt, which would leave the answer for the next question to find
            self.close()
            raise
        if isinstance(reply, Death):
            self.jobs_served = 0
        return reply
