"""Assignments, branches and switches: facts that hold on some paths, and work that paths have in common."""

from collections.abc import Callable, Sequence

from difftest.ir.types import I1, PTR, VOID, IntType, Type
from generators.opt import constants, memory
from generators.opt.echoes import echoed
from generators.opt.evaluation import Evaluation, constant, expression, flags
from generators.opt.function import Function, Value
from generators.opt.trees import VARIABLES, Sort

_DEEPEST = 3


def compute(function: Function) -> None:
    function.set(expression(function, function.some_type()))


def recompute(function: Function) -> None:
    """Twice the same, or nearly: one may replace the other only with the flags that both have."""
    type, first = function.some_type(), Evaluation(function)
    tree = function.grammar.tree(Sort.of(type))
    function.unread[first.of(tree, type)] = None
    if function.choices.chance(0.4) and function.depth < _DEEPEST:
        with function.scope():
            function.run(1, 1)
            function.keep_unread()
    function.set(Evaluation(function, like=first).of(tree, type))


def condition(function: Function) -> Value:
    choices = function.choices
    if choices.chance(0.15):
        return function.read((choices.below(VARIABLES), I1))
    if function.tests and choices.chance(0.4):
        return Evaluation(function, drift=0.4).of(choices.pick(function.tests), I1)
    function.tests.append(function.grammar.tree(Sort.CONDITION, 0.1))
    return Evaluation(function).of(function.tests[-1], I1)


def decide(function: Function) -> None:
    """A condition as a value, which the branches on the way here may settle."""
    function.set(condition(function))


def assume(function: Function) -> None:
    function.emit(f"call {function.call(VOID, 'llvm.assume', [], condition(function))}")


def call_out(function: Function) -> None:
    """It may not return, so nothing undefined may move above it."""
    value = function.read((function.choices.below(VARIABLES), function.some_type()))
    function.emit(f"call {function.call(VOID, 'sink', [value.type], value)}")


class Join:
    """Paths that meet in phis. The values that they bring are often computed alike."""

    def __init__(self, function: Function, *, constant_rate: float = 0.2) -> None:
        choices = function.choices
        self._function, self.label = function, function.fresh("join")
        types = [self._type() for _ in range(choices.pick((1, 1, 2)))]
        self._phis = [(type, self._maker(type, constant_rate), list[str]()) for type in types]

    def _type(self) -> Type:
        function = self._function
        if function.objects and function.choices.chance(0.3):
            return PTR
        return I1 if function.choices.chance(0.15) else function.some_type()

    def _maker(self, type: Type, constant_rate: float) -> Callable[[], Value]:
        function, choices = self._function, self._function.choices
        if type is PTR:
            return lambda: memory.derived_pointer(function)
        tree, model = function.grammar.tree(Sort.of(type), 0.1), Evaluation(function)
        loads = bool(function.objects) and type is not I1 and choices.chance(0.4)

        def make() -> Value:
            if choices.feature("undef", 0.1) and choices.chance(0.3):
                return Value(type, choices.pick(("undef", "undef", "poison")))
            if choices.chance(constant_rate):
                return constant(function, type)
            if choices.chance(0.2):
                return function.read((choices.below(VARIABLES), type))
            if loads:
                return memory.read(function, type, memory.address(function))
            if choices.chance(0.3):
                return expression(function, type)
            return Evaluation(function, 0.1, like=model if choices.chance(0.6) else None).of(tree, type)

        return make

    def arrive(self, edges: int = 1) -> None:
        """Call it just before the terminator that leads here."""
        for _, make, incoming in self._phis:
            value = make()
            self._function.unread.pop(value, None)
            incoming += [self._function.incoming(value.text)] * edges

    def arm(self, label: str, statements: int) -> None:
        function = self._function
        function.start(label)
        with function.scope():
            function.run(0, statements if function.depth < _DEEPEST else 0)
            self.arrive()
            function.keep_unread()
        function.emit(f"br label %{self.label}")

    def enter(self) -> None:
        function = self._function
        function.start(self.label)
        for type, _, incoming in self._phis:
            function.set(
                function.define(type, f"phi {flags(function, 'phi', type)}{type} {', '.join(incoming)}")
            )


def branch(function: Function) -> None:
    choices, join, test = function.choices, Join(function), condition(function)
    arms = [function.fresh("arm") for _ in range(choices.between(1, 2))]
    if len(arms) == 1:
        join.arrive()
    first, second = choices.shuffled([*arms, join.label][:2])
    function.emit(f"br {test}, label %{first}, label %{second}")
    for arm in arms:
        join.arm(arm, 2)
    join.enter()


def twin_arms(function: Function) -> None:
    """Both ways do nearly the same."""
    test, labels = condition(function), [function.fresh(stem) for stem in ("arm", "arm", "join")]
    function.emit(f"br {test}, label %{labels[0]}, label %{labels[1]}")
    type, incoming = function.some_type(), []

    def arm() -> None:
        with function.scope():
            function.run(0, 2 * (function.depth < _DEEPEST))
            value = expression(function, type)
            function.unread.pop(value, None)
            function.keep_unread()
            incoming.append(function.incoming(value.text))

    write = echoed(function, arm)
    for label in labels[:2]:
        function.start(label)
        write()
        function.emit(f"br label %{labels[2]}")
    function.start(labels[2])
    function.set(function.define(type, f"phi {type} {', '.join(incoming)}"))


def guards(function: Function) -> None:
    """Tests in a row, each of which may skip the rest, so that the last block knows them all."""
    choices, join = function.choices, Join(function, constant_rate=0.6)
    with function.scope():
        for remaining in reversed(range(choices.between(1, 3))):
            test, onwards = condition(function), function.fresh("passed")
            join.arrive()
            function.keep_unread()
            first, second = choices.shuffled([onwards, join.label])
            function.emit(f"br {test}, label %{first}, label %{second}")
            if remaining:
                function.start(onwards)
        join.arm(onwards, 2)
    join.enter()


def switch(function: Function) -> None:
    """Mostly a choice among constants, which may become a table, a select or arithmetic."""
    choices, type = function.choices, function.integer
    assert isinstance(type, IntType)
    value = expression(function, type, 0) if choices.chance(0.5) else function.read((0, type))
    first, step = (
        choices.pick((0, 0, 1, constants.interesting(choices, type.bits))),
        choices.pick((1, 1, 2, 4)),
    )
    numbers = (first + step * index for index in range(choices.between(2, 6)) if not choices.chance(0.15))
    keys = dict.fromkeys(constants.signed(number, type.bits) for number in numbers)
    join = Join(function, constant_rate=choices.pick((1, 1, 0.4)))
    arms = [function.fresh("case") for _ in range(len(keys) + 1)]
    targets: Sequence[str] = [
        choices.pick([join.label, *arms]) if choices.chance(0.3) else arm for arm in arms
    ]
    if join.label in targets:
        join.arrive(targets.count(join.label))
    cases = " ".join(f"{type} {key}, label %{target}" for key, target in zip(keys, targets[1:], strict=True))
    function.emit(f"switch {value}, label %{targets[0]} [ {cases} ]")
    for arm in arms:
        if arm in targets:
            join.arm(arm, int(choices.chance(0.15)))
    join.enter()
