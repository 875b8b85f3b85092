"""Globals, functions and the module as a whole."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from difftest.ir.module import Function, GlobalAlias, GlobalValue, GlobalVariable, Module
from difftest.ir.printer.instructions import instruction_text
from difftest.ir.printer.values import ValuePrinter as Printer
from difftest.ir.spelling import quote, spell, spell_metadata_name
from difftest.ir.types import StructType, Type

_ROLES = ("prefix", "prologue", "personality")


def module_text(printer: Printer, module: Module) -> str:
    printer.name_globals(module)
    comdats = {value.comdat.name: value.comdat for value in module.globals if value.comdat}
    sections: list[Iterable[str]] = [
        [f"${spell(name)} = comdat {comdat.selection}" for name, comdat in comdats.items()],
        [_variable(printer, variable) for variable in module.variables],
        [_alias(printer, alias) for alias in sorted(module.aliases, key=lambda alias: alias.keyword)],
        *[[function_text(printer, function)] for function in module.functions],
        [f"attributes #{number} = {{ {text} }}" for text, number in printer.groups.items()],
        [
            f"!{spell_metadata_name(name)} = !{{{printer.metadata_list(nodes)}}}"
            for name, nodes in module.named_metadata.items()
        ],
        printer.node_definitions(),
    ]
    # Only now is it known which structs the text mentions.
    sections[:0] = [_header(module), _struct_definitions(printer.types)]
    return "\n".join([text + "\n" for text in map("\n".join, sections) if text])


def _header(module: Module) -> Iterator[str]:
    if module.source_filename is not None:
        yield f"source_filename = {quote(module.source_filename)}"
    if module.layout.text:
        yield f"target datalayout = {quote(module.layout.text)}"
    if module.triple:
        yield f"target triple = {quote(module.triple)}"
    for line in module.inline_asm:
        yield f"module asm {quote(line)}"


def _struct_definitions(types: Iterable[Type]) -> Iterator[str]:
    pending = [type for type in types if "%" in type.text]
    seen = set(pending)
    for type in pending:
        if isinstance(type, StructType) and type.name is not None:
            yield f"{type.text} = type {type.body_text}"
        for member in type.subtypes:
            if member not in seen:
                seen.add(member)
                pending.append(member)


def _words(*words: str | bool | None) -> str:
    """Those that are not empty or false."""
    return " ".join(filter(None, words))  # type: ignore[arg-type]


def _visibility(value: GlobalValue) -> str:
    if not (value.dso_local or value.visibility or value.dll_storage):
        return ""
    implied = value.linkage in ("private", "internal") or (
        value.visibility and value.linkage != "extern_weak"
    )
    return _words(value.dso_local and not implied and "dso_local", value.visibility, value.dll_storage)


def _properties(value: GlobalValue) -> list[str]:
    properties = [f"section {quote(value.section)}"] if value.section else []
    if value.partition:
        properties.append(f"partition {quote(value.partition)}")
    if isinstance(value, GlobalVariable):
        properties += [f"code_model {quote(value.code_model)}"] * bool(value.code_model) + value.sanitizers
    if value.comdat:
        properties.append(
            "comdat" if value.comdat.name == value.name else f"comdat(${spell(value.comdat.name)})"
        )
    if value.align:
        properties.append(f"align {value.align}")
    return properties


def _variable(printer: Printer, variable: GlobalVariable) -> str:
    initializer, space = variable.initializer, variable.type.address_space
    definition = _words(
        variable.linkage or (initializer is None and "external"),
        _visibility(variable),
        variable.thread_local,
        variable.unnamed_addr,
        space > 0 and f"addrspace({space})",
        variable.externally_initialized and "externally_initialized",
        "constant" if variable.is_constant else "global",
        printer.type(variable.value_type),
        initializer is not None and printer.value(initializer),
    )
    text = ", ".join([f"{printer.value(variable)} = {definition}", *_properties(variable)])
    return text + printer.attachments(variable.metadata, ", ") + printer.group(variable.attributes)


def _alias(printer: Printer, alias: GlobalAlias) -> str:
    head = _words(alias.linkage, _visibility(alias), alias.thread_local, alias.unnamed_addr, alias.keyword)
    parts = [
        f"{printer.value(alias)} = {head} {printer.type(alias.value_type)}",
        printer.typed_list(alias.operands),
    ]
    return ", ".join(parts + _properties(alias)) + printer.attachments(alias.metadata, ", ")


def function_text(printer: Printer, function: Function) -> str:
    attachments = printer.attachments(function.metadata, " ")
    if not function.blocks:
        return f"declare{attachments}{_signature(printer, function)}"
    printer.name_locals(function)
    lines = [f"define{_signature(printer, function)}{attachments} {{"]
    for block in function.blocks:
        label = printer.value(block)[1:]
        if block is not function.blocks[0]:
            lines.append(f"\n{label}:")
        elif not label.isdigit():
            lines.append(f"{label}:")
        instruction = block.first
        while instruction is not None:
            for record in instruction.debug_records:
                lines.append(f"    #dbg_{record.kind}({printer.metadata_list(record.operands)})")
            lines.append("  " + instruction_text(printer, instruction))
            instruction = instruction.next
    lines.append("}")
    return "\n".join(lines)


def _signature(printer: Printer, function: Function) -> str:
    """With a leading space."""
    attributes, type, space = function.attributes, function.function_type, function.type.address_space
    printer.types[type] = None
    parameters = []
    for argument in function.arguments:
        text = argument.type.text
        if argument.index in attributes.parameters:
            text += printer.attributes(attributes.parameters[argument.index])
        parameters.append(f"{text} {printer.value(argument)}" if function.blocks else text)
    if type.vararg:
        parameters.append("...")
    text = ""
    for word in (function.linkage, _visibility(function), function.convention):
        if word:
            text += f" {word}"
    text += f"{printer.attributes(attributes.result)} {type.result.text} {printer.value(function)}"
    text += f"({', '.join(parameters)})"
    if function.unnamed_addr:
        text += f" {function.unnamed_addr}"
    if space or (function.module and function.module.layout.program_address_space):
        text += f" addrspace({space})"
    text += printer.group(attributes.function)
    for words in _properties(function):
        text += f" {words}"
    if function.gc:
        text += f" gc {quote(function.gc)}"
    if function.operands:
        extras = function.extras
        text += "".join([f" {role} {printer.typed(extras[role])}" for role in _ROLES if role in extras])
    return text
