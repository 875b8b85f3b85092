"""Small faults planted in the models, to prove that a campaign would notice them.

Each module here is named after a target and lists its `FAULTS`.
"""

import __future__

import inspect
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from types import CodeType
from typing import Any


@dataclass(frozen=True)
class Fault:
    """`function` (or a method, or a property) with the source text `old`, which occurs once, made `new`."""

    name: str
    function: Any
    old: str
    new: str

    @contextmanager
    def planted(self) -> Iterator[None]:
        """Swaps the function's code, so tables and imports that already hold the function see the fault."""
        function = inspect.unwrap(getattr(self.function, "fget", self.function))
        function = getattr(function, "__func__", function)
        sound = function.__code__
        source = inspect.getsource(function)
        if source.count(self.old) != 1:
            raise ValueError(f"{self.name}: {self.old!r} must occur exactly once in {function.__qualname__}")
        function.__code__ = _compiled(source.replace(self.old, self.new), sound)
        try:
            yield
        finally:
            function.__code__ = sound


@cache
def _compiled(source: str, original: CodeType) -> CodeType:
    # The enclosing function gives the new code the same free variables, such as the cell behind super().
    wrapped = f"def scope({', '.join(original.co_freevars)}):\n" + textwrap.indent(source, "    ")
    code = compile(wrapped, original.co_filename, "exec", __future__.annotations.compiler_flag)
    for name in ("scope", original.co_name):
        code = next(part for part in code.co_consts if isinstance(part, CodeType) and part.co_name == name)
    return code
