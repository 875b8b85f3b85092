from hypothesis import given
from hypothesis import strategies as st

from difftest.ir import parse_module
from difftest.ir.choices import ByteChoices, SeedChoices
from generators.spirv import generate
from generators.spirv.environments import ENVIRONMENTS, RUNNING


@given(st.binary(max_size=600))
def test_any_bytes_give_a_valid_module(llvm, data):
    text = generate(ByteChoices(data)).data
    llvm.normalize(text)
    assert parse_module(text).function("main")


def test_seeds_give_valid_modules_with_every_feature_in_every_environment(llvm):
    seen = set()
    for index in range(500):
        choices = SeedChoices(1, index)
        llvm.normalize(generate(choices).data)
        seen.update(name for name, is_on in choices.features.items() if is_on)
    listed = {name for _, each in ENVIRONMENTS + RUNNING for name in (each.name, *each.features)}
    assert seen == {"crowded", "unrestrained", "well defined", "single operations", *listed}


def test_a_case_depends_on_its_seed_alone():
    assert generate(SeedChoices(7)) == generate(SeedChoices(7)) != generate(SeedChoices(8))
