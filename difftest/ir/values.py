"""Values and their use lists.

Several of LLVM's passes give results that depend on the order of a value's uses, so the order here is
LLVM's: newest use first, and replacing all uses reverses them onto the replacement.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TypeAlias

from difftest.ir.types import Type

Use: TypeAlias = "tuple[User, int]"
"""An operand slot: `user.operands[index]`."""


class Value:
    """Anything that can be an operand. `name` is "" when there is none, and need not be unique."""

    __slots__ = ("_mentions", "_uses", "name", "type")

    def __init__(self, type: Type, name: str = "") -> None:
        self.type = type
        self.name = name
        # Oldest first. None for constants that mention no global: all modules share those.
        self._uses: dict[Use, None] | None = {}
        self._mentions: list[Mention] | None = None

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.type} {self.name}>"

    @property
    def uses(self) -> list[Use]:
        """A snapshot, in LLVM's order. Mentions in metadata are not uses."""
        if not self._uses:
            return []
        uses = [*self._uses]
        uses.reverse()
        return uses

    @property
    def users(self) -> list[User]:
        """The user of each use, so a user may appear twice."""
        return [user for user, _ in reversed(self._uses)] if self._uses else []

    def iter_users(self) -> Iterator[User]:
        """`users` without the snapshot, for a search that ends early and changes no use."""
        return (user for user, _ in reversed(self._uses or {}))

    @property
    def use_count(self) -> int:
        return len(self._uses) if self._uses else 0

    @property
    def mentions(self) -> list[Mention]:
        """Where metadata refers to this value, newest first."""
        return self._mentions[::-1] if self._mentions else []

    def reorder_uses(self, uses: list[Use]) -> None:
        """Make `self.uses` equal to `uses`, which must be a permutation of it."""
        if self._uses:
            self._uses = dict.fromkeys(reversed(uses))

    def replace_all_uses_with(self, replacement: Value) -> None:
        """Redirect every use, and every mention in metadata."""
        if replacement is self:
            return
        if self._mentions:
            self._move_mentions(replacement)
        for use in self.uses:
            if self._uses and use in self._uses:
                use[0].set_operand(use[1], replacement)

    def _move_mentions(self, replacement: Value) -> None:
        mentions, self._mentions = self._mentions, None
        for mention in mentions or ():
            Mention.__init__(mention, replacement)


class Mention:
    """A reference to a value that is not a use, but follows the value when that is replaced."""

    __slots__ = ("value",)

    def __init__(self, value: Value) -> None:
        self.value = value
        if value._mentions:
            value._mentions.append(self)
        elif value._uses is not None:
            value._mentions = [self]


class User(Value):
    """A value with operands. Read `operands` freely; change it only through the methods."""

    __slots__ = ("operands",)

    def __init__(self, type: Type, operands: list[Value], name: str = "") -> None:
        self.type = type
        self.name = name
        self._uses = {}
        self._mentions = None
        self.operands = operands
        for index, operand in enumerate(operands):
            if operand._uses is not None:
                operand._uses[self, index] = None

    def set_operand(self, index: int, value: Value) -> None:
        """Point one slot at `value`. `index` counts from the front."""
        use = (self, index)
        old_uses = self.operands[index]._uses
        if old_uses is not None:
            del old_uses[use]
        self.operands[index] = value
        if value._uses is not None:
            value._uses[use] = None

    def append_operand(self, value: Value) -> None:
        if value._uses is not None:
            value._uses[self, len(self.operands)] = None
        self.operands.append(value)

    def set_operands(self, values: list[Value]) -> None:
        self.drop_operands()
        for value in values:
            self.append_operand(value)

    def drop_operands(self) -> None:
        index = 0
        for operand in self.operands:
            if (uses := operand._uses) is not None:
                del uses[self, index]
            index += 1  # noqa: SIM113 (for so few, `enumerate` is slower)
        self.operands = []
