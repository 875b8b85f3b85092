"""A worker: a supervisor that loads LLVM once, and forks a server to answer requests.

When the server dies the supervisor reports how, with what it wrote, and forks another, which is far
cheaper than loading LLVM again. Both end when the campaign closes its end of the connection.
"""

from __future__ import annotations

import gc
import importlib
import os
import resource
import signal
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import NoReturn

import psutil

from difftest.ir.errors import DifftestError
from difftest.oracle.embedded import backtrace, shared_library, statistics
from difftest.oracle.embedded.log import take_stderr
from difftest.oracle.faults import LlvmFault, LlvmRefusal
from difftest.oracle.protocol import ENDED_FROM_OUTSIDE, RECYCLE, Answer, Death, Request, scratch_file

Counts = Callable[[], dict[int, int]]

_RECYCLED, _FINISHED = 77, 78
_MAX_OUTPUT_BYTES = 1 << 30
_LAST_WORDS_BYTES = 1 << 20
_LIMITS: dict[int, str] = {signal.SIGPROF: "time", signal.SIGXFSZ: "output"}


def _answer(request: Request) -> Answer:
    module, _, function = request.job.partition(":")
    try:
        job = getattr(importlib.import_module(module), function)
        return Answer(job(*request.arguments))
    except (LlvmRefusal, LlvmFault, DifftestError) as error:
        return Answer(None, error)
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        return Answer(None, DifftestError(f"oracle job {request.job} failed in {place.name}: {error!r}"))


def _serve(connection: Connection, request: Request, memory_bytes: int, counts: Counts) -> int:
    address_space = psutil.Process().memory_info().vms + memory_bytes
    for kind, limit in ((resource.RLIMIT_AS, address_space), (resource.RLIMIT_FSIZE, _MAX_OUTPUT_BYTES)):
        with suppress(ValueError, OSError):  # already lower, or not enforced on this system
            resource.setrlimit(kind, (limit, limit))
    backtrace.record_on_crash()
    is_first = True
    while request is not RECYCLE:
        take_stderr()
        signal.setitimer(signal.ITIMER_PROF, request.cpu_seconds)
        if is_first and request.options:
            from difftest.oracle.embedded.core import set_options

            set_options(*request.options)
        is_first = False
        answer = _answer(request)
        answer = answer._replace(counts=counts()) if request.is_counted else answer
        signal.setitimer(signal.ITIMER_PROF, 0)
        connection.send(answer)
        request = connection.recv()
    return _RECYCLED


def _become_server(
    connection: Connection, request: Request, memory_bytes: int, log: int, counts: Counts
) -> NoReturn:
    status = _FINISHED
    try:
        os.dup2(log, 1)
        os.dup2(log, 2)
        status = _serve(connection, request, memory_bytes, counts)
    finally:
        os._exit(status)


def _loaded(library: str) -> Path:
    """Another build's libLLVM, or else llvmlite."""
    if library:
        shared_library.load(library)
        return Path(library)
    from difftest.oracle.embedded import core

    return core.library_path()


def _supervise(connection: Connection, memory_bytes: int, library: str) -> None:
    try:
        symbols = backtrace.Symbols(_loaded(library))
    except (ImportError, OSError, AttributeError) as error:
        while True:
            if connection.recv() is not RECYCLE:
                connection.send(Answer(None, DifftestError(f"cannot load LLVM: {error}")))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    for number in (signal.SIGINT, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    counts: Counts = dict
    with scratch_file(buffering=0) as log:
        while True:
            if (request := connection.recv()) is RECYCLE:
                continue
            with suppress(Exception):  # loaded once here, and not in every server, which reports a failure
                importlib.import_module(request.job.partition(":")[0])
            if request.is_counted and counts is dict:
                counts = statistics.reader(symbols)
            gc.freeze()
            if (server := os.fork()) == 0:
                _become_server(connection, request, memory_bytes, log.fileno(), counts)
            status = os.waitstatus_to_exitcode(os.waitpid(server, 0)[1])
            if status == _FINISHED or -status in ENDED_FROM_OUTSIDE:
                return  # perhaps in mid-message; the campaign sees the connection close, and starts anew
            if status != _RECYCLED:
                log.seek(max(0, log.seek(0, os.SEEK_END) - _LAST_WORDS_BYTES))
                said = symbols.resolve(log.read().decode(errors="replace"))
                connection.send(Death(status, said, _LIMITS.get(-status, "")))
                log.truncate(log.seek(0))


if __name__ == "__main__":
    with suppress(EOFError, ConnectionError):
        _supervise(Connection(int(sys.argv[1])), int(sys.argv[2]), sys.argv[3])
