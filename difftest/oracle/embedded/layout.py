"""LLVM's own answers on data layout, against which the IR's are tested."""

import llvmlite.binding as llvm

from difftest.oracle.embedded.core import loaded


def measure(layout: str, type_text: str, field_count: int) -> tuple[int, int, list[int]]:
    """A type's allocation size and ABI alignment, and the offsets of its fields."""
    with loaded(f"@g = external global {type_text}") as module, llvm.create_target_data(layout) as data:
        type = module.get_global_variable("g").global_value_type
        offsets = [data.get_element_offset(type, index) for index in range(field_count)]
        return data.get_abi_size(type), data.get_abi_alignment(type), offsets
