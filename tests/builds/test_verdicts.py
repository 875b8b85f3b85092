"""Single inputs on faulty and sound builds: green means tested, and red means that LLVM is wrong."""

import signal
import subprocess
import sys
from dataclasses import replace

import psutil
import pytest

from difftest.checks.judge import judge
from difftest.checks.known import Entry, Known
from difftest.ir.case import Case
from difftest.oracle import Llvm
from difftest.oracle.options import is_harmless
from difftest.store.corpus import packaged_corpus
from difftest.store.reproducer import load_reproducer
from tests.builds.support import REAL, SLOT, checked, faulty, passes_lit, rewriting
from tests.support import difftest, eventually, is_gone, start_difftest, summary_of

SROA = ("-", "--target", "sroa")


def for_target(triple, attributes):
    return f'target triple = "{triple}"\n' * bool(triple) + SLOT.replace(") {", f") {attributes} {{")


@pytest.mark.parametrize("major", [16, 19])
@pytest.mark.parametrize("misdeed", ["kill -SEGV $$", "exit 1", "exit 0", "echo '; empty'; exit 0"])
def test_failing_on_every_alloca_is_a_fault_of_any_version(llvm_build, tmp_path, major, misdeed):
    build = faulty(tmp_path, llvm_build(major), f'grep -q alloca "$in" && {{ {misdeed}; }}\n{REAL}')
    status, line = checked(*SROA, "--llvm", build, stdin=SLOT)
    assert (status, line["blame"]) == (1, "llvm")


def test_only_a_newer_construct_excuses_a_refusal(llvm_build):
    text = SLOT.replace("  ret", "  %more = alloca [2 x <vscale x 1 x i8>]\n  ret")
    status, line = checked(*SROA, "--llvm", llvm_build(16), stdin=text)
    assert (status, line["signature"]) == (2, "a scalable vector in an array, which LLVM 16 does not have")


def test_a_wrong_function_that_cannot_be_judged_is_not_hidden_by_one_that_can(llvm_build, tmp_path):
    odd = SLOT.replace("@f", "@g").replace("41", "77").replace("  ret", "  unreachable\nnever:\n  ret")
    build = faulty(tmp_path, llvm_build(19), rewriting("s/, 77/, 78/"))
    assert checked(*SROA, "--llvm", llvm_build(19), stdin=SLOT + odd)[1]["verdict"] == "agree"
    status, line = checked(*SROA, "--llvm", build, stdin=SLOT + odd)
    assert (status, line["verdict"]) == (2, "unsupported")


@pytest.mark.parametrize("major", [19, 22])
def test_an_opt_that_runs_no_pass_is_not_green(llvm_build, tmp_path, major):
    build = faulty(tmp_path / "bin", llvm_build(major), '"$real" -S < "$in"')
    done = difftest(
        "run", "--target", "sroa", "--seed", 1, "--cases", 20, "--no-reduce", "--llvm", build, cwd=tmp_path
    )
    assert done.returncode in (1, 2)


def test_an_option_that_opt_refuses_is_bad_usage(llvm_build):
    status, said = checked(*SROA, "--llvm", llvm_build(22), "--llvm-option=-O2", stdin=SLOT)
    assert (status, "refuses -O2" in said) == (2, True)


def test_optnone_is_not_a_test_of_sroa():
    status, line = checked(*SROA, stdin=for_target("", "noinline optnone"))
    assert (status, line["signature"]) == (2, "every function is optnone, so SROA does nothing")
    assert (
        "@f is optnone" in difftest("sroa", "--explain", "-", stdin=for_target("", "noinline optnone")).stdout
    )


@pytest.mark.parametrize(
    ("triple", "cpu"),
    [("arm64-apple-macosx", "apple-m1"), ("i686-linux-gnu", "i686"), ("powerpc-linux", "ppc"), ("", "i686")],
)
def test_the_target_machine_is_the_modules(triple, cpu):
    assert checked(*SROA, stdin=for_target(triple, f'"target-cpu"="{cpu}"'))[1]["verdict"] == "agree"


