"""Names of overloaded intrinsics."""

from difftest.ir.module import Function, Module
from difftest.ir.types import (
    BFLOAT,
    PPC_FP128,
    VOID,
    X86_AMX,
    ArrayType,
    FloatType,
    FunctionType,
    IntType,
    PointerType,
    StructType,
    TargetType,
    Type,
    VectorType,
)

_IRREGULAR: dict[Type, str] = {BFLOAT: "bf16", PPC_FP128: "ppcf128", VOID: "isVoid", X86_AMX: "x86amx"}


def mangle(type: Type) -> str:
    """A type as it is spelt in an intrinsic's name: the `p0` and `i64` of `llvm.memset.p0.i64`."""
    if isinstance(type, IntType):
        return type.text
    if isinstance(type, PointerType):
        return f"p{type.address_space}"
    members = "".join(map(mangle, type.subtypes))
    match type:
        case _ if type in _IRREGULAR:
            return _IRREGULAR[type]
        case FloatType():
            return f"f{type.bits}"
        case VectorType():
            return f"{'nx' * type.scalable}v{type.count}{members}"
        case ArrayType():
            return f"a{type.count}{members}"
        case StructType():
            return f"sl_{members}s" if type.name is None else f"s_{type.name}s"
        case FunctionType():
            return f"f_{members}{'vararg' * type.vararg}f"
        case TargetType():
            return "t" + "_".join([type.name, *map(mangle, type.types), *map(str, type.integers)]) + "t"
    return type.text


def declare_intrinsic(module: Module, name: str, function_type: FunctionType, *overloads: Type) -> Function:
    """`name` with each overloaded type appended. It has no attributes; LLVM adds them when it reads it."""
    return module.declare(".".join([name, *map(mangle, overloads)]), function_type)
