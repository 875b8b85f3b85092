"""The manual's links lead somewhere, and its commands and Python do what it shows."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.builds.support import plugged_in
from tests.support import script

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
TASKS = ("nightly", "your-pass", "one-transformation", "reporting", "targets")
BLOCK = re.compile(r"(?ms)^```(\w*)\n(.*?)^```")
# Installing is what .ci/run does. Bisecting, Dask and shards have tests of their own.
INSTALLING = re.compile(r"(?m)^.*pip install [^&\n]*(&& .venv/bin/(pytest.*\n)?|\n)")
ELSEWHERE = re.compile(r"git bisect|dask|--shard")
# Every command runs as it is written, but on a budget of a few cases of one target.
ON_A_BUDGET = """
case "$1" in run | nightly) few="--cases 10 --jobs 1" ;; esac
case "$1 $*" in *--passes* | *--target*) ;; run* | nightly* | replay*) few="$few --target sroa" ;; esac
case "$1" in nightly | replay) few="$few --no-packaged" ;; esac
exec {python} -m difftest "$@" $few
"""
A_TEST = """; RUN: opt -passes=instcombine -S %s
define i8 @f(i8 %x) {
  %twice = add i8 %x, %x
  ret i8 %twice
}
"""


def commands(page):
    """Each with the lines that the page shows of its output."""
    for language, text in BLOCK.findall(page.read_text()):
        if language == "sh" and not ELSEWHERE.search(text):
            yield from ((line, []) for line in INSTALLING.sub("", text).splitlines())
        elif language == "console":
            for command, *shown in (part.splitlines() for part in re.split(r"(?m)^\$ ", text)[1:]):
                yield command, shown


@pytest.mark.parametrize("page", ["README.md", *(f"docs/{name}.md" for name in TASKS)])
def test_the_commands_of_a_page_run_and_print_what_it_shows(page, llvm_build, tmp_path):
    tools = llvm_build(22)
    for major in re.findall(r"/usr/lib/llvm-(\d+)", (ROOT / page).read_text()):
        llvm_build(major)
    if "clang++-22" in (ROOT / page).read_text() and not (tools.parent / "include/llvm").exists():
        pytest.skip("needs Debian's clang-22 and llvm-22-dev")
    for build in ("build", "yesterday"):
        (tmp_path / "llvm" / build).mkdir(parents=True)
        (tmp_path / "llvm" / build / "bin").symlink_to(tools)
    (tests := tmp_path / "llvm/llvm/test/Transforms/InstCombine").mkdir(parents=True)
    (tests / "add.ll").write_text(A_TEST)
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    (tmp_path / "corpus/sroa").mkdir(parents=True)
    shutil.copy(ROOT / "corpus/sroa/poison-survives-widening.ll", tmp_path / "corpus/sroa")
    wrapper = script(tmp_path / "bin/difftest", ON_A_BUDGET.format(python=sys.executable))
    environment = os.environ | {
        "HOME": str(tmp_path),
        "PATH": f"{wrapper.parent}:{tools}:{os.environ['PATH']}",
    }
    environment |= plugged_in(tmp_path / "site") if "targets" in page else {}

    listed = list(commands(ROOT / page))
    assert listed
    for command, shown in listed:
        done = subprocess.run(
            command, shell=True, cwd=tmp_path, env=environment, capture_output=True, text=True, check=False
        )
        assert done.returncode in ((0, 1) if command.startswith("difftest") else (0,)), (command, done.stderr)
        assert "Traceback" not in done.stderr
        for line in shown:
            assert re.search(".*".join(map(re.escape, line.split("..."))), done.stdout), (line, done.stdout)


def test_the_python_of_the_api_page_runs(monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    for language, text in BLOCK.findall((ROOT / "docs/api.md").read_text()):
        assert language == "python"
        exec(text, {})
    printed = capsys.readouterr().out
    assert "@src(i8 127)" in printed
    assert "miscompile data is lost" in printed


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", BLOCK.sub("", page.read_text()))
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", BLOCK.sub("", page.read_text())):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"
