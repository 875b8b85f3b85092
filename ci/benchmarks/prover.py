"""What the prover proves, and that it proves nothing wrong.

python -m ci.benchmarks.prover alive2 ALIVE2_CHECKOUT/tests/alive-tv
python -m ci.benchmarks.prover changes PAIRS [--count 500]
python -m ci.benchmarks.prover corrupted PAIRS [--count 1000]

PAIRS is the folder that `referee_transforms --cache` fills.
"""

from __future__ import annotations

import argparse
import re
import statistics
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from random import Random

import psutil

from ci.benchmarks import referee_alive2
from ci.benchmarks.referee_support import EFFORT, changed_functions
from difftest.ir import InputError, parse_module
from difftest.ir.constants import ConstantFloat, ConstantInt, Poison, Undef
from difftest.ir.instructions import FLOAT_PREDICATES, INTEGER_OPCODES, INTEGER_PREDICATES, Instruction
from difftest.ir.module import Function
from difftest.ir.types import VOID
from difftest.semantics import NOT_REPRODUCED, QUICK, THOROUGH, Judgement, Outcome, Referee
from difftest.semantics.concrete.values import Undecided
from difftest.semantics.symbolic import Prover
from difftest.semantics.symbolic.values import Unproved

PROVING = EFFORT._replace(proof=THOROUGH.proof)
_FLAGS = {
    **dict.fromkeys(("add", "sub", "mul", "shl", "trunc"), ("nsw", "nuw")),
    **dict.fromkeys(("lshr", "ashr", "udiv", "sdiv"), ("exact",)),
    **dict.fromkeys(("fadd", "fsub", "fmul", "fdiv", "fneg"), ("nnan", "ninf", "nsz")),
    "or": ("disjoint",),
    "zext": ("nneg",),
    "icmp": ("samesign",),
    "getelementptr": ("inbounds", "nuw"),
}


def cpu_seconds() -> float:
    """With the solver's."""
    own = psutil.Process()
    return sum(own.cpu_times()[:4]) + sum(
        sum(child.cpu_times()[:4]) for child in own.children(recursive=True)
    )


def sample(folder: Path, count: int, seed: int) -> Iterator[tuple[str, Function, Function]]:
    """Of all the functions that changed, each as likely as any other."""

    def texts(name: str) -> list[str]:
        return [(folder / f"{name}.{side}.ll").read_text("latin-1") for side in ("src", "tgt")]

    files = sorted(str(file.relative_to(folder))[:-7] for file in folder.rglob("*.tgt.ll"))
    every = [(file, name) for file in files for name in sorted(changed_functions(*texts(file)))]
    print(f"{len(every)} changed functions in {len(files)} files")
    chosen: dict[str, list[str]] = {}
    for file, name in Random(seed).sample(every, min(count, len(every))):
        chosen.setdefault(file, []).append(name)
    for file, names in chosen.items():
        before, after = map(parse_module, texts(file))
        for name in names:
            if (source := before.function(name)) and (target := after.function(name)):
                yield f"{file} @{name}", source, target


def is_proved(source: Function, target: Function, steps: int) -> bool:
    """By the prover alone, with no interpreter to stop it."""
    assert source.module is not None
    with suppress(Unproved, Undecided):
        Prover(source, target, steps, partial(Referee(source.module).replay, source, target)).seek_proof()
        return True
    return False


def _kind(judgement: Judgement) -> str:
    if judgement.proved or judgement.counterexample:
        return "proved" if judgement.proved else "refuted"
    return re.sub(r"(llvm\.\w+|the global|the flag|the attribute|gains).*", r"\1", judgement.unproved)


def _report(title: str, kinds: Counter[str], most: int = 12) -> None:
    print(f"Of {kinds.total()} {title}; {kinds[NOT_REPRODUCED]} with a counterexample that did not reproduce")
    for kind, count in kinds.most_common(most):
        print(f"{count:7} {count / kinds.total():6.1%} {kind}")


def alive2(arguments: argparse.Namespace) -> None:
    """A correct pair gets fewer of the interpreter's inputs than `refines` gives it, to save time."""
    found = {"correct": Counter[str](), "wrong": Counter[str]()}
    wrongly_proved = 0
    for file in sorted(arguments.folder.rglob("*.ll")):
        expected = referee_alive2.expectation(file.read_text())
        if not expected or not file.name.endswith((".srctgt.ll", ".src.ll", ".ident.ll")):
            continue
        kinds = []
        with suppress(InputError):
            before = parse_module(file.read_text())
            after = parse_module(file.with_name(file.name.replace(".src.ll", ".tgt.ll")).read_text())
            is_paired, referee = (
                "srctgt" in file.name,
                Referee(before, THOROUGH if expected == "wrong" else PROVING),
            )
            twins = (
                (f, before.function(f"tgt{f.name[3:]}") if is_paired else after.function(f.name))
                for f in before.definitions
                if f.name.startswith("src") or not is_paired
            )
            pairs = [(f, g) for f, g in twins if g and g.blocks]
            if len(before.definitions) == len(after.definitions) == 1:
                pairs = [(before.definitions[0], after.definitions[0])]
            kinds = [_kind(referee.judge_function(*pair)) for pair in pairs]
            if expected == "wrong" and pairs and all(is_proved(*pair, 20_000) for pair in pairs):
                wrongly_proved += 1
                print(f"WRONG, yet proved by the prover alone: {file}")
        kind = min(kinds, key=lambda each: (each != "refuted", each == "proved"), default="not read")
        found[expected][kind] += 1
        if kind != ("proved" if expected == "correct" else "refuted"):
            print(f"{expected} {file.relative_to(arguments.folder)}: {kind}", flush=True)
    for expected, counts in found.items():
        _report(f"{expected} pairs", counts)
    print(f"{found['wrong']['proved']} wrong pairs proved; {wrongly_proved} by the prover alone")


