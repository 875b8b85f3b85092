"""A build that is kept alive, or forked, is still the user's build: a fault anywhere in it is seen."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from difftest.checks.judge import judge
from difftest.ir.case import Case
from difftest.oracle import Limits, Llvm, forking
from difftest.oracle.shortcuts import Shortcuts, _libraries_of
from tests.builds.support import SLOT, faulty, rewriting

pytestmark = pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")

RARE = SLOT.replace("41", "7777")
# Stands between LLVM and its output, and does MISDEED to the rare constant.
MEDDLER = r"""
#define _GNU_SOURCE
#include <signal.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>
ssize_t write(int to, const void *text, size_t size) {
  char *found = to == 1 ? memmem(text, size, "7777", 4) : 0;
  if (found) MISDEED;
  return syscall(SYS_write, to, text, size);
}
"""


def meddler(path, misdeed="*found = '1'"):
    command = ["cc", "-shared", "-fPIC", "-xc", "-", f"-DMISDEED={misdeed}", "-o", path]
    subprocess.run(command, input=MEDDLER.encode(), check=True)
    return path


def verdict(llvm, text, *options):
    return judge(Case("sroa", text, options, settings={"mode": "modify-cfg"}), llvm).verdict


def warm(llvm, *options):
    """Until it takes any shortcut that it can, and has audited it."""
    for _ in range(10):
        assert verdict(llvm, SLOT, *options) == "agree"
    return llvm


@pytest.fixture
def starts(monkeypatch):
    """The names of the programs that are started."""
    names, popen = [], subprocess.Popen.__init__

    def noted(self, command, *arguments, **keywords):
        names.append(Path(command[0]).name)
        popen(self, command, *arguments, **keywords)

    monkeypatch.setattr(subprocess.Popen, "__init__", noted)
    return names


@pytest.mark.parametrize("major", [16, 22])
def test_opt_is_not_started_for_each_case(llvm_build, starts, major):
    with Llvm(llvm_build(major)) as llvm:
        for options in ((), ("-verify-each",)):
            warm(llvm, *options)
            starts.clear()
            assert verdict(llvm, RARE, *options) == "agree"
            assert not starts
            assert bool(llvm._shortcuts._held) == bool(options)


def test_without_a_compiler_opt_is_started(llvm_build, starts, monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(forking, "_preloadable", forking._preloadable.__wrapped__)
    with Llvm(llvm_build(22)) as llvm:
        warm(llvm, "-verify-each")
        starts.clear()
        assert (verdict(llvm, RARE, "-verify-each"), starts) == ("agree", ["opt"])


def test_a_wrapper_is_obeyed(llvm_build, tmp_path):
    with Llvm(faulty(tmp_path, llvm_build(22), rewriting("s/7777/1777/"))) as llvm:
        assert verdict(warm(llvm), RARE) == "miscompile"


@pytest.mark.parametrize(
    ("misdeed", "expected"),
    [
        ("*found = '1'", "miscompile"),
        ("raise(SIGSEGV)", "crash"),
        ("_exit(1)", "crash"),
        ("for (;;)", "hang"),
    ],
)
def test_a_preloaded_fault_is_seen_and_the_next_case_is_sound(
    llvm_build, tmp_path, monkeypatch, misdeed, expected
):
    monkeypatch.setenv("LD_PRELOAD", str(meddler(tmp_path / "fault.so", misdeed)))
    with Llvm(llvm_build(22), Limits(seconds=0.3)) as llvm:
        assert (verdict(warm(llvm), RARE), verdict(llvm, SLOT)) == (expected, "agree")
        assert llvm._shortcuts._held["opt"].close.alive


def test_a_fault_in_the_library_that_the_loader_picks_is_seen(llvm_build, tmp_path, monkeypatch):
    real = next(Path(each) for each in _libraries_of(llvm_build(19) / "opt") if "libLLVM" in each)
    image = real.read_bytes()
    assert b" nuw" in image
    (tmp_path / real.name).write_bytes(image.replace(b" nuw", b" nsw"))
    monkeypatch.setenv("LD_LIBRARY_PATH", str(tmp_path))
    with Llvm(llvm_build(19)) as llvm:
        assert (
            verdict(warm(llvm), RARE.replace("add", "add nuw").replace("7777", "2147483647")) == "miscompile"
        )
        assert llvm._shortcuts._library["opt"]
    (tmp_path / real.name).unlink()


def test_what_only_a_shortcut_shows_is_no_finding(llvm_build, monkeypatch):
    honest = Shortcuts._by_library

    def wrong(self, tool, arguments, data):
        return honest(self, tool, arguments, data.replace(b"7777", b"1777"))

    monkeypatch.setattr(Shortcuts, "_by_library", wrong)
    with Llvm(llvm_build(22)) as llvm:
        case = Case("sroa", RARE, settings={"mode": "modify-cfg"})
        assert judge(case, warm(llvm), confirmed=False).verdict == "miscompile"
        assert judge(case, llvm).verdict == "agree"
        assert judge(case, llvm, confirmed=False).verdict == "agree"


def test_the_first_run_of_a_pass_is_the_tools(llvm_build, starts):
    with warm(Llvm(llvm_build(22))) as llvm, llvm.hurried():
        starts.clear()
        llvm.optimise(SLOT, "gvn")
        llvm.optimise(RARE, "gvn")
        assert starts == ["opt"]


def test_a_held_tool_that_is_killed_is_no_finding(llvm_build):
    with warm(Llvm(llvm_build(22)), "-verify-each") as llvm:
        os.kill(llvm._shortcuts._held["opt"].close.peek()[2][0].pid, 9)
        assert [verdict(llvm, RARE, "-verify-each") for _ in range(2)] == ["agree"] * 2


def test_a_build_with_sanitizer_coverage_tells_its_edges(llvm_build, tmp_path, monkeypatch):
    if not shutil.which("clang-22"):
        pytest.skip("needs Debian's clang-22")
    flags = ["-fsanitize-coverage=inline-8bit-counters", "-fno-sanitize-link-runtime", "-DMISDEED=getpid()"]
    source = MEDDLER + "void __sanitizer_cov_8bit_counters_init(char *start, char *end) {}"
    command = ["clang-22", "-shared", "-fPIC", *flags, "-xc", "-", "-o", tmp_path / "counted.so"]
    subprocess.run(command, input=source.encode(), check=True)
    monkeypatch.setenv("LD_PRELOAD", str(tmp_path / "counted.so"))
    with warm(Llvm(llvm_build(22))) as llvm:
        llvm.take_counts()
        edges = [verdict(llvm, text) and set(llvm.take_counts()) for text in (SLOT, RARE, SLOT)]
    assert edges[0] == edges[2] and edges[1] - edges[0]
