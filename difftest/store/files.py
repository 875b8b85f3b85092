"""Reading users' IR files, and writing files that are never seen half done."""

from __future__ import annotations

import hashlib
import io
import json
import os
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TypeVar

import msgspec

from difftest.checks.formats import Output, format_of
from difftest.checks.reading import to_module
from difftest.ir import Module
from difftest.ir.bitcode import MAGICS
from difftest.ir.errors import DifftestError, InputError
from difftest.ir.limits import MAX_INPUT_BYTES
from difftest.ir.skimming import declared
from difftest.ir.spelling import to_bytes

T = TypeVar("T")

FORMAT = 1
"""Of all that is stored as JSON."""
STDIN = Path("-")
SUFFIXES = (".ll", ".bc")


def display_name(path: Path) -> str:
    return "<stdin>" if path == STDIN else str(path)


def read_input(path: Path) -> str | bytes:
    """Bitcode as bytes and anything else as text, told apart by the magic number. `-` is stdin."""
    return as_input(_read_bytes(path), path)


def _read_bytes(path: Path) -> bytes:
    try:
        with os.fdopen(os.dup(sys.stdin.fileno()), "rb") if path == STDIN else path.open("rb") as file:
            too_large = os.fstat(file.fileno()).st_size > MAX_INPUT_BYTES
            data = b"" if too_large else file.read(MAX_INPUT_BYTES + 1)
    except OSError as error:
        raise InputError(f"{display_name(path)}: {error.strerror}") from None
    if too_large or len(data) > MAX_INPUT_BYTES:
        raise InputError(f"{display_name(path)}: larger than the limit of {MAX_INPUT_BYTES >> 30} GiB")
    return data


def as_input(data: bytes, path: Path) -> str | bytes:
    if data.startswith(MAGICS):
        return data
    if b"\0" in data:
        raise InputError(
            f"{display_name(path)}: byte {data.index(0)} is NUL: this is neither bitcode nor UTF-8 text"
        )
    return io.TextIOWrapper(io.BytesIO(data), "utf-8-sig", "surrogateescape").read()


def from_json(text: str | bytes, kind: type[T], place: str) -> T:
    """Fields that this release does not know are passed over, since a later one may add to a format."""

    def counter(_: object, stored: object) -> Counter[str]:
        return Counter(msgspec.convert(stored, dict[str, int]))

    try:
        stored = msgspec.convert(json.loads(text), dict[str, object])
        to_bytes(json.dumps(stored, ensure_ascii=False))  # JSON can spell half a character; a file cannot.
        if (version := stored.get("format", "none")) != FORMAT:
            raise InputError(f"{place}: this is format {version}, and this difftest reads format {FORMAT}")
        return msgspec.convert(stored, kind, dec_hook=counter)
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        raise InputError(f"{place}: damaged: {error}") from None


def load_module(path: Path, made: Module | None = None) -> Module:
    loaded = load_output(path, made)
    return loaded.lifted() if isinstance(loaded, Output) else loaded


def load_output(path: Path, made: Module | None = None) -> Module | Output:
    """IR, or a file in a format that a target supplies.

    `made` is what `opt` made of it. That reads text with a triple and no data layout in the triple's layout.
    """
    data = _read_bytes(path)
    if not data.startswith(MAGICS) and (format := format_of(data, path.suffix)):
        return Output(format, data, display_name(path))
    read = as_input(data, path)
    if made and made.triple and isinstance(read, str) and not declared("datalayout", read):
        layout = f'target datalayout = "{made.layout.text}" '  # on the first line, so that errors keep theirs
        read = layout * bool(declared("triple", read)) + read
    return to_module(read, display_name(path))


def is_ir_file(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES


def files_under(folder: Path) -> list[Path]:
    """In order of name, through links too."""

    def refuse(error: OSError) -> None:
        raise InputError(f"{error.filename}: {error.strerror}")

    files, seen = [], {folder.resolve()}
    for parent, folders, names in os.walk(folder, onerror=refuse, followlinks=True):
        inside = {Path(parent, name).resolve(): name for name in sorted(folders, reverse=True)}
        folders[:] = sorted(name for place, name in inside.items() if place not in seen)
        seen.update(inside)
        files += [Path(parent, name) for name in names]
    return sorted(files)


def ir_files(paths: Iterable[Path], on_other: Callable[[Path], object] = id) -> Iterator[Path]:
    """Each file given, and the `.ll` and `.bc` files under each folder. `on_other` is told of the rest."""
    for path in paths:
        files = files_under(path) if path.is_dir() else []
        if path.is_dir() and not any(map(is_ir_file, files)):
            raise InputError(f"{path}: holds no .ll or .bc file")
        for file in files:
            if not is_ir_file(file) and not file.name.lower().endswith(".bc.json"):
                on_other(file)
        yield from filter(is_ir_file, files) if files else [path]


def source_digest(files: Iterable[Path]) -> str:
    """Tells apart two checkouts that have one version number."""
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:8]


def write_atomically(path: Path, content: str | bytes) -> None:
    data = to_bytes(content) if isinstance(content, str) else content
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        if path.exists() and not path.is_file():  # a pipe or a device must be written to, not replaced
            path.write_bytes(data)
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            partial.write_bytes(data)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise DifftestError(f"{path}: cannot write: {error.strerror}") from None
