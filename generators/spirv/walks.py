"""The statements of a module that is made to run: many routes to an address, and an access at the end."""

from difftest.ir import types as ir
from generators.common.listing import aggregate_text
from generators.spirv import builtins, statements
from generators.spirv.body import Menu
from generators.spirv.environments import CONSTANT, GENERIC, GLOBAL, LOCAL, PRIVATE
from generators.spirv.kernel import Member, Walker
from generators.spirv.program import Operand


def _inward(writer: Walker, pointer: Operand, type: ir.Type) -> Operand:
    """One step into a composite, in one of the ways that front ends and instcombine write it."""
    program, choices = writer.program, writer.choices
    beyond_first = [member for member in program.members(type) if member.offset]
    # In a shader, LLVM seldom gets through an offset from anything but a variable.
    is_promising = not program.logical or pointer.name.startswith(("@", "%slot"))
    if (
        (is_promising or writer.has("offsets from anywhere"))
        and writer.has("byte offsets")
        and beyond_first
        and choices.chance(0.6)
    ):
        member = choices.pick(beyond_first)
        offset = f"{writer.size_type} {member.offset}"
        if pointer.name[0] == "@" and writer.has("constant expressions") and choices.chance(0.5):
            return Operand(pointer.type, f"getelementptr (i8, {pointer}, {offset})", member.type)
        return statements.gep(writer, ir.I8, pointer, offset, member.type)
    if isinstance(type, ir.ArrayType) and writer.has("decayed arrays") and choices.chance(0.5):
        return statements.gep(writer, type.element, pointer, str(writer.below(type.count)), type.element)
    if isinstance(type, ir.VectorType):
        lane = writer.below(type.count) if choices.chance(0.3) else f"i32 {choices.below(type.count)}"
        return statements.gep(writer, type, pointer, f"i32 0, {lane}", type.element)
    return statements.step_into(writer, pointer, type)


def _reach(writer: Walker, pointer: Operand) -> Operand:
    """From an address to one within it, whose pointee can be loaded or stored."""
    pointer = pointer._replace(pointee=writer.used_as(pointer))
    while ir.member_count(pointer.pointee):
        is_value = not pointer.pointee.is_aggregate or writer.has("aggregate values")
        if is_value and writer.choices.chance(0.5):
            break
        pointer = _inward(writer, pointer, pointer.pointee)
    return pointer


def _volatile(writer: Walker) -> str:
    return "volatile " if writer.has("volatile accesses") and writer.choices.chance(0.3) else ""


def read(writer: Walker, pointer: Operand | None = None) -> None:
    pointer = _reach(writer, pointer or writer.address())
    value = writer.define(pointer.pointee, f"load {_volatile(writer)}{pointer.pointee}, {pointer}")
    if value.type.is_aggregate:
        leaf = writer.choices.pick(writer.program.leaves(value.type))
        value = writer.define(leaf.type, f"extractvalue {value}, {', '.join(map(str, leaf.path))}")
    writer.show(value)


def write(writer: Walker, pointer: Operand | None = None) -> None:
    pointer = _reach(writer, pointer or writer.address(writable=True))
    writer.emit(f"store {_volatile(writer)}{writer.value(pointer.pointee)}, {pointer}")


def _use(writer: Walker, pointer: Operand) -> None:
    (read if pointer.space == CONSTANT or writer.choices.chance(0.6) else write)(writer, pointer)


def step_back(writer: Walker) -> None:
    """From one member to another, as `container_of` does."""
    whole = writer.address()
    if members := list(writer.program.members(whole.pointee)):
        start, end = writer.choices.pick(members), writer.choices.pick(members)
        distance = f"{writer.choices.pick([writer.size_type, ir.I32, ir.I16])} {end.offset - start.offset}"
        _use(writer, statements.gep(writer, ir.I8, writer.at(whole, start), distance, end.type))


