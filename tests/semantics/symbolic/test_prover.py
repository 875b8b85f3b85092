"""The prover as part of the referee: what it proves, what it refutes, and what becomes of its solver."""

import json
import os
import signal
import threading
from pathlib import Path

import pytest
from click.testing import CliRunner

from ci.benchmarks import scaling
from difftest.cli import refines
from difftest.ir import parse_module
from difftest.semantics import QUICK, Outcome, Referee
from difftest.semantics.concrete.values import Undecided
from difftest.semantics.symbolic import NOT_REPRODUCED, Prover, integers, prover, solver
from difftest.semantics.symbolic.rewriting import linked_by
from difftest.semantics.symbolic.terms import unknown
from difftest.semantics.symbolic.values import Unproved

pytestmark = pytest.mark.skipif(not solver.is_installed(), reason="bitwuzla has no wheel here")

HERE = Path(__file__).parent
PROVING = QUICK._replace(proof=300_000)
NEEDLE = """
define i1 @src(i64 noundef %x, ptr %p) {
  %y = load i32, ptr %p
  %product = mul i64 %x, 6364136223846793005
  %is_x = icmp eq i64 %product, 88172645463325252
  %hash = mul i32 %y, 2654435761
  %is_y = icmp eq i32 %hash, 12345
  %r = and i1 %is_x, %is_y
  ret i1 %r
}
define i1 @tgt(i64 noundef %x, ptr %p) {
  ret i1 false
}
"""
HARD = """
define i64 @src(i64 noundef %x, i64 noundef %y) {
  %product = mul nuw i64 %x, %y
  %r = udiv i64 %product, %y
  ret i64 %r
}
define i64 @tgt(i64 noundef %x, i64 noundef %y) {
  ret i64 %x
}
"""


def pairs(*files):
    for file in files:
        module = parse_module(file.read_text())
        for source in module.definitions:
            if source.name.startswith("src"):
                target = module.function("tgt" + source.name[3:])
                yield pytest.param(source, target, id=f"{file.stem}-{source.name}")


def judge(text, effort=PROVING, name=""):
    module = parse_module(text)
    return Referee(module, effort).judge_function(
        module.function(f"src{name}"), module.function(f"tgt{name}")
    )


def judge_easy():
    return judge((HERE / "right.ll").read_text(), name="_table")


@pytest.mark.parametrize(("source", "target"), list(pairs(HERE / "right.ll")))
def test_proved(source, target):
    judgement = Referee(source.module, PROVING).judge_function(source, target)
    assert (judgement.outcome, judgement.proved, judgement.unproved) == (Outcome.TESTED, True, "")


@pytest.mark.parametrize(
    ("source", "target"),
    list(
        pairs(
            HERE / "wrong.ll",
            HERE.parent / "pairs/unknown-intrinsics-undecided.ll",
            *sorted(HERE.parent.glob("pairs/*-wrong.ll")),
        )
    ),
)
def test_no_wrong_pair_is_proved_even_without_the_interpreter(source, target):
    with pytest.raises((Unproved, Undecided)):
        Prover(source, target, 20_000, None).seek_proof()


def test_the_solver_finds_the_one_input_and_the_interpreter_shows_it():
    assert judge(NEEDLE, QUICK).outcome is Outcome.TESTED
    example = judge(NEEDLE).counterexample
    assert example.input.values["%x"] * 6364136223846793005 % 2**64 == 88172645463325252
    assert (example.expected, example.actual) == ("i1 true", "i1 false")


def test_a_fault_in_the_encoding_is_no_alarm(monkeypatch):
    text = "declare i8 @llvm.ctpop.i8(i8)\ndefine i8 @tgt() {\nret i8 2\n}\n"
    text += "define i8 @src() {\n%r = call i8 @llvm.ctpop.i8(i8 3)\nret i8 %r\n}"
    assert judge(text).proved
    monkeypatch.setitem(integers.INTRINSICS, "ctpop", integers.INTRINSICS["bitreverse"])
    judgement = judge(text)
    assert (judgement.outcome, judgement.proved, judgement.unproved) == (
        Outcome.TESTED,
        False,
        NOT_REPRODUCED,
    )


