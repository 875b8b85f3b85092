import re
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from difftest.checks.judge import judge
from difftest.ir.choices import ByteChoices, SeedChoices
from generators.opt import generate, pipelines
from tests.support import generated


def test_seeded_cases_are_valid_and_reach_every_kind_of_code(llvm):
    text = "".join(llvm.normalize(case.data) for case in generated(generate, 150))
    constructs = (
        "i13",
        "poison>",
        "shufflevector",
        "vector.reduce",
        "samesign",
        "!range",
        "switch",
        "memmove",
    )
    constructs += ("with.overflow", "fcmp", "llvm.loop.vectorize", "%stay", "define internal", "ptrtoint")
    assert [wanted for wanted in constructs if wanted not in text] == []


@given(data=st.binary(max_size=600))
def test_any_bytes_give_a_valid_case(llvm, data):
    assert "define" in llvm.normalize(generate(ByteChoices(data)).data)


def test_loops_may_use_pointers_from_before_them(llvm):
    assert "define" in llvm.normalize(generate(SeedChoices(11, "opt", 816)).data)


@pytest.mark.parametrize("name", ["gvn-hoist", "slsr", "bdce", "loop-flatten", "tailcallelim"])
def test_a_pass_that_needs_its_own_kind_of_code_gets_some(llvm, name):
    def is_changed(seed):
        choices = SeedChoices(seed)
        choices.wishes = {"passes": [name]}
        run = llvm.optimise(generate(choices).data, name)
        return run.before.count("\n") != run.after.count("\n")

    assert sum(map(is_changed, range(30))) >= 3


def test_a_seed_fixes_the_case():
    assert generate(SeedChoices(5)) == generate(SeedChoices(5)) != generate(SeedChoices(6))


def test_llvm_has_every_pass_in_the_tables(llvm):
    tables = [table for name, table in vars(pipelines).items() if re.fullmatch("[A-Z][A-Z_]+", name)]
    names = {name for table in tables for _, name in table}
    assert len(names) > 50
    for name in names:
        assert "@f" in llvm.optimise("define void @f() {\n  ret void\n}\n", name).after


def test_most_functions_are_changed_and_nearly_all_of_those_are_judged(llvm):
    stats = sum((Counter(judge(case, llvm).stats) for case in generated(generate, 25)), Counter())
    functions = sum(count for name, count in stats.items() if name.endswith("/of"))
    assert stats["changed functions judged"] > 0.4 * functions
    assert stats["changed functions declined"] < 0.1 * stats["changed functions judged"]


def test_the_code_suits_the_passes_that_the_user_asks_for():
    cases = []
    for seed in range(30):
        choices = SeedChoices(seed)
        choices.wishes = {"passes": ["loop-vectorize"]}
        cases.append(generate(choices))
    assert {case.settings["passes"] for case in cases} == {"loop-vectorize"}
    assert sum("llvm.loop" in case.data for case in cases) >= 25
