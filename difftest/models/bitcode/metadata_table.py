"""The table of metadata by id."""

from difftest.ir.metadata import Metadata
from difftest.models.bitcode.bitstream import MASK32
from difftest.models.bitcode.errors import require


class MetadataTable(list[Metadata | None]):
    """Indexed by id + 1, which is how most records refer to metadata, with 0 for none."""

    def __init__(self, file_size: int) -> None:
        super().__init__([None])
        self._file_size = file_size

    def find(self, reference: int) -> Metadata | None:
        """LLVM reads an id that no file of this size could define as none."""
        reference &= MASK32
        if reference < len(self):
            return self[reference]
        require(reference > self._file_size, "metadata is used but never defined")
        return None
