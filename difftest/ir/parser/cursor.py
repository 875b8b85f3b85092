"""Tokens, and a position among them.

One regular expression splits the whole text into plain strings. Lines and columns are worked out only
when there is an error to report.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Container
from decimal import Decimal
from itertools import islice
from typing import TypeVar

from difftest.ir.errors import ParseError, PastLimit
from difftest.ir.limits import MAX_NESTING
from difftest.ir.spelling import spell, unquote

T = TypeVar("T")

_TOKEN = re.compile(
    r"""
    \s*+ (?: (?: ;[^\n\r]*+ | /\*.*?\*/ ) \s*+ )*+
    (   [,=()\[\]{}<>]
      | [%@] (?: [-\w$.]++ | "[^"]*+" )
      | [-\w$.]++ :                                     # a label, or the name of a field
      | [a-zA-Z_.] [\w.]*+
      | 0x\w++ | [-+]?\d++ (?: \.\d*+ (?:[eE][-+]?\d++)? )?
      | [!\#^$] [-\w$.\\]++
      | \$?"[^"]*+":?
      | /\*.*                                           # an unclosed comment, taken whole to stay linear
      | .?
    )""",
    re.VERBOSE | re.DOTALL | re.ASCII,
)
_INTEGER = re.compile(r"-?[0-9]+|[us]0x[0-9a-fA-F]+")
_MAX_DIGITS = 100_000

END = ""


def symbol_key(token: str) -> str:
    """The one spelling shared by all spellings of a name: `%"x"` is `%x`, but `%"0"` is not `%0`."""
    return token[0] + spell(unquote(token[1:])) if token[-1] == '"' else token


def symbol_name(token: str) -> str:
    """The name after the sigil; "" for a number."""
    if token[-1] == '"':
        return unquote(token[1:])
    return "" if token[1:].isdigit() else token[1:]


def is_integer(token: str) -> bool:
    return _INTEGER.fullmatch(token) is not None


class Cursor:
    def __init__(self, text: str, file: str) -> None:
        self.text = text
        self.file = file
        self.tokens: list[str] = _TOKEN.findall(text)
        self.tokens += [END] * 4
        self.at = 0
        self._depth = 0

    def error(self, reason: str, at: int | None = None) -> ParseError:
        """An error at a token: by default, the one just taken."""
        found = next(
            islice(_TOKEN.finditer(self.text), max(self.at - 1, 0) if at is None else at, None), None
        )
        offset = found.start(1) if found else len(self.text)
        line = self.text.count("\n", 0, offset) + 1
        return ParseError(reason, self.file, line, offset - self.text.rfind("\n", 0, offset))

    def past_limit(self, reason: str, at: int | None = None) -> PastLimit:
        return PastLimit(*self.error(reason, at).args)

    def expected(self, what: str) -> ParseError:
        """An error for when the token just taken should have been something else."""
        token = self.tokens[self.at - 1]
        return self.error(f"expected {what}, found {ascii(token[:40]) if token else 'the end of the file'}")

    def peek(self) -> str:
        return self.tokens[self.at]

    def take(self) -> str:
        self.at += 1
        return self.tokens[self.at - 1]

    def accept(self, token: str) -> bool:
        if self.tokens[self.at] == token:
            self.at += 1
            return True
        return False

    def accept_any(self, tokens: Container[str]) -> str:
        token = self.tokens[self.at]
        if token not in tokens:
            return ""
        self.at += 1
        return token

    def accept_after_comma(self, token: str) -> bool:
        if self.tokens[self.at] == "," and self.tokens[self.at + 1] == token:
            self.at += 2
            return True
        return False

    def expect(self, token: str) -> None:
        self.at += 1
        if self.tokens[self.at - 1] != token:
            raise self.expected(f"'{token}'")

    def expect_any(self, tokens: Container[str], what: str) -> str:
        token = self.take()
        if token not in tokens:
            raise self.expected(what)
        return token

    def integer(self) -> int:
        token = self.tokens[self.at]
        self.at += 1
        if len(token) < 40 and token.isascii() and token.removeprefix("-").isdigit():
            return int(token)
        if not is_integer(token):
            raise self.expected("an integer")
        if token[0] in "us":
            number = int(token[3:], 16)
            return number - (1 << number.bit_length()) if token[0] == "s" and number else number
        if len(token) > _MAX_DIGITS:
            raise self.past_limit(f"this integer is past the limit of {_MAX_DIGITS:,} digits")
        return int(Decimal(token))  # int() alone refuses long strings

    def bounded(self, limit: int, what: str) -> int:
        number = self.integer()
        if not 0 <= number <= limit:
            raise self.error(f"{what} must be from 0 to {limit}")
        return number

    def at_string(self) -> bool:
        token = self.tokens[self.at]
        return len(token) > 1 and token[0] == token[-1] == '"'

    def quoted(self) -> str:
        """A string as it is written, with its quotes and escapes."""
        is_string = self.at_string()
        token = self.take()
        if not is_string:
            raise self.error("this string is never closed") if token == '"' else self.expected("a string")
        return token

    def string(self) -> str:
        return unquote(self.quoted())

    def listed(self, item: Callable[[], T], closer: str) -> list[T]:
        """Items with commas between, after an opening bracket and up to its closer."""
        tokens = self.tokens
        if tokens[self.at] == closer and self._depth < MAX_NESTING:
            self.at += 1
            return []
        self.descend()
        items = [item()]
        while tokens[self.at] == ",":
            self.at += 1
            items.append(item())
        self.expect(closer)
        self._depth -= 1
        return items

    def parenthesised(self, item: Callable[[], T]) -> T:
        self.expect("(")
        self.descend()
        result = item()
        self.ascend()
        self.expect(")")
        return result

    def balanced(self) -> list[str]:
        """The tokens between a `(` and its match."""
        self.expect("(")
        start, depth = self.at, 1
        while depth:
            token = self.take()
            if token == END:
                raise self.expected("')'")
            depth += (token == "(") - (token == ")")
        return self.tokens[start : self.at - 1]

    def descend(self) -> None:
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise self.past_limit(f"nested more than {MAX_NESTING} deep")

    def ascend(self) -> None:
        self._depth -= 1
