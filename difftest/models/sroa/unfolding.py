"""Moving a GEP to the other side of a select or phi, so that its offset becomes a constant.

gep (select c, p, q), 4      becomes      select c, (gep p, 4), (gep q, 4)
gep p, (phi [0, a], [4, b])  becomes      phi [(gep p, 0), a], [(gep p, 4), b]
"""

from difftest.ir.constants import ConstantInt
from difftest.ir.instructions import Alloca, Cast, GetElementPtr, Instruction, Phi, Select
from difftest.ir.module import BasicBlock
from difftest.ir.types import I1
from difftest.ir.values import Value
from difftest.models.sroa.emit import Emitter
from difftest.models.sroa.state import State


def unfold(state: State, gep: GetElementPtr) -> Instruction | None:
    """Replace the GEP if exactly one of its operands is such a choice, and return the new select or phi."""
    choice = pointer = gep.operands[0]
    for index in gep.operands[1:]:
        if not isinstance(index, ConstantInt):
            if choice is not pointer:
                return None
            choice = index
    if isinstance(choice, Phi):
        unfolded = _unfold_phi(state, gep, choice)
    elif choice is not pointer and isinstance(pointer, Select):
        return None
    else:
        unfolded = _unfold_select(state, gep, choice)
    if unfolded:
        gep.replace_all_uses_with(unfolded)
        state.erase(gep)
    return unfolded


def _specialised(emit: Emitter, gep: GetElementPtr, choice: Value, chosen: Value, name: str) -> Value:
    pointer, *indices = [chosen if operand is choice else operand for operand in gep.operands]
    return emit.gep(gep.source_type, pointer, indices, gep.flags, f"{name}.sroa.gep")


def _unfold_select(state: State, gep: GetElementPtr, choice: Value) -> Instruction | None:
    if isinstance(choice, Select):
        condition, *arms = choice.operands
    elif isinstance(choice, Cast) and choice.opcode == "zext" and choice.value.type is I1:
        condition, arms = choice.value, [ConstantInt(choice.type, 1), ConstantInt(choice.type, 0)]
    else:
        return None
    if choice is not gep.pointer and not all(isinstance(arm, ConstantInt) for arm in arms):
        return None
    emit = Emitter(state, gep)
    if_true, if_false = (_specialised(emit, gep, choice, arm, arm.name) for arm in arms)
    like = choice if isinstance(choice, Select) else None
    return emit.select(condition, if_true, if_false, f"{choice.name}.sroa.sel", like)


def _exists_on_entry(value: Value) -> bool:
    if isinstance(value, Alloca):
        in_entry = value.block is value.function.entry
        return in_entry and isinstance(value.count, ConstantInt) and "inalloca" not in value.keywords
    return not isinstance(value, Instruction)


def _unfold_phi(state: State, gep: GetElementPtr, choice: Phi) -> Instruction | None:
    """The new GEPs go in the entry block, so all that they use must exist there."""
    if choice is gep.pointer:
        possible = all(map(_exists_on_entry, choice.operands))
    else:
        possible = _exists_on_entry(gep.pointer) and all(
            isinstance(index, ConstantInt) for index in choice.operands
        )
    if not possible:
        return None
    phi = Emitter(state, choice).add(Phi(gep.type), f"{choice.name}.sroa.phi")
    emit = Emitter(state, state.function.entry.terminator)
    pointers: dict[BasicBlock, Value] = {}
    for value, block in choice.incoming:
        if block not in pointers:
            pointers[block] = _specialised(emit, gep, choice, value, choice.name)
        phi.add_incoming(pointers[block], block)
    return phi
