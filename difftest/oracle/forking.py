"""One start of a tool for many runs: it is held just before its `main`, and forked for each.

That takes a C compiler, for `forking.c`, and a Linux program that links the C library dynamically.
"""

from __future__ import annotations

import mmap
import os
import re
import select
import socket
import struct
import subprocess
import sys
import weakref
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import IO

from difftest.oracle.protocol import scratch_file
from difftest.oracle.worker import WorkerLost, stop

_NUMBER = struct.Struct("i")
_SECONDS_TO_START = 30
_EDGES = 1 << 16


def is_program(path: Path) -> bool:
    """As opposed to a script, which has to be run from its start each time."""
    with suppress(OSError), path.open("rb") as file:
        return sys.platform == "linux" and file.read(4) == b"\x7fELF"
    return False


def counts_edges(binary: Path) -> bool:
    """Whether it has SanitizerCoverage's counters. The names of sections lie at the end."""
    with binary.open("rb") as file:
        file.seek(max(0, binary.stat().st_size - (1 << 16)))
        return b"\0__sancov_cntrs\0" in file.read()


@cache
def _preloadable() -> int | None:
    """The descriptor of a file in memory that holds the compiled `forking.c`."""
    library = os.memfd_create("forking.so")
    source = Path(__file__).with_suffix(".c")
    command = ["cc", "-shared", "-fPIC", "-pipe", str(source), "-ldl", "-o", f"/proc/self/fd/{library}"]
    with suppress(OSError, subprocess.SubprocessError):
        subprocess.run(
            command, capture_output=True, pass_fds=[library], check=True, timeout=_SECONDS_TO_START
        )
        return library
    return None


class HeldTool:
    def __init__(self, path: Path, environment: dict[str, str]) -> None:
        """Raises `WorkerLost` if it cannot be held."""
        if not is_program(path) or (library := _preloadable()) is None:
            raise WorkerLost
        preloaded = f"/proc/self/fd/{library} {environment.get('LD_PRELOAD', '')}".strip()
        self._socket, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs, scratch_file() as edges:
            edges.truncate(_EDGES + 1)
            self._edges = mmap.mmap(edges.fileno(), _EDGES + 1)
            process = subprocess.Popen(
                [path, "--version"],  # which ends a tool that ignores the library
                stdin=theirs.fileno(),
                stdout=edges,
                stderr=subprocess.DEVNULL,
                env={**environment, "LD_PRELOAD": preloaded, "LD_BIND_NOW": "1"},
                pass_fds=[library],
                start_new_session=True,
            )
        self.close = weakref.finalize(self, stop, process, self._socket, os.getpid())
        self.is_busy = False
        self._socket.settimeout(_SECONDS_TO_START)
        self.reply()

    def start(self, command: list[str], stdin: IO[bytes]) -> Fork:
        if self.is_busy:  # An interrupt has left replies unread.
            self.close()
            raise WorkerLost
        self.is_busy = True
        stdout, stderr = os.pipe(), os.pipe()
        request = b"".join(os.fsencode(word) + b"\0" for word in command)
        with suppress(OSError):  # There is no reply then.
            socket.send_fds(self._socket, [request], [stdin.fileno(), stdout[1], stderr[1]])
        os.close(stdout[1])
        os.close(stderr[1])
        return Fork(self, os.fdopen(stdout[0], "rb", 0), os.fdopen(stderr[0], "rb", 0))

    def take_edges(self) -> list[tuple[int, int]]:
        """Those that the runs have passed since this was last called, and how often. None before that."""
        passed = [(found.start(), found[0][0]) for found in re.finditer(rb"[^\0]", self._edges[:_EDGES])]
        self._edges[:] = bytes(_EDGES) + b"\1"
        return passed

    def has_reply(self, seconds: float) -> bool:
        return bool(select.select([self._socket], [], [], seconds)[0])

    def reply(self) -> int:
        try:
            return int(*_NUMBER.unpack(self._socket.recv(_NUMBER.size)))
        except (OSError, struct.error):
            self.close()
            raise WorkerLost from None


class Fork:
    """One run, with as much of `subprocess.Popen` as is needed to watch it."""

    def __init__(self, tool: HeldTool, stdout: IO[bytes], stderr: IO[bytes]) -> None:
        self._tool, self.stdout, self.stderr = tool, stdout, stderr
        self.pid = tool.reply()
        self.returncode: int | None = None

    def __enter__(self) -> Fork:
        return self

    def __exit__(self, *_: object) -> None:
        self.stdout.close()
        self.stderr.close()

    def wait(self, timeout: float | None = None) -> int:
        if self.returncode is None:
            if timeout is not None and not self._tool.has_reply(timeout):
                raise subprocess.TimeoutExpired("", timeout)
            self.returncode = os.waitstatus_to_exitcode(self._tool.reply())
            self._tool.is_busy = False
        return self.returncode
