"""Running a command-line tool, such as another build's `opt`, within limits of time, memory and output."""

from __future__ import annotations

import os
import re
import resource
import selectors
import signal
import subprocess
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import IO, NamedTuple

import psutil

from difftest.ir.errors import DifftestError
from difftest.ir.spelling import to_bytes
from difftest.oracle.faults import LlvmRefusal
from difftest.oracle.forking import Fork, HeldTool
from difftest.oracle.llvm import Limits
from difftest.oracle.protocol import ENDED_FROM_OUTSIDE, Death, scratch_file
from difftest.oracle.signatures import CRASH_REPORT
from difftest.oracle.worker import WorkerLost, confirmed, kill_group

WALL_SECONDS_PER_CPU_SECOND = 3
_WATCH_SECONDS = 0.1
_LAST_WORDS_SECONDS = 2
_OUTPUT_BYTES, _OUTPUT_BYTES_PER_INPUT_BYTE = 64 << 20, 200
_NO_LIBRARY = re.compile("error while loading shared libraries|not found|Permission denied|No such file")

Started = subprocess.Popen[bytes] | Fork
_running: set[Started] = set()


class ToolOutput(NamedTuple):
    stdout: bytes
    stderr: str


def run_tool(
    path: Path, arguments: Iterable[str], stdin: str | bytes, limits: Limits, held: HeldTool | None = None
) -> ToolOutput:
    """Raises an `LlvmFault` if it dies twice, and `LlvmRefusal` if it ends with an ordinary error.

    The first attempt is a fork of `held`, if that is given.
    """
    command, data = [str(path), *arguments], to_bytes(stdin) if isinstance(stdin, str) else stdin
    return confirmed(lambda is_repeat: _run_once(command, data, limits, is_repeat, held))


def quick_environment() -> dict[str, str]:
    """Symbols make a stack trace slow, and only that of the repeat is read."""
    return {**os.environ, "LLVM_DISABLE_SYMBOLIZATION": "1"}


def end_running_tools() -> None:
    for process in list(_running):
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)


def _start(command: list[str], stdin: IO[bytes], is_repeat: bool, held: HeldTool | None) -> Started:
    if held and held.close.alive and not is_repeat:
        return held.start(command, stdin)
    pipe, environment = subprocess.PIPE, None if is_repeat else quick_environment()
    try:
        return subprocess.Popen(
            command, stdin=stdin, stdout=pipe, stderr=pipe, env=environment, start_new_session=True
        )
    except OSError as error:
        raise DifftestError(f"{command[0]}: cannot run it: {error.strerror}") from None


def _run_once(
    command: list[str], data: bytes, limits: Limits, is_repeat: bool, held: HeldTool | None
) -> ToolOutput | Death:
    with scratch_file() as stdin:
        stdin.write(data)
        stdin.seek(0)
        process = _start(command, stdin, is_repeat, held)
    _running.add(process)
    with process:
        try:
            stdout, raw_stderr, passed_limit = _watched(process, data, limits)
        finally:
            kill_group(process)
            _running.discard(process)
    code = process.wait()
    stderr = raw_stderr.decode(errors="replace")
    # A wrapper script reports its tool's signal as 128 more.
    status = 128 - code if 128 < code < 160 else code
    if passed_limit:
        return Death(status, stderr, passed_limit)
    if -status in ENDED_FROM_OUTSIDE:
        raise WorkerLost
    if status < 0 or (status and CRASH_REPORT.search(stderr)):
        return Death(status, stderr)
    if status in (126, 127) and _NO_LIBRARY.search(stderr):
        raise DifftestError(f"{command[0]}: cannot run it: {stderr.strip()}")
    if status:
        raise LlvmRefusal(stderr.strip() or f"exit status {status}")
    return ToolOutput(bytes(stdout), stderr)


def _watched(process: Started, data: bytes, limits: Limits) -> tuple[bytearray, bytearray, str]:
    """Its two outputs, and the limit that it passed, if any.

    Memory is watched, and not limited, because a sanitizer cannot start without terabytes of address space.
    """
    seconds = limits.seconds_for([data])
    _confine(process.pid, seconds * WALL_SECONDS_PER_CPU_SECOND)
    stdout, stderr, passed = bytearray(), bytearray(), ""
    now = time.monotonic()
    deadline, next_look = now + seconds * WALL_SECONDS_PER_CPU_SECOND, now + _WATCH_SECONDS
    with selectors.PollSelector() as selector:
        for stream, buffer in ((process.stdout, stdout), (process.stderr, stderr)):
            assert stream
            selector.register(stream, selectors.EVENT_READ, buffer)
        while selector.get_map() or not _ends_soon(process):
            for key, _ in selector.select(_WATCH_SECONDS if selector.get_map() else 0):
                key.data.extend(chunk := os.read(key.fd, 1 << 16))
                if not chunk:
                    selector.unregister(key.fileobj)
            if len(stdout) + len(stderr) > _OUTPUT_BYTES + _OUTPUT_BYTES_PER_INPUT_BYTE * len(data):
                return bytearray(), stderr[-1000:], "output"
            if (now := time.monotonic()) < next_look:
                continue
            next_look = now + _WATCH_SECONDS
            cpu, memory = _usage(process.pid)
            if memory > limits.memory_bytes or (passed and now > deadline):
                return stdout, stderr, passed or "memory"
            if not passed and (now > deadline or cpu > seconds):
                passed, deadline = "time", now + _LAST_WORDS_SECONDS
                with suppress(OSError):
                    os.killpg(process.pid, signal.SIGABRT)  # LLVM then says which pass it is in
    return stdout, stderr, passed


def _ends_soon(process: Started) -> bool:
    with suppress(subprocess.TimeoutExpired):
        process.wait(_WATCH_SECONDS)
        return True
    return False


def _usage(pid: int) -> tuple[float, int]:
    """CPU seconds and resident bytes, with those of the tool behind a wrapper script."""
    with suppress(psutil.Error):
        family = [parent := psutil.Process(pid), *parent.children(recursive=True)]
        return sum(sum(each.cpu_times()[:2]) for each in family), sum(
            each.memory_info().rss for each in family
        )
    return 0, 0


def _confine(pid: int, seconds: float) -> None:
    """No core files; and an end even for a tool that has outlived difftest."""
    if sys.platform == "linux":
        with suppress(OSError, ValueError):
            resource.prlimit(pid, resource.RLIMIT_CORE, (0, 0))
            resource.prlimit(pid, resource.RLIMIT_CPU, (int(seconds) + 5,) * 2)
