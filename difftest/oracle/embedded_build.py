"""The LLVM in llvmlite, reached through workers."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from difftest.ir.errors import DifftestError
from difftest.oracle.faults import LlvmCrash, LlvmFault, LlvmInvalidOutput, verifier_refuses
from difftest.oracle.llvm import Limits, Llvm, Optimised, Product, Route
from difftest.oracle.protocol import Answer, Death, Request
from difftest.oracle.signatures import refused_request
from difftest.oracle.worker import Worker, confirmed


class EmbeddedBuild(Llvm):
    has_folder = False
    is_modelled = has_assertions = True

    def __init__(self, directory: Path | None = None, limits: Limits | None = None) -> None:
        super().__init__(directory, limits)
        self.reference = self
        self._is_counting = False
        self._counts: Counter[int] = Counter()
        self._workers: dict[str, Worker] = {}

    def close(self) -> None:
        while self._workers:
            self._workers.popitem()[1].close()

    def refresh(self) -> None:
        self._early.clear()
        for worker in self._workers.values():
            worker.is_stale = True

    def take_counts(self) -> Mapping[int, int]:
        counts, self._counts, self._is_counting = self._counts, Counter(), True
        return counts

    @cached_property
    def version(self) -> str:
        return str(self.call("difftest.oracle.embedded.core:version"))

    @cached_property
    def help_text(self) -> str:
        return str(self.call("difftest.oracle.embedded.core:help_text"))

    def lacks(self, tools: Iterable[str], back_end: str = "") -> str | None:
        return None

    def require_options(self, options: Sequence[str], tools: Iterable[str] = ("opt",)) -> None:
        for option in options:
            if not option.startswith("-") or not self.has_option(option):
                raise DifftestError(f"--llvm-option={option}: the embedded LLVM has no such option")
            if complaint := self.call("difftest.oracle.embedded.core:option_complaint", option):
                raise DifftestError(f"--llvm-option={option}: {complaint}")

    def _optimise(
        self, data: str | bytes, passes: str, options: Sequence[str], route: Route | None
    ) -> Optimised:
        try:
            if route:
                return route(self, data, options)
            before, after, log = self.call(
                "difftest.oracle.embedded.pipelines:run", data, passes, options=options
            )
            return Optimised(before, after, after, log)
        except LlvmInvalidOutput:
            self.normalize(data)  # Refuses if it was the input that the verifier did not like.
            raise
        except LlvmCrash as crash:
            raise refused_request(crash) or crash from None

    def compile(
        self, text: str, wanted: Product, level: int, options: Sequence[str], limits: Sequence[str], job: str
    ) -> Any:
        # A back end's last passes may keep a static table from one module to the next.
        return self.call(job, text, level, limits, wanted, options=options, fresh=wanted != "ir")

    def disassemble(self, data: str | bytes, options: Sequence[str] = ()) -> str:
        with verifier_refuses():
            return str(self.call("difftest.oracle.embedded.core:read", data, options=options))

    def assemble(self, module: str | bytes, options: Sequence[str] = ()) -> tuple[bytes, str]:
        return self.to_bitcode(module, options), self.normalize(module)

    def call(self, job: str, *arguments: object, options: Iterable[str] = (), fresh: bool = False) -> Any:
        request = Request(
            job, arguments, tuple(options), self.limits.seconds_for(arguments), self._is_counting
        )
        answer = self._ask(request, fresh=fresh)
        if answer.counts:
            self._counts.update(answer.counts)
        if answer.error:
            raise answer.error
        return answer.value

    def _ask(self, request: Request, *, fresh: bool = False) -> Answer:
        lane = request.job if request.options else ""  # so that jobs with options do not evict others

        def attempt(_is_repeat: bool) -> Answer | Death:
            if lane not in self._workers or not self._workers[lane].close.alive:
                self._workers[lane] = Worker(self.limits.memory_bytes)
            return self._workers[lane].ask(request, fresh=fresh)

        try:
            return confirmed(attempt, fresh)
        except LlvmFault as fault:
            return Answer(None, fault)
