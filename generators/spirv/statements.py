"""Straight-line code. Each function writes one statement, or none if the scope lacks its operands."""

from difftest.ir.types import (
    FLOAT,
    I1,
    I8,
    I32,
    I64,
    PTR,
    VOID,
    ArrayType,
    PointerType,
    StructType,
    TargetType,
    Type,
    VectorType,
    member_count,
    member_type,
)
from generators.spirv.environments import GENERIC, GLOBAL, LOCAL, STORAGE_BUFFER
from generators.spirv.program import Operand
from generators.spirv.writer import CASTABLE, Writer


def allocate(writer: Writer) -> None:
    writer.alloca(writer.program.pointee())


def load(writer: Writer) -> None:
    pointer, type = _accessible(writer, writer.address())
    writer.define(type, f"load {type}, {pointer}")


def store(writer: Writer) -> None:
    pointer, type = _accessible(writer, writer.address(writable=True))
    writer.emit(f"store {writer.value(type)}, {pointer}")


def load_pointer(writer: Writer) -> None:
    type = writer.program.pointer_type()
    writer.define(type, f"load {type}, {writer.address()}")


def store_pointer(writer: Writer) -> None:
    writer.emit(f"store {writer.address()}, {writer.address(writable=True)}")


def _accessible(writer: Writer, pointer: Operand) -> tuple[Operand, Type]:
    """An address and the type to access there, stepping into aggregates unless they may be values."""
    type = writer.used_as(pointer)
    while type.is_aggregate and not writer.has("aggregate values"):
        pointer = step_into(writer, pointer, type)
        type = pointer.pointee
    return pointer, type


def step_into(writer: Writer, pointer: Operand, type: Type) -> Operand:
    indices, member = ["i32 0"], type
    while member.is_aggregate and (member is type or writer.choices.chance(0.5)):
        index = writer.choices.below(member_count(member))
        is_variable = isinstance(member, ArrayType) and writer.choices.chance(0.4)
        indices.append(str(writer.below(member_count(member))) if is_variable else f"i32 {index}")
        member = member_type(member, index)
    return gep(writer, type, pointer, ", ".join(indices), member)


def gep(writer: Writer, source: Type, base: Operand, indices: str, pointee: Type) -> Operand:
    flags = writer.choices.pick(["", "inbounds "])
    return writer.define(base.type, f"getelementptr {flags}{source}, {base}, {indices}", pointee)


def index(writer: Writer) -> None:
    pointer = writer.address()
    type = pointer.pointee if writer.program.logical else writer.used_as(pointer)
    if type.is_aggregate and writer.choices.chance(0.7):
        step_into(writer, pointer, type)
    elif writer.program.logical:
        if isinstance(type, ArrayType):  # an array decays to a pointer to its first element
            gep(writer, type.element, pointer, str(writer.below(type.count)), type.element)
    elif writer.has("unsized arrays") and writer.choices.chance(0.5):
        gep(writer, ArrayType(type, 0), pointer, f"i32 0, {writer.number}", type)
    else:
        gep(writer, type, pointer, writer.choices.pick([str(writer.number), "i32 1", "i32 0"]), type)


def index_oddly(writer: Writer) -> None:
    """A GEP may have an index of any width, or none."""
    pointer = writer.address()
    type = writer.used_as(pointer)
    indices = [str(writer.value(writer.choices.pick([I8, I64, I1])))] if writer.choices.chance(0.8) else []
    writer.define(pointer.type, ", ".join([f"getelementptr {type}", str(pointer), *indices]), type)


def offset(writer: Writer) -> None:
    """What instcombine makes of a constant GEP: the offset of a member, which is not the first byte."""
    pointer = writer.address()
    member, position = pointer.pointee, 0
    if not writer.program.logical and not member_count(member):
        position = writer.program.layout.alloc_size(member)
    while member_count(member) and (position == 0 or writer.choices.chance(0.5)):
        field = writer.choices.below(member_count(member))
        position += writer.program.layout.member_offset(member, field)
        member = member_type(member, field)
    if position:
        gep(writer, I8, pointer, f"{writer.size_type} {position}", member)


def _mergeable(writer: Writer) -> Operand:
    whole = writer.find(lambda value: value.type.is_aggregate) if writer.has("aggregate merges") else None
    return whole or writer.address()


def freeze(writer: Writer) -> None:
    value = _mergeable(writer)
    writer.define(value.type, f"freeze {value}", value.pointee)


def select(writer: Writer) -> None:
    first = _mergeable(writer)
    arms = writer.choices.shuffled([first, writer.value(first.type, first.pointee)])
    writer.define(first.type, f"select {writer.condition()}, {arms[0]}, {arms[1]}", first.pointee)


def compare(writer: Writer) -> None:
    first = writer.address()
    left, right = writer.choices.shuffled([first, writer.value(first.type, first.pointee)])
    writer.define(I1, f"icmp {writer.choices.pick(['eq', 'ne', 'ult'])} {left}, {right.name}")


def change_space(writer: Writer) -> None:
    if source := writer.pointer([*CASTABLE, GENERIC]):
        type = PointerType(writer.choices.pick(CASTABLE) if source.space == GENERIC else GENERIC)
        writer.define(type, f"addrspacecast {source} to {type}", writer.used_as(source))


def bitcast(writer: Writer) -> None:
    source = writer.address()
    writer.define(source.type, f"bitcast {source} to {source.type}", writer.used_as(source))


def through_integer(writer: Writer) -> None:
    source = writer.address()
    integer = writer.define(writer.size_type, f"ptrtoint {source} to {writer.size_type}")
    writer.define(source.type, f"inttoptr {integer} to {source.type}", writer.used_as(source))