def test_a_contradictory_request_is_no_crash(llvm_build):
    text = for_target("powerpc64le-unknown-linux-gnu", '"target-features"="+spe"')
    for build in ("embedded", llvm_build(22), llvm_build(16)):
        assert checked(*SROA, "--llvm", build, stdin=text)[1]["verdict"] == "unsupported"


def test_a_known_trigger_does_not_name_a_new_fault(llvm_build, tmp_path):
    marked = SLOT.replace("  store", "  call void @llvm.lifetime.start.p0(ptr %slot)\n  store")
    marked += "declare void @llvm.lifetime.start.p0(ptr)\n"
    build = faulty(tmp_path, llvm_build(22), rewriting("s/, 41/, 42/", when="call.*lifetime"))
    status, line = checked(*SROA, "--llvm", build, stdin=marked)
    assert (status, line["verdict"], line["signature"]) == (1, "miscompile", "wrong value from add")


def test_a_known_assertion_is_known_on_a_build_without_assertions(llvm_build):
    done = difftest(
        "replay", "--target", "sroa", "--llvm", llvm_build(22), "--timeout", "1s", "--allow-fixed"
    )
    assert done.returncode == 0, done.stdout
    assert "may take a build with assertions" in done.stdout


@pytest.mark.parametrize(
    ("option", "expected"),
    [
        *(
            (each, True)
            for each in ("-force-vector-width=4", "-prefer-inloop-reductions", "--spirv-ext=+SPV_KHR_x")
        ),
        *(
            (each, True)
            for each in ("-prefer-predicate-over-epilogue=predicate-dont-vectorize", "-my-forks-flag=2")
        ),
        *(
            (each, False)
            for each in ("-o=x", "--o", "-load=x.so", "-load-pass-plugin=x", "@x", "x", "-passes=dot-cfg")
        ),
        *(
            (each, False)
            for each in ("-info-output-file=7", "-pass-remarks-output=x", "-my-forks-flag=x", "-mtriple")
        ),
        *(
            (each, False)
            for each in (
                "-exec-on-ir-change=sh",
                "-print-changed=diff",
                "-time-trace",
                "-cgscc-inline-replay=1",
            )
        ),
    ],
)
def test_which_options_may_come_from_a_file(llvm, option, expected):
    assert is_harmless(option, llvm) is expected


@pytest.mark.parametrize(
    "command", [("check",), ("reduce", "-o", "-"), ("corpus", "add"), ("run", "--mutate")]
)
def test_a_strangers_reproducer_overwrites_nothing(llvm_build, tmp_path, command):
    (tmp_path / "thesis").write_text("mine")
    header = '; difftest: {"format": 1, "target": "sroa", "llvm_options": ["-o=thesis"]}\n'
    (tmp_path / "a.ll").write_text(header + SLOT)
    done = difftest(*command, "a.ll", "--llvm", llvm_build(22), cwd=tmp_path)
    assert (done.returncode, "only from the command line" in done.stderr) == (2, True)
    assert (tmp_path / "thesis").read_text() == "mine"


def test_every_file_in_a_folder_is_accounted_for(tmp_path):
    (tmp_path / "A.LL").write_text(
        (packaged_corpus() / "sroa/copy-from-tail-padding-is-dropped.ll").read_text()
    )
    (tmp_path / "notes.txt").write_text("")
    done = difftest("check", tmp_path)
    assert (done.returncode, "A.LL: sroa: miscompile" in done.stdout, "notes.txt" in done.stderr) == (
        1,
        True,
        True,
    )


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("a.ll", "", "a.ll: the file is empty"),
        ("a.bc", "", "a.bc: the file is empty"),
        ("a.ll", "; only a comment\n", "judged nothing"),
        ("a.ll", '@g = global i8 0\n\nsource_filename = "x"\n', "a.ll:3:1: "),
        ("a.ll", "@g = global <2000000 x i8> splat (i8 1)\n", "1,048,576"),
    ],
)
def test_a_file_that_tests_nothing_is_not_green(tmp_path, name, content, said):
    (tmp_path / name).write_text(content)
    done = difftest("check", name, cwd=tmp_path)
    assert (done.returncode, said in done.stderr) == (2, True), done.stderr


