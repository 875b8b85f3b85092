"""Scalar replacement of aggregates, as LLVM 22 does it.

Front ends keep every local variable in memory, in an `alloca`. SROA cuts each alloca into the pieces that the
program really uses, and then turns the pieces into SSA values. Read the phases in this order:

    driver            the loop over a function's allocas; `splitting` takes one of them through 1 to 6
    1 aggregates      whole-struct loads and stores become scalar ones (with `unfolding`)
    2 slices          which bytes each use touches; `forwarding` handles allocas that others may read
    3 partitions      where to cut (with `presplit`)
    4 partition_types a type for each piece (with `vectors` and `widening`)
    5 rewriting       accesses move to the pieces (with `rewriting_calls` and `tree_merge`)
    6 speculation     loads move through phis and selects
    7 mem2reg         the pieces become SSA values (with `phi_placement` and `phi_cleanup`)

LLVM's result depends on the order of use lists, on the order in which its parser first met each block, and on
the order of one hash table in mem2reg. The model keeps all three, so give both sides the same text.

Where LLVM asserts, the model gives valid IR. It also departs where LLVM has these faults:

- A slot in a memory intrinsic's bundle is the copy's source or the memset's target, as without assertions.
- A vector that is stored in pieces is shuffled at the last store, and not before a piece is defined.
- A select whose address is stored through itself is left alone, where LLVM uses freed memory.
- A GEP that feeds its own select, in unreachable code, is unfolded 200 times and not for ever.
- `placement` declines what would not verify: a split access to a `swifterror` slot, a load in a `catchswitch`
  block, and a new branch ahead of `llvm.localescape`. Sizes that LLVM wraps are declined too.
"""

from difftest.ir.limits import room_to_nest
from difftest.ir.module import Module
from difftest.models.sroa.driver import run_on_module
from difftest.models.sroa.journal import Journal, WrittenJournal
from difftest.models.sroa.state import Run

__all__ = ["explain_sroa", "run_sroa"]


@room_to_nest()
def run_sroa(module: Module, *, preserve_cfg: bool, natural_geps: bool = False) -> None:
    """Transform every function in place, as `sroa<preserve-cfg>` or `sroa<modify-cfg>` would."""
    run_on_module(Run(module, preserve_cfg, natural_geps), Journal())


def explain_sroa(module: Module, *, preserve_cfg: bool, natural_geps: bool = False) -> str:
    """`run_sroa`, returning an account of what became of each alloca as lines of IR comments."""
    journal = WrittenJournal(module.layout)
    run_on_module(Run(module, preserve_cfg, natural_geps), journal)
    return journal.text()
