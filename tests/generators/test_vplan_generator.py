from hypothesis import given
from hypothesis import strategies as st

from difftest.ir.choices import ByteChoices, SeedChoices
from generators.vplan import generate
from tests.support import generated


def test_seeded_loops_are_valid_and_use_real_options(llvm):
    for case in generated(generate, 300):
        assert "define void @f" in llvm.normalize(case.data)
        llvm.require_options(case.llvm_options)


@given(data=st.binary(max_size=400))
def test_any_bytes_give_a_valid_loop(llvm, data):
    assert "!llvm.loop" in llvm.normalize(generate(ByteChoices(data)).data)


def test_a_seed_fixes_the_case():
    assert generate(SeedChoices(5)) == generate(SeedChoices(5)) != generate(SeedChoices(6))


def test_every_machine_and_construct_is_reached():
    text = "".join(case.data for case in generated(generate, 300))
    machines = ("x86_64", "+neon", "+sve", "riscv64", "+mve", "s390x", "wasm32", "hexagon")
    constructs = ("i24", "bfloat", "switch", "@llvm.sincos", "abi-variant", "%last", "%acc", "%out", "%stay")
    constructs += (
        "%outer",
        "branch_weights",
        "parallel_accesses",
        '"dereferenceable"',
        "@llvm.vscale",
        "%test",
    )
    assert [wanted for wanted in (*machines, *constructs) if wanted not in text] == []


def test_every_other_case_is_crowded_with_small_loops():
    assert [case.data.count("define ") for case in generated(generate, 4)] == [3, 1, 3, 1]
