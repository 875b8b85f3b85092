"""The regression corpus: one reproducer a file, one folder a target, each entry open or fixed.

A user's corpus lies over the packaged one: an entry replaces the packaged entry of the same name.
"""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from difftest.checks.known import Entry
from difftest.checks.registry import TARGETS, installed
from difftest.ir.case import Case
from difftest.ir.errors import DifftestError, InputError
from difftest.ir.spelling import to_bytes
from difftest.store.files import files_under, ir_files, is_ir_file, write_atomically
from difftest.store.reproducer import (
    PROGRAM_SUFFIXES,
    Reproducer,
    Triage,
    load_reproducer,
    programs,
    save_reproducer,
    sidecar,
    without_header,
)

_BENEATH = "packaged/"
LOCAL = Path("corpus")


def packaged_corpus() -> Path:
    """Inside the package when installed from a wheel, and beside it in a checkout."""
    package = Path(__file__).resolve().parents[1]
    return package / "corpus" if (package / "corpus").is_dir() else package.with_name("corpus")


def copy_packaged(root: Path) -> int:
    """Those entries whose names are still free in `root`. Returns how many."""
    source = packaged_corpus()
    copies = {path: root / path.relative_to(source) for path in ir_files([source])}
    copies = {path: copy for path, copy in copies.items() if not copy.exists() or not copy.stat().st_size}
    for path, copy in copies.items():
        if sidecar(path).exists():
            write_atomically(sidecar(copy), sidecar(path).read_bytes())
        for program in programs(path):
            if not copy.with_suffix(program.suffix).exists():
                write_atomically(copy.with_suffix(program.suffix), program.read_bytes())
        write_atomically(copy, path.read_bytes())
    return len(copies)