def neighbour(writer: Walker) -> None:
    """From one element of an array to another."""
    whole = writer.address()
    members = [Member((), 0, whole.pointee), *writer.program.members(whole.pointee)]
    if arrays := [member for member in members if isinstance(member.type, ir.ArrayType)]:
        array = writer.choices.pick(arrays)
        length, element = ir.member_count(array.type), ir.member_type(array.type, 0)
        start = writer.choices.below(length)
        pointer = writer.at(whole, Member((*array.path, start), 0, element))
        is_fixed = writer.choices.chance(0.5)
        distance = f"i32 {writer.choices.below(length) - start}" if is_fixed else writer.below(length - start)
        _use(writer, statements.gep(writer, element, pointer, str(distance), element))


def through_memory(writer: Walker) -> None:
    """Keep an address in a variable, perhaps keep that one's address in another, and fetch it back."""
    chain = [writer.address()]
    for _ in range(writer.choices.between(1, 3)):
        held, name = chain[-1], writer.fresh("%cell")
        holder = writer.choices.pick(
            [held.type, ir.StructType([ir.I8, held.type]), ir.ArrayType(held.type, 2)]
        )
        writer.prologue.append(f"{name} = alloca {holder}")
        cell = Operand(ir.PTR, name, holder)
        chain.append(writer.at(cell, writer.program.leaves(holder)[-1]))
        writer.emit(f"store {held}, {chain[-1]}")
    pointer = chain.pop()
    for held in reversed(chain):
        pointer = held._replace(name=writer.assign("p", f"load {held.type}, {pointer}"))
    writer.scope.append(pointer)
    _use(writer, pointer)


def through_initialiser(writer: Walker) -> None:
    """A table that holds the address of a variable, or of a member of one."""
    program, choices = writer.program, writer.choices
    whole = choices.pick(program.variables)
    entry, members = whole, list(program.members(whole.pointee))
    if members and choices.chance(0.5):
        member = choices.pick(members)
        by_type = f"{whole.pointee}, {whole}, " + ", ".join(f"i32 {index}" for index in (0, *member.path))
        by_bytes = f"i8, {whole}, {writer.size_type} {member.offset}"
        entry = Operand(whole.type, f"getelementptr ({choices.pick([by_bytes, by_type])})", member.type)
    if whole.space == GLOBAL and writer.has("generic pointers") and choices.chance(0.3):
        generic = ir.PointerType(GENERIC)
        entry = Operand(generic, f"addrspacecast ({entry} to {generic})", entry.pointee)
    holder = choices.pick([entry.type, ir.StructType([ir.I16, entry.type])])
    text = entry.name if holder is entry.type else aggregate_text(holder, ["i16 7", str(entry)])
    cell = writer.at(program.variable(GLOBAL, holder, text), program.leaves(holder)[-1])
    _use(writer, writer.define(entry.type, f"load {entry.type}, {cell}", entry.pointee))


def select(writer: Walker) -> None:
    statements.select(writer)
    _use(writer, writer.scope[-1])


def through_generic(writer: Walker) -> None:
    if source := writer.pointer([PRIVATE, GLOBAL, LOCAL]):
        generic = ir.PointerType(GENERIC)
        pointer = writer.define(generic, f"addrspacecast {source} to {generic}", source.pointee)
        if writer.choices.chance(0.4):
            pointer = _reach(writer, pointer)
            pointer = writer.define(source.type, f"addrspacecast {pointer} to {source.type}", pointer.pointee)
        _use(writer, pointer)


def through_integer(writer: Walker) -> None:
    whole, size = writer.pointer([GLOBAL, LOCAL, CONSTANT]), writer.size_type
    if whole:
        leaf = writer.choices.pick(writer.program.leaves(whole.pointee))
        address = writer.assign(
            "i", f"add {size} {writer.assign('i', f'ptrtoint {whole} to {size}')}, {leaf.offset}"
        )
        _use(writer, writer.define(whole.type, f"inttoptr {size} {address} to {whole.type}", leaf.type))


