"""Instructions that compute a value or touch memory. Each function here writes one."""

from __future__ import annotations

from collections.abc import Callable

from difftest.ir.instructions import FLOAT_OPCODES, FLOAT_PREDICATES, INTEGER_OPCODES, INTEGER_PREDICATES
from difftest.ir.types import (
    DOUBLE,
    FLOAT,
    I1,
    I8,
    I16,
    I32,
    I64,
    PTR,
    VOID,
    FloatType,
    IntType,
    PointerType,
    StructType,
    Type,
    VectorType,
    member_count,
    member_type,
)
from generators.modules.body import Body
from generators.modules.constants import GEP_FLAGS

_FLAGS = {
    **dict.fromkeys(("add", "sub", "mul", "shl"), "nuw; nsw"),
    **dict.fromkeys(("udiv", "sdiv", "lshr", "ashr"), "exact"),
    "or": "disjoint since 18",
    "trunc": "nuw since 19; nsw since 19",
    "zext": "nneg since 18",
    "uitofp": "nneg since 19",
    "icmp": "samesign since 20",
}
_SCOPES = 'syncscope("singlethread"); syncscope("agent"); syncscope("one \\FF")'
_INTEGER_UPDATES = """xchg; add; sub; and; nand; or; xor; max; min; umax; umin; uinc_wrap since 16;
    udec_wrap since 16; usub_cond since 20; usub_sat since 20"""
_FLOAT_UPDATES = "xchg; fadd; fsub; fmax since 15; fmin since 15; fmaximum since 21; fminimum since 21"
_STRONG_ORDERINGS = "monotonic; acquire; release; acq_rel; seq_cst"


def _flags(body: Body, opcode: str) -> str:
    return body.draft.some(_FLAGS[opcode]) if opcode in _FLAGS else ""


def _integer_arithmetic(body: Body) -> None:
    type, opcode = body.types.lanes_of(body.types.integer()), body.choices.pick(INTEGER_OPCODES)
    body.emit(type, f"{opcode} {_flags(body, opcode)}{body.typed(type)}, {body.operand(type)}")


def _float_arithmetic(body: Body) -> None:
    type, opcode = body.types.lanes_of(body.types.float()), body.choices.pick((*FLOAT_OPCODES, "fneg"))
    second = "" if opcode == "fneg" else f", {body.operand(type)}"
    body.emit(type, f"{opcode} {body.fast_math()}{body.typed(type)}{second}")


def _compare(body: Body) -> None:
    type = body.types.lanes_of(body.types.scalar())
    if isinstance(type.scalar, FloatType):
        start = f"fcmp {body.fast_math()}{body.choices.pick(FLOAT_PREDICATES)}"
    else:
        start = f"icmp {_flags(body, 'icmp')}{body.choices.pick(INTEGER_PREDICATES)}"
    body.emit(type.with_scalar(I1), f"{start} {body.typed(type)}, {body.operand(type)}")


def _casts_between(source: Type, target: Type) -> tuple[str, ...]:
    match source, target:
        case (IntType(), IntType()) if source is not target:
            return ("trunc",) if source.bits > target.bits else ("zext", "sext")
        case (FloatType(), FloatType()) if source.bits != target.bits:
            return ("fptrunc",) if source.bits > target.bits else ("fpext",)
        case IntType(), FloatType():
            return ("uitofp", "sitofp")
        case FloatType(), IntType():
            return ("fptoui", "fptosi")
        case PointerType(), IntType():
            return ("ptrtoint",)
        case IntType(), PointerType():
            return ("inttoptr",)
        case (PointerType(), PointerType()) if source is not target:
            return ("addrspacecast",)
        case (PointerType(), FloatType()) | (FloatType(), PointerType()):
            return ()
    return ("bitcast",)


