"""The machines that loops are generated for, and the ways in which the vectorizer is steered.

What the vectorizer does to a loop depends more on the target than on the loop: only Arm and RISC-V narrow
arithmetic, only SVE and RISC-V V have scalable vectors, and each folds the loop's tail in its own way.
Steering that LLVM offers as loop metadata is written into the module; the rest becomes command-line options.
"""

from __future__ import annotations

from dataclasses import dataclass

from difftest.ir.choices import Choices


@dataclass(frozen=True)
class Machine:
    name: str
    triple: str
    layout: str
    features: tuple[str, ...]  # alternatives, each a whole "target-features" string
    index_type: str = "i64"
    vscale_range: str | None = None  # set where vectors are scalable
    options: tuple[str, ...] = ()  # options that mean something on this machine alone


_AARCH64 = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"

MACHINES = (
    Machine(
        "x86",
        "x86_64-unknown-linux-gnu",
        "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128",
        ("+sse2", "+avx2,+fma", "+avx512f,+avx512bw,+avx512vl,+avx512dq", "+avx512fp16,+avx512vnni"),
    ),
    Machine("neon", "aarch64-unknown-linux-gnu", _AARCH64, ("+neon", "+neon,+dotprod,+i8mm,+fullfp16,+bf16")),
    Machine(
        "sve",
        "aarch64-unknown-linux-gnu",
        _AARCH64,
        ("+sve,+dotprod", "+sve2,+dotprod", "+sve2p1,+dotprod,+i8mm,+bf16"),
        vscale_range="1,16",
        options=("-sve-tail-folding=all", "-enable-wide-lane-mask"),
    ),
    Machine(
        "rvv",
        "riscv64-unknown-linux-gnu",
        "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128",
        ("+m,+f,+d,+v", "+m,+f,+d,+v,+zvfh,+zvfbfmin,+zvbb", "+m,+f,+d,+v,+experimental-zvqdotq"),
        vscale_range="2,1024",
        options=("-prefer-predicate-over-epilogue=scalar-epilogue",),
    ),
    Machine(
        "mve",
        "thumbv8.1m.main-none-none-eabi",
        "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64",
        ("+mve.fp,+lob", "+mve,+lob"),
        index_type="i32",
        options=("-tail-predication=disabled",),
    ),
)

_TAIL_FOLDING_STYLES = (
    "data",
    "data-without-lane-mask",
    "data-and-control",
    "data-and-control-without-rt-check",
)
VECTOR_EPILOGUE = "-epilogue-vectorization-force-VF=2"
WIDEST_VECTORS = "-vectorizer-maximize-bandwidth"
_SWITCHES = {
    "-prefer-inloop-reductions": 0.2,
    "-force-ordered-reductions": 0.1,
    "-enable-interleaved-mem-accesses": 0.1,
    "-enable-masked-interleaved-mem-accesses": 0.1,
    WIDEST_VECTORS: 0.08,
    "-prefer-predicated-reduction-select": 0.04,
    "-force-widen-divrem-via-safe-divisor": 0.04,
    VECTOR_EPILOGUE: 0.1,
}


@dataclass(frozen=True)
class Steering:
    hints: tuple[str, ...]  # the operands of the loop's metadata nodes
    options: tuple[str, ...]


def choose_steering(choices: Choices, machine: Machine) -> Steering:
    hints = []
    options = [switch for switch, chance in _SWITCHES.items() if choices.chance(chance)]
    options += [option for option in machine.options if choices.chance(0.2)]
    # Left wholly to its cost model, LLVM declines most random loops, so that stays the rare case.
    if not choices.feature("unforced", 0.06):
        hints.append('!"llvm.loop.vectorize.enable", i1 true')
    if not choices.feature("chosen width", 0.4):
        hints.append(f'!"llvm.loop.vectorize.width", i32 {choices.pick((4, 2, 4, 8, 16))}')
        if machine.vscale_range and choices.feature("scalable width", 0.7):
            hints.append('!"llvm.loop.vectorize.scalable.enable", i1 true')
    if choices.chance(0.8):
        hints.append(f'!"llvm.loop.interleave.count", i32 {choices.pick((1, 1, 1, 2, 2, 3, 4))}')
    if choices.feature("tail folding", 0.3):
        options.append("-prefer-predicate-over-epilogue=predicate-else-scalar-epilogue")
        options = [option for option in options if not option.endswith("=scalar-epilogue")]
        if choices.chance(0.3):
            options.append(f"-force-tail-folding-style={choices.pick(_TAIL_FOLDING_STYLES)}")
    return Steering(tuple(hints), tuple(options))
