"""Reducing against a user's test script, with llvm-reduce's conventions.

The script gets its own arguments and then a file, and exits 0 if that file is interesting. It only ever sees
modules that pass LLVM's verifier, so one that merely waits for a tool to fail is not fooled by broken IR.
"""

from __future__ import annotations

import os
import re
import shutil
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, Self

from difftest.ir.case import Case
from difftest.ir.errors import DifftestError
from difftest.ir.spelling import to_bytes
from difftest.oracle import Llvm, LlvmFault, LlvmRefusal
from difftest.oracle.dialect import for_major
from difftest.oracle.llvm import MODELLED_MAJOR
from difftest.oracle.worker import kill_group
from difftest.reduce.passes.opening import opening_with
from difftest.reduce.passes.optimiser import optimise_with
from difftest.reduce.plan import minimise

Spelling = Callable[[str | bytes], str | bytes]

# A candidate may loop forever. It gets this many times as long as the input took, and at least `timeout`.
_PATIENCE = 10
_OLDEST_MAJOR = 15  # The first to read `ptr` by default.
# As llvm-reduce sets them: a symbolised stack trace for every crash would take most of the time.
_QUIET_CRASHES = {"LLVM_DISABLE_CRASH_REPORT": "1", "LLVM_DISABLE_SYMBOLIZATION": "1"}
_WRITES_A_FIXED_FILE = re.compile(
    r"""(?:\s\d?>>?|\s-o\s|\btee\s)\s*["']?(?!/dev/)[\w./][\w./-]*["']?(?:[\s;]|$)"""
)


class Script:
    """A test program. `accepts` may be called from several threads."""

    def __init__(self, program: Path, arguments: Sequence[str] = ()) -> None:
        found = program if program.exists() else shutil.which(program)
        if found is None:
            raise DifftestError(f"{program}: no such test script")
        self.name = str(program)
        self.runs = 0
        self.seconds: float | None = None
        self.deadline: float | None = None
        self._command = [str(Path(found).absolute()), *arguments]
        self._folder = tempfile.TemporaryDirectory(prefix="difftest-", ignore_cleanup_errors=True)
        self._running: dict[subprocess.Popen[bytes], None] | None = {}
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            running, self._running = self._running, None
        for process in running or ():
            kill_group(process)
        self._folder.cleanup()

    @property
    def shares_files(self) -> bool:
        """Whether it plainly writes to a file of a fixed name, which runs side by side would fight over."""
        with suppress(OSError), Path(self._command[0]).open("rb") as file:
            source = file.read(1 << 16).decode(errors="replace")
            return source.startswith("#!") and bool(_WRITES_A_FIXED_FILE.search(source))
        return False

    def accepts(self, data: str | bytes) -> bool:
        return self.run(data)[0] == 0

    def run(self, data: str | bytes) -> tuple[int | None, str]:
        """Its exit status, or None if it ran out of time, and the last line that it printed."""
        with tempfile.TemporaryDirectory(dir=self._folder.name, ignore_cleanup_errors=True) as folder:
            file = Path(folder, "candidate.bc" if isinstance(data, bytes) else "candidate.ll")
            file.write_bytes(data if isinstance(data, bytes) else to_bytes(data))
            with tempfile.TemporaryFile() as output:
                status = self._wait(self._start(file, output.fileno()))
                output.seek(max(0, output.seek(0, 2) - 400))
                return status, output.read().decode(errors="replace").strip().rpartition("\n")[2]

    def _start(self, file: Path, output: int) -> subprocess.Popen[bytes]:
        with self._lock:
            if self._running is None:
                raise DifftestError("the reduction has ended")
            try:
                process = subprocess.Popen(
                    [*self._command, file],
                    stdin=subprocess.DEVNULL,
                    stdout=output,
                    stderr=output,
                    env=_QUIET_CRASHES | os.environ,
                    start_new_session=True,
                )
            except OSError as error:
                raise DifftestError(f"{self.name}: cannot run it: {error.strerror}") from None
            self.runs += 1
            self._running[process] = None
        return process

    def _wait(self, process: subprocess.Popen[bytes]) -> int | None:
        # A timer, because `wait(timeout)` polls, and would add its sleeps to every run.
        limits = [self.seconds, self.deadline and self.deadline - time.monotonic()]
        seconds = min((limit for limit in limits if limit is not None), default=threading.TIMEOUT_MAX)
        timer = threading.Timer(seconds, kill_group, [process])
        timer.daemon = True
        timer.start()
        try:
            status = process.wait()
        finally:
            timer.cancel()
            kill_group(process)
            with self._lock:
                (self._running or {}).pop(process, None)
        return None if status == -signal.SIGKILL else status


