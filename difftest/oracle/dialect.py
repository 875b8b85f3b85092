"""LLVM 22's IR text, respelt for older builds.

Each rule rewrites one thing that LLVM gained in some version. A flag or attribute with no older spelling is
dropped, which only takes a promise away. Text that a build already reads has nothing for its rules to match,
so it comes back unchanged.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Final

_STRING_OR_COMMENT: Final = re.compile(r'"[^"]*"|;.*')
_HIDDEN: Final = re.compile(r"\0(\d+)\0")
_WORD: Final = r"(?<![-\w$.%@!#])"
"""The start of a keyword, as opposed to a part of a name."""
_MEMORY_KEYWORDS: Final = {"none": "readnone", "read": "readonly", "write": "writeonly"}
_LOCATION_KEYWORDS: Final[dict[tuple[str, ...], str]] = {
    ("argmem",): "argmemonly",
    ("inaccessiblemem",): "inaccessiblememonly",
    ("argmem", "inaccessiblemem"): "inaccessiblemem_or_argmemonly",
}


def for_major(text: str, major: int) -> str:
    """`text` as LLVM `major` would have it written, so far as it has a way to say it."""
    rules = [rule for since, rule in _RULES if major < since]
    if not rules:
        return text
    hidden: list[str] = []

    def hide(found: re.Match[str]) -> str:
        hidden.append(found[0])
        return f"\0{len(hidden) - 1}\0"

    code = _STRING_OR_COMMENT.sub(hide, text)
    for rule in rules:
        code = rule(code)
    return _HIDDEN.sub(lambda found: hidden[int(found[1])], code)


def without_intrinsic_attributes(text: str) -> str:
    """A newer build gives intrinsics attributes that LLVM 22 may not know. Any reader supplies its own."""

    def strip(found: re.Match[str]) -> str:
        return re.sub(r" #\d+$", "", found[0])

    # A pattern that starts with a word is far quicker than one that starts with `^`.
    text = re.sub(r"declare(?<![^\n]declare) [^@]*@llvm\..*", strip, text)
    used = set(re.findall(r"#\d++(?! = )", text))
    return re.sub(
        r"attributes(?<![^\n]attributes) (#\d+) = .*\n",
        lambda found: found[0] if found[1] in used else "",
        text,
    )


def _replace(pattern: str, replacement: str | Callable[[re.Match[str]], str]) -> Callable[[str], str]:
    compiled = re.compile(pattern)
    return lambda code: compiled.sub(replacement, code)


def _drop_attribute(pattern: str) -> Callable[[str], str]:
    return _replace(rf" (?:{pattern})(?![-\w$.:(])", "")


def _drop_flags(opcodes: str, flags: str) -> Callable[[str], str]:
    return _replace(rf"{_WORD}((?:{opcodes})(?: inbounds)?)(?: (?:{flags}))+(?= )", r"\1")


def _lifetime_size(found: re.Match[str]) -> str:
    """-1 is the whole object."""
    return f"{found[1]}{found[2]}(i64{'' if found[1].lstrip().startswith('declare') else ' -1'}, ptr"


def _splats(code: str) -> str:
    """A constant's type stands just before it, or for a second operand, before the first."""

    def expand(found: re.Match[str]) -> str:
        lane, lane_type = found[1], found[1].rpartition(" ")[0]
        line = code[code.rfind("\n", 0, found.start()) + 1 : found.start()]
        types = re.findall(rf"<(vscale x )?(\d+) x {re.escape(lane_type)}>", line)
        if not types:
            return found[0]
        scalable, count = types[-1]
        if not scalable:
            return "<" + ", ".join([lane] * int(count)) + ">"
        vector = f"<vscale x {count} x {lane_type}>"
        first = f"{vector} insertelement ({vector} poison, {lane}, i64 0)"
        return f"shufflevector ({first}, {vector} poison, <vscale x {count} x i32> zeroinitializer)"

    return re.sub(rf"{_WORD}splat \(((?:[^()]|\(\d+\))*)\)", expand, code)


def _split_operands(text: str) -> list[str]:
    parts, depth = [""], 0
    for character in text:
        depth += (character in "([{<") - (character in ")]}>")
        if character == "," and not depth:
            parts.append("")
        else:
            parts[-1] += character
    return [part.strip() for part in parts]


