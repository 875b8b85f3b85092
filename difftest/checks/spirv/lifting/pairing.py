"""An input and its lifted output, made comparable.

The two say some things differently and leave different things open. Each step here removes one such
difference, always so that the input promises no less and the output can do no more than before.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Final

from difftest.checks.spirv.lifting import builtins, library
from difftest.checks.spirv.lifting.guarantees import Guarantees, guarantees
from difftest.checks.spirv.lifting.harness import harnessed, readers
from difftest.checks.spirv.lifting.lifter import NOT_LIFTED, Lifting, lift
from difftest.checks.spirv.lifting.reader import Binary
from difftest.checks.spirv.lifting.rules import Violation
from difftest.ir.attributes import AttributeList
from difftest.ir.calls import Call
from difftest.ir.constants import Constant, ConstantAggregate, ConstantExpr, Undef, zero
from difftest.ir.instructions import Instruction, MemoryAccess, UnaryOp
from difftest.ir.module import Function, GlobalValue, GlobalVariable, Module
from difftest.ir.types import I1, FunctionType, StructType, TargetType, Type
from difftest.ir.values import Value

MISSING: Final = "the output has no function of that name"
_INTERNAL: Final = ("internal", "private")
_TARGET_DEFINED: Final = ("llvm.spv.", "llvm.trap", "llvm.debugtrap", "llvm.ubsantrap")
_MAY_BE_UNDEFINED: Final = frozenset(
    ("load", "shl", "lshr", "ashr", "fptoui", "fptosi", "extractelement", "insertelement")
)


@dataclass(frozen=True)
class Pairing:
    source: Module
    output: Lifting
    pairs: list[tuple[Function, Function]]
    """What to give the referee."""
    declined: dict[str, str]
    """For each other function that should have been compared, why it cannot be."""
    initialisers: list[tuple[Function, Function]]
    """For each variable, a pair that shows what it holds at first, whether or not the module reads that."""
    needed: Guarantees
    given: Guarantees

    def lacking(self, kind: str) -> list[tuple[Function, Function]]:
        """The pairs in which only the input holds, or calls what holds, an operation of that kind."""
        needy, giving = (
            _spread({block.parent: kind for block in side[kind]}) for side in (self.needed, self.given)
        )
        return [(source, target) for source, target in self.pairs if source in needy and target not in giving]


def pair(source: Module, binary: Binary, broken: Sequence[Violation] | None = None) -> Pairing:
    """Changes `source`, which is of no other use afterwards. Raises what `lift` raises."""
    output = lift(binary, pads_vectors=True, broken=broken)
    target = output.module
    is_aligned = not output.is_logical and _is_laid_out_alike(source, target)
    source.layout = target.layout
    builtins.expand(source, output)
    roots = [f for f in source.definitions if f.linkage not in _INTERNAL or not f.users]
    twins = _twins(source, target)
    obstacles = _spread(dict(_obstacles(source, target, twins)))
    for value, twin in twins.items():
        if isinstance(value, GlobalVariable) and isinstance(twin, GlobalVariable):
            _match_variables(value, twin)
        elif isinstance(value, Function) and isinstance(twin, Function):
            _match_functions(value, twin)
    for value in {*source.variables, *target.variables} - {*twins, *twins.values()}:
        if _is_literal(value):
            value.linkage, value.unnamed_addr = "private", "unnamed_addr"
    needed, given = guarantees(source, needed=True), guarantees(target, needed=False)
    for module in (source, target):
        _flatten(module, is_aligned)
    for function in target.definitions:
        _settle(function)
    pairs, declined = [], {}
    for function in roots or source.definitions:
        lifted = twins.get(function)
        if not function.name:
            declined[""] = "a function with no name"
        elif not isinstance(lifted, Function):
            declined[function.name] = output.left_out.get(function.name, MISSING)
        elif reason := obstacles.get(function) or obstacles.get(lifted):
            declined[function.name] = reason
        else:
            pairs.append((function, lifted))
    variables = [each for each in twins.items() if obstacles.keys().isdisjoint(each)]
    return Pairing(source, output, harnessed(pairs, output), declined, readers(variables), needed, given)


def _is_laid_out_alike(source: Module, target: Module) -> bool:
    """`llc` puts its own layout in place of the module's, and that changes each implied alignment."""
    first, second = (
        {part for part in module.layout.text.split("-") if part[:1] not in "nG"}
        for module in (source, target)
    )
    return first == second


