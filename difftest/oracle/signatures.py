"""From what a dying LLVM wrote to a signature: one line that names the fault and nothing of the input."""

from __future__ import annotations

import re
import signal
from collections import Counter
from collections.abc import Iterator

from difftest.oracle.faults import LlvmCrash, LlvmFault, LlvmHang, LlvmInvalidOutput

_ASSERTION = re.compile(
    r"(?<!\S)(?P<file>[^\s:]+):\d+: (?P<function>.*): Assertion `(?P<condition>.*)' failed"
)
_BSD_ASSERTION = re.compile(
    r"Assertion failed: \((?P<condition>.*)\), function (?P<function>.*), file (?P<file>\S+),"
)
_UNREACHABLE = re.compile(r"(?m)^(?:(?P<message>.*)\n)?UNREACHABLE executed(?: at (?P<file>\S+):\d+)?")
_FATAL_ERROR = re.compile(r"LLVM ERROR: (.*)")  # what LLVM wrote before it may lack a line end
_OUT_OF_MEMORY = re.compile(r"LLVM ERROR: out of memory|std::bad_alloc")
_BROKEN_OUTPUT = re.compile(r"LLVM ERROR: Broken (module|function) found")
_FRAME = re.compile(r"(?m)^ *(?:#\d+|\d+ +\S+) +0x[0-9a-f]+ +(\S.*)$")

# An assertion in these says little by itself, so its signature also names the code that tripped it.
_COMMON_FILE = re.compile(
    r"/(ADT|Support|bits)/|\b(Value|User|Type|DerivedTypes|Constants|Instructions|InstrTypes|IRBuilder)\.(h|cpp)$"
)
_COMMON_FUNCTION = re.compile(
    r"(std|sys|detail|details)::|_|[a-z_0-9]+$|report|SignalHandler|PrintStack|CrashRecovery|dyn_cast|isa_impl"
    r"|(Small|Dense|AP|ArrayRef|StringRef|Constant|IRBuilder|ilist|Cast)\w*::"
    r"|(Value|User|Use|Instruction|BinaryOperator|PHINode|CallBase|DataLayout|TypeSize|\w*Type|\w+Inst)::"
)
_NOISE = re.compile(
    r"(?m)^(PLEASE submit|Stack dump|Fatal Python error|Current thread|Extension modules|  File \").*\n?"
)
_MAX_SIGNATURE = 200
_RUNAWAY_FRAMES = 8


def scrub(message: str) -> str:
    """A message without the names, types, numbers and paths that vary with the input."""
    for pattern, replacement in (
        (r'[%@!#](?:"[^"]*"|[-\w$.]+)', "%"),
        (r"(?<!\S)/\S+", "PATH"),
        (r"<(vscale x )?\d+ x [^<>]*>|\[\d+ x .*\]|\b(nx)?v\d+[ifp]\d+\b|\b[ifsp]\d+\b", "T"),
        (r"\b0x[0-9a-fA-F]+\b|\b(?:t?\d+)\b", "N"),
        (r"\s+", " "),
    ):
        message = re.sub(pattern, replacement, message)
    return message.strip()[:_MAX_SIGNATURE]


def verifier_signature(complaint: str) -> str:
    """For the verifier's report, which opens with the rule that is broken."""
    lines = [line for line in complaint.splitlines() if line.strip()]
    return "verifier: " + scrub(lines[0].partition("error: ")[2] or lines[0] if lines else "")


def function_name(prototype: str) -> str:
    """`Class::method`, from a demangled name or a pretty-printed prototype."""
    name = re.sub(r"(\(anonymous namespace\)|\{anonymous\}|\bllvm)::|\[(with |abi:).*?\]", "", prototype)
    while (shorter := re.sub(r"<[^<>]*>", "", name)) != name:
        name = shorter
    words = name.replace("decltype(auto)", "").replace("decltype (auto)", "").partition("(")[0].split()
    return words[-1].lstrip("*&") if words else ""


def _culprits(stderr: str) -> Iterator[str]:
    """The functions on the stack that are particular to some pass, innermost first."""
    for frame in _FRAME.findall(stderr):
        name = function_name(frame)
        if name and not name.startswith("+") and not _COMMON_FUNCTION.match(name):
            yield name


def _recurring(stderr: str) -> str:
    """A function that fills the stack. Where a runaway recursion finally overflows is a matter of chance."""
    counts = Counter(_culprits(stderr))
    return min((name for name, count in counts.items() if count >= _RUNAWAY_FRAMES), default="")


def _crash_signature(status: int, stderr: str) -> str:
    culprit = next(_culprits(stderr), "")
    if found := _ASSERTION.search(stderr) or _BSD_ASSERTION.search(stderr):
        function = function_name(found["function"])
        caller = (
            f" from {culprit}" if _COMMON_FILE.search(found["file"]) and culprit not in ("", function) else ""
        )
        message = re.search(r'&& *"(.*)"', found["condition"].replace('" "', ""))  # adjacent literals
        return f"assertion in {function}{caller}: {message[1] if message else found['condition']}"[
            :_MAX_SIGNATURE
        ]
    if found := _UNREACHABLE.search(stderr):
        place = culprit or (found["file"] or "LLVM").rpartition("/")[2]
        return f"unreachable in {place}: {scrub(found['message'] or '')}".removesuffix(": ")
    if found := _FATAL_ERROR.search(stderr):
        reason = scrub(re.split(r"(?<=\w): | for value ", found[1])[0])
        return " ".join(["fatal error:", reason, *re.findall(r"\bG_[A-Z_]+\b", found[1])[:1]])
    if recurring := _recurring(stderr):
        return f"stack overflow in {recurring}"
    cause = signal.Signals(-status).name if -status in signal.valid_signals() else f"exit status {status}"
    return f"{cause} in {culprit}" if culprit else cause


def _last_words(stderr: str) -> str:
    """From just before the fatal message on; debug output before that may be very long."""
    stderr = _NOISE.sub("", stderr[-200_000:])
    patterns = (_ASSERTION, _BSD_ASSERTION, _UNREACHABLE, _FATAL_ERROR, _FRAME)
    start = min((found.start() for pattern in patterns if (found := pattern.search(stderr))), default=None)
    lines = stderr.splitlines()[-10:] if start is None else stderr[start:].splitlines()[:16]
    return "\n".join(filter(None, map(_tidied, lines)))


def _tidied(line: str) -> str:
    """Without the build paths and load addresses, which differ from one machine and one run to the next."""
    if frame := _FRAME.match(line):
        name = function_name(frame[1])
        return f"  in {name}" if name[:1].isalpha() else ""
    return re.sub(r"(?<!\S)/\S*?/(?=(include/llvm|lib)/)", "", line)[:800].rstrip()


def fault_from_death(status: int, stderr: str) -> LlvmFault:
    """`status` is an exit status, or a signal's number negated."""
    if _OUT_OF_MEMORY.search(stderr):
        return LlvmHang("over the memory limit", _last_words(stderr))
    if found := _BROKEN_OUTPUT.search(stderr):
        return LlvmInvalidOutput(verifier_signature(stderr), stderr[: found.end()][:2000])
    crash = LlvmCrash(_crash_signature(status, stderr[-200_000:]), _last_words(stderr))
    crash.log = stderr[-200_000:]
    return crash
