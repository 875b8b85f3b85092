"""Runs every `.ll` file in an `examples` folder of `tests/ir` or `tests/models`. To add a test, add a file:

; TEST: sroa            which of the functions below makes the output, comparing it with LLVM's
; CHECK: lshr i64 %w    the output has this; {{...}} holds a regular expression
; CHECK-NOT: alloca     it does not have this
; ERROR: is never       there is no output, but an error that says this
"""

import re
from pathlib import Path

import pytest

from difftest.checks.spirv.check import observe
from difftest.checks.spirv.driver import BackEnd
from difftest.checks.spirv.types import judge_types
from difftest.checks.sroa.driver import MODES, transform
from difftest.ir import parse_module, print_module
from difftest.ir.errors import DifftestError
from difftest.oracle import LlvmFault
from tests.models.support import answers, compare, modelled, read_both_ways

TESTS = Path(__file__).parents[1]
FILES = sorted(file for folder in ("ir", "models") for file in TESTS.glob(f"{folder}/**/examples/**/*.ll"))


def text(llvm, source):
    printed = print_module(parse_module(source))
    assert llvm.normalize(printed) == llvm.normalize(source)
    assert print_module(parse_module(printed)) == printed
    return printed


def sroa(llvm, source):
    """Both modes are compared. The output is that of modify-cfg."""
    assert compare(llvm, source, preserve_cfg=True) is None
    assert compare(llvm, source, preserve_cfg=False) is None
    return modelled(llvm, llvm.normalize(source), preserve_cfg=False)


def sroa_where_llvm_fails(llvm, source):
    with pytest.raises(LlvmFault):
        transform(llvm, source, MODES[True])
    return sroa_without_llvm(llvm, source)


def sroa_without_llvm(llvm, source):
    """LLVM only verifies the output."""
    return modelled(llvm, source, preserve_cfg=True)


def spirv(llvm, source):
    result = judge_types(observe(BackEnd(llvm), source))
    assert result.verdict == "agree", result.detail
    return "\n".join(f"{name}: {type} ({rule.name})" for name, (type, rule) in answers(source).items())


def old_bitcode(llvm, source):
    """Written with no upgrade. The output is the model's own text, before LLVM's parser can upgrade it."""
    return read_both_ways(llvm, source)[0]


RUNNERS = {
    run.__name__.replace("_", "-"): run
    for run in (text, sroa, sroa_where_llvm_fails, sroa_without_llvm, spirv, old_bitcode)
}


def pattern(expected):
    parts = re.split(r"\{\{(.*?)\}\}", expected)
    return "(?m)" + "".join(part if index % 2 else re.escape(part) for index, part in enumerate(parts))


@pytest.mark.parametrize("file", FILES, ids=lambda file: str(file.relative_to(TESTS)))
def test_example(llvm, file):
    source = file.read_text()
    (first, runner), *expectations = re.findall(r"(?m)^; ([A-Z-]+): (.*)", source)
    assert first == "TEST" and expectations
    if expectations[0][0] == "ERROR":
        with pytest.raises(DifftestError, match=pattern(expectations[0][1])):
            RUNNERS[runner](llvm, source)
        return
    output = RUNNERS[runner](llvm, source)
    for directive, expected in expectations:
        is_wanted = {"CHECK": True, "CHECK-NOT": False}[directive]
        assert bool(re.search(pattern(expected), output)) == is_wanted, f"{directive}: {expected}\n{output}"
