"""Changing the types at some places of a module, and mending what depends on them.

Constants are converted, casts get the opcode that now fits, indices follow the fields that moved, and
overloaded intrinsics are renamed. What cannot be mended is left for LLVM's verifier to refuse.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from difftest.ir.calls import CallBase
from difftest.ir.constants import (
    Constant,
    ConstantFloat,
    ConstantInt,
    Undef,
    aggregate,
    i32,
    member_of,
    splat,
    splat_value,
)
from difftest.ir.datalayout import DataLayout
from difftest.ir.instructions import (
    Alloca,
    BinaryOp,
    Cast,
    Compare,
    ExtractValue,
    GetElementPtr,
    InsertValue,
    Instruction,
    ShuffleVector,
)
from difftest.ir.intrinsics import mangle
from difftest.ir.module import Function, GlobalValue, GlobalVariable, Module
from difftest.ir.types import (
    ArrayType,
    FloatType,
    FunctionType,
    IntType,
    PointerType,
    StructType,
    Type,
    VectorType,
    member_count,
    member_type,
)
from difftest.ir.values import Value
from difftest.reduce import surgery
from difftest.reduce.editing import Inapplicable
from difftest.reduce.webs import ConstantOperand, Held, Place, type_at

_LONGEST_CONSTANT = 1 << 16


@dataclass
class Change:
    """A substitution of types, at any depth. `rule` gives a type's replacement, or None to look inside it."""

    rule: Callable[[Type], Type | None]
    # For the one composite that loses members: the old numbers of those that stay.
    kept: dict[Type, Sequence[int]] = field(default_factory=dict)
    _done: dict[Type, Type] = field(default_factory=dict)

    def __call__(self, type: Type) -> Type:
        if type not in self._done:
            self._done[type] = self.rule(type) or self._rebuild(type)
        return self._done[type]

    def _rebuild(self, type: Type) -> Type:
        members = tuple(map(self, type.subtypes))
        if members == type.subtypes:
            return type
        if isinstance(type, StructType):
            if type.name is None:
                return StructType(members, type.packed)
            return StructType.identified(type.name, members, type.packed)
        if isinstance(type, VectorType):
            if not isinstance(members[0], IntType | FloatType | PointerType):
                raise Inapplicable
            return VectorType(members[0], type.count, type.scalable)
        return ArrayType(members[0], type.count) if isinstance(type, ArrayType) else type

    def unwraps(self, type: Type) -> bool:
        """Whether a composite gives way to one of its members."""
        return type in self.kept and self(type) is member_type(type, self.kept[type][0])

    def constant(self, value: Value) -> Value:
        """The nearest constant of the new type."""
        old, new = value.type, self(value.type)
        if new is old:
            return value
        if isinstance(value, Undef):
            return value.__class__(new)
        if isinstance(value, GlobalValue) and isinstance(new, PointerType):
            value.type = new
            return value
        if isinstance(value, Constant) and value.is_zero:
            return surgery.blank(new)
        if self.unwraps(old):
            return member_of(value, self.kept[old][0]) or surgery.blank(new)
        if isinstance(new, VectorType) and (lane := splat_value(value)):
            return splat(new, _resized(lane, new.element))
        if new.__class__ is old.__class__ and 0 < member_count(new) < _LONGEST_CONSTANT:
            numbers = self.kept.get(old, range(member_count(new)))
            members = [member_of(value, number) for number in numbers]
            return aggregate(new, [self._member(m, member_type(new, i)) for i, m in enumerate(members)])
        return _resized(value, new)

    def _member(self, old: Value | None, type: Type) -> Value:
        return _resized(self.constant(old), type) if old else surgery.blank(type)

    def path(self, type: Type, indices: Sequence[Value]) -> list[Value]:
        """The indices that lead to the same member of the changed type, as far as it still exists."""
        path: list[Value] = []
        for index in indices:
            number = index.value if isinstance(index, ConstantInt) else 0
            if isinstance(type, StructType) and type in self.kept and number not in self.kept[type]:
                raise Inapplicable
            if self.unwraps(type):
                pass
            elif self(type).__class__ is not type.__class__:
                break
            elif isinstance(type, StructType) and type in self.kept:
                path.append(i32(self.kept[type].index(number)))
            else:
                path.append(index)
            type = member_type(type, number)
        return path


def _resized(value: Value, type: Type) -> Value:
    if value.type is type:
        return value
    if isinstance(value, Undef):
        return value.__class__(type)
    if isinstance(value, Constant) and value.is_zero:
        return surgery.blank(type)
    if isinstance(value, ConstantInt) and isinstance(type, IntType) and value.signed % (1 << type.bits):
        return ConstantInt(type, value.signed)
    if isinstance(value, ConstantFloat) and isinstance(type, IntType) and value.bits % (1 << type.bits):
        return ConstantInt(type, value.bits)
    return surgery.one(type) or surgery.blank(type)


def retype(module: Module, places: Iterable[Place], change: Change) -> None:
    changed = [place for place in places if change(type_at(place)) is not type_at(place)]
    signatures = {function: function.function_type for function in module.functions}
    results: dict[Function, Type] = {}
    _move_indices(changed, change)
    for place in changed:
        match place:
            case ConstantOperand(user, position):
                user.set_operand(position, change.constant(user.operands[position]))
            case Held(Function() as function):
                results[function] = change(function.function_type.result)
            case Held(owner):
                _retype_held(owner, change)
            case _:
                place.type = change(place.type)
    for function in module.functions:
        surgery.refresh_signature(function, results.get(function))
        if surgery.is_intrinsic(function):
            _rename_intrinsic(function, signatures[function].subtypes)
    _merge_twins(module)
    for instruction in module.instructions():
        _mend(instruction, module.layout)