def reduce_with_script(
    data: str | bytes,
    script: Script,
    llvm: Llvm,
    *,
    jobs: int = 1,
    deadline: float | None = None,
    on_progress: Callable[[str | bytes], object] = lambda data: None,
) -> str | bytes:
    """The simplest module found that `script` accepts, in the form that the script was given it.

    Raises `LlvmRefusal` if `data` is not valid IR, and `DifftestError` if the script cannot be a guide.
    """
    lock = threading.Lock()

    def verified(job: str, *arguments: object) -> Any:
        with lock:
            return llvm.call(job, *arguments)

    upgraded = llvm.normalize(data)
    _require_interesting(data, script, llvm.limits.seconds)
    if script.accepts(
        verified("difftest.oracle.embedded.core:to_bitcode", "") if isinstance(data, bytes) else ""
    ):
        raise DifftestError(f"{script.name} accepts an empty module, so it cannot tell what to keep")
    on_progress(data)
    script.deadline = deadline
    spellings = _spellings(data, lambda text: verified("difftest.oracle.embedded.core:to_bitcode", text))
    spell = next((spell for spell in spellings if script.accepts(spell(upgraded))), None)

    def interesting(candidate: Case) -> bool:
        try:
            verified("difftest.oracle.embedded.core:normalize", candidate.data)
        except (LlvmRefusal, LlvmFault):
            return False
        return script.accepts(shown(candidate))

    def shown(candidate: Case) -> str | bytes:
        return spell(candidate.data) if spell else candidate.data

    def reduced(jobs: int) -> str | bytes:
        simplified = partial(verified, "difftest.oracle.embedded.passes:simplified")
        optimise = optimise_with(simplified)
        best = minimise(
            Case("", upgraded if spell else data),
            interesting,
            opening=opening_with(simplified) if spell else (),
            extra_passes=[optimise],
            detour=optimise,
            jobs=jobs,
            deadline=deadline,
            on_progress=lambda better: on_progress(shown(better)),
        )
        return shown(best)

    if jobs > 1 and not script.shares_files:
        result = reduced(jobs)
        script.deadline = None
        if script.accepts(result):
            return result
        on_progress(data)  # Runs side by side disturbed one another: start again, one at a time.
        script.deadline = deadline
    return reduced(1)


def _require_interesting(data: str | bytes, script: Script, timeout: float) -> None:
    started = time.monotonic()
    status, last_line = script.run(data)
    if status != 0:
        said = f" and said: {last_line}" if last_line else ""
        raise DifftestError(f"the input is not interesting: {script.name} exited with {status}, not 0{said}")
    script.seconds = max(timeout, _PATIENCE * (time.monotonic() - started))


def _spellings(original: str | bytes, to_bitcode: Spelling) -> Iterator[Spelling]:
    """The forms in which a script may want a module, the likeliest first."""
    if isinstance(original, bytes):
        yield to_bitcode
    yield lambda text: text
    for major in range(MODELLED_MAJOR - 1, _OLDEST_MAJOR - 1, -1):
        yield partial(_for_older_build, major)


def _for_older_build(major: int, text: str | bytes) -> str:
    return for_major(str(text), major)
