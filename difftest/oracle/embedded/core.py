"""What every job needs of llvmlite: loading, verifying, printing, options and LLVM's stderr."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import llvmlite.binding as llvm
from llvmlite.utils import get_library_name

from difftest.oracle.embedded.log import take_stderr as take_stderr
from difftest.oracle.faults import LlvmInvalidOutput, LlvmRefusal
from difftest.oracle.signatures import verifier_signature

llvm.initialize_all_targets()
llvm.initialize_all_asmprinters()

_STRAY_BYTE = re.compile("[\udc80-\udcff\0]")


def library_path() -> Path:
    return Path(llvm.__file__).with_name(get_library_name())


def version() -> str:
    return ".".join(map(str, llvm.llvm_version_info))


def set_options(*options: str) -> None:
    for option in options:
        llvm.set_option("difftest", option)


def _said_of(option: str) -> str:
    """What LLVM prints on being given it, in a process of its own."""
    if (child := os.fork()) == 0:
        set_options(option)
        os._exit(0)
    os.waitpid(child, 0)
    return take_stderr()


def help_text() -> str:
    return _said_of("-help-hidden")


def option_complaint(option: str) -> str:
    found = re.search(r"for the -\S+ option: (.*)", _said_of(option))
    return found[1] if found else ""


def _message(error: RuntimeError | UnicodeDecodeError) -> str:
    """llvmlite fails to decode a message that quotes bytes which are not UTF-8."""
    text = error.object.decode(errors="replace") if isinstance(error, UnicodeDecodeError) else str(error)
    return re.sub(r"^LLVM (IR|bitcode) parsing error\n", "", text).strip()


@contextmanager
def loaded(data: str | bytes, *, verify: bool = True, primer: str = "") -> Iterator[llvm.ModuleRef]:
    """Text or bitcode as a module in a context of its own, freed on leaving. Raises `LlvmRefusal`.

    `primer` is a module to parse in that context first.
    """
    with llvm.create_context() as context:
        try:
            if primer:
                llvm.parse_assembly(primer, context).close()
            if isinstance(data, bytes):
                module = llvm.parse_bitcode(data, context)
            else:
                # llvmlite takes only UTF-8 without NULs. Other bytes matter only in strings: escape them.
                escaped = _STRAY_BYTE.sub(lambda found: f"\\{ord(found[0]) & 0xFF:02X}", data)
                module = llvm.parse_assembly(escaped, context)
        except (RuntimeError, UnicodeDecodeError) as error:
            raise LlvmRefusal(_message(error)) from None
        with module:
            if verify and (complaint := verifier_complaint(module)):
                raise LlvmRefusal(complaint)
            yield module


def verifier_complaint(module: llvm.ModuleRef) -> str | None:
    try:
        module.verify()
    except (RuntimeError, UnicodeDecodeError) as error:
        return _message(error)
    return None


def printed(module: llvm.ModuleRef) -> str:
    """Without the `ModuleID` comment, and without a `source_filename` that the input did not have."""
    try:
        text = str(module)
    except UnicodeDecodeError as error:
        text = error.object.decode(errors="surrogateescape")
    return re.sub(r'\A(; ModuleID = .*\n)?(source_filename = "(<string>)?"\n)?\n?', "", text)


def verified_output(module: llvm.ModuleRef) -> str:
    """The text of a module that a pass has changed. Raises `LlvmInvalidOutput`."""
    if complaint := verifier_complaint(module):
        raise LlvmInvalidOutput(verifier_signature(complaint), complaint[:2000], True)
    return printed(module)


def normalize(data: str | bytes) -> str:
    with loaded(data) as module:
        return printed(module)


def read(data: str | bytes, primer: str = "") -> str:
    """As `normalize`, but debug info that fails the verifier is refused, and not silently dropped."""
    with loaded(data, primer=primer) as module:
        if "ignoring invalid debug info" in (complaint := take_stderr()):
            raise LlvmRefusal(complaint.strip())
        return printed(module)


def to_bitcode(data: str | bytes) -> bytes:
    with loaded(data) as module:
        return bytes(module.as_bitcode())
