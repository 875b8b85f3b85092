"""Calls to Objective-C's reference counting runtime, which have become intrinsics."""

from difftest.ir.calls import Call
from difftest.ir.metadata import MDString
from difftest.ir.module import Function
from difftest.ir.types import I32, PTR, VOID, FunctionType
from difftest.models.bitcode.names import Names
from difftest.models.bitcode.state import State
from difftest.models.bitcode.upgrade.module_metadata import ERROR, add_flag
from difftest.models.bitcode.upgrade.nodes import members, string_of
from difftest.models.bitcode.upgrade.site import Site, declare

_MARKER = "clang.arc.retainAutoreleasedReturnValueMarker"
_UNARY = FunctionType(PTR, [PTR])
_CONSUMING = FunctionType(VOID, [PTR])
_MOVING = FunctionType(VOID, [PTR, PTR])
_STORING = FunctionType(PTR, [PTR, PTR])
# In the order in which LLVM declares the intrinsics.
_RUNTIME = {
    "autorelease": _UNARY,
    "autoreleasePoolPop": _CONSUMING,
    "autoreleasePoolPush": FunctionType(PTR),
    "autoreleaseReturnValue": _UNARY,
    "copyWeak": _MOVING,
    "destroyWeak": _CONSUMING,
    "initWeak": _STORING,
    "loadWeak": _UNARY,
    "loadWeakRetained": _UNARY,
    "moveWeak": _MOVING,
    "release": _CONSUMING,
    "retain": _UNARY,
    "retainAutorelease": _UNARY,
    "retainAutoreleaseReturnValue": _UNARY,
    "retainAutoreleasedReturnValue": _UNARY,
    "retainBlock": _UNARY,
    "storeStrong": _MOVING,
    "storeWeak": _STORING,
    "unsafeClaimAutoreleasedReturnValue": _UNARY,
    "retainedObject": _UNARY,
    "unretainedObject": _UNARY,
    "unretainedPointer": _UNARY,
    "retain_autorelease": _UNARY,
    "sync_enter": FunctionType(I32, [PTR]),
    "sync_exit": FunctionType(I32, [PTR]),
    **{
        f"arc_annotation_{way}_bb{end}": _MOVING
        for way in ("topdown", "bottomup")
        for end in ("start", "end")
    },
}


def upgrade_objc_runtime(state: State) -> None:
    _redirect(state, "clang.arc.use", "clang.arc.use", FunctionType(VOID, vararg=True))
    # Only a module that still has the marker as named metadata is old enough.
    nodes = state.module.named_metadata.get(_MARKER)
    marker = string_of(members(nodes[0])[0]) if nodes and members(nodes[0]) else None
    if marker is None:
        return
    del state.module.named_metadata[_MARKER]
    add_flag(
        state.module, ERROR, _MARKER, MDString(marker.replace("#", ";") if marker.count("#") == 1 else marker)
    )
    for name, type in _RUNTIME.items():
        _redirect(state, f"objc_{name}", name.replace("_", "."), type)


def _redirect(state: State, old_name: str, name: str, type: FunctionType) -> None:
    old = state.names.get(old_name)
    if not isinstance(old, Function):
        return
    new = declare(state, f"objc.{name}", type)
    for call in old.users:
        if isinstance(call, Call) and call.block and call.called_function is old:
            passed = tuple(argument.type for argument in call.arguments[: len(type.parameters)])
            if (call.type, passed) == (type.result, type.parameters):
                site = Site(state, call, Names())
                replacement = site.call(new, site.arguments)
                replacement.tail = call.tail
                site.replace(replacement)
    if not old.use_count:
        state.module.functions.remove(old)
