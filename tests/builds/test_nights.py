"""A fork's nights: known and new, the baseline, accepting what is there, and finding the commit."""

import json
import shutil

import pytest

from difftest.store.corpus import Corpus
from tests.builds.support import REAL, SLOT, checked, faulty, passes_lit, rewriting
from tests.support import difftest, summary_of

SIGN_EXTENDS = rewriting(r"s/(\.ext[0-9]* = )zext/\1sext/")
LOSES_VOLATILE = rewriting("s/store volatile/store/")
POISONS = rewriting(r"s/\bundef\b/poison/")
HARMLESS = rewriting(r"s/(\.insert[0-9]* = or (disjoint )?i[0-9]+) ([^,]+), (%[^, ]+)/\1 \4, \3/")
RUN = ("run", "--target", "sroa", "--seed", 1, "--cases", 20)


def new_findings(folder):
    return [finding for finding in summary_of(folder)["findings"] if finding["new"]]


@pytest.fixture(scope="module")
def night(llvm_build, tmp_path_factory):
    """A fork with one fault, and its first run."""
    folder = tmp_path_factory.mktemp("fork")
    build = faulty(folder / "bin", llvm_build(22), SIGN_EXTENDS)
    assert difftest(*RUN, "--llvm", build, "--out", "first", cwd=folder).returncode == 1
    return folder, build, folder / "first" / new_findings(folder / "first")[0]["reproducer"]


def test_one_fault_is_a_few_findings_with_the_real_one_first(night):
    new = new_findings(night[0] / "first")
    assert len(new) <= 5
    assert (new[0]["signature"], new[0]["reduced"]) == ("wrong value from sext", True)


def test_its_reproducer_fails_under_lit_and_rests_on_no_undef(llvm_build, night):
    _, build, reproducer = night
    assert not passes_lit(reproducer, build, llvm_build(22))
    assert passes_lit(reproducer, llvm_build(22))
    detail = new_findings(night[0] / "first")[0]["detail"]
    assert not any(unsettled in detail for unsettled in ("undef", "poison", "??", "!!"))


def test_git_bisect_gets_the_statuses_that_it_expects(llvm_build, night, tmp_path):
    _, build, reproducer = night
    broken = faulty(tmp_path / "broken", llvm_build(22), "kill -SEGV $$")
    builds = (build, llvm_build(22), broken, tmp_path / "not built")
    statuses = [difftest("check", "--git-bisect", reproducer, "--llvm", each).returncode for each in builds]
    assert statuses == [1, 0, 125, 125]
    assert "git bisect run" in reproducer.with_name("report.md").read_text()


def test_only_what_the_baseline_does_not_do_is_new(llvm_build, night, tmp_path):
    _, build, reproducer = night
    done = difftest(*RUN, "--llvm", build, "--baseline", build, "--out", tmp_path / "same")
    assert done.returncode == 0, done.stdout
    assert all(finding["preexisting"] for finding in summary_of(tmp_path / "same")["findings"])
    status, line = checked(reproducer, "--llvm", build, "--baseline", build)
    assert (status, line["preexisting"]) == (0, True)
    assert checked(reproducer, "--llvm", build, "--baseline", "embedded")[0] == 1
    worse = faulty(tmp_path / "bin", build, LOSES_VOLATILE)
    assert (
        difftest(
            *RUN, "--llvm", worse, "--baseline", build, "--no-reduce", "--out", tmp_path / "worse"
        ).returncode
        == 1
    )


def test_a_harmless_change_is_one_group_and_fails_only_on_request(llvm_build, tmp_path):
    run = (
        *RUN,
        "--llvm",
        faulty(tmp_path / "bin", llvm_build(22), HARMLESS),
        "--baseline",
        "embedded",
        "--no-reduce",
    )
    assert difftest(*run, "--out", tmp_path / "kept").returncode == 0
    findings = [each for each in summary_of(tmp_path / "kept")["findings"] if not each["preexisting"]]
    assert [(each["signature"], each["count"] > 3) for each in findings] == [
        ("output changed, behaviour kept", True)
    ]
    assert difftest(*run, "--cases", 10, "--fail-on-change", "--out", tmp_path / "asked").returncode == 1
    assert difftest("report", tmp_path / "asked").returncode == 1


def test_an_accepted_fault_is_known_and_hides_no_other(night, tmp_path):
    folder, build, _ = night
    assert difftest("corpus", "add", folder / "first", "--note", "ours", cwd=tmp_path).returncode == 0
    assert difftest(*RUN, "--llvm", build, "--out", "again", cwd=tmp_path).returncode == 0
    known = next(each for each in summary_of(tmp_path / "again")["findings"] if each["note"] == "ours")
    report = (tmp_path / "again" / known["reproducer"]).with_name("report.md").read_text()
    assert known["entry"] in report and "do not report it again" in report
    worse = faulty(tmp_path / "bin", build, POISONS)
    assert difftest(*RUN, "--llvm", worse, "--no-reduce", "--out", "worse", cwd=tmp_path).returncode == 1


def test_a_bare_symptom_does_not_make_another_fault_known(llvm_build, tmp_path):
    (tmp_path / "one.ll").write_text(SLOT)
    first = faulty(tmp_path / "first", llvm_build(19), rewriting("s/ret i32 %r$/ret i32 poison/"))
    added = difftest("corpus", "add", "one.ll", "--target", "sroa", "--llvm", first, cwd=tmp_path)
    assert added.stdout.startswith("open: corpus/sroa/poison-reaches")
    second = faulty(tmp_path / "second", first, POISONS)
    done = difftest(*RUN, "--cases", 10, "--llvm", second, "--no-reduce", "--out", "run", cwd=tmp_path)
    assert (done.returncode, "poison reaches" in done.stdout) == (1, True)


