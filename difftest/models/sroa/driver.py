"""The loop that takes a function to its fixed point.

Splitting an alloca makes work: its pieces may split further, and so may whatever it was copied to or from.
When no such work is left, everything that is ready is promoted at once. That may free allocas whose address
was held in a promoted one, and they start the next round.
"""

from difftest.ir.instructions import Alloca
from difftest.ir.module import Function
from difftest.models.sroa.debug.assignments import remove_redundant_records, tracks_assignments
from difftest.models.sroa.journal import Journal
from difftest.models.sroa.mem2reg import is_promotable, promote
from difftest.models.sroa.natural_geps import naturalise
from difftest.models.sroa.placement import check_placement
from difftest.models.sroa.splitting import split_alloca
from difftest.models.sroa.state import Run, State


def run_on_module(run: Run, journal: Journal) -> None:
    for function in run.module.definitions:
        allocas = [instruction for instruction in function.entry if isinstance(instruction, Alloca)]
        if allocas and "optnone" not in function.attributes.function:
            _run_on_function(run, function, allocas, journal)


def _run_on_function(run: Run, function: Function, allocas: list[Alloca], journal: Journal) -> None:
    state = State(run, function)
    for alloca in allocas:
        # A scalable alloca cannot be sliced, but it may be promotable as it is.
        if alloca.allocated_type.is_scalable and is_promotable(alloca):
            state.promotable[alloca] = None
            visit = journal.visit(function, alloca)
            visit.conclude("promoted as it is: it is scalable, and only accessed whole")
        else:
            state.worklist[alloca] = None
    while state.worklist or state.promotable:
        _run_round(state, journal)
    if run.natural_geps:
        naturalise(state)
    state.finish()
    check_placement(function, allocas, has_new_blocks=bool(state.split_off))
    if state.changed and state.records.present and tracks_assignments(run.module):
        remove_redundant_records(function)


def _run_round(state: State, journal: Journal) -> None:
    while state.worklist:
        alloca, _ = state.worklist.popitem()
        if alloca.block:
            split_alloca(state, alloca, journal.visit(state.function, alloca))
            state.delete_dead()
    # LLVM asserts if an alloca on this list has since lost the right to be there.
    if ready := [alloca for alloca in state.promotable if alloca.block and is_promotable(alloca)]:
        promote(state, ready)
    state.worklist, state.promotable, state.after_promotion = state.after_promotion, {}, {}
