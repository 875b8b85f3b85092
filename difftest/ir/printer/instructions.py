"""Instructions: one function for each shape, which gives the text after the opcode and flags."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from difftest.ir import calls
from difftest.ir import instructions as ir
from difftest.ir.constants import i32
from difftest.ir.instructions import Instruction
from difftest.ir.printer.values import ValuePrinter as Printer
from difftest.ir.printer.values import format_flags
from difftest.ir.spelling import quote, spell_metadata_name
from difftest.ir.types import I32, VOID, ArrayType, PointerType
from difftest.ir.values import Value

_KINDS_IN_ORDER = """
    dbg tbaa prof fpmath range tbaa.struct invariant.load alias.scope noalias nontemporal
    llvm.mem.parallel_loop_access nonnull dereferenceable dereferenceable_or_null make.implicit unpredictable
    invariant.group align llvm.loop type section_prefix absolute_symbol associated callees irr_loop
    llvm.access.group callback llvm.preserve.access.index vcall_visibility noundef annotation nosanitize
    func_sanitize exclude memprof callsite kcfi_type pcsections DIAssignID coro.outside.frame mmra
    noalias.addrspace callee_type nofree captures alloc_token implicit.ref
"""
_ONE = i32(1)
_KIND_RANKS = {kind: rank for rank, kind in enumerate(_KINDS_IN_ORDER.split())}


def instruction_text(printer: Printer, instruction: Instruction) -> str:
    kind = type(instruction)
    head, flags, attached = instruction.opcode, instruction.flags, instruction.metadata
    rest = _SHAPES.get(kind, _operands)(printer, instruction)
    if flags:
        head += format_flags(flags)
    if kind is calls.Call and (tail := getattr(instruction, "tail", "")):
        head = f"{tail} {head}"
    end = ""
    if attached:
        for name, label in _LOCATION if len(attached) == 1 and "dbg" in attached else _labels(*attached):
            end = f"{end}{label}{printer.metadata(attached[name])}"
    result = instruction.type
    if result is VOID:
        return f"{head} {rest}{end}" if rest else head + end
    printer.types[result] = None
    return f"{printer.spellings.get(instruction) or printer.value(instruction)} = {head} {rest}{end}"


@lru_cache(maxsize=256)
def _labels(*kinds: str) -> list[tuple[str, str]]:
    """The kinds of attachment in order, each with the text that precedes its node."""
    in_order = sorted(kinds, key=lambda kind: _KIND_RANKS.get(kind, len(_KIND_RANKS)))
    return [(kind, f", !{spell_metadata_name(kind)} ") for kind in in_order]


_LOCATION = _labels("dbg")


def _operands(printer: Printer, instruction: Instruction) -> str:
    return printer.typed_list(instruction.operands)


def _pair(printer: Printer, instruction: Instruction) -> str:
    left, right = instruction.operands
    return f"{printer.typed(left)}, {printer.value(right)}"


def _phi(printer: Printer, phi: ir.Phi) -> str:
    incoming = []
    for index, value in enumerate(phi.operands):
        incoming.append(f"[ {printer.value(value)}, {printer.value(phi.blocks[index])} ]")
    return f"{phi.type.text} {', '.join(incoming)}"


def _alloca(printer: Printer, alloca: ir.Alloca) -> str:
    text = printer.type(alloca.allocated_type)
    if alloca.keywords:
        text = " ".join([*alloca.keywords, text])
    if alloca.operands[0] is not _ONE:
        text += f", {printer.typed(alloca.count)}"
    space = alloca.type.address_space
    return f"{text}, align {alloca.align}" + (f", addrspace({space})" if space else "")


def _ordering(instruction: ir.MemoryAccess | ir.Fence) -> str:
    scope = f"syncscope({quote(instruction.syncscope)}) " if instruction.syncscope else ""
    return scope + instruction.ordering


def _load(printer: Printer, load: ir.Load) -> str:
    if load.volatile or load.ordering:
        return _special_access(load, f"{load.type.text}, {printer.typed(load.operands[0])}")
    return f"{load.type.text}, {printer.typed(load.operands[0])}, align {load.align}"


def _store(printer: Printer, store: ir.Store) -> str:
    if store.volatile or store.ordering:
        return _special_access(store, _operands(printer, store))
    value, pointer = store.operands
    return f"{printer.typed(value)}, {printer.typed(pointer)}, align {store.align}"


def _special_access(access: ir.Load | ir.Store, operands: str) -> str:
    text = "volatile " * access.volatile + operands
    if access.ordering:
        text = f"atomic {text} {_ordering(access)}"
    return f"{text}, align {access.align}"


def _atomicrmw(printer: Printer, rmw: ir.AtomicRMW) -> str:
    head = f"{'volatile ' * rmw.volatile}{rmw.operation} {_operands(printer, rmw)}"
    return f"{head} {_ordering(rmw)}, align {rmw.align}"


def _cmpxchg(printer: Printer, swap: ir.CmpXchg) -> str:
    head = f"{'weak ' * swap.weak}{'volatile ' * swap.volatile}{_operands(printer, swap)}"
    return f"{head} {_ordering(swap)} {swap.failure_ordering}, align {swap.align}"


def _shuffle(printer: Printer, shuffle: ir.ShuffleVector) -> str:
    if not any(shuffle.mask):
        mask = "zeroinitializer"
    elif max(shuffle.mask) < 0:
        mask = "poison"
    else:
        mask = f"<{', '.join(['i32 poison' if lane < 0 else f'i32 {lane}' for lane in shuffle.mask])}>"
    return f"{_operands(printer, shuffle)}, {shuffle.type.with_scalar(I32)} {mask}"


def _member_access(printer: Printer, access: ir.ExtractValue | ir.InsertValue) -> str:
    return ", ".join([_operands(printer, access), *map(str, access.indices)])


def _switch(printer: Printer, switch: ir.Switch) -> str:
    cases = "".join([f"    {printer.typed_list(case)}\n" for case in switch.cases])
    return f"{printer.typed_list(switch.operands[:2])} [\n{cases}  ]"


def _call(printer: Printer, call: calls.CallBase) -> str:
    attributes, type = call.attributes, call.function_type
    operands, callee = call.operands, call.operands[-1]
    head = call.convention and f" {call.convention}"
    if attributes.result:
        head += printer.attributes(attributes.result)
    head += _callee_address_space(call, callee)
    arguments: list[str] = []
    for value in operands[: call.argument_count]:
        if described := attributes.parameters.get(len(arguments)):
            arguments.append(f"{value.type.text}{printer.attributes(described)} {printer.value(value)}")
        else:
            arguments.append(printer.typed(value))
    if isinstance(call, calls.Call) and call.tail == "musttail" and call.function.function_type.vararg:
        arguments.append("...")
    written = printer.type(type if type.vararg else type.result)
    text = f"{head} {written} {printer.value(callee)}({', '.join(arguments)})"
    text += printer.group(attributes.function)
    if call.bundle_sizes:
        bundles = [f"{quote(tag)}({printer.typed_list(inputs)})" for tag, inputs in call.bundles]
        text += f" [ {', '.join(bundles)} ]"
    if call.is_terminator:
        default, *others = call.successors
        labels = printer.typed_list(others)
        text += f"\n          to {printer.typed(default)} "
        text += f"unwind {labels}" if isinstance(call, calls.Invoke) else f"[{labels}]"
    return text[1:]


def _callee_address_space(call: calls.CallBase, callee: Value) -> str:
    space = callee.type.address_space if isinstance(callee.type, PointerType) else 0
    module = call.block and call.block.function and call.block.function.module
    program_space = module.layout.program_address_space if module else 0
    return f" addrspace({space})" if (space or program_space) and call.opcode != "callbr" else ""


def _landingpad(printer: Printer, pad: calls.LandingPad) -> str:
    clauses = [
        f"{'filter' if isinstance(clause.type, ArrayType) else 'catch'} {printer.typed(clause)}"
        for clause in pad.operands
    ]
    return "\n          ".join([pad.type.text, *["cleanup"] * pad.cleanup, *clauses])


def _funclet_pad(printer: Printer, pad: calls.FuncletPad) -> str:
    return f"within {printer.value(pad.operands[-1])} [{printer.typed_list(pad.operands[:-1])}]"


def _unwind(printer: Printer, targets: list[Value]) -> str:
    return f"unwind {printer.typed_list(targets) or 'to caller'}"


def _catchswitch(printer: Printer, switch: calls.CatchSwitch) -> str:
    within, *targets = switch.operands
    unwind, handlers = targets[: switch.has_unwind], targets[switch.has_unwind :]
    return f"within {printer.value(within)} [{printer.typed_list(handlers)}] {_unwind(printer, unwind)}"


_SHAPES: dict[type[Instruction], Callable[[Printer, Any], str]] = {
    ir.BinaryOp: _pair,
    ir.Cast: lambda printer, cast: f"{printer.typed(cast.operands[0])} to {cast.type.text}",
    ir.Compare: lambda printer, compare: f"{compare.predicate} {_pair(printer, compare)}",
    ir.Phi: _phi,
    ir.Alloca: _alloca,
    ir.Load: _load,
    ir.Store: _store,
    ir.AtomicRMW: _atomicrmw,
    ir.CmpXchg: _cmpxchg,
    ir.Fence: lambda _, fence: _ordering(fence),
    ir.GetElementPtr: lambda printer, gep: (
        f"{printer.type(gep.source_type)}, {printer.typed_list(gep.operands)}"
    ),
    ir.ShuffleVector: _shuffle,
    ir.ExtractValue: _member_access,
    ir.InsertValue: _member_access,
    ir.VAArg: lambda printer, va_arg: f"{_operands(printer, va_arg)}, {va_arg.type.text}",
    ir.Return: lambda printer, ret: _operands(printer, ret) or "void",
    ir.Switch: _switch,
    ir.IndirectBranch: lambda printer, br: (
        f"{printer.typed(br.operands[0])}, [{printer.typed_list(br.successors)}]"
    ),
    calls.Call: _call,
    calls.Invoke: _call,
    calls.CallBranch: _call,
    calls.LandingPad: _landingpad,
    calls.FuncletPad: _funclet_pad,
    calls.CatchSwitch: _catchswitch,
    calls.CatchReturn: lambda printer, ret: (
        f"from {printer.value(ret.operands[0])} to {printer.typed(ret.operands[1])}"
    ),
    calls.CleanupReturn: lambda printer, ret: (
        f"from {printer.value(ret.operands[0])} {_unwind(printer, ret.operands[1:])}"
    ),
}