def changes(arguments: argparse.Namespace) -> None:
    every, general, seconds = Counter[str](), Counter[str](), []
    for name, source, target in sample(arguments.folder, arguments.count or 500, arguments.seed):
        assert source.module is not None
        start = cpu_seconds()
        kind = _kind(Referee(source.module, PROVING).judge_function(source, target))
        seconds.append(cpu_seconds() - start)
        every[kind] += 1
        general[kind] += "/" not in name.split()[0]
        if kind != "proved":
            print(f"{name}: {kind} ({seconds[-1]:.2f} s)", flush=True)
    _report("changed functions", every)
    _report("outside the targets' own folders", general, 1)
    summaries = (f"{each.__name__} {each(seconds):.2f}" for each in (statistics.median, statistics.mean, max))
    print(f"CPU seconds for each: {', '.join(summaries)}")


def _corruptions(instruction: Instruction, random: Random) -> Iterator[tuple[str, Callable[[], object]]]:
    """Each keeps the IR valid."""
    opcode, function = instruction.opcode, instruction.function

    def setting(name: str, value: object) -> Callable[[], None]:
        return partial(setattr, instruction, name, value)

    for flag in _FLAGS.get(opcode, ()):
        yield "a flag", setting("flags", instruction.flags | {flag})
    if opcode in INTEGER_OPCODES and not instruction.flags:
        yield "an opcode", setting("opcode", random.choice(INTEGER_OPCODES))
    if opcode in ("icmp", "fcmp"):
        yield (
            "a predicate",
            setting("predicate", random.choice(INTEGER_PREDICATES if opcode == "icmp" else FLOAT_PREDICATES)),
        )
    if opcode in ("load", "store"):
        yield "an alignment", setting("align", 64)
    if opcode in ("store", "call") and instruction.type is VOID:
        yield "an effect lost", instruction.erase
    if opcode == "ret" and instruction.operands:
        yield "noundef", partial(function.attributes.result.setdefault, "noundef", None)
    if opcode not in ("call", "getelementptr", "switch", "alloca", "br") and instruction.operands:
        index = random.randrange(len(instruction.operands))
        old, change = instruction.operands[index], partial(instruction.set_operand, index)
        yield "undef or poison", partial(change, random.choice((Undef, Poison))(old.type))
        if alike := [x for x in function.arguments if x.type is old.type and x is not old]:
            yield "an operand", partial(change, random.choice(alike))
        if isinstance(old, ConstantInt):
            yield (
                "a constant",
                partial(change, ConstantInt(old.type, old.value ^ 1 << random.randrange(old.type.bits))),
            )
        if isinstance(old, ConstantFloat):
            yield (
                "a constant",
                partial(change, ConstantFloat(old.type, old.bits ^ 1 << random.randrange(old.type.bits))),
            )


def corrupted(arguments: argparse.Namespace) -> None:
    """A pair that is proved gets small changes to its target until the interpreter refutes it."""
    count, random, kinds, proved = arguments.count or 1000, Random(arguments.seed), Counter[str](), 0
    for name, source, target in sample(arguments.folder, 3 * count, arguments.seed):
        assert source.module is not None
        for _ in range(4) if kinds.total() < count and is_proved(source, target, 3000) else ():
            options = [each for x in target.instructions() for each in _corruptions(x, random)]
            if not options:
                break
            kind = random.choice(sorted({kind for kind, _ in options}))
            random.choice([corrupt for each, corrupt in options if each == kind])()
            if Referee(source.module, QUICK).judge_function(source, target).outcome is Outcome.REFUTED:
                kinds[kind] += 1
                if is_proved(source, target, 20_000):
                    proved += 1
                    print(f"WRONG, yet proved: {name}, after {kind}", flush=True)
                break
        if kinds.total() == count:
            break
    print(f"{proved} of {kinds.total()} corrupted pairs proved; the last change was to {dict(kinds)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=("alive2", "changes", "corrupted"))
    parser.add_argument("folder", type=Path)
    parser.add_argument("--count", type=int)
    parser.add_argument("--seed", type=int, default=2)
    arguments = parser.parse_args()
    {"alive2": alive2, "changes": changes, "corrupted": corrupted}[arguments.what](arguments)
    print(f"{cpu_seconds():.0f} CPU seconds in all")


if __name__ == "__main__":
    main()
