"""Writes docs/findings.md, and the README's count, from the open entries of the corpus.

python -m ci.findings_tables [--check]

Entries whose notes are the same up to the first ": " have one cause, which is listed once.
"""

import argparse
import re
import sys
from collections import Counter
from dataclasses import asdict, dataclass
from enum import StrEnum
from pathlib import Path

from difftest.checks.result import Verdict
from difftest.store.corpus import Corpus
from difftest.store.reproducer import Reproducer, programs

INTRODUCTION = """\
# LLVM faults

<!-- Written from the corpus by `python -m ci.findings_tables`. -->

Faults of LLVM 22.1.0, built with assertions, on input that its verifier accepts, in the order in which a
maintainer would fix them. `difftest replay --llvm DIR` tells which of them your build has.

- A miscompile links to its reproducer, whose [header](formats.md) says how it was confirmed without our
  referee: by running it, or by a rule of the LangRef or of SPIR-V. "Poison only" takes in undef and broken
  promises.
- **C** is a program that reaches it with `clang -O2`, and any flags in its first line. Without one, the
  header says what was tried or why none can.
- A number is a report in LLVM's tracker, of that fault or of its class. For a miscompile without one, a
  search found none.
- † was not found by a campaign unaided. Nor were more than half of the `bitcode` causes.

Causes and their grouping are model-written, and LLVM's maintainers have confirmed none.
"""
README_ROW = re.compile(r"(?m)^(\| \[Faults in LLVM [^|]*\| ).*( \|)$")
LANGUAGES = {".c": "C", ".cpp": "C++", ".cl": "OpenCL C", ".hlsl": "HLSL"}
COMPONENTS = {"vplan": "loop-vectorize"}


class Rank(StrEnum):
    """In the order in which a maintainer would fix them."""

    FROM_C = "Wrong values from C"
    VALUE = "Wrong values"
    POISON = "Poison only"
    UNTRIAGED = "Other miscompiles"
    CRASH = "Crashes and hangs"
    OTHER = "Invalid or changed output"

    @property
    def place(self) -> int:
        return list(Rank).index(self)


@dataclass
class Fault:
    path: Path
    entry: Reproducer

    @property
    def is_miscompile(self) -> bool:
        return self.rank.place < Rank.CRASH.place

    @property
    def rank(self) -> Rank:
        verdict, harm = self.entry.result.verdict, self.entry.triage.harm
        if verdict is not Verdict.MISCOMPILE:
            return Rank.CRASH if verdict in (Verdict.CRASH, Verdict.HANG) else Rank.OTHER
        if harm == "value":
            is_from_c = any(source.suffix != ".hlsl" for source in programs(self.path))
            return Rank.FROM_C if is_from_c else Rank.VALUE
        return Rank.POISON if harm == "poison" else Rank.UNTRIAGED

    @property
    def component(self) -> str:
        target = self.entry.case.target
        named = self.entry.result.signature.partition(": ")[0] if target == "opt" else target
        return self.entry.triage.component or COMPONENTS.get(named, named)

    @property
    def lacks(self) -> list[str]:
        known = asdict(self.entry.triage) | {"component": self.component}
        known["tracker"] = known["tracker"] or self.entry.upstream
        return [name for name, value in known.items() if not value]


def causes_in(corpus: Path) -> list[list[Fault]]:
    """Each cause's entries. Both they and the causes come gravest first."""
    faults = [Fault(*item) for item in Corpus.load(corpus).entries.items() if item[1].status == "open"]
    causes: dict[object, list[Fault]] = {}
    for fault in sorted(faults, key=lambda fault: (fault.rank.place, len(fault.lacks))):
        causes.setdefault(fault.entry.note.partition(": ")[0] or fault.path, []).append(fault)
    return list(causes.values())


def escaped(text: str) -> str:
    return re.sub(r"([|*_<\\`\[\]])", r"\\\1", " ".join(text.split()))


def link(text: str, path: Path) -> str:
    return f"[{escaped(text)}](../{Path(*path.parts[-3:]).as_posix()})"


def report_of(cause: list[Fault]) -> str:
    address = next((fault.entry.upstream for fault in cause if fault.entry.upstream), "")
    return address and f"[#{address.rpartition('/')[2]}]({address})"


def table(*rows: list[str]) -> list[str]:
    return ["", *(f"| {' | '.join(row)} |" for row in (rows[0], ["---"] * len(rows[0]), *rows[1:]))]


def miscompile_line(cause: list[Fault]) -> str:
    first = cause[0]
    sources = [link(LANGUAGES[source.suffix], source) for fault in cause for source in programs(fault.path)]
    is_aided = all(each.entry.triage.found != "campaign" for each in cause)
    marks = [*sources[:1], report_of(cause), "†" * is_aided]
    return " ".join(
        filter(None, [f"- {link(first.component, first.path)}:", escaped(first.entry.note), *marks])
    )


def section(target: str, causes: list[list[Fault]]) -> list[str]:
    lines = ["", f"## {target}"]
    for rank in Rank:
        if not (some := [cause for cause in causes if cause[0].rank is rank]):
            continue
        if some[0][0].is_miscompile:
            lines += [
                "",
                f"### {rank}",
                "",
                *map(miscompile_line, sorted(some, key=lambda it: it[0].component)),
            ]
        else:
            names = (f"{cause[0].path.stem} {report_of(cause)}".strip() for cause in some)
            lines += ["", f"### {rank}", "", f"In [corpus/{target}](../corpus/{target}): {', '.join(names)}."]
    return lines


def headline(causes: list[list[Fault]]) -> str:
    wrong = [cause[0] for cause in causes if cause[0].is_miscompile]
    components = {fault.component for fault in wrong}
    return f"{len(causes)} causes, {len(wrong)} of them miscompiles, in {len(components)} passes or back ends"


def page(causes: list[list[Fault]]) -> str:
    by_target: dict[str, list[list[Fault]]] = {}
    for cause in causes:
        by_target.setdefault(cause[0].entry.case.target, []).append(cause)
    ranks = list(dict.fromkeys(cause[0].rank for cause in causes))

    def counted(name: str, some: list[list[Fault]]) -> list[str]:
        counts = Counter(cause[0].rank for cause in some)
        return [name, *(str(counts[rank]) for rank in ranks), str(len(some))]

    rows = [counted(f"[{target}](#{target})", some) for target, some in by_target.items()]
    lines = [INTRODUCTION, f"There are {headline(causes)}."]
    lines += table(["Target", *ranks, "All"], *rows, counted("All", causes))
    lines += [line for item in by_target.items() for line in section(*item)]
    return "\n".join(lines) + "\n"


def written(root: Path) -> dict[Path, str]:
    causes = causes_in(root / "corpus")
    readme, rows = README_ROW.subn(rf"\g<1>{headline(causes)}\2", (root / "README.md").read_text())
    if rows != 1:
        sys.exit("README.md: needs one table row that starts with '[Faults in LLVM'")
    return {root / "docs/findings.md": page(causes), root / "README.md": readme}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if a file is stale")
    only_check = parser.parse_args().check
    for first, *_ in causes_in(Path("corpus")):
        if first.is_miscompile and first.lacks:  # The page would say of it what nobody has checked.
            sys.exit(f"{first.path}: its triage lacks {', '.join(first.lacks)}")
    for path, text in written(Path()).items():
        if not only_check:
            path.write_text(text)
        elif path.read_text() != text:
            sys.exit(f"{path}: is stale; run `python -m ci.findings_tables`")


if __name__ == "__main__":
    main()
