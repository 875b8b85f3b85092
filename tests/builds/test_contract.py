"""What every target promises, the example plug-in too: a faulty build ends red, and a sound one green."""

from functools import cache
from itertools import count

import pytest

from difftest.campaign.batches import run_batch
from difftest.campaign.bench import Bench
from difftest.checks.registry import all_targets
from difftest.oracle import Llvm
from tests.builds.support import REAL, checked, faulty, passes_lit, plugged_in
from tests.support import difftest, summary_of

TARGETS = [target.name for target in all_targets() if target.name != "example"] + ["example"]
ASAN = """cat >&2 <<END
==7==ERROR: AddressSanitizer: heap-use-after-free on address 0x602000000010 at pc 0x4f bp 0x7f sp 0x7f
    #0 0x4f in __asan_memcpy /src/asan_interceptors.cpp:22:3
    #1 0x5f in llvm::Planted::visit(llvm::Instruction&) /src/llvm/lib/Planted.cpp:10:3
END
exit 1"""
BROKEN = {
    "dies": ("kill -SEGV $$", "crash", "SIGSEGV"),
    "hangs": ("sleep 600", "hang", "over the time limit"),
    "refuses": ("echo 'error: not today' >&2; exit 1", None, "not today"),
    "apologises": ("echo 'LLVM ERROR: unsupported weather' >&2; exit 1", "crash", "unsupported weather"),
    "trips ASan": (ASAN, "crash", "AddressSanitizer: heap-use-after-free in Planted::visit"),
    "prints nothing": ("true", "invalid-output", "prints nothing"),
    "prints an empty module": ("echo '; ModuleID = \"empty\"'", None, ""),
    "never stops printing": ("yes", "hang", "over the output limit"),
}
# llc's output is binary, so there it is the input that loses its stores.
LOSES_STORES = f"""if [[ $real == */llc ]]; then sed '/^ *store /d' "$in" | "$real" "$@"
elif [[ $* == *=verify* || ($real == */opt && $* != *-passes=*) ]]; then {REAL}
else {REAL} | sed '/^  store /d'; fi"""


@pytest.fixture(scope="module")
def env(tmp_path_factory):
    return plugged_in(tmp_path_factory.mktemp("site"))


@cache
def sound_seed(target):
    """One whose first case meets none of LLVM 22's own faults, which would account for a planted one."""

    def is_sound(seed):
        first = run_batch(seed, target, range(1), {}, Bench(Llvm()), traced=False).tally
        return "agree" in first.verdicts and "beyond the target" not in first.stats

    return 2 if target == "example" else next(filter(is_sound, count(2)))


def run(target, build, out, env, *more):
    arguments = ("--target", target, "--seed", sound_seed(target), "--llvm", build, "--out", out)
    done = difftest("run", *arguments, "--jobs", 1, "--no-reduce", *more, env=env)
    return done, [finding for finding in summary_of(out)["findings"] if finding["new"]]


@pytest.mark.parametrize("fault", BROKEN)
@pytest.mark.parametrize("target", TARGETS)
def test_a_broken_build_is_red_and_never_agrees(llvm_build, tmp_path, env, target, fault):
    body, verdict, said = BROKEN[fault]
    build = faulty(tmp_path / "bin", llvm_build(22), body)
    limit = ("--timeout", "0.2s", "--cases", 1) if fault == "hangs" else ("--cases", 1)
    done, new = run(target, build, tmp_path / "run", env, *limit)
    assert done.returncode == 1, done.stdout + done.stderr
    assert "agree" not in summary_of(tmp_path / "run")["targets"][target]["verdicts"]
    assert any(said in each["signature"] and verdict in (None, each["verdict"]) for each in new), new
    assert "<failure" in (tmp_path / "run" / "junit.xml").read_text()


@pytest.mark.parametrize("target", TARGETS)
def test_wrong_code_is_caught_and_its_reproducer_shows_it_again(llvm_build, tmp_path, env, target):
    real = llvm_build(22)
    build = faulty(tmp_path / "bin", real, LOSES_STORES)
    done, new = run(
        target, build, tmp_path / "run", env, "--cases", 10 if target in ("bitcode", "example", "opt") else 4
    )
    assert done.returncode == 1, done.stdout + done.stderr
    finding = next(
        each for each in new if each["blame"] == "llvm" and each["verdict"] in ("miscompile", "mismatch")
    )
    reproducer = tmp_path / "run" / finding["reproducer"]
    status, again = checked(reproducer, "--llvm", build, env=env)
    assert (status, again["target"], again["verdict"]) == (1, target, finding["verdict"])
    assert difftest("check", "--git-bisect", reproducer, "--llvm", build, env=env).returncode == 1
    test = reproducer if reproducer.suffix == ".ll" else reproducer.with_name("bitcode.test")
    assert not passes_lit(test, build, real)
    assert passes_lit(test, real)


@pytest.mark.parametrize("target", TARGETS)
def test_the_unmodified_build_is_green(llvm_build, tmp_path, env, target):
    done, _ = run(target, llvm_build(22), tmp_path, env, "--cases", 4)
    assert done.returncode == 0, done.stdout + done.stderr
    assert summary_of(tmp_path)["targets"][target]["judged"] > 0
