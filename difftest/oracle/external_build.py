"""Another build of LLVM: a folder of tools, any of which may be a wrapper script.

The embedded LLVM says whether a module is valid. If it is, a build that fails on it has a fault, unless the
module holds something that is known to be newer than the build.
"""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from difftest.ir.errors import DifftestError, Unsupported
from difftest.ir.skimming import declared, redeclared
from difftest.ir.spelling import to_text
from difftest.oracle import dialect
from difftest.oracle.faults import LlvmCrash, LlvmFault, LlvmInvalidOutput, LlvmRefusal, verifier_refuses
from difftest.oracle.llvm import MODELLED_MAJOR, Limits, Llvm, Optimised, Product, Route
from difftest.oracle.novelties import novelty
from difftest.oracle.shortcuts import Run, Shortcuts
from difftest.oracle.signatures import REFUSED_PROCESSOR, refusal_fault, refused_request, verifier_signature
from difftest.oracle.tools import ToolOutput, run_tool

TOOLS = ("opt", "llc", "llvm-dis")
_SECONDS_FOR_A_QUESTION = 2
_STDIN_NAME = re.compile(r'(?m)^source_filename = "<stdin>"\n')
_BAD_OPTION = re.compile(r"Unknown command line argument '-*([^'=]*)|for the -+(\S+) option: ")
_NO_BACK_END = re.compile(
    r"unrecognized architecture|unable to get target|No available targets|invalid target"
)


