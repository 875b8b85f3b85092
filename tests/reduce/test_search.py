import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from difftest.ir.case import Case
from difftest.reduce.order import count_instructions, rank
from difftest.reduce.passes.text import remove_lines
from difftest.reduce.plan import minimise
from difftest.reduce.search import Search

LINES = [f"line {number:03}\n" for number in range(200)]


def search_lines(needed, **options):
    asked = []

    def interesting(case):
        asked.append(case.data)
        return all(LINES[number] in case.data for number in needed)

    with Search(Case("", "".join(LINES)), interesting, **options) as search:
        search.run([remove_lines])
    return search.best.data, asked


@given(st.sets(st.integers(0, 199), max_size=6), st.integers(1, 3))
def test_finds_exactly_the_needed_lines_and_asks_nothing_twice(needed, jobs):
    best, asked = search_lines(needed, jobs=jobs)
    assert best == "".join(LINES[number] for number in sorted(needed))
    assert len(asked) == len(set(asked))


def test_one_line_in_many_costs_a_logarithmic_number_of_tests():
    assert len(search_lines({77})[1]) <= 20


@given(st.integers(0, 1000))
def test_jobs_do_not_change_the_path_even_when_the_test_is_erratic(salt):
    def path(jobs):
        steps = []
        erratic = lambda case: (sum(case.data.encode()) + salt) % 3 == 0  # noqa: E731
        with Search(Case("", "".join(LINES[:30])), erratic, jobs=jobs, on_progress=steps.append) as search:
            search.run([remove_lines])
        return steps

    assert path(1) == path(3)


def test_every_report_of_progress_is_simpler_than_the_last():
    steps = []
    best, _ = search_lines({3, 150}, on_progress=steps.append)
    ranks = [rank(step) for step in steps]
    assert ranks == sorted(set(ranks), reverse=True)
    assert steps[-1].data == best


def test_a_deadline_that_has_passed_returns_the_input():
    case = Case("", "define void @unneeded() {\n  ret void\n}\n")
    assert minimise(case, lambda _: True, deadline=time.monotonic()) is case


def test_text_that_cannot_be_parsed_is_reduced_by_lines():
    case = Case("", "define void @f() {\n  novel instruction\n  another\n}\n@g = global i8 0\n")
    assert minimise(case, lambda candidate: "novel" in candidate.data).data == "  novel instruction\n"


def function(*lines):
    return Case("", "define void @f(ptr %a) {\nentry:\n" + "".join(f"  {line}\n" for line in lines) + "}\n")


@pytest.mark.parametrize(
    ("simpler", "other"),
    [
        (["%v1 = alloca [99 x { i7, half }]"], ["%v1 = alloca i8", "%v2 = alloca i8"]),
        (["store i64 77, ptr %a"], ["store i8 0, ptr null"]),
        (["store i8 77, ptr %a"], ["store i8 undef, ptr %a"]),
        (["store i8 1, ptr %a"], ["store volatile i8 0, ptr %a"]),
        (["store i32 0, ptr %a"], ["store i7 0, ptr %a"]),
        (["store i8 9, ptr %a"], ["store i8 10, ptr %a"]),
        (["%v1 = alloca i8"], ["%x.1 = alloca i8"]),
        (["%v1 = getelementptr i8, ptr %a, i64 1"], ["%v1 = getelementptr i8, ptr %a, i8 1"]),
    ],
)
def test_the_order(simpler, other):
    assert rank(function(*simpler)) < rank(function(*other))


def test_an_instruction_of_several_lines_counts_once():
    text = """define void @f(i8 %a) personality ptr null {
  switch i8 %a, label %b [
    i8 0, label %b
  ]
b:
    #dbg_value(i8 0, !0, !DIExpression(), !1)
  invoke void @f(i8 0)
          to label %b unwind label %c
c:
  %pad = landingpad i8
          cleanup
  unreachable
}"""
    assert count_instructions(text) == 4
