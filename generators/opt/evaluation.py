"""Writing a tree as instructions of some type, with random flags and now and then a near miss."""

from __future__ import annotations

from collections.abc import Callable

from difftest.ir import types as ir
from difftest.ir.instructions import FLOAT_OPCODES, INTEGER_OPCODES
from difftest.ir.types import I1, I32, IntType, Type, VectorType
from generators.common.listing import aggregate_text
from generators.common.opcodes import FLAGS, casts_between
from generators.opt import constants, shuffles
from generators.opt.function import Function, Value
from generators.opt.patterns import FAMILIES
from generators.opt.trees import Constant, Operation, Sort, Tree

_MEMBERS = {name: family.split("|") for name, family in FAMILIES.items()}
_SIBLINGS = {operator: members for members in _MEMBERS.values() for operator in members}
_COMMUTING = {"add", "mul", "and", "or", "xor", "fadd", "fmul", "both", "either", "eq", "ne", *_MEMBERS["mm"]}
_PARTIAL = {*_MEMBERS["sh"], *_MEMBERS["div"]}
_SYNONYMS = {name: (f"u{name}.result", f"s{name}.result") for name in ("add", "sub", "mul")}
# The other fast-math flags allow results that no test can tell from wrong ones.
_EXACT_MATH = ("nnan", "ninf", "nsz")


def expression(function: Function, type: Type, nesting: float = 0.2) -> Value:
    return Evaluation(function).of(function.grammar.tree(Sort.of(type), nesting), type)


def constant(function: Function, type: Type) -> Value:
    return Evaluation(function).of(Constant("C", None), type)


def flags(function: Function, opcode: str, type: Type = I1) -> str:
    """Each with a space after it. `type` is the result's, which lets a call, select or phi have some."""
    is_real = isinstance(type.scalar, ir.FloatType) or opcode == "fcmp"
    names = _EXACT_MATH if is_real else FLAGS.get(opcode, ())
    rate = function.flag_rate / (1 if is_real or len(names) > 1 else 2)
    return "".join(f"{name} " for name in names if function.choices.chance(rate))


def convert(function: Function, value: Value, type: Type) -> Value:
    """Between numbers with as many lanes."""
    if value.type is type:
        return value
    opcode = function.choices.pick(casts_between(value.type.scalar, type.scalar))
    return function.define(type, f"{opcode} {flags(function, opcode)}{value} to {type}")


