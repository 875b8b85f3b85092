"""The places where SPIR-V runs, and the features that a case may switch on in each."""

from typing import NamedTuple

from difftest.ir.types import I32, I64, IntType

PRIVATE, GLOBAL, CONSTANT, LOCAL, GENERIC = 0, 1, 2, 3, 4
SHADER_PRIVATE, STORAGE_BUFFER = 10, 11

_VECTORS = "i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64"

# How often each is on. Those that usually stop the back end are rare, so that most cases reach spirv-val.
_EVERYWHERE = {
    "conflicting uses": 0.6,
    "shuffled functions": 0.7,
    "shuffled blocks": 0.1,
    "optimised": 0.2,
    "globals": 0.6,
    "aggregate values": 0.15,
    "byte offsets": 0.4,
    "switches": 0.3,
}
_VULKAN = _EVERYWHERE | {"byte offsets": 0.7, "buffers": 0.9}
_OPENCL = _EVERYWHERE | {
    "pointers to pointers": 0.55,
    "selects": 0.5,
    "generic pointers": 0.5,
    "comparisons": 0.3,
    "integer casts": 0.2,
    "bitcasts": 0.12,
    "recursion": 0.3,
    "forwarding functions": 0.2,
    "external functions": 0.25,
    "parameter attributes": 0.25,
    "null pointers": 0.3,
    "constant expressions": 0.15,
    "stray offsets": 0.15,
    "nested globals": 0.2,
    "self-referential globals": 0.05,
    "atomics": 0.2,
    "pointer atomics": 0.2,
    "builtins": 0.35,
    "events as pointers": 0.4,
    "memory intrinsics": 0.12,
    "freezes": 0.1,
    "unsized arrays": 0.06,
    "odd indices": 0.05,
    "pointer masks": 0.02,
    "one-lane vectors": 0.03,
    "aggregate merges": 0.03,
    "aggregates in signatures": 0.04,
    "pointer vectors": 0.03,
    "function pointers": 0.08,
}
_NO_MORE_POINTERS = ("optimised", "shuffled blocks", "recursion")
"""These cost time and give the deduction nothing more to decide, so a crowded case has them no more often."""
# For modules that are made to run. A shader lacks the second group.
_RUNNING_EVERYWHERE = {
    "conflicting uses": 0.5,
    "shuffled functions": 0.5,
    "optimised": 0.2,
    "byte offsets": 0.8,
    "offsets from anywhere": 0.15,
    "decayed arrays": 0.4,
    "neighbours": 0.1,
    "switches": 0.2,
    "aggregate values": 0.12,
    "work-item ids": 0.3,
    "wide and narrow numbers": 0.3,
    "buffers of aggregates": 0.3,
    "arithmetic": 0.4,
    "volatile accesses": 0.1,
}
_RUNNING_OPENCL = _RUNNING_EVERYWHERE | {
    "wide and narrow numbers": 0.8,
    "pointers to pointers": 0.5,
    "selects": 0.5,
    "generic pointers": 0.4,
    "integer casts": 0.2,
    "addresses in initialisers": 0.15,
    "constant expressions": 0.3,
    "neighbours": 0.4,
    "steps back": 0.3,
    "memory intrinsics": 0.2,
    "atomics": 0.15,
    "atomic accesses": 0.05,
    "builtins": 0.2,
}


class Environment(NamedTuple):
    name: str
    triple: str
    layout: str
    size_type: IntType
    features: dict[str, float]
    variable_spaces: tuple[int, ...]
    is_crowded: bool = False

    @property
    def logical(self) -> bool:
        return self.name == "Vulkan"

    @property
    def running(self) -> "Environment":
        """With the features of a module that is made to run."""
        return self._replace(features=_RUNNING_EVERYWHERE if self.logical else _RUNNING_OPENCL)

    @property
    def crowded(self) -> "Environment":
        """With most features on at once, but for the rare ones that stop the back end."""
        raised = {
            name: min(5 * chance, 0.75) if 0.05 < chance < 0.75 and name not in _NO_MORE_POINTERS else chance
            for name, chance in self.features.items()
        }
        return self._replace(features=raised, is_crowded=True)


OPENCL_64 = Environment(
    "OpenCL 64", "spirv64-unknown-unknown", f"e-{_VECTORS}-G1", I64, _OPENCL, (GLOBAL, CONSTANT, LOCAL)
)
OPENCL_32 = OPENCL_64._replace(
    name="OpenCL 32", triple="spirv32-unknown-unknown", layout=f"e-p:32:32-{_VECTORS}-G1", size_type=I32
)
VULKAN = Environment(
    "Vulkan", "spirv-unknown-vulkan1.3-compute", f"e-{_VECTORS}-G10", I32, _VULKAN, (SHADER_PRIVATE, LOCAL)
)
ENVIRONMENTS = [(11, OPENCL_64), (6, OPENCL_32), (3, VULKAN)]
"""Each with its weight."""
RUNNING = [(8, OPENCL_64.running), (4, OPENCL_32.running), (8, VULKAN.running)]
"""More shaders, because there the back end has to turn each offset into indices."""
