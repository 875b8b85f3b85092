"""Intrinsics with no direct successor: each call becomes a debug record, or other instructions."""

import re
from collections.abc import Callable
from functools import partial

from difftest.ir import instructions as ir
from difftest.ir.constants import FALSE, Constant, ConstantInt, i32, zero
from difftest.ir.metadata import DebugRecord, DIExpression, MDNode, Metadata, MetadataAsValue
from difftest.ir.types import BFLOAT, FLOAT, I1, I16, I32, I64, VOID, PointerType, VectorType
from difftest.ir.values import Value
from difftest.models.bitcode.attribute_arguments import as_signed
from difftest.models.bitcode.errors import require
from difftest.models.bitcode.upgrade.nodes import number
from difftest.models.bitcode.upgrade.site import Site

Expansion = Callable[[Site], Value | None]

_AMDGPU_FLAT, _AMDGPU_LOCAL, _AMDGPU_PRIVATE = 0, 3, 5
_NVPTX_GLOBAL = 1
_ATOMIC_ORDERINGS = {2: "monotonic", 4: "acquire", 5: "release", 6: "acq_rel"}
_ATOMIC_OPERATIONS = {
    "inc": "uinc_wrap",
    "dec": "udec_wrap",
    "add": "fadd",
    "csub": "usub_sat",
    "cond.sub": "usub_cond",
}


def _debug_record(kind: str, site: Site) -> None:
    arguments = site.arguments
    if kind == "value" and len(arguments) == 4:  # it once had an offset, which only survives as zero
        offset = arguments.pop(1)
        if not (isinstance(offset, Constant) and offset.is_zero):
            return
    parts: list[Metadata] = [
        argument.metadata for argument in arguments if isinstance(argument, MetadataAsValue)
    ]
    location = site.old.metadata.get("dbg")
    size = {"label": 1, "assign": 6}.get(kind, 3)
    if location is None or len(parts) < size:
        return  # this was debug info of another version, which is dropped
    if kind == "addr" and isinstance(parts[2], DIExpression):
        kind, parts[2] = "value", _dereferenced(parts[2])
    site.old.debug_records += (DebugRecord(kind, [*parts[:size], location]),)


def _dereferenced(expression: DIExpression) -> DIExpression:
    elements = expression.elements
    if elements[:2] == ("DW_OP_plus_uconst", 0):
        elements = elements[2:]
    ends = [
        at for at, element in enumerate(elements) if element in ("DW_OP_stack_value", "DW_OP_LLVM_fragment")
    ]
    end = ends[0] if ends else len(elements)
    return DIExpression((*elements[:end], "DW_OP_deref", *elements[end:]))


def _atomic(
    site: Site, operation: str, value: Value, ordering: str = "seq_cst", scope: str = ""
) -> ir.AtomicRMW:
    require(
        value.type.is_sized and isinstance(site.arguments[0].type, PointerType), "bad old atomic intrinsic"
    )
    align = site.state.module.layout.store_size(value.type)
    operation = _ATOMIC_OPERATIONS.get(operation, operation)
    return site.add(ir.AtomicRMW(operation, site.arguments[0], value, align, False, ordering, scope))


def _amdgcn_atomic(operation: str, site: Site) -> Value:
    arguments, value = site.arguments, site.arguments[1]
    if isinstance(value.type, VectorType) and value.type.element is I16:
        value = site.cast("bitcast", value, value.type.with_scalar(BFLOAT))
    order = arguments[2].value if len(arguments) > 2 and isinstance(arguments[2], ConstantInt) else 0
    atomic = _atomic(site, operation, value, _ATOMIC_ORDERINGS.get(order, "seq_cst"), "agent")
    atomic.volatile = len(arguments) > 4 and arguments[4] is not FALSE
    if atomic.pointer.type is not PointerType(_AMDGPU_LOCAL):
        atomic.metadata["amdgpu.no.fine.grained.memory"] = MDNode()
        if operation == "fadd" and site.type is FLOAT:
            atomic.metadata["amdgpu.ignore.denormal.mode"] = MDNode()
    if atomic.pointer.type is PointerType(_AMDGPU_FLAT):
        atomic.metadata["noalias.addrspace"] = MDNode([number(_AMDGPU_PRIVATE), number(_AMDGPU_PRIVATE + 1)])
    return site.cast("bitcast", atomic, site.type)


def _nvvm_atomic(operation: str, site: Site) -> Value:
    return _atomic(site, operation, site.arguments[1])


def _absolute(site: Site) -> Value:
    value, nothing = site.arguments[0], zero(site.type)
    negated = site.add(ir.BinaryOp("sub", nothing, value), "neg")
    condition = site.add(ir.Compare("icmp", "sge", value, nothing), "abs.cond")
    return site.add(ir.Select(condition, value, negated), "abs")


