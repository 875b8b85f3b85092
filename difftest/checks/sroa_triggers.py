"""Naming a miscompile by what in the input sets it off.

The referee sometimes sees only a symptom, such as a wrong value, that many faults share. Then features are
taken out of the input one after another, in ways that leave it as well defined as it was, and LLVM runs
again. The feature whose removal cures the miscompile names it.
"""

from __future__ import annotations

from collections.abc import Callable, Container
from typing import Final

from difftest.ir import Module, parse_module, print_module
from difftest.ir.calls import Call
from difftest.ir.constants import TRUE, Constant
from difftest.ir.instructions import Alloca, Load, Select, Store
from difftest.ir.types import I8, X86_FP80, ArrayType


def _drop_atomicity(module: Module) -> None:
    for access in module.instructions():
        if isinstance(access, Load | Store):
            access.ordering = access.syncscope = ""


def _drop_tail_padding(module: Module) -> None:
    """A `<3 x float>` takes 16 bytes, but a store of one writes 12."""
    layout = module.layout
    for slot in module.instructions():
        if isinstance(slot, Alloca) and not (type := slot.allocated_type).is_scalable:
            is_padded = layout.store_size(type) < layout.alloc_size(type)
            slot.allocated_type = ArrayType(I8, layout.alloc_size(type)) if is_padded else type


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


_TRIGGERS: Final[dict[str, Callable[[Module], None]]] = {
    "data is lost at an atomic access": _drop_atomicity,
    "data is lost from a slot whose type has tail padding": _drop_tail_padding,
    "old contents survive the start of a new lifetime": _drop_lifetimes,
    "constant folding changes the bits of an x86_fp80": _hide_constants_from_x87,
}


def trigger(text: str, symptom: str, symptoms_of: Callable[[str], Container[str] | None]) -> str | None:
    """The name of the fault, if a feature explains it. `symptoms_of` gives None when it cannot tell."""
    module = parse_module(text)
    text = print_module(module)
    for name, remove in _TRIGGERS.items():
        remove(module)
        previous, text = text, print_module(module)
        if text != previous and (left := symptoms_of(text)) is not None and symptom not in left:
            return name
    return None