class Evaluation:
    """`drift` is the chance that an operator or a constant is not the one in the tree.

    Evaluations that share `numbers` have the same constants.
    """

    def __init__(self, function: Function, drift: float = 0.04, like: Evaluation | None = None) -> None:
        self.function, self._choices, self._drift = function, function.choices, drift
        self.numbers: dict[object, constants.Numbers] = like.numbers if like else {}
        self._values: dict[tuple[Tree, Type], Value] = {}
        self._may_reword = bool(like) and function.choices.feature("synonyms", 0.2)

    def of(self, tree: Tree, type: Type) -> Value:
        if isinstance(tree, int):
            return self.function.read((tree, type))
        if (tree, type) not in self._values:
            made = self._constant(tree, type) if isinstance(tree, Constant) else self._operation(tree, type)
            self._values[tree, type] = made
        return self._values[tree, type]

    def _constant(self, tree: Constant, type: Type, opcode: str = "") -> Value:
        """`opcode` is that of an operation whose second operand it is, and which it should leave defined."""
        choices, scalar, divides = self._choices, type.scalar, opcode in _MEMBERS["div"]
        assert isinstance(scalar, IntType | ir.FloatType)

        def lane(index: int) -> str:
            key = tree.production, scalar, index
            if key not in self.numbers:
                self.numbers[key] = constants.draw_numbers(choices, scalar.bits)
            if isinstance(scalar, ir.FloatType):
                return constants.real(tree.formula, self.numbers[key], scalar)
            slip = choices.pick((1, -1)) if choices.chance(self._drift) else 0
            number = constants.signed(constants.integer(tree.formula, self.numbers[key]) + slip, scalar.bits)
            return str(number % scalar.bits if opcode in _MEMBERS["sh"] else number or int(divides))

        if not isinstance(type, VectorType):
            return Value(type, lane(0))
        lanes = [*map(lane, range(type.count))] if choices.chance(0.3) else [lane(0)] * type.count
        if choices.feature("poison lanes", 0.35) and choices.chance(0.4) and not divides:
            lanes[choices.below(type.count)] = "undef" if choices.feature("undef", 0.1) else "poison"
        return Value(type, aggregate_text(type, (f"{scalar} {text}" for text in lanes)))

    def _operation(self, tree: Operation, type: Type) -> Value:
        choices, operator, operands = self._choices, tree.operator, tree.operands
        if operator in _SIBLINGS and choices.chance(self._drift):
            operator = choices.pick(_SIBLINGS[operator])
        if operator in _COMMUTING and not isinstance(operands[1], Constant) and choices.chance(0.3):
            operands = operands[::-1]
        if self._may_reword and operator in _SYNONYMS and type.scalar is not I1 and choices.chance(0.5):
            operator = choices.pick(_SYNONYMS[operator])
        if operator in shuffles.OPERATORS:
            return shuffles.OPERATORS[operator](self.function, self.of, type, *operands)
        value = _WRITERS[operator](self, operator, type, *operands)
        if choices.feature("extra uses", 0.3) and choices.chance(0.12):
            self.function.unread[value] = None
        return value

    def _define(self, opcode: str, type: Type, operands: str) -> Value:
        return self.function.define(type, f"{opcode} {flags(self.function, opcode, type)}{operands}")

    def binary(self, opcode: str, type: Type, left: Tree, right: Tree) -> Value:
        first = self.of(left, type)
        if isinstance(right, Constant) and opcode in _PARTIAL:
            second = self._constant(right, type, opcode)
        else:
            second = self.of(right, type)
        return self._define(opcode, type, f"{first}, {second.text}")

    def negation(self, operator: str, type: Type, operand: Tree) -> Value:
        if operator == "neg":
            return self.binary("sub", type, Constant("0", None), operand)
        return self.binary("xor", type, operand, Constant("-1", None))

    def unary(self, opcode: str, type: Type, operand: Tree) -> Value:
        value = self.of(operand, type)
        return (
            self._define(opcode, type, str(value))
            if opcode == "fneg"
            else self.function.define(type, f"freeze {value}")
        )

    def compare(self, predicate: str, type: Type, left: Tree, right: Tree) -> Value:
        is_real = predicate in _MEMBERS["frel"]
        compared = type.with_scalar(self.function.real if is_real else self.function.integer.scalar)
        operands = f"{self.of(left, compared)}, {self.of(right, compared).text}"
        return self._define("fcmp" if is_real else "icmp", type, f"{predicate.removeprefix('f')} {operands}")

    def select(self, _: str, type: Type, test: Tree, first: Tree, second: Tree) -> Value:
        condition = self.of(test, I1 if self._choices.chance(0.1) else type.with_scalar(I1))
        return self._define("select", type, f"{condition}, {self.of(first, type)}, {self.of(second, type)}")

    def logic(self, operator: str, type: Type, left: Tree, right: Tree) -> Value:
        """C's && and ||, which keep poison in the right operand from spreading."""
        arms = (right, Constant("0", None)) if operator == "both" else (Constant("-1", None), right)
        return self.select("", type, left, *arms)

    def cast(self, operator: str, type: Type, operand: Tree) -> Value:
        function, scalar = self.function, type.scalar
        assert isinstance(scalar, IntType | ir.FloatType)
        narrower = [each for each in function.integers if each.bits < scalar.bits] or [I1]
        wider = [each for each in function.integers if each.bits > scalar.bits] or [IntType(scalar.bits * 2)]
        other_real = (
            ir.FLOAT
            if scalar is not ir.FLOAT
            else function.real
            if function.real is not scalar
            else ir.DOUBLE
        )
        sources: dict[str, tuple[str, Type]] = {
            **{opcode: (opcode, narrower[-1]) for opcode in _MEMBERS["ext"]},
            **{opcode: (opcode, function.integer.scalar) for opcode in _MEMBERS["itof"]},
            **{opcode: (opcode, function.real) for opcode in _MEMBERS["ftoi"]},
            "zbool": ("zext", I1),
            "sbool": ("sext", I1),
            "trunc": ("trunc", wider[0]),
            "lowbit": ("trunc", function.integer.scalar),
            "fresize": ("fpext" if other_real.bits < scalar.bits else "fptrunc", other_real),
            "unbits": ("bitcast", IntType(scalar.bits)),
            "bits": ("bitcast", _REALS.get(scalar.bits, scalar)),
        }
        opcode, source = sources[operator]
        if source is scalar:  # there is no such cast, and the operand may be of another sort
            return self.of(0, type)
        value = self.of(operand, type.with_scalar(source))
        return function.define(type, f"{opcode} {flags(function, opcode)}{value} to {type}")

    def intrinsic(self, name: str, type: Type, *operands: Tree) -> Value:
        function, arguments = self.function, [self.of(operand, type) for operand in operands]
        if name == "bswap" and isinstance(type.scalar, IntType) and type.scalar.bits % 16:
            name = "bitreverse"
        if name in ("ctlz", "cttz", "abs"):
            arguments.append(Value(I1, self._choices.pick(("false", "true"))))
        promise = function.range_attribute(type) if self._choices.chance(function.flag_rate / 4) else ""
        call = function.call(type, f"llvm.{name}", [type], *arguments)
        return self._define("call", type, f"{promise} {call}".lstrip())

    def beside(self, _: str, type: Type, other: Tree, result: Tree) -> Value:
        self.function.unread[self.of(other, type)] = None
        return self.of(result, type)

    def checked(self, operator: str, type: Type, left: Tree, right: Tree) -> Value:
        name, _, part = operator.partition(".")
        number = type if part == "result" else type.with_scalar(self.function.integer.scalar)
        pair, operands = ir.StructType([number, number.with_scalar(I1)]), (left, right)
        arguments = [self.of(operand, number) for operand in operands]
        call = self.function.call(pair, f"llvm.{name}.with.overflow", [number], *arguments)
        return self.function.define(
            type, f"extractvalue {self.function.define(pair, f'call {call}')}, {int(part == 'flag')}"
        )

    def classify(self, name: str, type: Type, operand: Tree) -> Value:
        value = self.of(operand, type.with_scalar(self.function.real))
        classes = Value(I32, str(self._choices.pick((3, 516, 96, 504, self._choices.below(1024)))))
        return self._define(
            "call", type, self.function.call(type, f"llvm.{name}", [value.type], value, classes)
        )


