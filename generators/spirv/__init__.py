"""Pointer-heavy kernels, shaders and call graphs for the SPIR-V back end.

Each pointer has an intended pointee, which its uses follow unless the case has "conflicting uses" on. The
programs keep to what their environment can express: OpenCL casts only to and from the generic address
space, and a Vulkan shader merges no pointers and keeps none in memory. So when the back end
aborts or writes an invalid module, it is at fault.

All of them end. In half, every access is also well defined and has an effect that can be seen (`kernel`,
`walks`); the other half give that up in order to reach every corner of the deduction (`statements`).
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


def generate(choices: Choices) -> Case:
    program: Program
    if choices.feature("well defined", 0.5):
        if choices.feature("single operations", 0.1):
            settings = _settings(choices.feature("optimised", 0.2))
            return Case("spirv", operations.module_text(choices), settings=settings)
        program = kernel = Kernel(choices, choices.weighted(RUNNING))
        functions = [function_text(Walker(kernel, each), WALKS) for each in program.functions]
    else:
        program = Program(choices, choices.weighted(ENVIRONMENTS))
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
