"""Debug expressions: small stack programs that lead from an IR value to (part of) a source variable."""

from typing import NamedTuple

from difftest.ir.metadata import DIExpression, MDNode, Metadata

FRAGMENT = "DW_OP_LLVM_fragment"
DEREF = "DW_OP_deref"
_ARGUMENT = "DW_OP_LLVM_arg"
_SIGNED_EXTRACT = "DW_OP_LLVM_extract_bits_sext"
_BIT_EXTRACTS = ("DW_OP_LLVM_extract_bits_zext", _SIGNED_EXTRACT)
_DEREFS = (DEREF, "DW_OP_deref_size", "DW_OP_deref_type")
_CARRYING = ("DW_OP_shr", "DW_OP_shra", "DW_OP_shl", "DW_OP_plus", "DW_OP_plus_uconst", "DW_OP_minus")
_SIGNEDNESS = {
    **dict.fromkeys(("DW_ATE_signed", "DW_ATE_signed_char", "DW_ATE_signed_fixed"), True),
    **dict.fromkeys(("DW_ATE_unsigned", "DW_ATE_unsigned_char", "DW_ATE_unsigned_fixed"), False),
}


class Fragment(NamedTuple):
    """A range of a variable, in bits."""

    offset: int
    size: int

    @property
    def end(self) -> int:
        return self.offset + self.size


class Step(NamedTuple):
    operator: str
    arguments: tuple[str | int, ...] = ()

    @property
    def bits(self) -> Fragment:
        """The range that a fragment or a bit extract names."""
        return Fragment(int(self.arguments[0]), int(self.arguments[1]))


def steps_of(expression: DIExpression) -> list[Step]:
    steps: list[Step] = []
    for element in expression.elements:
        if not steps or (isinstance(element, str) and element.startswith("DW_OP_")):
            steps.append(Step(str(element)))
        else:
            steps[-1] = Step(steps[-1].operator, (*steps[-1].arguments, element))
    return steps


def expression_of(steps: list[Step]) -> DIExpression:
    return DIExpression(tuple(element for step in steps for element in (step.operator, *step.arguments)))


def single_location_steps(expression: DIExpression) -> list[Step] | None:
    """The steps, if they start from one value only."""
    steps = steps_of(expression)
    if steps[:1] == [Step(_ARGUMENT, (0,))]:
        del steps[0]
    return None if any(step.operator == _ARGUMENT for step in steps) else steps


def starts_with_deref(expression: DIExpression) -> bool:
    return DEREF in expression.elements and (single_location_steps(expression) or [])[:1] == [Step(DEREF)]


def is_complex(expression: DIExpression) -> bool:
    plain = (FRAGMENT, _ARGUMENT, "DW_OP_LLVM_tag_offset")
    return any(step.operator not in plain for step in steps_of(expression))


def fragment_of(expression: DIExpression) -> Fragment | None:
    return next((step.bits for step in steps_of(expression) if step.operator == FRAGMENT), None)


def bit_extract_offset(expression: DIExpression) -> int:
    return next((step.bits.offset for step in steps_of(expression) if step.operator in _BIT_EXTRACTS), 0)


def split_leading_offset(expression: DIExpression) -> tuple[int, list[Step]] | None:
    """The constant number of bytes first added to the address, and the steps that follow."""
    steps = single_location_steps(expression)
    if steps is None:
        return None
    offset = 0
    while steps and steps[0].operator not in (FRAGMENT, *_DEREFS, *_BIT_EXTRACTS):
        match steps:
            case [Step("DW_OP_plus_uconst", (amount,)), *steps]:
                offset += int(amount)
            case [Step("DW_OP_constu", (amount,)), Step("DW_OP_plus" | "DW_OP_minus" as sign), *steps]:
                offset += int(amount) if sign == "DW_OP_plus" else -int(amount)
            case _:
                return None
    return offset, steps


def with_fragment(expression: DIExpression, fragment: Fragment, extract_shift: int) -> DIExpression | None:
    """For a location in memory: describe `fragment`, in place of any other. A bit extract moves instead."""
    steps = [step for step in steps_of(expression) if step.operator != FRAGMENT]
    if not any(step.operator in _BIT_EXTRACTS for step in steps):
        return expression_of([*steps, Step(FRAGMENT, fragment)])
    if fragment_of(expression):
        return None
    for index, step in enumerate(steps):
        if step.operator in _BIT_EXTRACTS:
            offset, size = step.bits
            if fragment.size < size or offset + extract_shift < 0:
                return None
            steps[index] = Step(step.operator, (offset + extract_shift, size))
    return expression_of(steps)


def narrowed(expression: DIExpression, part: Fragment) -> DIExpression | None:
    """For a computed value: describe only `part` of what it describes now, if that can be said."""
    steps = []
    carries = extracts = False
    for step in steps_of(expression):
        if step.operator in _CARRYING or "deref" in step.operator:
            carries = step.operator in _CARRYING
        elif (step.operator == "DW_OP_stack_value" and carries) or (step.operator == FRAGMENT and extracts):
            return None
        elif step.operator == FRAGMENT:
            part = Fragment(part.offset + step.bits.offset, part.size)
            continue
        elif step.operator in _BIT_EXTRACTS:
            if step.bits.offset < part.offset or step.bits.end > part.end:
                return None
            step, extracts = Step(step.operator, (step.bits.offset - part.offset, step.bits.size)), True
        steps.append(step)
    return expression_of(steps if extracts else [*steps, Step(FRAGMENT, part)])


def field(node: Metadata | None, name: str) -> Metadata | None:
    """A debug-info node's reference to another."""
    found = node.fields.get(name) if isinstance(node, MDNode) else None
    return found if isinstance(found, Metadata) else None


def variable_size(variable: Metadata) -> int | None:
    """In bits, looking through typedefs and qualifiers."""
    type, seen = field(variable, "type"), set()
    while isinstance(type, MDNode) and type not in seen:
        seen.add(type)
        size = type.fields.get("size")
        if isinstance(size, int) and size:
            return size
        type = field(type, "baseType") if type.kind == "DIDerivedType" else None
    return None


def active_bits(expression: DIExpression, variable: Metadata) -> int | None:
    """How many bits of a value the expression needs in order to describe its part of the variable."""
    bits = whole = variable_size(variable)
    type = field(variable, "type")
    basic = isinstance(type, MDNode) and type.kind == "DIBasicType"
    signed = _SIGNEDNESS.get(str(type.fields.get("encoding"))) if basic and isinstance(type, MDNode) else None
    for step in steps_of(expression):
        matching_extract = step.operator in _BIT_EXTRACTS and signed is (step.operator == _SIGNED_EXTRACT)
        if step.operator == FRAGMENT or matching_extract:
            bits = step.bits.size if bits is None else min(bits, step.bits.size)
        else:
            bits = whole
    return bits
