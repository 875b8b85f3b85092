"""How the SROA model's CPU time grows when a function grows tenfold, for functions of several shapes.

python -m ci.benchmarks.sroa_scaling [--size 300] [SHAPE...]
"""

import argparse
import gc
import sys
import time
from collections.abc import Callable

from difftest.ir import parse_module
from difftest.models.sroa import run_sroa

MAX_RATIO = 12
ROUNDS = 3

_DECLARATIONS = """
declare void @sink(i32)
declare void @peek(ptr readonly captures(none))
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!4}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "f.c", directory: "")
!2 = distinct !DISubprogram(name: "f", file: !1, unit: !0, spFlags: DISPFlagDefinition)
!3 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!4 = !{i32 2, !"Debug Info Version", i32 3}
"""


def _shape(start: str, *parts: str) -> Callable[[int], str]:
    """Each part is repeated, with its number for {i} and the next for {j}. {n} is how many there are."""

    def text(size: int) -> str:
        body = "\n".join(part.format(i=i, j=i + 1) for part in parts for i in range(size))
        head = "define void @f(i32 %x, i1 %c, ptr %p) !dbg !2 {\nentry:"
        return f"{head}\n{start.format(n=size)}\n{body}\nret void\n}}\n{_DECLARATIONS}"

    return text


_DIAMOND = "br i1 %c, label %t{i}, label %j{i}\nt{i}: store i32 {i}, ptr @\nbr label %j{i}\nj{i}:\n"
_USE = "%v{i} = load i32, ptr @\ncall void @sink(i32 %v{i})"


def _on(pointer: str, *templates: str) -> str:
    return "".join(templates).replace("ptr @", f"ptr {pointer}")


SHAPES = {
    "scalars": _shape("", "%a{i} = alloca i32", _on("%a{i}", "store i32 %x, ptr @\n", _USE)),
    "fields": _shape(
        "%a = alloca [{n} x i32]",
        "%g{i} = getelementptr i32, ptr %a, i32 {i}\nstore i32 %x, ptr %g{i}",
        _on("%g{i}", _USE),
    ),
    "one variable, many blocks": _shape("%a = alloca i32\nstore i32 %x, ptr %a", _on("%a", _DIAMOND, _USE)),
    "many variables, many blocks": _shape(
        "", "%a{i} = alloca i32", _on("%a{i}", "store i32 %x, ptr @\n", _DIAMOND, _USE)
    ),
    "loops": _shape(
        "%a = alloca i32\nstore i32 %x, ptr %a",
        _on("%a", "br label %l{i}\nl{i}:\n", _USE, "\nstore i32 {i}, ptr @\n")
        + "br i1 %c, label %l{i}, label %e{i}\ne{i}:",
    ),
    "copies": _shape(
        "%a0 = alloca {{ i32, float }}\nstore i32 %x, ptr %a0",
        "%a{j} = alloca {{ i32, float }}",
        _on("%a{j}", "call void @llvm.memcpy.p0.p0.i64(ptr @, ptr %a{i}, i64 8, i1 false)\n", _USE),
    ),
    "selects": _shape(
        "", "%a{i} = alloca i32", "%s{i} = select i1 %c, ptr %a{i}, ptr %p\n" + _on("%s{i}", _USE)
    ),
    "read-only escapes": _shape(
        "%a = alloca i32\nstore i32 %x, ptr %a\ncall void @peek(ptr %a)", _on("%a", _DIAMOND, _USE)
    ),
    "debug records": _shape(
        "",
        "%a{i} = alloca i32",
        '#dbg_declare(ptr %a{i}, !DILocalVariable(name: "v{i}", scope: !2, type: !3), !DIExpression(), '
        "!DILocation(line: {j}, scope: !2))\nstore i32 %x, ptr %a{i}",
    ),
}


def seconds(text: str) -> float:
    """The collector is off: its passes over the parsed module would be timed, and not the model."""
    module = parse_module(text)
    gc.collect()
    gc.disable()
    start = time.process_time()
    run_sroa(module, preserve_cfg=False)
    elapsed = time.process_time() - start
    gc.enable()
    return elapsed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=300, help="repetitions in the smaller function")
    parser.add_argument("shapes", nargs="*", metavar="SHAPE", help=f"any of: {'; '.join(SHAPES)}")
    options = parser.parse_args()
    if unknown := [name for name in options.shapes if name not in SHAPES]:
        parser.error(f"unknown shape '{unknown[0]}'")
    small_total = large_total = 0.0
    for name in options.shapes or SHAPES:
        texts = [SHAPES[name](options.size * factor) for factor in (1, 10)]
        rounds = [[seconds(text) for text in texts] for _ in range(ROUNDS)]
        small, large = map(min, zip(*rounds, strict=True))
        small_total, large_total = small_total + small, large_total + large
        print(f"{name:30} {small * 1000:7.1f} ms {large * 1000:8.1f} ms {large / small:5.1f}x", flush=True)
    ratio = large_total / small_total
    print(f"ten times the size takes {ratio:.1f} times as long (limit {MAX_RATIO})")
    return int(ratio > MAX_RATIO)


if __name__ == "__main__":
    sys.exit(main())