def _splice(site: Site) -> Value:
    """The sign of the offset is now part of the name."""
    offset = as_signed(site.number(2), 32)
    name = "vector.splice.left" if offset >= 0 else "vector.splice.right"
    return site.intrinsic(name, site.type, [*site.arguments[:2], i32(abs(offset))], site.type)


def _count_bits(which: str, site: Site) -> Value:
    name, arguments = ("ctlz", [*site.arguments, FALSE]) if which == "clz" else ("ctpop", site.arguments)
    return site.cast(
        "trunc", site.named(site.intrinsic(name, I64, arguments, I64), name), I32, f"{name}.trunc"
    )


def _rotate(right: str | None, site: Site) -> Value:
    value = site.arguments[0]
    amount = site.cast("zext", site.arguments[1] if site.arguments[1:] else i32(32), site.type)
    return site.intrinsic("fshr" if right else "fshl", site.type, [value, value, amount], site.type)


def _invariant_load(site: Site) -> Value:
    pointer = site.cast("addrspacecast", site.arguments[0], PointerType(_NVPTX_GLOBAL))
    load = site.add(ir.Load(site.type, pointer, site.number(1)))
    load.metadata["invariant.load"] = MDNode()
    return load


def _overloaded(name: str, site: Site) -> Value:
    return site.intrinsic(name, site.type, site.arguments, site.type)


def _saturating(operation: str, unsigned: str, site: Site) -> Value:
    return _overloaded(f"{unsigned or 's'}{operation}.sat", site)


def _barrier(name: str, site: Site) -> Value:
    return site.intrinsic(f"nvvm.barrier.cta.sync.{name}", VOID, site.arguments or [i32(0)])


def _reducing_barrier(operation: str, site: Site) -> Value:
    condition = site.add(ir.Compare("icmp", "ne", site.arguments[0], i32(0)))
    name, result = f"nvvm.barrier.cta.red.{operation}.aligned.all", I32 if operation == "popc" else I1
    return site.cast("zext", site.intrinsic(name, result, [i32(0), condition]), site.type)


def _cast(opcode: str, site: Site) -> Value:
    return site.cast(opcode, site.arguments[0], site.type)


# A pattern matches the name between `llvm.` and its types. Its groups are the expansion's first arguments.
_EXPANSIONS: dict[str, Callable[..., Value | None]] = {
    r"dbg\.(value|declare|assign|label|addr)$": _debug_record,
    r"(?:experimental\.)?vector\.splice(?!\.left|\.right)": _splice,
    r"stackprotectorcheck": lambda _site: None,
    r"amdgcn\.atomic\.(inc|dec|csub|cond\.sub)": _amdgcn_atomic,
    r"amdgcn\.(?:ds|global\.atomic|flat\.atomic)\.(fadd|fmin|fmax)(?!\.num)": _amdgcn_atomic,
    r"x86\.(?:sse2|avx2)\.p(add|sub)(u?)s\.[bw]$": _saturating,
    r"x86\.(?:sse2|sse41|avx2)\.p(max|min)([su])\.?[bwd]$": lambda which, sign, site: _overloaded(
        sign + which, site
    ),
    r"nvvm\.atomic\.load\.(add|inc|dec)": _nvvm_atomic,
    r"nvvm\.abs\.(?:i|ll)": _absolute,
    r"nvvm\.(clz|popc)\.ll": _count_bits,
    r"nvvm\.(?:rotate(\.right)?\.b(?:32|64)|swap\.lo\.hi\.b64)": _rotate,
    r"nvvm\.ldg\.global\.[ifp]": _invariant_load,
    r"(nvvm\.(?:fabs|ex2\.approx)(?:\.ftz)?)\.(?:f|d|f16x2)$": _overloaded,
    r"nvvm\.(?:barrier0|barrier\.n|bar\.sync)$": partial(_barrier, "aligned.all"),
    r"nvvm\.barrier$": partial(_barrier, "aligned.count"),
    r"nvvm\.barrier\.sync$": partial(_barrier, "all"),
    r"nvvm\.barrier\.sync\.cnt": partial(_barrier, "count"),
    r"nvvm\.barrier0\.(popc|and|or)": _reducing_barrier,
    r"nvvm\.bitcast\.(?:f2i|i2f|ll2d|d2ll)": partial(_cast, "bitcast"),
    r"nvvm\.ptr\.(?:gen\.to\.\w+|\w+\.to\.gen)": partial(_cast, "addrspacecast"),
}


def find_expansion(name: str) -> Expansion | None:
    for pattern, expansion in _EXPANSIONS.items():
        if found := re.match(rf"llvm\.{pattern}(?=\.|$)", name):
            return partial(expansion, *found.groups())
    return None
