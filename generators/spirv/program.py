"""The plan of a module: its environment, types, variables and the signatures of its functions."""

from dataclasses import dataclass, field
from typing import NamedTuple

from difftest.ir import types as ir
from difftest.ir.choices import Choices
from difftest.ir.datalayout import DataLayout
from difftest.ir.types import Type
from generators.common.listing import aggregate_text, paragraphs, struct_line, target_lines
from generators.spirv.environments import CONSTANT, GENERIC, GLOBAL, LOCAL, PRIVATE, Environment


class Operand(NamedTuple):
    type: Type
    name: str
    pointee: Type = ir.VOID
    """What a pointer is meant to point to."""
    attribute: str = ""

    def __str__(self) -> str:
        return " ".join(filter(None, [str(self.type), self.attribute, self.name]))

    @property
    def space(self) -> int:
        assert isinstance(self.type, ir.PointerType)
        return self.type.address_space


@dataclass
class Signature:
    name: str
    result: Operand
    parameters: list[Operand] = field(default_factory=list)
    is_entry: bool = False

    @property
    def header(self) -> str:
        convention = "spir_kernel" if self.is_entry else "spir_func"
        parameters = ", ".join([*map(str, self.parameters), "i32 %n"])
        return f"{convention} {self.result.type} {self.name}({parameters})"


