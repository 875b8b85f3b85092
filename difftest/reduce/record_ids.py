"""Deletes records from a bitcode tree, and renumbers what comes after them.

Types, values, metadata and basic blocks have no names in bitcode: the n-th record that defines one gives it
id n. Deleting a record therefore shifts every later id, and without renumbering almost no deletion would
leave a readable file. The tables here say which operands are ids. They need not be perfect, since a candidate
that they spoil no longer shows the fault and is thrown away.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Container, Iterator
from itertools import chain, cycle, repeat

from difftest.ir.bitcode import numbering
from difftest.ir.bitcode.codes import (
    BlockId,
    ConstantCode,
    FunctionCode,
    MetadataCode,
    ModuleCode,
    SymtabCode,
    TypeCode,
    UseListCode,
)
from difftest.ir.bitcode.metadata_layouts import LAYOUTS, Layout, Stored
from difftest.ir.bitcode.offsets import GLOBAL_VALUE_CODES, definitions, module_version
from difftest.ir.bitcode.stream import Block, Item, Record

# A pattern has a letter for each operand, and what follows `*` repeats.
#   t type   v value   m metadata   b basic block   i instruction   V, M the id plus one, 0 for none
#   r value, counted back from the instruction   R the same, and then a type if it is a forward reference
#   s the same with the sign in bit 0   n metadata, counted back as if it were a value   . no id
_SPACES = {"r": "v", "R": "v", "s": "v", "V": "v", "M": "m", "n": "m"}
_TYPES: dict[int, str] = {
    TypeCode.POINTER: "t", TypeCode.ARRAY: ".t", TypeCode.VECTOR: ".t", TypeCode.FUNCTION: ".*t",
    TypeCode.FUNCTION_OLD: "..*t", TypeCode.STRUCT_ANON: ".*t", TypeCode.STRUCT_NAMED: ".*t",
}  # fmt: skip
_GLOBALS: dict[int, str] = {
    ModuleCode.GLOBALVAR: "t.V", ModuleCode.FUNCTION: "t.........V..VV", ModuleCode.ALIAS: "t.v",
    ModuleCode.ALIAS_OLD: "tv", ModuleCode.IFUNC: "t.v",
}  # fmt: skip
_CONSTANTS: dict[int, str] = {
    ConstantCode.SETTYPE: "t", ConstantCode.AGGREGATE: "*v", ConstantCode.BINOP: ".vv",
    ConstantCode.UNOP: ".v", ConstantCode.CAST: ".tv", ConstantCode.GEP: "t.*tv",
    ConstantCode.GEP_WITH_INRANGE: "t....*tv", ConstantCode.GEP_WITH_INRANGE_INDEX_OLD: "t.*tv",
    ConstantCode.SELECT: "vvv", ConstantCode.EXTRACTELT: "tvtv", ConstantCode.INSERTELT: "vvtv",
    ConstantCode.SHUFFLEVEC: "vvv", ConstantCode.SHUFVEC_EX: "tvvv", ConstantCode.CMP: "tvv",
    ConstantCode.BLOCKADDRESS: "tv", ConstantCode.DSO_LOCAL_EQUIVALENT: "tv", ConstantCode.NO_CFI_VALUE: "tv",
    ConstantCode.INLINEASM: "t", ConstantCode.PTRAUTH: "*v", ConstantCode.PTRAUTH2: "*v",
}  # fmt: skip
_METADATA: dict[int, str] = {
    MetadataCode.VALUE: "tv", MetadataCode.OLD_FN_NODE: "tv", MetadataCode.NODE: "*M",
    MetadataCode.DISTINCT_NODE: "*M", MetadataCode.NAMED_NODE: "*m", MetadataCode.ARG_LIST: "*m",
    MetadataCode.GLOBAL_DECL_ATTACHMENT: "v*.m", MetadataCode.LOCATION: "...mM",
    MetadataCode.GENERIC_DEBUG: "...*M",
}  # fmt: skip
_OLD_NODE_MEMBERS: dict[int, str] = {TypeCode.METADATA: "tm", TypeCode.VOID: "t."}
_VALUE_INSTRUCTIONS: dict[int, str] = {
    FunctionCode.BINOP: "Rr", FunctionCode.UNOP: "R", FunctionCode.CAST: "Rt", FunctionCode.GEP: ".t*R",
    FunctionCode.GEP_OLD: "*R", FunctionCode.INBOUNDS_GEP_OLD: "*R", FunctionCode.SELECT: "Rrr",
    FunctionCode.VSELECT: "RrR", FunctionCode.EXTRACTELT: "RR", FunctionCode.INSERTELT: "RrR",
    FunctionCode.SHUFFLEVEC: "RrR", FunctionCode.CMP: "Rr", FunctionCode.CMP2: "Rr", FunctionCode.FREEZE: "R",
    FunctionCode.EXTRACTVAL: "R", FunctionCode.INSERTVAL: "RR", FunctionCode.PHI: "t*sb",
    FunctionCode.ALLOCA: "ttv", FunctionCode.LOAD: "Rt", FunctionCode.LOADATOMIC: "Rt",
    FunctionCode.VAARG: "trt", FunctionCode.CMPXCHG: "RRr", FunctionCode.CMPXCHG_OLD: "Rrr",
    FunctionCode.ATOMICRMW: "RR", FunctionCode.ATOMICRMW_OLD: "Rr", FunctionCode.LANDINGPAD: "t..*.R",
    FunctionCode.LANDINGPAD_OLD: "tR..*.R", FunctionCode.CATCHPAD: "r.*R", FunctionCode.CLEANUPPAD: "r.*R",
    FunctionCode.CATCHSWITCH: "r.*b",
}  # fmt: skip
_VOID_INSTRUCTIONS: dict[int, str] = {
    FunctionCode.STORE: "RR", FunctionCode.STORE_OLD: "Rr", FunctionCode.STOREATOMIC: "RR",
    FunctionCode.STOREATOMIC_OLD: "Rr", FunctionCode.FENCE: "", FunctionCode.RET: "R", FunctionCode.BR: "bbr",
    FunctionCode.SWITCH: "trb*vb", FunctionCode.INDIRECTBR: "tr*b", FunctionCode.RESUME: "R",
    FunctionCode.UNREACHABLE: "", FunctionCode.CLEANUPRET: "rb", FunctionCode.CATCHRET: "rb",
}  # fmt: skip
_ANNOTATIONS: dict[int, str] = {
    FunctionCode.DEBUG_LOC: "..MM", FunctionCode.DEBUG_RECORD_VALUE_SIMPLE: "mmmr",
    FunctionCode.DEBUG_RECORD_VALUE: "*m", FunctionCode.DEBUG_RECORD_DECLARE: "*m",
    FunctionCode.DEBUG_RECORD_ASSIGN: "*m", FunctionCode.DEBUG_RECORD_LABEL: "*m",
    FunctionCode.DEBUG_RECORD_DECLARE_VALUE: "*m", FunctionCode.OPERAND_BUNDLE: ".*R",
    FunctionCode.BLOCKADDR_USERS: "*v",
}  # fmt: skip
_FUNCTION = _VALUE_INSTRUCTIONS | _VOID_INSTRUCTIONS | _ANNOTATIONS
_CALLS = (FunctionCode.CALL, FunctionCode.INVOKE, FunctionCode.CALLBR)
_PADS = (FunctionCode.LANDINGPAD, FunctionCode.LANDINGPAD_OLD, FunctionCode.CATCHPAD, FunctionCode.CLEANUPPAD)
TERMINATORS = (
    FunctionCode.RET, FunctionCode.BR, FunctionCode.SWITCH, FunctionCode.INDIRECTBR, FunctionCode.INVOKE,
    FunctionCode.CALLBR, FunctionCode.RESUME, FunctionCode.UNREACHABLE, FunctionCode.CLEANUPRET,
    FunctionCode.CATCHRET, FunctionCode.CATCHSWITCH,
)  # fmt: skip
_DEFINE_NO_METADATA = (
    MetadataCode.NAME, MetadataCode.NAMED_NODE, MetadataCode.KIND, MetadataCode.GLOBAL_DECL_ATTACHMENT,
    MetadataCode.INDEX, MetadataCode.INDEX_OFFSET,
)  # fmt: skip


def delete_records(module: Block, doomed: Container[Item]) -> None:
    """Remove the `doomed` records and blocks from `module`, whose metadata strings are one a record."""
    _Renumbering(module, doomed).run()


def unused_records(module: Block) -> list[Record]:
    """The types, values and metadata whose id no record mentions."""
    return _Renumbering(module, ()).unused()


class _Renumbering:
    def __init__(self, module: Block, doomed: Container[Item]) -> None:
        self._module, self._doomed = module, doomed
        self._version = module_version(module)
        self._types = [
            Record(record.code, list(record.operands))
            for block, record in _records(module)
            if block.id == BlockId.TYPES and record.code not in (TypeCode.NUMENTRY, TypeCode.STRUCT_NAME)
        ]
        self._counts = dict.fromkeys("tvmbi", 0)
        self._deleted: dict[str, list[int]] = {space: [] for space in self._counts}
        self._definers: dict[tuple[str, int], Record] = {}
        self._value_types: dict[int, list[int]] = {}  # each a type id, or empty
        self._constant_type: list[int] = []

    def run(self) -> None:
        orphans = [body for _, record, body in definitions(self._module) if record in self._doomed]
        for scope in self._scopes():
            for record, pattern, next_value in self._survey(scope):
                self._rewrite(record.operands, pattern, next_value)
        self._module.items = [item for item in self._module.items if item not in orphans]
        self._sweep(self._module)

    def unused(self) -> list[Record]:
        defined: dict[Record, None] = {}
        used: set[Record | None] = set()
        for scope in self._scopes():
            for record, pattern, next_value in self._survey(scope):
                for _, letter, id in self._mentions(record.operands, pattern, next_value):
                    used.add(self._definers.get((_SPACES.get(letter, letter), id)))
            defined |= dict.fromkeys(self._definers.values())
        return [record for record in defined if record not in used]

    def _scopes(self) -> Iterator[Block]:
        """The module and then each body, whose ids go on from where those of the module end."""
        bodies = [(body, self._parameter_count(record)) for _, record, body in definitions(self._module)]
        yield self._module
        counts, deleted, value_types = self._counts, self._deleted, self._value_types
        for body, parameters in bodies:
            self._counts = counts | {"v": counts["v"] + parameters}
            self._deleted = {space: list(ids) for space, ids in deleted.items()}
            self._value_types = dict(value_types)
            self._definers = {
                key: record for key, record in self._definers.items() if key[1] < counts[key[0]]
            }
            yield body

    def _sweep(self, block: Block) -> None:
        block.items = [item for item in block.items if item not in self._doomed]
        for inner in block.blocks():
            self._sweep(inner)

    def _survey(self, scope: Block) -> list[tuple[Record, str, int]]:
        """Give out the ids of a scope. Returns each record with its pattern and the next value's id."""
        records = []
        for block, record in _records(scope):
            records.append((record, self._pattern(block, record), self._counts["v"]))
            self._note_value_type(block, record)
            spaces = self._defined_by(block, record)
            if spaces in ("t", "v", "m") or (spaces == "iv" and record.code not in _PADS):
                self._definers[spaces[-1], self._counts[spaces[-1]]] = record
            for space in spaces:
                if record in self._doomed or block in self._doomed:
                    self._deleted[space].append(self._counts[space])
                self._counts[space] += 1
        return records

    def _note_value_type(self, block: Block, record: Record) -> None:
        """An old call takes its signature from its callee, which is nearly always one of these."""
        operands, id = record.operands, self._counts["v"]
        match block.id, record.code:
            case BlockId.MODULE, ModuleCode.FUNCTION:
                self._value_types[id] = operands[2 * (self._version >= 2) :][:1]
            case BlockId.CONSTANTS, ConstantCode.SETTYPE:
                self._constant_type = operands[:1]
            case BlockId.CONSTANTS, _:
                self._value_types[id] = self._constant_type
            case BlockId.FUNCTION, FunctionCode.CAST:
                self._value_types[id] = operands[-2:-1]

    def _defined_by(self, block: Block, record: Record) -> str:
        """The letters of the ids that `record` takes."""
        code = record.code
        match block.id:
            case BlockId.TYPES if code not in (TypeCode.NUMENTRY, TypeCode.STRUCT_NAME):
                return "t"
            case BlockId.MODULE if code in GLOBAL_VALUE_CODES:
                return "v"
            case BlockId.CONSTANTS if code != ConstantCode.SETTYPE:
                return "v"
            case BlockId.METADATA if code not in _DEFINE_NO_METADATA and code <= max(MetadataCode):
                return "m"
            case BlockId.FUNCTION if code not in _ANNOTATIONS and (code in _FUNCTION or code in _CALLS):
                has_value = self._call(record)[1] if code in _CALLS else code in _VALUE_INSTRUCTIONS
                return "i" + "v" * has_value + "b" * (code in TERMINATORS)
        return ""

    def _pattern(self, block: Block, record: Record) -> str:
        code, is_odd = record.code, len(record.operands) % 2
        match block.id:
            case BlockId.TYPES if code == TypeCode.TARGET_TYPE:
                return "." + "t" * min(sum(record.operands[:1]), len(record.operands))
            case BlockId.TYPES:
                return "t" if code == TypeCode.NUMENTRY else _TYPES.get(code, "")
            case BlockId.MODULE:
                return ".." * (self._version >= 2) + _GLOBALS.get(code, "")
            case BlockId.CONSTANTS if code in (ConstantCode.GEP_OLD, ConstantCode.INBOUNDS_GEP):
                return "t" * is_odd + "*tv"
            case BlockId.CONSTANTS:
                return _CONSTANTS.get(code, "")
            case BlockId.ATTRIBUTE_GROUPS:
                return _attribute_pattern(record.operands)
            case BlockId.METADATA if code == MetadataCode.OLD_NODE:
                kinds = (self._type([id]).code for id in record.operands[::2])
                return "".join(_OLD_NODE_MEMBERS.get(kind, "tv") for kind in kinds)
            case BlockId.METADATA if code in LAYOUTS and code not in _METADATA and record.operands:
                return _old_layout_pattern(record) or _layout_pattern(LAYOUTS[code], record.operands[0])
            case BlockId.METADATA:
                return _METADATA.get(code, "")
            case BlockId.METADATA_ATTACHMENT:
                return "i" * is_odd + "*.m"
            case BlockId.VALUE_SYMTAB:
                return "b" if code == SymtabCode.BBENTRY else "v"
            case BlockId.USELIST:
                return "." * (len(record.operands) - 1) + ("b" if code == UseListCode.BB else "v")
            case BlockId.FUNCTION:
                return self._instruction_pattern(record)
        return ""

    def _instruction_pattern(self, record: Record) -> str:
        code = record.code
        if code in _CALLS:
            return self._call(record)[0]
        if (code, len(record.operands)) in ((FunctionCode.LOAD, 3), (FunctionCode.LOADATOMIC, 5)):
            return "R"  # an old load, whose type goes without saying
        if (
            code == FunctionCode.SWITCH
            and sum(record.operands[:1]) >> 16 == numbering.CASE_RANGE_SWITCH_MAGIC
        ):
            return ".trb"  # its cases are numbers, not values
        return "b" if code == FunctionCode.DECLAREBLOCKS else _FUNCTION.get(code, "")

    def _call(self, record: Record) -> tuple[str, bool]:
        """The pattern of a call, and whether it gives a value."""
        _, flags, _, targets, *_ = [*record.operands, 0, 0, 0, 0]
        explicit = numbering.CALL_EXPLICIT_TYPE
        if record.code == FunctionCode.INVOKE:
            start, explicit = "..bb", numbering.INVOKE_EXPLICIT_TYPE
        elif record.code == FunctionCode.CALLBR:
            start = "..b." + "b" * min(targets, len(record.operands))
        else:
            start = "..." if flags & numbering.CALL_HAS_FAST_MATH else ".."
        type = record.operands[len(start) : len(start) + 1]
        if flags & explicit:
            start += "t"
        elif type:
            type = self._value_types.get(self._absolute(type[0], "R", self._counts["v"]), [])
        if not type:
            return start + "R*r", True
        result, *parameters = self._signature(type)
        arguments = "".join("n" if code == TypeCode.METADATA else "r" for code in parameters)
        return f"{start}R{arguments}*R", result != TypeCode.VOID

    def _parameter_count(self, function: Record) -> int:
        return len(self._signature(function.operands[2 * (self._version >= 2) :])) - 1

    def _signature(self, operands: list[int]) -> list[int]:
        """The type codes of the result and the parameters of the function type that `operands` start with."""
        record = self._type(operands)
        if record.code == TypeCode.POINTER:
            record = self._type(record.operands)
        ids = record.operands[2 if record.code == TypeCode.FUNCTION_OLD else 1 :]
        return [self._type([id]).code for id in ids] or [TypeCode.VOID]

    def _type(self, operands: list[int]) -> Record:
        return self._types[operands[0]] if operands and operands[0] < len(self._types) else Record(0)

    def _mentions(self, operands: list[int], pattern: str, next_value: int) -> Iterator[tuple[int, str, int]]:
        """The position, the letter and the absolute id of each operand that is an id."""
        start, _, repeated = pattern.partition("*")
        letters = chain(start, cycle(repeated) if repeated else repeat("."))
        type_follows = False
        for index, operand in enumerate(operands):
            letter, type_follows = "t" if type_follows else next(letters), False
            if letter in "rRsn":
                operand = self._absolute(operand, letter, next_value)
                type_follows = letter == "R" and operand >= next_value
            if letter != ".":
                yield index, letter, operand - (letter in "VM")

    def _rewrite(self, operands: list[int], pattern: str, next_value: int) -> None:
        for index, letter, id in self._mentions(operands, pattern, next_value):
            space = _SPACES.get(letter, letter)
            new = self._new(space, id)
            if letter in "rRsn":
                new = self._relative(new, letter, self._new("v", next_value))
            elif letter in "VM":
                is_gone = self._new(space, id + 1) == new
                new = 0 if is_gone else new + 1
            operands[index] = new

    def _new(self, space: str, id: int) -> int:
        """A deleted id passes to the survivor after it."""
        return id - bisect_left(self._deleted[space], id)

    def _absolute(self, operand: int, letter: str, next_value: int) -> int:
        if self._version == 0:
            return operand
        if letter == "s":
            operand = -(operand >> 1) if operand & 1 else operand >> 1
        return (next_value - operand) % (1 << 32)

    def _relative(self, id: int, letter: str, next_value: int) -> int:
        if self._version == 0:
            return id
        distance = next_value - id
        return abs(distance) << 1 | (distance < 0) if letter == "s" else distance % (1 << 32)


