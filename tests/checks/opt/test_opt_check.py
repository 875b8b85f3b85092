import json
import shutil
import subprocess
from pathlib import Path

import pytest

from difftest.campaign.cases import MutationSources
from difftest.checks.behaviour import refereed
from difftest.checks.judge import judge
from difftest.checks.known import Entry, Known
from difftest.checks.opt.pipelines import in_run_lines
from difftest.checks.registry import target_named
from difftest.checks.wrong_code.entities import Entities
from difftest.ir import parse_module
from difftest.ir.case import Case
from difftest.ir.choices import SeedChoices
from difftest.ir.errors import InputError
from difftest.oracle import Llvm
from difftest.oracle.llvm import Optimised
from difftest.semantics.concrete.refinement import Baseline
from difftest.store.reproducer import load_reproducer
from tests.support import difftest, script, summary_of

HERE = Path(__file__).parent
QUICK = {"effort": "quick"}
ARITHMETIC = """
define i8 @bystander(i8 %x) {
  %y = mul i8 %x, 4
  ret i8 %y
}
define i8 @f(i8 %x, i8 %y, ptr %p) {
  %slot = alloca i8
  store i8 %x, ptr %slot
  %again = load i8, ptr %slot
  %sum = add i8 %again, %y
  store i8 %sum, ptr %p
  %difference = sub i8 %x, %y
  ret i8 %difference
}
"""


def case_of(text, passes, *options):
    return Case("opt", text, options, {"passes": passes, **QUICK})


def miscompile(name):
    return (HERE / "miscompiles" / f"{name}.ll").read_text()


@pytest.fixture(scope="session")
def plugin(tmp_path_factory):
    if not shutil.which("clang++-22") or not Path("/usr/lib/llvm-22/include/llvm").exists():
        pytest.skip("needs Debian's clang-22 and llvm-22-dev")
    library = tmp_path_factory.mktemp("plugin") / "wrong_passes.so"
    flags = subprocess.check_output(["llvm-config-22", "--cxxflags"], text=True).split()
    subprocess.run(
        [
            "clang++-22",
            "-shared",
            "-fPIC",
            *flags,
            HERE.parents[2] / "examples/wrong_passes.cpp",
            "-o",
            library,
        ],
        check=True,
    )
    return library


def test_a_plugin_is_judged_blamed_and_reduced(plugin, llvm_build, tmp_path):
    """In one test, since each process of the test run would compile the plug-in again."""
    build, option = Llvm(llvm_build(22)), f"-load-pass-plugin={plugin}"
    for _ in range(10):  # after which `opt` is forked, and no longer started
        assert judge(case_of(ARITHMETIC, "commute", option), build).verdict == "agree"

    found = judge(case_of(ARITHMETIC, "sroa,swap-sub,commute", option), build)
    assert (found.verdict, found.blame, found.guilty_pass) == ("miscompile", "llvm", "swap-sub")
    assert found.isolated.settings["passes"] == "swap-sub"
    assert "alloca" not in found.isolated.data and "bystander" not in found.isolated.data

    arguments = ["--llvm", llvm_build(22), "--load-pass-plugin", plugin]
    done = difftest("run", "--seed", 1, "--cases", 12, "--passes", "add-nsw", *arguments, "--out", tmp_path)
    (finding,) = summary_of(tmp_path)["findings"]
    assert (done.returncode, finding["pass"]) == (1, "add-nsw")
    assert finding["signature"] == "add-nsw: unjustified nsw on add" != found.signature
    reproducer = tmp_path / finding["reproducer"]
    assert len(list(parse_module(load_reproducer(reproducer).case.data).instructions())) <= 5
    assert "-passes=add-nsw" in reproducer.read_text().splitlines()[0]
    assert difftest("check", reproducer, *arguments).returncode == 1
    assert "load code" in difftest("check", reproducer, "--llvm", llvm_build(22)).stderr


@pytest.mark.parametrize(
    ("name", "signature"),
    [
        ("instcombine-bitcast-drops-constant-lane", "instcombine: a wrong value"),
        ("instcombine-phi-of-geps-keeps-inbounds", "instcombine: unjustified inbounds, rewriting"),
    ],
)
def test_a_fault_of_llvm_16_is_found_there_and_not_where_it_is_fixed(llvm, llvm_build, name, signature):
    case = case_of(miscompile(name), "instcombine")
    assert judge(case, Llvm(llvm_build(16))).signature.startswith(signature)
    assert judge(case, llvm).verdict == "agree"


