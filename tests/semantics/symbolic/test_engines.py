"""The prover and the interpreter give each instruction the same meaning."""

import itertools

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from difftest.ir import parse_module
from difftest.ir.instructions import FLOAT_PREDICATES, INTEGER_PREDICATES
from difftest.ir.printer import format_instruction
from difftest.semantics import Input
from difftest.semantics.concrete import integers, refinement, strings
from difftest.semantics.concrete.values import UndefinedBehaviour, masks, scalars
from difftest.semantics.concrete.world import World as Inputs
from difftest.semantics.symbolic import floats, solver
from difftest.semantics.symbolic.execution import execute
from difftest.semantics.symbolic.rewriting import rewrite
from difftest.semantics.symbolic.smtlib import Query
from difftest.semantics.symbolic.terms import FALSE, all_of, any_of, const, eq
from difftest.semantics.symbolic.world import World

pytestmark = pytest.mark.skipif(not solver.is_installed(), reason="bitwuzla has no wheel here")


class Engines:
    """`body` computes `%r` from `%a`, `%b` and `%c`."""

    def __init__(self, result, types, body, preamble="", as_source=False):
        parameters = ", ".join(f"{type} %{name}" for type, name in zip(types, "abc", strict=False))
        module = parse_module(f"{preamble}\ndefine {result} @f({parameters}) {{\n{body}\nret {result} %r\n}}")
        self.function = module.function("f")
        self.baseline = refinement.Baseline(refinement.load(module, intraprocedural=False), self.function)
        empty = parse_module(f"{preamble}\ndefine {result} @f({parameters}) {{\nunreachable\n}}").function(
            "f"
        )
        self.world = World(self.function, empty if as_source else self.function, is_plain=True)
        self.run = execute(self.world, as_source, 8)
        self.lanes = [[lane for lane, _ in lanes] for lanes in self.world.arguments]

    def interpret(self, arguments):
        """The bits, undef and poison of each lane; None for undefined behaviour."""
        pairs = zip("abc", arguments, self.function.arguments, strict=False)
        values = {f"%{name}": lanes if x.type.scalar is not x.type else lanes[0] for name, lanes, x in pairs}
        run = self.baseline.start(Inputs(self.baseline.program.shapes(1), Input(values)), 1000)
        try:
            self.baseline.finish(run)
        except UndefinedBehaviour:
            return None
        return [masks(lane) for lane in scalars(run.record.events[-1].values[0][1])]

    def disagree(self, arguments):
        """The condition on the prover's choices under which they do."""
        known = {}
        for lane, value in zip(itertools.chain(*self.lanes), itertools.chain(*arguments), strict=True):
            known[lane.poison] = const(value == "poison", 1)
            known[lane.bits] = const(0 if value == "poison" else value, lane.bits.width)
        expected, wrong = self.interpret(arguments), ~self.run.undefined
        if expected is not None:
            wrong = self.run.undefined | any_of(
                ~lane.poison if poison else lane.poison | ~eq(lane.bits & ~undef, bits)
                for lane, (bits, undef, poison) in zip(self.run.events[-1].values, expected, strict=True)
            )
        return rewrite([wrong], lambda leaf: known.get(leaf, leaf))[0]

    def check(self, inputs):
        doubts = {term: arguments for arguments in inputs if (term := self.disagree(arguments)) is not FALSE}
        query = Query(any_of(doubts) & all_of(self.world.facts))
        model = solver.Solver(10**7).solve(query, list(doubts))
        assert not model, [
            (format_instruction(self.function.entry.first), each, self.interpret(each))
            for term, each in doubts.items()
            if model[term]
        ][:3]

    def check_all(self):
        domains = ([[x] for x in (*range(1 << lanes[0].bits.width), "poison")] for lanes in self.lanes)
        self.check(itertools.product(*domains))


