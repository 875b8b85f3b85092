from itertools import islice

from difftest.ir.choices import ByteChoices, SeedChoices
from generators.common.deck import dealt


def test_a_deck_gives_each_item_once_before_any_comes_again():
    drawn = list(islice(dealt(SeedChoices(1), "abbcde"), 10))
    assert sorted(drawn[:5]) == sorted(drawn[5:]) == list("abcde")
    assert drawn[:5] != drawn[5:]


def test_cases_take_turns_by_their_index_and_bytes_choose_freely():
    assert [SeedChoices(9, "spirv", index).in_turn("abc") for index in range(4, 8)] == list("bcab")
    assert ByteChoices(b"\2").in_turn("abc") == "c"
