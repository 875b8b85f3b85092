"""What stands outside the functions' bodies: types, constants, variables and signatures."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Final

from difftest.checks.spirv.lifting import arithmetic, library
from difftest.checks.spirv.lifting.emitter import expect
from difftest.checks.spirv.lifting.grammar import BUILT_INS, IMPORT, Decoration, Storage
from difftest.checks.spirv.lifting.reader import Binary, Op, literal
from difftest.checks.spirv.lifting.types import LAID_OUT, TARGETS, Lifted, Types, pointer_type, unique
from difftest.ir.constants import ConstantExpr, ConstantFloat, ConstantInt, Undef, aggregate, i32, zero
from difftest.ir.errors import InputError, Unsupported
from difftest.ir.module import Function, GlobalVariable, Module
from difftest.ir.types import (
    I1,
    I8,
    ArrayType,
    FloatType,
    FunctionType,
    IntType,
    PointerType,
    StructType,
    Type,
    member_count,
    member_type,
)
from difftest.ir.values import Value

INVALID: Final = "it is invalid"
_FILLED_BY_THE_HOST: Final = (*LAID_OUT, Storage.INPUT, Storage.OUTPUT, Storage.UNIFORM_CONSTANT)
_MAX_PARTS: Final = 10_000_000
"""Of a constant. SPIR-V shares them, and the IR's text does not."""
_KERNEL: Final = 6
"""An execution model."""


@contextmanager
def located(op: Op) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise op.error(str(error)) from None


