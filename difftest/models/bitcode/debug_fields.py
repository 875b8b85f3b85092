"""From the operands of a debug-info record to the fields of its node, as text would give them.

Fields at their default are left out, and numbers that have a name in DWARF get it.
"""

from collections import deque
from collections.abc import Callable, Sequence
from functools import cache, lru_cache, partial

from difftest.ir.bitcode import metadata_layouts, words
from difftest.ir.bitcode.codes import MetadataCode
from difftest.ir.bitcode.metadata_layouts import LAYOUTS, Stored
from difftest.ir.constants import ConstantInt
from difftest.ir.limits import MAX_INTEGER_BITS
from difftest.ir.metadata import DIExpression, Field, MDString, Metadata, ValueAsMetadata
from difftest.models.bitcode.attribute_arguments import as_signed, printable
from difftest.models.bitcode.bitstream import MASK32, wide
from difftest.models.bitcode.errors import Malformed, require
from difftest.models.bitcode.metadata_table import MetadataTable

Fields = dict[str, Field]
TypeFinder = Callable[[Field], Field]
"""Looks up a type that is given by its identifier."""
FieldReader = Callable[[Fields, list[int], MetadataTable, TypeFinder], bool]
"""Fills in the fields from operands in today's layout, and says whether they can be printed.

Text has no way to say some of what the verifier takes for broken debug info.
"""

EMPTY = MDString("")
MAX_COLUMN = 0xFFFF
# The fields that text must spell even when they are zero.
_ALWAYS: dict[str, Fields] = {
    "GenericDINode": {"tag": 0},
    "DIEnumerator": {"name": EMPTY},
    "DIBasicType": {"tag": 0},
    "DIFixedPointType": {"tag": 0},
    "DIStringType": {"tag": 0},
    "DIDerivedType": {"tag": 0, "baseType": None},
    "DICompositeType": {"tag": 0},
    "DISubroutineType": {"types": None},
    "DIModule": {"scope": None, "name": EMPTY},
    "DIFile": {"filename": EMPTY, "directory": EMPTY},
    "DICompileUnit": {"language": 0, "file": None, "splitDebugInlining": False},
    "DISubprogram": {"spFlags": 0},
    "DILexicalBlock": {"scope": None},
    "DILexicalBlockFile": {"scope": None, "discriminator": 0},
    "DICommonBlock": {"scope": None},
    "DINamespace": {"scope": None},
    "DIMacro": {"type": 0, "name": EMPTY},
    "DIMacroFile": {"type": 0, "file": None},
    "DITemplateTypeParameter": {"type": None},
    "DITemplateValueParameter": {"tag": 0, "value": None},
    "DIGlobalVariable": {"isDefinition": False},
    "DILocalVariable": {"scope": None},
    "DILabel": {"scope": None, "name": EMPTY, "file": None, "line": 0},
    "DIGlobalVariableExpression": {"var": None, "expr": DIExpression()},
    "DIImportedEntity": {"tag": 0, "scope": None},
}
# Fields that cannot be null, or a number without a name.
_RESTRICTED = {
    **dict.fromkeys(("DILexicalBlock", "DILexicalBlockFile", "DILocalVariable", "DILabel"), ("scope",)),
    "DICompileUnit": ("file", "emissionKind"),
    "DIFile": ("checksumkind",),
    "DIFixedPointType": ("kind",),
}
_BOUNDS = ("count", "lowerBound", "upperBound", "stride", "bias")


@lru_cache(maxsize=1024)
def _flag_words(field: str, bits: int) -> Field:
    names, found = words.FIELD_FLAGS[field], []
    for mask in sorted(names, key=int.bit_count, reverse=True):
        if bits & mask == mask:
            found.append(mask)
            bits &= ~mask
    return " | ".join([*(names[mask] for mask in sorted(found)), *([str(bits)] if bits else [])]) or 0


def _word(field: str, number: int) -> Field:
    number &= 0xFFFF if field == "tag" else 0xFF if field == "cc" else MASK32
    return words.FIELD_WORDS[field].get(number, number)


