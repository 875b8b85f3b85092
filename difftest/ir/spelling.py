"""How names and strings are written in IR text.

LLVM's names and strings are bytes. Here they are `str`, decoded as UTF-8 with `surrogateescape`, so that
any bytes survive a round trip.
"""

import re
from functools import lru_cache

_BARE_NAME = re.compile(r"[-a-zA-Z._][-a-zA-Z._0-9]*")  # LLVM reads a bare `$`, but quotes it
_PLAIN = re.compile(r"[ !#-\[\]-~]*")
_SPELT_BYTES = [chr(byte) if _PLAIN.fullmatch(chr(byte)) else f"\\{byte:02X}" for byte in range(256)]
_NEEDS_ESCAPE_IN_METADATA_NAME = re.compile(rb"^[0-9]|[^-a-zA-Z$._0-9]")
_ESCAPE = re.compile(rb"\\(\\|[0-9a-fA-F]{2})")


def to_bytes(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def to_text(data: bytes) -> str:
    return data.decode("utf-8", "surrogateescape")


def _escaped(found: re.Match[bytes]) -> bytes:
    return b"\\%02X" % found[0][0]


def quote(string: str | bytes) -> str:
    if isinstance(string, str) and _PLAIN.fullmatch(string):
        return f'"{string}"'
    data = to_bytes(string) if isinstance(string, str) else string
    return f'"{data.decode("latin-1").translate(_SPELT_BYTES)}"'


def unescape(text: str) -> bytes:
    return _ESCAPE.sub(
        lambda found: b"\\" if found[1] == b"\\" else bytes([int(found[1], 16)]), to_bytes(text)
    )


def unquote(quoted: str) -> str:
    return to_text(unescape(quoted[1:-1])) if "\\" in quoted else quoted[1:-1]


def spell(name: str) -> str:
    """A name as it follows `%`, `@` or `$`: bare if it can be, else quoted."""
    is_bare = (name.isidentifier() and name.isascii()) or _BARE_NAME.fullmatch(name)
    return name if is_bare else quote(name)


@lru_cache
def spell_metadata_name(name: str) -> str:
    return _NEEDS_ESCAPE_IN_METADATA_NAME.sub(_escaped, to_bytes(name)).decode()
