"""What the reader has learnt so far, which every kind of block consults."""

from difftest.ir.module import Module
from difftest.models.bitcode.attributes import AttributeTable
from difftest.models.bitcode.bitstream import MASK32, Cursor
from difftest.models.bitcode.names import Names
from difftest.models.bitcode.types import Shape
from difftest.models.bitcode.values import ValueTable


class State:
    def __init__(self, cursor: Cursor, upgrades: bool = True) -> None:
        self.cursor = cursor
        self.upgrades = upgrades
        self.module = Module()
        self.names = Names(".")
        # From 1, instructions count operands back from themselves. From 2, names are in the string table.
        self.version = 0
        self.types: list[Shape] = []
        self.attributes = AttributeTable(cursor, self.types, upgrades)
        self.values = ValueTable(cursor)
        self.bundle_tags: list[str] = []
        self.sync_scopes: list[str] = []

    def shape(self, type_id: int) -> Shape:
        return self.types[type_id & MASK32]