def call(name, result, types, *constants):
    arguments = [f"{type} %{letter}" for type, letter in zip(types, "abc", strict=False)]
    declared = ", ".join([*types, *(each.split()[0] for each in constants)])
    body = f"%r = call {result} @{name}({', '.join([*arguments, *constants])})"
    return Engines(result, types, body, f"declare {result} @{name}({declared})")


FLAGS = {
    **dict.fromkeys(("add", "sub", "mul", "shl"), ("nuw", "nsw", "nuw nsw")),
    **dict.fromkeys(("udiv", "sdiv", "lshr", "ashr"), ("exact",)),
    "or": ("disjoint",),
}


@pytest.mark.parametrize("type", ["i1", "i2", "i3"])
def test_every_integer_instruction_on_every_operand(type):
    for opcode in integers.BINARY:
        for flags in ("", *FLAGS.get(opcode, ())):
            Engines(type, [type] * 2, f"%r = {opcode} {flags} {type} %a, %b").check_all()
    for predicate, flag in itertools.product(INTEGER_PREDICATES, ("", "samesign")):
        Engines("i1", [type] * 2, f"%r = icmp {flag} {predicate} {type} %a, %b").check_all()
    for cast in ("zext", "zext nneg", "sext"):
        Engines("i5", [type], f"%r = {cast} {type} %a to i5").check_all()
    for flags in ("", *FLAGS["add"]):
        Engines(type, ["i5"], f"%r = trunc {flags} i5 %a to {type}").check_all()
    Engines(type, ["i1", type, type], f"%r = select i1 %a, {type} %b, {type} %c").check_all()


@pytest.mark.parametrize("type", ["i1", "i3"])
def test_every_integer_intrinsic_on_every_operand(type):
    for name in integers.INTRINSICS.keys() - {"bswap"}:
        count = 3 if "fsh" in name else 1 if name in ("abs", "ctpop", "ctlz", "cttz", "bitreverse") else 2
        for extra in (["i1 true"], ["i1 false"]) if name in ("abs", "ctlz", "cttz") else ([],):
            call(f"llvm.{name}.{type}", "i3" if "cmp" in name else type, [type] * count, *extra).check_all()
    for name in ("sadd", "uadd", "ssub", "usub", "smul", "umul"):
        call(f"llvm.{name}.with.overflow.{type}", f"{{{type}, i1}}", [type] * 2).check_all()


def samples(engines, random, count, poison=0.02):
    def draw(width):
        if random.random() < poison:
            return "poison"
        top = random.choice((0, 0x3C, 0x3E, 0x40, 0x43, 0x58, 0x7B, 0x7C, 0x7E, 0x7F)) | random.choice(
            (0, 0x80)
        )
        edge = top << width >> 8 | random.choice((0, 0, 0, 1))
        return random.choice((random.getrandbits(width), random.randrange(20), edge, edge)) % (1 << width)

    return [[[draw(lane.bits.width) for lane in lanes] for lanes in engines.lanes] for _ in range(count)]


def on_samples(test):
    seeded = settings(max_examples=2, derandomize=True, deadline=None, database=None, phases=[Phase.generate])
    return seeded(given(random=st.randoms(use_true_random=True))(test))


