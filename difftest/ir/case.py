"""A test case: what a generator makes and a check judges."""

from collections.abc import Mapping
from dataclasses import dataclass, field

BITCODE_MAGICS = (b"BC\xc0\xde", b"\xde\xc0\x17\x0b")
"""Of raw and of wrapped bitcode."""


@dataclass(frozen=True)
class Case:
    """One input for one target, with all that is needed to judge it again."""

    target: str
    data: str | bytes
    """IR text, or bitcode."""
    llvm_options: tuple[str, ...] = ()
    """LLVM's own command-line flags, such as `-force-vector-width=4`."""
    settings: Mapping[str, str] = field(default_factory=dict)
    """Choices that belong to the target's check, such as SROA's mode."""
    expected: str | None = None
    """For generated bitcode, the text of the module that was encoded."""

    @property
    def suffix(self) -> str:
        return ".bc" if isinstance(self.data, bytes) else ".ll"
