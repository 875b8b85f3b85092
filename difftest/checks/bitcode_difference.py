"""Names the difference between two printed modules in a way that does not depend on the input.

The name is the construct of the first line that differs and the keyword or field in which it does, such as
`DISubrange: distinct` or `load: align`.
"""

from __future__ import annotations

import re
from itertools import zip_longest

from difftest.checks.compare import unified_diff

_NUMBERING = re.compile(r"(?<=[!#%@])\d+|^\d+(?=:)")
_TOKEN = re.compile(r'[%@$]?"[^"]*"|[%@$][-\w$.]+|[!#]?[\w.]+:?|\S')
_KEYWORD = re.compile(r"(?!i\d|x86_fp|fp128|ppc_fp)[!#]?[a-z][\w.]+:?")
_TYPES = frozenset(("ptr", "half", "bfloat", "float", "double", "void", "label", "vscale"))
_CONSTRUCTS = (
    r"!\w* = (?:distinct )?!(\w+)",
    r"\S.*? = .*?\b(alias|ifunc|global|constant|comdat|type) ",
    r" +(?:%(?:\"[^\"]*\"|\S*) = )?(?:\w*tail )?#?(\w+)",
    r"(?:target )?(define|declare|attributes|source_filename|datalayout|triple|module asm)",
)
_SYNONYMS = {"constant": "global", "declare": "function", "define": "function"}
# A fault in one of these is the same fault wherever the constant stands.
_CONSTANTS = ("blockaddress", "dso_local_equivalent", "no_cfi", "ptrauth", "splat", "inrange")
_MAX_LINES = 16


def name_difference(first: str, second: str) -> str:
    """Numbers are ignored if anything else differs, since one lost node shifts all that follow it."""
    pairs = [
        pair
        for pair in zip_longest(first.splitlines(), second.splitlines(), fillvalue="")
        if pair[0] != pair[1]
    ]
    unnumbered = ((_NUMBERING.sub("", one), _NUMBERING.sub("", other)) for one, other in pairs)
    one, other = next((pair for pair in unnumbered if pair[0] != pair[1]), pairs[0])
    constructs = sorted({_construct(one), _construct(other)})
    if len(constructs) > 1:
        return " or ".join(constructs)
    place = _place(one, other)
    return place if place in _CONSTANTS else f"{constructs[0]}: {place}"


def show_difference(first: tuple[str, str], second: tuple[str, str]) -> str:
    """Each side is its name and its text."""
    lines = [line[:300] for line in unified_diff(first[1], second[1], context=1)[2:]]
    return "\n".join(
        [f"--- {first[0]}", f"+++ {second[0]}", *lines[:_MAX_LINES], *["..."] * (len(lines) > _MAX_LINES)]
    )


def _construct(line: str) -> str:
    for pattern in _CONSTRUCTS:
        if found := re.match(pattern, line):
            return _SYNONYMS.get(found[1], found[1])
    return "metadata" if line.startswith("!") else "block" if line.endswith(":") else "nothing"


def _place(one: str, other: str) -> str:
    """A field or keyword that only one line has; failing that, the last keyword before the lines part."""
    tokens = _TOKEN.findall(one), _TOKEN.findall(other)
    keywords = [{token for token in side if _is_keyword(token)} for side in tokens]
    if lone := keywords[0] ^ keywords[1]:
        return str(min(lone, key=lambda word: (not word.endswith(":"), word))).removesuffix(":")
    place = "operand"
    for token, counterpart in zip(*tokens, strict=False):
        if token != counterpart:
            break
        place = token if _is_keyword(token) else place
    return "operand" if _SYNONYMS.get(place, place) == _construct(one) else place.removesuffix(":")


def _is_keyword(token: str) -> bool:
    return bool(_KEYWORD.fullmatch(token)) and token not in _TYPES
