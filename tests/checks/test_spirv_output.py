"""The check of what the back end emits, and the commands that take a `.spv` file."""

import json
import os
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

from difftest.campaign.cases import Parents, mutant
from difftest.checks.judge import judge
from difftest.checks.known import Entry, Known
from difftest.checks.spirv import validator
from difftest.checks.spirv.driver import BackEnd
from difftest.checks.spirv.output import judge_output
from difftest.ir import parse_module
from difftest.ir.case import Case
from difftest.ir.choices import SeedChoices
from difftest.oracle import Llvm
from difftest.store.lit import lit_test
from difftest.store.reproducer import load_reproducer
from tests.checks.spirv_support import Editable, compile_text, needs_spirv_tools, outputs
from tests.support import difftest

CORPUS = Path(__file__).parents[2] / "corpus" / "spirv"
PADDED = """target triple = "spirv1.6-unknown-vulkan1.3-compute"
define spir_func float @f(<3 x float> %a, <3 x float> %b) {
  %rows = alloca [5 x <3 x float>]
  %third = getelementptr [5 x <3 x float>], ptr %rows, i32 0, i32 3
  store <3 x float> %a, ptr %third
  %fourth = getelementptr [5 x <3 x float>], ptr %rows, i32 0, i32 4
  store <3 x float> %b, ptr %fourth
  %at = getelementptr i8, ptr %rows, i32 48
  %r = load float, ptr %at
  ret float %r
}
"""
RIGHT = PADDED.replace("i8, ptr %rows, i32 48", "[5 x <3 x float>], ptr %rows, i32 0, i32 3, i32 0")


@pytest.fixture
def no_validator(monkeypatch):
    monkeypatch.setattr(validator, "find", lambda: None)


def judged(llvm, text, data):
    """As if LLVM had written `data`."""
    return judge_output(BackEnd(llvm), text, llvm.normalize(text), data)


def test_a_wrong_index_is_a_miscompile_with_arguments_and_both_outcomes(llvm):
    result = judge(Case("spirv", PADDED), llvm)
    assert (result.verdict, result.blame, result.naming) == ("miscompile", "llvm", "cause")
    assert "without its padding" in result.signature
    assert all(part in result.detail for part in ("@f(<3 x float> <", "the input:", "LLVM's output:"))
    assert judge(Case("spirv", RIGHT), llvm).compared["functions run"] == 1


def test_so_it_is_on_another_build_and_its_reproducer_fails_there(llvm, llvm_build, tmp_path):
    tools, case = llvm_build(22), Case("spirv", PADDED)
    with Llvm(tools) as build:
        assert judge(case, build).verdict == "miscompile"
    test = lit_test(case, judge(case, llvm))
    command = "set -o pipefail;" + test.splitlines()[0].removeprefix("; RUN:").replace("%s", "t.ll")
    for text, status in ((PADDED, 1), (RIGHT, 0)):
        (tmp_path / "t.ll").write_text(test + text)
        done = subprocess.run(["bash", "-c", command], cwd=tmp_path, env={"PATH": f"{tools}:{os.defpath}"})
        assert done.returncode == status