@on_samples
def test_floats(random):
    every = []
    for opcode, flags in itertools.product(
        ("fadd", "fsub", "fmul", "fdiv"), ("", "nnan", "nnan ninf", "nsz")
    ):
        every.append(Engines("half", ["half"] * 2, f"%r = {opcode} {flags} half %a, %b"))
    for constant in ("0xH8000", "0xHC000", "0xH0400", "0xH7800"):
        every += [Engines("half", ["half"], f"%r = {op} half %a, {constant}") for op in ("fadd", "fdiv")]
    every += [Engines("i1", ["half"] * 2, f"%r = fcmp {each} half %a, %b") for each in FLOAT_PREDICATES]
    casts = [("fpext", "half", "float"), ("fptrunc", "float", "half"), ("fptrunc", "fp128", "double")]
    casts += [(f"fpto{kind}i", "half", type) for kind in "su" for type in ("i1", "i8", "i32")]
    casts += [(f"{kind}itofp", type, "half") for kind in "su" for type in ("i1", "i32")]
    every += [Engines(new, [old], f"%r = {opcode} {old} %a to {new}") for opcode, old, new in casts]
    every += [call(f"llvm.fpto{kind}i.sat.i8.f16", "i8", ["half"]) for kind in "su"]
    for names, count in (
        ((*floats.ROUNDINGS, "sqrt", "fabs"), 1),
        ((*floats.EXTREMES, "copysign"), 2),
        (("fma",), 3),
    ):
        every += [call(f"llvm.{name}.f16", "half", ["half"] * count) for name in names]
    every += [call("llvm.is.fpclass.f16", "i1", ["half"], f"i32 {1 << n}") for n in range(10)]
    every.append(Engines("half", ["half"], "%r = fneg half %a"))
    for engines in every:
        engines.check(samples(engines, random, 12))


@on_samples
def test_vectors_and_memory(random):
    four, stored = "<4 x i4>", "%p = alloca [4 x i8]\nstore i32 %a, ptr %p, align 1\n"
    mask, nested = "<4 x i32> <i32 7, i32 poison, i32 0, i32 4>", "{i4, [2 x i8]}"
    filled = "%n = zext i3 %c to i64\ncall void @llvm.memset.p0.i64(ptr %p, i8 %b, i64 %n, i1 false)\n"
    bodies = [
        ("i4", [four, "i3"], f"%r = extractelement {four} %a, i3 %b"),
        (four, [four, "i4", "i3"], f"%r = insertelement {four} %a, i4 %b, i3 %c"),
        (
            four,
            [four] * 2,
            f"%r = shufflevector {four} %a, {four} %b, {mask}",
        ),
        ("<2 x i6>", ["<3 x i4>"], "%r = bitcast <3 x i4> %a to <2 x i6>"),
        (
            "i8",
            ["i8", "i4"],
            f"%s = insertvalue {nested} zeroinitializer, i8 %a, 1, 1\n%r = extractvalue {nested} %s, 1, 1",
        ),
        (
            "i16",
            ["i32", "i3"],
            stored + "%q = getelementptr inbounds i8, ptr %p, i3 %b\n%r = load i16, ptr %q, align 1",
        ),
        (
            "<4 x i8>",
            ["i32", four],
            stored + f"store {four} %b, ptr %p, align 1\n%r = load <4 x i8>, ptr %p, align 1",
        ),
        (
            "i32",
            ["i32", "i8", "i3"],
            stored + filled + "%r = load i32, ptr %p, align 1",
        ),
    ]
    declared = "declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)"
    every = [
        Engines(*each, f'target datalayout = "{order}"\n{declared}') for each in bodies for order in "eE"
    ]
    for flags, index in itertools.product(("", "nuw", "nusw", "nusw nuw"), ("i8", "i24")):
        body = (
            f"%p = inttoptr i16 %a to ptr\n%q = getelementptr {flags} [3 x i16], ptr %p, {index} %b, i16 %c"
        )
        body += "\n%r = ptrtoint ptr %q to i16"
        every.append(Engines("i16", ["i16", index, "i16"], body, 'target datalayout = "p:16:16"'))
    every += [
        call(f"llvm.vector.reduce.{name}.v4i4", "i4", [four])
        for name in ("add", "mul", "xor", "smin", "umax")
    ]
    every.append(call("llvm.bswap.i32", "i32", ["i32"]))
    every += [call(name, "i32", ["i32"]) for name in ("ffs", "fls", "abs", "isdigit", "isascii", "toascii")]
    for engines in every:
        engines.check(samples(engines, random, 15))