def test_an_entry_whose_signature_has_grown_still_makes_its_fault_known(tmp_path):
    text = """target triple = "spirv64-unknown-unknown"
define spir_func float @shrink(double %wide) strictfp {
  %r = call float @llvm.experimental.constrained.fptrunc.f32.f64(double %wide, metadata !"round.tonearest",
                                                                 metadata !"fpexcept.strict") strictfp
  ret float %r
}"""
    old = "fatal error: unable to translate instruction"
    header = {
        "format": 1,
        "target": "spirv",
        "verdict": "crash",
        "blame": "llvm",
        "signature": old,
        "llvm": "22.1.0",
    }
    assert (
        checked("-", "--target", "spirv", stdin=text)[1]["signature"]
        == f"{old} call llvm.experimental.constrained.fptrunc"
    )
    (tmp_path / "corpus").mkdir()
    (tmp_path / "corpus" / "old.ll").write_text(f"; difftest: {json.dumps(header)}\n{text}")
    mutate = (
        "run",
        "--mutate",
        "corpus",
        "--seed",
        1,
        "--cases",
        6,
        "--no-packaged",
        "--no-reduce",
        "--out",
        "run",
    )
    difftest(*mutate, cwd=tmp_path)
    same = [
        each for each in summary_of(tmp_path / "run")["findings"] if each["signature"].endswith("fptrunc")
    ]
    assert [(each["new"], each["entry"]) for each in same] == [(False, "old.ll")]


def test_what_is_not_judged_is_not_fixed(llvm_build, tmp_path):
    difftest("corpus", "init", cwd=tmp_path)
    for target in ("sroa", "bitcode", "vplan", "opt"):
        shutil.rmtree(tmp_path / "corpus" / target)
    before = Corpus.load(tmp_path / "corpus").entries
    done = difftest("replay", "--target", "spirv", "--llvm", llvm_build(19), cwd=tmp_path)
    assert (done.returncode, "no entry was judged" in done.stderr, "now fixed" in done.stdout) == (
        2,
        True,
        False,
    )
    difftest("corpus", "prune", "--llvm", llvm_build(19), cwd=tmp_path)
    after = Corpus.load(tmp_path / "corpus").entries
    assert all(after[path] == entry for path, entry in before.items() if entry.case.target == "spirv")


def test_update_records_this_build_in_the_users_corpus_alone(llvm_build, tmp_path):
    replay = ("replay", "--target", "sroa", "--llvm", llvm_build(19), "--timeout", "1s")
    assert difftest(*replay, "--update", cwd=tmp_path).returncode == 0
    assert any(entry.fixed_in for entry in Corpus.load(tmp_path / "corpus").entries.values())
    done = difftest(*replay, cwd=tmp_path)
    assert done.returncode == 0, done.stdout


def test_a_night_leaves_one_report_though_a_step_fails(llvm_build, tmp_path):
    (tmp_path / "empty").mkdir()
    (tmp_path / "corpus").mkdir()
    (tmp_path / "corpus" / "fixed.ll").write_text(
        '; difftest: {"format": 1, "target": "sroa", "status": "fixed"}\n' + SLOT
    )
    build = faulty(tmp_path / "bin", llvm_build(22), rewriting("s/add i32 %x, 41/add i32 %x, 42/"))
    night = ("nightly", "--target", "sroa", "--time", "10s", "--seed", 1, "--no-packaged", "--no-reduce")
    done = difftest(*night, "--llvm", build, "--mutate", "empty", "--out", "night", cwd=tmp_path)
    assert (done.returncode, "the step 'mutate' failed" in done.stderr) == (2, True)
    summary = summary_of(tmp_path / "night")
    assert summary["targets"]["sroa"]["judged"] > 0
    assert [entry["change"] for entry in summary["replayed"]] == ["regressed"]
    assert 'classname="difftest.corpus' in (tmp_path / "night" / "junit.xml").read_text()
    assert "Regressions in the corpus" in (tmp_path / "night" / "report.html").read_text()


def test_a_build_that_hangs_is_given_up(llvm_build, tmp_path):
    build = faulty(tmp_path / "bin", llvm_build(22), f'grep -q alloca "$in" && sleep 600\n{REAL}')
    done = difftest(
        *RUN, "--cases", 1000, "--llvm", build, "--timeout", "0.2s", "--no-reduce", "--out", tmp_path / "run"
    )
    assert (done.returncode, "sroa was given up early" in done.stdout) == (1, True)


def test_a_fork_that_mends_a_known_fault_is_not_red(llvm_build, tmp_path):
    widened = """define i8 @f() {
      %slot = alloca i16
      store half poison, ptr %slot
      store i8 7, ptr %slot
      %v = load i8, ptr %slot
      ret i8 %v
    }"""
    (tmp_path / "a.ll").write_text(widened)
    assert difftest("corpus", "add", "a.ll", "--target", "sroa", cwd=tmp_path).stdout.startswith("open")
    mended = faulty(tmp_path / "bin", llvm_build(22), rewriting("s/ret i8 .*/ret i8 7/"))
    done = difftest("replay", "corpus", "--llvm", mended, "--allow-fixed", cwd=tmp_path)
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "1 now fixed")
