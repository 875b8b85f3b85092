"""Intrinsics that have a direct successor: a new name, new parameters, or both.

An overloaded intrinsic spells some of its types in its name, as `llvm.memset.p0.i64` does. So every one
that took a typed pointer has a new name, and so has every one that became overloaded later.
"""

import re
from typing import NamedTuple

from difftest.ir import types as ir
from difftest.ir.intrinsics import mangle
from difftest.ir.module import Function
from difftest.ir.types import FunctionType, PointerType, StructType
from difftest.models.bitcode.state import State
from difftest.models.bitcode.types import Shape
from difftest.models.bitcode.upgrade import rewrites
from difftest.models.bitcode.upgrade.rewrites import Retype, Rewrite
from difftest.models.bitcode.upgrade.site import declare


class Successor(NamedTuple):
    function: Function
    rewrite: Rewrite | None  # None if the calls only change their callee


class Rule(NamedTuple):
    """`pattern` matches the old name between `llvm.` and its types, and `name` may use its groups."""

    pattern: str
    name: str
    overloads: str  # a digit for each type in the new name: 0 for the result, 1 for the first parameter...
    rewrite: Rewrite | None = None
    retype: Retype = lambda types: types


# The families in which a struct result is a list of results, and so must be a literal struct.
_SEVERAL_RESULTS = re.compile(r"\w+\.with\.overflow|(aarch64|amdgcn|arm|hexagon|nvvm|ppc|riscv|s390|x86)\.")
_LONGEST_MANGLING = 400
_SAME = r"\g<0>"
_ARM_ROUNDING = {"a": "round", "n": "roundeven", "m": "floor", "p": "ceil", "x": "rint", "z": "trunc"}
_RULES = (
    # LLVM 22 overloads this on the size, not the pointer, and so leaves a stray `llvm.lifetime.start.i64`.
    Rule(r"lifetime\.(start|end)", _SAME, "1", rewrites.lifetime, rewrites.dropping(2, 1)),
    Rule(r"mem(cpy|move)", _SAME, "123", rewrites.memory_operation, rewrites.dropping(5, 3)),
    Rule(r"memset", _SAME, "13", rewrites.memory_operation, rewrites.dropping(5, 3)),
    Rule(r"masked\.(load|gather)", _SAME, "01", rewrites.masked_access, rewrites.dropping(4, 1)),
    Rule(r"masked\.(store|scatter)", _SAME, "12", rewrites.masked_access, rewrites.dropping(4, 2)),
    Rule(r"ct[lt]z", _SAME, "1", rewrites.padded, rewrites.appending([1], 2, ir.I1)),
    Rule(r"objectsize", _SAME, "01", rewrites.padded, rewrites.appending([2, 3], 4, ir.I1)),
    Rule(r"objectsize", _SAME, "01", rewrites.same_arguments),
    Rule(r"var\.annotation", _SAME, "12", rewrites.padded, rewrites.appending([4], 5, 2)),
    Rule(r"ptr\.annotation", _SAME, "12", rewrites.padded, rewrites.appending([4], 5, 2)),
    Rule(r"coro\.end$", _SAME, "", rewrites.padded, rewrites.coroutine_end),
    Rule(r"(var\.|ptr\.|)annotation|powi", _SAME, "12"),
    Rule(r"va_(start|end|copy)|stackrestore|prefetch|eh\.typeid\.for", _SAME, "1"),
    Rule(r"invariant\.start", _SAME, "2"),
    Rule(r"invariant\.end", _SAME, "3"),
    Rule(r"stacksave|frameaddress|addressofreturnaddress|sponentry", _SAME, "0"),
    Rule(r"(arm\.|aarch64\.|)thread\.pointer", "thread.pointer", "0", rewrites.same_arguments),
    Rule(r"invariant\.group\.barrier", "launder.invariant.group", "1"),
    Rule(r"flt\.rounds", "get.rounding", ""),
    Rule(r"experimental\.(stepvector|vector\.(?:reverse|interleave2))", r"\1", "0"),
    Rule(r"experimental\.(vector\.extract)(?!\.last)", r"\1", "01"),
    Rule(r"experimental\.(vector\.insert)", r"\1", "12"),
    Rule(r"experimental\.(vector\.deinterleave2)", r"\1", "1"),
    Rule(r"experimental\.(vector\.reduce\.(?:add|mul|and|x?or|[suf]m(?:ax|in)))", r"\1", "1"),
    Rule(r"experimental\.vector\.reduce\.v2\.(fadd|fmul)", r"vector.reduce.\1", "2"),
    Rule(r"experimental\.(vector\.partial\.reduce\.add)", r"\1", "12"),
    Rule(r"(arm|aarch64|aarch64\.neon)\.rbit|nvvm\.brev(32|64)", "bitreverse", "0", rewrites.same_arguments),
    Rule(r"arm\.neon\.vclz|nvvm\.clz\.i", "ctlz", "0", rewrites.padded, rewrites.appending([1], 2, ir.I1)),
    Rule(r"arm\.neon\.vcnt|nvvm\.popc\.i", "ctpop", "0", rewrites.same_arguments),
    Rule(r"arm\.neon\.vq(add|sub)([su])", r"\2\1.sat", "0"),
    *(
        Rule(rf"arm\.(neon|mve)\.vrint{letter}(?=\.v|\.f)", name, "0")
        for letter, name in _ARM_ROUNDING.items()
    ),
    Rule(r"arm\.neon\.vst[1-4](lane)?", _SAME, "12", rewrites.same_arguments),
    Rule(r"arm\.neon\.vld[1-4](lane)?", _SAME, "v1"),
    Rule(r"aarch64\.sve\.rev(?=\.nxv)", "vector.reverse", "0"),
    Rule(r"aarch64\.sve\.addqv", "aarch64.sve.faddqv", "02", None, rewrites.only_floats),
    Rule(r"aarch64\.sve\.ld[234](?=\.nxv)", r"\g<0>.sret", "v", rewrites.tuple_load, rewrites.as_struct),
    Rule(
        r"aarch64\.sve\.tuple\.get",
        "vector.extract",
        "01",
        rewrites.subvector,
        lambda old: [*old[:2], ir.I64],
    ),
    Rule(
        r"aarch64\.sve\.tuple\.set",
        "vector.insert",
        "12",
        rewrites.subvector,
        lambda old: [*old[:2], old[3], ir.I64],
    ),
    Rule(
        r"aarch64\.sve\.tuple\.create[234]",
        "vector.insert",
        "12",
        rewrites.tuple_of_arguments,
        lambda old: [old[0], *old[:2], ir.I64],
    ),
    Rule(r"aarch64\.neon\.frintn", "roundeven", "0"),
    Rule(r"aarch64\.neon\.addp", "aarch64.neon.faddp", "0", None, rewrites.only_floats),
    Rule(r"(arm|aarch64)\.neon\.bfdot", _SAME, "02", rewrites.reinterpreted, rewrites.lanes(ir.BFLOAT, 2, 3)),
    Rule(
        r"(arm|aarch64)\.neon\.bfm(mla|lalb|lalt)",
        _SAME,
        "",
        rewrites.reinterpreted,
        rewrites.lanes(ir.BFLOAT, 2, 3),
    ),
    Rule(r"nvvm\.(max|min)\.(?:s|i|ll)", r"s\1", "0"),
    Rule(r"nvvm\.(max|min)\.u(?:s|i|ll)", r"u\1", "0"),
    Rule(r"amdgcn\.alignbit", "fshr", "0"),
    Rule(r"amdgcn\.ldexp", "ldexp", "02"),
    Rule(r"amdgcn\.(read(first)?lane|writelane|permlane(x?16|64)|mul\.[iu]24)", _SAME, "0"),
    Rule(r"wasm\.fma", "wasm.relaxed.madd", "0"),
    Rule(r"wasm\.fms", "wasm.relaxed.nmadd", "0"),
    Rule(r"wasm\.laneselect", "wasm.relaxed.laneselect", "0"),
    Rule(r"wasm\.(dot\.i8x16\.i7x16\.(add\.)?signed)", r"wasm.relaxed.\1", ""),
    Rule(
        r"x86\.avx(512|2|10)\.vpdpb[su][su]ds?\.\d+",
        _SAME,
        "",
        rewrites.reinterpreted,
        rewrites.lanes(ir.I8, 2, 3),
    ),
    Rule(
        r"x86\.avx(512|2|10)\.vpdpw[su][su]ds?\.\d+",
        _SAME,
        "",
        rewrites.reinterpreted,
        rewrites.lanes(ir.I16, 2, 3),
    ),
    Rule(
        r"x86\.avx512bf16\.cvtne2?ps2bf16\.\d+",
        _SAME,
        "",
        rewrites.reinterpreted,
        rewrites.lanes(ir.BFLOAT, 0),
    ),
    Rule(
        r"x86\.avx512bf16\.mask\.cvtneps2bf16\.128",
        _SAME,
        "",
        rewrites.reinterpreted,
        rewrites.lanes(ir.BFLOAT, 0, 2),
    ),
    Rule(
        r"x86\.avx512bf16\.dpbf16ps\.\d+", _SAME, "", rewrites.reinterpreted, rewrites.lanes(ir.BFLOAT, 2, 3)
    ),
)


