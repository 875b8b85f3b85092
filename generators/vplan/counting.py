"""How a loop counts its iterations.

LLVM must be able to work out the trip count, but it need not be written down anywhere: the vectorizer expands
an expression for it, and counts from zero with a counter of its own.
"""

from collections.abc import Callable

from generators.vplan.builder import Loop, Value, bits

Test = Callable[[], Value]
"""Writes the end of an iteration, and gives the condition on which it was the last."""

# These let LLVM drop the vector loop's back edge, or its remainder.
_SHORT_TRIP_COUNTS = (33, 32, 17, 16, 16, 8, 8, 7, 4)
_FEWEST = 8
"""Iterations, for a vector loop so narrow that they take it round twice."""
_BOUNDS = ("or {}, 1", "and {}, -4", "lshr {}, 1", "udiv {}, 2", "shl nuw {}, 1", "add {}, -1")


def choose_counting(loop: Loop) -> Test:
    """Settle the loop's counter. Call it in the preheader."""
    choices, type = loop.choices, loop.machine.index_type
    if loop.speculable or loop.in_lockstep:
        return _upwards(loop, Value(type, "0"), _trip_count(loop, type), "1")
    if choices.feature("odd counter", 0.2):
        type = choices.pick(("i32", "i32", "i32", "i16", "i8", "i64", "i128", "i33"))
    bound = (
        _variable_bound(loop, type) if not loop.is_short and choices.chance(0.6) else _trip_count(loop, type)
    )
    if choices.feature("counts down", 0.08):
        return _downwards(loop, bound)
    if choices.feature("counts by pointer", 0.08):
        return _by_pointer(loop, bound)
    start, step = Value(type, "0"), "1"
    if choices.feature("counts from elsewhere", 0.15):
        is_free = not loop.trip_count and choices.chance(0.7)
        start = loop.small(type, 7) if is_free else Value(type, choices.pick(("1", "1", "2")))
    if choices.feature("counts in strides", 0.06):
        step = loop.small(type, 1, least=1).name if choices.chance(0.2) else choices.pick(("2", "3", "4"))
    return _upwards(loop, start, bound, step)


def _trip_count(loop: Loop, type: str) -> Value:
    enough = _enough(loop)
    twice = () if enough == _FEWEST else (2 * enough - 1, 2 * enough)
    counts = _SHORT_TRIP_COUNTS if loop.is_short else (enough, enough + 1, enough + 3, *twice)
    loop.trip_count = min(loop.choices.pick(counts), 2 ** (bits(type) - 1) - 2)
    return Value(type, str(loop.trip_count))


def _enough(loop: Loop) -> int:
    """A power of two, of iterations that fill the vector loop once. Every one more costs time to run."""
    if loop.in_lockstep:  # it is the outer loop that is vectorised
        return 2
    hints = dict(loop.hints)
    lanes = hints.get("vectorize.width", 16) * (2 if "vectorize.scalable.enable" in hints else 1)
    losses = (("counts from elsewhere", 0.15), ("counts in strides", 0.06), ("computed bound", 0.35))
    lanes *= hints.get("interleave.count", 2)
    if any(loop.choices.feature(*loss) for loss in losses):
        return min(max(2 * lanes, 16), 128)
    # Unless it is told to, LLVM vectorises no loop of under 16 iterations.
    return _FEWEST if lanes <= _FEWEST // 2 and "vectorize.enable" in hints else min(max(lanes, 16), 128)


def _count(loop: Loop, type: str) -> Value:
    """Mostly LLVM can tell that it is not huge, but never whether it is enough for a vector."""
    if loop.choices.feature("unbounded count", 0.15):
        return loop.parameter(type, "noundef")
    enough = min(_enough(loop), 32) if type == "i8" else _enough(loop)
    if enough == _FEWEST:
        return loop.small(type, 3, least=enough - 1)
    return loop.small(type, enough - 1, least=enough - loop.choices.pick((1, 4, 4)))


def _variable_bound(loop: Loop, type: str) -> Value:
    choices = loop.choices
    if not choices.feature("computed bound", 0.35):
        return _count(loop, type)
    if loop.machine.vscale_ranges and choices.chance(0.3):
        vscale = loop.define(type, loop.call(type, f"llvm.vscale.{type}"))
        return loop.define(type, f"shl nuw nsw {vscale}, {choices.between(3, 5)}")
    bound = _count(loop, choices.pick(("i32", "i64", "i8")))
    with loop.careful():
        bound = loop.convert(bound, type)
    if choices.chance(0.3):
        limit = _count(loop, type) if choices.chance(0.5) else Value(type, "64")
        return loop.define(
            type, loop.call(type, f"llvm.{choices.pick(('umin', 'smax'))}.{type}", bound, limit)
        )
    return loop.define(type, choices.pick(_BOUNDS).format(bound)) if choices.chance(0.6) else bound


def _counter(loop: Loop, start: Value, step: str, flags: str) -> Callable[[], Value]:
    """Make the loop's counter, and give what writes its next value."""
    loop.counter, following = loop.header_phi(start, "i")
    counter = loop.counter
    if loop.choices.chance(0.3):
        loop.offer(counter)

    def advance() -> Value:
        loop.visible += [
            counter,
            counted := loop.define(start.type, f"add {flags}{counter}, {step}", following),
        ]
        return counted

    return advance


def _upwards(loop: Loop, start: Value, bound: Value, step: str) -> Test:
    choices = loop.choices
    may_wrap = step == "1" and choices.chance(0.3)
    advance = _counter(loop, start, step, choices.pick(("nsw ", "nuw ", "")) if may_wrap else "nuw nsw ")

    def test() -> Value:
        counted = advance()
        if not loop.in_lockstep and choices.chance(0.1):
            counted = loop.counter
        predicate = choices.pick(("sge", "uge", "sgt") + ("eq",) * (4 if step == "1" else 0))
        return loop.define("i1", f"icmp {predicate} {counted}, {bound.name}")

    return test


def _downwards(loop: Loop, start: Value) -> Test:
    advance = _counter(loop, start, "-1", loop.choices.pick(("nsw ", "")))
    return lambda: loop.define("i1", f"icmp {loop.choices.pick(('eq', 'sle', 'slt'))} {advance()}, 0")


def _by_pointer(loop: Loop, count: Value) -> Test:
    """`for (p = begin; p != end; ++p)`."""
    choices, begin = loop.choices, loop.parameter("ptr")
    type = choices.pick(("i8", "i32", "[3 x i32]"))
    end = loop.define("ptr", f"getelementptr {type}, {begin}, {count}")
    advance = _counter(loop, Value(count.type, "0"), "1", "nsw ")
    pointer, following = loop.header_phi(begin, "p")

    def test() -> Value:
        advance()
        loop.visible += [
            pointer,
            moved := loop.define("ptr", f"getelementptr inbounds {type}, {pointer}, i32 1", following),
        ]
        return loop.define("i1", f"icmp {choices.pick(('eq', 'uge'))} {moved}, {end.name}")

    return test
