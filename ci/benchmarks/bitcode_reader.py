"""How `difftest dis` compares with `llvm-dis` in CPU time and memory, and how both grow with the file.

    python -m ci.benchmarks.bitcode_reader [--llvm /usr/lib/llvm-22/bin] [FILE.bc...]

Without files it takes the bitcode that Rust ships inside its standard library, alone and linked together,
with and without debug info.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

MAX_RATIO = 11
MAX_MEMORY_MIB = 2048
LARGE_FILE = 5_000_000
CRATES = ("alloc", "core", "std", "test", "proc_macro")


def measure(*command: str | Path, runs: int) -> tuple[float, float]:
    """The least CPU seconds of a few runs, and the peak memory in MiB."""
    usages = []
    for _ in range(runs):
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"failed: {' '.join(map(str, command))}")
        usages.append(usage)
    return min(usage.ru_utime + usage.ru_stime for usage in usages), usages[0].ru_maxrss / 1024


def rust_bitcode(llvm: Path, folder: Path) -> list[Path]:
    libraries = Path(subprocess.check_output(["rustc", "--print", "target-libdir"], text=True).strip())
    files = [folder / f"{crate}.bc" for crate in CRATES]
    for file in files:
        archive = next(libraries.glob(f"lib{file.stem}-*.rlib"))
        members = subprocess.check_output([llvm / "llvm-ar", "t", archive], text=True).split()
        member = next(name for name in members if name.endswith(".o"))
        code = subprocess.check_output([llvm / "llvm-ar", "p", archive, member])
        extract = [str(llvm / "llvm-objcopy"), f"--dump-section=.llvmbc={file}", "-", os.devnull]
        subprocess.run(extract, input=code, check=True)
    linked, stripped = folder / "linked.bc", folder / "linked-stripped.bc"
    subprocess.run([llvm / "llvm-link", *files, "-o", linked], check=True)
    subprocess.run([llvm / "opt", "-strip-debug", linked, "-o", stripped], check=True)
    return [*files[:3], linked, stripped]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--llvm", type=Path, default=Path("/usr/lib/llvm-22/bin"))
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    within_limits = True
    print(f"{'file':<20}{'MB':>7}{'llvm-dis s':>12}{'difftest s':>12}{'ratio':>7}{'s/MB':>7}{'MiB':>7}")
    with tempfile.TemporaryDirectory() as folder:
        for file in options.files or rust_bitcode(options.llvm, Path(folder)):
            size = file.stat().st_size
            theirs, _ = measure(options.llvm / "llvm-dis", file, "-o", "-", runs=options.runs)
            ours, memory = measure(sys.executable, "-m", "difftest", "dis", file, runs=options.runs)
            print(
                f"{file.name:<20}{size / 1e6:>7.1f}{theirs:>12.2f}{ours:>12.2f}{ours / theirs:>7.1f}"
                f"{ours / size * 1e6:>7.2f}{memory:>7.0f}"
            )
            if size >= LARGE_FILE:
                within_limits &= ours <= MAX_RATIO * theirs and memory < MAX_MEMORY_MIB
    return 0 if within_limits else 1


if __name__ == "__main__":
    sys.exit(main())