@pytest.mark.parametrize("command", [("check",), ("reduce", "-o", "-"), ("run", "--mutate")])
def test_a_hung_tool_ends_with_difftest(llvm_build, tmp_path, command):
    (tmp_path / "a.ll").write_text(SLOT)
    build = faulty(tmp_path / "bin", llvm_build(22), f"echo $$ > {tmp_path}/pid; exec sleep 600")
    with start_difftest(
        *command, "a.ll", "--target", "sroa", "--llvm", build, "--jobs", 1, cwd=tmp_path
    ) as run:
        assert eventually(lambda: (tmp_path / "pid").exists() and (tmp_path / "pid").read_text())
        tool = psutil.Process(int((tmp_path / "pid").read_text()))
        run.send_signal(signal.SIGTERM)
    assert eventually(lambda: is_gone(tool), 10)


def test_memory_is_limited_in_a_way_that_a_sanitizer_survives(llvm_build, tmp_path):
    reserve = f"{sys.executable} -c 'import mmap; mmap.mmap(-1, 1 << 44, mmap.MAP_PRIVATE, prot=0)' || exit 1"
    assert subprocess.run(reserve, shell=True, check=False).returncode == 0
    build = faulty(tmp_path / "reserves", llvm_build(22), f"{reserve}\n{REAL}")
    assert checked(*SROA, "--llvm", build, stdin=SLOT)[1]["verdict"] == "agree"
    use = f"{sys.executable} -c 'import time; x = b\"1\" * (200 << 20); time.sleep(60)'"
    line = checked(
        *SROA, "--llvm", faulty(tmp_path / "uses", llvm_build(22), use), "--memory", "100M", stdin=SLOT
    )[1]
    assert line["signature"] == "over the memory limit"


def test_a_target_that_the_build_cannot_serve_is_skipped_unless_it_was_asked_for(llvm_build, tmp_path):
    run = ("run", "--seed", 1, "--cases", 6, "--no-reduce", "--llvm", llvm_build(19))
    done = difftest(*run, "--out", tmp_path / "all")
    assert done.stdout.count("spirv was skipped: this build has no spirv64 back end") == 1
    assert not [each for each in summary_of(tmp_path / "all")["problems"] if "spirv" in each]
    done = difftest(*run, "--target", "spirv", "--out", tmp_path / "named")
    assert (done.returncode, "spirv cannot be tested" in done.stderr) == (2, True)
    assert "<error" in (tmp_path / "named" / "junit.xml").read_text()


def test_a_second_llvm_points_to_the_baseline(llvm_build):
    done = difftest("run", "--llvm", llvm_build(19), "--llvm", llvm_build(22))
    assert (done.returncode, "--baseline" in done.stderr) == (2, True)


def test_two_builds_of_one_version_are_told_apart(llvm_build, tmp_path):
    twin = faulty(tmp_path, llvm_build(19), REAL)
    heading = difftest(
        "check", *SROA, "--llvm", llvm_build(19), "--llvm", twin, stdin=SLOT
    ).stdout.splitlines()[0]
    assert str(twin) in heading and str(llvm_build(19)) in heading


def test_an_older_build_is_blamed_only_for_what_its_own_tools_show(llvm_build, tmp_path):
    upgraded = 'target datalayout = "e-p:64:64-A5"\ntarget triple = "amdgcn-amd-amdhsa"\n'
    upgraded += "declare void @f() memory(read)\n"
    assert checked("-", "--target", "bitcode", "--llvm", llvm_build(19), stdin=upgraded)[0] != 1
    swapped, out = '!n = !{!0}\n!0 = !DIObjCProperty(getter: "g")\n', tmp_path / "swapped.ll"
    difftest("reduce", "-", "-o", out, "--target", "bitcode", "--llvm", llvm_build(19), stdin=swapped)
    assert not passes_lit(out, llvm_build(19), llvm_build(22))
    assert passes_lit(out, llvm_build(22))


