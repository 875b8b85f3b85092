"""What an instruction may do besides computing its result: write memory, throw, or never return."""

from difftest.ir.attributes import Attributes
from difftest.ir.calls import Call, CallBase, CatchSwitch
from difftest.ir.instructions import Instruction, Load, Store
from difftest.ir.module import BasicBlock, GlobalVariable
from difftest.models.sroa.analysis.intrinsics import declared_attributes, intrinsic_of
from difftest.models.sroa.analysis.pointers import strip_casts

_PADS = frozenset({"landingpad", "catchpad", "cleanuppad", "catchswitch"})
_WRITERS = frozenset({"store", "fence", "atomicrmw", "cmpxchg", "va_arg", "catchpad", "catchret"})
_HARMLESS_BUNDLES = frozenset({"deopt", "funclet", "ptrauth", "kcfi", "convergencectrl"})
_REMOVABLE_INTRINSICS = frozenset(
    {"stacksave", "launder.invariant.group", "allow.runtime.check", "allow.ubsan.check"}
    | {"wasm.trunc.signed", "wasm.trunc.unsigned", "ptrauth.auth", "ptrauth.resign"}
)


def function_attributes(call: CallBase) -> Attributes:
    """Those of the call and of its callee together. So are the next two."""
    callee = call.called_function
    return (declared_attributes(callee).function if callee else {}) | call.attributes.function


def result_attributes(call: CallBase) -> Attributes:
    callee = call.called_function
    return (declared_attributes(callee).result if callee else {}) | call.attributes.result


def argument_attributes(call: CallBase, index: int) -> Attributes:
    callee = call.called_function
    return (declared_attributes(callee).parameter(index) if callee else {}) | call.attributes.parameter(index)


def _attribute_sources(call: CallBase) -> list[tuple[Attributes, dict[int, Attributes]]]:
    """Who may promise not to write: an unknown operand bundle voids the callee's promise."""
    sources = [call.attributes]
    if (callee := call.called_function) and all(tag in _HARMLESS_BUNDLES for tag, _ in call.bundle_sizes):
        sources.append(declared_attributes(callee))
    return [(source.function, source.parameters) for source in sources]


def _forbids_writes(attributes: Attributes) -> bool:
    return (
        "write" not in str(attributes.get("memory", "write"))
        or "readonly" in attributes
        or "readnone" in attributes
    )


def bundle_of(call: CallBase, index: int) -> int | None:
    """Which of the call's operand bundles holds operand `index`."""
    end = call.argument_count
    for number, (_, size) in enumerate(call.bundle_sizes):
        if end <= index < end + size:
            return number
        end += size
    return None


def only_reads_operand(call: CallBase, index: int) -> bool:
    """Whether the call neither writes through this pointer nor keeps a copy that could."""
    if index >= call.argument_count:
        bundle = bundle_of(call, index)
        return bundle is not None and call.bundle_sizes[bundle][0] == "deopt"
    if "byval" in argument_attributes(call, index):
        return True
    if not any(_forbids_writes(parameters.get(index, {})) for _, parameters in _attribute_sources(call)):
        return False
    callee = call.called_function
    declared = declared_attributes(callee).parameter(index) if callee else {}
    return not (_captures_provenance(declared) and _captures_provenance(call.attributes.parameter(index)))


def _captures_provenance(attributes: Attributes) -> bool:
    captured = str(attributes.get("captures", "provenance")).replace("read_provenance", "")
    return "provenance" in captured and "nocapture" not in attributes


def may_write(instruction: Instruction) -> bool:
    if isinstance(instruction, Load):
        return instruction.volatile or instruction.ordering not in ("", "unordered")
    if isinstance(instruction, CallBase):
        return not any(_forbids_writes(attributes) for attributes, _ in _attribute_sources(instruction))
    return instruction.opcode in _WRITERS


def falls_through(instruction: Instruction) -> bool:
    """Whether execution is sure to go on to a next instruction in this function."""
    if isinstance(instruction, CallBase):
        attributes = function_attributes(instruction)
        throws = isinstance(instruction, Call) and "nounwind" not in attributes
        return "willreturn" in attributes and not throws
    if not instruction.is_terminator:
        return not (isinstance(instruction, Store) and instruction.volatile)
    if isinstance(instruction, CatchSwitch):
        return instruction.has_unwind
    return bool(instruction.successors) or instruction.opcode == "indirectbr"


def has_side_effects(instruction: Instruction) -> bool:
    return may_write(instruction) or not falls_through(instruction)


def is_removable(instruction: Instruction) -> bool:
    """Whether it may go once nothing uses its result."""
    if instruction.is_terminator or instruction.opcode in _PADS:
        return False
    if not has_side_effects(instruction):
        return True
    if isinstance(instruction, Load):
        source = strip_casts(instruction.pointer)
        return not instruction.volatile and isinstance(source, GlobalVariable) and source.is_constant
    if isinstance(instruction, Call):
        kinds = str(function_attributes(instruction).get("allockind", "")).strip('"').split(",")
        return "alloc" in kinds or intrinsic_of(instruction) in _REMOVABLE_INTRINSICS
    return False


def first_non_phi(block: BasicBlock) -> Instruction:
    instruction = block.first
    while instruction is not None and instruction.opcode == "phi":
        instruction = instruction.next
    assert instruction is not None
    return instruction


def first_insertion_point(block: BasicBlock) -> Instruction | None:
    """Past the phis and any exception pad. A block that holds a catchswitch has no such place."""
    first = first_non_phi(block)
    return first.next if first.opcode in _PADS else first
