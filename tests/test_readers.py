"""The readers raise only their own errors, on what `ci.fuzz_readers` gives them."""

from itertools import islice
from random import Random

import pytest

from ci.readers import READERS

LOOP = b"LV: Checking a loop in 'f' from x\n"


@pytest.mark.parametrize("name", READERS)
def test_mutants_of_the_seeds(name):
    reader, chance = READERS[name](), Random(1)
    read, seeds = reader.load(), list(islice(reader.seeds(), 8))
    mutants = {reader.mutate(seed, chance) for seed in seeds for _ in range(20)} - {None, *seeds}
    assert len(mutants) > 40
    for mutant in mutants:
        read(mutant)


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("plan", b"Executing best plan with VF=4\n"),
        ("plan", LOOP + b"LV: vectorizing VPBB: a in BB: b\n"),
        ("plan", LOOP + b"VPlan 'Final ' {\nWIDEN store\n}\n"),
        ("plan", LOOP + b"VPlan 'Final ' {\nb:\nEMIT $ = not\n}\n"),
        ("plan", LOOP + b"VPlan 'Final ' {\nb:\n, !dbg a:1\n}\n"),
        (
            "header",
            rb'; difftest: {"format": 1, "target": "sroa", "verdict": "hang", "llvm_options": ["\ud800"]}',
        ),
        (
            "header",
            b'; difftest: {"format":1,"target":"spirv","verdict":"hang","settings":{"opt-level":"x"}}',
        ),
    ],
)
def test_what_once_raised_another_error(name, data):
    READERS[name]().load()(data)
