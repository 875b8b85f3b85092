"""Fuzzes one of difftest's own readers with Atheris. None may raise anything but its own error.

    python -m ci.fuzz_readers text|bitcode|spirv|plan|header [--runs N] [--seconds 600] [--out DIR] [SEEDS...]

An input that takes over 5 seconds or 1 GB fails too. One for each distinct failure is kept in DIR/failures,
and the exit status is 1 if there is any. A later run in the same DIR continues from this one's inputs.
"""

import argparse
import multiprocessing
import random
import sys
import traceback
from pathlib import Path

import atheris

from ci.readers import READERS

LIMITS = ["-timeout=5", "-rss_limit_mb=1024", "-len_control=0", "-print_final_stats=1"]
BYTE_MUTATIONS = 0.2


def fuzz(name: str, failures: Path, arguments: list[str]) -> None:
    reader = READERS[name]()
    with atheris.instrument_imports(include=["difftest"], exclude=reader.unwatched):
        read = reader.load()

    def test(data: bytes) -> None:
        try:
            read(data)
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            failure = f"{name}-{type(error).__name__}-{Path(place.filename).stem}-{place.name}-{place.lineno}"
            (failures / failure).write_bytes(data)

    def mutate(data: bytes, size: int, seed: int) -> bytes:
        chance.seed(seed)
        changed = chance.random() > BYTE_MUTATIONS and reader.mutate(data, chance)
        return changed[:size] if changed else bytes(atheris.Mutate(data, size))

    chance = random.Random()
    atheris.Setup([sys.argv[0], f"-max_len={reader.longest}", *arguments], test, custom_mutator=mutate)
    atheris.Fuzz()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("reader", choices=READERS)
    parser.add_argument("seeds", nargs="*", help="folders of further inputs")
    parser.add_argument("--runs", type=int, default=1_000_000)
    parser.add_argument("--seconds", type=int, default=600)
    parser.add_argument("--out", type=Path, default=Path("fuzz-readers"))
    options = parser.parse_intermixed_args()
    corpus, failures = options.out / options.reader, options.out / "failures"
    failures.mkdir(parents=True, exist_ok=True)
    if not corpus.exists():
        seeds = READERS[options.reader]().small_seeds()
        corpus.mkdir()
        for index, data in enumerate(seeds):
            (corpus / str(index)).write_bytes(data)
    budget = [f"-runs={options.runs}", f"-max_total_time={options.seconds}"]
    arguments = [
        str(corpus),
        *options.seeds,
        *budget,
        *LIMITS,
        f"-artifact_prefix={failures}/{options.reader}-",
    ]
    # libFuzzer ends its process, and Atheris instruments only what that has not imported yet.
    fuzzer = multiprocessing.get_context("spawn").Process(
        target=fuzz, args=(options.reader, failures, arguments)
    )
    fuzzer.start()
    fuzzer.join()
    found = sorted(failures.glob(f"{options.reader}-*"))
    print(*found, f"{len(found)} failures", sep="\n")
    return 1 if found or fuzzer.exitcode else 0


if __name__ == "__main__":
    sys.exit(main())
