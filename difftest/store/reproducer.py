"""Cases on disk.

A text case carries its target, options and expected verdict in a comment, `; difftest: {...}`. Bitcode
has no comments, so there the same JSON lies beside the file, in `<name>.bc.json`. See docs/formats.md.
"""

from __future__ import annotations

import json
import re
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from difftest.checks.result import Blame, Lit, Result, Verdict
from difftest.ir.case import Case
from difftest.store import lit
from difftest.store.files import FORMAT, display_name, from_json, read_input, write_atomically

PROGRAM_SUFFIXES = (".c", ".cpp", ".cl", ".hlsl")
_HEADER = re.compile(r"\A(?:[ \t]*(?:;.*)?\n)*?[ \t]*;[^\S\n]*difftest:[^\S\n]*(\{.*)(?:\n|\Z)")


@dataclass(frozen=True)
class Triage:
    """What is known of a fault beyond its verdict. No check reads it; docs/formats.md gives the values."""

    harm: str = ""
    component: str = ""
    confirmed: str = ""
    from_c: str = ""
    found: str = ""
    tracker: str = ""


@dataclass(frozen=True)
class Reproducer:
    case: Case
    """Its target is "" for a plain file."""
    result: Result | None = None
    """The fault that the case shows, or showed until it was fixed."""
    llvm: str = ""
    """The version of LLVM that showed it."""
    status: str = ""
    """In a corpus, "open" or "fixed"."""
    upstream: str = ""
    note: str = ""
    fixed_in: str = ""
    """The version on which a replay found it fixed."""
    sightings: tuple[str, ...] = ()
    test: str = ""
    """The lines for lit, as they were stored."""
    triage: Triage = Triage()


@dataclass
class _Header:
    format: int = FORMAT
    target: str = ""
    llvm_options: tuple[str, ...] = ()
    settings: dict[str, str] = field(default_factory=dict)
    verdict: Verdict | None = None
    blame: Blame | None = None
    signature: str = ""
    malformed: bool = False
    llvm: str = ""
    status: str = ""
    upstream: str = ""
    note: str = ""
    fixed_in: str = ""
    sightings: tuple[str, ...] = ()
    written: str = ""
    triage: Triage = Triage()


_ABOUT_THE_ENTRY = ("llvm", "status", "upstream", "note", "fixed_in", "sightings", "triage")


def sidecar(path: Path) -> Path:
    return path.with_name(path.name + ".json")


def programs(path: Path) -> list[Path]:
    """The C or C++ sources beside an entry, which reach its fault."""
    return [source for source in map(path.with_suffix, PROGRAM_SUFFIXES) if source.is_file()]


def load_reproducer(path: Path) -> Reproducer:
    """Any `.ll` or `.bc` file, with or without a header. `-` is stdin."""
    return parse_reproducer(read_input(path), path)


def parse_reproducer(data: str | bytes, path: Path) -> Reproducer:
    test = ""
    if isinstance(data, bytes) and sidecar(path).is_file():
        header = from_json(sidecar(path).read_bytes(), _Header, str(sidecar(path)))
    elif isinstance(data, str) and (found := _HEADER.match(data)):
        line = data.count("\n", 0, found.start(1)) + 1
        header = from_json(found[1], _Header, f"{display_name(path)}:{line}")
        test = "".join(lit.LINE.findall(found[0]))
    else:
        return Reproducer(Case("", data))
    case = Case(header.target, data, header.llvm_options, header.settings, header.written or None)
    result = header.verdict and Result(
        header.verdict, header.blame, header.signature or None, malformed=header.malformed
    )
    return Reproducer(
        case, result or None, test=test, **{name: getattr(header, name) for name in _ABOUT_THE_ENTRY}
    )


def to_json(reproducer: Reproducer) -> dict[str, Any]:
    """Everything but the case's data; what is empty is left out."""
    case, result = reproducer.case, reproducer.result
    fields = asdict(
        _Header(FORMAT, case.target, case.llvm_options, dict(case.settings), written=case.expected or "")
    )
    if result:
        fields |= {name: getattr(result, name) for name in ("verdict", "blame", "signature", "malformed")}
        fields["settings"] |= {"needs": result.needs} if result.needs else {}
    fields |= {name: getattr(reproducer, name) for name in _ABOUT_THE_ENTRY}
    fields["triage"] = {name: value for name, value in asdict(reproducer.triage).items() if value}
    return {name: value for name, value in fields.items() if value}


def without_header(case: Case) -> Case:
    """Drops the difftest comment, and the lines for lit that were written with it."""
    found = _HEADER.match(case.data) if isinstance(case.data, str) else None
    if not found:
        return case
    comments = lit.LINE.sub("", found.string[: found.start(1)].rpartition(";")[0])
    return replace(case, data=comments + found.string[found.end() :].lstrip("\n"))


def render(reproducer: Reproducer) -> str | bytes:
    """The file's content: for text, with the header and, if it shows a fault, the lines for lit."""
    case, result, test = without_header(reproducer.case), reproducer.result, reproducer.test
    if isinstance(case.data, bytes):
        return case.data
    if result and (result.lit != Lit() or not test):
        test = lit.lit_test(case, result)
    return f"{test}; difftest: {json.dumps(to_json(reproducer))}\n\n{case.data}"


def save_reproducer(reproducer: Reproducer, path: Path) -> None:
    if isinstance(reproducer.case.data, bytes):
        write_atomically(sidecar(path), json.dumps(to_json(reproducer), indent=1) + "\n")
    write_atomically(path, render(reproducer))
