"""Running a command-line tool, such as another build's `opt`, within limits."""

from __future__ import annotations

import re
import resource
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from difftest.ir.errors import DifftestError
from difftest.oracle.faults import LlvmRefusal
from difftest.oracle.protocol import ENDED_FROM_OUTSIDE, Death
from difftest.oracle.worker import WorkerLost, kill_group

WALL_SECONDS_PER_CPU_SECOND = 3

_CRASH_REPORT = re.compile(r"(?m)^(Stack dump|LLVM ERROR: |UNREACHABLE executed)|Assertion .* failed")
_BAD_OPTION = re.compile(r"Unknown command line argument '[^']*'|for the -\S+ option: .*")


class ToolOutput(NamedTuple):
    stdout: bytes
    stderr: str


def run_tool(
    path: Path, arguments: list[str], stdin: bytes, seconds: float, memory_bytes: int
) -> ToolOutput | Death:
    pipe = subprocess.PIPE
    try:
        process = subprocess.Popen(
            [path, *arguments], stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
        )
    except OSError as error:
        raise DifftestError(f"{path}: cannot run it: {error.strerror}") from None
    with process:
        try:
            _limit(process.pid, seconds, memory_bytes)
            stdout, raw_stderr = process.communicate(stdin, seconds * WALL_SECONDS_PER_CPU_SECOND)
        except subprocess.TimeoutExpired:
            return Death(-signal.SIGPROF, "")
        finally:
            kill_group(process)
    stderr = raw_stderr.decode(errors="replace")
    # A wrapper script reports its tool's signal as 128 more.
    status = 128 - process.returncode if 128 < process.returncode < 160 else process.returncode
    if status == 0:
        return ToolOutput(stdout, stderr)
    if -status in ENDED_FROM_OUTSIDE:
        raise WorkerLost
    if status < 0 or _CRASH_REPORT.search(stderr):
        return Death(status, stderr)
    if found := _BAD_OPTION.search(stderr):
        raise DifftestError(f"{path}: {found[0]}")
    if status in (126, 127):
        raise DifftestError(f"{path}: cannot run it: {stderr.strip()}")
    raise LlvmRefusal(stderr.strip() or f"exit status {status}")


def _limit(pid: int, seconds: float, memory_bytes: int) -> None:
    """The tool waits for its input, so it is soon enough to do this after it starts."""
    if sys.platform == "linux":
        # The CPU limit is beyond the wall-clock one: it only ends a tool that has outlived difftest.
        cpu = int(seconds * WALL_SECONDS_PER_CPU_SECOND) + 2
        with suppress(OSError, ValueError):
            for kind, limit in (
                (resource.RLIMIT_CORE, 0),
                (resource.RLIMIT_CPU, cpu),
                (resource.RLIMIT_AS, memory_bytes),
            ):
                resource.prlimit(pid, kind, (limit, limit))