def test_a_loop_that_is_not_exhausted_says_how_far_it_went():
    text = (HERE / "wrong.ll").read_text().replace("icmp eq i8 %i, 200", "icmp ne i8 %i, %n")
    judgement = judge(text, name="_late_turn")
    assert not judgement.proved
    assert "within 8 turns" in judgement.detail


def test_the_steps_taken_do_not_depend_on_what_was_asked_before():
    def steps_left():
        module = parse_module(HARD.replace("i64", "i6"))
        attempt = Prover(module.function("src"), module.function("tgt"), 10**6, None)
        attempt.seek_proof()
        return attempt._solver.steps

    first = steps_left()
    assert judge(HARD, QUICK._replace(proof=5000)).unproved == "the solver reached its limit"
    assert steps_left() == first < 10**6


@pytest.mark.parametrize(("limit", "value"), [("SAFETY_SECONDS", 0.05), ("MEMORY", 1 << 20)])
def test_a_solver_that_dies_costs_one_answer(monkeypatch, limit, value):
    solver._server().close()
    with monkeypatch.context() as patch:
        patch.setattr(solver, limit, value)
        judgement = judge(HARD, QUICK._replace(proof=10**9))
    assert (judgement.outcome, judgement.proved) == (Outcome.TESTED, False)
    assert "died" in judgement.unproved
    assert judge_easy().proved


def test_an_interrupt_ends_the_solver(monkeypatch):
    server = solver._server()
    ask = server.ask

    def interrupted(request):
        threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGUSR1)).start()
        return ask(request)

    monkeypatch.setattr(server, "ask", interrupted)
    usual = signal.signal(signal.SIGUSR1, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            judge(HARD, QUICK._replace(proof=10**9))
    finally:
        signal.signal(signal.SIGUSR1, usual)
    assert server.process.poll() is not None
    assert judge_easy().proved


def test_without_the_solver_nothing_is_proved(monkeypatch):
    monkeypatch.setattr(prover, "is_installed", lambda: False)
    judgement = judge_easy()
    assert (judgement.outcome, judgement.proved) == (Outcome.TESTED, False)
    assert "not proved: the solver, bitwuzla, is not installed" in judgement.detail


@pytest.mark.parametrize(
    ("text", "proved"), [(HARD.replace("i64", "i3"), True), (NEEDLE, False)], ids=["right", "wrong"]
)
def test_refines_says_whether_it_is_proved(tmp_path, text, proved):
    (file := tmp_path / "pair.ll").write_text(text)
    (function,) = json.loads(CliRunner().invoke(refines.command, [str(file), "--json"]).stdout)["functions"]
    assert function["proved"] is proved
    assert function["outcome"] == ("no-counterexample" if proved else "counterexample")


@pytest.mark.parametrize(("most", "outcome"), [(7, Outcome.REFUTED), (6, Outcome.TESTED)])
def test_a_thrifty_effort_asks_only_about_small_functions(most, outcome):
    assert judge(NEEDLE, PROVING._replace(most_solved=most)).outcome is outcome


def test_a_thrifty_effort_asks_about_any_function_with_no_defined_input():
    text = (
        NEEDLE.replace("ret i1 %r", "call void @llvm.assume(i1 %r)\nret i1 %r")
        + "declare void @llvm.assume(i1)"
    )
    assert judge(text, QUICK).outcome is Outcome.UNDECIDED
    assert judge(text, PROVING._replace(most_solved=0)).outcome is Outcome.REFUTED
    assert judge(text.replace("ret i1 false", "ret i1 true"), PROVING._replace(most_solved=0)).proved


def test_a_very_long_function_is_declined_before_its_loops_are_sorted_out():
    source, target = (scaling.nest(400).replace("@f", name) for name in ("@src", "@tgt"))
    module = parse_module(source + target)
    with pytest.raises(Unproved, match="a very long run"):
        Prover(*module.definitions, 1000, None).seek_proof()


def test_terms_are_linked_by_the_choices_that_they_share_even_through_others():
    a, b, c, d, known = (unknown(name, 8) for name in "abcde")
    links = linked_by([a + known, c * known, d + known, known, (a + known) ^ b, b * c], {a, b, c, d})
    assert links[0] is links[1] is links[4] is links[5] is not None
    assert links[2] is d
    assert links[3] is None