class ExternalBuild(Llvm):
    has_folder = True
    directory: Path

    def __init__(self, directory: Path, limits: Limits | None = None) -> None:
        if not any((directory / tool).is_file() for tool in TOOLS):
            raise DifftestError(f"{directory}: holds none of {', '.join(TOOLS)}")
        super().__init__(directory, limits)
        self.reference = Llvm(None, self.limits)
        self._shortcuts = Shortcuts(self.directory, self.limits)

    def close(self) -> None:
        self._shortcuts.close()
        super().close()

    def take_counts(self) -> Mapping[int, int]:
        return self._shortcuts.take_counts()

    def confirm(self, taken: Sequence[Run]) -> bool:
        if not taken or self._shortcuts.confirm(taken):
            return True
        self._early.clear()
        return False

    def __reduce__(self) -> tuple[object, ...]:
        return *super().__reduce__(), {"_banner": self._banner}

    def _asked(self, tool: str, question: str) -> str:
        """Empty if the tool does not answer. Whether it works at all is for the cases to show."""
        with suppress(DifftestError, LlvmRefusal, LlvmFault):
            limits = replace(self.limits, seconds=min(self.limits.seconds, _SECONDS_FOR_A_QUESTION))
            return to_text(run_tool(self.directory / tool, [question], b"", limits).stdout)
        return ""

    @cached_property
    def _banner(self) -> str:
        """Only llc's lists the back ends."""
        answers = (self._asked(tool, "--version") for tool in TOOLS[:2])
        return "".join(answers) or self._asked(TOOLS[2], "--version")

    @cached_property
    def version(self) -> str:
        found = re.search(r"LLVM version (\d[\w.]*)", self._banner)
        return found[1] if found else "unknown"

    @cached_property
    def help_text(self) -> str:
        return self._asked("opt" if (self.directory / "opt").exists() else "llc", "--help-hidden")

    def lacks(self, tools: Iterable[str], back_end: str = "") -> str | None:
        if missing := [tool for tool in tools if not (self.directory / tool).is_file()]:
            return f"this build has no {' or '.join(missing)}"
        back_ends = self._banner.partition("Registered Targets:")[2]
        if back_end and back_ends and not re.search(rf"(?m)^ +{back_end} +- ", back_ends):
            return f"this build has no {back_end} back end"
        return None

    def require_options(self, options: Sequence[str], tools: Iterable[str] = ("opt",)) -> None:
        if stray := next((option for option in options if not option.startswith("-")), None):
            raise DifftestError(f"--llvm-option={stray}: LLVM's options start with '-'")
        for tool in tools if options else ():
            usual = ["-passes=verify", "-S"] if tool == "opt" else ["-o", "-"]
            empty = self.to_bitcode("") if tool == "llvm-dis" else ""
            complaint = self._complaint(tool, empty, *usual, *options)
            if complaint and complaint != self._complaint(tool, empty, *usual):
                said = complaint.splitlines()[0].partition("  Try: ")[0]
                raise DifftestError(f"{self.directory / tool} refuses {' '.join(options)}: {said}")

    def spelling(self, data: str | bytes) -> str | bytes:
        return dialect.for_major(data, self.major) if isinstance(data, str) else data

    def _optimise(
        self, data: str | bytes, passes: str, options: Sequence[str], route: Route | None
    ) -> Optimised:
        try:
            sent, output = self._given_valid("opt", ["-S", f"-passes={passes}", *options], data)
        except LlvmCrash as crash:
            refused = refused_request(crash)
            if refused and self.major < MODELLED_MAJOR and REFUSED_PROCESSOR.search(crash.detail):
                raise refused from None
            if refused:  # Whether the request is contradictory is not for this build to say.
                with suppress(LlvmFault):
                    self.reference.optimise(data, passes, self._shared(options), route)
            raise
        printed = _STDIN_NAME.sub("", to_text(output.stdout))
        try:
            before = self.normalize(sent)
        except (LlvmRefusal, LlvmCrash):  # That is the embedded LLVM's crash, and not this build's.
            raise Unsupported(f"a module that LLVM {MODELLED_MAJOR} does not read") from None
        after = self._upgraded(printed)
        if declared("datalayout", before) != declared("datalayout", printed) and "define " in printed:
            # Builds infer and upgrade data layouts differently, and default alignments follow from them.
            as_read = self._given_valid("opt", ["-S", "-passes=verify", *options], sent)[1]
            before = self._upgraded(to_text(as_read.stdout))
        return Optimised(before, after, printed, output.stderr)

    def _shared(self, options: Sequence[str]) -> list[str]:
        return list(filter(self.reference.has_option, options))

    def compile(
        self, text: str, wanted: Product, level: int, options: Sequence[str], limits: Sequence[str], job: str
    ) -> Any:
        arguments = [f"-O{level}", *["-filetype=obj"] * (wanted == "binary"), *limits, *options, "-o", "-"]
        output = self._given_valid("llc", arguments, text)[1].stdout
        if wanted != "ir":
            return output if wanted == "binary" else to_text(output)
        # llc writes MIR, a YAML stream whose first document is the IR, indented.
        document = to_text(output).partition("\n...\n")[0]
        return textwrap.dedent(document.partition("--- |\n")[2]) + "\n"

    def disassemble(self, data: str | bytes, options: Sequence[str] = ()) -> str:
        tool, arguments = ("llvm-dis", ["-o", "-"]) if isinstance(data, bytes) else ("opt", ["-S"])
        with verifier_refuses():
            output = self._run(tool, [*arguments, *options], self.spelling(data))
        if "ignoring invalid debug info" in output.stderr:
            raise LlvmRefusal(output.stderr.strip())
        return to_text(output.stdout)

    def assemble(self, module: str | bytes, options: Sequence[str] = ()) -> tuple[bytes, str]:
        sent, printed = self._given_valid("opt", ["-S", *options], module)
        return self._given_valid("opt", ["-o", "-", *options], sent)[1].stdout, to_text(printed.stdout)

    def _run(self, tool: str, arguments: Sequence[str], data: str | bytes) -> ToolOutput:
        try:
            if self._taken is None:
                output = run_tool(self.directory / tool, arguments, data, self.limits)
            else:
                output = self._shortcuts.run(tool, arguments, data, self._taken)
        except LlvmRefusal as refusal:
            bad = _BAD_OPTION.search(str(refusal))
            if bad and (name := bad[1] or bad[2]) not in ("passes", "S", "o", "filetype"):
                raise Unsupported(f"this build does not take the option -{name}") from None
            if "may not occur within a group" in str(refusal):  # how an unknown `-o...` is taken
                raise Unsupported("this build does not take one of the options") from None
            if "<inline asm>:" in str(refusal):
                raise Unsupported("inline assembly that is not valid for the triple") from None
            if _NO_BACK_END.search(str(refusal)):
                raise Unsupported("a triple that this build has no back end for") from None
            raise
        if not output.stdout.strip():
            raise LlvmInvalidOutput(f"{tool} prints nothing", f"{tool} ended well, with no output.")
        return output

    def _given_valid(
        self, tool: str, arguments: Sequence[str], data: str | bytes
    ) -> tuple[str | bytes, ToolOutput]:
        """What was sent and what came back: the input as it is, or failing that, upgraded first."""
        sent = self.spelling(data)
        try:
            return sent, self._run(tool, arguments, sent)
        except (LlvmRefusal, LlvmFault) as error:
            failure = error
        upgraded = self.spelling(self.normalize(data))  # This refuses a module that is not valid.
        if isinstance(failure, LlvmRefusal):
            try:
                return upgraded, self._run(tool, arguments, upgraded)
            except (LlvmRefusal, LlvmFault) as error:
                failure = error
        construct = novelty(str(upgraded), self.major)
        if construct and (isinstance(failure, LlvmRefusal) or self._cannot_read(tool, upgraded)):
            raise Unsupported(f"{construct}, which LLVM {self.major} does not have")
        raise refusal_fault(tool, str(failure)) if isinstance(failure, LlvmRefusal) else failure

    def _cannot_read(self, tool: str, data: str | bytes) -> bool:
        return tool == "opt" and bool(self._complaint(tool, data, "-S", "-passes=verify"))

    def _complaint(self, tool: str, data: str | bytes, *arguments: str) -> str | None:
        try:
            run_tool(self.directory / tool, arguments, data, self.limits)
        except LlvmRefusal as refusal:
            return str(refusal)
        except LlvmFault as fault:
            return fault.signature
        return None

    def _upgraded(self, output: str) -> str:
        """The build's text in the embedded LLVM's dialect, under the data layout that the build used."""
        try:
            text = self.normalize(dialect.without_intrinsic_attributes(output))
        except (LlvmRefusal, LlvmCrash) as refusal:  # The crash is the embedded LLVM's.
            if self._cannot_read("opt", output):
                raise LlvmInvalidOutput(verifier_signature(str(refusal)), str(refusal)) from None
            raise Unsupported(f"output that LLVM {MODELLED_MAJOR} does not read") from None
        layout = declared("datalayout", output)
        return text if declared("datalayout", text) == layout else redeclared("datalayout", text, layout)
