"""Cheaper ways to what another build's tools would print, and the audits that keep them honest.

See "Speed on another build" in docs/architecture.md.
"""

from __future__ import annotations

import os
import re
import subprocess
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from difftest.ir.errors import DifftestError
from difftest.ir.spelling import to_bytes
from difftest.oracle.faults import LlvmFault, LlvmRefusal
from difftest.oracle.forking import HeldTool, counts_edges, is_program
from difftest.oracle.llvm import Limits
from difftest.oracle.protocol import Answer, Request
from difftest.oracle.tools import ToolOutput, quick_environment, run_tool
from difftest.oracle.worker import Worker, WorkerLost

_JOBS = "difftest.oracle.embedded.shared_library"
_RUNS_BEFORE_SHORTCUTS = 8
"""Setting them up costs about as much."""
_RUNS_PER_AUDIT = 200
_LIBRARY_HASTE = 10
"""A slow case is left to the tool, whose time alone counts."""
_MOST_BYTES_OF_A_DRIVER = 50 << 20
_OPTS_OVERVIEW = b"modular optimizer and analysis printer"
_PIPELINE = re.compile(r"-passes=(?!.*(?:default|lto[\w-]*)<)(.+)")
"""Not the whole pipelines, to which an extension that is linked into `opt` may add passes."""
_WORD = re.compile(r"[A-Za-z][\w-]+")


class Run(NamedTuple):
    tool: str
    arguments: Sequence[str]
    data: bytes
    stdout: bytes | None
    """None for a refusal."""


class Shortcuts:
    def __init__(self, directory: Path, limits: Limits) -> None:
        self._directory, self._limits = directory, limits
        self._library: dict[str, Worker | None] = {}
        self._held: dict[str, HeldTool | None] = {}
        self._audited: set[str] = set()
        self._runs = 0
        self._is_trusted = True

    def close(self) -> None:
        for each in filter(None, [*self._library.values(), *self._held.values()]):
            each.close()
        self._library.clear()
        self._held.clear()

    def run(self, tool: str, arguments: Sequence[str], data: str | bytes, taken: list[Run]) -> ToolOutput:
        """As `run_tool`. A run that the tool itself has not made is added to `taken`."""
        path, data = self._directory / tool, to_bytes(data) if isinstance(data, str) else data
        self._runs += 1
        if not self._is_trusted or self._runs <= _RUNS_BEFORE_SHORTCUTS:
            return run_tool(path, arguments, data, self._limits)
        if not (output := self._by_library(tool, arguments, data)):
            if not (held := self._held_tool(tool)):
                return run_tool(path, arguments, data, self._limits)
            try:
                output = run_tool(path, arguments, data, self._limits, held)
            except LlvmRefusal:
                taken.append(Run(tool, arguments, data, None))
                raise
        run, words = Run(tool, arguments, data, output.stdout), {tool, *_WORD.findall(" ".join(arguments))}
        if self._runs % _RUNS_PER_AUDIT and words <= self._audited:
            taken.append(run)
            return output
        self._audited |= words
        return output if self.confirm([run]) else run_tool(path, arguments, data, self._limits)

    def take_counts(self) -> dict[int, int]:
        return {edge: count for held in self._held.values() if held for edge, count in held.take_edges()}

    def confirm(self, runs: Iterable[Run]) -> bool:
        """Whether the tools, started for each alone, do the same. If not, no shortcut is taken again."""
        self._is_trusted = self._is_trusted and all(map(self._is_repeated, runs))
        return self._is_trusted

    def _is_repeated(self, run: Run) -> bool:
        try:
            output = run_tool(self._directory / run.tool, run.arguments, run.data, self._limits)
        except LlvmRefusal:
            return run.stdout is None
        except LlvmFault:
            return False
        return output.stdout == run.stdout

    def _held_tool(self, tool: str) -> HeldTool | None:
        if tool not in self._held or ((held := self._held[tool]) and not held.close.alive):
            self._held[tool] = None
            with suppress(WorkerLost, OSError):
                self._held[tool] = HeldTool(self._directory / tool, quick_environment())
        return self._held[tool]

    def _by_library(self, tool: str, arguments: Sequence[str], data: bytes) -> ToolOutput | None:
        """Options are for the tool: some are its own, and the others last as long as a process."""
        is_plain = tool == "opt" and len(arguments) == 2 and arguments[0] == "-S"
        if not (pipeline := is_plain and _PIPELINE.fullmatch(arguments[1])):
            return None
        if tool not in self._library or ((worker := self._library[tool]) and not worker.close.alive):
            self._library[tool] = _worker_with_library_of(self._directory / tool, self._limits)
        if worker := self._library[tool]:
            seconds = self._limits.seconds_for([data]) / _LIBRARY_HASTE
            with suppress(WorkerLost):
                match worker.ask(Request(f"{_JOBS}:run", (data, pipeline[1]), (), seconds)):
                    case Answer((bytes(stdout), str(stderr)), None):
                        return ToolOutput(stdout, stderr)
        return None


def _libraries_of(opt: Path) -> set[str]:
    """Those that the loader gives it, if it is LLVM's own thin driver and nothing is put between them."""
    if not is_program(opt) or os.environ.get("LD_PRELOAD") or os.environ.get("LD_AUDIT"):
        return set()
    if opt.stat().st_size > _MOST_BYTES_OF_A_DRIVER or _OPTS_OVERVIEW not in opt.read_bytes():
        return set()
    environment = {**os.environ, "LD_TRACE_LOADED_OBJECTS": "1"}
    listed = subprocess.run([opt, "--version"], env=environment, capture_output=True, check=False).stdout
    return set(map(os.path.realpath, re.findall(r"(?m)^\t(?:\S+ => )?(/.*) \(0x", os.fsdecode(listed))))


def _stems(files: Iterable[str]) -> set[str]:
    """Python may have brought its own copy of a library, such as zlib."""
    return {Path(file).name.partition(".")[0] for file in files}


def _worker_with_library_of(opt: Path, limits: Limits) -> Worker | None:
    """Only if that very file runs pipelines, and brings with it every other library that `opt` has."""
    with suppress(OSError, WorkerLost, DifftestError):
        libraries = _libraries_of(opt)
        if len(named := [each for each in libraries if re.match(r"libLLVM[-.]", Path(each).name)]) == 1:
            if counts_edges(Path(named[0])):  # Only a fork reports them.
                return None
            worker = Worker(limits.memory_bytes, named[0])
            match worker.ask(Request(f"{_JOBS}:loaded_files", (), (), limits.seconds)):
                case Answer((home, set(files)), None) if home == named[0] and _stems(libraries) <= _stems(
                    files
                ):
                    return worker
            worker.close()
    return None
