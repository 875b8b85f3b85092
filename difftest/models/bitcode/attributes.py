"""The two attribute blocks.

A *group* is the attributes of one place: the function, its result or a parameter. A *list* is a set of
groups, and is what functions and calls refer to. Old attributes are turned into their successors here.
"""

from collections import deque
from collections.abc import Sequence
from itertools import pairwise

from difftest.ir.attributes import AttributeList, Attributes
from difftest.ir.bitcode import numbering
from difftest.ir.bitcode.codes import AttributeCode, BlockId
from difftest.ir.bitcode.numbering import ANY_MEMORY, FUNCTION_INDEX, OLD_MEMORY_ATTRIBUTES, AttributeForm
from difftest.ir.spelling import quote, to_text
from difftest.ir.types import (
    VOID,
    IntType,
    PointerType,
    Type,
    takes_fast_math,
)
from difftest.models.bitcode.attribute_arguments import (
    INTEGER_ARGUMENTS,
    LOSSLESS_ARGUMENTS,
    memory_effects,
    read_range,
)
from difftest.models.bitcode.bitstream import MASK32, Cursor, octets
from difftest.models.bitcode.errors import Malformed, require
from difftest.models.bitcode.types import Shape

# Before LLVM 12 these had no type argument: it was the pointee.
POINTEE_ATTRIBUTES = ("byval", "sret", "inalloca")

_NEED_ARGUMENT = {*INTEGER_ARGUMENTS, *numbering.TYPE_ATTRIBUTES, "range", "initializes"}
_ONLY_ON_INTEGERS = {"zeroext", "signext", "allocalign"}
_ONLY_ON_POINTERS = {
    *("noalias", "nonnull", "readnone", "readonly", "dereferenceable", "dereferenceable_or_null"),
    *("writable", "dead_on_unwind", "initializes", "captures", "dead_on_return", "nest", "swifterror"),
    *("allocptr", *numbering.TYPE_ATTRIBUTES),
}


class AttributeTable:
    def __init__(self, cursor: Cursor, types: list[Shape], upgrades: bool, is_lossless: bool) -> None:
        self._cursor = cursor
        self._upgrades = upgrades
        self._is_lossless = is_lossless
        self._types = types
        self._groups: dict[int, tuple[int, Attributes]] = {}
        self._lists: list[AttributeList] = []

    def get(self, id: int) -> AttributeList:
        """The shared list of this id, to be copied before it is changed. LLVM takes a bad id for none."""
        id &= MASK32
        return self._lists[id - 1] if 0 < id <= len(self._lists) else AttributeList()

    def read_groups(self) -> None:
        require(not self._groups, "a second block of attribute groups")
        for code, operands in self._cursor.records(BlockId.ATTRIBUTE_GROUPS):
            if code == AttributeCode.GROUP:
                require(len(operands) > 2, "an attribute group is empty")
                group, place = _Group(operands[1] == FUNCTION_INDEX, self._is_lossless), operands[1] & MASK32
                rest = deque(operands[2:])
                while rest:
                    group.read_attribute(rest, self._types)
                self._groups[operands[0] & MASK32] = place, group.finish(self._upgrades)

    def read_lists(self) -> None:
        require(not self._lists, "a second block of attribute lists")
        for code, operands in self._cursor.records(BlockId.ATTRIBUTE_LISTS):
            if code == AttributeCode.LIST:
                self._add_list([self._groups.get(id & MASK32, (0, {})) for id in operands])
            elif code == AttributeCode.LIST_OLD:
                require(len(operands) % 2 == 0, "bad attribute list")
                pairs = zip(operands[::2], operands[1::2], strict=True)
                self._add_list([(at & MASK32, _from_bits(bits, at == FUNCTION_INDEX)) for at, bits in pairs])

    def _add_list(self, groups: list[tuple[int, Attributes]]) -> None:
        merged = AttributeList()
        for place, attributes in groups:
            self._cursor.spend(len(attributes))
            if place == FUNCTION_INDEX:
                merged.function.update(attributes)
            elif place == numbering.RETURN_INDEX:
                merged.result.update(attributes)
            elif attributes:
                merged.parameters.setdefault(place - 1, {}).update(attributes)
        self._lists.append(merged)


