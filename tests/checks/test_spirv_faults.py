"""Each rule of the model is broken in turn, and a short campaign must notice."""

from functools import cache, partial

import pytest

from ci.faults.spirv import BY_RULE, FAULTS
from difftest.checks.spirv import types as spirv_types
from difftest.checks.spirv.check import observe
from difftest.checks.spirv.driver import BackEnd
from difftest.ir.choices import SeedChoices
from difftest.models.spirv import Rule
from generators.spirv import generate
from tests.support import attempt

CASES = 400


@pytest.fixture(scope="module")
def observed(llvm):
    """LLVM's side of a generated case, which is the same whatever is planted; None if it shows nothing."""

    @cache
    def case(index):
        generated = generate(choices := SeedChoices(1, index))
        if choices.features["well defined"]:  # These are for the referee, and take longer.
            return None
        back_end = BackEnd(llvm, options=generated.llvm_options)
        seen = attempt(lambda: observe(back_end, generated.data))
        return seen if isinstance(seen, spirv_types.Observation) else None

    return case


def test_every_rule_has_a_fault():
    assert set(BY_RULE) == set(Rule)


@pytest.mark.parametrize("fault", FAULTS, ids=lambda fault: fault.name)
def test_a_campaign_notices(fault, observed):
    for seen in filter(None, map(observed, range(CASES))):
        with fault.planted():
            differs = attempt(partial(spirv_types.judge_types, seen)).verdict == "mismatch"
        if differs and spirv_types.judge_types(seen).verdict == "agree":
            return
    pytest.fail(f"not noticed in {CASES} cases")
