"""The module block, which holds all the others, and the order in which they are read.

Tables come first: types, attributes, globals, constants and metadata. Function bodies follow, but they
need the names of the globals, which files older than LLVM 3.8 may give last. So bodies are skipped when
met, and read as soon as the names are known.
"""

from difftest.ir.bitcode.codes import BUNDLE_TAG, BlockId, ModuleCode, SymtabCode
from difftest.ir.bitcode.stream import ENTER_BLOCK
from difftest.ir.datalayout import DataLayout
from difftest.ir.errors import InputError
from difftest.ir.module import Function, GlobalValue, Module
from difftest.ir.spelling import to_text
from difftest.models.bitcode.bitstream import MASK32, NESTED, octets
from difftest.models.bitcode.body import Body, CallAttributes
from difftest.models.bitcode.constants import read_constants
from difftest.models.bitcode.container import Contents
from difftest.models.bitcode.errors import Malformed, require
from difftest.models.bitcode.function import FunctionReader
from difftest.models.bitcode.globals import Globals
from difftest.models.bitcode.metadata import MetadataReader
from difftest.models.bitcode.state import State
from difftest.models.bitcode.types import read_types
from difftest.models.bitcode.upgrade import Upgrader
from difftest.models.bitcode.upgrade.layout import upgraded_layout
from difftest.models.bitcode.use_lists import read_use_lists

LATEST_VERSION = 2


