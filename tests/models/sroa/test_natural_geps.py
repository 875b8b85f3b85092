"""`--natural-geps` changes how an address is spelt, and spells it as LLVM 14 did."""

import subprocess

from hypothesis import given
from hypothesis import strategies as st

from difftest.ir import parse_module, print_module
from difftest.ir.instructions import GetElementPtr, Load, Store
from difftest.ir.types import DOUBLE, FLOAT, I8, I16, I32, I64, ArrayType, StructType, VectorType
from difftest.models.sroa import run_sroa
from difftest.models.sroa.analysis.pointers import strip_constant_offsets
from generators.sroa import generate
from tests.support import generated

LAYOUT = "e-i64:64-n8:16:32:64"
SCALARS = st.sampled_from([I8, I16, I32, I64, FLOAT, DOUBLE])
MEMBERS = st.recursive(
    SCALARS | st.builds(VectorType, SCALARS, st.sampled_from([2, 4])),
    lambda inner: (
        st.builds(ArrayType, inner, st.integers(1, 3))
        | st.builds(StructType, st.lists(inner, min_size=1, max_size=3), st.booleans())
    ),
    max_leaves=5,
)

# In typed pointers, which LLVM 22 upgrades. The copy leaves a load from %in at the offset.
FUNCTION = """
define {wanted} @f{offset}({type}* byval({type}) %in) {{
  %copy = alloca {type}
  %to = bitcast {type}* %copy to i8*
  %from = bitcast {type}* %in to i8*
  call void @llvm.memcpy.p0i8.p0i8.i64(i8* %to, i8* %from, i64 {size}, i1 false)
  %byte = getelementptr inbounds i8, i8* %to, i64 {offset}
  %member = bitcast i8* %byte to {wanted}*
  %value = load {wanted}, {wanted}* %member
  ret {wanted} %value
}}"""


def transformed(text, natural_geps):
    module = parse_module(text)
    run_sroa(module, preserve_cfg=True, natural_geps=natural_geps)
    return module


def returned_path(function):
    pointer = function.entry.terminator.operands[0].pointer
    while getattr(pointer, "opcode", "") == "bitcast":
        pointer = pointer.value
    if not isinstance(pointer, GetElementPtr):
        return None
    return str(pointer.source_type), [(str(index.type), index.value) for index in pointer.indices]


@given(st.lists(MEMBERS, min_size=2, max_size=3), SCALARS)
def test_paths_are_those_of_llvm_14(llvm, llvm_build, members, wanted):
    type = StructType([*members, wanted])
    size = parse_module(f'target datalayout = "{LAYOUT}"').layout.alloc_size(type)
    offsets = range(0, min(size - wanted.bits // 8 + 1, 48), 2)
    text = f'target datalayout = "{LAYOUT}"\ndeclare void @llvm.memcpy.p0i8.p0i8.i64(i8*, i8*, i64, i1)'
    text += "".join(FUNCTION.format(type=type, wanted=wanted, size=size, offset=offset) for offset in offsets)
    old = subprocess.check_output([llvm_build(14) / "opt", "-S", "-passes=sroa"], input=text, text=True)
    expected = map(returned_path, parse_module(llvm.normalize(old)).definitions)
    actual = map(returned_path, transformed(llvm.normalize(text), natural_geps=True).definitions)
    assert list(actual) == list(expected)


def addresses(module):
    """Each access, with the place of its base among the instructions that do not only compute addresses."""
    for function in module.definitions:
        kept = [each for each in function.instructions() if each.opcode not in ("getelementptr", "bitcast")]
        for instruction in kept:
            pointers = (
                [instruction.pointer] if isinstance(instruction, Load | Store) else instruction.operands
            )
            for pointer in (each for each in pointers if str(each.type) == "ptr"):
                base, offset = strip_constant_offsets(module.layout, pointer)
                yield instruction.opcode, kept.index(base) if base in kept else base.name, offset


def test_every_path_has_the_offset_of_the_byte_gep(llvm):
    changed = 0
    for case in generated(generate, 60):
        text = llvm.normalize(case.data)
        plain, natural = transformed(text, natural_geps=False), transformed(text, natural_geps=True)
        assert list(addresses(natural)) == list(addresses(plain))
        changed += llvm.normalize(print_module(natural)) != llvm.normalize(print_module(plain))
    assert changed > 10
