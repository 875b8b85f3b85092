"""Upgrades: what LLVM's reader does to a module so that IR from any release since 3.0 is valid today.

Upgrades that one record is enough for are made where it is read. Those here need a whole function or the
whole module. They run in LLVM's order, which shows in the order of the declarations that they add.
"""

from difftest.ir.calls import Call, CallBase
from difftest.ir.constants import ConstantZero, aggregate, member_of
from difftest.ir.instructions import AtomicRMW
from difftest.ir.metadata import DebugRecord, DIExpression, MDNode
from difftest.ir.module import Function, GlobalVariable, Module
from difftest.ir.types import PTR, ArrayType, StructType
from difftest.ir.values import Value
from difftest.models.bitcode.attributes import drop_unsuitable
from difftest.models.bitcode.errors import require
from difftest.models.bitcode.names import Names
from difftest.models.bitcode.state import State
from difftest.models.bitcode.types import Shape
from difftest.models.bitcode.upgrade import module_metadata
from difftest.models.bitcode.upgrade.attachments import has_miscounted_weights
from difftest.models.bitcode.upgrade.debug_info import OldDebugInfo, mentions_any, strip_debug_info
from difftest.models.bitcode.upgrade.expansions import Expansion, find_expansion
from difftest.models.bitcode.upgrade.intrinsics import Successor, find_successor
from difftest.models.bitcode.upgrade.nodes import number_of
from difftest.models.bitcode.upgrade.objc import upgrade_objc_runtime
from difftest.models.bitcode.upgrade.site import Site
from difftest.models.bitcode.upgrade.tbaa import TagChecker

DEBUG_INFO_VERSION = 3
_UNSAFE_ATOMICS = ("no.fine.grained.host.memory", "no.remote.memory.access", "ignore.denormal.mode")


class Upgrader:
    def __init__(self, state: State, old_debug_info: OldDebugInfo) -> None:
        self._state = state
        self._old_debug_info = old_debug_info
        self._retired: dict[Value, Successor | Expansion] = {}
        self._tags = TagChecker()
        self._has_invalid_tags = self._has_broken_records = False
        self._debug_formats: set[str] = set()

    def start(self, signatures: dict[Function, Shape]) -> None:
        """Upgrade the declarations, before any body is read."""
        module = self._state.module
        module_metadata.upgrade_linker_options(module)
        for function, signature in signatures.items():
            _upgrade_attributes(function)
            if function.name.startswith("llvm."):
                plan = find_expansion(function.name) or find_successor(self._state, function, signature)
                if plan:
                    self._retired[function] = plan
        for variable in list(module.variables):
            if variable.name in ("llvm.global_ctors", "llvm.global_dtors"):
                _upgrade_structors(module, variable)

    def upgrade_body(self, function: Function, names: Names, has_debug_records: bool) -> None:
        if has_debug_records:
            self._debug_formats.add("records")
        is_strict = "strictfp" in function.attributes.function
        for instruction in function.instructions():
            attached = instruction.metadata
            if "tbaa" in attached and not self._tags.is_valid(instruction, attached["tbaa"]):
                self._has_invalid_tags = True
            if "prof" in attached and has_miscounted_weights(instruction):
                del attached["prof"]
            for record in instruction.debug_records:
                if not _is_sound(record):
                    self._has_broken_records = True
            if isinstance(instruction, CallBase):
                if not is_strict and _is_strict(instruction):
                    _relax_call(instruction)
                if instruction.operands[-1] in self._retired and isinstance(instruction, Call):
                    self._upgrade_call(instruction, names)
        require(len(self._debug_formats) < 2, "the module mixes debug intrinsics and debug records")
        self._old_debug_info.upgrade_function(function)
        _upgrade_unsafe_atomics(function)

    def _upgrade_call(self, call: Call, names: Names) -> None:
        if not call.called_function:
            return
        if call.callee.name.startswith("llvm.dbg."):
            self._debug_formats.add("intrinsics")
        plan, site = self._retired[call.callee], Site(self._state, call, names)
        if not isinstance(plan, Successor):
            site.replace(plan(site))
        elif plan.rewrite:
            site.replace(plan.rewrite(site, plan.function))
        else:
            call.set_operand(len(call.operands) - 1, plan.function)

    def finish(self) -> None:
        module = self._state.module
        for old, plan in self._retired.items():
            if isinstance(plan, Successor):
                old.replace_all_uses_with(plan.function)
            require(not old.use_count, "a retired intrinsic is used other than by a call")
        module.functions = [function for function in module.functions if function not in self._retired]
        if self._has_invalid_tags:
            for instruction in module.instructions():
                instruction.metadata.pop("tbaa", None)
        version = number_of(module_metadata.module_flags(module).get("Debug Info Version"))
        broken = self._old_debug_info.broken
        is_broken = self._has_broken_records or (broken and mentions_any(module, broken))
        if version != DEBUG_INFO_VERSION or is_broken:
            strip_debug_info(module)
        module_metadata.upgrade_flags(module)
        module_metadata.upgrade_nvvm_annotations(module)
        upgrade_objc_runtime(self._state)


def _is_sound(record: DebugRecord) -> bool:
    """Whether it has nodes where text allows nothing else: everywhere but in the places of values."""
    nodes = record.operands if record.kind == "label" else record.operands[1:4] + record.operands[5:]
    for node in nodes:  # noqa: SIM110 (several times quicker than `all`)
        if node.__class__ is not MDNode and node.__class__ is not DIExpression:
            return False
    return True


def _upgrade_attributes(function: Function) -> None:
    drop_unsuitable(function.attributes, function.function_type.result, function.function_type.parameters)
    if '"implicit-section-name"' in function.attributes.function:
        function.section = str(function.attributes.function.pop('"implicit-section-name"') or "")


def _is_strict(call: CallBase) -> bool:
    callee = call.operands[-1]
    return "strictfp" in call.attributes.function or (
        isinstance(callee, Function) and "strictfp" in callee.attributes.function
    )


def _relax_call(call: CallBase) -> None:
    """`strictfp` on a call in an ordinary function meant only that the callee is no builtin."""
    if not call.calls_intrinsic("llvm.experimental.constrained"):
        call.attributes.function.pop("strictfp", None)
        call.attributes.function["nobuiltin"] = None


def _upgrade_unsafe_atomics(function: Function) -> None:
    if function.attributes.function.pop('"amdgpu-unsafe-fp-atomics"', None) == "true":
        for instruction in function.instructions():
            if isinstance(instruction, AtomicRMW) and instruction.operation.startswith("f"):
                instruction.metadata.update({f"amdgpu.{name}": MDNode() for name in _UNSAFE_ATOMICS})


def _upgrade_structors(module: Module, variable: GlobalVariable) -> None:
    """An entry of these lists was a priority and a function. It has gained a third field."""
    type, old = variable.value_type, variable.initializer
    entry = type.element if isinstance(type, ArrayType) else None
    if not isinstance(entry, StructType) or len(entry.fields) != 2 or old is None:
        return
    entry = StructType([*entry.fields, PTR])
    entries = [
        aggregate(entry, [*filter(None, (member_of(pair, 0), member_of(pair, 1))), ConstantZero(PTR)])
        for pair in getattr(old, "operands", ())
    ]
    initializer = aggregate(ArrayType(entry, len(entries)), entries)
    variable.initializer = None
    module.variables.remove(variable)
    module.add(GlobalVariable(variable.name, initializer.type, initializer)).linkage = variable.linkage