class ModuleReader:
    def __init__(self, state: State, contents: Contents) -> None:
        self.state = state
        self.cursor = state.cursor
        self.contents = contents
        self.globals = Globals(self.state, contents.strings)
        self.metadata = MetadataReader(self.state)
        self.upgrader = Upgrader(self.state, self.metadata.old)
        self._layout: str | None = ""  # None once it is final
        self._id_width = 0
        self._symbol_table: int | None = None  # its position, if the module gives that up front
        self._has_names = False
        self._skipped_bodies: list[int] = []
        self._listed_bodies: dict[Function, int] = {}
        self._has_bodies = False

    def read(self) -> Module:
        self.cursor.jump(self.contents.module)
        self.cursor.end = self.contents.end
        for code, operands in self.cursor.entries(BlockId.MODULE):
            self._id_width = self._id_width or self.cursor.width
            if self._skipped_bodies and self._has_names and (code, operands) != (NESTED, [BlockId.FUNCTION]):
                self._read_bodies()
            if code == NESTED:
                self._read_block(operands[0])
            else:
                self._read_record(code, operands)
        with self.cursor.revisiting(BlockId.MODULE):
            self._read_bodies()
            self.globals.resolve()
            self.state.values.truncate(0)
            for blocks in self.state.values.blocks.values():
                require(all(block.function for block in blocks.values()), "a blockaddress names no block")
            if self.state.upgrades:
                self.upgrader.finish()
        return self.state.module

    def _read_block(self, block: int) -> None:
        state, cursor = self.state, self.cursor
        match block:
            case BlockId.BLOCKINFO:
                list(cursor.blockinfo())
            case BlockId.TYPES:
                require(not state.types, "a second type table")
                state.types += read_types(cursor)
            case BlockId.ATTRIBUTE_GROUPS:
                state.attributes.read_groups()
            case BlockId.ATTRIBUTE_LISTS:
                state.attributes.read_lists()
            case BlockId.CONSTANTS:
                read_constants(state)
            case BlockId.METADATA:
                self.metadata.read_block(of_module=True)
            case BlockId.METADATA_KINDS:
                self.metadata.read_kinds()
            case BlockId.BUNDLE_TAGS:
                self._read_strings(block, state.bundle_tags)
            case BlockId.SYNC_SCOPES:
                require(self._read_strings(block, state.sync_scopes), "no synchronization scopes")
            case BlockId.USELIST:
                self.globals.resolve()
                read_use_lists(state, {})
            case BlockId.VALUE_SYMTAB if not self._has_names:
                self._read_symbols()
            case BlockId.FUNCTION:
                self._skip_body()
            case _:
                cursor.skip_block()

    def _read_record(self, code: int, operands: list[int]) -> None:
        module = self.state.module
        match code:
            case ModuleCode.FUNCTION:
                self._settle_layout()
                self.globals.read_function(operands)
            case ModuleCode.GLOBALVAR:
                self.globals.read_variable(operands)
            case ModuleCode.COMDAT:
                self.globals.read_comdat(operands)
            case ModuleCode.ALIAS | ModuleCode.ALIAS_OLD | ModuleCode.IFUNC:
                self.globals.read_alias(code, operands)
            case ModuleCode.VERSION:
                self.state.version = operands[0] & MASK32
                require(self.state.version <= LATEST_VERSION, "the module is of an unknown version")
            case ModuleCode.VSTOFFSET:
                self._symbol_table = self._position(operands[0])
            case ModuleCode.TRIPLE:
                require(self._layout is not None, "the triple comes after a function")
                module.triple = _text(operands)
            case ModuleCode.DATALAYOUT:
                require(self._layout is not None, "the data layout comes after a function")
                self._layout = f"{self._layout}{_text(operands)}"
            case ModuleCode.ASM:
                module.inline_asm = _text(operands).removesuffix("\n").split("\n") if operands else []
            case ModuleCode.SOURCE_FILENAME:
                module.source_filename = _text(operands)
            case ModuleCode.SECTIONNAME:
                self.globals.sections.append(_text(operands))
            case ModuleCode.GCNAME:
                self.globals.collectors.append(_text(operands))

    def _position(self, offset: int) -> int:
        """Offsets count 32-bit words from one word before the identification block."""
        return self.contents.origin + 32 * (offset - 1)

    def _settle_layout(self) -> None:
        if self._layout is not None:
            triple = self.state.module.triple if self.state.upgrades else ""
            text, self._layout = upgraded_layout(self._layout, triple), None
            try:
                self.state.module.layout = DataLayout(text)
            except InputError as error:
                raise Malformed(str(error)) from None

    def _read_strings(self, block: int, strings: list[str]) -> list[str]:
        require(not strings, "the block comes twice")
        for code, operands in self.cursor.records(block):
            require(code == BUNDLE_TAG, "unknown record")
            strings.append(_text(operands))
        return strings

    def _read_symbols(self, *, offsets_only: bool = False) -> None:
        """The table has names, unless those are in the string table, and may say where each body is."""
        self._has_names = True
        for code, operands in self.cursor.records(BlockId.VALUE_SYMTAB):
            require(offsets_only or code != SymtabCode.BBENTRY, "a basic block outside a function")
            has_offset = code == SymtabCode.FNENTRY
            if not has_offset and (offsets_only or code != SymtabCode.ENTRY):
                continue
            value = self.state.values.values[operands[0] & MASK32]
            if has_offset and isinstance(value, Function):
                require(not self._skipped_bodies, "the offset of a body comes after the bodies")
                self._listed_bodies[value] = self._position(operands[1]) + self._id_width + 8
            if not offsets_only and isinstance(value, GlobalValue):
                name = _text(operands[1 + has_offset :])
                require("\0" not in name, "a name holds a null character")
                self.globals.rename(value, name)

    def _skip_body(self) -> None:
        cursor, position = self.cursor, self.cursor.position
        if self._symbol_table not in (None, self.contents.origin) and not self._has_names:
            cursor.jump(self._symbol_table or 0)
            is_table = cursor.fixed(self._id_width) == ENTER_BLOCK and cursor.vbr(8) == BlockId.VALUE_SYMTAB
            require(is_table, "the offset of the symbol table is wrong")
            self._read_symbols(offsets_only=self.state.version >= 2)
            cursor.jump(position)
        self._skipped_bodies.append(position)
        cursor.skip_block()

    def _read_bodies(self) -> None:
        if self._has_bodies:
            return
        self._has_bodies = True
        self._settle_layout()
        self.globals.resolve()
        if self.state.upgrades:
            self.upgrader.start(self.globals.signatures)
        definitions, resume = self.globals.definitions, self.cursor.position
        positions = dict(zip(definitions, self._skipped_bodies, strict=False)) | self._listed_bodies
        require(
            self._listed_bodies or len(self._skipped_bodies) <= len(definitions), "a body has no function"
        )
        cache: CallAttributes = {}
        for function in definitions:
            require(function in positions, "a function has no body")
            self.cursor.jump(positions[function])
            reader = FunctionReader(Body(self.state, self.metadata, function, cache))
            reader.read(self.globals.signatures[function])
            self.cursor.spend(self.cursor.position - positions[function])  # offsets could share a body
            if self.state.upgrades:
                self.upgrader.upgrade_body(function, reader.body.names, reader.has_debug_records)
        self.cursor.position = resume


def _text(operands: list[int]) -> str:
    return to_text(octets(operands))
