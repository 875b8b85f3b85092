"""The records of call, invoke and callbr, and of the operand bundles that precede them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from difftest.ir.attributes import AttributeList
from difftest.ir.bitcode import numbering
from difftest.ir.bitcode.codes import FunctionCode
from difftest.ir.calls import Bundle, Call, CallBase, CallBranch, Invoke
from difftest.ir.constants import BlockAddress, InlineAsm
from difftest.ir.instructions import Instruction
from difftest.ir.module import BasicBlock
from difftest.ir.types import METADATA, FunctionType, PointerType, takes_fast_math
from difftest.ir.values import Value
from difftest.models.bitcode.attributes import drop_unsuitable, infer_pointees
from difftest.models.bitcode.bitstream import MASK32
from difftest.models.bitcode.body import Body, Operands, Readers, exactly
from difftest.models.bitcode.errors import Malformed, require
from difftest.models.bitcode.globals import convention
from difftest.models.bitcode.inline_asm import indirect_arguments, takes_argument
from difftest.models.bitcode.operators import fast_math
from difftest.models.bitcode.types import Shape

_TAILS = {numbering.CALL_NOTAIL: "notail", numbering.CALL_MUSTTAIL: "musttail", numbering.CALL_TAIL: "tail"}
_TAIL_BITS = sum(_TAILS)
# Intrinsics that relied on the type of a pointer argument: the first, or for a store the second.
_NEEDS_ELEMENT_TYPE = re.compile(
    r"llvm\.(?:preserve\.(?:array|struct)\.access\.index|aarch64\.lda?xr|arm\.ld[ar]ex"
    r"|(?P<store>aarch64\.stl?xr|arm\.st[lr]ex))(?:\.|$)"
)


@dataclass(slots=True)
class _Target:
    """What the three kinds of record share."""

    signature: Shape
    type: FunctionType
    callee: Value
    arguments: list[Value]
    shapes: Sequence[Shape]
    bundles: list[Bundle]


def read_bundle(body: Body, operands: Operands) -> None:
    tag, inputs = body.state.bundle_tags[operands.popleft()], []
    while operands:
        if operands[0] & MASK32 == numbering.BUNDLE_METADATA_MARKER:
            operands.popleft()
            inputs.append(body.by_id(len(body.state.values.values) - operands.popleft(), METADATA))
        else:
            inputs.append(body.typed(operands))
    body.bundles.append((tag, inputs))


def _target(body: Body, operands: Operands, has_type: int) -> _Target:
    signature = body.state.shape(operands.popleft()) if has_type else None
    callee = body.typed(operands)
    signature = signature or body.shape.pointee
    type = signature.type
    if not isinstance(type, FunctionType) or not isinstance(callee.type, PointerType):
        raise Malformed("the callee is not a function")
    arguments, shapes = [], signature.members[1:]
    for parameter in type.parameters:
        arguments.append(body.value(operands.popleft(), parameter))
    if operands:
        shapes = [*shapes]
        while type.vararg and operands:
            arguments.append(body.typed(operands))
            shapes.append(body.shape)
        exactly(operands, 0)
    bundles = []
    if body.bundles:  # this tag without a function has lost its meaning
        bundles = [bundle for bundle in body.bundles if bundle != ("clang.arc.attachedcall", [])]
        body.bundles = []
    return _Target(signature, type, callee, arguments, shapes, bundles)


def _finish(body: Body, call: CallBase, target: _Target, attributes_id: int, number: int) -> Instruction:
    if number := number & numbering.MAX_CALLING_CONVENTION:
        call.convention = convention(number)
    if attributes_id:
        call.attributes = _attributes(body, target, attributes_id).copy()
    callee = target.callee
    indirect = indirect_arguments(callee) if type(callee) is InlineAsm else _typed_arguments(callee.name)
    for index in indirect:
        if not call.attributes.parameter(index).get("elementtype"):
            pointee = target.shapes[index].pointee
            call.attributes.parameters.setdefault(index, {})["elementtype"] = pointee.type
    body.shape = target.signature.member()
    return call


@lru_cache(maxsize=4096)
def _typed_arguments(callee: str) -> Sequence[int]:
    found = _NEEDS_ELEMENT_TYPE.match(callee)
    return (1 if found["store"] else 0,) if found else ()


def _attributes(body: Body, target: _Target, id: int) -> AttributeList:
    key = id, target.signature
    attributes = body.call_attributes.get(key)
    if attributes is None:
        attributes = body.state.attributes.get(id).copy()
        infer_pointees(attributes, target.shapes)
        drop_unsuitable(attributes, target.type.result, [argument.type for argument in target.arguments])
        if not target.type.vararg:
            body.call_attributes[key] = attributes
    body.state.cursor.spend(len(attributes.function) + len(attributes.parameters))
    return attributes


def _call(body: Body, operands: Operands) -> Instruction:
    attributes_id, bits = operands.popleft(), operands.popleft()
    flags = fast_math(operands.popleft()) if bits & numbering.CALL_HAS_FAST_MATH else None
    target = _target(body, operands, bits & numbering.CALL_EXPLICIT_TYPE)
    call = Call(target.type, target.callee, target.arguments, target.bundles)
    if flags is not None:
        require(flags and takes_fast_math(call.type), "bad fast-math flags on a call")
        call.flags = flags
    if tail := bits & _TAIL_BITS:
        kind = _TAILS.get(tail) or next(kind for bit, kind in _TAILS.items() if tail & bit)
        call.tail = kind
    return _finish(body, call, target, attributes_id, bits >> 1)


def _invoke(body: Body, operands: Operands) -> Instruction:
    attributes_id, bits = operands.popleft(), operands.popleft()
    normal, unwind = body.block(operands.popleft()), body.block(operands.popleft())
    target = _target(body, operands, bits & numbering.INVOKE_EXPLICIT_TYPE)
    invoke = Invoke(target.type, target.callee, target.arguments, normal, unwind, target.bundles)
    return _finish(body, invoke, target, attributes_id, bits)


def _call_branch(body: Body, operands: Operands) -> Instruction:
    attributes_id, bits, default = operands.popleft(), operands.popleft(), body.block(operands.popleft())
    indirect = [body.block(operands.popleft()) for _ in range(operands.popleft() & MASK32)]
    target = _target(body, operands, bits & numbering.CALL_EXPLICIT_TYPE)
    if isinstance(target.callee, InlineAsm) and indirect and ",!" not in "," + target.callee.constraints:
        target = _with_label_constraints(target, target.callee, indirect)
    branch = CallBranch(target.type, target.callee, target.arguments, default, indirect, target.bundles)
    return _finish(body, branch, target, attributes_id, bits >> 1)


def _with_label_constraints(target: _Target, old: InlineAsm, indirect: list[BasicBlock]) -> _Target:
    """Until LLVM 15, each destination of `asm goto` was also an argument, as a blockaddress."""
    arguments, addresses = target.arguments[: -len(indirect)], target.arguments[-len(indirect) :]
    blocks = [address.operands[1] for address in addresses if isinstance(address, BlockAddress)]
    require(blocks == indirect, "the arguments of a callbr do not match its destinations")
    constraints = old.constraints.split(",")
    positions = [index for index, constraint in enumerate(constraints) if takes_argument(constraint)]
    for index in positions[len(arguments) :]:
        constraints[index] = "!" + constraints[index]
    type = FunctionType(target.type.result, [argument.type for argument in arguments], target.type.vararg)
    callee = InlineAsm(type, old.assembly, ",".join(constraints), old.keywords)
    shapes = target.shapes[: len(arguments)]
    signature = Shape(type, [target.signature.member(), *shapes])
    return _Target(signature, type, callee, arguments, shapes, target.bundles)


READERS: Readers = {FunctionCode.CALL: _call, FunctionCode.INVOKE: _invoke, FunctionCode.CALLBR: _call_branch}
