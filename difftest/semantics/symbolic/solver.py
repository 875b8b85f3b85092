"""Asking Bitwuzla. It runs in a process of its own, so that its death costs one answer."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import threading
import weakref
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Final

from difftest.semantics.symbolic import smtlib
from difftest.semantics.symbolic.smtlib import Query
from difftest.semantics.symbolic.terms import FALSE, TRUE, Term
from difftest.semantics.symbolic.values import Unproved

MEMORY: Final = 2 << 30
SAFETY_SECONDS: Final = 30
"""Of CPU, for a solver that has stopped counting its steps."""
_MAX_WEIGHT: Final = 150_000
_WEIGHT_OF_A_STEP: Final = 4000
"""A step takes longer in a larger formula, so there it counts for more."""
_PART_FOR_QUANTIFIERS: Final = 5
"""Such a question is answered soon or never, and each round of it is slower than the last."""
_local = threading.local()


@cache
def is_installed() -> bool:
    return find_spec("bitwuzla") is not None


def _stop(process: subprocess.Popen[str], owner: int) -> None:
    if os.getpid() == owner:  # A forked child must leave its parent's solver alone.
        process.kill()
        with suppress(OSError), process:
            pass


class _Server:
    def __init__(self) -> None:
        self.owner = os.getpid()
        self.process = subprocess.Popen(
            [sys.executable, "-P", str(Path(__file__).with_name("server.py")), str(MEMORY)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
        )
        self.close = weakref.finalize(self, _stop, self.process, self.owner)

    def ask(self, request: dict[str, Any]) -> Any:
        assert self.process.stdin and self.process.stdout
        try:
            print(json.dumps(request), file=self.process.stdin, flush=True)
            return json.loads(self.process.stdout.readline())
        except BaseException:  # Even after an interrupt, the next question must not get this one's answer.
            self.close()
            raise


def _server() -> _Server:
    server: _Server | None = getattr(_local, "server", None)
    if server is None or server.owner != os.getpid() or server.process.poll() is not None:
        server = _local.server = _Server()
    return server


class Solver:
    """All its answers come out of one allowance of steps."""

    def __init__(self, steps: int) -> None:
        self.steps = steps
        self._impossible: set[str] = set()
        """The lanes of a vector often put one and the same question."""

    def solve(self, query: Query, wanted: Sequence[Term] = ()) -> dict[Term, int] | None:
        """The values of the `wanted` terms in a solution, or None if there is none. Raises `Unproved`."""
        if FALSE in (query.formula, query.body):
            return None
        if query == Query(TRUE) and not wanted:
            return {}
        script = smtlib.write(query, wanted)
        if script.text in self._impossible:
            return None
        if script.weight > _MAX_WEIGHT:
            raise Unproved("the formula is too large")
        price = 1 + script.weight / _WEIGHT_OF_A_STEP
        steps = self.steps // _PART_FOR_QUANTIFIERS if query.prefix else self.steps
        limits = {"steps": steps, "price": price, "seconds": SAFETY_SECONDS}
        try:
            reply = _server().ask({"text": script.text, "wanted": script.wanted, **limits})
        except (OSError, ValueError):
            raise Unproved("the solver died, or ran out of memory or time") from None
        self.steps -= reply["steps"]
        if reply["status"] == "unsat":
            self._impossible.add(script.text)
            return None
        if reply["status"] != "sat":
            raise Unproved("the solver reached its limit")
        return {term: int(value, 16) for term, value in zip(wanted, reply["values"], strict=True)}
