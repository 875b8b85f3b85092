"""Upgrades of debug info that move things between nodes. `debug_history` has those within one record."""

from collections.abc import Callable
from functools import partial

from difftest.ir.bitcode.codes import MetadataCode
from difftest.ir.constants import ConstantInt
from difftest.ir.metadata import DebugRecord, DIExpression, Field, MDNode, MDString, Metadata
from difftest.ir.module import Argument, Function, GlobalVariable, Module
from difftest.models.bitcode.attribute_arguments import as_signed
from difftest.models.bitcode.bitstream import MASK32
from difftest.models.bitcode.debug_history import old_signed
from difftest.models.bitcode.metadata_table import MetadataTable
from difftest.models.bitcode.upgrade.nodes import is_kind, members, value_of

_SUBPROGRAM, _COMPOSITE_TYPE, _SUBROUTINE_TYPE, _COMPILE_UNIT, _SUBRANGE, _GLOBAL_VAR = (
    int(MetadataCode[name])  # A member of an enum is slow to look up.
    for name in ("SUBPROGRAM", "COMPOSITE_TYPE", "SUBROUTINE_TYPE", "COMPILE_UNIT", "SUBRANGE", "GLOBAL_VAR")
)
_FORWARD_DECLARATION = 4
_LOCAL_SCOPES = ("DISubprogram", "DILexicalBlock", "DILexicalBlockFile")


class OldDebugInfo:
    """Notes the records that hold what has since moved, and moves it once their block is complete."""

    def __init__(self, module: Module, table: MetadataTable) -> None:
        self._subprograms: dict[Function, MDNode] = {}
        self.has_old_expressions = False
        self.broken: set[Metadata] = set()
        self._module = module
        self._table = table
        self._identified: list[tuple[bool, int, MDNode]] = []
        self._types: dict[Metadata | None, MDNode] = {}
        self._moves: list[Callable[[], None]] = []
        self._has_bare_variables = False

    def note(self, node: MDNode, code: int, operands: list[int]) -> Metadata:
        """Returns what stands for the record, which is nearly always `node`."""
        header = operands[0]
        if code == _SUBPROGRAM and not header & 2 and len(operands) > 18:
            self._moves.append(partial(self._link_function, node, operands[15]))
        elif code == _COMPOSITE_TYPE and not header & 2 and operands[15]:
            self._identified.append((bool(operands[10] & _FORWARD_DECLARATION), operands[15], node))
        elif code == _SUBROUTINE_TYPE and header < 2:
            self._moves.append(partial(self._resolve_signature, node))
        elif code == _COMPILE_UNIT and operands[11]:
            self._moves.append(partial(self._link_unit, node, operands[11]))
        elif code == _SUBRANGE and header >> 1 < 2:
            if not header >> 1:
                node.fields["count"] = as_signed(operands[1], 64)
            node.fields["lowerBound"] = old_signed(operands[2])
        elif code == _GLOBAL_VAR and not header >> 1:
            return self._split_variable(node, operands[9] & MASK32)
        return node

    def index_types(self) -> None:
        """A definition goes before a declaration of the same identifier."""
        for _, id, node in sorted(self._identified, key=lambda entry: entry[0]):
            self._types.setdefault(self._table.find(id), node)
        self._identified.clear()

    def type_of(self, reference: Field) -> Field:
        return self._types.get(reference, reference) if isinstance(reference, MDString) else reference

    def finish_block(self, of_module: bool) -> None:
        for move in self._moves:
            move()
        self._moves.clear()
        if not of_module:
            return
        units = [
            unit for unit in self._module.named_metadata.get("llvm.dbg.cu", ()) if isinstance(unit, MDNode)
        ]
        if self._has_bare_variables:
            self._wrap_variables(units)
        for unit in units:
            _move_local_imports(unit)

    def upgrade_function(self, function: Function) -> None:
        if subprogram := self._subprograms.get(function):
            function.metadata = [
                ("dbg", subprogram),
                *(pair for pair in function.metadata if pair[0] != "dbg"),
            ]
        if self.has_old_expressions:
            for instruction in function.instructions():
                for record in instruction.debug_records:
                    _drop_leading_deref(record)

    def _link_function(self, subprogram: MDNode, id: int) -> None:
        """A subprogram named its function; now the function names it."""
        function = value_of(self._table.find(id))
        if isinstance(function, Function):
            self._subprograms[function] = subprogram

    def _link_unit(self, unit: MDNode, id: int) -> None:
        """A unit listed its subprograms; now each names the unit."""
        for subprogram in members(self._table.find(id)):
            if isinstance(subprogram, MDNode) and subprogram.kind == "DISubprogram":
                subprogram.fields["unit"] = unit

    def _resolve_signature(self, node: MDNode) -> None:
        types = node.fields["types"]
        if isinstance(types, MDNode) and not types.kind and not types.distinct:
            resolved = [
                self._types.get(type, type) if isinstance(type, MDString) else type for type in types.operands
            ]
            node.fields["types"] = MDNode(resolved)

    def _split_variable(self, variable: MDNode, id: int) -> Metadata:
        """A variable held its global, or its constant value. Now a separate node pairs them."""
        self._has_bare_variables = True
        if id >= len(self._table.items):  # only an expression can come later
            pair = _paired(variable)
            self._moves.append(lambda: pair.fields.update(expr=self._table.items[id]))
            return pair
        held = self._table.items[id]
        value = value_of(held)
        if isinstance(value, GlobalVariable):
            value.metadata.append(("dbg", _paired(variable)))
        elif isinstance(value, ConstantInt):
            return _paired(variable, DIExpression(("DW_OP_constu", value.value, "DW_OP_stack_value")))
        elif held and not value:
            return _paired(variable, held)
        return variable

    def _wrap_variables(self, units: list[MDNode]) -> None:
        for unit in units:
            listed = members(unit.fields.get("globals"))
            listed[:] = [_paired(node) if is_kind(node, "DIGlobalVariable") else node for node in listed]
        for variable in self._module.variables:
            variable.metadata = [
                (kind, _paired(node) if kind == "dbg" and is_kind(node, "DIGlobalVariable") else node)
                for kind, node in variable.metadata
            ]


