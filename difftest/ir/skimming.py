"""What can be told of IR text without parsing it, even if it is in another version's dialect."""

import re

DEFINITION = re.compile(r"(?ms)^define .*?^}")
"""A whole function, as LLVM prints it."""

_TARGET_LINES = {
    what: re.compile(rf'(?m)^[ \t]*target\s+{what}\s*=\s*"([^"]*)"') for what in ("triple", "datalayout")
}


def declared(what: str, text: str) -> str:
    """The module's "triple" or "datalayout"; "" if it has none."""
    found = _TARGET_LINES[what].search(text)
    return found[1] if found else ""


def redeclared(what: str, text: str, value: str) -> str:
    """The text with this "triple" or "datalayout" in place of any other."""
    line = f'target {what} = "{value}"'
    changed, count = _TARGET_LINES[what].subn(lambda _: line, text)
    return changed if count else f"{line}\n{text}"
