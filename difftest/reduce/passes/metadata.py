"""Remove debug info and other metadata: all of a kind first, then piece by piece."""

from __future__ import annotations

from functools import partial

from difftest.ir.instructions import Instruction
from difftest.ir.metadata import DebugRecord, MDNode
from difftest.ir.module import Module
from difftest.reduce.editing import Edits, deletions

_DEBUG_KINDS = ("dbg", "DIAssignID", "heapallocsite")


@deletions
def remove_metadata_by_kind(module: Module) -> Edits:
    """Loop hints stay for now. Without them a loop must pay its way, and then little of it can go."""
    kinds = {kind: None for instruction in module.instructions() for kind in instruction.metadata}
    kinds.update((kind, None) for value in module.globals for kind, _ in value.metadata)
    kinds.pop("llvm.loop", None)
    for name in module.named_metadata:
        yield partial(module.named_metadata.pop, name, None)
    for kind in kinds:
        yield partial(_strip, module, _DEBUG_KINDS if kind == "dbg" else (kind,))


def _strip(module: Module, kinds: tuple[str, ...]) -> None:
    for value in module.globals:
        value.metadata = [pair for pair in value.metadata if pair[0] not in kinds]
    for instruction in module.instructions():
        for kind in kinds:
            instruction.metadata.pop(kind, None)
        if "dbg" in kinds:
            instruction.debug_records = ()
            if isinstance(loop := instruction.metadata.get("llvm.loop"), MDNode):
                loop.operands = [hint for hint in loop.operands if getattr(hint, "kind", "") != "DILocation"]
    if "dbg" in kinds:
        module.named_metadata.pop("llvm.dbg.cu", None)


@deletions
def remove_attachments(module: Module) -> Edits:
    for nodes in module.named_metadata.values():
        for node in nodes:
            yield partial(nodes.remove, node)
    for value in module.globals:
        for attachment in value.metadata:
            yield partial(value.metadata.remove, attachment)
    for instruction in module.instructions():
        for kind in instruction.metadata:
            yield partial(instruction.metadata.pop, kind)
        for record in instruction.debug_records:
            yield partial(_drop_record, instruction, record)


def _drop_record(instruction: Instruction, record: DebugRecord) -> None:
    instruction.debug_records = tuple(kept for kept in instruction.debug_records if kept is not record)


@deletions
def prune_metadata_nodes(module: Module) -> Edits:
    """Deep nodes come first and so are tried last, by when most have gone with their parents."""
    for node in reversed(list(module.metadata_nodes())):
        is_hint = any(getattr(each, "string", "").startswith("llvm.") for each in node.operands[:1])
        for operand in node.operands if not is_hint else ():  # LLVM reads one without checking its form.
            if operand is not node:
                yield partial(node.operands.remove, operand)
        for field in node.fields:
            if field not in _REQUIRED.get(node.kind, ()):
                yield partial(node.fields.pop, field)


_REQUIRED = {
    "DICompileUnit": ("language", "file"),
    "DICompositeType": ("tag",),
    "DIDerivedType": ("tag", "baseType"),
    "DIEnumerator": ("name", "value"),
    "DIFile": ("filename", "directory"),
    "DIGlobalVariableExpression": ("var", "expr"),
    "DILexicalBlock": ("scope",),
    "DILocalVariable": ("scope",),
    "DILocation": ("scope",),
    "DISubprogram": ("spFlags", "unit"),
    "DISubroutineType": ("types",),
}
