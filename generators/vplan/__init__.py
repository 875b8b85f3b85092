"""Random loops that LLVM's loop vectorizer accepts.

A case is one function with a counted loop or two, or several with a small loop each, for one machine, with
the options that steer the vectorizer. It is made to be run: it goes round often enough to enter the vector
loop and few enough times to interpret, stays inside its arrays, and neither branches on nor divides by what
may be poison.

    steering             loop hints and options
    builder              the text so far, and the values in scope
    loops, counting      a loop's frame: its exits, its counter and its bound
    body                 statements and branches, made of the three below
    expressions, calls   operations without side effects
    memory               loads and stores
    carried              inductions, recurrences and reductions
    crowded              the cases of several functions
"""

from collections.abc import Callable
from functools import partial

from difftest.ir.attributes import format_attributes
from difftest.ir.case import Case
from difftest.ir.choices import Choices
from generators.common.listing import paragraphs, target_lines
from generators.common.machines import MACHINES
from generators.vplan import crowded
from generators.vplan.builder import Loop
from generators.vplan.loops import loop_id, write_loop
from generators.vplan.steering import choose_options, without_repeats

__all__ = ["generate"]


def generate(choices: Choices) -> Case:
    is_crowded = choices.features["crowded"] = choices.in_turn((True, False))
    choices.features |= dict.fromkeys(crowded.LEFT_OUT if is_crowded else (), False)
    machine = choices.weighted(crowded.SCALABLE_FAVOURED if is_crowded else MACHINES)
    options = choose_options(choices, machine)
    loop = Loop(choices, machine)
    if is_crowded:
        for statements in crowded.bodies(loop):
            _write_function(loop, partial(write_loop, statements=statements))
    elif loop.in_lockstep or choices.feature("outer loop", 0.12):
        _write_function(loop, _write_nest)
    else:
        _write_function(loop, _write_loops)
    head = target_lines(machine.layout, machine.triple)
    text = paragraphs(head, loop.definitions, [*loop.declarations, *loop.metadata()])
    return Case("vplan", text, without_repeats([*options, *loop.options]), {"effort": "quick"})


def _write_loops(loop: Loop) -> None:
    """The second may start from what the first has computed, which LLVM has rewritten by then."""
    write_loop(loop)
    if loop.choices.feature("two loops", 0.08):
        write_loop(loop)


def _write_nest(loop: Loop) -> None:
    """The inner loop's bounds and addresses may depend on the outer counter."""
    type = loop.machine.index_type
    rows = loop.small(type, 3 if loop.in_lockstep else 1, least=7 if loop.in_lockstep else 1)
    loop.jump_to("outer")
    loop.outside.append(row := loop.define(type, f"phi {type} [ 0, %entry ], [ %row.next, %again ]", "%row"))
    _write_loops(loop)
    loop.jump_to("again")
    following = loop.define(type, f"add nuw nsw {row}, 1", "%row.next")
    done = loop.define("i1", f"icmp eq {following}, {rows.name}")
    if loop.in_lockstep:
        loop.options.append("-enable-vplan-native-path")
        hints = [("vectorize.enable", True), ("vectorize.width", loop.choices.pick((4, 2, 8)))]
        loop.branch(done, "end", "outer", loop_id(loop, hints))
    else:
        loop.branch(done, "end", "outer")
    loop.start("end")


def _write_function(loop: Loop, write: Callable[[Loop], None]) -> None:
    choices, machine = loop.choices, loop.machine
    loop.open_function()
    write(loop)
    loop.emit("ret void")
    attributes = dict.fromkeys(("mustprogress", "nofree", "nosync")) | machine.attributes(choices)
    if choices.feature("optimise for size", 0.02):
        attributes |= dict.fromkeys(choices.pick((("optsize",), ("optsize", "minsize"))))
    if choices.feature("finite maths", 0.1):
        attributes |= dict.fromkeys(('"no-nans-fp-math"', '"no-signed-zeros-fp-math"'), "true")
    loop.trailers.append(format_attributes(attributes))
    loop.end_function()