def test_reducing_a_default_pipeline_leaves_the_guilty_pass_alone(llvm_build, tmp_path):
    source, reduced = (
        HERE / "miscompiles" / "instcombine-bitcast-drops-constant-lane.ll",
        tmp_path / "reduced.ll",
    )
    done = difftest("check", source, "--passes", "default<O2>", "--llvm", llvm_build(16), "--json")
    assert json.loads(done.stdout)["pass"] == "instcombine"
    difftest("reduce", source, "-o", reduced, "--passes", "default<O2>", "--llvm", llvm_build(16), "-j1")
    assert reduced.read_text().startswith("; RUN: opt -passes=instcombine -S %s")


def test_the_embedded_llvm_can_be_bisected_too(llvm):
    body = "store <2 x i8> %a, ptr %p\n%v = load i8, ptr %p\nret i8 %v"
    text = f"define i8 @f(<2 x i8> %a, ptr %p) {{\n{body}\n}}"
    for _ in range(2):
        assert judge(case_of(text, "adce,sccp,gvn,adce"), llvm).guilty_pass == "gvn"


def test_a_callee_is_judged_in_its_callers(llvm, llvm_build, tmp_path):
    text = """
    define internal i8 @callee(i8 %x, i8 %unused) {
      %y = xor i8 %x, 77
      ret i8 %y
    }
    define i8 @f(i8 %x) {
      %y = call i8 @callee(i8 %x, i8 1)
      ret i8 %y
    }"""
    assert judge(case_of(text, "deadargelim"), llvm).compared == {"functions run": 1}
    script(tmp_path / "opt", f'{llvm_build(22)}/opt "$@" | sed "s/, 77/, 78/"')
    assert judge(case_of(text, "verify"), Llvm(tmp_path)).verdict == "miscompile"


def test_a_changed_function_that_cannot_be_judged_is_counted_and_named(llvm):
    endless = "define i8 @g(i8 %x) {\n  %y = mul i8 %x, 4\n  %z = call i8 @g(i8 %y)\n  ret i8 %z\n}"
    result = judge(case_of(ARITHMETIC + endless, "instcombine"), llvm)
    assert (result.verdict, result.stats["changed functions declined"]) == ("agree", 1)
    assert result.detail.startswith("@g was not judged: ")


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("shl i8 %x, 1", "add i8 %x, %x", "wrong for an undef argument, rewriting shift"),
        ("shl i8 %x, 1", "add i8 %x, 1", "a wrong value, rewriting shift"),
        ("shl i8 %x, 1", "mul nuw i8 %x, 2", "unjustified nuw, rewriting shift"),
        ("shl", "shl nuw", "unjustified nuw on shl"),
    ],
)
def test_a_fault_is_named_by_what_it_needs(old, new, fault):
    before = "define i8 @f(i8 %x) {\n  %r = shl i8 %x, 1\n  ret i8 %r\n}\n"
    after = before.replace(old, new)
    assert refereed(Optimised(before, after, after), "p").signature == f"p: {fault}"


def test_a_fault_in_a_callee_is_named_as_if_it_were_in_the_caller():
    before = "define internal i8 @g(i8 %x) {\n  %r = shl i8 %x, 1\n  ret i8 %r\n}\n"
    before += "define i8 @f(i8 %x) {\n  %r = call i8 @g(i8 %x)\n  ret i8 %r\n}\n"
    after = before.replace("shl", "shl nuw")
    assert refereed(Optimised(before, after, after), "p").signature == "p: unjustified nuw on shl"


def test_an_entry_is_replayed_with_its_own_pipeline(tmp_path):
    (tmp_path / "opt").mkdir()
    shutil.copy(HERE.parents[2] / "corpus/opt/forwarded-vector-spreads-poison.ll", tmp_path / "opt")
    done = difftest("replay", tmp_path, "--passes", "adce", "-j1")
    assert done.returncode == 0 and "1 still open" in done.stdout


def test_a_function_is_changed_when_anything_that_it_mentions_is():
    text = (
        "define void @f() #0 {\n  ret void\n}\ndefine void @g() {\n  ret void\n}\nattributes #0 = { cold }\n"
    )
    before, after = Entities(text), Entities(text.replace("cold", "noreturn"))
    assert [before.needed_by([name]) == after.needed_by([name]) for name in before.functions] == [False, True]


