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
)
from difftest.ir.bitcode.metadata_layouts import LAYOUTS, Layout, Stored
from difftest.ir.bitcode.offsets import GLOBAL_VALUE_CODES, definitions, module_version
from difftest.ir.bitcode.stream import Block, Item, Record

# A pattern has a letter for each operand, and what follows `*` repeats.
#   t type   v value   m metadata   b basic block   i instruction   V, M the id plus one, 0 for none
#   r value, counted back from the instruction   R the same, and then a type if it is a forward reference
#   s the same with the sign in bit 0            . no id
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

    def run(self) -> None:
        functions = [
            (record, body, self._parameter_count(record)) for _, record, body in definitions(self._module)
        ]
        orphans = [body for record, body, _ in functions if record in self._doomed]
        self._renumber(self._module)
        counts, deleted = self._counts, self._deleted
        for _, body, parameters in functions:
            self._counts = counts | {"v": counts["v"] + parameters}
            self._deleted = {space: list(ids) for space, ids in deleted.items()}
            self._renumber(body)
        self._module.items = [item for item in self._module.items if item not in orphans]
        self._sweep(self._module)

    def _sweep(self, block: Block) -> None:
        block.items = [item for item in block.items if item not in self._doomed]
        for inner in block.blocks():
            self._sweep(inner)

    def _renumber(self, scope: Block) -> None:
        users = []
        for block, record in _records(scope):
            users.append((record, self._pattern(block, record), self._counts["v"]))
            for space in self._defined_by(block, record):
                if record in self._doomed or block in self._doomed:
                    self._deleted[space].append(self._counts[space])
                self._counts[space] += 1
        for record, pattern, next_value in users:
            self._rewrite(record.operands, pattern, next_value)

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
            case BlockId.TYPES:
                return "t" if code == TypeCode.NUMENTRY else _TYPES.get(code, "")
            case BlockId.MODULE:
                return ".." * (self._version >= 2) + _GLOBALS.get(code, "")
            case BlockId.CONSTANTS if code in (ConstantCode.GEP_OLD, ConstantCode.INBOUNDS_GEP):
                return "t" * is_odd + "*tv"
            case BlockId.CONSTANTS:
                return _CONSTANTS.get(code, "")
            case BlockId.METADATA if code in LAYOUTS and code not in _METADATA and record.operands:
                return _layout_pattern(LAYOUTS[code], record.operands[0])
            case BlockId.METADATA:
                return _METADATA.get(code, "")
            case BlockId.METADATA_ATTACHMENT:
                return "i" * is_odd + "*.m"
            case BlockId.VALUE_SYMTAB:
                return "b" if code == SymtabCode.BBENTRY else "v"
            case BlockId.FUNCTION:
                return self._instruction_pattern(record)
        return ""

    def _instruction_pattern(self, record: Record) -> str:
        code = record.code
        if code in _CALLS:
            return self._call(record)[0]
        if (code, len(record.operands)) in ((FunctionCode.LOAD, 3), (FunctionCode.LOADATOMIC, 5)):
            return "R"  # an old load, whose type goes without saying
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
        if not flags & explicit:
            return start + "R*r", True
        result, *parameters = self._signature(record.operands[len(start) : len(start) + 1])
        arguments = "".join("." if code == TypeCode.METADATA else "r" for code in parameters)
        return f"{start}tR{arguments}*R", result != TypeCode.VOID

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

    def _rewrite(self, operands: list[int], pattern: str, next_value: int) -> None:
        start, _, repeated = pattern.partition("*")
        letters = chain(start, cycle(repeated) if repeated else repeat("."))
        type_follows = False
        for index, operand in enumerate(operands):
            letter, type_follows = "t" if type_follows else next(letters), False
            if letter in "rRs":
                id = self._absolute(operand, letter, next_value)
                type_follows = letter == "R" and id >= next_value
                operands[index] = self._relative(self._new("v", id), letter, self._new("v", next_value))
            elif letter in "VM":
                is_gone = self._new(letter.lower(), operand) == self._new(letter.lower(), operand - 1)
                operands[index] = 0 if is_gone else self._new(letter.lower(), operand - 1) + 1
            elif letter != ".":
                operands[index] = self._new(letter, operand)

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
    return "." + "".join("M" if stored in references else "." for _, stored in layout.fields)
