"""What the reader has learnt so far, which every kind of block consults."""

from difftest.ir.module import Module
from difftest.ir.types import Type
from difftest.models.bitcode.attributes import AttributeTable
from difftest.models.bitcode.bitstream import MASK32, Cursor
from difftest.models.bitcode.names import Names
from difftest.models.bitcode.types import UNKNOWN, Shape
from difftest.models.bitcode.values import ValueTable


class State:
    def __init__(self, cursor: Cursor, upgrades: bool, is_lossless: bool) -> None:
        self.cursor = cursor
        self.upgrades = upgrades
        self.is_lossless = is_lossless
        self.module = Module()
        self.names = Names(".")
        # From 1, instructions count operands back from themselves. From 2, names are in the string table.
        self.version = 0
        self.types: list[Shape] = []
        self._derived: dict[tuple[Type, Shape], Shape] = {}
        self.attributes = AttributeTable(cursor, self.types, upgrades, is_lossless)
        self.values = ValueTable(cursor)
        self.bundle_tags: list[str] = []
        self.sync_scopes: list[str] = []

    def derived(self, type: Type, member: Shape = UNKNOWN) -> Shape:
        """The shape of a value whose type no record names.

        LLVM adds these to the type table, and so lets ids a little past the file's own table pass.
        """
        shape = self._derived.get((type, member))
        if shape is None:
            shape = self._derived[type, member] = Shape(type, [member])
            self.types.append(shape)
        return shape

    def shape(self, type_id: int) -> Shape:
        return self.types[type_id & MASK32]
