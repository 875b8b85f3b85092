"""On-demand SSA construction: the value of one variable at some block, with phis added as needed.

Unlike mem2reg, this looks only at the region between the block and the definitions that reach it, and it
reuses a web of existing phis that already computes the value. The two differ in which phis they leave and
in the order of their operands, so an exact model needs both.
"""

from __future__ import annotations

from dataclasses import dataclass, field

from difftest.ir.constants import Poison
from difftest.ir.instructions import Phi
from difftest.ir.module import BasicBlock
from difftest.ir.types import Type
from difftest.ir.values import Value
from difftest.models.sroa.analysis.effects import first_non_phi
from difftest.models.sroa.metadata import copy_metadata
from difftest.models.sroa.phi_cleanup import simplified_phi


@dataclass(slots=True, eq=False)
class _Node:
    """A block of the region. `source` is the node whose definition or phi reaches its end."""

    block: BasicBlock
    value: Value | None
    predecessors: list[_Node] = field(default_factory=list)
    postorder: int = 0
    dominator: _Node | None = None
    source: _Node | None = None

    @property
    def reaching(self) -> Value | None:
        return self.source.value if self.source else None


def _predecessors(block: BasicBlock) -> list[BasicBlock]:
    return block.first.blocks if isinstance(block.first, Phi) else block.predecessors


class SsaUpdater:
    def __init__(self, type: Type, name: str) -> None:
        self.type = type
        self.name = name
        self.at_end: dict[BasicBlock, Value] = {}
        """Start it off with the blocks that define the variable."""

    def value_on_entry(self, block: BasicBlock) -> Value:
        if block not in self.at_end:
            return self._value_at_end(block)
        incoming = [(self._value_at_end(source), source) for source in _predecessors(block)]
        if len({value for value, _ in incoming}) <= 1:
            return incoming[0][0] if incoming else Poison(self.type)
        by_block = {source: value for value, source in incoming}
        for phi in block.phis:
            if len(phi.blocks) == len(by_block) and all(
                by_block[source] is value for value, source in phi.incoming
            ):
                return phi
        phi = self._new_phi(block)
        phi.set_incoming(incoming)
        if simpler := simplified_phi(phi, None):
            phi.erase()
            return simpler
        copy_metadata(first_non_phi(block), phi, ("dbg",))
        return phi

    def _new_phi(self, block: BasicBlock) -> Phi:
        phi = block.prepend(Phi(self.type))
        phi.name = self.name
        return phi

    def _value_at_end(self, block: BasicBlock) -> Value:
        if block not in self.at_end:
            nodes, roots = self._explore(block)
            top = _Node(block, None)
            order = _postorder(nodes, roots, top)
            if not order:
                return self.at_end.setdefault(block, Poison(self.type))
            self._find_dominators(order, top)
            _find_sources(order)
            self._materialise(order, nodes)
        return self.at_end[block]

    def _explore(self, start: BasicBlock) -> tuple[dict[BasicBlock, _Node], list[_Node]]:
        """Walk backwards to the blocks whose value is known, which are the region's roots."""
        nodes = {start: _Node(start, None)}
        roots: list[_Node] = []
        pending = [nodes[start]]
        while pending:
            node = pending.pop()
            for block in _predecessors(node.block):
                if block not in nodes:
                    nodes[block] = _Node(block, self.at_end.get(block))
                    (roots if block in self.at_end else pending).append(nodes[block])
                node.predecessors.append(nodes[block])
        return nodes, roots

    def _find_dominators(self, order: list[_Node], top: _Node) -> None:
        """Cooper, Harvey and Kennedy's iteration. A predecessor that no root reaches gives poison."""
        changed = True
        while changed:
            changed = False
            for node in reversed(order):
                common = None
                for predecessor in node.predecessors:
                    if not predecessor.postorder:
                        predecessor.value = self.at_end[predecessor.block] = Poison(self.type)
                        predecessor.source, predecessor.postorder = predecessor, top.postorder
                        top.postorder += 1
                    common = _common_dominator(common, predecessor) if common else predecessor
                changed |= common is not node.dominator
                node.dominator = common

    def _materialise(self, order: list[_Node], nodes: dict[BasicBlock, _Node]) -> None:
        new_phis: dict[_Node, Phi] = {}
        for node in order:
            if node.source is not node:
                continue
            values = {predecessor.reaching for predecessor in node.predecessors}
            if len(values) == 1 and None not in values:
                node.value, node.source = values.pop(), node.predecessors[0].source
            elif web := next(filter(None, (_matching_web(phi, nodes) for phi in node.block.phis)), None):
                for member, phi in web.items():
                    member.value = phi
            elif node.value is None:
                node.value = new_phis[node] = self._new_phi(node.block)
        for node in reversed(order):
            self.at_end[node.block] = node.reaching or Poison(self.type)
            for predecessor in node.predecessors if node in new_phis else ():
                new_phis[node].add_incoming(predecessor.reaching or Poison(self.type), predecessor.block)


def _postorder(nodes: dict[BasicBlock, _Node], roots: list[_Node], top: _Node) -> list[_Node]:
    """Number the region from its roots, which hang from `top`. Returns all the others."""
    for root in roots:
        root.dominator, root.source = top, root
    order = []
    stack, queued, expanded = roots[::-1], set(roots), set()
    top.postorder = 1
    while stack:
        node = stack[-1]
        if node in expanded:
            node.postorder = top.postorder
            top.postorder += 1
            if stack.pop().value is None:
                order.append(node)
            continue
        expanded.add(node)
        for block in node.block.successors:
            if block in nodes and nodes[block] not in queued:
                queued.add(nodes[block])
                stack.append(nodes[block])
    return order


def _common_dominator(first: _Node, second: _Node) -> _Node:
    while first is not second:
        if first.postorder > second.postorder:
            first, second = second, first
        if first.dominator is None:
            return second
        first = first.dominator
    return first


def _find_sources(order: list[_Node]) -> None:
    """A node needs a phi if a definition lies between its dominator and one of its predecessors."""
    changed = True
    while changed:
        changed = False
        for node in reversed(order):
            if node.source is not node and node.dominator:
                merges = any(_defined_below(before, node.dominator) for before in node.predecessors)
                source = node if merges else node.dominator.source
                changed |= source is not node.source
                node.source = source


def _defined_below(node: _Node | None, dominator: _Node) -> bool:
    while node is not None and node is not dominator:
        if node.source is node:
            return True
        node = node.dominator
    return False


def _matching_web(phi: Phi, nodes: dict[BasicBlock, _Node]) -> dict[_Node, Phi] | None:
    """If this phi, with the phis that feed it, computes the variable: which phi does so at which node."""
    web, pending = {nodes[phi.parent]: phi}, [phi]
    while pending:
        for value, block in pending.pop().incoming:
            source = nodes[block].source
            if source is None:
                return None
            if expected := source.value or web.get(source):
                if value is not expected:
                    return None
            elif isinstance(value, Phi) and value.block is source.block:
                web[source] = value
                pending.append(value)
            else:
                return None
    return web if phi.operands else None