def _paired(variable: Metadata | None, expression: Metadata | None = None) -> MDNode:
    fields: dict[str, Field] = {"var": variable, "expr": expression or DIExpression()}
    return MDNode(kind="DIGlobalVariableExpression", fields=fields, distinct=True)


def _drop_leading_deref(record: DebugRecord) -> None:
    """Declaring an argument that is passed by reference once took an explicit dereference."""
    if record.kind == "declare" and isinstance(value_of(record.operands[0]), Argument):
        expression = record.operands[2]
        if isinstance(expression, DIExpression) and expression.elements[:1] == ("DW_OP_deref",):
            record.operands[2] = DIExpression(expression.elements[1:])


def _move_local_imports(unit: MDNode) -> None:
    """A unit listed every import; those within a function now belong to its subprogram."""
    imports = members(unit.fields.get("imports"))
    local = {
        entity: None
        for entity in imports
        if isinstance(entity, MDNode) and is_kind(entity.fields.get("scope"), *_LOCAL_SCOPES)
    }
    if not local:
        return
    unit.fields["imports"] = MDNode([entity for entity in imports if entity not in local])
    moved: dict[MDNode, list[Metadata | None]] = {}
    for entity in local:
        if subprogram := _enclosing_subprogram(entity.fields["scope"]):
            moved.setdefault(subprogram, []).append(entity)
    for subprogram, entities in moved.items():
        subprogram.fields["retainedNodes"] = MDNode(
            members(subprogram.fields.get("retainedNodes")) + entities
        )


def _enclosing_subprogram(scope: Field) -> MDNode | None:
    seen = set()
    while isinstance(scope, MDNode) and scope.kind in _LOCAL_SCOPES and scope not in seen:
        if scope.kind == "DISubprogram":
            return scope
        seen.add(scope)
        scope = scope.fields.get("scope")
    return None


def mentions_any(module: Module, wanted: set[Metadata]) -> bool:
    return not wanted.isdisjoint(module.metadata_nodes())


def strip_debug_info(module: Module) -> None:
    """What LLVM does with debug info that is broken, or of another version."""
    named = module.named_metadata
    for name in [name for name in named if name.startswith("llvm.dbg.") or name == "llvm.gcov"]:
        del named[name]
    for value in module.globals:
        value.metadata = [(kind, node) for kind, node in value.metadata if kind != "dbg"]
    for instruction in module.instructions():
        instruction.debug_records = ()
        for kind in ("dbg", "heapallocsite", "DIAssignID"):
            instruction.metadata.pop(kind, None)