def _converter(field: str, stored: Stored) -> Callable[[int], Field] | None:
    """None for what needs none: a reference, or a plain number."""
    if stored is Stored.NUMBER and field in words.FIELD_FLAGS:
        return lambda bits: _flag_words(field, bits & MASK32)
    if stored is Stored.NUMBER and field in words.FIELD_WORDS:
        return lambda number: _word(field, number)
    converters: dict[Stored, Callable[[int], Field]] = {
        Stored.SIGNED: lambda number: as_signed(number, 32),
        Stored.BOOL: bool,
        Stored.OPTIONAL: lambda number: number - 1 & MASK32,
        **dict.fromkeys((Stored.WIDE, Stored.SPECIAL), int),
    }
    return converters.get(stored)


_NUMBER, _STRING, _TYPE, _SIZE = Stored.NUMBER, Stored.STRING, Stored.TYPE, Stored.SIZE


def _number_if_constant(field: Field, signed: bool) -> Field:
    if isinstance(field, ValueAsMetadata) and isinstance(field.value, ConstantInt):
        return field.value.signed if signed else field.value.value
    return field


@cache
def field_reader(code: int) -> FieldReader:
    layout = LAYOUTS[code]
    plan = [
        (index, name, stored, _converter(name, stored))
        for index, (name, stored) in enumerate(layout.fields, start=1)
    ]
    always = list(_ALWAYS.get(layout.kind, {}).items())
    finish, restricted = _FINISHERS.get(code), _RESTRICTED.get(layout.kind, ())

    def read_fields(fields: Fields, operands: list[int], table: MetadataTable, typed: TypeFinder) -> bool:
        for index, name, stored, convert in plan[: len(operands) - 1]:
            number = operands[index]
            if not number:
                continue
            if convert:
                fields[name] = convert(number)
            elif stored is _NUMBER:
                fields[name] = number & MASK32
            elif stored is not _SIZE:
                field: Field = table.find(number)
                if field.__class__ is MDString:
                    fields[name] = typed(field) if stored is _TYPE else field
                elif field is not None:
                    if stored is _STRING:
                        raise Malformed(f"the {name} of a {layout.kind} is not a string")
                    fields[name] = field
            elif not operands[0] & layout.size_bit:
                fields[name] = number
            elif field := _number_if_constant(table.find(number), signed=False):
                fields[name] = field
        for name, default in always:
            if name not in fields:
                fields[name] = default
        if finish:
            finish(fields, operands, table)
        for name in restricted:  # noqa: SIM110 (several times quicker than `all`)
            if not isinstance(fields.get(name, ""), (Metadata, str)):
                return False
        return True

    return _read_location if code == MetadataCode.LOCATION else read_fields


def _read_location(fields: Fields, operands: list[int], table: MetadataTable, _typed: TypeFinder) -> bool:
    """Half of all nodes are locations, so these are spelt out."""
    if operands[1]:
        fields["line"] = operands[1] & MASK32
    if operands[2] and (column := operands[2] & MASK32) <= MAX_COLUMN:
        fields["column"] = column
    scope = fields["scope"] = table.find_id(operands[3])
    if operands[4] and (call := table.find(operands[4])):
        fields["inlinedAt"] = call
    if len(operands) > 5 and operands[5]:
        fields["isImplicitCode"] = True
    if len(operands) > 6 and operands[6]:
        fields["atomGroup"] = operands[6]
    if len(operands) > 7 and operands[7]:
        fields["atomRank"] = operands[7] & MASK32
    return scope is not None


def _limit_column(fields: Fields, _operands: list[int], _table: MetadataTable) -> None:
    column = fields.get("column", 0)
    if isinstance(column, int) and column > MAX_COLUMN:
        del fields["column"]


def _generic(fields: Fields, operands: list[int], table: MetadataTable) -> None:
    require(operands[1] & MASK32 <= 0xFFFF and not fields.pop("version", 0), "bad GenericDINode")
    if operands[4:]:
        fields["operands"] = [table.find(id) for id in operands[4:]]


def _bounds(fields: Fields, _operands: list[int], _table: MetadataTable) -> None:
    for name in _BOUNDS:
        if name in fields:
            fields[name] = _number_if_constant(fields[name], signed=True)


def _integer(words: list[int], bits: int, signed: bool) -> int:
    require(bits <= MAX_INTEGER_BITS, "an integer is too wide")
    number = wide(words)
    if signed and bits:
        return printable(as_signed(number, bits))
    return printable(number & (1 << bits) - 1 if number.bit_length() > bits else number)


def _enumerator(fields: Fields, operands: list[int], _table: MetadataTable) -> None:
    fields["value"] = _integer(operands[3:], operands[1] & MASK32, signed=not operands[0] & 2)
    _header_flag("isUnsigned", fields, operands, _table)