class Symbols:
    def __init__(self, binary: Binary, preamble: list[Op], pads_vectors: bool, ill_typed: set[int]) -> None:
        """`ill_typed` has the offsets of the instructions that are to be declined."""
        if binary.addressing not in TARGETS:
            raise Unsupported(f"the addressing model {binary.addressing}")
        self.binary = binary
        self.module = Module(*TARGETS[binary.addressing])
        self.types = Types(binary, self.module.layout, pads_vectors)
        self.values = Lifted[Value](binary, "a value")
        self._entries = {op.ids[0]: op for op in binary.all("EntryPoint")}
        self._parts: dict[int, int] = {}
        self._taken: set[str] = set()
        for op in preamble:
            if op.name.startswith("Type"):
                with _declining(op, self.types):
                    self.types.define(op)
        # Of two that want one name, an entry point has the better claim, and then what is linked.
        variables = [op for op in preamble if op.name == "Variable"]
        claims = sorted(
            [*binary.all("Function"), *variables],
            key=lambda op: (op.result not in self._entries, not binary.linkage(op.result)),
        )
        self.names = {op.result: self._name(op.result) for op in claims}
        for op in [*binary.all("Function"), *preamble]:
            if op.type and op.name != "ExtInst":
                with _declining(op, self.values):
                    if op.offset in ill_typed:
                        raise Unsupported(INVALID)
                    self.values[op.result] = self._define(op)

    def type_of(self, id: int) -> int:
        """The id of the type of a value that has been lifted."""
        return self.binary.definitions[id].type

    def alignment(self, id: int) -> int | None:
        return checked_alignment(self.binary.decoration(id, Decoration.ALIGNMENT))

    def indices(self, pointee: int, ids: list[int], values: list[Value]) -> list[Value]:
        """An access chain's indices as a GEP takes them."""
        type, indices = self.types.sized(pointee), []
        for id, value in zip(ids, values, strict=True):
            field = (self.binary.integer(id) or 0) if isinstance(type, StructType) else 0
            indices.append(i32(field) if isinstance(type, StructType) else value)
            type = member_type(type, field)
        return indices

    def _name(self, id: int) -> str:
        binary = self.binary
        descriptor_set = binary.decoration(id, Decoration.DESCRIPTOR_SET)
        binding = binary.decoration(id, Decoration.BINDING)
        if id in self._entries:
            name = self._entries[id].text
        elif (built_in := binary.decoration(id, Decoration.BUILT_IN)) in BUILT_INS:
            name = library.BUILT_IN + BUILT_INS[built_in or 0]
        elif descriptor_set is not None and binding is not None:
            name = library.buffer_name(descriptor_set, binding)
        else:
            linkage = binary.linkage(id)
            name = linkage[0] if linkage else binary.names.get(id, "")
        is_reserved = name.startswith(("llvm.", library.ABSTRACT, library.PRINTF))
        return unique(f"id{id}.{name}".rstrip(".") if is_reserved or not name else name, id, self._taken)

    def _define(self, op: Op) -> Value:
        if op.name == "Function":
            return self._function(op)
        if op.name == "Variable":
            return self._variable(op)
        self.values.nest(op.result, op.operands[1:] if op.name == "SpecConstantOp" else op.ids)
        self._parts[op.result] = 1 + sum(self._parts.get(part, 1) for part in op.ids)
        expect(self._parts[op.result] <= _MAX_PARTS, f"it has more parts than the limit of {_MAX_PARTS:,}")
        type = self.types.sized(op.type)
        value = self._constant(op.embedded() if op.name == "SpecConstantOp" else op, type)
        expect(value.type is type)
        return value

    def _function(self, op: Op) -> Function:
        signature = self.types[op.ids[0]]
        expect(isinstance(signature, FunctionType) and signature.result is self.types[op.type])
        assert isinstance(signature, FunctionType)
        function = Function(self.names[op.result], signature)
        entry = self._entries.get(op.result)
        function.convention = "spir_kernel" if entry and entry.operands[0] == _KERNEL else "spir_func"
        function.linkage = "" if entry or self.binary.linkage(op.result) else "internal"
        return self.module.add(function)

    def _variable(self, op: Op) -> GlobalVariable:
        binary, id = self.binary, op.result
        storage, pointee = self.types.pointer(op.type)
        type, linkage = self.types.sized(pointee), binary.linkage(id)
        initializer = self.values[op.ids[0]] if op.ids else None
        if storage in LAID_OUT:
            type = ArrayType(I8, 0) if pointee in self.types.irregular else type
        elif not (initializer or storage in _FILLED_BY_THE_HOST or (linkage and linkage[1] == IMPORT)):
            initializer = Undef(type)
        expect(initializer is None or initializer.type is type)
        variable = GlobalVariable(self.names[id], type, initializer, pointer_type(storage).address_space)
        variable.linkage = "internal" if initializer and not linkage else ""
        variable.is_constant = bool(binary.decorations(id, Decoration.CONSTANT))
        variable.align = self.alignment(id)
        return self.module.add(variable)

    def _constant(self, op: Op, type: Type) -> Value:
        name = op.name.removeprefix("Spec")
        operands = [self.values[id] for id in op.ids]
        match name:
            case "Undef":
                return Undef(type)
            case "ConstantNull":
                return zero(type)
            case "ConstantTrue" | "ConstantFalse":
                return ConstantInt(I1, name == "ConstantTrue")
            case "Constant":
                expect(isinstance(type, IntType | FloatType))
                assert isinstance(type, IntType | FloatType)
                expect(len(op.operands) == -(-type.bits // 32), "the number is not as wide as its type")
                bits = literal(op.operands) % (1 << type.bits)
                return ConstantFloat(type, bits) if isinstance(type, FloatType) else ConstantInt(type, bits)
            case "ConstantComposite":
                expect(len(operands) == member_count(type), "the number of members is wrong")
                expect(operands or type.is_aggregate)
                expect(all(part.type is member_type(type, index) for index, part in enumerate(operands)))
                return aggregate(type, operands)
            case "ConstantFunctionPointerINTEL":
                return self._cast("Bitcast", operands[0], type)
            case "IAdd" | "ISub" | "BitwiseXor":
                expect(isinstance(type.scalar, IntType) and all(each.type is type for each in operands))
                return ConstantExpr(arithmetic.BINARY[name], type, operands)
        if name == "Bitcast" or (name in arithmetic.CASTS and "Ptr" in name):
            return self._cast(name, operands[0], type)
        if name.endswith("AccessChain"):
            return self._address(op, operands)
        raise Unsupported(f"a constant made by Op{op.name}")

    def _cast(self, name: str, value: Value, type: Type) -> Value:
        for opcode, result in arithmetic.casts(name, value.type, type, self.module.layout):
            value = ConstantExpr(opcode, result, [value])
        return value

    def _address(self, op: Op, operands: list[Value]) -> Value:
        storage, pointee = self.types.pointer(self.type_of(op.ids[0]))
        if storage in LAID_OUT:
            raise Unsupported("a constant address in a buffer")
        base, first = operands[0], 2 if "Ptr" in op.name else 1
        expect(isinstance(base.type, PointerType))
        expect(all(isinstance(index.type, IntType) for index in operands[1:]))
        element = operands[1] if "Ptr" in op.name else i32(0)
        try:
            indices = [element, *self.indices(pointee, op.ids[first:], operands[first:])]
        except IndexError:  # They lead to no member, so nothing can be said of the address.
            return Undef(base.type)
        return ConstantExpr("getelementptr", base.type, [base, *indices], source_type=self.types[pointee])


def checked_alignment(align: int | None) -> int | None:
    expect(align is None or align.bit_count() == 1, f"the alignment {align} is not a power of two")
    return align


@contextmanager
def _declining(op: Op, table: Lifted[Any]) -> Iterator[None]:
    try:
        with located(op):
            yield
    except Unsupported as reason:
        table.declined[op.result] = str(reason)
