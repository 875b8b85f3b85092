"""Loops that end soon: counted ones over arrays, and ones whose counter wraps, shifts or loses bits."""

from __future__ import annotations

from collections.abc import Callable

from difftest.ir.types import I1, I8, I16, I32, I64, FloatType, IntType, Type
from generators.opt import control
from generators.opt.arrays import MOST_TRIPS, Arrays
from generators.opt.evaluation import constant, convert, expression, flags
from generators.opt.function import Function, Statement, Value
from generators.opt.lanes import combine
from generators.opt.shuffles import REDUCTIONS
from generators.opt.trees import VARIABLES

_OPPOSITES = {"ne": "eq", "ult": "uge", "ule": "ugt", "ugt": "ule", "slt": "sge", "sle": "sgt", "sgt": "sle"}


class Loop:
    """The header's phis, the ways out, and the values that leave by them."""

    def __init__(self, function: Function) -> None:
        self.function, self.choices = function, function.choices
        self.exit = function.fresh("exit")
        self.results: list[Value] = []
        self.at_latch: list[Callable[[], object]] = []
        self._phis: list[tuple[object, str, str, str]] = []
        self._early: list[tuple[str, set[Value]]] = []
        self._carried: list[Value] = []

    def enter(self) -> None:
        function = self.function
        self._before = function.block.label
        function.jump_to(function.fresh("loop"))
        self._header = function.block

    def phi(self, start: Value, advance: Callable[[Value], Value]) -> Value:
        """`advance` writes the next value, in the latch."""
        phi = Value(start.type, self.function.fresh("%carried"))
        self._carried.append(phi)
        self.at_latch.append(lambda: self.carry(phi, start, advance(phi)))
        return phi

    def carry(self, phi: Value, start: Value, following: Value) -> None:
        self.function.unread.pop(following, None)
        self._phis.append((phi.type, phi.text, start.text, following.text))

    def start_value(self, type: Type) -> Value:
        function = self.function
        return (
            function.input((self.choices.below(VARIABLES), type))
            if self.choices.chance(0.5)
            else constant(function, type)
        )

    def leave_unless(self, test: Value) -> None:
        function = self.function
        self._early.append((function.block.label, {*self._carried, *function.variables.values()}))
        onwards = function.fresh("stay")
        function.emit(f"br {test}, label %{onwards}, label %{self.exit}")
        function.start(onwards)

    def close(self, stays: Callable[[], tuple[str, Value, Value] | None], hints: str = "") -> list[Value]:
        """`stays` gives the comparison that sends the loop round again. Returns the final results."""
        function, header = self.function, self._header.label
        for step in self.at_latch:
            step()
        comparison = stays()
        function.keep_unread()
        if comparison:
            predicate, left, right = comparison
            targets = [header, self.exit]
            if self.choices.chance(0.5):
                predicate, targets = _OPPOSITES[predicate], targets[::-1]
            test = function.define(I1, f"icmp {flags(function, 'icmp')}{predicate} {left}, {right.text}")
            function.emit(f"br {test}, label %{targets[0]}, label %{targets[1]}{hints}")
        else:
            function.emit(f"br label %{header}{hints}")
        function.close_loop(self._header, self._before, self._phis)
        last = [[function.incoming(result.text)] if comparison else [] for result in self.results]
        function.start(self.exit)
        return [self._leaving(result, edges) for result, edges in zip(self.results, last, strict=True)]

    def _leaving(self, result: Value, edges: list[str]) -> Value:
        for block, visible in self._early:
            edges.append(
                f"[ {(result if result in visible else self.start_value(result.type)).text}, %{block} ]"
            )
        return self.function.define(result.type, f"phi {result.type} {', '.join(edges)}")

    def induction(self, function: Function) -> None:
        type = self.choices.pick(function.integers)
        step, opcode = self.start_value(type), self.choices.pick(("add", "add", "add", "sub"))
        phi = self.phi(
            self.start_value(type), lambda phi: self._maybe_result(combine(function, opcode, phi, step))
        )
        function.set(convert(function, self._maybe_result(phi), function.integer))

    def recurrence(self, function: Function) -> None:
        """The value that something had an iteration ago, or two."""
        type = function.some_type()
        phi = self.phi(self.start_value(type), lambda _: function.fetch((0, type)))
        if self.choices.chance(0.3):
            earlier = phi
            phi = self.phi(self.start_value(type), lambda _: earlier)
        function.set(self._maybe_result(phi))

    def feedback(self, function: Function) -> None:
        """Any expression of its own last value."""
        type = function.integer

        def advance(phi: Value) -> Value:
            function.variables[0, type] = phi
            return self._result(expression(function, type))

        function.set(self.phi(self.start_value(type), advance))

    def reduction(self, function: Function) -> None:
        choices, type = self.choices, function.some_type()
        names = (
            ("fadd", "maxnum", "minnum", "maximum")
            if isinstance(type, FloatType)
            else ("add", "sub", *REDUCTIONS)
        )
        name, form = (
            choices.pick(names),
            choices.weighted(((5, "fold"), (2, "guarded"), (2, "last"), (1, "twice"))),
        )

        def advance(phi: Value) -> Value:
            if form == "last":
                found = self.start_value(type) if choices.chance(0.6) else function.fetch((0, type))
                arms = choices.shuffled([found, phi])
                return self._result(
                    function.define(type, f"select {expression(function, I1, 0)}, {arms[0]}, {arms[1]}")
                )
            total = phi
            for _ in range(1 + (form == "twice")):
                term = expression(function, type) if choices.chance(0.5) else function.read((0, type))
                total = combine(function, name, total, term)
            if form == "guarded":
                total = function.define(type, f"select {expression(function, I1, 0)}, {total}, {phi}")
            return self._result(total)

        self.phi(self.start_value(type), advance)

    def early_exit(self, function: Function) -> None:
        self.leave_unless(control.condition(function))

    def live_out(self, function: Function) -> None:
        self._result(function.read((self.choices.below(VARIABLES), function.some_type())))

    def _result(self, value: Value) -> Value:
        self.results.append(value)
        return value

    def _maybe_result(self, value: Value) -> Value:
        return self._result(value) if self.choices.chance(0.3) else value


