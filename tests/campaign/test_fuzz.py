import hashlib
import importlib.util
import shutil

import pytest

from difftest.campaign import guided
from difftest.campaign.breeding import Breeder
from difftest.ir.errors import DifftestError
from tests.support import difftest, eventually, start_difftest, summary_of


@pytest.mark.skipif(not importlib.util.find_spec("atheris"), reason="Atheris has no wheel for this platform")
def test_fuzzing_grows_its_inputs_and_minimising_shrinks_them(tmp_path):
    inputs, out = tmp_path / "my inputs", tmp_path / "run"
    common = ("fuzz", "--target", "sroa", "--inputs", inputs)
    with start_difftest(*common, "--time", "10m", "--jobs", 1, "--out", out) as run:
        grew = eventually(
            lambda: len(list(inputs.glob("sroa/*"))) > 36 and summary_of(out)["targets"]["sroa"]["cases"]
        )
        run.terminate()
    assert grew
    assert (out / "report.html").is_file()
    shutil.copy(inputs / "sroa" / "first-0", inputs / "sroa" / "twin")
    before = len(list(inputs.glob("sroa/*")))
    assert difftest(*common, "--minimise").returncode == 0
    assert 0 < len(list(inputs.glob("sroa/*"))) < before


def test_without_atheris_the_command_says_so(monkeypatch):
    monkeypatch.setattr("sys.path", [])
    monkeypatch.delitem(importlib.sys.modules, "atheris", raising=False)
    with pytest.raises(DifftestError, match="needs Atheris"):
        guided.require_atheris()


@pytest.mark.parametrize("do_mutants_pay", [False, True])
def test_the_way_of_breeding_that_pays_gets_most_turns(tmp_path, do_mutants_pay):
    breeder, parent, mutants = Breeder(tmp_path), bytes(400), []
    breeder.note(parent, 200)
    for seed in range(1000):
        child = breeder.mutant(parent, 400, seed)
        mutants.append(child[:200].count(0) > 20)
        if mutants[-1] == do_mutants_pay:
            (tmp_path / hashlib.sha1(child).hexdigest()).touch()
    assert mutants[500:].count(do_mutants_pay) > 400
