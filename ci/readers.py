"""For each of difftest's readers: how to call it, small inputs, and mutations that get far into its format.

Imports wait until they are needed, so that the fuzzer can instrument one reader and no more.
"""

import itertools
import json
import re
from array import array
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from random import Random

ROOT = Path(__file__).parents[1]
Read = Callable[[bytes], None]


def corpus_texts(target: str = "*") -> Iterator[str]:
    return (path.read_text(errors="replace") for path in sorted(ROOT.glob(f"corpus/{target}/*.ll")))


def without_comments(text: str) -> str:
    return re.sub(r"(?m)^(;.*)?\n", "", text)


class Reader:
    longest = 600
    """In bytes. Most faults need little, and each run takes time in proportion."""
    unwatched: tuple[str, ...] = ()
    """Modules whose coverage says too little for what it costs."""
    token = re.compile(rb'[%@!#$]?(?:"[^"\n]*"|[-\w.]+)|\s+|.', re.DOTALL)
    odd_tokens: tuple[bytes, ...] = (b"0", b"-1", b"4294967296", b"9" * 20, b"null", b'""', b"{}", b"\n")

    def load(self) -> Read:
        """A function that reads an input, and returns if the reader raises its own error."""
        raise NotImplementedError

    def seeds(self) -> Iterator[bytes]:
        raise NotImplementedError

    def small_seeds(self) -> list[bytes]:
        return [data for data in dict.fromkeys(self.seeds()) if len(data) <= self.longest]

    def mutate(self, data: bytes, chance: Random) -> bytes | None:
        tokens = self.token.findall(data)
        if not (words := [index for index, token in enumerate(tokens) if not token.isspace()]):
            return None
        at, other = chance.choice(words), chance.choice(words)
        phrase = b"".join(tokens[other : other + chance.choice((1, 1, 1, 3, 9))])
        odd = chance.choice(self.odd_tokens)
        tokens[at] = chance.choice((b"", phrase, phrase, phrase + b" " + tokens[at], odd))
        return b"".join(tokens)


class Text(Reader):
    longest = 400
    odd_tokens = (*Reader.odd_tokens, *b"void label metadata token i0 ptr undef %0 @0 !0 0x 1.0".split())

    def load(self) -> Read:
        from difftest.ir import parse_module, print_module
        from difftest.ir.errors import ParseError
        from difftest.ir.spelling import to_text

        def read(data: bytes) -> None:
            with suppress(ParseError):
                print_module(parse_module(to_text(data)))

        return read

    def seeds(self) -> Iterator[bytes]:
        from generators.bitcode import generate

        yield from (without_comments(text).encode() for text in corpus_texts())
        for choices in _few_choices(600):
            yield (generate(choices).expected or "").encode(errors="replace")


class Bitcode(Reader):
    longest = 520
    unwatched = ("difftest.ir.bitcode", "difftest.ir.choices", "difftest.ir.printer")

    def load(self) -> Read:
        from difftest.ir import print_module
        from difftest.models.bitcode import BitcodeError, read_bitcode

        def read(data: bytes) -> None:
            with suppress(BitcodeError):
                print_module(read_bitcode(data))

        return read

    def seeds(self) -> Iterator[bytes]:
        from generators.bitcode import generate

        return (generate(choices).data for choices in _few_choices(600))

    def mutate(self, data: bytes, chance: Random) -> bytes | None:
        """Damage to a record gets further than a flipped bit, but costs more than the run itself."""
        from difftest.ir.choices import SeedChoices
        from difftest.models.bitcode import BitcodeError
        from difftest.models.bitcode.tree import read_tree
        from generators.bitcode.damage import damage

        if chance.random() < 0.2:
            with suppress(BitcodeError, IndexError):  # it may have no records left to damage
                return damage(read_tree(data), SeedChoices(chance.getrandbits(32)))
        at = chance.randrange(len(data) or 1)
        return data and data[:at] + bytes([data[at] ^ 1 << chance.randrange(8)]) + data[at + 1 :]


