"""From what a dying LLVM wrote to a signature: one line that names the fault and nothing of the input."""

from __future__ import annotations

import re
import signal
from collections import Counter
from collections.abc import Iterator

from difftest.ir.errors import Unsupported
from difftest.oracle.faults import LlvmCrash, LlvmFault, LlvmHang, LlvmInvalidOutput

_ASSERTION = re.compile(
    r"(?<!\S)(?P<file>[^\s:]+):\d+: (?P<function>.*): Assertion `(?P<condition>.*)' failed"
)
_BSD_ASSERTION = re.compile(
    r"Assertion failed: \((?P<condition>.*)\), function (?P<function>.*), file (?P<file>\S+),"
)
_UNREACHABLE = re.compile(r"(?m)^(?:(?P<message>.*)\n)?UNREACHABLE executed(?: at (?P<file>\S+):\d+)?")
_FATAL_ERROR = re.compile(r"LLVM ERROR: (.*)")  # what LLVM wrote before it may lack a line end
_SANITIZER = re.compile(
    r"(?m)^.*(?:(?:ERROR|WARNING): (?P<tool>\w+Sanitizer): (?P<kind>[A-Za-z][\w -]*?)(?= on | \(|:|$)"
    r"|:\d+: runtime error: (?P<undefined>[^:\n]*))"
)
CRASH_REPORT = re.compile(
    rf"{_SANITIZER.pattern}|^(Stack dump|UNREACHABLE executed)|LLVM ERROR: |Assertion .* failed"
)
_OUT_OF_MEMORY = re.compile(
    r"LLVM ERROR: out of memory|std::bad_alloc|Sanitizer: (out of memory|requested all)"
)
# Instruction selection gives up in the same way as for a wrong request, but on valid input.
_GIVING_UP = re.compile(r"unable to (translate|legalize|lower|map)|cannot select", re.IGNORECASE)
# Back ends end the process over a function's attributes, and older ones as if it were their own fault.
REFUSED_PROCESSOR = re.compile(
    r"code requested on a subtarget|target requires an RV\d+ CPU|lower than the Zvl|extension to also be"
    r"|one feature of 32bit and 64bit|Unrecognized Hexagon processor|Invalid HVX vector length|SPE (is|and)"
    r"|V extension vector length should|zve32\* unsupported"
)
_PASS_RUNNER = re.compile(
    r"(?!\w*(PassModel|PassManager|Adaptor|Analysis))\w+::run(On\w*(Function|Module))?$"
)
_BROKEN_OUTPUT = re.compile(r"LLVM ERROR: Broken (module|function) found")
_FRAME = re.compile(r"(?m)^ *(?:#\d+|\d+ +\S+) +0x[0-9a-f]+ +(?:in )?(\S.*)$")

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
    r"(?m)^(PLEASE submit|0\.\tProgram arg|Stack dump|Fatal Python error|Current thread|Extension modules"
    r"|  File \").*\n?"
)
_ASIDE = re.compile(r"(\S+: )?(remark|warning): |.* is not a recognized (feature|processor) ")
_DYING = re.compile(r"sys::|(SignalHandler|raise|abort|long)$")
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
    lines = [line for line in complaint.splitlines() if line.strip() and not _ASIDE.match(line)]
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
        name = function_name(re.sub(r" \S*/\S+$", "", frame))
        if name and not name.startswith("+") and not _COMMON_FUNCTION.match(name):
            yield name


def _recurring(stderr: str) -> str:
    """A function that fills the stack. Where a runaway recursion finally overflows is a matter of chance."""
    counts = Counter(_culprits(stderr))
    return min((name for name, count in counts.items() if count >= _RUNAWAY_FRAMES), default="")


def _crash_signature(status: int, stderr: str) -> str:
    culprit = next(_culprits(stderr), "")
    if found := _SANITIZER.search(stderr):
        kind = (
            f"{found['tool']}: {found['kind']}"
            if found["tool"]
            else f"undefined: {scrub(found['undefined'])}"
        )
        frames = [function_name(re.sub(r" \S+:\d+(:\d+)?$", "", each)) for each in _FRAME.findall(stderr)]
        top = next((name for name in frames if name and not name.startswith(("_", "+"))), "")
        return f"{kind} in {top}" if top else kind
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
        return " ".join(filter(None, ["fatal error:", reason, _instruction_in(found[1])]))
    if recurring := _recurring(stderr):
        return f"stack overflow in {recurring}"
    cause = signal.Signals(-status).name if -status in signal.valid_signals() else f"exit status {status}"
    return f"{cause} in {culprit}" if culprit else cause


