import signal
import subprocess
import sys
from functools import partial

import psutil
import pytest

from difftest.ir.errors import DifftestError
from difftest.oracle import Limits, Llvm, LlvmCrash, LlvmHang, LlvmRefusal
from difftest.oracle.signatures import function_name, scrub
from difftest.oracle.tools import run_tool
from tests.support import eventually, is_gone, script

SMALL = "define void @f() {\n  ret void\n}\n"
ASSERTS = """define i8 @f() {
  %slot = alloca <4 x i2>
  %lane = getelementptr <4 x i2>, ptr %slot, i8 0, i8 1
  %byte = load i8, ptr %lane
  ret i8 %byte
}"""


def test_an_assertion_is_a_crash_and_the_next_job_runs(llvm):
    with pytest.raises(LlvmCrash) as crash:
        llvm.call("difftest.checks.sroa.jobs:read_and_run", ASSERTS, True)
    assert crash.value.signature.endswith("getSequentialElementStride: Not byte-addressable")
    assert llvm.normalize(SMALL) == SMALL


@pytest.mark.skipif(sys.platform != "linux", reason="stack traces need glibc")
def test_a_stack_overflow_is_named_after_the_recursing_function(llvm):
    with pytest.raises(LlvmCrash) as crash:
        llvm.normalize("@g = external global " + "[1 x " * 200_000)
    assert crash.value.signature.startswith("stack overflow in LLParser::")


def test_calls_made_ahead_give_what_they_would_have_given(llvm):
    llvm.ahead(partial(llvm.optimise, text, "sroa") for text in (SMALL, ASSERTS, SMALL.replace("@f", "@h")))
    served = llvm._workers[""].jobs_served
    with llvm.hurried():
        assert llvm.optimise(SMALL, "sroa").after == SMALL
        with pytest.raises(LlvmCrash):
            llvm.optimise(ASSERTS, "sroa")
        assert llvm._workers[""].jobs_served == served
        assert "@g" in llvm.optimise(SMALL.replace("@f", "@g"), "sroa").after
        llvm.refresh()
        assert "@h" in llvm.optimise(SMALL.replace("@f", "@h"), "sroa").after
    assert llvm._workers[""].jobs_served == 1


def test_refusals_carry_llvms_message(llvm):
    with pytest.raises(LlvmRefusal, match="does not dominate"):
        llvm.normalize("define i8 @f() {\n%a = add i8 %b, 1\n%b = add i8 1, 1\nret i8 %a\n}")


def test_too_much_time_is_a_hang():
    slow = """define void @f() {
      %a = alloca [60000 x i8]
      store [60000 x i8] zeroinitializer, ptr %a
      ret void
    }"""
    with Llvm(limits=Limits(seconds=0.02)) as llvm, pytest.raises(LlvmHang, match="time limit"):
        llvm.call("difftest.checks.sroa.jobs:read_and_run", slow, True)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
def test_too_much_memory_is_a_hang(llvm):
    with pytest.raises(LlvmHang, match="memory limit"):
        llvm.normalize("@g = global <2000000000 x i64> splat (i64 1)")


@pytest.mark.parametrize("victim", ["supervisor", "server"])
@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGSEGV])
def test_a_worker_killed_from_outside_is_no_finding(victim, number):
    with Llvm() as llvm:
        llvm.normalize(SMALL)
        supervisor = psutil.Process(llvm._workers[""].process.pid)
        (supervisor if victim == "supervisor" else supervisor.children()[0]).send_signal(number)
        assert [llvm.normalize(SMALL) for _ in range(3)] == [SMALL] * 3


def test_workers_end_with_the_process_that_started_them():
    program = "from difftest.oracle import Llvm; llvm = Llvm(); print(llvm.version, flush=True); input()"
    with subprocess.Popen(
        [sys.executable, "-c", program], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as owner:
        owner.stdout.readline()
        workers = psutil.Process(owner.pid).children(recursive=True)
        owner.kill()
    assert len(workers) == 2
    assert eventually(lambda: all(map(is_gone, workers)))


def test_an_option_that_llvm_would_ignore_is_refused(llvm):
    llvm.require_options(["-force-vector-width=4", "--debug-only=sroa"])
    with pytest.raises(DifftestError, match="no such option"):
        llvm.require_options(["-force-vector-widht=4"])


def test_a_wrapped_tools_signal_is_a_crash(tmp_path):
    script(tmp_path / "opt", "sh -c 'kill -SEGV $$'; exit $?")
    with pytest.raises(LlvmCrash, match="SIGSEGV"):
        run_tool(tmp_path / "opt", [], SMALL, Limits())


def test_a_hung_tool_is_ended_with_its_children(tmp_path):
    script(tmp_path / "opt", f"sleep 600 & echo $! > {tmp_path}/child; wait")
    with pytest.raises(LlvmHang):
        run_tool(tmp_path / "opt", [], SMALL, Limits(seconds=0.2))
    child = int((tmp_path / "child").read_text())
    assert eventually(lambda: not psutil.pid_exists(child) or is_gone(psutil.Process(child)))


def test_signatures_leave_out_what_varies_with_the_input():
    assert scrub("bad %x.1 of <4 x i9> at 0x7f00 in /src/a.ll") == scrub('bad %"y z" of i64 at 12 in /b.ll')
    assert function_name("T llvm::Foo<T>::bar(std::vector<int>) const [with T = int]") == "Foo::bar"


@pytest.mark.skipif(sys.platform != "linux", reason="it needs the wheel's symbol table")
def test_the_embedded_llvm_tells_what_its_passes_did():
    dead = SMALL.replace("  ret", "  %unused = add i8 1, 2\n  ret")
    with Llvm() as llvm:
        llvm.take_counts()
        counts = [llvm.optimise(text, "dce") and llvm.take_counts() for text in (SMALL, SMALL, dead, SMALL)]
    assert counts[1] == counts[3]
    assert list((counts[2] - counts[1]).values()) == [1]
