"""The referee against the answers that Alive2's authors wrote in their tests.

python -m ci.benchmarks.referee_alive2 ALIVE2_CHECKOUT/tests/alive-tv [NAME...]
"""

from __future__ import annotations

import argparse
import re
from collections import Counter
from pathlib import Path

from difftest.cli.refines import judge_pairs
from difftest.ir import InputError, parse_module
from difftest.semantics import Outcome

_OTHER_QUESTIONS = re.compile(
    r"tgt-is-asm|disallow-ub-exploitation|-func=|bidirectional|; XFAIL"
    r"|ERROR: (Unsupported|Couldn't prove|The source)"
)
"""Tests of another semantics than the LangRef's, or that give no answer."""
WRONG_BY_THE_LANGREF = {
    "attrs/init-bb": "7 / 10 and 7 * (1 / 10) differ in half precision; the test is about a message",
    "bugs/pr1014": "the callee may write the local; the test says that Alive2 cannot see this",
    "bugs/pr11390": "a store to an escaped allocation is lost; the test says the same",
    "bugs/pr23599": "a memset overwrites what the callee reads; the test has a TODO",
    "bugs/pr29034": "a store is hoisted out of its branch; the test has a FIXME",
    "bugs/pr41949": "the i12 is stored to the wrong bits, which is the bug that the test records",
    "bugs/pr41949-2": "the same",
    "calls/call-movestr2": "the callee may read the local; the test has a TODO",
    "calls/nocapture": "a callee that does not capture a pointer may still write through it",
    "loops/critical-edges": "the source may loop for ever and has no mustprogress; Alive2 unrolls loops",
    "loops/ctlz": "the same",
    "loops/issue582": "the same",
    "memory/inaccessiblememonly3": "a callee with no memory attribute may use inaccessible memory too",
    "memory/nonpoisoninit": "memory may hold poison; the test turns that off",
    "non-ub-exploitation/load-poison-ptr-mismatch": "only the target branches on memory that may be poison",
}
"""Pairs that Alive2 passes."""


def expectation(text: str) -> str | None:
    if _OTHER_QUESTIONS.search(text):
        return None
    return "wrong" if re.search(r"; *(CHECK: *)?ERROR:|CHECK: .*doesn't verify", text) else "correct"


def answer(file: Path) -> tuple[Outcome, str]:
    twin = file.with_name(file.name.replace(".src.ll", ".tgt.ll"))
    try:
        source = parse_module(file.read_text())
        judgements = list(
            judge_pairs(source, None if "srctgt" in file.name else parse_module(twin.read_text()))
        )
    except InputError as error:
        return Outcome.UNDECIDED, str(error)
    worst = min(judgements, key=lambda each: list(Outcome).index(each.outcome), default=None)
    return (worst.outcome, worst.detail) if worst else (Outcome.UNDECIDED, "nothing to compare")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tests", type=Path)
    parser.add_argument("names", nargs="*", help="only these files, relative to the folder")
    arguments = parser.parse_args()
    counts: dict[str, Counter[Outcome]] = {"correct": Counter(), "wrong": Counter()}
    for file in [arguments.tests / name for name in arguments.names] or sorted(arguments.tests.rglob("*.ll")):
        if file.name.endswith((".srctgt.ll", ".src.ll", ".ident.ll")) and (
            kind := expectation(file.read_text())
        ):
            outcome, detail = answer(file)
            counts[kind][outcome] += 1
            if outcome is not (Outcome.TESTED if kind == "correct" else Outcome.REFUTED):
                name = file.relative_to(arguments.tests)
                why = WRONG_BY_THE_LANGREF.get(str(name).partition(".")[0])
                print(f"{kind} {outcome} {name}: {f'rightly, since {why}' if why else detail}", flush=True)
    for kind, found in counts.items():
        shares = (
            f"{found[each]} {each.name.lower()} ({found[each] / max(found.total(), 1):.1%})"
            for each in Outcome
        )
        print(f"Of {found.total()} {kind} pairs: {', '.join(shares)}")


if __name__ == "__main__":
    main()
