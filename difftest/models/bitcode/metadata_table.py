"""The table of metadata by id."""

from difftest.ir.metadata import Metadata
from difftest.models.bitcode.bitstream import MASK32
from difftest.models.bitcode.errors import require


class MetadataTable:
    def __init__(self, file_size: int) -> None:
        self.items: list[Metadata | None] = [None]
        """Indexed by id + 1, which is how most records refer to metadata, with 0 for none."""
        self.append = self.items.append
        self._file_size = file_size

    def find(self, reference: int) -> Metadata | None:
        """LLVM reads an id that no file of this size could define as none."""
        if reference >= len(self.items):
            reference &= MASK32
            if reference >= len(self.items):
                require(reference > self._file_size, "metadata is used but never defined")
                return None
        return self.items[reference]

    def find_id(self, id: int) -> Metadata | None:
        return self.items[id + 1] if 0 < id + 1 < len(self.items) else self.find((id & MASK32) + 1)