def index_off_by_one(module):
    for op in module.binary.ops:
        if "AccessChain" in op.name and op.type and (index := module.binary.integer(op.ids[-1])) is not None:
            type = module.binary.definitions[op.ids[-1]].type
            words = [(index + 1) % 2**32, 0][: -(-module.binary.definitions[type].operands[0] // 32)]
            module.words[op.offset][-1] = module.declare("Constant", [type], words)
            return True
    return False


def dropped_store(module):
    return [module.words.pop(op.offset) for op in module.binary.all("Store")[-1:]]


def wrong_load_type(module):
    for op in module.binary.all("Load")[:1]:
        module.words[op.offset][1] = module.declare("TypeStruct", [], [op.type])
    return module.binary.all("Load")


def narrower_access(module):
    """Well typed, so only running it shows: a store through a cast that writes one byte."""
    binary = module.binary
    bytes_ = [op.result for op in binary.all("TypeInt") if op.operands[0] == 8]
    for op in binary.all("Store")[-1:] if bytes_ and not binary.is_logical else ():
        storage = binary.definitions[binary.definitions[op.ids[0]].type].operands[0]
        pointer = module.declare("TypePointer", [], [storage, bytes_[0]])
        value, cast = module.declare("ConstantNull", bytes_, []), module.bound
        module.bound += 1
        module.words[op.offset] = [4 << 16 | 124, pointer, cast, op.ids[0], 3 << 16 | 62, cast, value]
        return True
    return False


@pytest.mark.parametrize(
    ("plant", "verdict"),
    [
        (index_off_by_one, "miscompile"),
        (dropped_store, "miscompile"),
        (narrower_access, "miscompile"),
        (wrong_load_type, "invalid-output"),
    ],
)
def test_a_planted_fault_is_caught_in_a_few_cases(plant, verdict, llvm, no_validator):
    caught = 0
    for text, data in outputs(llvm, 40):
        module = Editable(data)
        if plant(module) and judged(llvm, text, module.data).verdict == verdict:
            caught += not judged(llvm, text, data).findings
        if caught == 3:
            return
    pytest.fail(f"caught only {caught} times in 40 cases")


SYNCHRONISING = """target triple = "spirv64-unknown-unknown"
define spir_func void @inner(ptr addrspace(1) %p, i1 %c) {{
  br i1 {}, label %taken, label %end
taken:
  {}
  br label %end
end:
  ret void
}}
"""
STORE = "store i32 1, ptr addrspace(1) %p"


@pytest.mark.parametrize(
    ("kind", "strong", "weak"),
    [
        ("atomic store", "atomicrmw xchg ptr addrspace(1) %p, i32 1 monotonic", STORE),
        ("volatile access", STORE.replace("store", "store volatile"), STORE),
        ("barrier", "fence seq_cst", ""),
    ],
)
def test_a_guarantee_to_other_invocations_must_stay_if_it_is_reached(kind, strong, weak, llvm, no_validator):
    def signatures(condition, source, output):
        source, output = (SYNCHRONISING.format(condition, each) for each in (source, output))
        return [each.signature for each in judged(llvm, source, compile_text(llvm, output)).findings]

    assert f"no {kind} is left" in signatures("%c", strong, weak)
    assert not signatures("%c", strong, strong) + signatures("false", strong, weak)


def test_each_lone_operation_that_is_wrong_is_named(llvm, no_validator):
    text = 'target triple = "spirv64-unknown-unknown"\n' + "".join(
        f"define i8 @{name}(i8 %a, i8 %b) {{\n%r = {name} i8 %a, %b\nret i8 %r\n}}\n"
        for name in ("add", "or")
    )
    result = judged(llvm, text, compile_text(llvm, text.replace("= add", "= sub").replace("= or", "= and")))
    assert [each.signature for each in result.findings] == [
        f"behaviour changed: value, in {name}" for name in ("add", "or")
    ]


def test_a_users_file_is_tried_on_more_inputs_than_a_generated_case(llvm, no_validator):
    text = """target triple = "spirv64-unknown-unknown"
    define i32 @f(i32 noundef %a, i32 noundef %b, i32 noundef %c) {
      %r = call i32 @llvm.fshl(i32 %a, i32 %b, i32 %c)
      ret i32 %r
    }"""
    assert judge(Case("spirv", text), llvm).verdict == "miscompile"


def test_most_generated_kernels_are_judged(llvm, no_validator):
    results = [judged(llvm, text, data) for text, data in outputs(llvm, 100)]
    assert sum(result.stats["outputs judged"] for result in results) >= 0.75 * len(results)
    assert all(result.naming != "symptom" for result in results if result.findings)


def test_most_of_llvms_pointer_tests_are_judged(llvm, suites, no_validator):
    files = sorted((suites / "llvm" / "SPIRV-pointers").glob("*.ll"))
    results = [judge(Case("spirv", file.read_text(), settings={"effort": "quick"}), llvm) for file in files]
    assert sum(result.stats.get("outputs judged", 0) for result in results) >= 0.8 * len(files)
    assert not [result for result in results if result.verdict == "miscompile"]


@pytest.mark.parametrize("data", [b"", b"; ModuleID = 'nothing'\n"])
def test_output_that_is_not_spirv_is_invalid(data, llvm):
    assert judged(llvm, RIGHT, data).signature == "the output is not a SPIR-V module"


def test_an_ill_typed_function_hides_no_wrong_code_in_another(llvm, no_validator):
    text = (CORPUS / "phi-of-retyped-call.ll").read_text()
    text += PADDED[PADDED.index("define") :].replace("@f(", "@other(").replace("i32 48", "i32 64")
    data = compile_text(llvm, text.replace("i32 64", "i32 48"))
    assert [each.verdict for each in judged(llvm, text, data).findings] == ["invalid-output", "miscompile"]


def test_a_lost_function_is_invalid(llvm, no_validator):
    result = judged(llvm, RIGHT, compile_text(llvm, RIGHT.replace("@f", "@g")))
    assert (result.verdict, result.signature) == ("invalid-output", "a function is missing from the output")


FORMERLY = {
    "global-retyped-by-use": "spirv-val: wrong type in OpVariable",
    "gep-retyped-by-phi": "spirv-val: wrong type in Op*AccessChain*",
    "gep-with-boolean-index": "spirv-val: Element must be an integer",
    "global-passed-to-builtin": "spirv-val: wrong type in OpExtInst",
    "shader-argument-cast": "spirv-val: Pointer operand ID must be a memory object declaration",
}


@pytest.mark.parametrize(("name", "signature"), FORMERLY.items())
def test_an_entry_from_when_only_spirv_val_saw_the_fault_still_knows_it(name, signature, llvm, no_validator):
    case = load_reproducer(CORPUS / f"{name}.ll").case
    result = judge(case, llvm)
    assert result.signature.startswith("ill-typed") and not result.needs
    stored = replace(case, settings={"needs": "spirv-val"})
    entry = Entry(name, stored, replace(result, signature=signature, formerly=""), "22.1.0")
    assert Known([entry]).standings(case, [result], llvm)[0].entry == name


@needs_spirv_tools
@pytest.mark.parametrize("name", FORMERLY)
def test_the_validator_changes_no_signature(name, llvm, monkeypatch):
    case = load_reproducer(CORPUS / f"{name}.ll").case
    validated = [each.fault for each in judge(case, llvm).findings]
    monkeypatch.setattr(validator, "find", lambda: None)
    assert [each.fault for each in judge(case, llvm).findings] == validated


@pytest.mark.parametrize(("text", "status"), [(RIGHT, 0), (PADDED, 1)], ids=["right", "wrong"])
def test_refines_and_dis_take_a_binary(text, status, llvm, tmp_path):
    (tmp_path / "k.ll").write_text(text)
    (tmp_path / "k.spv").write_bytes(data := compile_text(llvm, text))
    done = difftest("refines", "--json", "k.ll", "k.spv", cwd=tmp_path, env={"PATH": os.devnull})
    assert (done.returncode, json.loads(done.stdout)["functions"][0]["source"]) == (status, "@f")
    assert parse_module(llvm.normalize(difftest("dis", "-", stdin=data).stdout)).function("f").blocks


@pytest.mark.parametrize(("size", "message"), [(0, "magic number"), (46, "inside a word"), (44, "at byte")])
def test_a_malformed_file_is_one_line_and_status_2(size, message, llvm, tmp_path):
    (tmp_path / "K.SPV").write_bytes(compile_text(llvm, RIGHT)[:size])
    done = difftest("dis", "K.SPV", cwd=tmp_path)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert "K.SPV: " in done.stderr and message in done.stderr


def test_a_wrong_operation_is_named_though_its_result_is_stored(llvm):
    text = """define void @f(i1 %flag, ptr %out) {
      %number = sitofp i1 %flag to float
      store float %number, ptr %out
      ret void
    }"""
    found = judge(Case("spirv", text), llvm)
    assert (found.signature, found.family) == (
        "behaviour changed: value, in sitofp of i1",
        "behaviour changed",
    )


def test_a_vector_of_odd_integers_is_one_fault_whatever_meets_it(llvm):
    text = """define <2 x i1> @f() {
      %same = icmp eq <2 x i2> zeroinitializer, zeroinitializer
      ret <2 x i1> %same
    }"""
    found = judge(Case("spirv", text), llvm)
    assert found.signature == "fatal error: unable to legalize a vector of integers of odd width"
    assert found.formerly == "fatal error: unable to legalize instruction G_ICMP"


def test_a_mutant_keeps_the_triple_and_extensions_of_its_run_line(llvm):
    extension = "--spirv-ext=+SPV_KHR_bit_instructions"
    text = f"; RUN: llc -mtriple=spirv-unknown-vulkan {extension} %s\n"
    text += "define i32 @f(i32 %n) {\n ret i32 %n\n}\n"
    case = mutant(Parents(Case("spirv", text), text), SeedChoices(1), llvm)
    assert 'target triple = "spirv-unknown-vulkan"' in case.data
    assert case.llvm_options == (extension,)


def test_an_unknown_callee_has_no_poison_to_give_back(llvm):
    text = """declare ptr @external(ptr)
    define void @f(ptr %given) {
      %answer = call ptr @external(ptr %given)
      %frozen = freeze ptr %answer
      call ptr @external(ptr %frozen)
      ret void
    }"""
    result = judge(Case("spirv", text), llvm)
    assert (result.verdict, result.compared["functions run"]) == ("agree", 1)
