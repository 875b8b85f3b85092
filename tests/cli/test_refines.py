import json

import pytest

from tests.support import difftest


def function(name, body):
    return f"define i8 @{name}(i8 %x) {{\n  %r = {body}\n  ret i8 %r\n}}\n"


@pytest.mark.parametrize(
    ("source", "target", "status", "said"),
    [
        ("add nsw i8 %x, 1", "add i8 %x, 1", 0, "no counterexample"),
        ("add i8 %x, 1", "add nsw i8 %x, 1", 1, "@src(i8 127) differs in the value returned"),
        ("udiv i8 %x, 0", "add i8 %x, 1", 2, "cannot judge: the source has undefined behaviour"),
    ],
)
def test_exit_status(source, target, status, said):
    done = difftest("refines", "-", stdin=function("src", source) + function("tgt", target))
    assert (done.returncode, done.stderr) == (status, "")
    assert said in done.stdout


def test_two_files_as_json_with_no_llvmlite(tmp_path):
    (tmp_path / "llvmlite.py").write_text("raise ImportError")
    (tmp_path / "a.ll").write_text(function("f", "add i8 %x, 1"))
    (tmp_path / "b.ll").write_text(function("f", "add nuw i8 %x, 1"))
    done = difftest("refines", "a.ll", "b.ll", "--json", cwd=tmp_path, env={"PYTHONPATH": str(tmp_path)})
    answer = json.loads(done.stdout)
    assert (done.returncode, answer["outcome"]) == (1, "counterexample")
    assert answer["functions"][0]["arguments"] == ["i8 -1"]


def test_nothing_to_compare():
    done = difftest("refines", "-", stdin=function("f", "add i8 %x, 1"))
    assert done.returncode == 2
    assert done.stderr.startswith("difftest: <stdin>: no definitions of @src and @tgt")


def test_a_stored_counterexample_runs_again(tmp_path):
    def pair(flag):
        text = "define i8 @%s(ptr %%p) { %%x = load i8, ptr %%p  %%r = add %s i8 %%x, 1  ret i8 %%r }\n"
        return text % ("src", "") + text % ("tgt", flag)

    stored = tmp_path / "answer.json"
    stored.write_text(difftest("refines", "-", "--json", stdin=pair("nsw")).stdout)
    again = difftest("refines", "-", "--replay", str(stored), stdin=pair("nsw"))
    assert again.returncode == 1
    assert "*%p+0 holds 7f" in again.stdout
    assert difftest("refines", "-", "--replay", str(stored), stdin=pair("nuw")).returncode == 0
    stored.write_text('{"format": 1, "functions": [{"source": 3}]}')
    broken = difftest("refines", "-", "--replay", str(stored), stdin=pair("nsw"))
    assert broken.returncode == 2
    assert "answer.json" in broken.stderr


def test_a_source_with_only_a_triple_is_read_in_the_layout_that_opt_gave_it(tmp_path):
    triple = 'target triple = "x86_64-unknown-linux-gnu"\n'
    body = "define i64 @f(ptr %p) {{\n  %v = load i64, ptr %p{}\n  ret i64 %v\n}}\n"
    (tmp_path / "a.ll").write_text(triple + body.format(""))
    (tmp_path / "b.ll").write_text('target datalayout = "e-i64:64"\n' + triple + body.format(", align 8"))
    done = difftest("refines", "a.ll", "b.ll", cwd=tmp_path)
    assert (done.returncode, "no counterexample" in done.stdout) == (0, True)
