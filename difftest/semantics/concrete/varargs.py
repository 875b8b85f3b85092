"""Variable arguments. They all lie in memory, in slots as wide as a pointer, as if no register were left."""

from __future__ import annotations

from typing import Final

from difftest.ir.calls import CallBase
from difftest.ir.datalayout import align_up
from difftest.ir.instructions import Instruction
from difftest.ir.types import I32, I64
from difftest.semantics.concrete.accesses import deposit, fetch, read, write
from difftest.semantics.concrete.machine import Machine
from difftest.semantics.concrete.pointers import locate
from difftest.semantics.concrete.program import ROOMY
from difftest.semantics.concrete.shapes import Shape
from difftest.semantics.concrete.values import POISON, Block, Datum, Pointer

_X86_REGISTERS_USED_UP: Final = 48, 304


def _layout(machine: Machine) -> tuple[int, int]:
    """The size of a `va_list`, and where in it the pointer to the next argument is."""
    triple = machine.program.module.triple
    if triple.startswith("x86_64") and "windows" not in triple and machine.shapes.pointer.size == 8:
        return 24, 8
    is_procedure_call_standard = triple.startswith("aarch64") and not (
        "apple" in triple or "windows" in triple
    )
    return 32 if is_procedure_call_standard else machine.shapes.pointer.size, 0


def _at(pointer: Datum, distance: int) -> Datum:
    return pointer._replace(offset=pointer.offset + distance) if pointer.__class__ is Pointer else pointer


def _slot(machine: Machine, shape: Shape, offset: int) -> tuple[int, int]:
    """Where the next argument begins, and where its slot ends."""
    word = machine.shapes.pointer.size
    start = align_up(offset, 16 if shape.size >= 16 else word)
    return start, start + align_up(shape.size, word)


def pack(machine: Machine, arguments: list[tuple[Shape, Datum]]) -> Block:
    slots, size = [], 0
    for shape, _ in arguments:
        begin, size = _slot(machine, shape, size)
        slots.append(begin)
    block = machine.new_local("the variable arguments", size, 16)
    for offset, (shape, value) in zip(slots, arguments, strict=True):
        machine.memory.write(block, offset, shape.size, machine.memory.encode(shape, value))
    return block


def start(machine: Machine, call: CallBase, arguments: list[Datum]) -> None:
    shapes, (size, at) = machine.shapes, _layout(machine)
    area = machine.varargs or machine.world.add(
        Block("the variable arguments", ROOMY, 16, is_constant=True, used=[0, 0])
    )
    deposit(machine, call, _at(arguments[0], at), shapes.pointer, Pointer(area, 0))
    place = locate(machine, arguments[0], 1, 1, "store", call)
    if at:
        for index, used in enumerate(_X86_REGISTERS_USED_UP):
            deposit(machine, call, _at(place, 4 * index), shapes[I32], used)
    elif size > shapes.pointer.size:
        deposit(machine, call, _at(place, size - 8), shapes[I64], 0)


def end(machine: Machine, call: CallBase, arguments: list[Datum]) -> None:
    if machine.is_source:
        deposit(machine, call, _at(arguments[0], _layout(machine)[1]), machine.shapes.pointer, POISON)


def copy(machine: Machine, call: CallBase, arguments: list[Datum]) -> None:
    size = _layout(machine)[0]
    into, place = (locate(machine, pointer, size, 1, "va_copy", call) for pointer in arguments)
    write(machine, call, into, size, read(machine, call, place, size))


def next_argument(machine: Machine, instruction: Instruction) -> Datum:
    shape, pointer = machine.shapes[instruction.type], machine.shapes.pointer
    holder = _at(machine.values[instruction.operands[0]], _layout(machine)[1])
    cursor = locate(machine, fetch(machine, instruction, holder, pointer), 0, 1, "va_arg", instruction)
    begin, after = _slot(machine, shape, cursor.offset)
    deposit(machine, instruction, holder, pointer, cursor._replace(offset=after))
    return fetch(machine, instruction, cursor._replace(offset=begin), shape)
