"""From a seed to cases. Case `index` of a target depends on the seed, the target and `index` alone."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from difftest.campaign.bench import Bench
from difftest.checks.registry import installed, load, target_named
from difftest.checks.wrong_code.entities import Entities
from difftest.ir import InputError, Module, parse_module, print_module
from difftest.ir.case import Case
from difftest.ir.choices import Choices, SeedChoices
from difftest.ir.errors import DifftestError
from difftest.oracle import Llvm, LlvmFault, LlvmRefusal
from difftest.store.files import ir_files
from difftest.store.reproducer import load_reproducer, without_header

T = TypeVar("T")

GENERATORS = "difftest.generators"
MALFORMED = "difftest.malformed"
MUTATORS = "difftest.mutators"

_MANY_FUNCTIONS = 8

MALFORMED_EVERY = 4
"""Where a target has a generator of malformed input, one case in this many comes from it."""


@cache
def plugins(group: str, target: str | None = None) -> list[Callable[..., Any]]:
    """The entry points named `<target>` or `<target>.<anything>`, in order of name."""
    return [
        load(point) for name, point in installed(group).items() if target in (None, name.partition(".")[0])
    ]


def drawn(options: Sequence[T], choices: Choices) -> T:
    """Where there is only one, no choice is spent."""
    return choices.pick(options) if len(options) > 1 else options[0]


def generate(target: str, choices: Choices, *, malformed: bool = False) -> Case:
    generators = plugins(MALFORMED if malformed else GENERATORS, target)
    if not generators:
        raise DifftestError(f"no generator of {'malformed ' * malformed}{target} input is installed")
    case: Case = drawn(generators, choices)(choices)
    return case


def is_malformed_turn(target: str, number: int) -> bool:
    return number % MALFORMED_EVERY == MALFORMED_EVERY - 1 and bool(plugins(MALFORMED, target))


class Parents(NamedTuple):
    """The file to mutate, and another to splice from."""

    original: Case
    donor: str | bytes


class MutationSources:
    """A user's files, sorted by the targets that they suit."""

    def __init__(self, paths: Sequence[str], targets: Sequence[str], bench: Bench | None = None) -> None:
        self.files: list[Path] = []
        self.left_out: list[InputError] = []
        """Why, for each file in a folder that cannot be read. LLVM's own tests have some."""
        self.suited: dict[str, list[Path]] = {target: [] for target in targets}
        for file in ir_files(named := [*map(Path, paths)]):
            try:
                case = load_reproducer(file).case
            except InputError as error:
                if file in named:
                    raise
                self.left_out.append(error)
                continue
            self.files.append(file)
            if bench and case.target in targets:
                bench.vet(case, str(file))
            for target in targets:
                if case.target == target or (not case.target and target_named(target).applies(case)):
                    self.suited[target].append(file)
        if self.left_out and not self.files:
            raise self.left_out[0]

    def parents(self, seed: int, target: str, index: int) -> Parents:
        """Read here and sent with the batch, so that a remote worker needs no file."""
        choices, files = SeedChoices(seed, target, index, "parents"), self.suited[target] or self.files
        original, donor = (without_header(load_reproducer(choices.pick(files)).case) for _ in range(2))
        return Parents(original if original.target == target else Case(target, original.data), donor.data)


def _excerpt(data: str | bytes, choices: Choices, llvm: Llvm) -> Module | None:
    """Of a long file only one function and its callers are read, if they make a module alone."""
    attempts = [data]
    if (
        isinstance(data, str)
        and data.count("\ndefine ") > _MANY_FUNCTIONS
        and (whole := Entities(data)).functions
    ):
        attempts.insert(0, whole.module_of(whole.users_of(choices.pick(whole.functions))))
    for attempt in attempts:
        with suppress(LlvmRefusal, LlvmFault, InputError):
            return parse_module(llvm.normalize(attempt))
    return None


def mutant(parents: Parents, choices: Choices, llvm: Llvm) -> Case:
    """A file that cannot be read is left as it is, for the check to give it a verdict."""
    original = target_named(parents.original.target).inherited(parents.original, choices)
    module, donor = (_excerpt(data, choices, llvm) for data in (original.data, parents.donor))
    if module is None:
        return original
    choices.pick(plugins(MUTATORS))(module, choices, donor)
    case = replace(original, data=print_module(module), expected=None)
    return target_named(case.target).vary(case, choices)
