"""Modules that LLVM's verifier accepts, and that are still no program for a SPIR-V environment.

The back end trusts its front end: it takes a builtin to be called as its name says, and a shader to do
nothing with pointers that logical SPIR-V forbids. Mutating or reducing a module can break that trust, and
what the back end then does is not a fault that its maintainers would accept.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from difftest.ir.calls import Call
from difftest.ir.constants import ConstantExpr, ConstantFloat, ConstantInt, ConstantString
from difftest.ir.instructions import (
    Alloca,
    Cast,
    Compare,
    GetElementPtr,
    Instruction,
    Load,
    MemoryAccess,
    Phi,
    Store,
)
from difftest.ir.metadata import MDString
from difftest.ir.module import Argument, Function, GlobalVariable, Module
from difftest.ir.types import VOID, FloatType, IntType, PointerType, Type, VectorType
from difftest.ir.values import Value
from difftest.models.spirv.builtins import Builtin, builtin
from difftest.models.spirv.typed import is_logical, is_pointer

_CONSTANT_POINTER = PointerType(2)
_OPENCL_POINTERS = (PointerType(1), PointerType(4))
_LITERALS_FROM = {
    "__spirv_Load": 1,
    "__spirv_Store": 2,
    "__spirv_CooperativeMatrixLoadKHR": 3,
    "__spirv_CooperativeMatrixMulAddKHR": 3,
    "__spirv_CooperativeMatrixStoreKHR": 4,
    "__spirv_CooperativeMatrixLoadCheckedINTEL": 7,
    "__spirv_CooperativeMatrixStoreCheckedINTEL": 8,
    "__spirv_SubgroupMatrixMultiplyAccumulateINTEL": 4,
}
"""The first of the arguments that become literals of an instruction."""
_ENUMERATIONS = {"memory_order": (0, 2, 3, 4, 5), "memory_scope": (0, 1, 2, 3, 4)}
_WITH_RESULT = re.compile(r"get_(global|local|group|image)_\w+|fract|frexp|modf|printf")


def misuses(module: Module) -> Iterator[str]:
    """What the module does that no front end for its environment would."""
    if is_logical(module) and any(value.type in _OPENCL_POINTERS for value in _values(module)):
        yield "a shader has no global or generic address space"
    handles: dict[Value, str] = {}
    for instruction in module.instructions():
        if _needs_addresses(instruction) and is_logical(module):
            yield f"logical SPIR-V has no {instruction.opcode} of a pointer"
        if isinstance(instruction, Cast) and _casts_constant_memory(instruction):
            yield "no other address space overlaps the constant one"
        if isinstance(instruction, Call) and not instruction.called_function:
            if isinstance(instruction.callee, Function) and instruction.callee.name.startswith("_"):
                yield f"@{instruction.callee.name} is not called as it is declared"
        elif isinstance(instruction, Call) and (callee := instruction.called_function) and not callee.blocks:
            if _contradicts_name(instruction, callee) or _contradicts_meaning(instruction):
                yield f"@{callee.name} is not called as its name says"
            for pointer, kind in _handle_arguments(instruction):
                if handles.setdefault(pointer, kind) != kind or _is_plain_pointer(pointer, kind):
                    yield f"a pointer is an {kind} for @{callee.name}, and something else elsewhere"


def _values(module: Module) -> Iterator[Value]:
    yield from module.variables
    for function in module.functions:
        yield from function.arguments
    yield from module.instructions()


def _needs_addresses(instruction: Instruction) -> bool:
    if isinstance(instruction, Cast):
        return instruction.opcode in ("ptrtoint", "ptrtoaddr", "inttoptr")
    return isinstance(instruction, Compare) and is_pointer(instruction.operands[0].type)


def _casts_constant_memory(cast: Cast) -> bool:
    return cast.opcode == "addrspacecast" and _CONSTANT_POINTER in (cast.type, cast.value.type)


def _contradicts_meaning(call: Call) -> bool:
    """For what a mangled name leaves out: the result, and which arguments must be constants."""
    named, types = builtin(call.callee_name), [argument.type for argument in call.arguments]
    if named.name == "__spirv_SpecConstant":
        is_constant = all(isinstance(each, ConstantInt | ConstantFloat) for each in call.arguments)
        return not is_constant or types[1:] != [call.type]
    if call.calls_intrinsic("llvm.spv.resource.handlefrombinding"):
        name = getattr(call.arguments[-1], "initializer", None)
        return not (isinstance(name, ConstantString) and name.data.find(0) == len(name.data) - 1)
    if call.calls_intrinsic("llvm.spv.resource.getpointer"):
        return call.type is PointerType(0) or not isinstance(call.arguments[0], Call | Load | Argument | Phi)
    literals = call.arguments[_LITERALS_FROM.get(named.name, call.argument_count) :]
    if not all(isinstance(each, ConstantInt) for each in literals):
        return True
    for argument, spelling in zip(call.arguments, named.parameters or (), strict=False):
        allowed = _ENUMERATIONS.get(spelling)
        if allowed and isinstance(argument, ConstantInt) and argument.signed not in allowed:
            return True
    if named.name.startswith("__enqueue_kernel"):
        return not _is_given_block(call.arguments[6 if "events" in named.name else 3 :][:2])
    if named.name.startswith("llvm.vector.reduce.f"):  # The verifier overlooks some of these.
        return not isinstance(call.type, FloatType)
    if named.is_copy:
        return types[-1:] != [call.type]
    if named.is_generic_cast:
        return not is_pointer(call.type)
    if lanes := re.fullmatch(r"vload(\d+)", named.name):
        return not (isinstance(call.type, VectorType) and call.type.count == int(lanes[1]))
    return call.type is VOID and (named.is_atomic_with_result or bool(_WITH_RESULT.fullmatch(named.name)))


def _is_given_block(arguments: list[Value]) -> bool:
    """A function and the object that holds what it captures, each cast to the generic address space."""
    casts = (each for each in arguments if isinstance(each, Cast | ConstantExpr))
    kinds = [type(each.operands[0]) for each in casts if each.opcode == "addrspacecast"]
    return kinds in ([Function, Alloca], [Function, GlobalVariable])


def _contradicts_name(call: Call, callee: Function) -> bool:
    named = builtin(callee.name)
    if not _has_plain_signature(named, callee):
        return False
    spellings = [spelling for spelling in named.parameters or () if spelling not in ("", "...")]
    surplus = call.argument_count - len(spellings)
    if surplus < 0 or (surplus and not callee.function_type.vararg):
        return True
    return not all(_fits(call.operands[index].type, named, index) for index in range(len(spellings)))


def _has_plain_signature(named: Builtin, callee: Function) -> bool:
    """A method or a function that returns a struct has hidden parameters, and a template's hold commas."""
    if not named.parameters or any(each.attributes.get("sret") for each in callee.arguments):
        return False
    return "::" not in named.name and not any("<" in each or "(" in each for each in named.parameters)


