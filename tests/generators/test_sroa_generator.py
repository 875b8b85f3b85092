import re
import statistics

import pytest
from hypothesis import given
from hypothesis import strategies as st

from difftest.ir.choices import ByteChoices, SeedChoices
from generators.sroa import ACTIONS, generate


@pytest.fixture(scope="module")
def sample():
    sources = [SeedChoices(1, "sroa", index) for index in range(900)]
    return [(generate(choices), choices.features) for choices in sources]


def test_every_case_verifies_with_its_debug_info(llvm, sample):
    for case, features in sample[:500]:
        # LLVM strips debug info that is invalid, and accepts the rest.
        assert ("DISubprogram" in llvm.normalize(case.data)) == features["debug info"]


@given(st.binary(max_size=400))
def test_any_bytes_give_a_valid_case(llvm, data):
    assert "define" in llvm.normalize(generate(ByteChoices(data)).data)


@pytest.mark.parametrize("byte", [b"\x00", b"\x7f", b"\xff"])
def test_an_endless_run_of_one_choice_ends(llvm, byte):
    assert "define" in llvm.normalize(generate(ByteChoices(byte * 100_000)).data)


def test_a_case_depends_on_its_seed_alone(sample):
    assert generate(SeedChoices(1, "sroa", 7)) == sample[7][0]
    assert len({case.data for case, _ in sample}) == len(sample)


def test_the_median_case_has_fifty_instructions(sample):
    sizes = [len(re.findall(r"(?m)^  [^#]", case.data)) for case, _ in sample]
    assert statistics.median(sizes) >= 50


def test_both_modes_occur(sample):
    assert {case.settings["mode"] for case, _ in sample} == {"preserve-cfg", "modify-cfg"}


def test_every_feature_is_on_in_some_cases_and_off_in_others(sample):
    names = {name for _, features in sample for name in features}
    assert names >= {row.feature for row in ACTIONS if row.feature}
    for name in names:
        assert {features[name] for _, features in sample if name in features} == {True, False}, name


@pytest.mark.parametrize(
    "pattern",
    [
        r'datalayout = "E',
        r"-ni:\d",
        r"alloca .*<\{",
        r"alloca .*\{\}",
        r"alloca .*addrspace\(5\)",
        r"alloca <vscale",
        r"alloca .*, i\d+ \d",
        r"store <1 x ptr",
        r"store <\d+ x i[1-7]>",
        r"load (x86_fp80|ppc_fp128|bfloat)",
        r"load i(9|17|33)\b",
        r"load atomic volatile",
        r"store i\d+ poison",
        r"memmove.*%n\d+, i1",
        r"memset.*i1 true",
        r"memcpy\.inline",
        r"= phi ptr",
        r"= select i1 \S+, ptr",
        r"getelementptr .*, i\d+ %phi",
        r"store ptr %slot",
        r"addrspacecast",
        r"invariant\.group",
        r"llvm\.lifetime\.start",
        r'\[ "align"\(',
        r"llvm\.fake\.use",
        r"readonly captures\(none\)",
        r"!nonnull .*!noundef",
        r"!tbaa\.struct",
        r"#dbg_assign",
        r"catchswitch",
        r"catchswitch .* unwind label",
        r"indirectbr",
        r"callbr",
        r"cmpxchg",
        r"load atomic (volatile )?<",
        r"llvm\.masked\.load",
        r"alloca swifterror",
        r"alloca inalloca",
        r"noreturn",
        r"inlinedAt",
        r"define .* @f\d",
        r"(%early\d+) = .*\1\b",
    ],
)
def test_it_reaches(sample, pattern):
    assert any(re.search(pattern, case.data) for case, _ in sample)
