"""An input's calls to built-in functions, replaced by what OpenCL, SPIR-V and HLSL say that they do."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Final, NamedTuple

from difftest.checks.spirv.lifting import library
from difftest.checks.spirv.lifting.emitter import Emitter, expect, number
from difftest.checks.spirv.lifting.grammar import BUILT_INS, OPENCL_STD
from difftest.checks.spirv.lifting.lifter import Lifting
from difftest.ir.attributes import Attributes
from difftest.ir.calls import Call
from difftest.ir.constants import ConstantInt, ConstantString, zero
from difftest.ir.errors import InputError, Unsupported
from difftest.ir.instructions import Cast, ExtractElement, Fence, Load
from difftest.ir.module import GlobalVariable, Module
from difftest.ir.spelling import to_text
from difftest.ir.types import (
    DOUBLE,
    FLOAT,
    HALF,
    I8,
    I16,
    I32,
    I64,
    VOID,
    ArrayType,
    FloatType,
    IntType,
    PointerType,
    TargetType,
    Type,
    VectorType,
)
from difftest.ir.values import Value

_SCALARS: Final[dict[str, Type]] = {
    **{code: type for codes, type in (("cah", I8), ("st", I16), ("ij", I32), ("lm", I64)) for code in codes},
    "f": FLOAT,
    "d": DOUBLE,
    "Dh": HALF,
    "DF16_": HALF,
}
_FIRST_TYPE: Final = rf"(?:U3AS\d|[VK]|U7_Atomic)*(?:Dv(\d+)_)?({'|'.join(_SCALARS)})"
_POSITIONS: Final = {
    "get_global_id": "GlobalInvocationId",
    "llvm.spv.thread.id": "GlobalInvocationId",
    "get_local_id": "LocalInvocationId",
    "llvm.spv.thread.id.in.group": "LocalInvocationId",
    "get_group_id": "WorkgroupId",
    "llvm.spv.group.id": "WorkgroupId",
    "get_global_size": "GlobalSize",
    "get_local_size": "WorkgroupSize",
    "get_num_groups": "NumWorkgroups",
    "get_enqueued_local_size": "EnqueuedWorkgroupSize",
    "get_global_offset": "GlobalOffset",
    "get_work_dim": "WorkDim",
    "get_global_linear_id": "GlobalLinearId",
    **dict.fromkeys(("get_local_linear_id", "llvm.spv.flattened.thread.id.in.group"), "LocalInvocationIndex"),
    **{library.BUILT_IN + name: name for name in BUILT_INS.values()},
}
_IMPLICIT: Final = "llvm.spv.resource.handlefromimplicitbinding"
_ATOMICS: Final = {
    "add": "IAdd",
    "sub": "ISub",
    "inc": "IIncrement",
    "dec": "IDecrement",
    "xchg": "Exchange",
    **{name: name.title() for name in ("and", "or", "xor", "min", "max", "exchange", "load", "store")},
    "cmpxchg": "CompareExchange",
}
_INEXACT_INTRINSICS: Final = re.compile(r"llvm\.(a?(?:sin|cos|tan)h?|atan2|(?:exp|log)(?:2|10)?|pow)")
_OVERLOADS: Final = re.compile(r"\.(?:[pifv]\d|tspirv).*")
_EXTENDED: Final = frozenset((*OPENCL_STD.values(), "dot"))


class _Callee(NamedTuple):
    name: str
    parameters: str
    """As they are mangled."""

    @classmethod
    def of(cls, symbol: str) -> _Callee:
        if mangled := re.match(r"_Z(\d{1,3})", symbol):
            end = mangled.end() + int(mangled[1])
            return cls(symbol[mangled.end() : end], symbol[end:])
        return cls(_OVERLOADS.sub("", symbol), "")

    @property
    def sign(self) -> str:
        """Of the first parameter, or of what it points to."""
        found = re.match(f"P?{_FIRST_TYPE}", self.parameters)
        expect(found)
        return "u" if found and found[2] in "htjm" else "s"

    @property
    def pointee(self) -> Type:
        """Of the first pointer."""
        found = re.match(f"[^P]*P{_FIRST_TYPE}", self.parameters)
        expect(found)
        assert found
        return VectorType(_SCALARS[found[2]], int(found[1])) if found[1] else _SCALARS[found[2]]


def expand(module: Module, output: Lifting) -> None:
    """A call stays as it is if the output imports its callee, or if it is not understood."""
    imported = {function.name for function in output.module.functions}
    expander = _Expander(module, output)
    for function in list(module.functions):
        if function.blocks or function.name in imported:
            continue
        for call in dict.fromkeys(function.users):
            if isinstance(call, Call) and call.called_function is function:
                expander.replace(call, _Callee.of(function.name))
    for call in list(module.instructions()):
        if isinstance(call, Call) and _is_binding(call) and not call.use_count:
            call.erase()
        elif isinstance(call, Call) and (callee := call.called_function) and callee.blocks:
            _allow_reading(call.attributes.function)
    for function in module.definitions:
        _allow_reading(function.attributes.function)


def _allow_reading(attributes: Attributes) -> None:
    """What was a call that touches no memory may now be a load from a built-in variable."""
    if "memory" in attributes:
        parts = str(attributes["memory"]).split(", ")
        default = "readwrite" if {"write", "readwrite"} & set(parts) else "read"
        attributes["memory"] = ", ".join([default, *[part for part in parts if ":" in part]])


def _is_binding(value: Value) -> bool:
    return isinstance(value, Call) and value.calls_intrinsic("llvm.spv.resource.handlefrombinding", _IMPLICIT)


class _Expander:
    def __init__(self, module: Module, output: Lifting) -> None:
        self.module = module
        self.output = output
        self.variables = {variable.name: variable for variable in module.variables}

    def replace(self, call: Call, callee: _Callee) -> None:
        emit, previous = Emitter(self.module, call), call.previous
        try:
            value = self._meaning(emit, call, callee)
            expect(call.type is VOID or (value and value.type is call.type))
        except (InputError, Unsupported):
            while call.previous and call.previous is not previous:
                call.previous.erase()
            return
        if value and call.type is not VOID:
            call.replace_all_uses_with(value)
        call.erase()

    def _meaning(self, emit: Emitter, call: Call, callee: _Callee) -> Value | None:
        name, arguments, type = callee.name, call.arguments, call.type
        if name in _POSITIONS:
            return self._position(emit, _POSITIONS[name], call)
        if found := re.fullmatch(r"atom(?:ic)?_(?:fetch_)?([a-z]+)(?:_explicit)?", name):
            return _opencl_atomic(emit, call, callee, found[1])
        if found := _INEXACT_INTRINSICS.fullmatch(name):
            return library.extended(emit, found[1], type, arguments)
        match name, arguments:
            case "llvm.spv.resource.getpointer", [Call() as handle, index] if _is_binding(handle):
                return self._buffer_element(emit, handle, index, type)
            case "__spirv_SpecConstant", [_, default]:
                return default
            case "barrier" | "work_group_barrier" | "mem_fence" | "__spirv_ControlBarrier", _:
                return emit.add(Fence("seq_cst"))
            case "wait_group_events" | "__spirv_GroupWaitEvents", _:
                return None
            case ("async_work_group_copy", [target, source, count, _]) | (
                "__spirv_GroupAsyncCopy",
                [_, target, source, count, ConstantInt(value=1), _],
            ) if type.is_sized:
                library.group_copy(emit, callee.pointee, target, source, count)
                return zero(type)
            case _, [pointer, *rest] if name.startswith("__spirv_Atomic"):
                values = rest[3 if "Compare" in name else 2 :]
                return library.atomic(emit, name.removeprefix("__spirv_Atomic"), type, pointer, values)
            case _, [pointer, *_] if cast := _generic_cast(name):
                return cast(emit, pointer, type)
        return library.extended(emit, _instruction_for(callee, call), type, arguments)

    def _variable(self, name: str, type: Type, space: int) -> GlobalVariable:
        if name not in self.variables:
            self.variables[name] = self.module.add(GlobalVariable(name, type, None, space))
        return self.variables[name]

    def _position(self, emit: Emitter, name: str, call: Call) -> Value:
        """Beyond the third dimension, there is one work-item, with id 0."""
        expect(isinstance(call.type, IntType) and call.argument_count < 2)
        if not call.use_count:
            return zero(call.type)
        lane = I32 if self.output.is_logical else self.module.layout.index_type(PointerType(1))
        type = VectorType(lane, 3) if call.arguments else call.type
        whole = emit.add(Load(type, self._variable(library.BUILT_IN + name, type, 7), 1))
        if not call.arguments:
            return whole
        dimension = call.arguments[0]
        exists = emit.compare("icmp", "ult", dimension, number(dimension.type, 3))
        beyond = number(lane, name.endswith(("Size", "Workgroups")))
        return emit.resize(emit.select(exists, emit.add(ExtractElement(whole, dimension)), beyond), call.type)

    def _buffer_element(self, emit: Emitter, handle: Call, index: Value, type: Type) -> Value:
        match handle.type, handle.arguments:
            case (
                TargetType(name="spirv.VulkanBuffer", types=[ArrayType(element=element)]),
                [ConstantInt(value=descriptor_set), ConstantInt(value=binding), ConstantInt(value=1), *_],
            ) if isinstance(type, PointerType) and _is_plain(element):
                is_implicit = handle.calls_intrinsic(_IMPLICIT)
                name = self._chosen(handle) if is_implicit else library.buffer_name(descriptor_set, binding)
                buffer = self._variable(name, ArrayType(I8, 0), type.address_space)
                return emit.step(buffer, element, index)
        raise Unsupported("a resource other than a single buffer of elements")

    def _chosen(self, handle: Call) -> str:
        """The back end chooses an implicit binding, so only its name tells which buffer it is."""
        label = getattr(handle.arguments[-1], "initializer", None)
        name = to_text(label.data.rstrip(b"\0")) if isinstance(label, ConstantString) else None
        buffers = [buffer for buffer, given in self.output.buffers.items() if given == name]
        if len(buffers) != 1:
            raise Unsupported("an implicit binding that no name identifies")
        return buffers[0]


def _is_plain(type: Type) -> bool:
    return type.is_sized and not isinstance(type, TargetType) and all(map(_is_plain, set(type.subtypes)))


def _opencl_atomic(emit: Emitter, call: Call, callee: _Callee, operation: str) -> Value | None:
    expect(operation in _ATOMICS and call.arguments)
    name = _ATOMICS[operation]
    pointer, *values = call.arguments
    if operation in ("min", "max"):
        name = callee.sign.upper() + name
    count = {"load": 0, "inc": 0, "dec": 0, "cmpxchg": 2}.get(operation, 1)
    return library.atomic(emit, name, call.type, pointer, values[:count][::-1])


def _generic_cast(name: str) -> Callable[[Emitter, Value, Type], Value] | None:
    if re.match(
        r"(__)?to_(global|local|private)$|__spirv_GenericCastToPtrExplicit_|llvm.spv.generic.cast", name
    ):
        return library.checked_cast
    return _unchecked_cast if name.startswith("__spirv_GenericCastToPtr_") else None


def _unchecked_cast(emit: Emitter, pointer: Value, type: Type) -> Value:
    expect(isinstance(pointer.type, PointerType) and isinstance(type, PointerType))
    return emit.add(Cast("addrspacecast", pointer, type))


def _instruction_for(callee: _Callee, call: Call) -> str:
    """The name that OpenCL.std has for a function of OpenCL C."""
    name = re.sub(r"_R\w+$", "", callee.name.removeprefix("__spirv_ocl_"))
    if access := re.fullmatch(r"(vload|vstore)\d+", name):
        return f"{access[1]}n"
    if isinstance(call.type.scalar, FloatType):
        name = {"min": "fmin_common", "max": "fmax_common", "clamp": "fclamp"}.get(name, name)
    elif name not in _EXTENDED:
        name = f"{callee.sign}_{name}"
    expect(name in _EXTENDED)
    return name
