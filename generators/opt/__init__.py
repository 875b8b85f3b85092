"""Small functions of the kinds in which optimisers go wrong, with a pipeline that suits them.

Most code is left alone by most passes, and such a function costs almost nothing to check. So a case holds
several, all of one kind. They are made to be run: loops end soon, and accesses stay in bounds.

    patterns, trees, constants    the grammar of expressions
    evaluation, shuffles          expressions as instructions
    function                      the function so far, and its variables
    control, memory, echoes       statements
    lanes, loops, arrays, nests   code for the vectorizers and the loop passes
    pipelines                     the passes for each kind
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from difftest.ir.case import Case
from difftest.ir.choices import Choices
from difftest.ir.types import I1, I8, PTR, VOID, VectorType
from generators.common.machines import MACHINES
from generators.opt import control, lanes, loops, memory, nests, patterns, pipelines
from generators.opt.evaluation import constant, expression
from generators.opt.function import ANY_WIDTHS, MACHINE_WIDTHS, Function, Statement, Value
from generators.opt.shuffles import REDUCTIONS
from generators.opt.trees import Grammar

__all__ = ["generate"]

_LAYOUTS = ("e-i64:64-n8:16:32:64", "e-i64:64-n8:16:32:64", "e-i64:64", "E-i64:64-n32:64")
_MACHINES = [pair for pair in MACHINES if pair[1].name in ("x86", "neon", "sve", "rvv")]
_FEW_FLAGS, _MANY_FLAGS = (0, 0.05, 0.15), (0, 0.15, 0.3, 0.6)
_BRANCHING: list[tuple[int, Statement]] = [
    *((6, control.compute), (3, control.recompute), (3, control.decide), (6, control.branch)),
    *((4, control.guards), (2, control.switch), (1, control.assume), (1, control.call_out)),
    (2, control.twin_arms),
]
_ACCESSING: list[tuple[int, Statement]] = [
    *((8, memory.load), (8, memory.store), (4, memory.move), (3, memory.fill), (4, memory.transfer)),
    *((2, memory.piecewise), (2, memory.point), (2, memory.stray), (2, memory.lend)),
    *((3, control.branch), (1, control.compute), (3, control.twin_arms)),
]


def _themed(theme: str, function: Function) -> None:
    function.begin(ANY_WIDTHS, Grammar(function.choices, idioms=0, theme=theme), _MANY_FLAGS)
    type = VectorType(function.integer, function.lanes) if function.choices.chance(0.15) else function.integer
    function.set(expression(function, type, 0.08))


def _peephole(function: Function) -> None:
    choices = function.choices
    floats, vectors = choices.features.get("floats", False), choices.features.get("vectors", False)
    function.begin(
        ANY_WIDTHS, Grammar(choices, idioms=50, floats=60 * floats, vectors=90 * vectors), _MANY_FLAGS
    )
    type = (
        I1 if choices.chance(0.3) else function.real if floats and choices.chance(0.8) else function.integer
    )
    if choices.chance(0.7 if vectors else 0.2):
        type = VectorType(type, function.lanes)
    function.set(expression(function, type, choices.pick((0.05, 0.2, 0.4))))


def _branches(function: Function) -> None:
    function.begin(
        ANY_WIDTHS, Grammar(function.choices, idioms=function.choices.pick((2, 2, 15))), (0, 0.1, 0.3)
    )
    function.statements = _BRANCHING
    openings = (control.branch, control.guards, control.switch, control.recompute, control.twin_arms)
    function.choices.pick(openings)(function)
    function.run(0, 2)


def _memory(function: Function) -> None:
    function.begin(MACHINE_WIDTHS, Grammar(function.choices, idioms=0), _FEW_FLAGS)
    function.statements = _ACCESSING
    memory.make_objects(function)
    function.run(3, 7)


def _lanes(function: Function) -> None:
    function.begin(MACHINE_WIDTHS, Grammar(function.choices, idioms=4), (0, 0.1, 0.4))
    lanes.isomorphic_lanes(function)


def _loops(function: Function) -> None:
    function.begin(MACHINE_WIDTHS, Grammar(function.choices, idioms=2), _FEW_FLAGS)
    function.statements = _BRANCHING[:4]
    if function.choices.chance(0.25):
        function.statements = _ACCESSING
        memory.make_objects(function)
    for _ in range(function.choices.pick((1, 1, 1, 2))):
        function.choices.pick((loops.counted, loops.wandering))(function)
    function.trailers += ["mustprogress"] * function.choices.chance(0.4)


def _nest(function: Function) -> None:
    function.begin(MACHINE_WIDTHS[:2], Grammar(function.choices, idioms=0), _FEW_FLAGS)
    nests.Nest(function).write()


def _vector_loop(function: Function) -> None:
    choices = function.choices
    function.begin(MACHINE_WIDTHS[:4], Grammar(choices, idioms=3), _FEW_FLAGS)
    hints = ['vectorize.enable", i1 true', f'interleave.count", i32 {choices.pick((1, 1, 2))}']
    hints += [f'vectorize.width", i32 {choices.pick((4, 2, 4, 8))}'] * choices.chance(0.85)
    hints += ['vectorize.predicate.enable", i1 true'] * choices.chance(0.25)
    nodes = ", ".join(f'!{{!"llvm.loop.{hint}}}' for hint in hints)
    loops.counted(function, f", !llvm.loop {function.node(f'distinct !{{SELF, {nodes}}}')}")
    function.trailers += ["nofree nosync", *["optsize"] * choices.chance(0.08)]


def _calls(function: Function) -> None:
    """A function that only this module can call, and one that calls it."""
    choices = function.choices
    choices.pick((_peephole, _branches, _memory))(function)
    function.finish("internal")
    callee, result, signature = function.function, function.result, function.signature
    function.begin(MACHINE_WIDTHS, Grammar(choices, idioms=3), _FEW_FLAGS)
    for _ in range(choices.between(1, 2)):
        arguments: list[Value] = []
        for type in signature:
            is_constant = type is not PTR and choices.chance(0.4)
            arguments.append(constant(function, type) if is_constant else function.parameter(type))
        promise = function.range_attribute(result) if choices.chance(0.2) else ""
        call = f"call {promise} {result} {callee}({', '.join(map(str, arguments))})"
        if result is VOID or choices.chance(0.15):
            function.emit(call if result is VOID else f"{function.fresh('%unused')} = {call}")
        else:
            function.set(function.define(result, call), 0)
            if result is not PTR and choices.chance(0.5):
                function.set(expression(function, result))


def _recursion(function: Function) -> None:
    """It calls itself a few times, and then does a little more with the result."""
    choices = function.choices
    function.begin(ANY_WIDTHS, Grammar(choices, idioms=1), _MANY_FLAGS)
    type, result = function.integer, function.fresh("result")
    left = function.define(I8, f"and {function.parameter(I8, 'noundef')}, 3")
    last, term, passed = (
        expression(function, type, 0) if choices.chance(0.6) else constant(function, type) for _ in range(3)
    )
    deeper = function.fresh("deeper")
    function.emit(f"br {function.define(I1, f'icmp eq {left}, 0')}, label %{result}, label %{deeper}")
    function.start(deeper)
    arguments = [function.define(I8, f"add {left}, -1")]
    arguments += [
        passed if it.type is type and choices.chance(0.5) else it for it in function.inputs.values()
    ]
    value = function.define(type, f"call {type} {function.function}({', '.join(map(str, arguments))})")
    if choices.chance(0.8):
        value = lanes.combine(
            function, choices.pick(("add", "mul", "sub", *REDUCTIONS)), *choices.shuffled([value, term])
        )
    function.emit(f"ret {value}")
    function.start(result)
    function.unread = {last: None}


class _Kind(NamedTuple):
    name: str
    write: Callable[[Function], None]
    functions: int
    passes: pipelines.Passes
    machine_rate: float
    """How often it is compiled for a real machine, whose costs some passes ask for."""


_KINDS = (
    (18, _Kind("peepholes", _peephole, 8, pipelines.PEEPHOLES, 0)),
    (4, _Kind("sharing", partial(_themed, patterns.SHARING), 6, pipelines.SHARING, 0.5)),
    (2, _Kind("narrowing", partial(_themed, patterns.NARROWING), 6, pipelines.NARROWING, 0)),
    (6, _Kind("floats", _peephole, 8, pipelines.FLOATS, 0)),
    (12, _Kind("vectors", _peephole, 6, pipelines.VECTORS, 0.6)),
    (16, _Kind("branches", _branches, 3, pipelines.BRANCHES, 0.4)),
    (10, _Kind("memory", _memory, 3, pipelines.MEMORY, 0.4)),
    (10, _Kind("lanes", _lanes, 3, pipelines.LANES, 1)),
    (11, _Kind("loops", _loops, 2, pipelines.LOOPS, 0.6)),
    (3, _Kind("nests", _nest, 2, pipelines.NESTS, 0.7)),
    (10, _Kind("vector loops", _vector_loop, 2, pipelines.VECTOR_LOOPS, 1)),
    (3, _Kind("calls", _calls, 2, pipelines.CALLS, 0)),
    (1, _Kind("recursion", _recursion, 3, pipelines.RECURSION, 0)),
)
# These open paths that the cost models keep shut.
_OPTIONS = {
    "lanes": ((0.8, "-slp-threshold=-50"),),
    "nests": ((0.5, "-loop-interchange-profitabilities=ignore"),),
    "vector loops": ((0.2, "-prefer-inloop-reductions"), (0.3, "-enable-interleaved-mem-accesses")),
}


def generate(choices: Choices) -> Case:
    wished = choices.wishes.get("passes")
    passes = choices.pick(wished) if wished else ""
    kind = choices.weighted(
        [(weight * pipelines.suitability(kind.passes, passes), kind) for weight, kind in _KINDS]
    )
    choices.features[kind.name] = True
    if kind.write is not _peephole:
        choices.feature("floats", 0.12)
    layout, triple, attributes = choices.pick(_LAYOUTS), "", []
    if choices.chance(kind.machine_rate):
        machine = choices.weighted(_MACHINES)
        layout, triple = machine.layout, machine.triple
        attributes = [f'"target-features"="{choices.pick(machine.variants[:2])}"']
    function = Function(choices)
    for _ in range(kind.functions):
        kind.write(function)
        function.trailers += attributes
        function.finish()
    options = tuple(option for rate, option in _OPTIONS.get(kind.name, ()) if choices.chance(rate))
    passes = passes or pipelines.choose_pipeline(choices, kind.passes)
    return Case(
        "opt", function.render(layout, triple), options, {"passes": passes, "effort": "quick", "drawn": "yes"}
    )