def _records(scope: Block) -> Iterator[tuple[Block, Record]]:
    """The records of a module or a function body, those of its function bodies aside."""
    for item in scope.items:
        if isinstance(item, Record):
            yield scope, item
        elif isinstance(item, Block) and item.id != BlockId.FUNCTION:
            yield from ((item, record) for record in item.records())


def _layout_pattern(layout: Layout, header: int) -> str:
    references = [Stored.NODE, Stored.TYPE, Stored.STRING] + [Stored.SIZE] * bool(header & layout.size_bit)
    return "." + "".join(
        "M" if stored in references or name == "subprograms" else "." for name, stored in layout.fields
    )


def _old_layout_pattern(record: Record) -> str:
    """Of a debug-info record from before its fields were rearranged; "" for any other."""
    version, length = record.operands[0] >> 1, len(record.operands)
    match record.code:
        case MetadataCode.SUBPROGRAM if not version & 2:
            return ".MMMM.M...M....MMMM.M"
        case MetadataCode.GLOBAL_VAR if version < 2:
            return ".MMMM.M..MM"
        case MetadataCode.LOCAL_VAR if not version and length > 8:
            return "..MMM.M"
        case MetadataCode.SUBRANGE if version < 2:
            return ".M" if version else "."
        case MetadataCode.NAMESPACE | MetadataCode.MODULE if length in (5, 6):
            return ".*M"
        case MetadataCode.TEMPLATE_VALUE if length == 5:
            return "..MMM"
        case MetadataCode.STRING_TYPE if length == 8:
            return "..MMM"
    return ""


def _attribute_pattern(operands: list[int]) -> str:
    """Attributes vary in length, so this goes by what an attribute with a type starts with."""
    pattern = ["."] * len(operands)
    for at in range(2, len(operands) - 2):
        name = numbering.ATTRIBUTE_KINDS.get(operands[at + 1])
        if operands[at] == numbering.AttributeForm.TYPE and name in numbering.TYPE_ATTRIBUTES:
            pattern[at + 2] = "t"
    return "".join(pattern)
