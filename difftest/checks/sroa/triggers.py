"""What sets off SROA's known faults, where their symptoms do not name them."""

from __future__ import annotations

from functools import cache
from typing import Final

from difftest.checks.triggers import Trigger
from difftest.ir import Module, print_module
from difftest.ir.calls import Call
from difftest.ir.constants import TRUE, Constant, Poison
from difftest.ir.dominators import reverse_post_order
from difftest.ir.instructions import Alloca, GetElementPtr, Instruction, Load, Phi, Select, Store, UnaryOp
from difftest.ir.types import I8, X86_FP80, ArrayType, PointerType, Type, VectorType
from difftest.ir.values import Value
from difftest.models.sroa.aggregates import DERIVING_OPCODES
from difftest.models.sroa.analysis.pointers import strip_constant_offsets

_BARRIERS: Final = ("llvm.launder.invariant.group", "llvm.strip.invariant.group")


def _drop_atomicity(module: Module) -> None:
    for access in module.instructions():
        if isinstance(access, Load | Store):
            access.ordering = access.syncscope = ""


def _drop_tail_padding(module: Module) -> None:
    """A `<3 x float>` takes 16 bytes, but a store of one writes 12. So does one that is a slot's member."""
    layout = module.layout

    @cache
    def is_padded(type: Type) -> bool:
        members = type.subtypes if type.is_aggregate else ()
        return layout.store_size(type) < layout.alloc_size(type) or any(map(is_padded, members))

    for slot in module.instructions():
        if isinstance(slot, Alloca) and not (type := slot.allocated_type).is_scalable and is_padded(type):
            slot.allocated_type = ArrayType(I8, layout.alloc_size(type))


def _drop_lifetimes(module: Module) -> None:
    for call in module.instructions():
        if isinstance(call, Call) and call.calls_intrinsic("llvm.lifetime"):
            call.erase()


def _hide_constants_from_x87(module: Module) -> None:
    """LLVM's constant folder rewrites those bit patterns of `x86_fp80` that no x87 operation gives."""
    if X86_FP80.text not in print_module(module):
        return
    for user in module.instructions():
        is_memset = isinstance(user, Call) and user.calls_intrinsic("llvm.memset")
        if is_memset or isinstance(user, Store):
            index = int(is_memset)
            if isinstance(value := user.operands[index], Constant):
                user.set_operand(index, Select(TRUE, value, value).insert_before(user))


def _let_halting_calls_write(module: Module) -> None:
    for call in module.instructions():
        if isinstance(call, Call):
            sources = [call.attributes.function]
            sources += [callee.attributes.function] if (callee := call.called_function) else []
            for attributes in sources if any("noreturn" in each for each in sources) else ():
                attributes.pop("memory", None)


def _memory_intrinsics(module: Module) -> list[Call]:
    calls = (each for each in module.instructions() if isinstance(each, Call))
    return [call for call in calls if call.calls_intrinsic("llvm.memset", "llvm.memcpy", "llvm.memmove")]


def _drop_dereferenceable(module: Module) -> None:
    for call in _memory_intrinsics(module):
        for attributes in call.attributes.parameters.values():
            attributes.pop("dereferenceable", None)


def _drop_bundles(module: Module) -> None:
    for call in _memory_intrinsics(module):
        call.set_operands([*call.arguments, call.callee])
        call.bundle_sizes = []


def _drop_barriers(module: Module) -> None:
    """Up to LLVM 19, SROA looked through these."""
    for call in module.instructions():
        if isinstance(call, Call) and call.calls_intrinsic(*_BARRIERS) and call.operands[0] is not call:
            call.replace_all_uses_with(call.operands[0])
            call.erase()


def _freeze_self_stores(module: Module) -> None:
    """SROA does not look through a freeze, so it then sees that the address escapes."""
    for store in module.instructions():
        is_address = isinstance(store, Store) and isinstance(store.value.type, PointerType)
        if is_address and _choices_behind(store.operands[0]) & _choices_behind(store.operands[1]):
            store.set_operand(0, UnaryOp("freeze", store.operands[0]).insert_before(store))


