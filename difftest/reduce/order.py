"""The one meaning of "simpler than".

The search keeps a candidate only when its rank is lower. That is why it ends, why passes need not fear
undoing each other, and why different inputs with the same fault tend to reach the same reproducer. The rank
is read from the text alone, so it is cheap and also covers text that difftest cannot parse.
"""

from __future__ import annotations

import re
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from difftest.ir.case import Case

_INSTRUCTION = re.compile(
    r"""^[ \t]*(?:
    %(?:"[^"\n]*"|[^\s=]+)[ \t]*=(?![ \t]*type\b)
    | (?:store|(?:must|no)?tail|call|invoke|fence|resume|switch|(?:call|indirect)?br|(?:catch|cleanup)?ret)\s
    | unreachable(?![\w.:]))""",
    re.MULTILINE | re.VERBOSE,
)
_BLOCK = re.compile(r'^(?:define |(?!entry:)(?:[-\w.$]+|"[^"]*"):)', re.MULTILINE)
_LABEL_OR_JUMP = re.compile(r"^(\w+):|label %(\w+)|^}", re.MULTILINE)
_HAZARD = re.compile(
    r"""\b(?:undef|unreachable)\b
    | [,(]\ ?ptr(?:\ addrspace\(\d+\))?(?:\ align\ \d+)?\ (?:null|poison)\b
    | \ (?:null|poison)\(
    | \b(?:br|switch)\ i\d+\ poison
    | \ [su](?:div|rem)\ .*,\ (?:0|zeroinitializer|poison)$""",
    re.MULTILINE | re.VERBOSE,
)
_WORD = re.compile(r"[-+\w.$%@!#]+|[\[{<]")
_USUAL_INDEX = re.compile(
    r", i64(?= -?\d|, i1\b)"
)  # Offsets and lengths are i64 by custom, so that costs nothing.
_INTEGER = re.compile(r"-?\d{1,400}")
_INTEGER_TYPE = re.compile(r"i\d+")
_REGULAR_NAME = re.compile(r"%[a-uw-z]|%v\d+|%?bb\d+|%?entry|@[fg]\d*|%T\d*|@llvm\..*")

# From plainest to oddest; a reader wonders why a reproducer needs anything late in these lists.
PLAIN_TYPES = ("i8", "i16", "i32", "i64", "i1", "ptr", "float", "double", "i128", "half")
_PLAIN_WORDS = ("void", "0", "false", "null", "zeroinitializer", "0.000000e+00", "true", "1.000000e+00")
_PLAIN_OPERATIONS = ("add", "fadd", "eq", "oeq", "zext", "uitofp", "fptoui", "monotonic")
_WORD_COSTS = {
    **dict.fromkeys(_PLAIN_WORDS[:6], 0),
    **dict.fromkeys((*_PLAIN_WORDS[6:], *_PLAIN_OPERATIONS), 2),
    **{name: 1000 * index for index, name in enumerate(PLAIN_TYPES, 1)},
}
_ODD_TYPES = ("bfloat", "fp128", "x86_fp80", "ppc_fp128")
_ODD_TYPE_COST = 1000 * (len(PLAIN_TYPES) + 1)
_ONE_LANE_COST = 4  # A vector of one lane is a special case to LLVM, so two are plainer.
_NAME_COST = 600  # More than any 64-bit constant.


class Rank(NamedTuple):
    """Compared field by field; lower is simpler."""

    binary: bool
    instructions: int
    blocks: int
    # Undef, null addresses and division by zero invite the answer "your input is wrong".
    hazards: int
    options: int
    words: int
    irregular_names: int
    oddness: int
    jumps_back: int
    length: int
    spelling: str | bytes


def is_simpler(case: Case, other: Case) -> bool:
    """Mostly their sizes tell, which is far quicker than ranking a large case."""
    sizes = {count_instructions(each.data): each for each in (case, other) if isinstance(each.data, str)}
    return sizes[min(sizes)] is case if len(sizes) == 2 else rank(case) < rank(other)


def rank(case: Case) -> Rank:
    """Where the case stands in the order."""
    return _rank(case.data, len(case.llvm_options))


@lru_cache(maxsize=4)
def _rank(data: str | bytes, options: int) -> Rank:
    if isinstance(data, bytes):
        return Rank(True, 0, 0, 0, options, 0, 0, 0, 0, len(data), data)
    words = Counter(_WORD.findall(_USUAL_INDEX.sub(", void", data).replace("\nentry:", "")))
    unlabelled_entries = data.count(" {\n  ")
    return Rank(
        binary=False,
        instructions=count_instructions(data),
        blocks=len(_BLOCK.findall(data)),
        hazards=len(_HAZARD.findall(data)),
        options=options,
        words=words.total(),
        irregular_names=sum(word[0] in "%@" and not _REGULAR_NAME.fullmatch(word) for word in words)
        + unlabelled_entries,
        oddness=sum(_oddness(word) * times for word, times in words.items())
        + _ONE_LANE_COST * data.count("<1 x "),
        jumps_back=_jumps_back(data),
        length=len(data),
        spelling=data,
    )


@lru_cache(maxsize=4)
def count_instructions(text: str) -> int:
    return len(_INSTRUCTION.findall(text))


def _jumps_back(text: str) -> int:
    """Blocks read best in the order in which they run."""
    passed: set[str] = set()
    jumps = 0
    for label, target in _LABEL_OR_JUMP.findall(text):
        if label:
            passed.add(label)
        elif target:
            jumps += target in passed
        else:
            passed.clear()
    return jumps


def _oddness(word: str) -> int:
    if word in _WORD_COSTS:
        return _WORD_COSTS[word]
    if word[0] in "%@":
        return _NAME_COST
    if _INTEGER.fullmatch(word):
        number = int(word)
        return 2 * number.bit_length() + 2 * (number < 0)
    if _INTEGER_TYPE.fullmatch(word):
        return _ODD_TYPE_COST + int(word[1:])
    return 2 * _ODD_TYPE_COST if word in _ODD_TYPES else 4