def _twins(source: Module, target: Module) -> dict[GlobalValue, GlobalValue]:
    named = {(type(value), value.name): value for value in target.globals}
    return {value: twin for value in source.globals if (twin := named.get((type(value), value.name)))}


def _obstacles(
    source: Module, target: Module, twins: dict[GlobalValue, GlobalValue]
) -> Iterator[tuple[Value, str]]:
    """The globals that stand in the way of whatever uses them."""
    matched = {*twins, *twins.values()}
    for value in [*source.globals, *target.globals]:
        if isinstance(value, Function) and NOT_LIFTED in value.attributes.function:
            yield value, str(value.attributes.function[NOT_LIFTED])
        elif value not in matched and (reason := _why_needed(value, value.module is source)):
            yield value, reason
    for value, twin in twins.items():
        if isinstance(value, Function) and isinstance(twin, Function):
            if not _are_alike(value.function_type, twin.function_type, set()):
                # A call to a definition is judged by what it does.
                if not value.blocks or not value.users or value.linkage not in _INTERNAL:
                    yield value, "a function whose type has no exact form in SPIR-V"
            elif bool(value.blocks) != bool(twin.blocks) and NOT_LIFTED not in twin.attributes.function:
                yield value, "a function that only one side defines"


def _why_needed(value: GlobalValue, is_source: bool) -> str:
    """Why it matters that the other side has no global of this name, if it does."""
    if isinstance(value, Function):
        if value.name.startswith(library.ABSTRACT):
            return "a function with no exact result, which the two sides compute in different ways"
        if value.blocks:
            return "the address of a function that only one side has" if _is_addressed(value) else ""
        if value.name.startswith("llvm.") and not value.name.startswith(_TARGET_DEFINED):
            return ""
        return (
            "a built-in function that is not modelled"
            if is_source
            else "a function that only the output calls"
        )
    if _is_literal(value):
        return ""
    if is_source and not value.type.address_space:
        return "a global in the private address space, where SPIR-V has none"
    # A producer may leave out what nothing accesses, or fold a built-in variable. The referee sees an access
    # to a variable that is gone, and the harness gives both sides the output's built-in ones.
    is_built_in = value.name.startswith(library.BUILT_IN) or "spirv.Decorations" in dict(value.metadata)
    if isinstance(value, GlobalVariable) and is_source != is_built_in:
        return ""
    return "a variable that only one side has"


def _is_literal(value: GlobalValue) -> bool:
    """A constant that either side may make up or fold away."""
    is_fixed = isinstance(value, GlobalVariable) and value.is_constant and value.initializer is not None
    return is_fixed and value.type.address_space != 0


def _is_addressed(function: Function) -> bool:
    return any(not isinstance(user, Call) or index < user.argument_count for user, index in function.uses)


def _are_alike(first: Type, second: Type, known: set[tuple[Type, Type]]) -> bool:
    """Equal but for the names of structs and the details of handles."""
    if first is second or (first, second) in known:
        return True
    known.add((first, second))
    if type(first) is not type(second) or isinstance(first, TargetType):
        return type(first) is type(second)
    details = [[getattr(each, name, 0) for name in ("count", "packed", "vararg")] for each in (first, second)]
    return (
        details[0] == details[1]
        and len(first.subtypes) == len(second.subtypes)
        and bool(first.subtypes or isinstance(first, StructType | FunctionType))
        and all(_are_alike(*each, known) for each in zip(first.subtypes, second.subtypes, strict=True))
    )


def _spread(reasons: dict[Value, str]) -> dict[Value, str]:
    """To all that mentions them, directly or not."""
    pending = list(reasons)
    for value in pending:
        for user in value.users:
            holder = user.function if isinstance(user, Instruction) else user
            if holder not in reasons:
                reasons[holder] = reasons[value]
                pending.append(holder)
    return reasons


