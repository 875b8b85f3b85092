"""The statements of a loop's body, and the branches among them.

The vectorizer flattens branches: it computes a mask for each block, guards side effects with it, and turns
the phis where paths join into blends. A branch out of the loop is an early exit.
"""

from __future__ import annotations

from collections.abc import Callable

from generators.vplan import carried, memory
from generators.vplan.builder import Loop, Value, is_integer
from generators.vplan.expressions import choose_expressions, condition, some_number

Statement = Callable[[Loop], None]
_DEEPEST_BRANCH = 2


class Body:
    """Fills a loop with statements of the kinds that are switched on for this case."""

    def __init__(self, loop: Loop) -> None:
        self.loop = loop
        self.expressions = choose_expressions(loop)
        self.anywhere: list[Statement] = [self.compute] * 5
        self.unconditional: list[Statement] = []
        self._depth = 0
        feature = loop.choices.feature
        if feature("branches", 0.35):
            self.anywhere += [self._branch, self._branch]
        if feature("inductions", 0.35):
            self.unconditional += [carried.induction] * 3 + [carried.wrapping_induction]
        if loop.speculable:
            return
        self.anywhere += [_store_something, memory.update]
        if feature("switches", 0.08):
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

    def _arm(self, name: str, type: str, join: str) -> str:
        """One path to the join; gives its entry in the join's phi."""
        loop, outer = self.loop, len(self.loop.visible)
        loop.start_block(name)
        self._depth += 1
        for _ in range(loop.choices.below(3)):
            kinds = self.anywhere if self._depth < _DEEPEST_BRANCH else [self.compute]
            loop.choices.pick(kinds)(loop)
        self._depth -= 1
        value = memory.any_operand(loop, type)
        for local in loop.visible[outer:]:
            if local in loop.unused and not loop.speculable:
                memory.store(loop, local)
            loop.unused.pop(local, None)
        del loop.visible[outer:]
        loop.do(f"br label %{join}")
        return f"[ {value.name}, %{loop.block} ]"

    def _join(self, arms: list[str], join: str) -> None:
        loop, type = self.loop, self.loop.number_type()
        incoming = [self._arm(arm, type, join) for arm in arms]
        loop.start_block(join)
        loop.offer(loop.define(type, f"phi {type} {', '.join(incoming)}"))

    def _branch(self, loop: Loop) -> None:
        arms = [loop.fresh("then"), loop.fresh("else")]
        loop.do(f"br {condition(loop)}, label %{arms[0]}, label %{arms[1]}")
        self._join(arms, loop.fresh("join"))

    def _switch(self, loop: Loop) -> None:
        value = loop.take(lambda type: is_integer(type) and type != "i1") or loop.counter
        arms = [loop.fresh("case") for _ in range(loop.choices.between(2, 3))]
        targets = [*arms[1:], loop.choices.pick(arms)]
        cases = " ".join(f"{value.type} {number}, label %{arm}" for number, arm in enumerate(targets))
        loop.do(f"switch {value}, label %{arms[0]} [ {cases} ]")
        self._join(arms, loop.fresh("join"))


def _store_something(loop: Loop) -> None:
    memory.store(loop, loop.invariant(loop.number_type()) if loop.choices.chance(0.15) else some_number(loop))


def _marker(loop: Loop) -> None:
    """A call that generates no code, which the vectorizer must keep or drop as a whole."""
    name = loop.choices.pick(("assume", "assume", "sideeffect", "pseudoprobe"))
    arguments = [condition(loop)] if name == "assume" else []
    if name == "pseudoprobe":
        arguments = [Value("i64", "1"), Value("i64", "2"), Value("i32", "0"), Value("i64", "-1")]
    loop.do(loop.call("void", f"llvm.{name}", *arguments))


def leave_early(loop: Loop, test: Value, staying: str) -> str:
    """Branch to the exit when the test holds; gives the block that branches."""
    leaving = loop.block
    loop.do(f"br {test}, label %exit, label %{staying}")
    loop.start_block(staying)
    return leaving