def test_an_excerpt_of_a_long_file_keeps_the_callers_of_its_function():
    bodies = {"f": "", "f1": "", "g": "call void @f()", "h": "call void @f1()"}
    text = "".join(f"define void @{name}() {{\n  {body}\n  ret void\n}}\n" for name, body in bodies.items())
    assert Entities(text).users_of("@f") == ["@f", "@g"]


def test_a_test_passes_on_no_option_that_only_checks_it():
    text = (
        "; RUN: opt -passes=slsr -geps-verify-no-dead-code -sbvec-print-pass-pipeline -slp-threshold=1 < %s"
    )
    assert in_run_lines(text) == [("slsr", "-slp-threshold=1", "")]


def test_a_campaign_whose_pass_changes_nothing_has_not_tested_it(tmp_path):
    done = difftest("run", "--seed", 1, "--cases", 5, "--passes", "no-op-function", "--out", tmp_path)
    assert done.returncode == 2 and "the pipeline changed nothing" in done.stderr


@pytest.mark.parametrize("pipeline", ["no-such-pass", "loop(licm)"])
def test_a_bad_pipeline_is_a_usage_error(pipeline):
    done = difftest("check", "-", "--passes", pipeline, stdin=ARITHMETIC)
    assert done.returncode == 2 and f"cannot run '{pipeline}'" in done.stderr


def test_a_pass_that_an_old_build_lacks_is_no_finding(llvm_build):
    assert judge(case_of(ARITHMETIC, "infer-alignment"), Llvm(llvm_build(16))).verdict == "unsupported"


def test_a_pass_that_needs_a_machine_is_no_finding_without_one(llvm):
    assert judge(case_of(ARITHMETIC, "safe-stack"), llvm).verdict == "unsupported"


def test_a_file_cannot_ask_for_a_pass_that_writes_files(tmp_path):
    header = '; difftest: {"format": 1, "target": "opt", "settings": {"passes": "dot-cfg"}}\n'
    done = difftest("check", "-", stdin=header + ARITHMETIC, cwd=tmp_path)
    assert done.returncode == 2 and "dot-cfg" in done.stderr and not list(tmp_path.iterdir())


def test_mutants_are_run_through_the_pass_of_their_run_line(tmp_path):
    (tmp_path / "test.ll").write_text(f"; RUN: opt -S -passes=mem2reg < %s | FileCheck %s\n{ARITHMETIC}")
    out = tmp_path / "out"
    difftest(
        "run", "--seed", 1, "--cases", 10, "--target", "opt", "--mutate", tmp_path / "test.ll", "--out", out
    )
    assert summary_of(out)["targets"]["opt"]["stats"]["functions changed by mem2reg"] >= 5


def test_different_transformations_give_the_fuzzer_different_signals(llvm):
    first, second = (judge(case_of(ARITHMETIC, name), llvm).signals for name in ("instcombine", "sroa"))
    assert first and second and first.isdisjoint(second)


CALLER = "define i8 @f(i8 %x) {\n  %r = call i8 @g(i8 %x)\n  ret i8 %r\n}\n"
CALLEE = "@g(i8 %x) unnamed_addr {\n  %y = mul i8 %x, %x\n  %z = xor i8 %y, %x\n  ret i8 %z\n}\n"
OPENMP = """
declare void @omp_set_num_threads(i32)
define void @f() {
  call void @omp_set_num_threads(i32 1)
  ret void
}
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp", i32 50}
"""


@pytest.mark.parametrize(
    ("text", "passes", "reason"),
    [
        (ARITHMETIC, "function-import", "a pipeline that runs on no module"),
        (OPENMP, "openmp-opt", "meant to change behaviour"),
        (OPENMP, "default<O2>", "meant to change behaviour"),
        (f"{CALLER}define available_externally i8 {CALLEE}", "elim-avail-extern", "left to another module"),
    ],
)
def test_what_a_pass_is_meant_to_do_is_no_finding(llvm, text, passes, reason):
    result = judge(case_of(text, passes), llvm)
    assert result.verdict == "unsupported" and reason in result.signature


def test_a_function_that_becomes_an_alias_is_not_missing(llvm):
    text = f"define i8 {CALLEE}define i8 {CALLEE.replace('@g', '@h')}"
    case = case_of(text, "mergefunc", "-mergefunc-use-aliases")
    assert " alias " in llvm.optimise(text, "mergefunc", case.llvm_options).after
    assert not judge(case, llvm).findings


