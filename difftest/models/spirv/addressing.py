"""Where an address computation lands.

Logical SPIR-V, which Vulkan uses, can step into a member but cannot add to a pointer. Optimised LLVM IR is
full of byte offsets, so the back end works out from the base's type which member each one means.
"""

from __future__ import annotations

from difftest.ir.calls import Call
from difftest.ir.constants import ConstantInt
from difftest.ir.datalayout import DataLayout
from difftest.ir.errors import Unsupported
from difftest.ir.instructions import GetElementPtr, MemoryAccess
from difftest.ir.types import ArrayType, StructType, TargetType, Type, VectorType
from difftest.ir.values import Value


def starts_at_zero(gep: GetElementPtr) -> bool:
    return len(gep.operands) > 1 and isinstance(gep.operands[1], ConstantInt) and gep.operands[1].is_zero


def drop_unsized_array(gep: GetElementPtr) -> bool:
    """Turn `gep [0 x T], p, 0, i` into `gep T, p, i`: SPIR-V has no arrays of length zero."""
    if isinstance(gep.source_type, ArrayType) and gep.source_type.count == 0 and starts_at_zero(gep):
        gep.source_type = gep.source_type.element
        gep.set_operands([gep.pointer, *gep.indices[1:]])
        gep.reorder_uses(gep.uses[::-1])  # LLVM makes a new instruction, and moving the uses reverses them
        return True
    return False


def member_at(base: Type, offset: Value, layout: DataLayout) -> Type | None:
    """The outermost member of `base` that starts `offset` bytes into it."""
    if not isinstance(offset, ConstantInt):
        return base.element if isinstance(base, ArrayType) else None
    member, remaining = base, offset.value
    while isinstance(member, ArrayType | StructType | VectorType) and member.is_sized:
        if remaining >= layout.size_in_bits(member) // 8:
            break
        if isinstance(member, StructType):
            fields = layout.struct_layout(member)
            index = fields.field_at(remaining)
            member, remaining = member.fields[index], remaining - fields.offsets[index]
        else:
            member = member.element
            remaining %= max(layout.size_in_bits(member) // 8, 1)
        if remaining == 0:
            return member
    return None


def resource_element(call: Call) -> Type | None:
    """What `llvm.spv.resource.getpointer` points to: a member of a buffer, or a texel of an image."""
    handle, index = call.operands[0].type, call.operands[1]
    if not isinstance(handle, TargetType) or handle.name != "spirv.VulkanBuffer":
        return next((user.accessed_type for user in call.users if isinstance(user, MemoryAccess)), None)
    contents = handle.types[0]
    if isinstance(contents, ArrayType):
        return _unpadded(contents.element)
    if (
        isinstance(contents, StructType)
        and isinstance(index, ConstantInt)
        and index.value < len(contents.fields)
    ):
        return _unpadded(contents.fields[index.value])
    raise Unsupported("a buffer that is neither an array nor a struct with that field")


def _unpadded(type: Type) -> Type:
    """HLSL writes a padded array as `{ [n - 1 x <{ T, padding }>], T }`, which SPIR-V gets as an array."""
    if not isinstance(type, StructType):
        return type
    match type.fields:
        case ArrayType(element=StructType(fields=(element, TargetType(name="spirv.Padding")))) as array, last:
            if element is last:
                return ArrayType(array.element, array.count + 1)
    fields = tuple(map(_unpadded, type.fields))
    if fields != type.fields:
        raise Unsupported("a padded array inside a buffer's struct")
    return type