def copy(writer: Walker) -> None:
    target, size_type = writer.address(writable=True), writer.size_type
    size = Operand(size_type, str(writer.program.layout.store_size(target.pointee)))
    name = writer.choices.pick(["memcpy", "memset", "memmove"])
    source = writer.value(ir.I8 if name == "memset" else writer.program.pointer_type(), target.pointee)
    overloads = [target.type, size_type] if name == "memset" else [target.type, source.type, size_type]
    writer.intrinsic(ir.VOID, name, overloads, [target, source, size, Operand(ir.I1, "false")])
    read(writer, target)


def atomic(writer: Walker) -> None:
    type = writer.choices.pick([ir.I32, ir.I64])
    pointer = writer.value(ir.PointerType(GLOBAL), type)
    if writer.choices.chance(0.3):
        expected = (
            writer.define(type, f"load {type}, {pointer}")
            if writer.choices.chance(0.6)
            else writer.value(type)
        )
        pair = writer.assign("v", f"cmpxchg {pointer}, {expected}, {writer.value(type)} seq_cst monotonic")
        writer.show(writer.define(type, f"extractvalue {{ {type}, i1 }} {pair}, 0"))
    else:
        operation = writer.choices.pick(["add", "sub", "xchg", "umax", "min", "xor"])
        writer.show(writer.define(type, f"atomicrmw {operation} {pointer}, {writer.value(type)} monotonic"))


def atomic_access(writer: Walker) -> None:
    pointer = writer.value(ir.PointerType(GLOBAL), ir.I32)
    match writer.choices.below(3):
        case 0:
            writer.show(writer.define(ir.I32, f"load atomic i32, {pointer} acquire, align 4"))
        case 1:
            writer.emit(f"store atomic {writer.value(ir.I32)}, {pointer} release, align 4")
        case _:
            writer.emit("fence acq_rel")


def vector_access(writer: Walker) -> None:
    """`vloadn` and `vstoren`, on the last elements of an array."""
    program = writer.program
    vector = ir.VectorType(writer.choices.pick(program.types[:2]), writer.choices.pick([2, 4, 3]))
    array = ir.ArrayType(vector.element, 3 * vector.count)
    pointer = writer.value(ir.PointerType(writer.choices.pick([GLOBAL, PRIVATE])), array)
    if writer.choices.chance(0.7):
        pointer = writer.at(pointer, program.leaves(array)[0])
    builtins.vector_access(writer, pointer, vector)
    if writer.scope[-1].type is vector:
        writer.show(writer.scope[-1])


def compute(writer: Walker) -> None:
    type = writer.choices.pick([type for type in writer.program.types if not type.is_aggregate])
    is_float = isinstance(type.scalar, ir.FloatType)
    opcode = writer.choices.pick(
        ["fadd", "fsub", "fmul"] if is_float else ["add", "sub", "mul", "xor", "and"]
    )
    writer.show(writer.define(type, f"{opcode} {writer.value(type)}, {writer.value(type).name}"))


def buffer_element(writer: Walker) -> None:
    program = writer.program
    if program.logical:
        fitting = [
            type for type in program.types if writer.has("buffers of aggregates") or not type.is_aggregate
        ]
        type = writer.choices.pick(fitting[-3:])
        _use(writer, statements.bind_buffer(writer, type, program.binding(("in", type)), writer.below(2)))


WALKS: Menu = [
    (6, "", read),
    (6, "", write),
    (2, "", statements.allocate),
    (4, "", statements.call),
    (2, "", buffer_element),
    (2, "arithmetic", compute),
    (3, "neighbours", neighbour),
    (3, "steps back", step_back),
    (4, "pointers to pointers", through_memory),
    (3, "addresses in initialisers", through_initialiser),
    (3, "selects", select),
    (3, "generic pointers", through_generic),
    (2, "integer casts", through_integer),
    (3, "memory intrinsics", copy),
    (3, "atomics", atomic),
    (3, "atomic accesses", atomic_access),
    (3, "builtins", vector_access),
]
