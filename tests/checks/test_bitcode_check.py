"""The bitcode check: verdicts and blame, on files with a fault planted in the model, the file or LLVM."""

from dataclasses import replace

import pytest

from ci.faults import Fault
from difftest.checks.bitcode_difference import name_difference
from difftest.checks.judge import judge
from difftest.ir.bitcode.codes import BlockId, FunctionCode
from difftest.ir.bitcode.offsets import serialise_module
from difftest.ir.case import Case
from difftest.models.bitcode import read_bitcode
from difftest.models.bitcode.tree import read_tree
from difftest.oracle import Llvm

TEXT = """
declare void @g(i32) nounwind
define i32 @f(i32 %a, i64 %b) {
  %sum = add nsw i32 %a, 1, !first !0, !second !0
  %wide = zext i32 %sum to i64
  ret i32 %sum
}
!0 = !{}
"""


def model_that(change):
    """The real reader, with `change` done to each module that it gives."""
    read = "ModuleReader(cursor, find_module(cursor), upgrade).read()"
    return Fault("planted", read_bitcode, f"return {read}", f"m = {read}; {change}; return m").planted()


def edited(case, code, edit):
    stream = read_tree(case.data)
    body = next(block for block in stream.walk() if block.id == BlockId.FUNCTION)
    edit(next(record for record in body.records() if record.code == code).operands)
    return replace(case, data=serialise_module(stream), expected=None)


def build_with(tmp_path, real, tool, script):
    """A build whose `tool` is a script, in which `$real` is the real one."""
    for name in ("opt", "llvm-dis"):
        body = script if name == tool else 'exec "$real" "$@"'
        (tmp_path / name).write_text(f"#!/bin/sh\nreal={real / name}\n{body}\n")
        (tmp_path / name).chmod(0o755)
    return Llvm(tmp_path)


@pytest.fixture
def case(llvm):
    return Case("bitcode", llvm.call("core:to_bitcode", TEXT), expected=TEXT)


def test_bitcode_and_text_agree(llvm, case):
    for each in (case, replace(case, expected=None), Case("bitcode", TEXT)):
        assert judge(each, llvm).verdict == "agree"


def test_text_that_llvm_refuses_is_rejected(llvm):
    assert judge(Case("bitcode", "define void @f() {\n  ret i32 0\n}"), llvm).verdict == "rejected"


@pytest.mark.parametrize(
    ("change", "signature"),
    [
        ("next(m.instructions()).flags = frozenset()", "read differently: add: nsw"),
        ("m.functions[0].attributes.function.clear()", "read differently: function: operand"),
        ("next(m.instructions()).metadata.pop('second')", "read differently: add: !second"),
        ("m.functions[1].entry.last.erase()", "only the model refuses: expected instruction opcode"),
    ],
)
def test_a_fault_of_the_model_is_blamed_on_it(llvm, case, change, signature):
    with model_that(change):
        assert judge(case, llvm).fault == ("mismatch", "model", signature)
        assert judge(replace(case, expected=None), llvm).fault == ("mismatch", "unknown", signature)


def test_an_exception_in_the_model_is_a_crash_even_on_a_mutant(llvm, case):
    with model_that("1 / 0"):
        result = judge(replace(case, settings={"malformed": "yes"}), llvm)
    assert (result.verdict, result.blame, result.malformed) == ("crash", "model", False)


def test_readers_that_agree_against_the_module_written_are_not_blamed(llvm, case):
    result = judge(replace(case, expected=TEXT.replace("nsw", "nuw")), llvm)
    assert (result.verdict, result.blame) == ("mismatch", "unknown")


def test_what_llvm_loses_of_its_own_bitcode_is_blamed_on_it(llvm):
    result = judge(Case("bitcode", "!n = !{!0}\n!0 = distinct !DISubrange(count: 3)"), llvm)
    assert result.fault == ("mismatch", "llvm", "read differently: DISubrange: distinct")


@pytest.mark.parametrize(
    "text",
    [
        'target triple = "spirv64-unknown-unknown"',
        "declare void @s() strictfp\ndefine void @f() {\n  call void @s()\n  ret void\n}",
    ],
)
def test_a_deliberate_upgrade_is_no_fault(llvm, text):
    assert judge(Case("bitcode", text), llvm).verdict == "agree"


def test_the_verifier_counts_as_part_of_reading(llvm, case):
    returns_the_wrong_type = edited(case, FunctionCode.RET, lambda operands: operands.__setitem__(0, 1))
    result = judge(returns_the_wrong_type, llvm)
    assert result.verdict == "rejected" and "return type" in result.detail


def test_a_crash_on_a_damaged_file_is_set_apart(llvm, case):
    result = judge(edited(case, FunctionCode.CAST, list.pop), llvm)
    assert (result.verdict, result.blame, result.malformed) == ("crash", "llvm", True)
    assert result.signature.startswith("malformed input: ")


def test_a_truncated_file_is_rejected(llvm, case):
    assert judge(Case("bitcode", case.data[:200]), llvm).verdict == "rejected"


@pytest.mark.parametrize("major", [14, 16, 22])
def test_another_builds_writer_agrees_with_the_embedded_reader(llvm_build, major):
    with Llvm(llvm_build(major)) as build:
        assert judge(Case("bitcode", TEXT), build).verdict == "agree"


def test_an_older_build_is_not_given_newer_bitcode(llvm_build, case):
    with Llvm(llvm_build(16)) as build:
        assert judge(case, build).fault == ("unsupported", None, "bitcode newer than this LLVM")


def test_a_builds_faulty_reader_is_blamed(llvm_build, tmp_path, case):
    with build_with(tmp_path, llvm_build(22), "llvm-dis", '"$real" "$@" | sed s/nsw//') as build:
        assert judge(case, build).fault == ("mismatch", "llvm", "read differently: add: nsw")


def test_a_builds_faulty_writer_is_blamed(llvm_build, tmp_path, case):
    script = 'case $1 in -o) "$real" -S | sed s/nsw// | "$real" "$@";; *) exec "$real" "$@";; esac'
    with build_with(tmp_path, llvm_build(22), "opt", script) as build:
        assert judge(case, build).fault == ("mismatch", "llvm", "read differently: add: nsw")


@pytest.mark.parametrize(
    ("first", "second", "name"),
    [
        ("  %x = load i8, ptr %p, align 1", "  %x = load i8, ptr %p, align 4", "load: align"),
        (
            "  %7 = load <2 x float>, ptr @g, align 8",
            "  %7 = load <2 x float>, ptr @g, align 2",
            "load: align",
        ),
        ('@"a b" = weak global i8 0', '@"a b" = global i8 0', "global: weak"),
        ("!1 = !{!2}\n!2 = !DIMacro(line: 3)", "!1 = !{!3}\n!3 = !DIMacro(line: 4)", "DIMacro: line"),
        ("  ret void", "  unreachable", "ret or unreachable"),
    ],
)
def test_a_difference_is_named_without_anything_of_the_input(first, second, name):
    assert name_difference(first, second) == name_difference(second, first) == name