def _trip_count(function: Function, type: Type) -> Value:
    choices = function.choices
    if choices.chance(0.4):
        return Value(type, str(choices.pick((17, 16, 8, 7, 4, 3, 2, 1, 11, 19, 32, 33))))
    number = function.parameter(type, "noundef")
    limited = function.define(type, choices.pick((f"and {number}, 31", f"urem {number}, {MOST_TRIPS - 5}")))
    return function.define(type, f"add {choices.pick(('nuw nsw ', ''))}{limited}, {choices.between(1, 3)}")


def counted(function: Function, hints: str = "") -> None:
    """A loop over arrays. With `hints` for the vectorizer, it keeps to what that can handle."""
    choices, loop = function.choices, Loop(function)
    type = choices.pick((I64, I64, I64, I32, I32, I16, I8))
    count, counter = _trip_count(function, type), Value(type, function.fresh("%i"))
    searches = choices.chance(0.1 if hints else 0.25)
    arrays = Arrays(function, counter, speculable=searches or choices.chance(0.2))
    outer = function.fetch, function.keep, function.statements
    anywhere: list[tuple[int, Statement]] = [(4, control.compute), (2, control.branch)]
    if not (searches and hints):
        anywhere += [(8, arrays.store), (2, arrays.map_row)]
    if not hints and function.depth < 2:
        anywhere += [(1, counted), (1, control.call_out), (1, control.switch)]
        bound = _trip_count(function, type)
        anywhere += [(5, lambda _: _within(function, counter, bound, arrays.store))]
    once: list[tuple[int, Statement]] = [(3, loop.induction), (2, loop.live_out)]
    once += (
        []
        if searches and hints
        else [(4, loop.reduction), (2, loop.recurrence), (2 * (not hints), loop.feedback)]
    )
    function.unit = 1
    loop.enter()
    with function.scope():
        function.variables = {key: it for key, it in function.variables.items() if choices.chance(0.3)}
        function.fetch, function.statements = arrays.fetch, anywhere
        function.keep = loop.results.append if searches and hints else arrays.keep
        function.depth += 1
        for _ in range(choices.between(1, 4)):
            choices.weighted([*anywhere[: 1 if searches and hints else None], *once])(function)
        if searches:
            loop.early_exit(function)
        function.depth -= 1
        results = loop.close(lambda: _count(loop, counter, count), hints)
    function.fetch, function.keep, function.statements = outer
    for result in results:
        function.set(result)


