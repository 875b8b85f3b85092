"""Which metadata a new load or store inherits from the access that it replaces."""

from difftest.ir.constants import ConstantInt
from difftest.ir.datalayout import DataLayout
from difftest.ir.instructions import Instruction, Load
from difftest.ir.metadata import MDNode, Metadata, ValueAsMetadata
from difftest.ir.types import IntType, PointerType
from difftest.models.sroa.analysis.loads import Access
from difftest.models.sroa.analysis.nonnull import range_excludes_zero

LOOP_KINDS = ("llvm.mem.parallel_loop_access", "llvm.access.group")
ALIAS_KINDS = ("tbaa", "tbaa.struct", "alias.scope", "noalias", "noalias.addrspace")
BRANCH_KINDS = ("prof", "unpredictable")
_TYPE_FREE_KINDS = (*LOOP_KINDS, *ALIAS_KINDS, "prof", "fpmath", "invariant.load", "nontemporal", "noundef")
_POINTER_KINDS = ("nonnull", "align", "dereferenceable", "dereferenceable_or_null")


def copy_metadata(old: Instruction, new: Instruction, kinds: tuple[str, ...]) -> None:
    if attached := old.metadata:
        for kind in kinds:
            if kind in attached:
                new.metadata[kind] = attached[kind]


def copy_load_metadata(layout: DataLayout, old: Load, new: Load) -> None:
    """For a load of the same bytes, perhaps as another type: `!nonnull` and `!range` are translated."""
    if not old.metadata:
        return
    copy_metadata(old, new, _TYPE_FREE_KINDS)
    if new.type is old.type:
        copy_metadata(old, new, ("range",))
    if isinstance(new.type, PointerType):
        copy_metadata(old, new, _POINTER_KINDS)
        same_width = layout.size_in_bits(old.type.scalar) == layout.size_in_bits(new.type)
        if same_width and range_excludes_zero(old.metadata.get("range")):
            new.metadata["nonnull"] = MDNode()
    elif isinstance(new.type, IntType) and "nonnull" in old.metadata:
        new.metadata["range"] = MDNode([ValueAsMetadata(ConstantInt(new.type, bound)) for bound in (1, 0)])


def copy_alias_tags(old: Instruction, new: Instruction, offset: int, size: int | None) -> None:
    """`new` accesses `size` bytes, `offset` bytes into what `old` did.

    `!tbaa.struct` lists the fields of a copied struct. An access of a known size keeps only the tag of the
    field that it matches exactly; without a size, the list is shifted.
    """
    copy_metadata(old, new, ALIAS_KINDS)
    listing = old.metadata.get("tbaa.struct")
    if not isinstance(listing, MDNode):
        return
    fields = _fields_from(listing, offset)
    if size is not None:
        del new.metadata["tbaa.struct"]
        if fields and (fields[0][0].value, fields[0][1].value) == (0, size) and fields[0][2]:
            new.metadata.setdefault("tbaa", fields[0][2])
    elif offset:
        new.metadata["tbaa.struct"] = MDNode(
            [
                part
                for start, length, tag in fields
                for part in (ValueAsMetadata(start), ValueAsMetadata(length), tag)
            ]
        )


def copy_access_tags(layout: DataLayout, old: Instruction, new: Access, offset: int) -> None:
    """`copy_alias_tags` for a new load or store."""
    if old.metadata:
        type = new.accessed_type
        whole_bytes = not type.is_scalable and layout.size_in_bits(type) % 8 == 0
        copy_alias_tags(old, new, offset, layout.store_size(type) if whole_bytes else None)


def _fields_from(listing: MDNode, offset: int) -> list[tuple[ConstantInt, ConstantInt, Metadata | None]]:
    """The start, length and tag of each field, as seen from `offset`."""
    fields = []
    for index in range(0, len(listing.operands), 3):
        match listing.operands[index : index + 3]:
            case [
                ValueAsMetadata(value=ConstantInt() as start),
                ValueAsMetadata(value=ConstantInt() as length),
                tag,
            ]:
                begin, end = max(start.value - offset, 0), start.value + length.value - offset
                if end > 0 or not offset:
                    fields.append(
                        (ConstantInt(start.type, begin), ConstantInt(length.type, end - begin), tag)
                    )
    return fields
