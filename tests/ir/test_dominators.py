from hypothesis import given, settings
from hypothesis import strategies as st

from difftest.ir.constants import i32
from difftest.ir.dominators import DominatorTree, reverse_post_order
from difftest.ir.instructions import Return, Switch
from difftest.ir.module import Function
from difftest.ir.types import VOID, FunctionType


def function_with(edges):
    function = Function("f", FunctionType(VOID))
    blocks = [function.add_block() for _ in edges]
    for block, targets in zip(blocks, edges, strict=True):
        cases = [(i32(number), blocks[target]) for number, target in enumerate(targets)]
        block.append(Switch(i32(0), cases[0][1], cases[1:]) if cases else Return())
    return function


def reachable_without(function, removed):
    seen = [block for block in [function.entry] if block is not removed]
    for block in seen:
        seen += [next for next in dict.fromkeys(block.successors) if next not in seen and next is not removed]
    return seen


@settings(max_examples=300)
@given(st.lists(st.lists(st.integers(1, 9), max_size=3), min_size=10, max_size=10))
def test_a_dominator_is_a_block_that_every_path_passes(edges):
    function = function_with(edges)
    tree = DominatorTree(function)
    assert set(reverse_post_order(function)) == set(reachable_without(function, None))
    for first in function.blocks:
        avoiding = reachable_without(function, first)
        assert all(tree.dominates(first, second) == (second not in avoiding) for second in function.blocks)


def test_a_long_chain_needs_no_recursion():
    function = function_with([[number + 1, max(number // 2, 1)] for number in range(20_000)] + [[]])
    assert DominatorTree(function).level[function.blocks[-1]] == 20_000
