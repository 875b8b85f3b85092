"""The statements of a loop's body, and the branches among them.

The vectorizer flattens branches: it computes a mask for each block, guards side effects with it, and turns
the phis where paths join into blends.
"""

from collections.abc import Callable, Sequence

from generators.vplan import carried, memory
from generators.vplan.builder import Loop, Value, is_integer
from generators.vplan.calls import CALL_FEATURES
from generators.vplan.expressions import BASIC, FEATURES, branch_condition, some_number

Statement = Callable[[Loop], None]
_DEEPEST_BRANCH = 2


class Body:
    """Fills a loop with statements of the kinds that are switched on for this case."""

    def __init__(self, loop: Loop) -> None:
        self.loop = loop
        self.expressions = list(BASIC)
        self.anywhere: list[Statement] = [self.compute] * 5
        self.unconditional: list[Statement] = []
        self._depth = 0
        feature = loop.choices.feature
        for name, (chance, expressions) in (FEATURES | CALL_FEATURES).items():
            if feature(name, chance):
                self.expressions += expressions
        if not loop.in_lockstep and feature("branches", 0.4):
            self.anywhere += [self.branch, self.branch, self._short_circuit]
        if feature("inductions", 0.35):
            self.unconditional += [carried.induction] * 3
        if loop.speculable:
            return
        if feature("wrapping inductions", 0.06):
            self.unconditional += [carried.wrapping_induction] * 2
        self.anywhere += [_store_something, memory.update]
        if not loop.in_lockstep and feature("switches", 0.08):
            self.anywhere.append(self._switch)
        if feature("interleaved access", 0.25):
            self.anywhere += [memory.load_record, memory.store_record, memory.map_record]
        if feature("markers", 0.08):
            self.anywhere.append(_marker)
        if feature("recurrences", 0.25):
            self.unconditional += [carried.recurrence, carried.recurrence]

    def fill(self, statements: int) -> None:
        for _ in range(statements):
            self.loop.choices.pick(self.anywhere + self.unconditional)(self.loop)

    def compute(self, loop: Loop) -> None:
        value = loop.choices.pick(self.expressions)(loop)
        if value not in loop.visible:
            loop.offer(value)

    def _arm(self, name: str, type: str, join: str, stores: bool = False) -> str:
        """One path to the join; gives its entry in the join's phi."""
        loop, outer = self.loop, len(self.loop.visible)
        loop.start(name)
        self._depth += 1
        for _ in range(loop.choices.below(3)):
            kinds = self.anywhere if self._depth < _DEEPEST_BRANCH else [self.compute]
            loop.choices.pick(kinds)(loop)
        self._depth -= 1
        value = memory.any_operand(loop, type)
        stored = [local for local in loop.visible[outer:] if local in loop.unused] + [value] * stores
        for local in [] if loop.speculable else stored:
            memory.store(loop, local)
        loop.forget_since(outer)
        loop.emit(f"br label %{join}")
        return loop.incoming(value.name)

    def _join(self, arms: list[str], join: str, type: str, shortcuts: Sequence[str] = ()) -> None:
        """`shortcuts` are the phi's entries for edges that lead straight to the join."""
        loop, stores = self.loop, self.loop.choices.chance(0.2)
        incoming = [*shortcuts, *(self._arm(arm, type, join, stores) for arm in arms)]
        loop.start(join)
        loop.offer(loop.define(type, f"phi {type} {', '.join(loop.choices.shuffled(incoming))}"))

    def branch(self, loop: Loop) -> None:
        arms = [loop.fresh("then"), loop.fresh("else")]
        loop.branch(branch_condition(loop), *arms)
        self._join(arms, loop.fresh("join"), loop.data_type())

    def _short_circuit(self, loop: Loop) -> None:
        """`if (a && b || c)` with no else: each test may skip the rest, to the arm or past it."""
        choices, type = loop.choices, loop.data_type()
        arm, join = loop.fresh("then"), loop.fresh("join")
        shortcuts = []
        for following in (*(loop.fresh("test") for _ in range(choices.pick((0, 0, 1, 2)))), arm):
            skipped = arm if following != arm and choices.chance(0.5) else join
            if skipped == join:
                shortcuts.append(loop.incoming(memory.any_operand(loop, type).name))
            loop.branch(branch_condition(loop), *choices.shuffled([following, skipped]))
            if following != arm:
                loop.start(following)
        self._join([arm], join, type, shortcuts)

    def _switch(self, loop: Loop) -> None:
        with loop.careful():
            value = loop.take(lambda type: is_integer(type) and type != "i1") or loop.counter
            if loop.choices.chance(0.1):
                value = loop.invariant(value.type)
        arms = [loop.fresh("case") for _ in range(loop.choices.between(1, 3))]
        loop.switch(value.type, value.name, arms[0], [*arms[1:], loop.choices.pick(arms)])
        self._join(arms, loop.fresh("join"), loop.data_type())


def _store_something(loop: Loop) -> None:
    memory.store(loop, loop.invariant(loop.number_type()) if loop.choices.chance(0.15) else some_number(loop))


def _truth(loop: Loop) -> Value:
    """What is nearly always so."""
    with loop.careful():
        value = loop.take(lambda type: type in ("i32", "i64")) or loop.counter
    return loop.define("i1", f"icmp ne {value}, -77")


def _marker(loop: Loop) -> None:
    """A call that generates no code, which the vectorizer must keep or drop as a whole."""
    name = loop.choices.pick(("assume", "assume", "sideeffect", "pseudoprobe", "scope"))
    arguments = [_truth(loop)] if name == "assume" else []
    if name == "pseudoprobe":
        arguments = [Value("i64", "1"), Value("i64", "2"), Value("i32", "0"), Value("i64", "-1")]
    if name == "scope":
        scope = loop.distinct_node('!{!"domain"}')
        name, arguments = "experimental.noalias.scope.decl", [Value("metadata", f"!{{{scope}}}")]
    loop.emit(loop.call("void", f"llvm.{name}", *arguments))
