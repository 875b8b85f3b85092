"""Cases of several small loops, each made of what gives a plan's values types of their own.

One construct that LLVM will not vectorise costs the whole loop, so variety goes into more loops and not into
longer ones. They have the narrowest vectors, which few iterations fill.
"""

from collections.abc import Iterator
from functools import partial

from generators.common.deck import dealt
from generators.common.machines import MACHINES
from generators.vplan import carried, memory
from generators.vplan.body import Body, Statement
from generators.vplan.builder import Loop
from generators.vplan.calls import CALL_FEATURES
from generators.vplan.expressions import FEATURES, narrowable

_FUNCTIONS = 3
SCALABLE_FAVOURED = [(weight * (3 if each.vscale_ranges else 1), each) for weight, each in MACHINES]
LEFT_OUT = (
    *("unforced", "chosen width", "outer loop vectorised", "counted early exit", "optimise for size"),
    *("annotated accesses", "aliasing", "unbounded count", "short loop"),
    *("counts from elsewhere", "counts in strides", "computed bound"),
)
"""Features that make a loop run long, or make LLVM refuse it, and that would hold for every function."""
_FOR_EACH_FUNCTION = {"early exit": 0.2, "odd counter": 0.5, "live-outs": 0.3}


def _narrowed_store(loop: Loop) -> None:
    """LLVM narrows nothing whose result goes on into more arithmetic."""
    memory.store(loop, narrowable(loop))


def _computed(feature: str, loop: Loop) -> None:
    loop.offer(loop.choices.pick((FEATURES | CALL_FEATURES)[feature][1])(loop))


_STATEMENTS: tuple[Statement, ...] = (
    *(_narrowed_store, carried.induction, carried.recurrence, lambda loop: Body(loop).branch(loop)),
    *(partial(_computed, feature) for feature in ("selects", *CALL_FEATURES)),
)


def bodies(loop: Loop) -> Iterator[list[Statement]]:
    """The statements of each function's loop. Its own features are drawn as it is asked for."""
    choices = loop.choices
    statements, reductions = dealt(choices, _STATEMENTS), dealt(choices, carried.REDUCTIONS)
    for _ in range(_FUNCTIONS):
        choices.features |= {name: choices.chance(chance) for name, chance in _FOR_EACH_FUNCTION.items()}
        yield [] if choices.features["early exit"] else [next(statements), next(statements), next(reductions)]