def _cast(body: Body) -> None:
    draft, source, target = body.draft, body.types.scalar(), body.types.scalar()
    opcodes = _casts_between(source, target)
    if not opcodes and draft.release >= 22 and draft.has_wide_pointers:
        source, target, opcodes = PTR, I64, ("ptrtoaddr",)
    elif not opcodes:
        source, target, opcodes = DOUBLE, I64, ("bitcast",)
    opcode, source = body.choices.pick(opcodes), body.types.lanes_of(source)
    has_fast_math = opcode in ("fptrunc", "fpext") and draft.release >= 20
    flags = body.fast_math() if has_fast_math else _flags(body, opcode)
    target = source.with_scalar(target)
    body.emit(target, f"{opcode} {flags}{body.typed(source)} to {target}")


def _select(body: Body) -> None:
    type = body.any_type()
    condition = type.with_scalar(I1) if body.choices.chance(0.5) else I1
    flags = body.fast_math_for(type)
    text = f"select {flags}{body.typed(condition)}, {body.typed(type)}, {body.typed(type)}"
    body.emit(type, text, body.makers.metadata.weights(2))


def _freeze(body: Body) -> None:
    type = body.any_type()
    body.emit(type, f"freeze {body.typed(type)}")


def _lane(body: Body) -> None:
    vector, index = body.types.vector(), body.typed(body.choices.pick((I32, body.types.integer())))
    if body.choices.chance(0.5):
        body.emit(vector, f"insertelement {body.typed(vector)}, {body.typed(vector.element)}, {index}")
    else:
        body.emit(vector.element, f"extractelement {body.typed(vector)}, {index}")


def _shuffle(body: Body) -> None:
    choices, vector = body.choices, body.types.vector()
    result = VectorType(vector.element, choices.between(1, 5), vector.scalable)
    if vector.scalable:
        mask = choices.pick(("zeroinitializer", "undef"))
    else:
        lanes = (choices.pick((choices.below(2 * vector.count), 0, "undef")) for _ in range(result.count))
        mask = f"<{', '.join(f'i32 {lane}' for lane in lanes)}>"
    operands = f"{body.typed(vector)}, {body.typed(vector)}, {result.with_scalar(I32)} {mask}"
    body.emit(result, f"shufflevector {operands}")


def _path(body: Body, type: Type) -> list[tuple[Type, int]]:
    """Each aggregate on a way down into `type`, and which member is taken."""
    path: list[tuple[Type, int]] = []
    while type.is_aggregate and member_count(type) and (not path or body.choices.chance(0.7)):
        path.append((type, body.choices.below(member_count(type))))
        type = member_type(*path[-1])
    return path


def _member(body: Body) -> None:
    aggregate = body.types.aggregate()
    if path := _path(body, aggregate):
        member, indices = member_type(*path[-1]), ", ".join(str(index) for _, index in path)
        if body.choices.chance(0.5):
            body.emit(aggregate, f"insertvalue {body.typed(aggregate)}, {body.typed(member)}, {indices}")
        else:
            body.emit(member, f"extractvalue {body.typed(aggregate)}, {indices}")


def _address(body: Body) -> None:
    choices, types = body.choices, body.types
    source, result = types.sized(), types.lanes_of(types.pointer())
    base = result.scalar if choices.chance(0.4) else result
    operands = [body.typed(base), body.typed(result.with_scalar(types.integer()))]
    for aggregate, index in _path(body, source):
        if not isinstance(aggregate, StructType):
            operands.append(body.typed(types.integer()))
        elif isinstance(result, VectorType) and not result.scalable and choices.chance(0.5):
            operands.append(f"{result.with_scalar(I32)} <{', '.join([f'i32 {index}'] * result.count)}>")
        else:
            operands.append(f"i32 {index}")
    if base is result and choices.chance(0.05):
        del operands[1:]
    body.emit(result, f"getelementptr {body.draft.maybe(GEP_FLAGS, 0.6)}{source}, {', '.join(operands)}")


def _alloca(body: Body) -> None:
    draft = body.draft
    space = body.types.pointer().address_space if draft.release >= 15 else 0
    space = space if space and not draft.alloca_space else draft.alloca_space
    count = f", {body.typed(body.types.integer())}" if body.choices.chance(0.3) else ""
    text = f"alloca {draft.maybe('inalloca', 0.1)}{body.any_type()}{count}, align {draft.alignment()}"
    body.emit(PointerType(space), f"{text}, addrspace({space})" if space else text)


