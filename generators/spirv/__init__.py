"""Pointer-heavy kernels, shaders and call graphs for the SPIR-V back end.

Each pointer has an intended pointee, which its uses follow unless the case has "conflicting uses" on. The
programs keep to what their environment can express: OpenCL casts only to and from the generic address
space, and a Vulkan shader does no arithmetic on pointers and keeps none in memory. So when the back end
aborts or writes an invalid module, it is at fault. The programs are compiled, never run.
"""

from difftest.ir.case import Case
from difftest.ir.choices import Choices
from generators.spirv.body import function_text
from generators.spirv.program import Program

FUNCTION_POINTERS = "--spirv-ext=+SPV_INTEL_function_pointers"


def generate(choices: Choices) -> Case:
    program = Program(choices)
    functions = [function_text(program, signature) for signature in program.functions]
    if program.has("shuffled functions"):
        functions = choices.shuffled(functions)
    return Case(
        "spirv",
        program.text(functions),
        llvm_options=(FUNCTION_POINTERS,) if program.has("function pointers") else (),
        settings={"opt-level": "2"} if program.has("optimised") else {},
    )
