"""Function bodies: statements in structured control flow, with pointers merged by phis."""

from collections.abc import Callable
from typing import Any, TypeAlias

from difftest.ir.types import I1, I32, VOID, PointerType
from generators.common.deck import dealt
from generators.spirv import statements
from generators.spirv.builtins import BUILTINS
from generators.spirv.program import Operand
from generators.spirv.writer import Writer

MAX_DEPTH = 2
SHADER_ENTRY = 'define void @main() "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute"'

Menu: TypeAlias = list[tuple[int, str, Callable[[Any], object]]]
"""For each statement: its weight, the feature that it needs, and what writes it, given a writer."""
STATEMENTS: Menu = [
    (6, "", statements.load),
    (6, "", statements.store),
    (4, "", statements.index),
    (5, "", statements.call),
    (1, "", statements.allocate),
    (2, "pointers to pointers", statements.load_pointer),
    (1, "pointers to pointers", statements.store_pointer),
    (3, "byte offsets", statements.offset),
    (4, "selects", statements.select),
    (3, "comparisons", statements.compare),
    (3, "generic pointers", statements.change_space),
    (3, "bitcasts", statements.bitcast),
    (2, "integer casts", statements.through_integer),
    (3, "freezes", statements.freeze),
    (2, "odd indices", statements.index_oddly),
    (2, "pointer masks", statements.mask),
    (4, "atomics", statements.atomic),
    (1, "atomics", statements.atomic_access),
    (3, "aggregate values", statements.take_member),
    (3, "aggregate values", statements.put_member),
    (2, "pointer vectors", statements.take_member),
    (2, "pointer vectors", statements.put_member),
    *[(1, "builtins", call) for call in BUILTINS],
    (2, "memory intrinsics", statements.memory_intrinsic),
    (1, "memory intrinsics", statements.short_lived),
    (3, "buffers", statements.buffer_element),
]
_FORWARDING = (
    *(statements.call, statements.select, statements.compare, statements.change_space, statements.freeze),
    *(statements.load_pointer, statements.store_pointer),
)
"""These pass a pointer on and say nothing of its pointee, which then has to be guessed and revised."""


def function_text(writer: Writer, menu: Menu) -> str:
    program, signature = writer.program, writer.signature
    header = f"define {'internal ' * program.logical}{signature.header}"
    if signature.is_entry and program.logical:
        header = SHADER_ENTRY
        writer.emit(f"%n = load i32, {statements.bind_buffer(writer, I32, 0, Operand(I32, '0'))}")
    writer.begin()
    body = _Body(writer, menu)
    if not signature.is_entry and program.has("recursion"):
        body.stop_recursion()
    body.region(program.choices.between(1, 9) + 2 * program.environment.is_crowded, depth=0)
    _return(writer)
    if program.has("shuffled blocks"):
        writer.shuffle_blocks(program.choices)
    return writer.definition(header)


def _return(writer: Writer) -> None:
    writer.finish()
    result = writer.signature.result
    writer.emit("ret void" if result.type is VOID else f"ret {writer.value(result.type, result.pointee)}")


class _Body:
    def __init__(self, writer: Writer, menu: Menu) -> None:
        self.writer = writer
        self.choices = writer.choices
        self.menu = [(weight, write) for weight, feature, write in menu if not feature or writer.has(feature)]
        self.branching = 0.2
        if writer.has("forwarding functions") and self.choices.chance(0.5):
            self.menu = [(weight, write) for weight, write in self.menu if write in _FORWARDING]
            self.branching = 0.3
        self.deck = dealt(self.choices, [write for _, write in self.menu])

    def region(self, length: int, depth: int) -> None:
        for _ in range(length):
            if depth < MAX_DEPTH and self.choices.chance(self.branching / (depth + 1)):
                self.choices.weighted([(3, self.branch), (2, self.loop), (1, self.early_return)])(depth + 1)
            elif self.writer.program.environment.is_crowded and self.choices.chance(0.6):
                next(self.deck)(self.writer)
            else:
                self.choices.weighted(self.menu)(self.writer)

    def merged_values(self) -> list[Operand]:
        """Examples of the values that a join will merge. A shader's pointers cannot be."""
        writer = self.writer
        if writer.program.logical:
            return []
        examples = [writer.address() for _ in range(self.choices.between(1, 2))]
        if writer.has("aggregate merges") and (whole := writer.find(lambda value: value.type.is_aggregate)):
            examples.append(whole)
        return examples

    def branch(self, depth: int) -> None:
        writer, examples = self.writer, self.merged_values()
        count = self.choices.between(3, 5) if writer.has("switches") and self.choices.chance(0.6) else 2
        labels, join = [writer.fresh("arm") for _ in range(count)], writer.fresh("join")
        if count == 2:
            writer.emit(f"br {writer.condition()}, label %{labels[0]}, label %{labels[1]}")
        else:
            writer.switch(I32, writer.number.name, labels[0], labels[1:])
        arms = [self.arm(label, join, examples, depth) for label in labels]
        writer.start(join)
        for example, incoming in zip(examples, zip(*arms, strict=True), strict=True):
            writer.define(example.type, f"phi {example.type} {', '.join(incoming)}", example.pointee)

    def arm(self, label: str, join: str, examples: list[Operand], depth: int) -> list[str]:
        writer, outside = self.writer, len(self.writer.scope)
        writer.start(label)
        self.region(self.choices.below(3), depth)
        incoming = self.incoming(examples)
        writer.emit(f"br label %{join}")
        del writer.scope[outside:]
        return incoming

    def incoming(self, examples: list[Operand]) -> list[str]:
        return [self.writer.incoming(self.writer.value(it.type, it.pointee).name) for it in examples]

    def loop(self, depth: int) -> None:
        """The values on the back edge may be the loop's own phis, or be made from them."""
        writer, examples = self.writer, self.merged_values()
        initial = self.incoming(examples)
        header, exit = writer.fresh("loop"), writer.fresh("exit")
        before, done = writer.block.label, writer.fresh("%done")
        writer.jump_to(header)
        top = writer.block
        phis = [
            example._replace(name=writer.fresh("%p" if isinstance(example.type, PointerType) else "%v"))
            for example in examples
        ]
        writer.scope += phis
        self.region(self.choices.between(1, 4), depth)
        carried = self.incoming(examples)
        following = writer.assign("i", f"add i32 {done}, 1")
        again = writer.assign("v", f"icmp ult i32 {done}, {writer.below(3).name}")
        writer.emit(f"br i1 {again}, label %{header}, label %{exit}")
        writer.close_loop(top, before, [(I32, done, "0", following)])
        top.lines[:0] = [
            f"{phi.name} = phi {phi.type} {', '.join(self.choices.shuffled(edges))}"
            for phi, *edges in zip(phis, initial, carried, strict=True)
        ]
        writer.start(exit)

    def stop_recursion(self) -> None:
        self.early_return(MAX_DEPTH, Operand(I1, self.writer.assign("v", f"icmp eq {self.writer.number}, 0")))

    def early_return(self, depth: int, at_once_if: Operand | None = None) -> None:
        writer = self.writer
        leave, stay = writer.fresh("leave"), writer.fresh("stay")
        writer.emit(f"br {at_once_if or writer.condition()}, label %{leave}, label %{stay}")
        outside = len(writer.scope)
        writer.start(leave)
        self.region(0 if at_once_if else self.choices.below(2), depth)
        _return(writer)
        del writer.scope[outside:]
        writer.start(stay)