def _access_parts(body: Body, orderings: str) -> tuple[str, str]:
    """The pointer, and all that follows the operands of an atomic access."""
    draft = body.draft
    ending = f"{draft.maybe(_SCOPES)}{draft.pick(orderings)}, align {draft.alignment()}"
    return body.typed(body.types.pointer()), ending


def _atomic_type(body: Body) -> Type:
    vectors = [VectorType(FLOAT, 2)] * (body.draft.release >= 22)
    return body.choices.pick((I32, I8, I16, I64, FLOAT, DOUBLE, IntType(128), *vectors))


def _load(body: Body) -> None:
    volatile, metadata = body.draft.maybe("volatile"), body.makers.metadata
    if body.choices.chance(0.25):
        type, (pointer, ending) = _atomic_type(body), _access_parts(body, "unordered; acquire; seq_cst")
        body.emit(type, f"load atomic {volatile}{type}, {pointer} {ending}")
    else:
        type, pointer = body.any_type(), body.typed(body.types.pointer())
        text = f"load {volatile}{type}, {pointer}, align {body.draft.alignment()}"
        body.emit(type, text, metadata.of_load(type))


def _store(body: Body) -> None:
    volatile = body.draft.maybe("volatile")
    if body.choices.chance(0.25):
        pointer, ending = _access_parts(body, "unordered; monotonic; release; seq_cst")
        body.emit(VOID, f"store atomic {volatile}{body.typed(_atomic_type(body))}, {pointer} {ending}")
    else:
        pointer = body.typed(body.types.pointer())
        text = f"store {volatile}{body.typed(body.any_type())}, {pointer}, align {body.draft.alignment()}"
        body.emit(VOID, text, body.makers.metadata.of_access() + body.track_assignment(pointer))


def _update(body: Body) -> None:
    draft, type = body.draft, _atomic_type(body)
    operation = draft.pick(_INTEGER_UPDATES if isinstance(type, IntType) else _FLOAT_UPDATES)
    if operation == "xchg" and isinstance(type, VectorType):  # it takes no vector, but does take a pointer
        type = PTR
    pointer, ending = _access_parts(body, _STRONG_ORDERINGS)
    ending = ending.partition(",")[0] if body.choices.chance(0.5) else ending
    body.emit(type, f"atomicrmw {draft.maybe('volatile')}{operation} {pointer}, {body.typed(type)} {ending}")


def _exchange(body: Body) -> None:
    draft, type = body.draft, body.choices.pick((I32, I8, I64, PTR))
    orderings = f"{draft.pick(_STRONG_ORDERINGS)} {draft.pick('monotonic; acquire; seq_cst')}"
    pointer, ending = _access_parts(body, orderings)
    ending = ending.partition(",")[0] if body.choices.chance(0.6) else ending
    operands = f"{pointer}, {body.typed(type)}, {body.typed(type)}"
    body.emit(StructType([type, I1]), f"cmpxchg {draft.some('weak; volatile')}{operands} {ending}")


def _fence(body: Body) -> None:
    body.emit(
        VOID, f"fence {body.draft.maybe(_SCOPES)}{body.draft.pick('acquire; release; acq_rel; seq_cst')}"
    )


def _variable_argument(body: Body) -> None:
    type = body.types.sized()
    body.emit(type, f"va_arg {body.typed(body.types.pointer())}, {type}")


OPERATIONS: tuple[tuple[int, Callable[[Body], None]], ...] = (
    (4, _integer_arithmetic),
    (3, _float_arithmetic),
    (3, _compare),
    (5, _cast),
    (2, _select),
    (1, _freeze),
    (2, _lane),
    (1, _shuffle),
    (3, _member),
    (4, _address),
    (3, _alloca),
    (4, _load),
    (4, _store),
    (2, _update),
    (2, _exchange),
    (1, _fence),
    (1, _variable_argument),
)