def _within(function: Function, counter: Value, bound: Value, statement: Statement) -> None:
    """A statement for only some of the counter's values, by which a loop may be split or peeled."""
    choices, (inside, outside, join) = function.choices, map(function.fresh, ("inside", "outside", "join"))
    predicate = choices.pick(("slt", "slt", "ult", "ult", "sle", "sgt", "uge", "eq"))
    if choices.chance(0.3):
        counter = combine(function, "add", counter, Value(counter.type, str(choices.between(-2, 2))))
    test = function.define(I1, f"icmp {predicate} {counter}, {bound.text}")
    likely = function.node('!{!"branch_weights", i32 99, i32 1}')
    function.emit(f"br {test}, label %{inside}, label %{outside}, !prof {likely}")
    for label in (inside, outside):
        function.start(label)
        with function.scope():
            if label is inside or choices.chance(0.4):
                statement(function)
            function.keep_unread()
        function.emit(f"br label %{join}")
    function.start(join)


def _count(loop: Loop, counter: Value, count: Value) -> tuple[str, Value, Value]:
    function, choices, type = loop.function, loop.choices, counter.type
    promise = choices.pick(("nuw nsw ", "nuw nsw ", "nsw ", "nuw ", ""))
    if choices.chance(0.12):
        following = function.define(type, f"add {promise.replace('nuw ', '')}{counter}, -1")
        start, predicate, bound = count, choices.pick(("ne", "sgt", "ugt")), Value(type, "0")
    else:
        step = choices.pick((1, 1, 1, 1, 1, 2, 3))
        following = function.define(type, f"add {promise}{counter}, {step}")
        start, bound = Value(type, choices.pick("00001")), count
        predicate = choices.pick(
            ("ult", "slt", "ule", "sle") + ("ne",) * 4 * (step == 1 and start.text == "0")
        )
    loop.carry(counter, start, following)
    if choices.chance(0.25):
        loop.results.append(choices.pick((counter, following)))
    tested = counter if choices.chance(0.15) else following
    if type is not I64 and choices.chance(0.3):
        tested, bound = (function.define(I64, f"zext {each} to i64") for each in (tested, bound))
    return predicate, tested, bound


def wandering(function: Function) -> None:
    """Its counter starts and ends anywhere, so its trip count is what scalar evolution must work out."""
    choices, loop = function.choices, Loop(function)
    is_stepping = choices.chance(0.75)
    type = (
        choices.pick((I8, IntType(6), IntType(4), IntType(5)))
        if is_stepping
        else choices.pick((I32, I8, I64))
    )
    start, counter = loop.start_value(type), Value(type, function.fresh("%i"))
    if is_stepping:
        step = choices.pick((1, -1, 1, -1, 3, -3, 2, 4, -2))
        rising = ("ult", "slt", "slt", "ule", "sle") if step > 0 else ("ugt", "sgt")
        predicate, bound = choices.pick(rising + ("ne",) * (step % 2)), loop.start_value(type)
    else:
        predicate, bound = choices.pick(("ne", "ne", "ugt")), Value(type, "0")
    statements: list[tuple[int, Statement]] = [(4, loop.induction), (3, loop.feedback), (2, loop.reduction)]
    statements += [(2, loop.early_exit), (2, loop.live_out), (8, lambda function: function.run(1, 1))]
    loop.enter()
    is_tested_first = choices.chance(0.3)
    with function.scope():
        if is_tested_first:
            loop.results.append(counter)
            loop.leave_unless(function.define(I1, f"icmp {predicate} {counter}, {bound.text}"))
        function.variables[0, type] = counter
        function.variables[0, function.integer] = convert(function, counter, function.integer)
        function.depth += 1
        for _ in range(choices.between(1, 3)):
            choices.weighted(statements)(function)
        function.depth -= 1

        def advance() -> tuple[str, Value, Value] | None:
            if is_stepping:
                following = combine(function, "add", counter, Value(type, str(step)))
            elif choices.chance(0.3):
                following = function.define(
                    type, f"and {function.define(type, f'add {counter}, -1')}, {counter.text}"
                )
            else:
                following = combine(function, choices.pick(("lshr", "shl")), counter, Value(type, "1"))
            loop.carry(counter, start, following)
            loop.results += [following] * choices.chance(0.4)
            return (
                None if is_tested_first else (predicate, counter if choices.chance(0.3) else following, bound)
            )

        results = loop.close(advance)
    for result in results:
        function.set(result)
