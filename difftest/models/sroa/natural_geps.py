"""Addresses as SROA wrote them before pointers became opaque.

LLVM 22 reaches a byte offset with `getelementptr i8`. Up to LLVM 14, SROA took the *natural* path of indices
through the arrays, vectors and structs of the pointee, went on through first members to the type that it
wanted to access, and used bytes only where no such path exists.

This runs after the pass, so the two forms differ in their GEPs and in nothing else. A pointer no longer says
what it points to; its definition may, or a GEP on it.
"""

from difftest.ir.calls import Call
from difftest.ir.constants import ConstantExpr, ConstantInt, i32
from difftest.ir.datalayout import DataLayout
from difftest.ir.instructions import Alloca, GetElementPtr, Instruction, indexed_type
from difftest.ir.module import Argument, GlobalVariable
from difftest.ir.types import I8, ArrayType, IntType, PointerType, StructType, Type, VectorType, member_type
from difftest.ir.values import Value
from difftest.models.sroa.analysis.loads import Access
from difftest.models.sroa.analysis.pointers import Operation, constant_offset
from difftest.models.sroa.emit import INBOUNDS, Emitter
from difftest.models.sroa.slices import users_through
from difftest.models.sroa.state import State


def natural_path(
    layout: DataLayout, type: Type, offset: int, wanted: Type, index_type: IntType
) -> list[Value] | None:
    """GEP indices from `type` to a member that starts at `offset`, of the wanted type if one is."""
    if not type.is_sized or type.is_scalable:
        return None
    path: list[Value] = []
    composite: Type = ArrayType(type, 0)
    while offset or not path:
        if isinstance(composite, StructType) and offset < layout.struct_layout(composite).size:
            index = layout.struct_layout(composite).field_at(offset)
            path.append(i32(index))
        elif isinstance(composite, ArrayType) or (
            isinstance(composite, VectorType) and layout.size_in_bits(composite.element) % 8 == 0
        ):
            stride = layout.member_offset(composite, 1)
            index = offset // stride if stride else 0
            path.append(ConstantInt(index_type, index))
        else:
            return None
        offset -= layout.member_offset(composite, index)
        composite = member_type(composite, index)
    descent: list[Value] = []
    while composite is not wanted:
        if not isinstance(composite, ArrayType | VectorType | StructType) or not composite.subtypes:
            return path
        descent.append(ConstantInt(index_type, 0) if isinstance(composite, ArrayType) else i32(0))
        composite = composite.subtypes[0]
    return path + descent


def naturalise(state: State) -> None:
    offsets = dict.fromkeys(state.new_offsets)
    for access in dict.fromkeys(state.new_accesses):
        for index, pointer in enumerate(access.operands[:2]):
            is_address = isinstance(access, Call) or (
                isinstance(access, Access) and index == access.pointer_index
            )
            if is_address and isinstance(pointer.type, PointerType):
                _readdress(state, access, index, _wanted_by(access), access)
    # What is left feeds a phi, a select or a cast.
    for gep in offsets:
        if isinstance(gep, Instruction) and gep.use_count:
            accesses = (user for _, user in users_through(gep) if isinstance(user, Access))
            wanted = _wanted_by(next(accesses, gep))
            for user, index in gep.uses:
                assert isinstance(user, Instruction)
                _readdress(state, user, index, wanted, gep)
    state.delete_dead()


def _wanted_by(access: Instruction) -> Type:
    return access.accessed_type if isinstance(access, Access) else I8


def _readdress(state: State, user: Instruction, index: int, wanted: Type, position: Instruction) -> None:
    old = user.operands[index]
    base, offset, pointee = _typed_base(state.layout, old)
    if pointee is None:
        return
    path = natural_path(state.layout, pointee, offset, wanted, state.layout.index_type(base.type))
    if path is None or (
        isinstance(old, GetElementPtr) and (old.source_type, old.operands) == (pointee, [base, *path])
    ):
        return
    if offset or len(path) > 1:
        base = Emitter(state, position).gep(pointee, base, path, INBOUNDS, f"{base.name}.sroa_idx")
    user.set_operand(index, base)
    state.discard_if_dead(old)


def _typed_base(layout: DataLayout, pointer: Value) -> tuple[Value, int, Type | None]:
    """What a pointer is a constant offset from, that offset, and the type there if anything tells it."""
    offset, hint, seen = 0, None, set()
    while isinstance(pointer, Operation) and pointer not in seen:
        seen.add(pointer)
        if isinstance(pointer, GetElementPtr | ConstantExpr) and pointer.source_type:
            step = constant_offset(layout, pointer) if "inbounds" in pointer.flags else None
            if step is None:
                hint = indexed_type(pointer.source_type, pointer.operands[1:])
                break
            hint = hint if pointer.source_type is I8 and not step else pointer.source_type
            offset += step
        elif pointer.opcode != "bitcast":
            break
        pointer = pointer.operands[0]
    match pointer:
        case Alloca():
            hint = pointer.allocated_type
        case GlobalVariable():
            hint = pointer.value_type
        case Argument():
            hint = next((type for type in pointer.attributes.values() if isinstance(type, Type)), hint)
    return pointer, offset, None if hint is I8 else hint