def find_successor(state: State, old: Function, signature: Shape) -> Successor | None:
    """Declare the intrinsic that replaces `old`, if there is one."""
    name, type = old.name.removeprefix("llvm."), old.function_type
    for rule in _RULES:
        found = re.match(rf"(?:{rule.pattern})(?=\.|$)", name)
        if found and (types := rule.retype(type.subtypes)):
            new_type = FunctionType(types[0], types[1:], type.vararg and not rule.rewrite)
            # `v` is the result or, where that is a struct of vectors, its first member.
            first = types[0].fields[0] if isinstance(types[0], StructType) else types[0]
            overloads = [first if digit == "v" else types[int(digit)] for digit in rule.overloads]
            new_name = ".".join([found.expand(rule.name), *map(mangle, overloads)])
            return _succeed(state, old, new_name, new_type, rule.rewrite)
    result, name = type.result, _without_pointees(name, signature)
    if (
        isinstance(result, StructType)
        and (result.name is not None or result.packed)
        and _SEVERAL_RESULTS.match(name)
    ):
        literal = FunctionType(StructType(result.fields), type.parameters, type.vararg)
        return _succeed(state, old, name, literal, rewrites.to_named_struct)
    return _succeed(state, old, name, type, None)


def _succeed(
    state: State, old: Function, name: str, type: FunctionType, rewrite: Rewrite | None
) -> Successor | None:
    if (f"llvm.{name}", type) == (old.name, old.function_type):
        return None
    state.names.give(old, old.name + ".old")
    new = declare(state, name, type)
    if type is old.function_type:
        new.attributes, new.convention = old.attributes, old.convention
    return Successor(new, rewrite)


def _without_pointees(name: str, signature: Shape) -> str:
    result, room = signature.member(), min(len(name), _LONGEST_MANGLING)
    shapes = [*signature.members, *(result.members if isinstance(result.type, StructType) else ())]
    spellings = {f".{_old_mangling(shape, room)}.": f".{mangle(shape.type)}." for shape in shapes}
    name += "."
    for old in sorted(spellings, key=len, reverse=True):
        # Twice, because two neighbours share a dot.
        name = name.replace(old, spellings[old]).replace(old, spellings[old])
    return name[:-1]


def _old_mangling(shape: Shape, room: int) -> str:
    """As `mangle`, when a pointer's spelling went on with its pointee's. It gives up past `room` letters."""
    type, members = shape.type, ""
    if not shape.members or (isinstance(type, StructType) and type.name is not None):
        return mangle(type)
    for member in shape.members:
        if len(members) < room:
            members += _old_mangling(member, room - len(members) - 2)
    if isinstance(type, PointerType):
        return mangle(type) + members
    head, _, tail = mangle(type).rpartition("".join(map(mangle, type.subtypes)))
    return head + members + tail
