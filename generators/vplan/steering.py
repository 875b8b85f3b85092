"""The ways in which the vectorizer is steered: hints in a loop's metadata, and command-line options."""

from difftest.ir.choices import Choices
from generators.common.machines import Machine

Hint = tuple[str, bool | int]
"""A name, less its prefix `llvm.loop.`, and a value."""

VECTOR_EPILOGUE = "-epilogue-vectorization-force-VF=2"
WIDEST_VECTORS = "-vectorizer-maximize-bandwidth"

_TAIL_FOLDING = "-prefer-predicate-over-epilogue"
_TAIL_FOLDING_STYLES = (
    "data",
    "data-without-lane-mask",
    "data-and-control",
    "data-and-control-without-rt-check",
    "data-with-evl",
)
_CHANCES = {
    "-prefer-inloop-reductions": 0.2,
    "-force-ordered-reductions": 0.1,
    "-enable-interleaved-mem-accesses": 0.1,
    "-enable-masked-interleaved-mem-accesses": 0.1,
    WIDEST_VECTORS: 0.08,
    "-prefer-predicated-reduction-select": 0.04,
    "-force-widen-divrem-via-safe-divisor": 0.04,
    "-force-widen-divrem-via-safe-divisor=false": 0.03,
    VECTOR_EPILOGUE: 0.1,
    "-epilogue-vectorization-force-VF=4": 0.03,
    "-epilogue-vectorization-minimum-VF=2": 0.06,
    "-force-target-instruction-cost=1": 0.04,
    "-vectorizer-consider-reg-pressure": 0.03,
    "-vectorizer-min-trip-count=0": 0.03,
    "-force-vector-interleave=3": 0.08,  # a hint must be a power of two
    "-vectorize-num-stores-pred=8": 0.05,
    "-enable-mem-access-versioning=false": 0.02,
    "-pass-remarks-analysis=loop-vectorize": 0.1,
}


def choose_hints(choices: Choices, machine: Machine, *, is_short: bool = False) -> list[Hint]:
    hints: list[Hint] = []
    # Left wholly to its cost model, LLVM declines most random loops, so that stays the rare case.
    if not choices.feature("unforced", 0.03):
        hints.append(("vectorize.enable", True))
    if choices.features.get("crowded"):  # The narrowest vectors, so that few iterations fill them.
        hints += [("vectorize.width", 2), ("interleave.count", 1 + choices.chance(0.15))]
        return hints + [("vectorize.scalable.enable", True)] * bool(
            machine.vscale_ranges and choices.chance(0.85)
        )
    copies = choices.pick((0, 0, 1, 1, 1, 2, 2, 2, 4))  # 0 leaves the choice to LLVM
    if not choices.feature("chosen width", 0.1 if machine.needs_width or is_short else 0.36):
        width = choices.weighted(((10, 4), (8, 2), (5, 8), (3, 16), (2, 1), (1, 32)))
        hints.append(("vectorize.width", width))
        if width == 1:  # the loop is only interleaved, by a plan in which every value is a scalar
            copies = max(copies, 2)
        if machine.vscale_ranges and choices.chance(0.7 if width > 1 else 0.2):
            hints.append(("vectorize.scalable.enable", True))
    if copies:
        hints.append(("interleave.count", copies))
    # LLVM emits no vector loop that could never run, and a short one can only if its tail is folded.
    if choices.chance(0.7 if is_short else 0.08):
        hints.append(("vectorize.predicate.enable", True))
    return hints


def choose_options(choices: Choices, machine: Machine) -> list[str]:
    rate = 0.3 if choices.features.get("crowded") else 1  # Many of them switch something off.
    options = [option for option, chance in _CHANCES.items() if choices.chance(chance * rate)]
    options += [option for option in machine.options if choices.chance(0.2 * rate)]
    if choices.feature("tail folding", 0.2):
        fallback = "dont-vectorize" if choices.chance(0.1) else "else-scalar-epilogue"
        options.append(f"{_TAIL_FOLDING}=predicate-{fallback}")
        if choices.chance(0.3 * rate):
            options.append(f"-force-tail-folding-style={choices.pick(_TAIL_FOLDING_STYLES)}")
    return [*options, *machine.required_options]


def without_repeats(options: list[str]) -> tuple[str, ...]:
    """The last value given for each option."""
    return tuple({option.partition("=")[0]: option for option in options}.values())
