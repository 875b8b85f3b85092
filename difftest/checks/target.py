"""What a part of LLVM must provide to be tested."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from difftest.checks.result import Result
from difftest.ir.case import Case
from difftest.ir.choices import Choices
from difftest.oracle import Llvm


@dataclass(frozen=True)
class Target:
    name: str
    check: Callable[[Case, Llvm], Result]
    """Runs both sides and compares. It may let `LlvmFault` and `Unsupported` escape: see `checks.judge`."""
    command: Callable[[Case], list[str]]
    """LLVM's own command line for the case, with `%s` for the file: `["opt", "-passes=sroa", "-S", "%s"]`."""
    applies: Callable[[Case], bool]
    """Whether `check` with no `--target`, and `run --mutate`, try a user's file on this target."""
    plain_settings: tuple[Mapping[str, str], ...] = ({},)
    """The settings that the reducer tries in place of a case's own, the plainest first."""
    vary: Callable[[Case, Choices], Case] = lambda case, _: case
    """Gives a mutant of a user's file the settings and options that a generator would have chosen."""
    prepare: Callable[[Sequence[Case], Llvm], None] = lambda _cases, _llvm: None
    """Sees the cases that a campaign is about to check, to do what is faster for several at once."""
