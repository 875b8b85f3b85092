"""Upgrades of the metadata that is attached to instructions: loop hints, branch weights and alias tags."""

from difftest.ir.calls import Call
from difftest.ir.instructions import Branch, IndirectBranch, Instruction, Select, Switch
from difftest.ir.metadata import MDNode, MDString, Metadata
from difftest.ir.types import I64
from difftest.models.bitcode.upgrade.nodes import members, number, string_of

_OLD_HINT = "llvm.vectorizer."


def upgraded_loop(loop: Metadata) -> Metadata:
    hints = list(map(_upgraded_hint, members(loop)))
    return loop if hints == members(loop) else MDNode(hints)


def _upgraded_hint(hint: Metadata | None) -> Metadata | None:
    name = string_of(members(hint)[0]) if members(hint) else None
    if name is None or not name.startswith(_OLD_HINT):
        return hint
    name = name.removeprefix(_OLD_HINT)
    name = "llvm.loop.interleave.count" if name == "unroll" else f"llvm.loop.vectorize.{name}"
    return MDNode([MDString(name), *members(hint)[1:]])


def upgraded_tbaa(tag: Metadata) -> Metadata:
    """A tag was once just a scalar type. Now it is a base type, an accessed type and an offset."""
    parts = members(tag)
    if not parts or (len(parts) >= 3 and isinstance(parts[0], MDNode)):
        return tag
    if len(parts) != 3:
        return MDNode([tag, tag, number(0, I64)])
    scalar = MDNode(parts[:2])
    return MDNode([scalar, scalar, number(0, I64), parts[2]])


def has_miscounted_weights(instruction: Instruction) -> bool:
    """Older LLVMs did not check that there is one branch weight for each outcome."""
    parts = members(instruction.metadata["prof"])
    if not parts or string_of(parts[0]) != "branch_weights":
        return False
    weights = len(parts) - 1 - (len(parts) > 2 and isinstance(parts[1], MDString))
    if isinstance(instruction, Branch | Switch | IndirectBranch):
        return weights != len(instruction.successors)
    return isinstance(instruction, Call | Select) and weights != (1 if isinstance(instruction, Call) else 2)
