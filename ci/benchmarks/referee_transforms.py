"""How many functions does the referee judge when LLVM's own tests go through their own pass?

python -m ci.benchmarks.referee_transforms LLVM_CHECKOUT/llvm/test/Transforms [--every 4] [--cache DIR]
"""

from __future__ import annotations

import argparse
import json
import re
import shlex
import subprocess
from pathlib import Path

from ci.benchmarks.referee_support import Summary, Tally, judge_changes
from difftest.ir import InputError
from difftest.semantics import Effort, Outcome

EFFORT = Effort(least=3, tries=24, steps=1500)
TOO_LONG = "a very long run"
"""A function declined for this is tried again with more effort."""
NOT_REFINEMENTS = re.compile(
    r"pgo-|instrprof|insert-gcov|memprof|ctx-|ee-instrument|safe-stack|kcfi|cross-dso|lowertypetests|coro-"
    r"|wholeprogramdevirt|statepoints|safepoints|objc-arc|openmp|hipstdpar|lower-?atomic|lower-?invoke"
    r"|lower-ifunc|lower-global-dtors|metarenamer|forceattrs|internalize|function-import|extract-blocks"
    r"|atomic-expand|expand-variadics|pre-isel|[at]san|thread-model|closed-world|row-major|simplify-type-tests"
)
"""Passes that instrument, lower to a runtime's calls, or are told to assume what the IR does not say."""
_NOT_FOR_THE_PASS = re.compile(
    r"--?(S|o|disable-output|debug.*|stats|print.*|pass-remarks.*)(=.*)?|<|%s|-|2>.*"
)


def own_options(text: str) -> list[str] | None:
    """Those of the first RUN line that gives the file to `opt` with a pipeline and needs no other file."""
    lines = "\n".join(re.findall(r"RUN: *(.*)", text)).replace("\\\n", " ")
    for line in lines.splitlines():
        command = re.split(r"\|| > ?| -o ", line)[0]
        command = re.sub(r"(-(?:mtriple|data-layout|mattr|mcpu)) +", r"\1=", command)
        if re.match(r"opt .*%s", command) and re.search(r" --?(passes|p\b|O[123sz])", command):
            try:
                options = [word for word in shlex.split(command)[1:] if not _NOT_FOR_THE_PASS.fullmatch(word)]
            except ValueError:
                continue
            if not any("%" in word or NOT_REFINEMENTS.search(word) for word in options):
                return options
    return None


def transformed(opt: Path, file: Path, options: list[str]) -> list[str]:
    """The text before and after; nothing if `opt` fails."""
    target = [word for word in options if re.match(r"--?(mtriple|data-layout|mattr|mcpu)=", word)]
    try:
        return [
            subprocess.run(
                [opt, "-S", *each, file], capture_output=True, check=True, timeout=20
            ).stdout.decode("latin-1")
            for each in (target, options)
        ]
    except subprocess.SubprocessError:
        return []


def pair(arguments: argparse.Namespace, name: Path) -> list[str]:
    kept = [arguments.cache / name.with_suffix(end) for end in (".src.ll", ".tgt.ll") if arguments.cache]
    if kept and kept[1].exists():
        return [path.read_text("latin-1") for path in kept]
    options = own_options((arguments.tests / name).read_text("latin-1"))
    texts = transformed(arguments.llvm / "opt", arguments.tests / name, options) if options else []
    for path, text in zip(kept, texts or ["", ""], strict=False):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "latin-1")
    return texts


def results(arguments: argparse.Namespace, name: Path) -> dict[str, Summary]:
    """Of each changed function. With a cache, only new files, and what matches `--again`, are judged."""
    path = arguments.cache and arguments.cache / name.with_suffix(".json")
    found, only = {}, None
    if path and path.exists():
        found = {function: Summary(*fields) for function, fields in json.loads(path.read_text()).items()}
        only = {x for x, each in found.items() if re.search(arguments.again, f"{each.outcome} {each.detail}")}
        if not only:
            return found
    before, after = pair(arguments, name) or ("", "")
    try:
        for judgement in judge_changes(before, after, EFFORT, only):
            found[judgement.source[1:]] = Summary.of(judgement)
        if long := {x for x, each in found.items() if each.detail == TOO_LONG and x in (only or found)}:
            found |= {x.source[1:]: Summary.of(x) for x in judge_changes(before, after, only=long)}
    except InputError as error:
        print(f"unread {name}: {error}")
        return {}
    if path:
        path.write_text(json.dumps(found))
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tests", type=Path)
    parser.add_argument("--llvm", type=Path, default=Path("/usr/lib/llvm-22/bin"))
    parser.add_argument("--every", type=int, default=1, help="take one file in so many")
    parser.add_argument("--start", type=int, default=0)
    parser.add_argument("--cache", type=Path, help="keeps each pair and its results, for later runs")
    parser.add_argument("--again", default="(?!)", help="judge anew the cached results that match this")
    arguments = parser.parse_args()
    everything, vectorizer = Tally(), Tally()
    for file in sorted(arguments.tests.rglob("*.ll"))[arguments.start :: arguments.every]:
        name = file.relative_to(arguments.tests)
        for function, summary in results(arguments, name).items():
            everything.add(summary)
            if "LoopVectorize" in name.parts:
                vectorizer.add(summary)
            if summary.outcome != Outcome.TESTED:
                print(f"{summary.outcome} {name} @{function}: {summary.detail}", flush=True)
    vectorizer.report("LoopVectorize", reasons=10)
    everything.report("All", reasons=40)


if __name__ == "__main__":
    main()
