import json
import os
import re

import pytest

from difftest.checks.judge import judge
from difftest.checks.spirv import validator as spirv_val
from difftest.checks.spirv.check import Spirv, observe
from difftest.checks.spirv.driver import BackEnd
from difftest.checks.spirv.types import judge_types
from difftest.ir import parse_module
from difftest.ir.case import Case
from difftest.models.spirv import deduce
from difftest.models.spirv.ledger import Ledger
from difftest.oracle import Llvm
from generators.spirv import generate
from tests.support import difftest, first_model_finding, generated

TRIPLE = 'target triple = "spirv64-unknown-unknown"\n'
EVENT = 'target("spirv.Event")'
KERNEL = (
    TRIPLE
    + """
@number = addrspace(1) global i16 0
@link = addrspace(1) global ptr addrspace(1) @number

define spir_func ptr addrspace(1) @next(ptr addrspace(1) %0) {
  %2 = getelementptr float, ptr addrspace(1) %0, i32 1
  ret ptr addrspace(1) %2
}

define spir_kernel void @k(ptr addrspace(1) %p, ptr addrspace(1) %unused) {
  %q = call spir_func ptr addrspace(1) @next(ptr addrspace(1) %p)
  store i32 0, ptr addrspace(1) %q
  ret void
}
"""
)
AGGREGATE_SELECT = (
    TRIPLE
    + """define spir_kernel void @k(ptr addrspace(1) %a, i1 %c) {
  %x = load { i32 }, ptr addrspace(1) %a
  %z = select i1 %c, { i32 } %x, { i32 } %x
  ret void
}"""
)
SELF_REFERENCE = (
    TRIPLE
    + """@g = addrspace(1) global [2 x ptr addrspace(1)] [ptr addrspace(1) @g, ptr addrspace(1) @g]
define spir_kernel void @k(ptr addrspace(1) %p) {
  store i32 0, ptr addrspace(1) %p
  ret void
}"""
)
ONE_LANE = (
    TRIPLE
    + """define spir_kernel void @k(ptr addrspace(1) %p) {
  store <1 x i32> zeroinitializer, ptr addrspace(1) %p
  ret void
}"""
)
needs_validator = pytest.mark.skipif(not spirv_val.find(), reason="needs spirv-val on PATH")


def check(text, llvm, **fields):
    return judge(Case("spirv", text, **fields), llvm)


def test_agreement_counts_variables_results_and_unnamed_values(llvm):
    result = check(KERNEL, llvm)
    assert result.verdict == "agree"
    assert (result.stats["values compared"], result.stats["values not revealed"]) == (8, 0)


def test_a_short_campaign_finds_no_fault_in_the_model(llvm):
    assert first_model_finding(generated(generate, 25, seed=2), llvm) is None


@pytest.mark.parametrize(
    ("field", "old", "new", "signature"),
    [
        ("after_deduction", "%q, metadata float", "%q, metadata half", "pointee of call"),
        ("after_deduction", "%q, metadata i32", "%q, metadata i64", "casts of call"),
    ],
)
def test_each_kind_of_answer_is_compared(llvm, field, old, new, signature):
    seen = observe(BackEnd(llvm), KERNEL)
    result = judge_types(seen._replace(**{field: getattr(seen, field).replace(old, new)}))
    assert (result.verdict, result.signature) == ("mismatch", signature)


@pytest.mark.parametrize(("old", "new", "kind"), [("i16", "i64", "variable"), ("float", "half", "result")])
def test_declarations_are_compared(llvm, monkeypatch, old, new, kind):
    def compile_changed(self, text):
        return compile_faithfully(self, text.replace(old, new))

    compile_faithfully = BackEnd.binary
    monkeypatch.setattr(BackEnd, "binary", compile_changed)
    assert not [each for each in check(KERNEL, llvm).findings if each.verdict == "mismatch"]
    monkeypatch.setattr(BackEnd, "binary_from_deduction", compile_changed)
    assert f"declared pointee of {kind}" in [each.signature for each in check(KERNEL, llvm).findings]


def test_a_struct_inside_a_typed_pointer_is_compared(llvm):
    text = (
        TRIPLE
        + """@n = addrspace(1) global i16 0
        @s = addrspace(1) global { ptr addrspace(1) } { ptr addrspace(1) @n }
        define void @f(ptr %p) {
          store ptr addrspace(1) @s, ptr %p
          ret void
        }"""
    )
    seen = observe(BackEnd(llvm), text)
    assert judge_types(seen).verdict == "agree"
    damaged = re.sub(r'(?m)^(%"type .*)i16', r"\1i64", seen.after_deduction)
    assert judge_types(seen._replace(after_deduction=damaged)).verdict == "mismatch"


