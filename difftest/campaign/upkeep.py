"""Keeping the corpus: admitting entries, and recording what they do now."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from difftest.campaign.bench import Bench
from difftest.campaign.replay import Observed, own_fault
from difftest.campaign.user_files import check_file
from difftest.checks.known import fingerprint
from difftest.checks.result import Naming, Result, Verdict
from difftest.ir.errors import InputError
from difftest.oracle import Llvm
from difftest.store.corpus import Corpus
from difftest.store.files import display_name, ir_files
from difftest.store.plan import Plan
from difftest.store.replayed import Change
from difftest.store.reproducer import Reproducer, Triage, load_reproducer, render, without_header
from difftest.store.summary import FILE_NAME, Summary


def candidates(paths: Sequence[Path]) -> Iterator[tuple[Path, Plan | None, tuple[str, ...]]]:
    """Files; and for a run's, its plan and the fingerprints of all the cases that showed the fault.

    A run folder stands for its new findings, and a finding's folder for its reproducer.
    """
    for path in paths:
        folder = path if path.is_dir() else path.parent
        run = folder.resolve().parents[1] if folder.resolve().parent.name == "findings" else path
        if not (run / FILE_NAME).is_file():
            files = list(ir_files([path]))
            best = [
                each
                for stem in ("reduced", "original")
                for each in files
                if each == path / (stem + each.suffix)
            ]
            yield from ((file, None, ()) for file in best[:1] or files)
            continue
        summary = Summary.load(run)
        for group in summary.groups():
            chosen = [each for each in group if each.id == folder.resolve().name]
            if summary.fails_on(group[0]) if run == path else chosen:
                members = group if run == path or chosen[0] is group[0] else chosen
                sightings = tuple(sorted(mark for each in members for mark in each.sightings))
                yield run / members[0].reproducer if path.is_dir() else path, summary.plan, sightings


def _showing(entry: Reproducer, fault: Result, llvm: Llvm) -> Reproducer:
    case = replace(entry.case, data=llvm.spelling(without_header(entry.case).data))
    return replace(entry, case=case, result=fault, llvm=llvm.version, status="open", fixed_in="", test="")


def entry_for(
    path: Path, targets: Sequence[str], bench: Bench, fixed: bool = False, sightings: tuple[str, ...] = ()
) -> Reproducer:
    """Judges the file now, so that no entry records a verdict that it does not give."""
    name, loaded = display_name(path), load_reproducer(path)
    checked = min(
        check_file(name, loaded, targets, [bench]),
        key=lambda each: (
            not each.results[0].findings,
            each.results[0].verdict is not Verdict.AGREE,
            each.results[0].verdict.rank,
        ),
    )
    result, entry = (
        checked.results[0],
        replace(loaded, case=checked.case, sightings=sightings or loaded.sightings),
    )
    if result.verdict is Verdict.REJECTED and "malformed" not in checked.case.settings:
        raise InputError(f"{name}: both sides refuse it: {result.detail}")
    if fixed and (own_fault(loaded, result) if loaded.result else result.findings):
        raise InputError(f"{name}: is not fixed: it gives {result.verdict}: {result.signature}")
    if result.verdict is Verdict.UNSUPPORTED and not fixed:
        raise InputError(f"{name}: is neither open nor fixed, since it was not judged: {result.signature}")
    if fixed or not result.findings:
        return replace(entry, status="fixed", sightings=())
    return _showing(entry, result, bench.llvm)


def as_confirmed(path: Path, sightings: tuple[str, ...]) -> Reproducer:
    """For a finding of another build that is not at hand. A run folder cannot choose programs to run."""
    entry = load_reproducer(path)
    if not entry.result:
        raise InputError(f"{path}: names no fault")
    return replace(entry, status="open", sightings=sightings)


def update(corpus: Corpus, observed: Observed, llvm: Llvm) -> Path | None:
    """Records in the user's corpus what an entry does now, if that is not what it says."""
    (path, change, fault) = Path(observed.replayed.path), observed.replayed.change, observed.fault
    entry = corpus.visible.get(path)
    if entry and change is Change.NOW_FIXED:
        return corpus.override(path, replace(entry, status="fixed", fixed_in=llvm.version))
    if not entry or not fault:
        return None
    if change is Change.STILL_OPEN:
        # An entry of this very version gains its exact signature, and a test that fails, unless it has one.
        is_plain = path in corpus.entries and entry.llvm == llvm.version and "FileCheck" not in entry.test
        shown = _showing(entry, fault, llvm)
        return corpus.override(path, shown) if is_plain and render(shown) != render(entry) else None
    if own_fault(entry, fault) or not entry.result:
        return corpus.override(path, _showing(entry, fault, llvm))
    # The note and the report are about the fault that it had, so keep them apart from this one.
    former = f"Shows on the input of {corpus.name_of(path)}, which was: {entry.result.signature}"
    shown = replace(
        _showing(entry, fault, llvm),
        note=former,
        upstream="",
        triage=Triage(),
        sightings=(fingerprint(entry.case, fault),),
    )
    return corpus.add(shown, f"{path.stem}-{llvm.major}")


def prune(corpus: Corpus, replayed: Iterable[Observed], llvm: Llvm, dry_run: bool) -> Iterator[str]:
    """Marks open entries that no longer fail as fixed, and removes duplicates. Yields what it does."""
    named = []
    for observed in replayed:
        path = Path(observed.replayed.path)
        if observed.replayed.change is Change.NOW_FIXED:
            if not dry_run:
                update(corpus, observed, llvm)
            yield f"{'would mark' if dry_run else 'marked'} as fixed: {path}"
        elif observed.replayed.change is Change.STILL_OPEN and observed.fault:
            named += [path] * (observed.fault.naming is Naming.CAUSE)  # One symptom may have many causes.
    for path in corpus.duplicates(named):
        if not dry_run:
            corpus.remove(path)
        yield f"{'would remove' if dry_run else 'removed'} a duplicate: {path}"