def mask(writer: Writer) -> None:
    source, bits = writer.address(), Operand(writer.size_type, "-4")
    writer.intrinsic(source.type, "ptrmask", [source.type, bits.type], [source, bits], source.pointee)


def atomic_access(writer: Writer) -> None:
    if pointer := writer.pointer([GLOBAL, LOCAL, GENERIC]):
        type = writer.choices.pick([I32, I64, FLOAT])
        if writer.choices.chance(0.5):
            writer.define(type, f"load atomic {type}, {pointer} acquire, align 8")
        else:
            writer.emit(f"store atomic {writer.value(type)}, {pointer} release, align 8")


def atomic(writer: Writer) -> None:
    if not (pointer := writer.pointer([GLOBAL, LOCAL, GENERIC])):
        return
    type = writer.program.pointer_type() if writer.has("pointer atomics") else writer.choices.pick([I32, I64])
    if writer.choices.chance(0.4):
        pair = StructType([type, I1])
        result = writer.define(
            pair, f"cmpxchg {pointer}, {writer.value(type)}, {writer.value(type)} seq_cst monotonic"
        )
        writer.scope.pop()
        writer.define(type, f"extractvalue {result}, 0")
    else:
        operation = "xchg" if isinstance(type, PointerType) else writer.choices.pick(["add", "xchg", "umax"])
        writer.define(type, f"atomicrmw {operation} {pointer}, {writer.value(type)} monotonic")


def take_member(writer: Writer) -> None:
    if whole := writer.find(lambda value: member_count(value.type) > 0):
        position = writer.choices.below(member_count(whole.type))
        how = f"extractvalue {whole}," if whole.type.is_aggregate else f"extractelement {whole}, i32"
        writer.define(member_type(whole.type, position), f"{how} {position}")


def put_member(writer: Writer) -> None:
    wanted = [type for type in writer.program.types if isinstance(type, VectorType | StructType | ArrayType)]
    if wanted:
        type = writer.choices.pick(wanted)
        whole = writer.value(type) if writer.choices.chance(0.5) else Operand(type, "poison")
        position = writer.choices.below(member_count(type))
        operands = f"{whole}, {writer.value(member_type(type, position))}"
        how = f"insertvalue {operands}," if type.is_aggregate else f"insertelement {operands}, i32"
        writer.define(type, f"{how} {position}")


def call(writer: Writer) -> None:
    program = writer.program
    helpers = program.functions[:-1]
    earlier = helpers[: program.functions.index(writer.signature)]
    callable = helpers if writer.has("recursion") else earlier
    if not callable and not program.externals:
        return
    callee = writer.choices.pick(callable + program.externals)
    arguments = [_argument(writer, parameter) for parameter in callee.parameters]
    if writer.has("function pointers") and writer.choices.chance(0.5):
        target = (writer.pointer([0]) or writer.define(PTR, f"load ptr, {writer.address()}")).name
    else:
        target = program.mention(callee)
    number = writer.number
    if callee in helpers and callee not in earlier:  # With `stop_recursion`, this bounds the depth.
        number = Operand(I32, writer.assign("i", f"lshr {writer.below(16)}, 2"))
    listed = ", ".join(map(str, [*arguments, number]))
    writer.define(
        callee.result.type, f"call spir_func {callee.result.type} {target}({listed})", callee.result.pointee
    )


def _argument(writer: Writer, parameter: Operand) -> Operand:
    if writer.program.logical:  # only a whole variable can be passed
        fitting = writer.find(
            lambda each: each.pointee is parameter.pointee and each.name.startswith(("%slot", "%a"))
        )
        return fitting or writer.alloca(parameter.pointee)
    return writer.value(parameter.type, parameter.pointee)._replace(attribute=parameter.attribute)


def memory_intrinsic(writer: Writer) -> None:
    target, size_type = writer.address(writable=True), writer.size_type
    size = writer.value(size_type) if writer.choices.chance(0.3) else Operand(size_type, "16")
    name = writer.choices.pick(["memcpy", "memset", "memmove"])
    source = writer.value(I8) if name == "memset" else writer.address()
    overloads = [target.type, size_type] if name == "memset" else [target.type, source.type, size_type]
    writer.intrinsic(VOID, name, overloads, [target, source, size, Operand(I1, "false")])


def short_lived(writer: Writer) -> None:
    slot = writer.alloca(writer.program.pointee())
    writer.intrinsic(VOID, "lifetime.start", [PTR], [slot])
    if writer.choices.chance(0.5):
        store(writer)
        writer.intrinsic(VOID, "lifetime.end", [PTR], [slot])


def buffer_element(writer: Writer) -> Operand:
    """A pointer into a Vulkan storage buffer. Each element type has a binding of its own."""
    element = writer.choices.pick([type for type in writer.program.types if not type.is_aggregate])
    return bind_buffer(writer, element, writer.program.types.index(element) + 1, writer.below(8))


def bind_buffer(writer: Writer, element: Type, binding: int, position: Operand) -> Operand:
    name = Operand(PTR, f"@name{binding}")
    writer.program.declarations[name.name] = f'{name.name} = private constant [4 x i8] c"b{binding:02}\\00"'
    type, pointer = (
        TargetType("spirv.VulkanBuffer", [ArrayType(element, 0)], [12, 1]),
        PointerType(STORAGE_BUFFER),
    )
    slot = [Operand(I32, str(number)) for number in (0, binding, 1, 0)]  # set, binding, count, index
    handle = writer.intrinsic(type, "spv.resource.handlefrombinding", [type], [*slot, name])
    return writer.intrinsic(pointer, "spv.resource.getpointer", [pointer, type], [handle, position], element)