def test_a_type_from_freed_memory_is_blamed_on_llvm(llvm):
    text = f"""{TRIPLE}define void @first(ptr %p) {{
      %deleted = load {{ i8 }}, ptr %p
      store {{ i8 }} %deleted, ptr %p
      ret void
    }}
    define void @second(ptr %q) {{
      store {{ i8 }} zeroinitializer, ptr %q
      ret void
    }}"""
    seen = observe(BackEnd(llvm), text)
    # Whether the address is used again is up to the allocator, so make it look so.
    reused = seen.after_deduction.replace("%q, metadata i32", "%q, metadata %0")
    assert judge_types(seen._replace(after_deduction=reused)).blame == "llvm"
    unrelated = re.sub(r"%q, metadata \S+", "%q, metadata half", seen.after_deduction)
    assert judge_types(seen._replace(after_deduction=unrelated)).blame == "unknown"


def test_each_run_of_llvm_may_have_its_own_order_of_addresses(llvm):
    def copying(*codes):
        names = [f"@_Z21async_work_group_copyPU3AS3{code}PU3AS1K{code}j9ocl_event" for code in codes]
        arguments = f"ptr addrspace(3) %to, ptr addrspace(1) %from, i32 1, {EVENT} poison"
        lines = [
            f"declare {EVENT} {name}(ptr addrspace(3), ptr addrspace(1), i32, {EVENT})" for name in names
        ]
        lines += ["define void @f(ptr addrspace(3) %to, ptr addrspace(1) %from) {"]
        lines += [f"call {EVENT} {name}({arguments})" for name in names]
        text = TRIPLE + "\n".join([*lines, "ret void", "}"])
        return observe(BackEnd(llvm), text, BackEnd(llvm).binary(text))

    both = copying("i", "s")
    for code, verdict in (("i", "agree"), ("s", "agree"), ("l", "mismatch")):
        assert judge_types(both._replace(binary=copying(code).binary)).verdict == verdict


def test_a_chain_of_phis_with_a_common_operand_takes_quadratic_work_at_most(monkeypatch):
    def questions(length):
        lines = [TRIPLE, "define void @f(ptr %p0, ptr %q, i1 %c) {\nb0:"]
        for at in range(1, length + 1):
            lines += [f"br i1 %c, label %s{at}, label %b{at}\ns{at}: br label %b{at}\nb{at}:"]
            lines += [f"%p{at} = phi ptr [ %p{at - 1}, %b{at - 1} ], [ %q, %s{at} ]"]
        asked = []
        monkeypatch.setattr(
            Ledger, "pointee", lambda self, value: asked.append(value) or look_up(self, value)
        )
        deduce(parse_module("\n".join([*lines, "ret void\n}"])))
        return len(asked)

    look_up = Ledger.pointee
    assert questions(60) < 4.5 * questions(30)


def test_nothing_compared_is_not_agreement(llvm):
    result = check(TRIPLE + "declare spir_func void @f()", llvm)
    assert (result.verdict, result.signature) == ("unsupported", "nothing to compare")


def test_invalid_input_is_rejected(llvm):
    assert check(TRIPLE + "define void @f() {\n %a = add i8 %a, 1\n ret void\n}", llvm).verdict == "rejected"


def test_an_abort_in_the_deduction_is_a_crash(llvm):
    result = check(AGGREGATE_SELECT, llvm)
    assert (result.verdict, result.blame) == ("crash", "llvm")
    assert "illegal aggregate intrinsic user" in result.signature


def test_types_are_still_compared_when_a_later_pass_crashes(llvm):
    result = check(SELF_REFERENCE, llvm)
    assert result.signature == "stack overflow in SPIRVModuleAnalysis::visitDecl"
    assert result.stats["values compared"] == 1


def test_a_missing_extension_is_no_fault(llvm):
    result = check(TRIPLE + "define void @f(ptr %g) {\n %s = alloca i8\n call void %g()\n ret void\n}", llvm)
    assert result.verdict == "agree"
    assert result.stats["beyond the target"] == 1


@needs_validator
def test_what_the_validator_refuses_is_invalid_output(llvm):
    result = check(ONE_LANE, llvm)
    assert (result.verdict, result.blame) == ("invalid-output", "llvm")
    assert result.signature == check(ONE_LANE.replace("i32", "float"), llvm).signature


@needs_validator
def test_a_program_that_its_environment_forbids_is_no_fault(llvm):
    text = TRIPLE + "define void @f(ptr addrspace(2) %p) {\n store i8 0, ptr addrspace(2) %p\n ret void\n}"
    result = check(text, llvm)
    assert (result.verdict, result.stats["beyond the target"]) == ("agree", 1)


@needs_validator
def test_an_operand_that_the_program_dictates_is_no_fault(llvm):
    barrier = "void @_Z22__spirv_ControlBarrierjjj"
    call = f"call {barrier}(i32 7, i32 0, i32 0)"
    text = f"{TRIPLE}declare {barrier}(i32, i32, i32)\ndefine void @f() {{\n {call}\n ret void\n}}"
    result = check(text, llvm)
    assert (result.verdict, result.stats["beyond the target"]) == ("agree", 1)


