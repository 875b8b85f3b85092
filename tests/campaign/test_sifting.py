from pathlib import Path

from difftest.campaign.sifting import Sieve, is_sifted
from difftest.ir.case import Case
from difftest.ir.choices import ByteChoices
from difftest.store.reproducer import load_reproducer

CORPUS = Path(__file__).parents[2] / "corpus"
LOOP = """define void @f(ptr %array) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %element = getelementptr i32, ptr %array, i64 %i
  store i32 0, ptr %element
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, 1024
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
"""


def test_a_case_in_which_llvm_does_something_new_is_chosen_over_the_usual(llvm):
    sieve, usual = Sieve(llvm), Case("vplan", LOOP)
    assert sum(sieve.sift(usual).is_wanted for _ in range(10)) <= 2
    unusual = sieve.sift(Case("vplan", LOOP.replace("store i32", "store volatile i32")))
    assert unusual.is_wanted
    assert any(str(each).startswith("remark: ") and "not vectorized" in each for each in unusual.signals)


def test_a_crash_is_judged_at_once_and_then_ever_less_often(llvm):
    sieve, case = Sieve(llvm), load_reproducer(CORPUS / "vplan" / "outer-loop-with-assume.ll").case
    sifted = [sieve.sift(case) for _ in range(9)]
    assert all(each.has_failed for each in sifted)
    assert [each.is_wanted for each in sifted] == [True, *[False] * 6, True, False]


def test_a_target_with_no_glance_has_every_case_judged(llvm):
    assert not is_sifted("sroa") and is_sifted("vplan")
    sieve = Sieve(llvm)
    assert all(sieve.sift(Case("sroa", LOOP)).is_wanted for _ in range(10))


def test_bytes_reach_the_end_of_a_table_as_often_as_its_start():
    drawn = [ByteChoices(number.to_bytes(2, "little")).below(200) for number in range(1 << 16)]
    assert drawn.count(199) > 0.9 * drawn.count(0)