def _instruction_in(message: str) -> str:
    """The machine opcode, or the IR's with any intrinsic, that a back end's message is about."""
    if opcode := re.search(r"\bG_[A-Z_]+\b", message):
        intrinsic = re.search(r"intrinsic\(@([\w.]+)", message)
        return f"{opcode[0]} {intrinsic[1]}" if intrinsic else opcode[0]
    opcode = re.search(r"unable to translate instruction: (\w+)", message)
    intrinsic = re.search(r"[@ ](llvm(?:\.(?!(?:nx)?v\d|[aifp]\d|bf16|sl?_)\w+)+)", message)
    return " ".join(found[1] for found in (opcode, opcode and intrinsic) if found)


def _last_words(stderr: str) -> str:
    """From just before the fatal message on; debug output before that may be very long."""
    stderr = _NOISE.sub("", stderr[-200_000:])
    patterns = (_SANITIZER, _ASSERTION, _BSD_ASSERTION, _UNREACHABLE, _FATAL_ERROR, _FRAME)
    start = min((found.start() for pattern in patterns if (found := pattern.search(stderr))), default=None)
    lines = stderr.splitlines()[-10:] if start is None else stderr[start:].splitlines()[:16]
    return "\n".join(filter(None, map(_tidied, lines)))


def _tidied(line: str) -> str:
    """Without the build paths and load addresses, which differ from one machine and one run to the next."""
    if frame := _FRAME.match(line):
        name = function_name(re.sub(r" \S*/\S+$", "", frame[1]))
        return f"  in {name}" if name[:1].isalpha() and not _DYING.match(name) else ""
    return re.sub(r"(?<!\S)/\S*?/(?=(include/llvm|lib)/)", "", line)[:800].rstrip()


def fault_from_death(status: int, stderr: str, passed_limit: str = "") -> LlvmFault:
    """`status` is an exit status, or a signal's number negated."""
    if passed_limit:
        passes = (name for name in _culprits(stderr[-200_000:]) if _PASS_RUNNER.match(name))
        place = f" in {name.partition('::')[0]}" if (name := next(passes, "")) else ""
        return LlvmHang(
            f"over the {passed_limit} limit{place}", f"LLVM passed the {passed_limit} limit, twice."
        )
    if _OUT_OF_MEMORY.search(stderr):
        return LlvmHang("over the memory limit", _last_words(stderr))
    if found := _BROKEN_OUTPUT.search(stderr):
        return LlvmInvalidOutput(verifier_signature(stderr), stderr[: found.end()][:2000], True)
    signature = _crash_signature(status, stderr[-200_000:])
    crash = LlvmCrash(signature, _last_words(stderr) or f"LLVM ended with {signature}.", " in " in signature)
    crash.log = stderr[-200_000:]
    if signature.startswith("fatal error"):
        crash.is_specific = not re.search(r"(instruction|[Ss]elect)$", signature)
        crash.is_orderly = status == 1 and not _GIVING_UP.search(signature)
    return crash


def refusal_fault(tool: str, complaint: str) -> LlvmCrash:
    """For an ordinary error on a module that is valid."""
    line = next((line for line in complaint.splitlines() if "error" in line), complaint.partition("\n")[0])
    reason = scrub(re.sub(r"'[^']*'", "", line.rpartition("error: ")[2]))
    fault = LlvmCrash(f"{tool} refuses a valid module: {reason}", complaint[:2000])
    fault.is_orderly = True
    return fault


def refused_request(crash: LlvmCrash) -> Unsupported | None:
    """If it is no crash, but LLVM's way of refusing what a module asks for, such as features that clash."""
    if REFUSED_PROCESSOR.search(crash.detail):
        return Unsupported("a processor or features that the target refuses")
    return Unsupported(f"a request that LLVM refuses ({crash.signature})") if crash.is_orderly else None