@pytest.mark.parametrize(("space", "verdict"), [(2, "crash"), (1, "agree")])
def test_a_refusal_of_printf_is_a_fault_when_it_is_untrue(llvm, space, verdict):
    pointer = f"ptr addrspace({space})"
    text = f"""{TRIPLE}declare i32 @_Z6printfPU3AS{space}Kcz({pointer}, ...)
    define void @f({pointer} %format) {{
      %count = call i32 ({pointer}, ...) @_Z6printfPU3AS{space}Kcz({pointer} %format)
      ret void
    }}
    define void @g(i8 %unrelated) {{
      ret void
    }}"""
    assert check(text, llvm).verdict == verdict


@pytest.mark.parametrize(("declared", "verdict"), [("", "crash"), ("declare void @v(...)", "agree")])
def test_a_refusal_of_variadic_functions_is_a_fault_when_there_is_none(llvm, declared, verdict):
    text = f"""{TRIPLE}{declared}
    define void @f(ptr %p) {{
      %array = insertvalue [2 x {{ i8 }}] zeroinitializer, {{ i8 }} poison, 1
      store [2 x {{ i8 }}] %array, ptr %p
      ret void
    }}"""
    result = check(text, llvm)
    assert (result.verdict, result.also) == (verdict, ())


def test_a_validator_that_crashes_blames_nobody(llvm, monkeypatch, tmp_path):
    (tmp_path / "spirv-val").write_text("#!/bin/sh\nkill -SEGV $$\n")
    (tmp_path / "spirv-val").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    result = check(KERNEL, llvm)
    assert (result.verdict, result.stats["not validated (spirv-val failed)"]) == ("agree", 1)


def test_a_missing_validator_is_said(llvm, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    result = check(ONE_LANE, llvm)
    assert result.verdict == "agree"
    assert "spirv-val is not on PATH" in result.detail


def test_bitcode_is_checked_like_text(llvm):
    case = Case("spirv", llvm.to_bitcode(KERNEL))
    assert Spirv().applies(case)
    assert judge(case, llvm).stats["values compared"] == 8


def test_the_command_for_bitcode_of_another_triple(llvm):
    case = Case("spirv", llvm.to_bitcode('target triple = "spir"'))
    assert "-mtriple=spirv32-unknown-unknown" in Spirv().command(case)
    assert not Spirv().applies(case)


@pytest.mark.parametrize(
    ("head", "triple", "applies"),
    [
        (TRIPLE, "spirv64-unknown-unknown", True),
        ("; RUN: llc -mtriple=spirv1.6-vulkan1.3-compute %s\n", "spirv1.6-vulkan1.3-compute", True),
        ('target triple = "spir"\n', "spirv32-unknown-unknown", False),
        ("", "spirv64-unknown-unknown", False),
    ],
)
def test_the_triple(head, triple, applies):
    assert f"-mtriple={triple}" in Spirv().command(Case("spirv", head))
    assert Spirv().applies(Case("spirv", head)) is applies


def test_another_build(llvm_build):
    with Llvm(llvm_build(22)) as build:
        assert check(KERNEL, build).stats["values compared"] == 8
        assert check(SELF_REFERENCE, build).verdict == "crash"
        vector = TRIPLE + "define void @f(ptr %p) {\n store <2 x ptr> zeroinitializer, ptr %p\n ret void\n}"
        assert all(part.blame == "llvm" for part in check(vector, build).findings)


def test_a_build_without_the_back_end(llvm_build):
    with Llvm(llvm_build(16)) as build:
        assert check(KERNEL, build).signature == "this build has no spirv64 back end"


def test_the_suite_of_pointer_tests(llvm, suites):
    for path in sorted((suites / "llvm" / "SPIRV-pointers").glob("type-deduce-*.ll")):
        assert not any(
            each.blame != "llvm"
            for each in check(path.read_text(), llvm, settings={"effort": "quick"}).findings
        ), path.name


def test_types_needs_no_llvm(tmp_path):
    (tmp_path / "llvmlite.py").write_text("raise ImportError")
    hidden = {"PYTHONPATH": os.pathsep.join([str(tmp_path), os.environ.get("PYTHONPATH", "")])}
    done = difftest("types", "-", "--target", "spirv", "--json", stdin=KERNEL, env=hidden)
    assert json.loads(done.stdout) == {
        "globals": {"@number": "i16", "@link": "i16 addrspace(1)*"},
        "@next": {"result": "float", "%0": "float", "%2": "float"},
        "@k": {"%p": "float", "%unused": "i8", "%q": "float"},
    }


def test_types_shows_the_rule_and_the_instruction():
    lines = difftest("types", "-", "--target", "spirv", stdin=KERNEL).stdout.splitlines()
    assert "%0 float indexed as %2 = getelementptr float, ptr addrspace(1) %0, i32 1" in [
        " ".join(line.split()) for line in lines
    ]


def test_types_says_where_bad_input_goes_wrong():
    done = difftest("types", "-", "--target", "spirv", stdin="define void @f(")
    assert done.returncode == 2
    assert done.stderr.startswith("difftest: <stdin>:1:")