@dataclass
class Corpus:
    root: Path
    entries: dict[Path, Reproducer] = field(default_factory=dict)
    damaged: dict[Path, str] = field(default_factory=dict)
    """Files that should be entries and cannot be read as such, with what is wrong."""
    stray: list[Path] = field(default_factory=list)
    beneath: Corpus | None = None

    @classmethod
    def layered(cls, given: Path | None, *, packaged: bool = True, may_be_new: bool = False) -> Corpus:
        """The user's corpus, by default `./corpus`, over the packaged one."""
        if given and not given.is_dir() and not may_be_new:
            raise InputError(f"{given}: no such corpus folder")
        corpus = cls.load(given or LOCAL)
        if packaged and corpus.root.resolve() != packaged_corpus():
            corpus.beneath = cls.load(packaged_corpus())
        return corpus

    @classmethod
    def load(cls, root: Path) -> Corpus:
        corpus = cls(root)
        for path in files_under(root) if root.is_dir() else ():
            hidden = any(part.startswith(".") for part in path.relative_to(root).parts)
            is_sidecar = path.name.lower().endswith(".bc.json") and path.with_suffix("").is_file()
            is_program = path.suffix in PROGRAM_SUFFIXES and path.with_suffix(".ll").is_file()
            if hidden or is_sidecar or is_program or path.name == "README.md":
                continue
            if not is_ir_file(path):
                corpus.stray.append(path)
                continue
            try:
                corpus.entries[path] = _entry(path)
            except InputError as error:
                corpus.damaged[path] = str(error)
        return corpus

    def name_of(self, path: Path) -> str:
        is_beneath = self.beneath and path in self.beneath.entries
        return path.relative_to(self.beneath.root if self.beneath and is_beneath else self.root).as_posix()

    @property
    def _packaged(self) -> dict[Path, Reproducer]:
        return self.beneath.entries if self.beneath else {}

    @property
    def visible(self) -> dict[Path, Reproducer]:
        shown = [path for path in self._packaged if self.root / self.name_of(path) not in self.entries]
        return self.entries | {path: self._packaged[path] for path in shown}

    def named(self, name: str) -> Reproducer | None:
        packaged = self.beneath and self._packaged.get(self.beneath.root / name.removeprefix(_BENEATH))
        return self.entries.get(self.root / name) or packaged or None

    def open_entries(self) -> list[Entry]:
        """A replay finds one case fixed on one build, and that leaves the packaged fault known."""
        named = {self.name_of(path): entry for path, entry in self.visible.items()}
        for path, entry in self._packaged.items():
            over = named[name := self.name_of(path)]
            if over.fixed_in or (
                over.status == "open" and (over.result, over.llvm) != (entry.result, entry.llvm)
            ):
                named[_BENEATH + name] = entry
        return [
            Entry(name, without_header(entry.case), entry.result, entry.llvm, frozenset(entry.sightings))
            for name, entry in named.items()
            if entry.status == "open" and entry.result
        ]

    def override(self, path: Path, entry: Reproducer) -> Path:
        """Replaces an entry. A packaged one is left as it is, and hidden by one of the same name."""
        if self.root.resolve() == packaged_corpus() and packaged_corpus().parent.name == "difftest":
            raise DifftestError(f"{self.root}: is the packaged corpus; give --corpus a folder of your own")
        path = self.root / self.name_of(path)
        save_reproducer(entry, path)
        self.entries[path] = entry
        return path

    def add(self, entry: Reproducer, name: str | None = None) -> Path:
        """An entry with the same input and options is replaced; no other ever is."""
        case = without_header(entry.case)
        signature = entry.result.signature if entry.result else None
        path = next((path for path, other in self.entries.items() if _is_same(other, case, signature)), None)
        if path:
            fields = ("result", "upstream", "note")
            entry = replace(entry, triage=self.entries[path].triage) if entry.triage == Triage() else entry
            entry = replace(entry, sightings=tuple(sorted({*entry.sightings, *self.entries[path].sightings})))
            entry = replace(
                entry, **{key: getattr(entry, key) or getattr(self.entries[path], key) for key in fields}
            )
        else:
            folder = self.root if self.root.name == case.target else self.root / case.target
            path = folder / (_file_stem(name or signature or "case") + case.suffix)
            if path.exists() or self.named(self.name_of(path)):
                digest = hashlib.sha256(to_bytes(repr((case, signature)))).hexdigest()[:6]
                path = path.with_stem(f"{path.stem}-{digest}")
        return self.override(path, entry)

    def duplicates(self, among: Iterable[Path]) -> list[Path]:
        """Open entries whose fault a smaller one shows too, and that say nothing more about it."""
        kept: dict[object, Reproducer] = {}
        spare = []
        for path in sorted(among, key=lambda path: len(without_header(self.entries[path].case).data)):
            if (entry := self.entries[path]).result and not entry.sightings:
                first = kept.setdefault((entry.case.target, entry.result.fault), entry)
                if (
                    first is not entry
                    and entry.upstream in ("", first.upstream)
                    and entry.note in ("", first.note)
                    and entry.triage in (Triage(), first.triage)
                    and not programs(path)
                ):
                    spare.append(path)
        return sorted(spare)

    def remove(self, path: Path) -> None:
        del self.entries[path]
        path.unlink()
        sidecar(path).unlink(missing_ok=True)


def _is_same(entry: Reproducer, case: Case, signature: str | None) -> bool:
    return without_header(entry.case) == case and signature in (None, entry.result and entry.result.signature)


def _file_stem(words: str) -> str:
    return re.sub(r"[\W_]+", "-", words.lower())[:64].strip("-") or "case"


def _entry(path: Path) -> Reproducer:
    entry = load_reproducer(path)
    if not entry.case.target:
        raise InputError(f"{path}: has no difftest header; use `difftest corpus add`")
    if entry.case.target not in installed(TARGETS):
        raise InputError(f"{path}: unknown target '{entry.case.target}'")
    status = entry.status or "open"  # a finding's reproducer, copied in by hand
    if status not in ("open", "fixed"):
        raise InputError(f"{path}: the status must be open or fixed, not '{status}'")
    if status == "open" and not (entry.result and entry.result.verdict.is_finding):
        raise InputError(f"{path}: an open entry must name its fault")
    return replace(entry, status=status)
