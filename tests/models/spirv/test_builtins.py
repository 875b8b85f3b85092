import pytest
from hypothesis import given
from hypothesis import strategies as st

from difftest.ir.errors import Unsupported
from difftest.models.spirv.builtins import builtin
from difftest.models.spirv.demangle import demangle


@pytest.mark.parametrize(
    ("symbol", "declaration"),
    [
        ("_Z6vload4mPU3AS1Kf", "vload4(unsigned long, float const AS1*)"),
        ("_Z7barrierv", "barrier()"),
        ("_Z5fractDv2_fPU3AS3S_", "fract(float vector[2], float vector[2] AS3*)"),
        ("_Z11atomic_loadPU3AS4VU7_Atomici", "atomic_load(int _Atomic volatile AS4*)"),
        ("_Z4copyIdEvPT_PKS0_", "void copy<double>(double*, double const*)"),
        ("_ZN2cl4sycl3getEPNS0_4itemEPS1_", "cl::sycl::get(cl::sycl::item*, cl::sycl::item*)"),
        ("_ZZ4mainENK3$_0clEPi", "main::$_0::operator()(int*)"),
        ("_ZZ1fiENUlPfE_clES_", "f(int)::'lambda'(float*)::operator()(float*)"),
        ("_ZN12_GLOBAL__N_19to_globalEPv", "(anonymous namespace)::to_global(void*)"),
    ],
)
def test_demangling(symbol, declaration):
    assert demangle(symbol) == declaration


@given(st.text("0123ADEFIJKLNOPSTUVX_fitv", max_size=20))
def test_a_damaged_name_is_unreadable_and_no_error(tail):
    assert isinstance(demangle("_Z1f" + tail), str | None)


@pytest.mark.parametrize(
    ("symbol", "types"),
    [
        ("_Z1fPU3AS1KjPPDhPDv3_h", ["i32", "half", "<3 x i8>"]),
        ("_Z1fPvP5pointP8interval", ["None", "None", "i32"]),
        ("_Z1fPU3AS49ocl_event11ocl_pipe_rw", ['target("spirv.Event")', 'target("spirv.Pipe", 2)', "None"]),
    ],
)
def test_base_types(symbol, types):
    assert [str(builtin(symbol).base_type(index)) for index in range(3)] == types


def test_a_template_is_known_by_its_bare_name():
    assert builtin("_Z18__spirv_AtomicLoadIiET_PKS0_ii").is_atomic_with_result


def test_a_name_that_cannot_be_read_is_declined_and_not_guessed():
    with pytest.raises(Unsupported):
        builtin("_Z1fIiEvPDTplfp_fp_E").base_type(0)