def test_a_reproducer_keeps_no_path_or_debug_info_that_it_does_not_need(llvm_build, tmp_path):
    source = tmp_path / "secret.ll"
    source.write_text(
        'source_filename = "/home/secret/a.c"\n'
        + SLOT.replace(") {", ") !dbg !2 {").replace("%v, 41", "%v, 41, !dbg !3")
        + """!llvm.dbg.cu = !{!0}
        !llvm.module.flags = !{!4}
        !0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: FullDebug)
        !1 = !DIFile(filename: "a.c", directory: "/home/secret")
        !2 = distinct !DISubprogram(name: "f", file: !1, unit: !0, spFlags: DISPFlagDefinition)
        !3 = !DILocation(line: 1, scope: !2)
        !4 = !{i32 2, !"Debug Info Version", i32 3}"""
    )
    build = faulty(tmp_path / "bin", llvm_build(22), rewriting("s/ = add / = sub /"))
    reduced = difftest(
        "reduce", source, "-o", "-", "--target", "sroa", "--llvm", build, "--jobs", 1, cwd=tmp_path
    ).stdout
    assert " add " in reduced and "secret" not in reduced and "!DI" not in reduced


def test_a_function_that_stops_the_witness_does_not_make_its_neighbours_fault_new(llvm, llvm_build):
    names = ("odd-width-keeps-high-bits", "boolean-vector-from-wide")
    wrong, fatal = (load_reproducer(packaged_corpus() / "spirv" / f"{name}.ll") for name in names)
    case = replace(
        wrong.case, data=wrong.case.data + "define" + fatal.case.data.split("define")[1].replace("@f", "@g")
    )
    assert judge(case, llvm).verdict == "crash"
    with Llvm(llvm_build(22)) as build:
        found = [judge(case, build).find(wrong.result)]
        entry = Entry("odd", wrong.case, wrong.result, wrong.llvm)
        assert Known([entry]).standings(case, found, build)[0].entry == "odd"
        assert Known([entry._replace(fault=fatal.result)]).standings(case, found, build)[0].is_new


def test_a_check_that_only_a_build_with_assertions_makes_counts_as_one(llvm_build):
    stored = load_reproducer(packaged_corpus() / "spirv/boolean-vector-from-wide.ll")
    body = "%r = sitofp <3 x i1> %a to <3 x double>\nret <3 x double> %r"
    case = replace(stored.case, data=f"define <3 x double> @f(<3 x i1> %a) {{\n{body}\n}}")
    with Llvm(llvm_build(22)) as build:
        found = judge(case, build).findings
        known = Known([Entry("class", stored.case, stored.result, stored.llvm)])
        assert (found[0].verdict, known.standings(case, found, build)[0].entry) == ("miscompile", "class")


def test_a_build_is_not_blamed_when_only_the_embedded_parser_dies_on_its_output(llvm_build, tmp_path):
    (file := tmp_path / "null.ll").write_text("""define <vscale x 4 x ptr> @f() {
      %next = getelementptr i8, <vscale x 4 x ptr> zeroinitializer, i64 1
      ret <vscale x 4 x ptr> %next
    }""")
    _, result = checked(file, "--passes", "instsimplify", "--llvm", llvm_build(22))
    assert (result["verdict"], result["signature"]) == ("unsupported", "output that LLVM 22 does not read")


@pytest.mark.parametrize("target", ["opt", "sroa", "spirv", "vplan"])
def test_no_pass_is_blamed_when_the_parser_dies_refusing_a_module(llvm, target):
    text = "define void @f(i8 %a) {\n %b = select nnan i1 false, i8 %a, i8 0\n ret void\n}"
    result = judge(Case(target, text), llvm)
    assert (result.verdict, result.signature) == ("unsupported", "a module that LLVM 22 does not read")


def test_a_known_unsound_plan_is_known_on_a_build_that_does_not_check_plans(llvm_build):
    entry = load_reproducer(packaged_corpus() / "vplan" / "reduction-phi-after-pointer-offset.ll")
    known = Known([Entry("entry", entry.case, entry.result, entry.llvm)])
    with Llvm(llvm_build(22)) as release:
        found = judge(entry.case, release)
        assert found.signature.startswith("verifier: PHINode")
        assert known.standings(entry.case, [found], release)[0].entry == "entry"