def _match_variables(source: GlobalVariable, target: GlobalVariable) -> None:
    """One that the output has kept is compared like any memory that the host can read."""
    source.linkage = target.linkage = source.unnamed_addr = ""
    target.align, target.is_constant = source.align, source.is_constant
    if source.initializer is None or source.externally_initialized:
        source.initializer = target.initializer = None
        target.value_type = source.value_type  # Whoever defines it decides its size.


def _match_functions(source: Function, target: Function) -> None:
    if source.name.startswith("llvm.") or len(source.arguments) != len(target.arguments):
        return
    calls = [user for user in source.users if isinstance(user, Call) and user.callee is source]
    for index, attributes in source.attributes.parameters.items():
        # SPIR-V has no `byref`, and LLVM passes a copy in its place by design.
        if "byref" in attributes and "byval" in target.attributes.parameter(index):
            attributes["byval"] = attributes.pop("byref")
            for call in calls:
                call.attributes.parameters[index] = dict(attributes)
    if source.blocks:
        return
    # What an unknown callee does depends on its attributes, so both sides must see the same.
    for call in calls:
        source.attributes.function |= call.attributes.function
        call.attributes = AttributeList()
    copies = target.attributes.parameters
    target.attributes = source.attributes.copy()
    for index, attributes in copies.items():
        target.attributes.parameters.setdefault(index, {}).update(attributes)


def _flatten(module: Module, is_aligned: bool) -> None:
    """One memory for all address spaces, one invocation, one calling convention, and no linker."""
    for function in module.functions:
        function.convention = ""
        own = function.attributes.function.items()
        function.attributes.function = {name: value for name, value in own if not name.startswith('"hlsl.')}
        function.linkage = function.linkage if function.linkage in _INTERNAL else ""
    for instruction in module.instructions():
        if instruction.opcode == "addrspacecast":
            instruction.opcode = "bitcast"
        elif instruction.opcode == "fence":
            instruction.erase()
        elif isinstance(instruction, Call):
            instruction.convention = instruction.tail = ""
            if instruction.calls_intrinsic("llvm.memcpy", "llvm.memmove", "llvm.memset"):
                instruction.set_operand(3, zero(I1))
        elif isinstance(instruction, MemoryAccess):
            instruction.volatile, instruction.ordering = False, instruction.ordering and "unordered"
            instruction.align = instruction.align if is_aligned else 1
    for variable in module.variables:
        if variable.initializer is not None:
            variable.initializer = _without_space_casts(variable.initializer, {})
    for instruction in module.instructions():
        for index, operand in enumerate(instruction.operands):
            if isinstance(operand, Constant) and operand.operands:
                instruction.set_operand(index, _without_space_casts(operand, {}))


def _without_space_casts(value: Value, done: dict[Value, Value]) -> Value:
    if not isinstance(value, Constant) or isinstance(value, GlobalValue) or not value.operands:
        return value
    if value not in done:
        operands = [_without_space_casts(operand, done) for operand in value.operands]
        is_cast = isinstance(value, ConstantExpr) and value.opcode == "addrspacecast"
        done[value] = (
            ConstantExpr("bitcast", value.type, operands) if is_cast else value.with_operands(operands)
        )
    return done[value]


def _settle(function: Function) -> None:
    """Where SPIR-V leaves a value undefined, let it be some one value: it has no `freeze` to translate to."""
    settled: dict[Value, Value] = {}
    for instruction in list(function.instructions()):
        for index, operand in enumerate(instruction.operands):
            if _holds_undef(operand):
                if operand not in settled:
                    settled[operand] = function.entry.prepend(UnaryOp("freeze", operand))
                instruction.set_operand(index, settled[operand])
        is_answer = isinstance(instruction, Call) and instruction.use_count and _is_external(instruction)
        if is_answer or instruction.opcode in _MAY_BE_UNDEFINED:
            frozen = UnaryOp("freeze", Undef(instruction.type)).insert_after(instruction)
            instruction.replace_all_uses_with(frozen)
            frozen.set_operand(0, instruction)


def _is_external(call: Call) -> bool:
    callee = call.called_function
    return not callee or not (callee.blocks or callee.name.startswith("llvm."))


def _holds_undef(value: Value) -> bool:
    if isinstance(value, ConstantAggregate):
        return any(map(_holds_undef, set(value.operands)))
    return isinstance(value, Undef)
