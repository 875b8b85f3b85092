"""The bitcode target: the module written, the model's reading of it and LLVM's must be the same.

Two against one gives the blame. A file is judged twice: as it is, and as LLVM writes the same module. The
verifier counts as part of reading; the model has none, so LLVM's is run on the text of what the model read.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace

from difftest.checks.bitcode_difference import name_difference, show_difference
from difftest.checks.judge import attempt
from difftest.checks.result import Blame, Result, Verdict, gravest
from difftest.checks.target import Target
from difftest.ir import print_module
from difftest.ir.bitcode.codes import BlockId
from difftest.ir.case import BITCODE_MAGICS, Case
from difftest.models.bitcode import BitcodeError, read_bitcode
from difftest.models.bitcode.container import open_stream, top_level_blocks
from difftest.oracle import Llvm, LlvmRefusal
from difftest.oracle.bitcode import build_reading, canonical, embedded_reading, impatient, llvm_writing
from difftest.oracle.llvm import MODELLED_MAJOR
from difftest.oracle.signatures import scrub


@dataclass(frozen=True)
class _Refusal:
    message: str

    @property
    def reason(self) -> str:
        """The rule that was broken, with nothing of the input in it."""
        line = self.message.partition("\n")[0].rpartition("error: ")[2]
        if unknown := re.match(r"Unknown attribute kind \(\d+\)", line):  # this number names the fault
            return unknown[0]
        return scrub(re.sub(r"(?<!field )'[^']*'$|\(Producer: .*|: .*", "", line))


# A module in canonical text, a refusal, or the verdict on a side that could give neither.
_Reading = str | _Refusal | Result


def check(case: Case, llvm: Llvm) -> Result:
    read = _check_file(case, case.data, llvm) if isinstance(case.data, bytes) else None
    if read and ("malformed" in case.settings or read.verdict is not Verdict.AGREE):
        return read
    rewritten = attempt(lambda: _check_writer(case, llvm))
    if read is None:
        return rewritten
    # That an older build cannot write a module takes nothing from a comparison already made.
    return gravest([read, rewritten]) if rewritten.verdict.is_finding else read


def _check_file(case: Case, data: bytes, llvm: Llvm) -> Result | None:
    """None if the LLVM under test read the file, but what it read cannot be compared."""
    if llvm.major < _producer(data):
        return _unsupported("bitcode newer than this LLVM")
    read = embedded_reading if llvm.is_embedded else build_reading
    is_older, is_mutant = llvm.major < MODELLED_MAJOR, "malformed" in case.settings
    with impatient(llvm) if is_mutant else nullcontext():
        theirs = _llvm_reading(llvm, lambda: read(llvm, data, case.llvm_options))
    ours = _model_reading(llvm, data)
    has_failed = isinstance(theirs, Result) and theirs.verdict.is_finding
    both_refuse = isinstance(theirs, _Refusal) and isinstance(ours, _Refusal)
    if is_older and not has_failed and not both_refuse:
        if isinstance(theirs, _Refusal) or is_mutant:
            return _unsupported("what an older LLVM accepts or refuses")
        # No two releases fold or upgrade alike.
        is_upgraded = "upgraded" in case.settings or ours != _model_reading(llvm, data, upgrade=False)
        if is_upgraded or isinstance(theirs, Result):
            return None
    result = _compare(_written(llvm, case.expected, data, (ours, theirs)), ours, theirs)
    looks_malformed = case.expected is None and isinstance(ours, _Refusal)
    return _apart(result) if is_mutant or (has_failed and looks_malformed) else result


def _check_writer(case: Case, llvm: Llvm) -> Result:
    """The writer under test against the embedded reader and the model."""
    data, text = llvm_writing(llvm, case.data, case.llvm_options)
    if not data.startswith(BITCODE_MAGICS):
        return Result(Verdict.INVALID_OUTPUT, Blame.LLVM, "the writer's output is not bitcode")
    if llvm.major > MODELLED_MAJOR:
        return _unsupported("bitcode newer than the embedded LLVM")
    theirs = _llvm_reading(llvm, lambda: embedded_reading(llvm, data, case.llvm_options))
    ours = _model_reading(llvm, data)
    result = _compare(_written(llvm, text, data, (ours, theirs)), ours, theirs, writer=Blame.LLVM)
    if result.verdict.is_finding:
        return replace(result, detail=f"In the bitcode that LLVM writes for this module:\n{result.detail}")
    return result


def _producer(data: bytes) -> int:
    """The major release that wrote a file; 0 if it does not say."""
    with suppress(BitcodeError):
        cursor = open_stream(data)
        with cursor.locating():
            if next(top_level_blocks(cursor), None) == BlockId.IDENTIFICATION:
                _, name = next(iter(cursor.records(BlockId.IDENTIFICATION)), (0, []))
                found = re.match(rb"LLVM(\d{1,3})\.", bytes(character & 0xFF for character in name))
                return min(int(found[1]), MODELLED_MAJOR) if found else 0
    return 0


def _reading(read: Callable[[], str]) -> _Reading:
    def refusing() -> str | _Refusal:
        try:
            return read()
        except LlvmRefusal as refusal:
            return _Refusal(str(refusal))
        except BitcodeError as error:
            return _Refusal(f"{error.reason}\n{error}")

    return attempt(refusing)


def _model_reading(llvm: Llvm, data: bytes, *, upgrade: bool = True) -> _Reading:
    return _reading(lambda: canonical(llvm, print_module(read_bitcode(data, upgrade=upgrade))))


def _llvm_reading(llvm: Llvm, read: Callable[[], str]) -> _Reading:
    text = _reading(read)
    if not isinstance(text, str):
        return text
    reading = _reading(lambda: canonical(llvm, text))
    # `llvm-dis` does not verify, so there a complaint of the verifier is still to come.
    if not isinstance(reading, _Refusal) or "error: " not in reading.message.partition("\n")[0]:
        return reading
    if not llvm.is_modelled:
        return _unsupported("text that the embedded LLVM cannot parse")
    signature = f"LLVM cannot parse what it prints: {reading.reason}"
    return Result(Verdict.INVALID_OUTPUT, Blame.LLVM, signature, reading.message, outputs={"llvm.ll": text})


def _written(llvm: Llvm, text: str | None, data: bytes, readings: tuple[_Reading, _Reading]) -> str | None:
    """The module written, if a reader should give it back as it is.

    It should not if the file holds it faithfully, but with something in it that is due an upgrade. Nor is
    anything known if the embedded LLVM cannot take the text, as may happen to that of an older build.
    """
    written = None if text is None else _reading(lambda: canonical(llvm, text))
    if not isinstance(written, str):
        return None
    is_upgraded = written not in readings and _model_reading(llvm, data, upgrade=False) == written
    return None if is_upgraded else written


def _compare(written: str | None, ours: _Reading, theirs: _Reading, writer: Blame = Blame.UNKNOWN) -> Result:
    """`writer` is who is to blame when both readers agree against the module written."""
    if isinstance(ours, Result) or isinstance(theirs, Result):
        return gravest(side for side in (theirs, ours) if isinstance(side, Result))
    if isinstance(ours, _Refusal) and isinstance(theirs, _Refusal):
        if written is None:
            return Result(Verdict.REJECTED, detail=theirs.message, stats={"files refused by both": 1})
        return Result(Verdict.MISMATCH, writer, f"both refuse: {theirs.reason}", theirs.message)
    if ours == theirs:
        if written in (None, theirs):
            return Result(Verdict.AGREE, stats={"modules compared": 1})
        return _mismatch(writer, ("written", written), ("llvm", theirs))
    blame = Blame.LLVM if ours == written else Blame.MODEL if theirs == written else Blame.BOTH
    return _mismatch(Blame.UNKNOWN if written is None else blame, ("llvm", theirs), ("model", ours))


def _mismatch(blame: Blame, *sides: tuple[str, str | _Refusal]) -> Result:
    texts = [(name, side) for name, side in sides if isinstance(side, str)]
    outputs = {f"{name}.ll": text for name, text in texts}
    for name, side in sides:
        if isinstance(side, _Refusal):
            signature = f"only {'LLVM' if name == 'llvm' else 'the model'} refuses: {side.reason}"
            return Result(Verdict.MISMATCH, blame, signature, side.message[:2000], outputs=outputs)
    signature = f"read differently: {name_difference(texts[0][1], texts[1][1])}"
    return Result(Verdict.MISMATCH, blame, signature, show_difference(*texts), outputs=outputs)


def _apart(result: Result) -> Result:
    """A finding on a damaged file, which must never pass for one on a valid file. The model has no excuse."""
    if not result.verdict.is_finding or result.blame is Blame.MODEL:
        return result
    also = tuple(map(_apart, result.also))
    return replace(result, signature=f"malformed input: {result.signature}", malformed=True, also=also)


def _unsupported(reason: str) -> Result:
    return Result(Verdict.UNSUPPORTED, signature=reason, detail=f"Not compared: {reason}.")


def _command(case: Case) -> list[str]:
    if isinstance(case.data, bytes):
        return ["llvm-dis", *case.llvm_options, "-o", "-", "%s"]
    return ["sh", "-c", 'llvm-as "$@" -o - | llvm-dis', "-", *case.llvm_options, "%s"]


TARGET = Target("bitcode", check, _command, applies=lambda case: True)