def _debug_intrinsics(code: str) -> str:
    """Debug records were calls."""
    counts: dict[str, int] = {}

    def as_call(found: re.Match[str]) -> str:
        *operands, location = _split_operands(found[2])
        counts[found[1]] = len(operands)
        listed = ", ".join(f"metadata {operand}" for operand in operands)
        return f"call void @llvm.dbg.{found[1]}({listed}), !dbg {location}"

    code = re.sub(r"#dbg_(value|declare|assign|label)\((.*)\)", as_call, code)
    return code + "".join(
        f"\ndeclare void @llvm.dbg.{kind}({', '.join(['metadata'] * count)})\n"
        for kind, count in counts.items()
    )


def _memory_keywords(found: re.Match[str]) -> str:
    """The old keywords limit the kind of access and the places apart, so they may allow more."""
    parts = [part.strip().rpartition(": ") for part in found[1].split(",")]
    allowed = {place: access for place, _, access in parts if access != "none"}
    accesses = set(allowed.values()) or {"none"}
    kind = _MEMORY_KEYWORDS.get(accesses.pop(), "") if len(accesses) == 1 else ""
    return " ".join(filter(None, [_LOCATION_KEYWORDS.get(tuple(sorted(allowed)), ""), kind]))


def _fold_new_locations(found: re.Match[str]) -> str:
    """A place that an older build cannot name must be allowed for in the default."""
    parts = [part.strip() for part in found[1].split(",")]
    new = [part for part in parts if part.startswith(("errnomem", "target_mem"))]
    if any(not part.endswith("none") for part in new):
        return "memory(readwrite)"
    return f"memory({', '.join(part for part in parts if part not in new) or 'none'})" if new else found[0]


_FAST_MATH: Final = "fast|reassoc|nnan|ninf|nsz|arcp|contract|afn"
_ORDERING: Final = r"(?: syncscope\([^)]*\))? (?:unordered|monotonic|acquire|release|seq_cst)"
_RULES: Final[list[tuple[int, Callable[[str], str]]]] = [
    (22, _replace(r"(?m)^([^@\n]*)(@llvm\.lifetime\.(?:start|end)[.\w]*)\(ptr", _lifetime_size)),
    (22, _replace(rf"{_WORD}ptrtoaddr(?= )", "ptrtoint")),
    (22, _replace(rf"{_WORD}(load|store) atomic ((?:volatile )?<\d.*?){_ORDERING}(?=, align)", r"\1 \2")),
    (22, _drop_attribute("nocreateundeforpoison")),
    (22, _replace(rf"{_WORD}memory\(([^)]*target_mem[^)]*)\)", _fold_new_locations)),
    (21, _replace(rf"{_WORD}memory\(([^)]*)\)", _fold_new_locations)),
    (21, _replace(rf"{_WORD}captures\(none\)", "nocapture")),
    (21, _drop_attribute(r"captures\([^)]*\)|dead_on_return")),
    (20, _drop_flags("icmp", "samesign")),
    (20, _drop_flags("fpext|fptrunc", _FAST_MATH)),
    (19, _drop_flags("getelementptr", "nusw|nuw")),
    (19, _drop_flags("trunc", "nuw|nsw")),
    (19, _drop_flags("uitofp", "nneg")),
    (19, _drop_attribute(r"range\([^)]*\)|initializes\((?:\([^)]*\),? ?)*\)")),
    (16, _replace(r"(?m)^ *#dbg_assign\(.*\n|, !DIAssignID !\d+", "")),
    (16, _replace(rf"{_WORD}distinct !DIAssignID\(\)", "distinct !{}")),
    (19, _debug_intrinsics),
    (19, _replace(r"(?:, )?DW_OP_LLVM_extract_bits_[sz]ext, \d+, \d+(?=\))", "")),
    (19, _replace(r"DW_OP_LLVM_extract_bits_[sz]ext, \d+, \d+, ", "")),
    (18, _drop_flags("or|zext", "disjoint|nneg")),
    (18, _drop_attribute("dead_on_unwind|writable")),
    (18, _splats),
    (17, _replace(r"(= load (?:atomic )?(?:volatile )?<\d+ x .*), !range !\d+", r"\1")),
    (17, _drop_attribute(r"nofpclass\([^)]*\)")),
    (16, _replace(rf"{_WORD}memory\(([^)]*)\)", _memory_keywords)),
    (22, _replace(r"(?m)^(attributes #\d+ = \{)\s*\}", r'\1 "none" }')),  # A group may not be empty.
]
"""Each with the first major version that does not need it."""
