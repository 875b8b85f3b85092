"""What the back end knows of OpenCL's and SPIR-V's builtin functions, which it recognises by name."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache

from difftest.ir.errors import Unsupported
from difftest.ir.types import DOUBLE, FLOAT, HALF, I1, I8, I16, I32, I64, VOID, TargetType, Type, VectorType
from difftest.models.spirv.demangle import demangle

EVENT = TargetType("spirv.Event")

_GENERIC_CAST = re.compile(
    r"to_(global|local|private)|__spirv_GenericCastToPtr(Explicit)?_To(Global|Local|Private)"
    r"|llvm\.spv\.generic\.cast\.to\.ptr\.explicit.*"
)
_COPY = re.compile(r"async_work_group_(strided_)?copy|__spirv_GroupAsyncCopy")
_ATOMIC_STORE = re.compile(r"atomic_store(_explicit)?|__spirv_AtomicStore")
_ATOMIC_WITH_RESULT = re.compile(
    r"atom(ic)?_(add|sub|and|or|xor|cmpxchg)"
    r"|atomic_(load|exchange|compare_exchange_(strong|weak)|fetch_(add|sub|and|or|xor))(_explicit)?"
    r"|__spirv_Atomic(Load|Exchange|CompareExchange(Weak)?|I(Add|Sub)|And|Or|Xor|[SU](Min|Max)|F(Add|Min|Max)EXT)"
)
_SCALARS: dict[str, Type] = {
    "void": VOID, "bool": I1, "_Bool": I1, "char": I8, "short": I16, "int": I32, "long": I64,
    "half": HALF, "_Float16": HALF, "__fp16": HALF, "float": FLOAT, "double": DOUBLE,
}  # fmt: skip
# Only the start of a parameter is read, so a struct called `interval` passes for an `int`.
_NUMERIC = re.compile(
    rf"(?:atomic_)?(?:(?:signed |unsigned |u)(?=char|short|int|long))?({'|'.join(_SCALARS)})"
    r"(?: vector\[(\d+)\]|(\d+)\*?$)?"
)
_HANDLES = {
    "event": "Event", "clk_event": "DeviceEvent", "clkevent": "DeviceEvent", "queue": "Queue",
    "reserve_id": "ReserveId", "reserveid": "ReserveId", "sampler": "Sampler",
}  # fmt: skip
_ACCESS = {None: 0, "_ro": 0, "_wo": 1, "_rw": 2}
_IMAGE = re.compile(r"image([123])d(_buffer)?(_array)?(_msaa)?(_depth)?(_ro|_wo|_rw)?")
_BUFFER_DIMENSION = 5


@dataclass(frozen=True)
class Builtin:
    """Any callee, seen as the builtin that it may be."""

    name: str
    parameters: tuple[str, ...] | None
    """As the mangled name spells them; None if it could not be read."""
    takes_format: bool = False

    @property
    def is_generic_cast(self) -> bool:
        return bool(_GENERIC_CAST.fullmatch(self.name))

    @property
    def is_copy(self) -> bool:
        return bool(_COPY.fullmatch(self.name))

    @property
    def is_atomic_store(self) -> bool:
        return bool(_ATOMIC_STORE.fullmatch(self.name))

    @property
    def is_atomic_with_result(self) -> bool:
        return bool(_ATOMIC_WITH_RESULT.fullmatch(self.name))

    def base_type(self, index: int) -> Type | None:
        """A parameter's type without its stars and qualifiers: `float` for `const global float **`."""
        if self.parameters is None:
            raise Unsupported("a pointer passed to a function whose mangled name cannot be read")
        text = self.parameters[index] if index < len(self.parameters) else ""
        if text.startswith("ocl_"):
            return _handle_type(re.split(r"[ *]", text.removeprefix("ocl_"))[0])
        if not (numeric := _NUMERIC.match(text)):
            return None
        scalar, lanes = _SCALARS[numeric[1]], int(numeric[2] or numeric[3] or 0)
        if lanes:
            return VectorType(I8 if scalar is VOID else scalar, lanes)
        return None if scalar is VOID else scalar


@lru_cache(maxsize=4096)
def builtin(symbol: str) -> Builtin:
    # LLVM cannot demangle a method whose `this` has an address space, as in C++ for OpenCL.
    declaration = demangle(symbol) if re.match(r"_Z(?!N[rVK]*U)", symbol) else symbol
    if declaration is None:
        return Builtin(symbol, None)
    name = declaration.removeprefix("(anonymous namespace)::").partition("(")[0].removeprefix("__spirv_ocl_")
    if name.endswith(">"):  # a template: drop its result type and its arguments
        name = name.rpartition("<")[0].rpartition(" ")[2]
    listed = re.match(r"[^()]*\(([^)]*)\)", declaration)
    return Builtin(
        name,
        tuple(part.strip() for part in listed[1].split(",")) if listed else (),
        takes_format=declaration.startswith(("printf(", "__spirv_ocl_printf(")),
    )


def _handle_type(name: str) -> Type:
    if name in _HANDLES:
        return TargetType(f"spirv.{_HANDLES[name]}")
    if pipe := re.fullmatch(r"pipe(_ro|_wo|_rw)?", name):
        return TargetType("spirv.Pipe", [], [_ACCESS[pipe[1]]])
    if image := _IMAGE.fullmatch(name):
        rank, buffer, array, multisampled, depth, access = image.groups()
        dimension = _BUFFER_DIMENSION if buffer else int(rank) - 1
        flags = [int(bool(flag)) for flag in (depth, array, multisampled)]
        return TargetType("spirv.Image", [VOID], [dimension, *flags, 0, 0, _ACCESS[access]])
    raise Unsupported("an unknown OpenCL type in a mangled name")