@on_samples
def test_x86(random):
    b, w, d, q = "<16 x i8>", "<8 x i16>", "<4 x i32>", "<2 x i64>"
    signatures = {
        **{f"sse2.{name}.w": (w, w, w) for name in ("psrl", "psra", "pavg", "pmulh", "pmulhu")},
        **{f"ssse3.{name}.128": (w, w, w) for name in ("phsub.w", "phadd.sw", "psign.w", "pmul.hr.sw")},
        "sse2.pslli.d": (d, d, "i32"),
        "avx2.psrav.d": (d, d, d),
        "sse2.packuswb.128": (b, w, w),
        "avx2.packssdw": ("<16 x i16>", "<8 x i32>", "<8 x i32>"),
        "sse2.pmadd.wd": (d, w, w),
        "ssse3.pmadd.ub.sw.128": (w, b, b),
        "ssse3.pshuf.b.128": (b, b, b),
        "avx.vpermilvar.pd": ("<2 x double>", "<2 x double>", q),
        "avx512.vpermi2var.d.128": (d, d, d, d),
        "sse41.pblendvb": (b, b, b, b),
        "sse2.pmovmskb.128": ("i32", b),
        **{f"bmi.{name}.32": ("i32", "i32", "i32") for name in ("bzhi", "bextr", "pdep", "pext")},
    }
    every = [call(f"llvm.x86.{name}", result, types) for name, (result, *types) in signatures.items()]
    every.append(call("llvm.x86.avx512.pternlog.d.128", d, [d] * 3, f"i32 {random.randrange(256)}"))
    for engines in every:
        engines.check(samples(engines, random, 3))


@pytest.mark.parametrize(
    "name", ["strlen", "strnlen", "memchr", "memrchr", "strchr", "strrchr", "strcmp", "strncmp", "memcmp"]
)
def test_string_functions_on_every_short_string(name):
    kinds = strings.FUNCTIONS[name][0]
    sizes = ["i64 %n"] * (name not in ("strlen", "strchr", "strrchr", "strcmp"))
    arguments = ["ptr %p", *(["ptr @s"] * ("cmp" in name)), *(["i32 1"] * ("chr" in name)), *sizes]
    result = "ptr" if kinds[0] == "p" else "i32" if "cmp" in name else "i64"
    body = "%p = alloca <3 x i8>\n%x = zext <3 x i1> %a to <3 x i8>\nstore <3 x i8> %x, ptr %p\n"
    body += "%z = getelementptr i8, ptr %p, i8 3\n"
    body += "store i8 0, ptr %z\n%n = zext i2 %b to i64\n"
    body += f"%v = call {result} @{name}({', '.join(arguments)})\n"
    body += {
        "i64": "%r = trunc i64 %v to i8",
        "i32": "%l = icmp slt i32 %v, 0\n%g = icmp sgt i32 %v, 0\n"
        "%e = sext i1 %l to i8\n%r = select i1 %g, i8 1, i8 %e",
        "ptr": "%none = icmp eq ptr %v, null\n%q = select i1 %none, ptr %z, ptr %v\nstore i8 9, ptr %q\n"
        "%w = load i32, ptr %p, align 1\n%m = urem i32 %w, 251\n%r = trunc i32 %m to i8",
    }[result]
    declared = f"declare {result} @{name}({', '.join(each.split()[0] for each in arguments)})"
    engines = Engines(
        "i8",
        ["<3 x i1>", "i2"],
        body,
        f'@s = constant [4 x i8] c"\\01\\01\\00\\01"\n{declared}',
        as_source=True,
    )
    engines.check([list(bits), [n]] for bits in itertools.product((0, 1), repeat=3) for n in range(4))


def test_a_disagreement_would_show(monkeypatch):
    monkeypatch.setitem(integers.BINARY, "lshr", integers.BINARY["ashr"])
    with pytest.raises(AssertionError):
        Engines("i2", ["i2"] * 2, "%r = lshr i2 %a, %b").check_all()