def _move_indices(changed: list[Place], change: Change) -> None:
    """Done while the old types are still in place."""
    users = {place.user: None for place in changed if isinstance(place, ConstantOperand)}
    for place in changed:
        if isinstance(place, Value):
            users.update((user, None) for user in place.users if isinstance(user, Instruction))
    for user in users:
        if isinstance(user, ExtractValue | InsertValue):
            path = change.path(user.operands[0].type, [i32(index) for index in user.indices])
            user.indices = tuple(index.value for index in path if isinstance(index, ConstantInt))


def _retype_held(owner: Value, change: Change) -> None:
    if isinstance(owner, Alloca):
        owner.allocated_type = change(owner.allocated_type)
    elif isinstance(owner, GetElementPtr):
        owner.set_operands([*owner.operands[:2], *change.path(owner.source_type, owner.operands[2:])])
        owner.source_type = change(owner.source_type)
    elif isinstance(owner, GlobalVariable):
        owner.value_type = change(owner.value_type)
        owner.initializer = owner.initializer and change.constant(owner.initializer)


def _rename_intrinsic(function: Function, old_types: Sequence[Type]) -> None:
    """Each part of the name that spells one of the old types, taken in order, now spells the new one."""
    pending = []
    for old, new in zip(old_types, function.function_type.subtypes, strict=True):
        by_field = isinstance(old, StructType) and len(old.fields) == member_count(new)
        pairs = zip(old.subtypes, new.subtypes, strict=False) if by_field else ()
        pending += [(mangle(before), mangle(after)) for before, after in ((old, new), *pairs)]
    parts = function.name.split(".")
    for position, part in enumerate(parts):
        found = next((index for index, (was, _) in enumerate(pending) if was == part), None)
        if found is not None:
            parts[position] = pending[found][1]
            del pending[: found + 1]
    function.name = ".".join(parts)


def _merge_twins(module: Module) -> None:
    """Two overloads of an intrinsic may have become one."""
    first: dict[str, Function] = {}
    for function in list(module.functions):
        if surgery.is_intrinsic(function) and first.setdefault(function.name, function) is not function:
            function.replace_all_uses_with(first[function.name])
            module.functions.remove(function)


def _mend(instruction: Instruction, layout: DataLayout) -> None:
    operands = instruction.operands
    match instruction:
        case Cast():
            _mend_cast(instruction, layout)
        case BinaryOp() if isinstance(instruction.type.scalar, IntType) and instruction.opcode[0] == "f":
            instruction.opcode, instruction.flags = "add", frozenset()
        case Compare() if instruction.opcode == "fcmp" and isinstance(operands[0].type.scalar, IntType):
            instruction.opcode, instruction.predicate, instruction.flags = "icmp", "eq", frozenset()
        case _ if instruction.opcode in ("select", "phi") and isinstance(instruction.type.scalar, IntType):
            instruction.flags = frozenset()
        case ShuffleVector():
            lanes, count = 2 * member_count(operands[0].type), member_count(instruction.type)
            if not lanes or not count:
                raise Inapplicable
            instruction.mask = tuple(min(lane, lanes - 1) for lane in (instruction.mask * count)[:count])
        case ExtractValue() | InsertValue() if not instruction.indices:
            surgery.replace_instruction(instruction, operands[-1])
        case CallBase() if instruction.called_function is None:
            old = instruction.function_type
            parameters = [operand.type for operand in operands[: len(old.parameters)]]
            instruction.function_type = FunctionType(instruction.type, parameters, old.vararg)
        case _ if instruction.opcode.endswith("element") and not isinstance(operands[0].type, VectorType):
            surgery.replace_instruction(instruction, operands[-2])


def _mend_cast(cast: Cast, layout: DataLayout) -> None:
    source, target = cast.value.type, cast.type
    if source is target:
        if cast.value is not cast:
            surgery.replace_instruction(cast, cast.value)
        return
    if source.is_aggregate or target.is_aggregate:
        raise Inapplicable
    if not source.is_sized or not target.is_sized:
        return
    same_size = layout.size_in_bits(source) == layout.size_in_bits(target)
    has_pointer = isinstance(source.scalar, PointerType) or isinstance(target.scalar, PointerType)
    if (
        same_size
        and not has_pointer
        and (cast.opcode == "bitcast" or member_count(source) != member_count(target))
    ):
        choices: tuple[str, ...] = ("bitcast",)
    else:
        choices = _conversions(source.scalar, target.scalar)
    if cast.opcode not in choices:
        cast.opcode, cast.flags = choices[0], frozenset()


def _conversions(source: Type, target: Type) -> tuple[str, ...]:
    """The casts from one scalar type to another, the plainest first."""
    match source, target:
        case IntType(), IntType():
            return ("trunc",) if source.bits > target.bits else ("zext", "sext")
        case FloatType(), FloatType():
            return ("fptrunc",) if source.bits > target.bits else ("fpext",)
        case IntType(), FloatType():
            return "uitofp", "sitofp"
        case FloatType(), IntType():
            return "fptoui", "fptosi"
        case IntType(), PointerType():
            return ("inttoptr",)
        case PointerType(), IntType():
            return "ptrtoint", "ptrtoaddr"
        case PointerType(), PointerType():
            return ("addrspacecast",)
    raise Inapplicable
