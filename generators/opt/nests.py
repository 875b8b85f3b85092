"""Short loops over grids, within and after each other: what is interchanged, flattened, fused and jammed."""

from difftest.ir.types import I64, PTR, ArrayType
from generators.opt import memory
from generators.opt.evaluation import constant, convert, expression
from generators.opt.function import Function, Value, Variable
from generators.opt.lanes import combine
from generators.opt.loops import Loop

_Shape = tuple["_Shape", ...]
"""A loop, by the loops in it."""
_SHAPES: tuple[_Shape, ...] = ((((),),), (((),),), (((),),), ((), ()), ((), ()), (((), ()),), ((((),),),))
_SIDE = 8
_HINTS = ('unroll_and_jam.count", i32 2', 'distribute.enable", i1 true')


class Nest:
    def __init__(self, function: Function) -> None:
        self._function, self._choices = function, function.choices
        self._grids = [function.parameter(PTR, "noalias") for _ in range(self._choices.between(1, 2))]
        self._bounds = [self._bound() for _ in range(3)]
        """By depth, so that loops in a row go round equally often."""
        self._counters: list[Value] = []
        self._is_flat = self._choices.chance(0.25)

    def write(self) -> None:
        function, choices = self._function, self._choices
        function.fetch, function.keep, function.unit = self._fetch, lambda _: None, 1
        total = constant(function, function.integer) if choices.chance(0.35) else None
        for shape in choices.pick(_SHAPES):
            total = self._loop(shape, total)
        function.unread = dict.fromkeys(filter(None, [total]))

    def _bound(self) -> Value:
        function = self._function
        if self._choices.chance(0.7):
            return Value(I64, str(self._choices.between(2, 4)))
        limited = function.define(I64, f"and {function.parameter(I64, 'noundef')}, 3")
        return function.define(I64, f"add nuw nsw {limited}, 1")

    def _loop(self, shape: _Shape, start: Value | None) -> Value | None:
        """A total runs through all of the loops, if it has a start."""
        function, choices, loop = self._function, self._choices, Loop(self._function)
        counter, bound = Value(I64, function.fresh("%i")), self._bounds[len(self._counters)]
        total = phi = start and Value(start.type, function.fresh("%total"))
        self._counters.append(counter)
        loop.enter()
        for _ in range(choices.between(1, 2) if not shape else choices.chance(0.15)):
            function.variables = {}
            value = expression(function, function.integer, 0)
            if total and choices.chance(0.6):
                total = combine(function, choices.pick(("add", "add", "mul", "sub", "xor")), total, value)
            else:
                memory.write(function, value, self._address())
        for inner in shape:
            total = self._loop(inner, total)
        self._counters.pop()

        def advance() -> tuple[str, Value, Value]:
            following = function.define(I64, f"add nuw nsw {counter}, 1")
            loop.carry(counter, Value(I64, "0"), following)
            return choices.pick(("ne", "ne", "ult", "slt")), following, bound

        if start and phi and total:
            loop.carry(phi, start, total)
            loop.results.append(total)
        hints = ", ".join(f'!{{!"llvm.loop.{hint}}}' for hint in _HINTS)
        return next(
            iter(loop.close(advance, f", !llvm.loop {function.node(f'distinct !{{SELF, {hints}}}')}")), None
        )

    def _fetch(self, variable: Variable) -> Value:
        function, choices = self._function, self._choices
        if choices.chance(0.15):
            return function.input(variable)
        is_counter = choices.chance(0.1) and not self._is_flat
        value = (
            choices.pick(self._counters)
            if is_counter
            else memory.read(function, function.integer, self._address())
        )
        return convert(function, value, variable[1])

    def _address(self) -> Value:
        function, choices = self._function, self._choices
        grid, counters = choices.pick(self._grids), self._counters
        row, column = counters[max(len(counters) - 2, 0)], counters[-1]
        if self._is_flat:
            start = function.define(I64, f"mul nuw nsw {row}, {self._bounds[len(counters) - 1].text}")
            index = function.define(I64, f"add nuw nsw {start}, {column.text}")
            return memory.offset(function, grid, index, function.integer)
        indices = ", ".join(str(self._near(each)) for each in choices.shuffled([row, column]))
        return function.define(
            PTR, f"getelementptr inbounds {ArrayType(function.integer, _SIDE)}, {grid}, {indices}"
        )

    def _near(self, counter: Value) -> Value:
        function, distance = self._function, self._choices.between(1, 2)
        match self._choices.below(10):
            case 0:
                return Value(I64, str(distance))
            case 1:
                return function.define(I64, f"sub nuw nsw i64 {distance + 3}, {counter.text}")
            case 2 | 3 | 4:
                return function.define(I64, f"add nuw nsw {counter}, {distance}")
        return counter
