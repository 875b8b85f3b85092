"""The records of instructions that allocate, address or access memory.

Their older forms take the accessed type from the pointer, and may leave the alignment to the data layout.
"""

from functools import partial

from difftest.ir import instructions as ir
from difftest.ir.bitcode import numbering
from difftest.ir.bitcode.codes import FunctionCode
from difftest.ir.instructions import Instruction
from difftest.ir.types import PTR, X86_AMX, IntType, PointerType, Type, VectorType
from difftest.ir.values import Value
from difftest.models.bitcode import operators
from difftest.models.bitcode.bitstream import MASK32
from difftest.models.bitcode.body import Body, Operands, Readers, exactly
from difftest.models.bitcode.errors import Malformed, require
from difftest.models.bitcode.operators import alignment
from difftest.models.bitcode.types import UNKNOWN, is_data, pointer_type

_NOT_SYNCHRONISING = ("", "unordered")


def _alloca(body: Body, operands: Operands) -> Instruction:
    state, layout = body.state, body.state.module.layout
    space = operands.pop() if len(exactly(operands, 4, 5)) == 5 else layout.alloca_address_space
    type_id, count_type_id, count_id, bits = operands
    shape = state.shape(type_id)
    if not bits & numbering.ALLOCA_EXPLICIT_TYPE:  # LLVM takes the first member of any type for a pointee
        shape = shape.pointee if shape.member() is UNKNOWN else shape.member()
    count_id &= MASK32
    if count_type_id & MASK32 < len(state.types):
        count = body.by_id(count_id, state.shape(count_type_id).type)
    else:
        count = state.values.build(count_id, body.emit)
    require(isinstance(count.type, IntType), "the count of an alloca is not an integer")
    align = alignment(bits & 0x1F | bits >> 3 & 0xE0) or layout.preferred_align(_sized(shape.type))
    alloca = ir.Alloca(shape.type, align, count, pointer_type(space) if space else PTR)
    if bits & numbering.ALLOCA_INALLOCA:
        alloca.keywords += ("inalloca",)
    if bits & numbering.ALLOCA_SWIFTERROR:
        alloca.keywords += ("swifterror",)
    body.shape = state.derived(alloca.type, shape)
    return alloca


def _getelementptr(body: Body, operands: Operands, *, old_flags: int | None = None) -> Instruction:
    bits, type_id = (operands.popleft(), operands.popleft()) if old_flags is None else (old_flags, MASK32)
    pointer, shape = body.typed(operands), body.shape
    if type_id & MASK32 < len(body.state.types):
        source = body.state.shape(type_id)
    else:
        source = (shape.member() if isinstance(pointer.type, VectorType) else shape).pointee
    indices = []
    while operands:
        indices.append(body.typed(operands))
    gep = ir.GetElementPtr(source.type, pointer, indices, operators.flags("getelementptr", bits))
    shape = body.state.derived(gep.type.scalar, operators.indexed_shape(source, indices))
    body.shape = shape if gep.type is shape.type else body.state.derived(gep.type, shape)
    return gep


def _sized(type: Type) -> Type:
    require(type.is_sized, "the type has no size")
    return type


def _pointer(body: Body, operands: Operands) -> Value:
    pointer = body.typed(operands)
    if pointer.type.__class__ is not PointerType:
        raise Malformed("the address is not a pointer")
    return pointer


def _pointee_value(body: Body, operands: Operands) -> Value:
    """In old records, the operand after a pointer has the type that it points to."""
    body.shape = body.shape.pointee
    return body.value(operands.popleft(), body.shape.type)


def _ordering(number: int, *forbidden: str) -> str:
    ordering = operators.keyword(numbering.ORDERINGS, number, unknown=-1)
    require(ordering not in forbidden, "the instruction cannot have this atomic ordering")
    return ordering


def _access(body: Body, type: Type, operands: Operands, one_sided: str) -> tuple[int, bool, str, str]:
    """The alignment, volatility, ordering and scope that end a load or a store."""
    if not is_data(type) and type is not X86_AMX:
        raise Malformed("memory cannot hold this type")
    align = alignment(operands[0])
    if len(operands) == 2:
        return align or body.state.module.layout.abi_align(_sized(type)), operands[1] != 0, "", ""
    if align is None:
        raise Malformed("an atomic access has no alignment")
    return (
        align,
        bool(operands[1]),
        _ordering(operands[2], "", "acq_rel", one_sided),
        body.sync_scope(operands[3]),
    )


