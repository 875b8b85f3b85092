"""One LLVM under test. `Llvm()` is the one embedded in llvmlite, and `Llvm(folder)` another build's tools."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Literal, NamedTuple, Self, cast

from difftest.ir.errors import DifftestError, Unsupported
from difftest.oracle.faults import LlvmCrash, LlvmFault, LlvmHang, LlvmRefusal, verifier_refuses

MODELLED_MAJOR = 22

Product = Literal["binary", "assembly", "ir"]


@dataclass(frozen=True)
class Limits:
    seconds: float = 10
    """CPU time for one run of LLVM on a small input. Each megabyte of input adds as much again."""
    memory_bytes: int = 4 << 30

    def seconds_for(self, inputs: Iterable[object]) -> float:
        return self.seconds * (1 + sum(len(item) for item in inputs if isinstance(item, str | bytes)) / 1e6)


class Optimised(NamedTuple):
    """`before` and `after` are verified, and in LLVM 22's dialect whatever the build."""

    before: str
    after: str
    printed: str
    """The output in the build's own words."""
    log: str = ""


Route = Callable[["Llvm", str | bytes, Sequence[str]], Optimised]
"""Runs a pipeline in the embedded LLVM, given the module and options, where that cannot parse its text."""


class Llvm:
    """Its methods raise an `LlvmFault` where LLVM is at fault, `LlvmRefusal` where the input is, and
    `Unsupported` where neither is. Not for use by two threads at once."""

    has_folder: ClassVar[bool]
    reference: Llvm
    """The embedded LLVM, which is always at hand as a witness and to read modules."""

    def __new__(cls, directory: Path | None = None, limits: Limits | None = None) -> Self:
        kinds = (kind for kind in Llvm.__subclasses__() if kind.has_folder == bool(directory))
        return cast(Self, object.__new__(next(kinds)))

    def __init__(self, directory: Path | None = None, limits: Limits | None = None) -> None:
        self.directory = directory.absolute() if directory else None
        self.limits = limits or Limits()
        self._early: dict[object, tuple[Optimised | Exception, list[Any]]] = {}
        self._is_ahead = False
        self._taken: list[Any] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[object, ...]:
        """A copy starts workers of its own."""
        return Llvm, (self.directory, self.limits)

    def close(self) -> None:
        """Ends the workers. New ones start when they are next needed."""
        self.reference.close()

    def refresh(self) -> None:
        """Makes the next job of each worker run in a fresh process."""
        self._early.clear()
        self.reference.refresh()

    @cached_property
    def version(self) -> str:
        """Such as "22.1.0"; "unknown" for a wrapper script that does not say."""
        raise NotImplementedError

    @property
    def name(self) -> str:
        """Tells apart two builds of one version."""
        return f"{self.version} ({self.directory or 'embedded'})"

    @property
    def major(self) -> int:
        found = re.match(r"\d+", self.version)
        return int(found[0]) if found else MODELLED_MAJOR

    @property
    def is_modelled(self) -> bool:
        """Whether the models describe this version, so that a difference in form counts."""
        return self.major == MODELLED_MAJOR

    @property
    def has_assertions(self) -> bool:
        return self.has_option("-debug-only")

    @cached_property
    def help_text(self) -> str:
        """What `-help-hidden` prints."""
        raise NotImplementedError

    def has_option(self, option: str) -> bool:
        return option.lstrip("-").partition("=")[0] in self._options

    @cached_property
    def _options(self) -> frozenset[str]:
        return frozenset(re.findall(r"(?m)^ +--?([\w.-]+)", self.help_text))

    def lacks(self, tools: Iterable[str], back_end: str = "") -> str | None:
        """Which of these the build is without, as a reason to skip a target."""
        raise NotImplementedError

    def require_options(self, options: Sequence[str], tools: Iterable[str] = ("opt",)) -> None:
        """Raises `DifftestError` for a user's options that LLVM would refuse or ignore."""
        raise NotImplementedError

    def spelling(self, data: str | bytes) -> str | bytes:
        """The module as it is given to this build."""
        return data

    def optimise(
        self, data: str | bytes, passes: str, options: Sequence[str] = (), route: Route | None = None
    ) -> Optimised:
        """As `opt -passes=...`."""
        key = data, passes, tuple(options)
        if self._is_ahead:
            with self.hurried() as taken:
                try:
                    self._early[key] = self._optimise_valid(data, passes, options, route), taken
                except (LlvmFault, LlvmRefusal, Unsupported) as error:
                    self._early[key] = error, taken
            outcome = self._early[key][0]
        elif self._taken is not None and key in self._early:
            outcome, taken = self._early.pop(key)
            self._taken += taken
        else:
            outcome = self._optimise_valid(data, passes, options, route)
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def _optimise_valid(
        self, data: str | bytes, passes: str, options: Sequence[str], route: Route | None
    ) -> Optimised:
        try:
            return self._optimise(data, passes, options, route)
        except LlvmCrash:
            self.validated(data)
            raise

    def _optimise(
        self, data: str | bytes, passes: str, options: Sequence[str], route: Route | None
    ) -> Optimised:
        raise NotImplementedError

    def compile(
        self, text: str, wanted: Product, level: int, options: Sequence[str], limits: Sequence[str], job: str
    ) -> Any:
        """As `llc`, within `limits` such as `-stop-after=...`. The embedded LLVM calls `job` for it."""
        raise NotImplementedError

    def disassemble(self, data: str | bytes, options: Sequence[str] = ()) -> str:
        """The text of bitcode, or text as the build's own parser takes it. Any input may be refused."""
        raise NotImplementedError

    def assemble(self, module: str | bytes, options: Sequence[str] = ()) -> tuple[bytes, str]:
        """A valid module as the build writes it, and as it prints it."""
        raise NotImplementedError

    def normalize(self, data: str | bytes) -> str:
        """Text or bitcode as the embedded LLVM reads, upgrades, verifies and prints it."""
        with verifier_refuses():
            return str(self.call("difftest.oracle.embedded.core:normalize", data))

    def validated(self, data: str | bytes) -> str:
        """`normalize`, for what does not test the reader. That may die while it refuses a module."""
        try:
            return self.normalize(data)
        except LlvmCrash:
            raise Unsupported(f"a module that LLVM {MODELLED_MAJOR} does not read") from None

    def to_bitcode(self, data: str | bytes, options: Sequence[str] = ()) -> bytes:
        """As the embedded LLVM writes it."""
        with verifier_refuses():
            return bytes(self.call("difftest.oracle.embedded.core:to_bitcode", data, options=options))

    def call(self, job: str, *arguments: object, options: Iterable[str] = (), fresh: bool = False) -> Any:
        """Runs `module:function` next to the embedded LLVM, in a worker that has `options` set.

        Options are process-wide, so a change of them costs a fork, as `fresh` does.
        """
        return self.reference.call(job, *arguments, options=options, fresh=fresh)

    def ahead(self, actions: Iterable[Callable[[], object]]) -> None:
        """Runs calls of `optimise` now, and keeps each outcome for when the same call is made again.

        LLVM and Python both run much faster when they do not keep evicting each other from the cache.
        """
        self._early.clear()
        self._is_ahead = True
        try:
            for action in actions:
                try:
                    action()
                except LlvmHang:  # The campaign may not want to wait for more of them.
                    return
                except (LlvmFault, LlvmRefusal, Unsupported, DifftestError):
                    continue
        finally:
            self._is_ahead = False

    @contextmanager
    def hurried(self) -> Iterator[list[Any]]:
        """Only within this may a build take shortcuts past its tools. It lists them, for `confirm`."""
        outer, self._taken = self._taken, []
        try:
            yield self._taken
        finally:
            self._taken = outer

    def take_counts(self) -> Mapping[int, int]:
        """How often LLVM has passed each place that it counts, since this was last called.

        The embedded LLVM counts its statistics, and a build with SanitizerCoverage its edges.
        """
        raise NotImplementedError

    def confirm(self, taken: Sequence[Any]) -> bool:
        """Whether the tools themselves give what the shortcuts gave. If not, none is taken again."""
        return True
