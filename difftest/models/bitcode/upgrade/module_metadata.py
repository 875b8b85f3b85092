"""Upgrades of named metadata: module flags, linker options and NVPTX annotations."""

from difftest.ir.attributes import Attributes
from difftest.ir.metadata import MDNode, MDString, Metadata
from difftest.ir.module import Function, GlobalValue, Module
from difftest.ir.types import I8
from difftest.models.bitcode.errors import require
from difftest.models.bitcode.upgrade.nodes import members, number, number_of, string_of, value_of

FLAGS = "llvm.module.flags"
# How a flag merges when modules are linked.
ERROR, _OVERRIDE, _MAX, _MIN = 1, 4, 7, 8

_NVVM_SCALARS = {
    "maxclusterrank": "maxclusterrank",
    "cluster_max_blocks": "maxclusterrank",
    "minctasm": "minctasm",
    "maxnreg": "maxnreg",
}
_NVVM_VECTORS = {
    prefix + axis: (attribute, index)
    for prefix, attribute in (("maxntid", "maxntid"), ("reqntid", "reqntid"), ("cluster_dim_", "cluster_dim"))
    for index, axis in enumerate("xyz")
}


def module_flags(module: Module) -> dict[str | None, Metadata | None]:
    flags = map(members, reversed(module.named_metadata.get(FLAGS, ())))
    return {string_of(flag[1]): flag[2] for flag in flags if len(flag) >= 3}


def add_flag(module: Module, behaviour: int, name: str, value: Metadata) -> None:
    module.named_metadata.setdefault(FLAGS, []).append(MDNode([number(behaviour), MDString(name), value]))


def upgrade_linker_options(module: Module) -> None:
    options = module_flags(module).get("Linker Options")
    if options is not None:
        module.named_metadata.setdefault("llvm.linker.options", [node for node in members(options) if node])


def upgrade_flags(module: Module) -> None:
    old, flags = module_flags(module), module.named_metadata.get(FLAGS, [])
    for index, flag in enumerate(flags):
        if len(parts := members(flag)) == 3 and (new := _upgraded_flag(*parts)) != parts:
            flags[index] = MDNode(new)
    if "Objective-C Image Info Version" in old and "Objective-C Class Properties" not in old:
        add_flag(module, _OVERRIDE, "Objective-C Class Properties", number(0))
    # Swift kept its version in the upper bytes of this flag.
    if (packed := number_of(old.get("Objective-C Garbage Collection")) or 0) > 0xFF:
        add_flag(module, ERROR, "Swift ABI Version", number(packed >> 8 & 0xFF))
        add_flag(module, ERROR, "Swift Major Version", number(packed >> 24, I8))
        add_flag(module, ERROR, "Swift Minor Version", number(packed >> 16, I8))


def _upgraded_flag(
    behaviour: Metadata | None, key: Metadata | None, value: Metadata | None
) -> list[Metadata | None]:
    name, merging, constant = string_of(key) or "", number_of(behaviour), value_of(value)
    is_protection = name == "branch-target-enforcement" or name.startswith("sign-return-address")
    if (name == "PIC Level" and merging in (ERROR, _MAX)) or (is_protection and merging == ERROR):
        behaviour = number(_MIN)
    elif name == "PIE Level" and merging == ERROR:
        behaviour = number(_MAX)
    elif name == "Objective-C Image Info Section" and isinstance(value, MDString):
        value = MDString(value.string.replace(" ", ""))
    elif name == "Objective-C Garbage Collection" and constant and constant.type is not I8:
        behaviour, value = number(ERROR), number(number_of(value) or 0, I8)
    elif name == "amdgpu_code_object_version":
        key = MDString("amdhsa_code_object_version")
    return [behaviour, key, value]


def upgrade_nvvm_annotations(module: Module) -> None:
    """Each annotation is a global and pairs of key and value. Most have become attributes."""
    annotations, kept = module.named_metadata.get("nvvm.annotations", []), []
    for parts in map(members, dict.fromkeys(annotations)):
        subject = value_of(parts[0]) if parts else None
        if not isinstance(subject, GlobalValue):
            continue
        rest: list[Metadata | None] = []
        for key, value in zip(parts[1::2], parts[2::2], strict=False):
            if not (
                isinstance(subject, Function) and _apply_annotation(subject, string_of(key) or "", value)
            ):
                rest += [key, value]
        if rest:
            kept.append(MDNode([parts[0], *rest]))
    annotations[:] = kept


def _parameter(function: Function, position: int) -> Attributes:
    """Annotations count parameters from 1."""
    require(position <= len(function.arguments), "an attribute is past the last parameter")
    return function.attributes.parameters.setdefault(position - 1, {})


def _apply_annotation(function: Function, key: str, metadata: Metadata | None) -> bool:
    attributes, value = function.attributes, number_of(metadata) or 0
    if key == "kernel":
        function.convention = "ptx_kernel" if value else function.convention
    elif key == "align":
        place = _parameter(function, value >> 16) if value >> 16 else attributes.result
        place["alignstack"] = value & 0xFFFF
    elif key == "grid_constant":
        for position in members(metadata):
            _parameter(function, number_of(position) or 0)['"nvvm.grid_constant"'] = None
    elif key in _NVVM_SCALARS:
        attributes.function[f'"nvvm.{_NVVM_SCALARS[key]}"'] = str(value)
    elif key in _NVVM_VECTORS:
        name, axis = _NVVM_VECTORS[key]
        sizes = str(attributes.function.get(f'"nvvm.{name}"') or "1").split(",")
        sizes += ["1"] * (axis + 1 - len(sizes))
        sizes[axis] = str(value)
        attributes.function[f'"nvvm.{name}"'] = ",".join(sizes)
    else:
        return False
    return True