class Spirv(Reader):
    longest = 640
    unwatched = ("difftest.ir", "difftest.checks.spirv.lifting.reader")

    def load(self) -> Read:
        from difftest.checks.spirv.answers import read_declared_pointees
        from difftest.checks.spirv.lifting import lifter, reader
        from difftest.ir import InputError, print_module
        from difftest.ir.errors import Unsupported

        def read(data: bytes) -> None:
            with suppress(InputError, Unsupported):
                read_declared_pointees(binary := reader.read(data))
                print_module(lifter.lift(binary).module)

        return read

    def seeds(self) -> Iterator[bytes]:
        from difftest.checks.spirv.driver import BackEnd, Declined, triple_for
        from difftest.ir.skimming import redeclared
        from difftest.oracle import Llvm, LlvmFault
        from generators.spirv import generate

        texts = [text for text in corpus_texts("spirv") if '"crash"' not in text]
        with Llvm() as llvm:
            for text in [*texts, *(generate(choices).data for choices in _few_choices(60))]:
                with suppress(LlvmFault, Declined):
                    yield BackEnd(llvm).binary(redeclared("triple", text, triple_for(text)))

    def mutate(self, data: bytes, chance: Random) -> bytes | None:
        words, starts = array("I", data[: len(data) // 4 * 4]), [5]
        while starts[-1] < len(words) and words[starts[-1]] >> 16:
            starts.append(starts[-1] + (words[starts[-1]] >> 16))
        if not (spans := [span for span in itertools.pairwise(starts) if span[1] <= len(words)]):
            return None
        (start, end), other = chance.choice(spans), chance.choice(spans)
        op, small = words[start:end], chance.randrange(min(words[3], 64) + 1)
        match chance.randrange(8):
            case 0:
                op = chance.choice((op[:0], words[slice(*other)], words[slice(*other)] + op))
            case 1 | 2:
                op[0] = op[0] & 0xFFFF0000 | chance.randrange(chance.choice((90, 260, 410)))
            case 3:
                op = op[: max(len(op) - 1, 1)] if chance.random() < 0.5 else op + array("I", [small])
                op[0] = op[0] & 0xFFFF | len(op) << 16
            case _ if len(op) > 1:
                op[chance.randrange(1, len(op))] = chance.choice((small, small, small, 2**31, 2**32 - 1, 255))
        return (words[:start] + op + words[end:]).tobytes()


class Plan(Reader):
    longest = 500
    odd_tokens = (*Reader.odd_tokens, b"ir<>", b"vp<%0>", b"$ = ", b"}\n", b"x:\n", b", !dbg a:", b"9" * 30)

    def load(self) -> Read:
        from difftest.checks.vplan.log import plan_verifier_complaint, read_log
        from difftest.ir.errors import Unsupported
        from difftest.ir.spelling import to_text
        from difftest.models.vplan.parser import parse_plan

        def read(data: bytes) -> None:
            with suppress(Unsupported):
                plan_verifier_complaint(log := to_text(data))
                for loop in read_log(log):
                    for plan in loop.plans:
                        parse_plan(plan)

        return read

    def seeds(self) -> Iterator[bytes]:
        """Real plans are long, so each seed has two of their lines."""
        from difftest.checks.vplan import driver
        from difftest.ir.choices import SeedChoices
        from difftest.oracle import Llvm, LlvmFault
        from generators.vplan import generate

        lines: dict[str, str] = {}
        with Llvm() as llvm:
            for case in (generate(SeedChoices(1, index)) for index in range(40)):
                with suppress(LlvmFault):
                    seen = driver.observe(llvm, driver.prepare(llvm, case.data), case.llvm_options)
                    found = (line for loop in seen.loops for plan in loop.plans for line in plan.split("\n"))
                    lines |= {
                        re.sub(r"<.*?>|[%@!]\S+|\d+", "", line): line for line in found if line[:2] == "  "
                    }
        for first, second in itertools.pairwise(lines.values()):
            plan = f"VPlan 'Final VPlan' {{\nbody:\n{first}\n{second}\n}}\n"
            run = "Executing best plan with VF=4\nLV: vectorizing VPBB: body in BB: b\n"
            yield f"LV: Checking a loop in 'f' from x\n{plan}{run}".encode()


class Header(Reader):
    longest = 500
    fields = (
        "format target llvm_options settings verdict blame signature malformed llvm status upstream note "
        "sightings written triage harm mode opt-level passes needs"
    )
    words = "sroa spirv vplan opt bitcode hang crash miscompile llvm 1 %s -passes=x é \ud800 \0 \u2028"

    def load(self) -> Read:
        from difftest.ir.errors import DifftestError
        from difftest.ir.spelling import to_bytes
        from difftest.store.files import as_input
        from difftest.store.reproducer import parse_reproducer, render

        def read(data: bytes) -> None:
            with suppress(DifftestError):
                written = render(parse_reproducer(as_input(data, path), path))
                to_bytes(written) if isinstance(written, str) else written

        path = Path("input.ll")
        return read

    def seeds(self) -> Iterator[bytes]:
        for text in corpus_texts():
            if header := re.search(r"(?m)^; difftest: .*\n", text):
                yield re.sub(r'("[^"]{12})[^"]*(")(?=[,}])', r"\1\2", header[0]).encode()
                yield b"; RUN: opt %s\n" + header[0].encode()

    def mutate(self, data: bytes, chance: Random) -> bytes | None:
        """The JSON is parsed in C, whose coverage cannot guide the fuzzer, so fields are set at random."""

        def value() -> object:
            word, name = chance.choice(self.words.split(" ")), chance.choice(self.fields.split())
            return chance.choice(
                (word, word, word, [word], {name: word}, {name: [word]}, None, 1, 1e999, True)
            )

        before, _, header = data.partition(b"difftest:")
        with suppress(ValueError, TypeError):
            changes = {chance.choice(self.fields.split()): value() for _ in range(chance.randrange(3))}
            if changes:
                return b"%sdifftest: %s\n" % (before, json.dumps(json.loads(header) | changes).encode())
        return super().mutate(data, chance)


def _few_choices(count: int) -> Iterator[object]:
    """A generator that runs out of bytes takes the plainest way, so few give a small module."""
    from difftest.ir.choices import ByteChoices

    chance = Random(1)
    return (ByteChoices(chance.randbytes(chance.randrange(20, 120))) for _ in range(count))


READERS: dict[str, type[Reader]] = {
    reader.__name__.lower(): reader for reader in (Text, Bitcode, Spirv, Plan, Header)
}
