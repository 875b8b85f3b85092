"""Modules that LLVM's verifier accepts, and that are still no program for a SPIR-V environment.

The back end trusts its front end: it takes a builtin to be called as its name says, and a shader to do
nothing with pointers that logical SPIR-V forbids. Mutating or reducing a module can break that trust, and
what the back end then does is not a fault that its maintainers would accept.
"""

from __future__ import annotations

from collections.abc import Iterator

from difftest.ir.calls import Call
from difftest.ir.constants import ConstantFloat, ConstantInt
from difftest.ir.instructions import Cast, Compare, Instruction, Load, Store
from difftest.ir.module import Function, Module
from difftest.ir.types import FloatType, IntType, PointerType, Type
from difftest.ir.values import Value
from difftest.models.spirv.builtins import Builtin, builtin
from difftest.models.spirv.typed import is_logical, is_pointer

_CONSTANT_POINTER = PointerType(2)


def misuses(module: Module) -> Iterator[str]:
    """What the module does that no front end for its environment would."""
    handles: dict[Value, str] = {}
    for instruction in module.instructions():
        if is_logical(module) and _needs_addresses(instruction):
            yield f"logical SPIR-V has no {instruction.opcode} of a pointer"
        if isinstance(instruction, Cast) and _casts_constant_memory(instruction):
            yield "no other address space overlaps the constant one"
        if isinstance(instruction, Call) and (callee := instruction.called_function) and not callee.blocks:
            if _contradicts_name(instruction, callee):
                yield f"the arguments of @{callee.name} are not those in its name"
            if builtin(callee.name).name == "__spirv_SpecConstant" and not _all_constant(instruction):
                yield "a specialisation constant is made from a variable"
            for pointer, kind in _handle_arguments(instruction):
                if handles.setdefault(pointer, kind) != kind or _is_accessed(pointer):
                    yield f"a pointer is an {kind} for @{callee.name}, and something else elsewhere"


def _needs_addresses(instruction: Instruction) -> bool:
    if isinstance(instruction, Cast):
        return instruction.opcode in ("ptrtoint", "ptrtoaddr", "inttoptr")
    return isinstance(instruction, Compare) and is_pointer(instruction.operands[0].type)


def _casts_constant_memory(cast: Cast) -> bool:
    return cast.opcode == "addrspacecast" and _CONSTANT_POINTER in (cast.type, cast.value.type)


def _all_constant(call: Call) -> bool:
    return all(isinstance(argument, ConstantInt | ConstantFloat) for argument in call.arguments)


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
        return is_pointer(type)
    if spelling.startswith("ocl_"):
        return not is_number or spelling == "ocl_sampler"  # which can be given as its bits
    return not is_number or named.base_type(index) in (type, None)


def _handle_arguments(call: Call) -> Iterator[tuple[Value, str]]:
    """The images, events and the like that are passed as pointers, as clang once did."""
    for argument, spelling in zip(call.arguments, builtin(call.callee_name).parameters or (), strict=False):
        is_handle = spelling.startswith("ocl_") and not spelling.endswith("*")
        if is_handle and is_pointer(argument.type) and argument.use_count:
            yield argument, spelling


def _is_accessed(pointer: Value) -> bool:
    return any(isinstance(user, Load | Store) and user.pointer is pointer for user in pointer.iter_users())
