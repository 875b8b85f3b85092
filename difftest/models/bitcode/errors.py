"""How the reader refuses a file."""

from difftest.ir.errors import InputError


class BitcodeError(InputError):
    """The bytes are not bitcode that LLVM would read.

    `bit_offset` counts from the start of the file to the record at fault, and `block` names the blocks
    around it, as in `MODULE/FUNCTION`.
    """

    def __init__(self, reason: str, bit_offset: int, block: str) -> None:
        super().__init__(f"bit {bit_offset}, {f'in block {block}' if block else 'top level'}: {reason}")
        self.reason = reason
        self.bit_offset = bit_offset
        self.block = block

    def __reduce__(self) -> tuple[object, ...]:
        return BitcodeError, (self.reason, self.bit_offset, self.block)


class Malformed(Exception):
    """Raised inside the reader, which need not know where it is: `Cursor.locating` adds the place."""


def require(condition: object, reason: str) -> None:
    if not condition:
        raise Malformed(reason)
