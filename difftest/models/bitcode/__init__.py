"""A reader of LLVM bitcode, from LLVM 3.x to 22, that gives the module LLVM 22 would read.

    module = read_bitcode(Path("kernel.bc"))

Start with `module`, which drives the rest. Under it, `bits`, `bitstream` and `container` turn bits into
records; `types`, `attributes`, `globals`, `constants`, `metadata` and `function` each read one kind of block;
and `upgrade` rewrites what LLVM has since retired.
"""

import gc
from os import PathLike
from pathlib import Path

from difftest.ir.limits import room_to_nest
from difftest.ir.module import Module
from difftest.models.bitcode.container import find_module, is_bitcode, open_stream
from difftest.models.bitcode.errors import BitcodeError
from difftest.models.bitcode.module import ModuleReader
from difftest.models.bitcode.state import State

__all__ = ["BitcodeError", "is_bitcode", "read_bitcode"]


@room_to_nest()
def read_bitcode(
    source: bytes | str | PathLike[str], *, upgrade: bool = True, lossless: bool = False
) -> Module:
    """Read bitcode, given as bytes or as the path of a file. Raises `BitcodeError` if it is malformed.

    Like LLVM's reader, this does not run the verifier. Without `upgrade`, retired intrinsics, flags and data
    layouts stay as the file has them. `lossless` keeps two things that LLVM 22 loses from the files of
    earlier releases: a derived type's annotations, and what `memory(...)` allows of target memory.
    """
    cursor = open_stream(source if isinstance(source, bytes) else Path(source).read_bytes())
    # Nearly everything made here lives on, so the cycle collector would only walk it again and again.
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        with cursor.locating():
            return ModuleReader(State(cursor, upgrade, lossless), find_module(cursor)).read()
    finally:
        if was_collecting:
            gc.enable()