class _Group:
    def __init__(self, on_function: bool, is_lossless: bool = False) -> None:
        self.on_function = on_function
        self.spellings = LOSSLESS_ARGUMENTS if is_lossless else INTEGER_ARGUMENTS
        self.attributes: Attributes = {}
        self.memory = ANY_MEMORY

    def read_attribute(self, operands: deque[int], types: list[Shape]) -> None:
        form = operands.popleft()
        if form in (AttributeForm.KEY, AttributeForm.KEY_AND_VALUE):
            key = quote(_terminated(operands))
            self.attributes[key] = _terminated(operands) if form == AttributeForm.KEY_AND_VALUE else None
            return
        name = numbering.ATTRIBUTE_KINDS.get(operands.popleft(), "")
        require(name, "unknown kind of attribute")
        if form == AttributeForm.FLAG:
            self.add_flag(name)
        elif form == AttributeForm.INTEGER and name in INTEGER_ARGUMENTS:
            self.add_integer(name, operands.popleft())
        elif form == AttributeForm.TYPE and name in numbering.TYPE_ATTRIBUTES:
            id = operands.popleft() & MASK32
            self.attributes[name] = types[id].type if id < len(types) else None
        elif form == AttributeForm.TYPE_OMITTED and name in numbering.TYPE_ATTRIBUTES:
            self.attributes[name] = None
        elif form == AttributeForm.RANGE and name == "range":
            bits = operands.popleft() & MASK32
            lower, upper = read_range(operands, bits)
            if not lower == upper == -1:  # the full range says nothing
                self.attributes[name] = f"i{bits} {lower}, {upper}"
        elif form == AttributeForm.RANGE_LIST and name == "initializes":
            self.attributes[name] = _range_list(operands)
        else:
            raise Malformed(f"the attribute {name} has the wrong form")

    def add_flag(self, name: str) -> None:
        if self.on_function and name in OLD_MEMORY_ATTRIBUTES:
            self.memory &= OLD_MEMORY_ATTRIBUTES[name]
        elif name == "nocapture":
            self.attributes["captures"] = "none"
        else:
            require("memonly" not in name, f"{name} is only for functions")
            require(name not in _NEED_ARGUMENT or name in (*POINTEE_ATTRIBUTES, "uwtable"), "no argument")
            self.attributes[name] = None

    def add_integer(self, name: str, number: int) -> None:
        argument = self.spellings[name](number)
        if argument or argument is None:
            self.attributes[name] = argument

    def finish(self, upgrade: bool = True) -> Attributes:
        attributes = self.attributes
        if self.memory != ANY_MEMORY:
            attributes["memory"] = memory_effects(self.memory)
        if not upgrade:
            return attributes
        frames = ""
        if '"no-frame-pointer-elim"' in attributes:
            frames = "all" if attributes.pop('"no-frame-pointer-elim"') == "true" else "none"
        if attributes.pop('"no-frame-pointer-elim-non-leaf"', False) is not False and frames != "all":
            frames = "non-leaf"
        if frames:
            attributes['"frame-pointer"'] = frames
        if attributes.pop('"null-pointer-is-valid"', None) == "true":
            attributes["null_pointer_is_valid"] = None
        return attributes


def _terminated(operands: deque[int]) -> str:
    return to_text(octets(list(iter(operands.popleft, 0))))


def _range_list(operands: deque[int]) -> str:
    count, bits = operands.popleft() & MASK32, operands.popleft() & MASK32
    ranges = [read_range(operands, bits) for _ in range(count)]
    ends = [end for pair in ranges for end in pair]
    require(all(low < high for low, high in pairwise(ends)), "ranges overlap or are out of order")
    return ", ".join(map(str, ranges))


def _from_bits(bits: int, on_function: bool) -> Attributes:
    group = _Group(on_function)
    for bit, name in numbering.OLD_ATTRIBUTE_BITS.items():
        if bits >> bit & 1:
            group.add_flag(name)
    group.add_integer("align", bits >> 16 & 0xFFFF)
    group.add_integer("alignstack", 1 << (bits >> 37 & 7) >> 1)
    return group.finish()


def infer_pointees(attributes: AttributeList, shapes: Sequence[Shape]) -> None:
    """Give old-style `byval`, `sret` and `inalloca` their type."""
    for index, parameter in attributes.parameters.items():
        require(index < len(shapes), "an attribute is past the last parameter")
        for name in POINTEE_ATTRIBUTES:
            if name in parameter and parameter[name] is None:
                parameter[name] = shapes[index].pointee.type


def drop_unsuitable(attributes: AttributeList, result: Type, parameters: Sequence[Type]) -> None:
    """Remove what does not apply to a value's type. Older LLVMs let such attributes pass."""
    if attributes.result:
        attributes.result = _suitable(attributes.result, result)
    suitable = {}
    for index, described in attributes.parameters.items():
        if kept := _suitable(described, parameters[index]):
            suitable[index] = kept
    attributes.parameters = suitable


def _suitable(attributes: Attributes, type: Type) -> Attributes:
    for name in attributes:
        if not _suits(name, attributes[name], type):
            return {name: argument for name, argument in attributes.items() if _suits(name, argument, type)}
    return attributes


def _suits(name: str, argument: object, type: Type) -> bool:
    if name in _ONLY_ON_POINTERS:
        return isinstance(type, PointerType)
    if name in _ONLY_ON_INTEGERS:
        return isinstance(type, IntType)
    match name:
        case "noundef":
            return type is not VOID
        case "align":
            return isinstance(type.scalar, PointerType)
        case "range":
            return isinstance(type.scalar, IntType) and str(argument).startswith(f"{type.scalar} ")
        case "nofpclass":
            return takes_fast_math(type)
    return True
