"""Validity-preserving mutation of existing modules.

Hand-written tests sit next to the corner cases that someone once met, and a few small changes reach the
neighbouring ones. Every mutation keeps types, dominance and the verifier's other rules intact. It need not
keep behaviour: a mutant is a new input, not an equivalent one.
"""

from collections.abc import Callable

from difftest.ir.choices import Choices
from difftest.ir.instructions import Return
from difftest.ir.module import Function, Module
from difftest.ir.types import I32, PTR, VOID, FunctionType
from generators.mutate import arithmetic, details, retyping, splicing, structure, whole_module
from generators.mutate.subject import NotApplicable, Subject, is_open_to_change

__all__ = ["mutate"]

MUTATIONS: tuple[tuple[int, Callable[[Subject], None]], ...] = (
    (10, details.nudge_number),
    (4, details.replace_constant),
    (6, details.replace_operand),
    (4, details.shift_access),
    (3, details.change_alignment),
    (4, details.change_qualifiers),
    (6, details.toggle_flag),
    (4, details.change_opcode),
    (2, details.toggle_promise),
    (6, arithmetic.move_to_edge),
    (4, arithmetic.swap_operands),
    (6, arithmetic.change_intrinsic),
    (6, arithmetic.change_lane),
    (6, arithmetic.change_mask),
    (6, arithmetic.toggle_exact_maths),
    (9, retyping.retype_load),
    (9, retyping.retype_store),
    (6, retyping.retype_slot),
    (2, retyping.retype_gep),
    (12, retyping.substitute_type),
    (5, structure.duplicate),
    (4, structure.delete),
    (5, structure.reorder),
    (1, structure.reorder_blocks),
    (4, structure.guard),
    (6, structure.merge_operand),
    (3, structure.spill),
    (8, structure.add_access),
    (8, splicing.splice),
    (6, whole_module.change_layout),
    (1, whole_module.change_global),
    (2, whole_module.reorder_functions),
)
_COUNTS = ((4, 1), (4, 2), (3, 3), (2, 5), (1, 8))
_MOST_ATTEMPTS = 40
_MANY_FUNCTIONS = 4


def mutate(module: Module, choices: Choices, donor: Module | None = None) -> None:
    """Change `module` in place, in a few ways, around one function. `donor` is only read."""
    candidates = [function for function in module.definitions if is_open_to_change(function)]
    function = choices.pick(candidates) if candidates else _empty_function(module)
    subject = Subject(module, function, choices, donor)
    if (subject.profile.isolated or len(candidates) > _MANY_FUNCTIONS) and not choices.chance(0.03):
        whole_module.narrow(module, function)
    _apply_some(subject)
    subject.profile.finish(function, module, choices)


def _apply_some(subject: Subject) -> None:
    choices, profile = subject.choices, subject.profile
    mutations = [pair for pair in MUTATIONS if pair[1] not in profile.unfit]
    remaining = choices.weighted([pair for pair in _COUNTS if pair[1] <= profile.most_changes])
    for _ in range(_MOST_ATTEMPTS):
        mutation = choices.weighted(mutations)
        try:
            mutation(subject)
        except NotApplicable:
            continue
        choices.features[mutation.__name__.replace("_", " ")] = True
        remaining -= 1
        if not remaining:
            return


def _empty_function(module: Module) -> Function:
    """Somewhere to splice into."""
    function = module.add(Function("", FunctionType(VOID, [PTR, I32]), module.layout.program_address_space))
    function.add_block("entry").append(Return())
    return function