def test_what_llvm_knows_of_the_library_holds_in_a_callee_too(llvm):
    text = """
    @name = external global i8
    declare i32 @printf(ptr, ...)
    define internal void @g() {
      call i32 (ptr, ...) @printf(ptr @name)
      ret void
    }
    define void @f() {
      call void @g()
      ret void
    }"""
    result = judge(Case("opt", text, (), {"passes": "inferattrs"}), llvm)
    assert result.verdict == "unsupported" and "the library function printf" in result.signature


def test_a_build_is_not_blamed_for_the_embedded_llvms_crash_on_its_input(llvm, llvm_build):
    text = "declare i1 @llvm.coro.end(ptr, i1)\n"
    text += "define void @f() {\n  call i1 @llvm.coro.end(ptr null, i1 false)\n  ret void\n}"
    assert judge(Case("bitcode", text), llvm).verdict == "crash"
    assert judge(case_of(text, "dce"), Llvm(llvm_build(22))).verdict == "unsupported"


def test_an_endless_loop_is_not_run_to_the_longest_limit_in_each_replay(monkeypatch):
    limits, start = set(), Baseline.start
    monkeypatch.setattr(Baseline, "start", lambda *given: limits.add(given[2]) or start(*given))
    before = "define void @f() {\n  br label %loop\nloop:\n  br label %loop\n}\n"
    after = "define void @f() {\n  ret void\n}\n"
    assert refereed(Optimised(before, after, after), "p").verdict == "miscompile"
    assert max(limits) < 100_000


def test_a_fault_of_a_pass_is_known_whichever_target_found_it(llvm):
    stored = load_reproducer(HERE.parents[2] / "corpus/vplan/empty-loop-hint.ll")
    known = Known([Entry("hint", stored.case, stored.result, stored.llvm)]).of_target("opt")
    case = case_of(stored.case.data, "loop-vectorize")
    found = judge(case, llvm).findings
    assert known.standings(case, found, llvm)[0].entry == "hint"
    assert known.standings(case_of(case.data, "loop-unroll"), found, llvm)[0].is_new


def test_a_mutant_is_not_given_to_a_pass_that_trusts_its_front_end():
    parent = Case("opt", f"; RUN: opt -passes=openmp-opt %s\n; RUN: opt -O2 %s\n{OPENMP}")
    drawn = {
        target_named("opt").inherited(parent, SeedChoices(seed)).settings["passes"] for seed in range(20)
    }
    assert drawn == {"instcombine", "simplifycfg", "gvn"}


def test_a_file_that_is_no_text_does_not_stop_the_mutation_of_its_folder(tmp_path):
    (folder := tmp_path / "tests").mkdir()
    (folder / "good.ll").write_text(ARITHMETIC)
    (folder / "odd.ll").write_bytes(b"@a\0b = global i8 0")
    arguments = ("run", "--seed", 1, "--cases", 2, "--passes", "sroa", "-j1", "--mutate")
    done = difftest(*arguments, folder, cwd=tmp_path)
    assert done.returncode == 0 and "left out: " in done.stdout and "odd.ll" in done.stdout
    with pytest.raises(InputError, match=r"odd\.ll"):
        MutationSources([folder / "good.ll", folder / "odd.ll"], ["opt"])


@pytest.mark.parametrize("use", ["ptrtoint ptr @a to i8", "add i8 ptrtoint (ptr @a to i8), 1"])
def test_constants_that_are_merged_may_change_their_address(llvm, use):
    text = "@a = internal unnamed_addr constant i8 0\n@b = unnamed_addr constant i8 0\n"
    text += f"define i8 @f() {{\n%r = {use}\nret i8 %r\n}}"
    assert "an internal global" in judge(case_of(text, "constmerge"), llvm).signature


@pytest.mark.parametrize(("returned", "is_speculation"), [("%wanted", True), ("%extra", False)])
def test_a_call_too_many_is_told_from_a_call_with_wrong_arguments(returned, is_speculation):
    before = "declare i8 @pure(i8) nounwind willreturn memory(none)\n"
    before += "define i8 @f() {\nvector.body:\n  %wanted = call i8 @pure(i8 1)\n  ret i8 %wanted\n}\n"
    after = before.replace("ret i8 %wanted", f"%extra = call i8 @pure(i8 2)\n  ret i8 {returned}")
    found = refereed(Optimised(before, after, after), "p")
    assert (found.verdict, "not speculatable" in found.signature) == ("miscompile", is_speculation)


