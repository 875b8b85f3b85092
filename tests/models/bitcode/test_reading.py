import functools
import re
import subprocess

import pytest

from ci.faults.bitcode import COMMON_FAULTS
from difftest.checks.bitcode.driver import canonical
from difftest.ir import print_module
from difftest.ir.choices import SeedChoices
from difftest.models.bitcode import BitcodeError, read_bitcode
from generators.bitcode import generate
from tests.support import difftest, first_model_finding

C_SOURCE = """
struct point { int x : 3; double y; char tag[7]; } origin = {1, 2.0, "o"};
char *inside = &origin.tag[3];
void use(struct point);
int f(int n, ...) {
  __builtin_va_list rest;
  __builtin_va_start(rest, n);
  struct point p = origin;
  while (n--) p.x += __builtin_va_arg(rest, int);
  use(p);
  __asm__ goto("" : : "r"(n) : : out);
  return (long)&origin >> 3;
out:
  return p.x;
}
"""


def assert_read_like_llvm(llvm, data):
    assert canonical(llvm, print_module(read_bitcode(data))) == canonical(llvm, llvm.disassemble(data))


def reading(case):
    try:
        return print_module(read_bitcode(case.data))
    except Exception:  # a planted fault may cause any
        return None


@functools.cache
def sample(index):
    case = generate(SeedChoices(1, index))
    return case, reading(case)


def test_generated_files_are_read_as_they_were_written(llvm):
    assert first_model_finding((sample(index)[0] for index in range(40)), llvm) is None


@pytest.mark.parametrize("fault", COMMON_FAULTS, ids=lambda fault: fault.name)
def test_a_planted_fault_is_caught(llvm, fault):
    for case, sound in map(sample, range(300)):
        with fault.planted():
            # LLVM is only asked about the files that the fault changes.
            if reading(case) != sound and first_model_finding([case], llvm):
                return
    pytest.fail("no file shows the fault")


@pytest.mark.parametrize("major", [14, 16, 19, 22])
@pytest.mark.parametrize("options", ["-O0 -g", "-O2 -g -target aarch64-linux-gnu"])
def test_what_clang_writes(llvm, llvm_build, major, options):
    clang = llvm_build(major) / "clang"
    if not clang.exists():
        pytest.skip(f"needs clang-{major}")
    command = [clang, *options.split(), "-c", "-emit-llvm", "-xc", "-", "-o", "-"]
    assert_read_like_llvm(llvm, subprocess.check_output(command, input=C_SOURCE.encode()))


def test_llvms_own_files_from_old_releases(llvm, suites):
    files = sorted((suites / "llvm" / "Bitcode").glob("*.bc"))
    assert len(files) > 90
    for file in files:
        assert_read_like_llvm(llvm, file.read_bytes())


def test_a_function_of_twenty_thousand_blocks(llvm):
    count = 20_000
    blocks = "".join(f"b{n}:\n  %v{n + 1} = add i32 %v{n}, 1\n  br label %b{n + 1}\n" for n in range(count))
    data, _ = llvm.assemble(f"define i32 @f(i32 %v0) {{\n{blocks}b{count}:\n  ret i32 %v{count}\n}}")
    assert len(read_bitcode(data).functions[0].blocks) == count + 1


@pytest.mark.parametrize("order", ["1, 0, 2, 3", "3, 1, 2, 0", "2, 3, 1, 0"])
def test_use_list_order_is_restored(llvm_build, order):
    text = f"""
    define void @f(i1 %c) {{
    a: br i1 %c, label %b, label %end
    b: br i1 %c, label %end, label %d
    end: ret void
    d: br i1 %c, label %e, label %end
    e: br label %end
    uselistorder label %end, {{ {order} }}
    }}"""
    tools = llvm_build(22)
    data = subprocess.check_output([tools / "llvm-as"], input=text.encode())
    printed = subprocess.check_output([tools / "llvm-dis"], input=data).decode()
    expected = re.search(r"end: +; preds = (.*)", printed)[1]
    end = read_bitcode(data).functions[0].blocks[2]
    assert ", ".join(f"%{block.name}" for block in end.predecessors) == expected


def test_dis_prints_a_module_and_refuses_a_cut_one_in_one_line(llvm):
    data, _ = llvm.assemble("@g = global i32 7")
    assert "@g = global i32 7" in difftest("dis", "-", stdin=data).stdout
    cut = difftest("dis", "-", stdin=data[:200])
    assert cut.returncode == 2
    assert re.fullmatch(
        r"difftest: <stdin>: bit \d+, top level: a block is longer than the file\n", cut.stderr
    )


def test_a_module_that_does_not_start_at_a_word_is_refused():
    """LLVM then reads other bits than were written."""
    top_level_record = 3 | 0 << 2 | 0 << 8  # unabbreviated, with code 0 and no operand
    empty_module = (
        1 | 8 << 2 | 2 << 10 | 1 << 18
    )  # its id, the width of its entries, and a length of one word
    data = b"BC\xc0\xde" + (top_level_record | empty_module << 14).to_bytes(16, "little")
    with pytest.raises(BitcodeError, match="out of step"):
        read_bitcode(data)