def _fits(type: Type, named: Builtin, index: int) -> bool:
    assert named.parameters
    spelling, is_number = named.parameters[index], isinstance(type.scalar, IntType | FloatType)
    if spelling.endswith("*"):
        space = re.search(r" AS(\d+)\*$", spelling)
        return type is PointerType(int(space[1])) if space else is_pointer(type)
    if spelling.startswith("ocl_"):
        return not is_number or spelling == "ocl_sampler"  # which can be given as its bits
    return not is_number or named.base_type(index) in (type, None)


def _handle_arguments(call: Call) -> Iterator[tuple[Value, str]]:
    """The images, events and the like that are passed as pointers, as clang once did."""
    for argument, spelling in zip(call.arguments, builtin(call.callee_name).parameters or (), strict=False):
        is_handle = spelling.startswith("ocl_") and not spelling.endswith("*")
        if is_handle and is_pointer(argument.type) and (argument.use_count or "image" in spelling):
            yield argument, spelling


def _is_plain_pointer(handle: Value, kind: str) -> bool:
    """A handle is no address. An image cannot even be computed: it is a parameter, perhaps reloaded."""
    users = list(handle.iter_users())
    if kind.startswith("ocl_image"):
        is_given = isinstance(handle, Argument) or _is_reloaded(handle)
        if not is_given or not all(isinstance(user, Call) or _spills(user) for user in users):
            return True
    return any(isinstance(user, MemoryAccess | GetElementPtr) and user.pointer is handle for user in users)


def _spills(user: Value) -> bool:
    return isinstance(user, Store) and isinstance(user.pointer, Alloca) and _describes_images(user.function)


def _describes_images(function: Function) -> bool:
    types = getattr(dict(function.metadata).get("kernel_arg_type"), "operands", ())
    return any(isinstance(each, MDString) and "image" in each.string for each in types)


def _is_reloaded(image: Value) -> bool:
    """From a slot that holds a parameter, whose type only metadata can then give."""
    if not isinstance(image, Load) or not _describes_images(image.function):
        return False
    stored = [user.operands[0] for user in image.pointer.iter_users() if isinstance(user, Store)]
    return bool(stored) and all(isinstance(each, Argument) for each in stored)
