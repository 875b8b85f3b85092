"""Modules whose functions each apply one operation to their arguments.

SPIR-V has no instruction for many of these, so the back end spells them out, and one that has its name may
differ at the edges. With a single operation in each function, a wrong value names its own cause.
"""

from collections.abc import Callable
from typing import NamedTuple

from difftest.ir import types as ir
from difftest.ir.choices import Choices
from generators.spirv.environments import OPENCL_32, OPENCL_64, VULKAN

_FUNCTIONS = 6
_BINARY = "add sub mul udiv sdiv urem srem shl lshr ashr and or xor"
_INTEGER_PREDICATES = "eq ne slt sle sgt sge ult ule ugt uge"
_FLOAT_PREDICATES = "oeq one olt ole ogt oge ord ueq une ult ule ugt uge uno"
# By their number of arguments. The second group is translated only for OpenCL.
_INTEGER_INTRINSICS = (
    {"smax smin umax umin scmp ucmp": 2, "ctpop": 1, "fshl fshr": 3},
    {"sadd.sat ssub.sat uadd.sat usub.sat": 2},
)
_FLOAT_INTRINSICS = (
    {"minnum maxnum minimum maximum": 2, "fabs floor ceil trunc rint roundeven": 1},
    {"copysign": 2, "round nearbyint": 1},
)


class _Body(NamedTuple):
    """It computes `%r` from `%a`, `%b` and `%c`."""

    parameters: list[ir.Type]
    result: ir.Type
    lines: list[str]


class _Operations:
    def __init__(self, choices: Choices, is_logical: bool) -> None:
        self.choices = choices
        self.is_logical = is_logical
        self.lanes = 1

    def function(self, name: str) -> str:
        self.lanes = self.choices.pick([1, 1, 2, 3, 4])
        menu: list[tuple[int, Callable[[], _Body]]] = [
            *[(3, self.binary), (2, self.compare), (3, self.convert), (6, self.intrinsic)],
            *[(2, self.overflow), (1, self.classify), (1, self.odd_width)],
        ]
        body = self.choices.weighted(menu)()
        parameters = ", ".join(
            f"{type} %{letter}" for type, letter in zip(body.parameters, "abc", strict=False)
        )
        lines = "".join(f"  {line}\n" for line in [*body.lines, f"ret {body.result} %r"])
        return f"define spir_func {body.result} @{name}({parameters}) {{\n{lines}}}\n"

    def word(self, words: str) -> str:
        return self.choices.pick(words.split())

    def shaped(self, *scalars: ir.Type) -> ir.Type:
        scalar = self.choices.pick(scalars)
        return ir.VectorType(scalar, self.lanes) if self.lanes > 1 else scalar

    def integer(self) -> ir.Type:
        return self.shaped(ir.I32, ir.I8, ir.I16, ir.I64)

    def real(self) -> ir.Type:
        return self.shaped(ir.FLOAT, ir.HALF, ir.DOUBLE)

    def binary(self) -> _Body:
        type, names = self.choices.pick([(self.integer(), _BINARY), (self.real(), "fadd fsub fmul frem")])
        return _Body([type] * 2, type, [f"%r = {self.word(names)} {type} %a, %b"])

    def compare(self) -> _Body:
        opcode, type, predicates = self.choices.pick(
            [
                ("icmp", self.integer(), _INTEGER_PREDICATES),
                ("icmp", self.shaped(ir.I1), _INTEGER_PREDICATES),
                ("fcmp", self.real(), _FLOAT_PREDICATES),
            ]
        )
        return _Body([type] * 2, self.shaped(ir.I1), [f"%r = {opcode} {self.word(predicates)} {type} %a, %b"])

    def convert(self) -> _Body:
        narrow, wide = self.shaped(ir.I8, ir.I1, ir.I16), self.shaped(ir.I32, ir.I64)
        names, source, result = self.choices.pick(
            [
                ("sext zext", narrow, wide),
                ("trunc", wide, narrow),
                ("sitofp uitofp", self.choices.pick([narrow, wide]), self.real()),
                ("fptosi fptoui", self.real(), self.integer()),
            ]
        )
        return _Body([source], result, [f"%r = {self.word(names)} {source} %a to {result}"])

    def intrinsic(self) -> _Body:
        type, (everywhere, opencl) = self.choices.pick(
            [(self.integer(), _INTEGER_INTRINSICS), (self.real(), _FLOAT_INTRINSICS)]
        )
        table = everywhere if self.is_logical else everywhere | opencl
        name, count = self.choices.pick([(name, n) for names, n in table.items() for name in names.split()])
        arguments = ", ".join(f"{type} %{letter}" for letter in "abc"[:count])
        return _Body([type] * count, type, [f"%r = call {type} @llvm.{name}({arguments})"])

    def overflow(self) -> _Body:
        type, name, member = self.integer(), self.word("uadd usub umul smul"), self.choices.below(2)
        pair = ir.StructType([type, self.shaped(ir.I1)])
        call = f"%pair = call {pair} @llvm.{name}.with.overflow({type} %a, {type} %b)"
        return _Body([type] * 2, pair.subtypes[member], [call, f"%r = extractvalue {pair} %pair, {member}"])

    def classify(self) -> _Body:
        type, result = self.real(), self.shaped(ir.I1)
        call = f"%r = call {result} @llvm.is.fpclass({type} %a, i32 {self.choices.between(1, 1022)})"
        return _Body([type], result, [call])

    def odd_width(self) -> _Body:
        """SPIR-V has no such type, so it cannot be that of a parameter."""
        odd = ir.IntType(self.choices.pick([24, 4, 12, 33, 48]))
        lines = [f"%{name}.odd = trunc i64 %{name} to {odd}" for name in "ab"]
        lines += [f"%odd = {self.word(_BINARY)} {odd} %a.odd, %b.odd"]
        return _Body([ir.I64] * 2, ir.I64, [*lines, f"%r = {self.word('zext sext')} {odd} %odd to i64"])


def module_text(choices: Choices) -> str:
    environment = choices.pick([OPENCL_64, VULKAN, OPENCL_32])
    operations = _Operations(choices, environment.logical)
    functions = [operations.function(f"f{index}" if index else "main") for index in range(_FUNCTIONS)]
    header = f'target datalayout = "{environment.layout}"\ntarget triple = "{environment.triple}"\n'
    return "\n".join([header, *functions])
