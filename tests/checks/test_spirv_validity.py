"""A fault on a module that is no program for its environment is not LLVM's, and any other still is."""

import pytest

from difftest.checks.judge import judge
from difftest.checks.spirv.validity import misuses
from difftest.ir import parse_module
from difftest.ir.case import Case
from generators.spirv import generate
from tests.support import generated

IMAGE_DIM = "@_Z13get_image_dim14ocl_image2d_ro"
VULKAN = 'target triple = "spirv-unknown-vulkan"\n'
VLOAD = "@_Z6vload2mPU3AS1Kf"


def calling(callee, *arguments, then=""):
    types = ", ".join(argument.rpartition(" ")[0] for argument in arguments)
    return f"""target triple = "spirv64"
    declare <2 x i32> {callee}({types})
    declare <2 x i32> @_Z13get_image_dim14ocl_image2d_rw(ptr)
    define void @f(ptr %p, ptr addrspace(1) %q, i32 %n) {{
      %result = call <2 x i32> {callee}({", ".join(arguments)})
      {then}
      ret void
    }}"""


SPILL = "store ptr %p, ptr %slot"
RELOADED = calling(IMAGE_DIM, "ptr %image").replace(
    "%result", f"%slot = alloca ptr\n{SPILL}\n%image = load ptr, ptr %slot\n%result"
)
DESCRIBED = RELOADED.replace(") {", ') !kernel_arg_type !{!"image2d_t"} {')


@pytest.mark.parametrize(
    "text",
    [
        calling(IMAGE_DIM, "i8 0"),
        calling(IMAGE_DIM, "ptr %p", then="%byte = load i8, ptr %p"),
        calling(IMAGE_DIM, "ptr null"),
        RELOADED,
        DESCRIBED.replace(SPILL, ""),
        calling(IMAGE_DIM, "ptr %p", then="call <2 x i32> @_Z13get_image_dim14ocl_image2d_rw(ptr %p)"),
        calling(IMAGE_DIM, "ptr %p", then="%next = getelementptr i8, ptr %p, i32 1"),
        calling(IMAGE_DIM, "ptr %slot").replace("%result =", "%slot = alloca i8\n %result ="),
        calling(VLOAD, "i64 0"),
        calling(VLOAD, "i64 0", "i64 0"),
        calling(VLOAD, "i8 0", "ptr addrspace(1) %q"),
        calling(VLOAD, "i64 0", "ptr %p"),
        calling("@_Z6vload4mPU3AS1Kf", "i64 0", "ptr addrspace(1) %q"),
        calling("@_Z9to_globalPv", "ptr %p"),
        calling("@_Z12get_work_dimv").replace("call <2 x i32>", "call i8"),
        calling(IMAGE_DIM, "ptr %p", then="%either = select i1 true, ptr %p, ptr %p"),
        calling("@__enqueue_kernel_basic", "ptr %p", "i32 0", "ptr %p", "ptr %p", "ptr %p"),
        calling("@_Z12__spirv_LoadPii", "ptr %p", "i32 %n"),
        calling("@_Z18work_group_barrierj12memory_scope", "i32 1", "i32 9"),
        calling("@_Z20__spirv_SpecConstantii", "i32 0", "i32 %n"),
        calling("@g", then="%constant = addrspacecast ptr %p to ptr addrspace(2)"),
        VULKAN + "define void @f(ptr %p) {\n %address = ptrtoint ptr %p to i32\n ret void\n}",
        VULKAN + "@g = addrspace(1) global i32 0",
    ],
)
def test_a_misuse_is_seen(text):
    assert any(misuses(parse_module(text)))


@pytest.mark.parametrize(
    "text",
    [
        calling(IMAGE_DIM, "ptr %p"),
        DESCRIBED,
        calling(VLOAD, "i64 0", "ptr addrspace(1) %q", then="%address = ptrtoint ptr %p to i32"),
        calling("@_ZN5Shape4areaEi", "ptr %p", "i32 %n"),
        calling("@_Z5width8interval", "ptr %p"),
        calling("@_Z12get_work_dimv"),
    ],
)
def test_a_proper_call_is_none(text):
    assert not any(misuses(parse_module(text)))


def test_no_generated_module_is_excused():
    assert not [
        misuse for case in generated(generate, 150, seed=3) for misuse in misuses(parse_module(case.data))
    ]


@pytest.mark.parametrize(
    "text",
    [
        calling(IMAGE_DIM, "i8 0", then="store i8 0, ptr %p"),
        calling("@g", then="%wide = sitofp i32 %n to fp128\n store fp128 %wide, ptr %p"),
    ],
)
def test_what_llvm_then_does_is_counted_and_not_blamed(llvm, text):
    result = judge(Case("spirv", text), llvm)
    assert (result.verdict, result.stats["beyond the target"]) == ("agree", 1)