class Program:
    def __init__(self, choices: Choices, environment: Environment) -> None:
        self.choices = choices
        self.environment = environment
        choices.features[self.environment.name] = True
        self.logical = self.environment.logical
        self.layout = DataLayout(self.environment.layout)
        self.spaces = [PRIVATE] if self.logical else self._address_spaces()
        self.structs: list[ir.StructType] = []
        self.types = self._palette()
        self.variables: list[Operand] = []
        self.definitions: list[str] = []
        self.declarations: dict[str, str] = {}
        count = choices.between(2, 4) if environment.is_crowded else choices.below(4)
        helpers = [self._helper(f"@f{number}") for number in range(count)]
        self.externals = [self._helper("@external")] if self.has("external functions") else []
        self.functions = [*helpers, self._entry()]
        if self.has("globals"):
            self._define_variables()

    def has(self, feature: str) -> bool:
        probability = self.environment.features.get(feature)
        return probability is not None and self.choices.feature(feature, probability)

    def text(self, functions: list[str]) -> str:
        head = target_lines(self.environment.layout, self.environment.triple)
        structs, bodies = [*map(struct_line, self.structs)], [[function] for function in functions]
        return paragraphs(head, structs, self.definitions, *bodies, [*self.declarations.values()])

    def pointer_type(self) -> ir.PointerType:
        return ir.PointerType(self.choices.pick(self.spaces))

    def pointee(self) -> Type:
        return self.choices.pick(self.types)

    def constant(self, type: Type) -> str:
        if isinstance(type, ir.IntType):
            return str(self.choices.below(2 if type is ir.I1 else 4))
        if isinstance(type, ir.FloatType):
            return self.choices.pick(["0.0", "1.0"])
        if isinstance(type, ir.PointerType):
            return (self.constant_address(type) if self.choices.chance(0.8) else None) or "null"
        if not ir.member_count(type) or self.choices.chance(0.3):
            return "zeroinitializer"
        members = (ir.member_type(type, index) for index in range(ir.member_count(type)))
        return aggregate_text(type, (f"{member} {self.constant(member)}" for member in members))

    def mention(self, function: Signature) -> str:
        """Its name. An external function is declared only once something uses it."""
        if function in self.externals:
            self.declarations[function.name] = f"declare {function.header}"
        return function.name

    def constant_address(self, type: ir.PointerType) -> str | None:
        if type is ir.PTR and self.has("function pointers"):
            # An external function's address makes LLVM write a module that cannot even be read through.
            is_spared = self.environment.is_crowded and self.choices.chance(0.95)
            if called := self.functions[:-1] + ([] if is_spared else self.externals):
                return self.mention(self.choices.pick(called))
        castable = type.address_space == GENERIC and self.has("constant expressions")
        spaces = (GLOBAL,) if castable else (type.address_space,)
        candidates = [
            variable for variable in self.variables if variable.space in spaces and variable.space != LOCAL
        ]
        if not candidates or not self.has("nested globals"):
            return None
        variable = self.choices.pick(candidates)
        if castable:
            return f"addrspacecast ({variable} to {type})"
        return (
            self.into(variable)
            if self.has("constant expressions") and self.choices.chance(0.4)
            else variable.name
        )

    def into(self, variable: Operand) -> str:
        return f"getelementptr (i8, {variable}, {self.environment.size_type} {self.choices.pick([4, 8])})"

    def _address_spaces(self) -> list[int]:
        if self.environment.is_crowded:
            return [GLOBAL, PRIVATE, LOCAL, *[GENERIC] * self.has("generic pointers")]
        # Few spaces, so that pointers often have the same type and can meet.
        spaces = [GLOBAL, *[self.choices.pick([GLOBAL, PRIVATE, LOCAL, CONSTANT]) for _ in range(2)]]
        return spaces + [GENERIC] * self.has("generic pointers")

    def _palette(self) -> list[Type]:
        scalars = [ir.I32, ir.FLOAT] if self.logical else [ir.I32, ir.FLOAT, ir.I8, ir.I64, ir.I16, ir.DOUBLE]
        types: list[Type] = [*self.choices.shuffled(scalars)[:3]]
        if self.has("pointers to pointers"):
            types += [self.pointer_type() for _ in range(2)]
        if self.has("pointer vectors"):
            types.append(ir.VectorType(self.pointer_type(), 2))
        if self.has("one-lane vectors"):
            types.append(ir.VectorType(types[0], 1))
        for _ in range(self.choices.below(4) + 2 * self.logical):  # a shader's pointers only lead into those
            types.append(self._composite(types))
        return types

    def _composite(self, types: list[Type]) -> Type:
        kind = self.choices.below(5)
        if kind == 0:
            return ir.VectorType(self.choices.pick(types[:2]), self.choices.pick([4, 2, 3]))
        if kind == 1:
            return ir.ArrayType(self.choices.pick(types), self.choices.between(1, 3))
        fields = [self.choices.pick(types) for _ in range(self.choices.between(1, 3))]
        if kind == 2:
            return ir.StructType(fields)
        self.structs.append(ir.StructType.identified(f"S{len(self.structs)}", fields))
        return self.structs[-1]

    def _entry(self) -> Signature:
        entry = Signature("@main", Operand(ir.VOID, ""), is_entry=True)
        if not self.logical:
            spaces = [space for space in self.spaces if space in (GLOBAL, CONSTANT, LOCAL)]
            entry.parameters = [
                Operand(ir.PointerType(self.choices.pick(spaces)), f"%a{number}", self.pointee())
                for number in range(self.choices.between(1, 4))
            ]
        return entry

    def _helper(self, name: str) -> Signature:
        result = Operand(ir.VOID, "")
        if not self.logical and self.choices.chance(0.6):
            result = Operand(self._passed_type(), "", self.pointee())
        count = self.choices.between(1, 3)
        return Signature(
            name,
            result,
            [self._parameter(n, may_return=n == 0 and result.type is ir.VOID) for n in range(count)],
        )

    def _passed_type(self) -> Type:
        by_value = self.has("aggregates in signatures") and self.choices.chance(0.4)
        return self.types[-1] if by_value else self.pointer_type()

    def _parameter(self, number: int, may_return: bool) -> Operand:
        name, pointee = f"%a{number}", self.pointee()
        if self.has("parameter attributes") and self.choices.chance(0.4):
            attribute = self.choices.pick(["byval", "byref", *["sret"] * may_return])
            return Operand(ir.PTR, name, pointee, f"{attribute}({pointee})")
        return Operand(self._passed_type(), name, pointee)

    def _define_variables(self) -> None:
        """An initialiser may mention the variables before it; in a self-referential case, any of them."""
        planned = [self._variable(f"@g{number}") for number in range(self.choices.between(1, 4))]
        for count, variable in enumerate(planned):
            self.variables = planned if self.has("self-referential globals") else planned[:count]
            keyword = "constant" if variable.space == CONSTANT else "global"
            declared = f"addrspace({variable.space}) {keyword} {variable.pointee}"
            if variable.space == LOCAL:
                self.definitions.append(f"{variable.name} = internal {declared} poison")
            elif not self.logical and self.choices.chance(0.15):
                self.definitions.append(f"{variable.name} = external {declared}")
            else:
                self.definitions.append(
                    f"{variable.name} = internal {declared} {self.constant(variable.pointee)}"
                )
        self.variables = planned

    def _variable(self, name: str) -> Operand:
        spaces = self.environment.variable_spaces
        pointer = ir.PointerType(self.choices.pick(spaces) if self.choices.chance(0.4) else spaces[0])
        if not self.has("self-referential globals") and not self.has("nested globals"):
            return Operand(pointer, name, self.pointee())
        self.choices.features["nested globals"] = True
        link = self.pointer_type() if self.choices.chance(0.3) else ir.PointerType(GLOBAL)
        link = ir.PTR if self.has("function pointers") and self.choices.chance(0.5) else link
        holders = [self.pointee(), link, ir.StructType([self.pointee(), link]), ir.ArrayType(link, 2)]
        return Operand(pointer, name, self.choices.pick(holders))
