"""Fuzzes the bitcode reader or the text parser with Atheris. Neither may raise anything but its own error.

    python -m ci.fuzz_readers bitcode|text [--seconds 600] [--out DIR] [SEED_FOLDER...]

Whatever is read is also printed. One input for each distinct failure is kept in DIR/failures, and the exit
status is 1 if there is any. Byte mutations rarely get far into either format, so most mutations here are of
whole records or tokens.
"""

import argparse
import multiprocessing
import random
import re
import sys
import traceback
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["difftest"], exclude=["difftest.ir.bitcode", "difftest.ir.choices"]):
    from difftest.ir import parse_module, print_module
    from difftest.ir.errors import ParseError
    from difftest.ir.spelling import to_bytes, to_text
    from difftest.models.bitcode import BitcodeError, read_bitcode
    from difftest.models.bitcode.tree import read_tree

from difftest.ir.choices import SeedChoices
from generators.bitcode import generate
from generators.bitcode.damage import damage

SEEDS = 150
MAX_BYTES = 12_000
_TOKEN = re.compile(rb'[%@!#$]?(?:"[^"\n]*"|[-\w.]+)|\s+|.', re.DOTALL)
_ODD_TOKENS = b'0 -1 4294967296 99999999999999999999 void label i0 ptr null undef "" %0 @0 !0 {} 0x'.split()


def read(format: str, data: bytes) -> None:
    try:
        module = read_bitcode(data) if format == "bitcode" else parse_module(to_text(data))
    except (BitcodeError, ParseError):
        return
    print_module(module)


def mutate_records(data: bytes, size: int, seed: int) -> bytes:
    if seed % 8:
        with suppress(BitcodeError, IndexError):  # it may have no records left to damage
            return damage(read_tree(data), SeedChoices(seed, 0))[:size]
    return bytes(atheris.Mutate(data, size))


def mutate_tokens(data: bytes, size: int, seed: int) -> bytes:
    chance, tokens = random.Random(seed), _TOKEN.findall(data)
    words = [index for index, token in enumerate(tokens) if not token.isspace()]
    if not words or not seed % 8:
        return bytes(atheris.Mutate(data, size))
    at, other = chance.choice(words), chance.choice(words)
    phrase = b"".join(tokens[other : other + chance.choice((1, 1, 1, 3, 9))])
    tokens[at] = chance.choice((b"", phrase, phrase, phrase + b" " + tokens[at], chance.choice(_ODD_TOKENS)))
    return b"".join(tokens)[:size]


def fuzz(format: str, out: Path, arguments: list[str]) -> None:
    def test(data: bytes) -> None:
        try:
            read(format, data)
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            name = f"{type(error).__name__}-{Path(place.filename).stem}-{place.name}-{place.lineno}"
            (out / "failures" / name).write_bytes(data)

    mutate = mutate_records if format == "bitcode" else mutate_tokens
    atheris.Setup([sys.argv[0], *arguments], test, custom_mutator=mutate)
    atheris.Fuzz()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("format", choices=("bitcode", "text"))
    parser.add_argument("seeds", nargs="*")
    parser.add_argument("--seconds", type=int, default=600)
    parser.add_argument("--out", type=Path, default=Path("fuzz-readers"))
    options = parser.parse_intermixed_args()
    corpus, failures = options.out / options.format, options.out / "failures"
    failures.mkdir(parents=True, exist_ok=True)
    if not corpus.exists():
        corpus.mkdir()
        for index in range(SEEDS):
            case = generate(SeedChoices(1, index))
            data = case.data if options.format == "bitcode" else case.expected or ""
            (corpus / str(index)).write_bytes(to_bytes(data) if isinstance(data, str) else data)
    limits = [
        f"-max_total_time={options.seconds}",
        f"-max_len={MAX_BYTES}",
        "-timeout=60",
        "-rss_limit_mb=2048",
    ]
    arguments = [str(corpus), *options.seeds, *limits, "-len_control=0", f"-artifact_prefix={failures}/"]
    # libFuzzer ends its process when the time is up.
    fuzzer = multiprocessing.Process(target=fuzz, args=(options.format, options.out, arguments))
    fuzzer.start()
    fuzzer.join()
    found = sorted(failures.iterdir())
    print(*found, f"{len(found)} failures", sep="\n")
    return 1 if found or fuzzer.exitcode else 0


if __name__ == "__main__":
    sys.exit(main())
