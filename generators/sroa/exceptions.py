"""Calls that may unwind. They make edges that cannot be split and blocks where nothing can be inserted."""

from __future__ import annotations

from difftest.ir.types import I32
from generators.sroa.control import arm
from generators.sroa.joins import Join
from generators.sroa.knowledge import Value
from generators.sroa.program import Program


def invoke(program: Program) -> None:
    """One or two invokes that share a handler, which mostly rejoins the normal path."""
    choices, out = program.choices, program.out
    has_funclets = program.feature("funclets", 0.4)
    personality = "__CxxFrameHandler3" if has_funclets else "__gxx_personality_v0"
    program.personality = out.declare(personality, [], "...", I32)
    join, handler = Join(program), Join(program)
    handler.label = out.name("pad")
    type = program.palette.single()
    callee = out.declare("source", [type], "", type)
    for remaining in reversed(range(choices.between(1, 2))):
        handler.arrive()
        is_direct = not remaining and choices.chance(0.4)
        if is_direct:
            join.arrive()
        normal = join.label if is_direct else out.name("next")
        result = out.define("v", f"invoke {type} {callee}() to label %{normal} unwind label %{handler.label}")
        if not is_direct:
            program.known.values.append(Value(type, result))
            if remaining:
                out.start(normal)
                program.body(1, 1, flat=True)
            else:
                arm(program, normal, program.known, join)
    phi = handler.open()
    farewell = _open_funclet(program) if has_funclets else _open_landing_pad(program)
    with program.flat():
        handler.use(phi)
        program.body(1, 2)
        if farewell.endswith("label"):
            join.arrive()
            farewell += f" %{join.label}"
    out.emit(farewell)
    join.enter()


def _open_landing_pad(program: Program) -> str:
    """Like `_open_funclet`, it returns the handler's terminator, less any destination."""
    caught = program.out.define("caught", "landingpad { ptr, i32 } cleanup")
    return f"resume {{ ptr, i32 }} {caught}" if program.choices.chance(0.25) else "br label"


def _open_funclet(program: Program) -> str:
    """The catchswitch is both the first and the last instruction of its block."""
    out = program.out
    if program.choices.chance(0.3):
        return f"cleanupret from {out.define('caught', 'cleanuppad within none []')} unwind to caller"
    catcher = out.name("catch")
    dispatch = out.define("dispatch", f"catchswitch within none [label %{catcher}] unwind to caller")
    out.start(catcher)
    return f"catchret from {out.define('caught', f'catchpad within {dispatch} []')} to label"
