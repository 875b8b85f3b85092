"""LLVM's bitcode reader, and a form of module text in which equal modules are equal strings."""

from __future__ import annotations

import re

from difftest.oracle.embedded.core import loaded, printed, take_stderr
from difftest.oracle.faults import LlvmRefusal

_ATTACHMENT = re.compile(r" (![-a-zA-Z$._\\][-\w$.\\]*) !\d", re.ASCII)
_COMMENT = re.compile(r"(?m)^;.*\n| +; (preds = .*|No predecessors!)$")
# A reader gives these names to what it makes of a constant expression that LLVM no longer has.
_INVENTED_NAME = re.compile(r"(?m)(?:^|(?<=%))(phi\.)?constexpr[\w.]*")


def read(data: str | bytes) -> str:
    """The text of the module. Debug info that fails the verifier is refused, not silently dropped."""
    with loaded(data) as module:
        _refuse_if_stripped()
        return printed(module)


def canonical(text: str) -> str:
    """`text` as LLVM prints it, less what is no part of a module: comments, and names that a reader invents.

    Parsing also renumbers everything and upgrades calls of old intrinsics.
    """
    # Attachments print in the order that their kinds were first met, so meet them in a fixed order.
    kinds = "".join(f", {kind} !{{}}" for kind in sorted(set(_ATTACHMENT.findall(text))))
    with loaded(text, primer=f"@kinds = external global i8{kinds}") as module:
        _refuse_if_stripped()
        result = _COMMENT.sub("", printed(module))
    return re.sub(r"(?ms)^define .*?^}", lambda function: _renamed(function[0]), result)


def _renamed(function: str) -> str:
    numbers: dict[str, int] = {}
    return _INVENTED_NAME.sub(lambda name: f"constexpr.{numbers.setdefault(name[0], len(numbers))}", function)


def _refuse_if_stripped() -> None:
    if "ignoring invalid debug info" in (complaint := take_stderr()):
        raise LlvmRefusal(complaint.strip())
