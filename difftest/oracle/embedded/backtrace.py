"""Stack traces for crashes of the embedded LLVM, which prints none of its own.

Without them every segfault would have one signature, and a known one would hide all the others. They
need glibc and the symbol table of llvmlite's Linux wheels; elsewhere a crash has no frames.
"""

from __future__ import annotations

import ctypes
import faulthandler
import mmap
import os
import platform
import re
import signal
import struct
from bisect import bisect_right
from functools import cached_property
from pathlib import Path

_AVAILABLE = platform.libc_ver()[0] == "glibc"
_FATAL_SIGNALS = (signal.SIGSEGV, signal.SIGABRT, signal.SIGBUS, signal.SIGFPE, signal.SIGILL, signal.SIGPROF)
_MAX_FRAMES = 48
_RAW_FRAME = re.compile(r"(?m)^\S*\(\S*\) ?\[(0x[0-9a-f]+)\]\n")
_SYMBOL_TABLE_SECTION, _FUNCTION_SYMBOL, _LOCAL_VARIABLE = 2, 2, 1
_SYMBOL = struct.Struct("<IB3xQQ")

_libc = ctypes.CDLL(None)
_frames = (ctypes.c_void_p * _MAX_FRAMES)()


def _write_frames_and_die(number: int) -> None:
    _libc.signal(number, None)
    os.write(2, b"\n")
    _libc.backtrace_symbols_fd(_frames, _libc.backtrace(_frames, _MAX_FRAMES), 2)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [number])
    signal.raise_signal(number)


_handler = ctypes.CFUNCTYPE(None, ctypes.c_int)(_write_frames_and_die)


def record_on_crash() -> None:
    """Make a fatal signal write the raw return addresses to stderr."""
    if _AVAILABLE:
        _libc.backtrace(_frames, 1)  # loads the unwinder while that is still safe
        for number in _FATAL_SIGNALS:
            _libc.signal(number, _handler)
        # It calls the handlers above from a stack of its own, so they work after a stack overflow too.
        faulthandler.enable(os.open(os.devnull, os.O_WRONLY), all_threads=False)


class Symbols:
    """Names the frames of a forked child, whose libraries lie where this process's do."""

    def __init__(self, library: Path) -> None:
        self._library = library

    def resolve(self, stderr: str) -> str:
        """`stderr` with its raw frames as LLVM's tools print them, less those outside LLVM."""
        addresses = [int(address, 16) for address in _RAW_FRAME.findall(stderr[-20_000:])]
        named = [(address, name) for address in addresses if (name := self._function_at(address))]
        frames = [f"#{depth} {address:#x} {name}\n" for depth, (address, name) in enumerate(named)]
        return _RAW_FRAME.sub("", stderr) + "".join(frames)

    def address_of(self, symbol: bytes) -> int | None:
        """Of a function, exported or not."""
        for offset, length, names_at in self._tables:
            key = struct.pack("<I", max(self._image.find(symbol + b"\0", names_at) - names_at, 0))
            at = offset - 1
            while any(key) and (at := self._image.find(key, at + 1, offset + length)) >= 0:
                if (at - offset) % _SYMBOL.size == 0:
                    return self._load_address + int(_SYMBOL.unpack_from(self._image, at)[2])
        return None

    def variables_of_size(self, size: int) -> list[int]:
        """The addresses of those that are named, and private to one source file."""
        return [
            self._load_address + start
            for offset, length, names_at in (self._tables if _AVAILABLE else ())
            for name, info, start, own in _SYMBOL.iter_unpack(self._image[offset : offset + length])
            if (info, own) == (_LOCAL_VARIABLE, size)
            and self._image[names_at + name : names_at + name + 3] == b"_ZL"
        ]

    def _function_at(self, address: int) -> str | None:
        offset = address - self._load_address - 1  # a return address is just past its call
        index = bisect_right(self._functions, (offset, 1 << 64)) - 1
        start, size, name_at = self._functions[index] if index >= 0 else (0, 0, 0)
        if not start <= offset < start + size:
            return None
        return _demangle(self._image[name_at : self._image.find(b"\0", name_at)].partition(b".")[0])

    @cached_property
    def _load_address(self) -> int:
        mappings = Path("/proc/self/maps").read_text().splitlines()
        loaded = (line for line in mappings if line.split()[1].endswith("p"))  # `_image` is a shared mapping
        return next(int(line.partition("-")[0], 16) for line in loaded if line.endswith(self._library.name))

    @cached_property
    def _image(self) -> mmap.mmap:
        with self._library.open("rb") as file:
            return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)

    @cached_property
    def _tables(self) -> list[tuple[int, int, int]]:
        """Where each 64-bit ELF symbol table starts, its length, and where its names start."""
        table, count = struct.unpack_from("<40xQ12xH", self._image)
        sections = [struct.unpack_from("<4xI16xQQI", self._image, table + 64 * at) for at in range(count)]
        return [
            (at, size, sections[names][1])
            for kind, at, size, names in sections
            if kind == _SYMBOL_TABLE_SECTION
        ]

    @cached_property
    def _functions(self) -> list[tuple[int, int, int]]:
        """Start, size and file offset of the name, in order."""
        return sorted(
            (start, size, names_at + name)
            for offset, length, names_at in self._tables
            for name, info, start, size in _SYMBOL.iter_unpack(self._image[offset : offset + length])
            if info & 15 == _FUNCTION_SYMBOL
        )


def _demangle(symbol: bytes) -> str:
    demangle = ctypes.CDLL("libstdc++.so.6")["__cxa_demangle"]
    demangle.restype = ctypes.c_void_p
    buffer = demangle(symbol, None, None, None)
    if not buffer:
        return symbol.decode()
    name = ctypes.string_at(buffer).decode()
    _libc.free(ctypes.c_void_p(buffer))
    return name