def _family(*names: str) -> list[str]:
    return [operator for name in names for operator in _MEMBERS.get(name, [name])]


_REALS: dict[int, Type] = {16: ir.HALF, 32: ir.FLOAT, 64: ir.DOUBLE}
_WRITERS: dict[str, Callable[..., Value]] = {
    **dict.fromkeys((*INTEGER_OPCODES, *FLOAT_OPCODES), Evaluation.binary),
    **dict.fromkeys(("neg", "not"), Evaluation.negation),
    **dict.fromkeys(("fneg", "freeze"), Evaluation.unary),
    **dict.fromkeys(_family("en", "rel", "frel"), Evaluation.compare),
    **dict.fromkeys(_family("logic"), Evaluation.logic),
    **dict.fromkeys(_family("ext", "bool", "itof", "ftoi", "trunc", "lowbit"), Evaluation.cast),
    **dict.fromkeys(("fresize", "bits", "unbits"), Evaluation.cast),
    **dict.fromkeys(_family("mm", "sat", "count", "funnel", "fmm", "round"), Evaluation.intrinsic),
    **dict.fromkeys(("fabs", "fma"), Evaluation.intrinsic),
    **dict.fromkeys(_family("checked", "overflows"), Evaluation.checked),
    "select": Evaluation.select,
    "beside": Evaluation.beside,
    "is.fpclass": Evaluation.classify,
}
