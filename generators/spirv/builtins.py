"""Calls to OpenCL's and SPIR-V's builtins, under the mangled names that clang gives them."""

from difftest.ir.types import (
    DOUBLE,
    FLOAT,
    I8,
    I16,
    I32,
    I64,
    PTR,
    VOID,
    PointerType,
    TargetType,
    Type,
    VectorType,
)
from generators.spirv.environments import CONSTANT, GENERIC, GLOBAL, LOCAL, PRIVATE
from generators.spirv.program import Operand
from generators.spirv.writer import CASTABLE, Writer

EVENT = TargetType("spirv.Event")
_CODES: dict[Type, str] = {I32: "i", FLOAT: "f", I8: "c", I16: "t", I64: "l", DOUBLE: "d", VOID: "v"}
_SPACE_NAMES = {PRIVATE: "Private", GLOBAL: "Global", LOCAL: "Local"}
_SCOPE_AND_SEMANTICS = [Operand(I32, "1"), Operand(I32, "0")]


def _code(type: Type) -> str:
    return f"Dv{type.count}_{_CODES[type.element]}" if isinstance(type, VectorType) else _CODES[type]


def _pointer_code(pointer: Operand, pointee: Type, qualifier: str = "") -> str:
    return f"P{f'U3AS{pointer.space}' if pointer.space else ''}{qualifier}{_code(pointee)}"


def _size(writer: Writer) -> tuple[Operand, str]:
    return Operand(writer.size_type, "2"), "m" if writer.size_type is I64 else "j"


def call_named(
    writer: Writer, result: Type, name: str, codes: str, arguments: list[Operand]
) -> Operand | None:
    symbol = f"@_Z{len(name)}{name}{codes}"
    declaration = f"declare spir_func {result} {symbol}({', '.join(str(each.type) for each in arguments)})"
    if writer.program.declarations.setdefault(symbol, declaration) != declaration:
        return None  # the name does not encode the result, and is taken
    return writer.define(result, f"call spir_func {result} {symbol}({', '.join(map(str, arguments))})")


def _element(writer: Writer, pointer: Operand) -> Type:
    type = writer.used_as(pointer)
    return type if type.scalar in _CODES else I32


def _vector_access(writer: Writer) -> None:
    pointer = writer.address(writable=True)
    vector_access(writer, pointer, VectorType(_element(writer, pointer).scalar, writer.choices.pick([4, 2])))


def vector_access(writer: Writer, pointer: Operand, vector: VectorType) -> None:
    """Load or store the third such vector."""
    offset, size_code = _size(writer)
    if writer.choices.chance(0.5):
        codes = _code(vector) + size_code + _pointer_code(pointer, vector.element)
        call_named(writer, VOID, f"vstore{vector.count}", codes, [writer.value(vector), offset, pointer])
    else:
        codes = size_code + _pointer_code(pointer, vector.element, "K")
        call_named(writer, vector, f"vload{vector.count}", codes, [offset, pointer])


def _math(writer: Writer) -> None:
    pointer = writer.address(writable=True)
    name, written = writer.choices.pick([("fract", FLOAT), ("frexp", I32), ("__spirv_ocl_modf", FLOAT)])
    call_named(writer, FLOAT, name, "f" + _pointer_code(pointer, written), [writer.value(FLOAT), pointer])


def _atomic(writer: Writer) -> None:
    if pointer := writer.pointer([GLOBAL, LOCAL]):
        name, operands = writer.choices.pick([("atomic_add", 1), ("atom_xor", 1), ("atomic_cmpxchg", 2)])
        codes = _pointer_code(pointer, I32, "V") + "i" * operands
        call_named(writer, I32, name, codes, [pointer, *[writer.value(I32) for _ in range(operands)]])


def _spirv_atomic(writer: Writer) -> None:
    if pointer := writer.pointer([GLOBAL, LOCAL, GENERIC]):
        type = writer.choices.pick([I32, I64])
        codes = _pointer_code(pointer, writer.choices.pick([type, VOID])) + "ii"
        arguments = [pointer, *_SCOPE_AND_SEMANTICS]
        name, result = writer.choices.pick([("Load", type), ("Store", VOID), ("Exchange", type)])
        if name != "Load":
            codes, arguments = codes + _code(type), [*arguments, writer.value(type)]
        call_named(writer, result, f"__spirv_Atomic{name}", codes, arguments)


def _copy(writer: Writer) -> None:
    ends = writer.choices.shuffled([writer.pointer([GLOBAL]), writer.pointer([LOCAL])])
    if not ends[0] or not ends[1]:
        return
    target, source = ends[0], ends[1]
    element, (count, size_code) = _element(writer, source), _size(writer)
    repeated = "S_" if isinstance(element, VectorType) else _code(element)
    codes = f"{_pointer_code(target, element)}PU3AS{source.space}K{repeated}{size_code}9ocl_event"
    # Before it had target extension types, clang passed an event as a pointer.
    no_event = Operand(PTR, "null") if writer.has("events as pointers") else Operand(EVENT, "zeroinitializer")
    event = call_named(
        writer, no_event.type, "async_work_group_copy", codes, [target, source, count, no_event]
    )
    if event and event.type is PTR:
        writer.scope.pop()
    elif event and writer.choices.chance(0.5):
        slot, generic = writer.alloca(EVENT), PointerType(GENERIC)
        writer.emit(f"store {event}, {slot}")
        events = writer.define(generic, f"addrspacecast {slot} to {generic}")
        del writer.scope[-2:]  # events are not for general use
        call_named(writer, VOID, "wait_group_events", "iPU3AS49ocl_event", [Operand(I32, "1"), events])


def _narrow(writer: Writer) -> None:
    if pointer := writer.pointer([GENERIC]):
        space = writer.choices.pick(CASTABLE)
        type, name = PointerType(space), _SPACE_NAMES[space]
        match writer.choices.below(3):
            case 0:
                call_named(writer, type, f"to_{name.lower()}", "PU3AS4v", [pointer])
            case 1:
                storage_class = Operand(I32, {PRIVATE: "7", GLOBAL: "5", LOCAL: "4"}[space])
                call_named(
                    writer, type, f"__spirv_GenericCastToPtr_To{name}", "PU3AS4vi", [pointer, storage_class]
                )
            case _:
                writer.intrinsic(type, "spv.generic.cast.to.ptr.explicit", [type], [pointer])


def _printf(writer: Writer) -> None:
    constant, declarations = PointerType(CONSTANT), writer.program.declarations
    declarations["@format"] = '@format = internal addrspace(2) constant [3 x i8] c"%p\\00"'
    declarations["printf"] = f"declare spir_func i32 @_Z6printfPU3AS2Kcz({constant}, ...)"
    format = writer.pointer([CONSTANT]) or Operand(constant, "@format")
    shown = writer.address() if writer.choices.chance(0.3) else writer.number
    writer.define(I32, f"call spir_func i32 ({constant}, ...) @_Z6printfPU3AS2Kcz({format}, {shown})")


BUILTINS = (_vector_access, _math, _atomic, _spirv_atomic, _copy, _narrow, _printf)