def test_a_pointer_made_from_anothers_address_need_not_reach_its_neighbour(llvm):
    text = """
    target datalayout = "p2:8:8"
    define i8 @f(<2 x ptr addrspace(2)> %both) {
      %addresses = ptrtoint <2 x ptr addrspace(2)> %both to <2 x i8>
      %again = inttoptr <2 x i8> %addresses to <2 x ptr addrspace(2)>
      %first = extractelement <2 x ptr addrspace(2)> %again, i32 0
      %next = getelementptr i8, ptr addrspace(2) %first, i64 1
      %r = load i8, ptr addrspace(2) %next
      ret i8 %r
    }"""
    assert not judge(case_of(text, "instcombine"), llvm).findings


def test_a_null_string_for_printf_may_be_taken_not_to_happen(llvm):
    text = """
    @format = constant [4 x i8] c"%s\\0A\\00"
    declare void @first()
    declare i32 @printf(ptr, ...)
    define void @f(i1 %is_null, ptr %given) {
    entry:
      br i1 %is_null, label %null, label %print
    null:
      call void @first()
      br label %print
    print:
      %string = phi ptr [ null, %null ], [ %given, %entry ]
      call i32 (ptr, ...) @printf(ptr @format, ptr %string)
      ret void
    }"""
    assert "unreachable" in llvm.optimise(text, "default<O3>").after
    assert not judge(case_of(text, "default<O3>"), llvm).findings


def test_an_option_of_a_run_line_keeps_a_value_that_stands_apart():
    line = '; RUN: opt -passes=dse --data-layout "e" -dse-limit 4 -fast %s -slow < %s 2>&1 | FileCheck %s\n'
    assert in_run_lines(line) == [("dse", "--data-layout=e -dse-limit=4 -fast -slow", "")]


def test_a_pass_is_blamed_though_only_later_ones_make_its_fault_plain(llvm):
    text = """define i4 @f(i8 %a) {
    entry:
      %is_last = icmp eq i8 %a, 0
      br i1 %is_last, label %last, label %deeper
    deeper:
      %less = add i8 %a, -1
      %rest = call i4 @f(i8 %less)
      %sum = add nsw i4 %rest, 1
      ret i4 %sum
    last:
      ret i4 -8
    }"""
    found = judge(Case("opt", text, (), {"passes": "default<O3>", "effort": "quick"}), llvm)
    assert found.guilty_pass == "tailcallelim"


def test_a_call_that_only_writes_may_be_made_once_for_twice(llvm):
    text = """
    declare void @fill() memory(write)
    define void @f(ptr %a) {
      call void @fill()
      call void @fill()
      store i8 0, ptr %a
      ret void
    }"""
    assert llvm.optimise(text, "early-cse").after.count("call void") == 1
    assert not judge(Case("opt", text, (), {"passes": "early-cse"}), llvm).findings


@pytest.mark.parametrize(("slot", "verdict"), [("%given", "agree"), ("%own", "miscompile")])
def test_a_tail_call_is_kept_from_its_callers_stack_and_no_other(slot, verdict):
    before = f"""declare void @use(ptr)
define internal void @inner(ptr %given) {{
  %own = alloca i8
  call void @use(ptr {slot})
  ret void
}}
define void @outer() {{
  %slot = alloca i8
  call void @inner(ptr %slot)
  ret void
}}
"""
    after = before.replace("call void @use", "tail call void @use")
    assert refereed(Optimised(before, after, after), "p").verdict == verdict


def test_what_a_defined_allocator_promises_is_not_held_against_llvm(llvm):
    text = """
    declare ptr @any()
    define ptr @allocate(i8 allocalign %alignment) {
      %block = call ptr @any()
      ret ptr %block
    }
    define ptr @f() {
      %block = call ptr @allocate(i8 64)
      ret ptr %block
    }"""
    assert "align 64" in llvm.optimise(text, "instcombine").after
    assert not judge(case_of(text, "instcombine"), llvm).findings


def test_a_call_to_a_slot_is_not_told_by_the_slots_name(llvm):
    text = """
    define internal ptr @slot() {
      %data = alloca i8
      ret ptr %data
    }
    define void @f() {
      %callee = call ptr @slot()
      call void %callee()
      ret void
    }"""
    assert not judge(case_of(text, "inline"), llvm).findings