def _load(body: Body, operands: Operands, size: int = 2) -> Instruction:
    pointer = _pointer(body, operands)
    has_type = len(exactly(operands, size, size + 1)) > size
    shape = body.shape = body.state.shape(operands.popleft()) if has_type else body.shape.pointee
    align, volatile, ordering, scope = _access(body, shape.type, operands, "release")
    return ir.Load(shape.type, pointer, align, volatile, ordering, scope)


def _store(body: Body, operands: Operands, size: int = 2, *, old: bool = False) -> Instruction:
    pointer = _pointer(body, operands)
    value = _pointee_value(body, operands) if old else body.typed(operands)
    align, volatile, ordering, scope = _access(body, value.type, exactly(operands, size), "acquire")
    return ir.Store(value, pointer, align, volatile, ordering, scope)


def _atomic_alignment(body: Body, type: Type, exponent: int) -> int:
    """Atomics had no alignment of their own until LLVM 13: it was their size."""
    return alignment(exponent) or body.state.module.layout.store_size(_sized(type))


def _atomicrmw(body: Body, operands: Operands, *, old: bool = False) -> Instruction:
    pointer = _pointer(body, operands)
    value = _pointee_value(body, operands) if old else body.typed(operands)
    operation, volatile, ordering, scope, *exponent = exactly(operands, 4, 5)
    return ir.AtomicRMW(
        numbering.ATOMIC_OPERATIONS[operation & MASK32],
        pointer,
        value,
        _atomic_alignment(body, value.type, sum(exponent)),
        bool(volatile),
        _ordering(ordering, *_NOT_SYNCHRONISING),
        body.sync_scope(scope),
    )


def _cmpxchg(body: Body, operands: Operands, *, old: bool = False) -> Instruction:
    pointer = _pointer(body, operands)
    expected, shape = _pointee_value(body, operands) if old else body.typed(operands), body.shape
    new = body.value(operands.popleft(), expected.type)
    require(is_data(expected.type), "memory cannot hold this type")
    volatile, success, scope, *rest = exactly(operands, 3, 4, 5) if old else exactly(operands, 5, 6)
    ordering = _ordering(success, *_NOT_SYNCHRONISING)
    if not rest:
        on_failure = numbering.IMPLIED_FAILURE_ORDERINGS.get(ordering, ordering)
    else:
        on_failure = _ordering(rest[0], *_NOT_SYNCHRONISING, *numbering.IMPLIED_FAILURE_ORDERINGS)
    align = _atomic_alignment(body, expected.type, sum(rest[2:]))
    exchange = ir.CmpXchg(
        pointer, expected, new, align, bool(volatile), ordering, on_failure, body.sync_scope(scope)
    )
    if len(rest) < 2:  # before weak cmpxchg, the result was the old value alone
        return ir.ExtractValue(body.emit(exchange), [0])
    exchange.weak = bool(rest[1])
    body.shape = body.state.derived(exchange.type, shape)
    return exchange


def _fence(body: Body, operands: Operands) -> Instruction:
    ordering, scope = exactly(operands, 2)
    return ir.Fence(_ordering(ordering, *_NOT_SYNCHRONISING, "monotonic"), body.sync_scope(scope))


def _va_arg(body: Body, operands: Operands) -> Instruction:
    arguments = body.value(operands[1], body.state.shape(operands[0]).type)
    body.shape = body.state.shape(operands[2])
    return ir.VAArg(arguments, body.shape.type)


READERS: Readers = {
    FunctionCode.ALLOCA: _alloca,
    FunctionCode.GEP: _getelementptr,
    FunctionCode.GEP_OLD: partial(_getelementptr, old_flags=0),
    FunctionCode.INBOUNDS_GEP_OLD: partial(_getelementptr, old_flags=1),
    FunctionCode.LOAD: _load,
    FunctionCode.LOADATOMIC: partial(_load, size=4),
    FunctionCode.STORE: _store,
    FunctionCode.STORE_OLD: partial(_store, old=True),
    FunctionCode.STOREATOMIC: partial(_store, size=4),
    FunctionCode.STOREATOMIC_OLD: partial(_store, size=4, old=True),
    FunctionCode.ATOMICRMW: _atomicrmw,
    FunctionCode.ATOMICRMW_OLD: partial(_atomicrmw, old=True),
    FunctionCode.CMPXCHG: _cmpxchg,
    FunctionCode.CMPXCHG_OLD: partial(_cmpxchg, old=True),
    FunctionCode.FENCE: _fence,
    FunctionCode.VAARG: _va_arg,
}
