"""The ways in which LLVM can fail to give an answer."""

from collections.abc import Iterator
from contextlib import contextmanager


class LlvmRefusal(Exception):
    """LLVM declined the input with an ordinary error. The message is LLVM's."""


class LlvmFault(Exception):
    """LLVM went wrong. `signature` names the fault, and `detail` holds what LLVM said."""

    def __init__(self, signature: str, detail: str = "") -> None:
        super().__init__(signature, detail)
        self.signature = signature
        self.detail = detail


class LlvmCrash(LlvmFault):
    """An assertion, a signal or a fatal error."""

    log = ""
    """The end of what LLVM wrote, with what came before the fatal message."""


class LlvmHang(LlvmFault):
    """Over the time or memory limit, twice."""


class LlvmInvalidOutput(LlvmFault):
    """The input passed the verifier and the output does not."""


@contextmanager
def verifier_refuses() -> Iterator[None]:
    """When a module has debug info the reader itself runs the verifier, and aborts if that complains."""
    try:
        yield
    except LlvmInvalidOutput as broken:
        raise LlvmRefusal(broken.detail) from None