def _freeze_inner_choices(module: Module) -> None:
    """The conditions of those selects of addresses that another select or a phi may pass over."""
    for select in module.instructions():
        is_address = isinstance(select, Select) and isinstance(select.type, PointerType)
        if is_address and any(isinstance(user, Select | Phi) for user in select.users):
            select.set_operand(0, UnaryOp("freeze", select.operands[0]).insert_before(select))


def _choices_behind(pointer: Value) -> set[Value]:
    """The phis and selects that it comes from, and the indices and loads that SROA turns into those."""
    seen, pending = set(), [pointer]
    while pending:
        value = pending.pop()
        if isinstance(value, Instruction) and value not in seen:
            seen.add(value)
            pending += value.operands if value.opcode in DERIVING_OPCODES else ()
    return {value for value in seen if value.opcode in ("phi", "select", "zext") or _loads_a_pointer(value)}


def _loads_a_pointer(value: Value) -> bool:
    return isinstance(value, Load) and isinstance(value.type, PointerType)


def _cut_unreachable_cycles(module: Module) -> None:
    for function in module.definitions:
        reachable = set(reverse_post_order(function))
        for gep in function.instructions():
            if (
                isinstance(gep, GetElementPtr)
                and gep.block not in reachable
                and isinstance(gep.pointer, Select)
            ):
                gep.set_operand(0, Poison(gep.pointer.type))


def _pin_overlong_loads(module: Module) -> None:
    """Make a vector load volatile unless it plainly lies inside a slot."""
    layout = module.layout
    for load in module.instructions():
        if isinstance(load, Load) and isinstance(load.type, VectorType):
            slot, offset = strip_constant_offsets(layout, load.pointer)
            room = layout.alloc_size(slot.allocated_type) - offset if isinstance(slot, Alloca) else 0
            load.volatile |= layout.store_size(load.type) > room


NARROW: Final = [
    Trigger("a load is hoisted above a call that does not return", remove=_let_halting_calls_write),
    Trigger(
        "a memory intrinsic keeps a dereferenceable size that its slot has lost", remove=_drop_dereferenceable
    ),
    Trigger("a bundle's operand is taken for an end of a memory intrinsic", remove=_drop_bundles),
    Trigger("an address that is stored through itself escapes unnoticed", remove=_freeze_self_stores),
    Trigger("an access through an invariant-group barrier is lost", remove=_drop_barriers),
    Trigger("a load is speculated through a select on poison", remove=_freeze_inner_choices),
]
BROAD: Final = [
    Trigger("data is lost at an atomic access", remove=_drop_atomicity),
    Trigger("data is lost from a slot whose type has tail padding", remove=_drop_tail_padding),
    Trigger("old contents survive the start of a new lifetime", remove=_drop_lifetimes),
    Trigger("constant folding changes the bits of an x86_fp80", remove=_hide_constants_from_x87),
]
"""These may cure a miscompile by chance, so they come last."""

FAILURES: Final = [
    # Faults that share one message of the verifier are told apart by the instructions that it quotes.
    Trigger(
        "a vector is merged before its definition",
        r".*\nInstruction does not dominate.*\n.*\n.* = (shufflevector|bitcast|ptrtoint|inttoptr) <",
    ),
    Trigger("a load is speculated into the block of a catchswitch", r"(?s).*CatchSwitchInst not the first"),
    Trigger(
        "a split access puts a GEP on a swifterror slot",
        r".*\nswifterror value can only.*\n.*\n.* = getelementptr",
    ),
    Trigger(
        "a new branch takes llvm.localescape out of the entry block", r".*\nllvm.localescape used outside"
    ),
    # Where a use of freed memory ends the process is a matter of chance.
    Trigger(
        "a store of an address through itself is freed twice",
        "SIG|unreachable in rewriteSelectInstMemOps",
        remove=_freeze_self_stores,
    ),
    Trigger(
        "a vector is merged for a load past the end of its slot",
        "assertion in PromoteMem2Reg::run",
        remove=_pin_overlong_loads,
    ),
    Trigger(
        "a GEP that feeds its own select is unfolded for ever", "over the", remove=_cut_unreachable_cycles
    ),
]