def _header_flag(name: str, fields: Fields, operands: list[int], _table: MetadataTable) -> None:
    if operands[0] & 2:
        fields[name] = True


def _fixed_point(fields: Fields, operands: list[int], _table: MetadataTable) -> None:
    rest = deque(operands[9:])
    for name in ("numerator", "denominator"):
        sizes = rest.popleft()
        if number := _integer([rest.popleft() for _ in range(sizes >> 32)], sizes & MASK32, signed=True):
            fields[name] = number
    require(not rest, "a DIFixedPointType is too long")


def _derived(fields: Fields, operands: list[int], _table: MetadataTable) -> None:
    if fields.pop("ptrAuth", None):
        for name, shift, width in metadata_layouts.POINTER_AUTHENTICATION:
            number = operands[14] >> shift & (1 << width) - 1
            fields[name] = bool(number) if width == 1 else number


def _composite(fields: Fields, operands: list[int], _table: MetadataTable) -> None:
    require(operands[8] <= MASK32, "the alignment is too large")
    fields.pop("enumKind", None)
    if len(operands) > 24 and operands[24] != metadata_layouts.NO_ENUM_KIND:
        fields["enumKind"] = _word("enumKind", operands[24])


def _file(fields: Fields, _operands: list[int], _table: MetadataTable) -> None:
    if "checksumkind" not in fields or "checksum" not in fields:
        fields.pop("checksumkind", None)
        fields.pop("checksum", None)


def _compile_unit(fields: Fields, operands: list[int], _table: MetadataTable) -> None:
    fields.pop("subprograms", None)
    if len(operands) <= 16 or operands[16]:
        del fields["splitDebugInlining"]
    if operands[1] & metadata_layouts.VERSIONED_LANGUAGE:
        del fields["language"]
        fields["sourceLanguageName"] = _word("sourceLanguageName", operands[1] & 0xFFFF)
    else:
        fields["language"] = _word("language", operands[1] & 0xFFFF)
        fields.pop("sourceLanguageVersion", None)


def _template_parameter(fields: Fields, operands: list[int], table: MetadataTable, *, at: int) -> None:
    """LLVM reads `defaulted` as a reference, and asks whether that is null."""
    if "defaulted" in fields and table.find(operands[at]) is None:
        del fields["defaulted"]


def _label(fields: Fields, operands: list[int], table: MetadataTable) -> None:
    _header_flag("isArtificial", fields, operands, table)
    fields.pop("coroSuspendIdx", None)
    if len(operands) > 6 and operands[6] != metadata_layouts.NO_SUSPEND_INDEX:
        require(operands[6] <= MASK32, "the suspend index is too large")
        fields["coroSuspendIdx"] = operands[6]


_FINISHERS: dict[int, Callable[[Fields, list[int], MetadataTable], None]] = {
    MetadataCode.LEXICAL_BLOCK: _limit_column,
    MetadataCode.GENERIC_DEBUG: _generic,
    MetadataCode.SUBRANGE: _bounds,
    MetadataCode.SUBRANGE_TYPE: _bounds,
    MetadataCode.ENUMERATOR: _enumerator,
    MetadataCode.FIXED_POINT_TYPE: _fixed_point,
    MetadataCode.DERIVED_TYPE: _derived,
    MetadataCode.COMPOSITE_TYPE: _composite,
    MetadataCode.FILE: _file,
    MetadataCode.COMPILE_UNIT: _compile_unit,
    MetadataCode.NAMESPACE: partial(_header_flag, "exportSymbols"),
    MetadataCode.TEMPLATE_TYPE: partial(_template_parameter, at=3),
    MetadataCode.TEMPLATE_VALUE: partial(_template_parameter, at=4),
    MetadataCode.LABEL: _label,
}


def expression(numbers: Sequence[int]) -> DIExpression:
    """Name the operations among the numbers of a DWARF expression."""
    elements: list[str | int] = []
    while len(elements) < len(numbers):
        at = len(elements)
        name = words.OPERATIONS.get(numbers[at], "")
        arguments: list[str | int] = [*numbers[at + 1 : at + 1 + words.OPERATION_ARGUMENTS.get(name, 0)]]
        if name == "DW_OP_LLVM_convert" and len(arguments) == 2:
            arguments[1] = words.ENCODINGS.get(numbers[at + 2], arguments[1])
        elements += [name or numbers[at], *arguments]
    return DIExpression(tuple(elements))
