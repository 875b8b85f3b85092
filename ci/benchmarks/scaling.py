"""CPU time and memory of each command at the usual size and at ten times that, beside `opt`.

python -m ci.benchmarks.scaling [--size 100] [--only WORD]... [--llvm /usr/lib/llvm-22/bin]

Growth leaves out start-up, so 10 is linear and 100 quadratic. Memory is that of the command's largest
process.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from ci.benchmarks.clock import cpu_seconds

NOISE_SECONDS = 0.1


def functions(size: int) -> str:
    return "".join(
        f"define i32 @f{i}(i32 %x) {{\n%a = alloca i32\nstore i32 %x, ptr %a\n%v = load i32, ptr %a\n"
        f"%r = mul i32 %v, {i + 3}\nret i32 %r\n}}\n"
        for i in range(size)
    )


def blocks(size: int) -> str:
    slots = "".join(f"%a{i} = alloca i32\nstore i32 %x, ptr %a{i}\n" for i in range(size))
    steps = "".join(
        f"br i1 %c, label %t{i}, label %j{i}\nt{i}:\nstore i32 %s{i}, ptr %a{i}\nbr label %j{i}\nj{i}:\n"
        f"%v{i} = load i32, ptr %a{i}\n%s{i + 1} = mul i32 %v{i}, {i + 3}\n"
        for i in range(size)
    )
    return f"define i32 @f(i32 %x, i1 %c) {{\n%s0 = add i32 %x, 1\n{slots}{steps}ret i32 %s{size}\n}}\n"


def table(size: int) -> str:
    words = ", ".join(f"i32 {i * 7919}" for i in range(100 * size))
    return f"@table = constant [{100 * size} x i32] [{words}]\n{functions(1)}"


def variables(size: int) -> str:
    """Each refers to the one before, and one function reads them all."""
    defined = "".join(f"@g{i + 1} = global {{ i32, ptr }} {{ i32 {i}, ptr @g{i} }}\n" for i in range(size))
    reads = "".join(f"%v{i} = load i32, ptr @g{i}\n%s{i + 1} = xor i32 %s{i}, %v{i}\n" for i in range(size))
    return f"@g0 = global i32 0\n{defined}{_with_a_slot(reads, f'%s{size}')}"


def switch(size: int) -> str:
    cases = "".join(f"i32 {i * i}, label %c{i}\n" for i in range(size))
    arms = "".join(f"c{i}:\nstore i32 {i * 7919}, ptr %a\nbr label %end\n" for i in range(size))
    return _with_a_slot(f"switch i32 %x, label %end [{cases}]\n{arms}end:\n%r = load i32, ptr %a\n", "%r")


def nest(size: int) -> str:
    heads = "".join(f"br label %h{i}\nh{i}:\n" for i in range(size))
    latches = "".join(
        f"%v{i} = load i32, ptr %a\n%w{i} = add i32 %v{i}, 1\nstore i32 %w{i}, ptr %a\n"
        f"%c{i} = icmp ult i32 %w{i}, 9\nbr i1 %c{i}, label %h{i}, label %e{i}\ne{i}:\n"
        for i in reversed(range(size))
    )
    return _with_a_slot(heads + latches, "%w0")


def uses(size: int) -> str:
    """One block, in which the slot and the argument have a use in every step."""
    steps = "".join(
        f"%v{i} = load i32, ptr %a\n%w{i} = xor i32 %v{i}, %x\n%s{i + 1} = mul i32 %w{i}, {2 * i + 5}\n"
        f"store i32 %s{i + 1}, ptr %a\n"
        for i in range(size)
    )
    return _with_a_slot(steps, f"%s{size}")


def fields(size: int) -> str:
    """One slot that is cut into many."""
    steps = "".join(
        f"%p{i} = getelementptr i32, ptr %all, i64 {i}\n%v{i} = load i32, ptr %p{i}\n"
        f"%s{i + 1} = xor i32 %s{i}, %v{i}\nstore i32 %s{i}, ptr %p{i}\n"
        for i in range(size)
    )
    clear = f"call void @llvm.memset.p0.i64(ptr %all, i8 1, i64 {4 * size}, i1 false)\n"
    return _with_a_slot(f"%all = alloca [{size} x i32]\n{clear}{steps}", f"%s{size}")


def effects(size: int) -> str:
    """Calls and stores that the outside sees."""
    steps = "".join(
        f"%s{i + 1} = call i32 @g(i32 %s{i})\n%p{i} = getelementptr i32, ptr @out, i64 {i}\n"
        f"store i32 %s{i}, ptr %p{i}\n"
        for i in range(size)
    )
    return f"@out = external global [{size} x i32]\ndeclare i32 @g(i32)\n{_with_a_slot(steps, f'%s{size}')}"


def _with_a_slot(body: str, result: str) -> str:
    return (
        "define i32 @f(i32 %x) {\n%a = alloca i32\nstore i32 %x, ptr %a\n%y = load i32, ptr %a\n"
        f"%s0 = mul i32 %y, 3\n{body}ret i32 {result}\n}}\n"
    )


def loop(size: int) -> str:
    steps = "".join(f"%s{i + 1} = {('mul', 'xor')[i % 2]} i32 %s{i}, {i + 3}\n" for i in range(size))
    return (
        'target triple = "x86_64-linux-gnu"\ndefine void @f(ptr %a) {\nentry:\nbr label %loop\nloop:\n'
        "%i = phi i64 [0, %entry], [%next, %loop]\n%p = getelementptr i32, ptr %a, i64 %i\n"
        f"%s0 = load i32, ptr %p\n{steps}store i32 %s{size}, ptr %p\n%next = add i64 %i, 1\n"
        "%done = icmp eq i64 %next, 64\nbr i1 %done, label %exit, label %loop\nexit:\nret void\n}\n"
    )


def phis(size: int) -> str:
    pointer = "ptr addrspace(1)"
    steps = "".join(
        f"b{i}:\n%p{i + 1} = phi {pointer} [%p{i}, %b{i - 1}]\nbr label %b{i + 1}\n"
        for i in range(1, size + 1)
    )
    return (
        f'target triple = "spirv64-unknown-unknown"\ndefine spir_kernel void @f({pointer} %p1) {{\n'
        f"b0:\nbr label %b1\n{steps}b{size + 1}:\nstore i32 1, {pointer} %p{size + 1}\nret void\n}}\n"
    )


_ANY = ("check in.ll --target sroa", "sroa in.ll", "dis in.bc", "reduce in.ll -o out.ll -j1 --test ./test")
_ALL = ("opt -passes=sroa", *_ANY, "check in.ll --passes instcombine", "check in.bc --target bitcode")
SHAPES: dict[Callable[[int], str], tuple[str, ...]] = {
    **dict.fromkeys((functions, blocks, variables, switch, nest, uses, fields, effects), _ALL),
    table: ("opt -passes=sroa", *_ANY),
    loop: ("opt -passes=loop-vectorize", "check in.ll --target vplan", "types in.ll --target vplan"),
    phis: ("llc -O0", "check in.ll --target spirv", "types in.ll --target spirv"),
}


def measure(line: str, folder: Path, tools: Path) -> tuple[float, float, int]:
    """CPU seconds, megabytes and the exit status."""
    first, *rest = line.split()
    is_ours = first not in ("opt", "llc")
    command = [sys.executable, "-m", "difftest", first] if is_ours else [f"{tools}/{first}", "in.ll", "-o=-"]
    start, quiet = cpu_seconds(), subprocess.DEVNULL
    with subprocess.Popen([*command, *rest], cwd=folder, stdout=quiet, stderr=quiet) as process:
        _, status, usage = os.wait4(process.pid, 0)
    return cpu_seconds() - start, usage.ru_maxrss / 1024, os.waitstatus_to_exitcode(status)


def write_inputs(folder: Path, text: str, tools: Path) -> Path:
    folder.mkdir()
    (folder / "in.ll").write_text(text)
    (folder / "test").write_text(f"#!/bin/sh\n{tools}/opt -S $1 | grep -q ' = mul i32 .*, 3$'\n")
    (folder / "test").chmod(0o755)
    subprocess.run([tools / "llvm-as", "in.ll"], cwd=folder, check=True)
    return folder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=100)
    parser.add_argument("--only", action="append", default=[], help="the rows that have all of these words")
    parser.add_argument("--llvm", type=Path, default=Path("/usr/lib/llvm-22/bin"))
    options = parser.parse_args()
    sizes = (1, options.size, 10 * options.size)
    print(f"{'':52}{'CPU s':>14}{'growth':>8}{'MB':>12}  exit")
    for shape, lines in SHAPES.items():
        with tempfile.TemporaryDirectory() as scratch:
            folders = [write_inputs(Path(scratch, str(size)), shape(size), options.llvm) for size in sizes]
            for line in lines:
                if all(word in (name := f"{shape.__name__}: {line}") for word in ["", *options.only]):
                    least, usual, large = (measure(line, folder, options.llvm) for folder in folders)
                    growth = (large[0] - least[0]) / max(usual[0] - least[0], NOISE_SECONDS)
                    figures = f"{usual[0]:7.2f}{large[0]:7.2f}{growth:8.0f}{usual[1]:6.0f}{large[1]:6.0f}"
                    print(f"{name:52}{figures}  {usual[2]} {large[2]}", flush=True)


if __name__ == "__main__":
    main()
