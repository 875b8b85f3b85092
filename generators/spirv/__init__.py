"""Pointer-heavy kernels, shaders and call graphs for the SPIR-V back end.

Each pointer has an intended pointee, which its uses follow unless the case has "conflicting uses" on. The
programs keep to what their environment can express: OpenCL casts only to and from the generic address
space, and a Vulkan shader merges no pointers and keeps none in memory. So when the back end
aborts or writes an invalid module, it is at fault.

All of them end. In half, every access is also well defined and has an effect that can be seen (`kernel`,
`walks`); the other half give that up in order to reach every corner of the deduction (`statements`). Most of
those are crowded with features, so that the rarest rules are soon used. But the back end shows only the first
of its faults that a module meets, so the rest have few.
A few have no pointers, and only compute (`operations`).
"""

from difftest.ir.case import Case
from difftest.ir.choices import Choices
from generators.spirv import operations
from generators.spirv.body import STATEMENTS, function_text
from generators.spirv.environments import ENVIRONMENTS, RUNNING
from generators.spirv.kernel import Kernel, Walker
from generators.spirv.program import Program
from generators.spirv.walks import WALKS
from generators.spirv.writer import Writer

FUNCTION_POINTERS = "--spirv-ext=+SPV_INTEL_function_pointers"
_KINDS = ("crowded", "well defined", "crowded", "well defined", "unrestrained", "well defined")


def generate(choices: Choices) -> Case:
    program: Program
    kind = choices.in_turn(_KINDS)
    choices.features |= {each: each == kind for each in _KINDS}
    if kind == "well defined":
        if choices.feature("single operations", 0.1):
            settings = _settings(choices.feature("optimised", 0.2))
            return Case("spirv", operations.module_text(choices), settings=settings)
        program = kernel = Kernel(choices, choices.weighted(RUNNING))
        functions = [function_text(Walker(kernel, each), WALKS) for each in program.functions]
    else:
        environment = choices.weighted(ENVIRONMENTS)
        program = Program(choices, environment.crowded if kind == "crowded" else environment)
        functions = [function_text(Writer(program, each), STATEMENTS) for each in program.functions]
    if program.has("shuffled functions"):
        functions = choices.shuffled(functions)
    return Case(
        "spirv",
        program.text(functions),
        llvm_options=(FUNCTION_POINTERS,) if program.has("function pointers") else (),
        settings=_settings(program.has("optimised")),
    )


def _settings(is_optimised: bool) -> dict[str, str]:
    return {"effort": "quick"} | ({"opt-level": "2"} if is_optimised else {})
