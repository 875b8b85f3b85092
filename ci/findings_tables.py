"""Rewrites the tables of docs/findings.md from the open entries of the corpus.

python -m ci.findings_tables [--llvm /usr/lib/llvm-22/bin]
"""

import argparse
import re
from pathlib import Path

from difftest.campaign.corpus import Corpus
from difftest.checks import TARGET_NAMES
from difftest.checks.judge import judge
from difftest.checks.reproducer import Reproducer
from difftest.oracle import Limits, Llvm

PAGE = Path("docs/findings.md")
MARKER = "<!-- The rest is written by `python -m ci.findings_tables`. -->\n"


def elsewhere(entry: Reproducer, llvm: Llvm) -> str:
    result = judge(entry.case, llvm)
    if entry.result and result.find(entry.result):
        return "the same"
    return str(result.verdict) if result.verdict.is_finding else "no fault shown"


def row(path: Path, entry: Reproducer, llvm: Llvm) -> str:
    assert entry.result
    report = (
        f"[#{entry.upstream.rpartition('/')[2]}]({entry.upstream})" if entry.upstream else "no report found"
    )
    cause = re.sub(r"([|*_<\\`\[])", r"\\\1", entry.note)
    cells = [f"[{path.stem}](../{path})", entry.result.verdict, cause, elsewhere(entry, llvm), report]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--llvm", type=Path, default=Path("/usr/lib/llvm-22/bin"))
    entries = Corpus.load(Path("corpus")).entries
    faults = [
        (entry.result.verdict.rank, path)
        for path, entry in entries.items()
        if entry.status == "open" and entry.result
    ]
    lines = []
    with Llvm(parser.parse_args().llvm, Limits(seconds=2)) as llvm:
        for target in TARGET_NAMES:
            paths = [path for _, path in sorted(faults) if entries[path].case.target == target]
            lines += ["", f"## {target}: {len(paths)} signatures", ""]
            lines += [
                f"| Reproducer | Verdict | Cause | On {llvm.version} | Upstream |",
                "|---|---|---|---|---|",
            ]
            lines += [row(path, entries[path], llvm) for path in paths]
    PAGE.write_text(PAGE.read_text().partition(MARKER)[0] + MARKER + "\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
