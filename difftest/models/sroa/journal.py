"""`--explain`: an account of each look that SROA takes at an alloca, and of what it decided."""

from collections.abc import Iterable

from difftest.ir.datalayout import DataLayout
from difftest.ir.instructions import Alloca, Instruction
from difftest.ir.module import Function
from difftest.ir.printer import ValuePrinter, format_instruction
from difftest.ir.spelling import spell
from difftest.ir.types import StructType
from difftest.models.sroa.drawing import Bar, draw
from difftest.models.sroa.partition_types import PLAIN, Choice
from difftest.models.sroa.partitions import Partition
from difftest.models.sroa.slices import Slice

LEGEND = "[===] a use that must stay whole   [---] one that can be split   [###] a partition"
_LONGEST_LABEL = 160


class Visit:
    """What the phases report about one alloca. This one listens and forgets."""

    def conclude(self, verdict: str, culprit: Instruction | None = None) -> None:
        pass

    def show_dead(self, users: Iterable[Instruction]) -> None:
        pass

    def show_slices(self, slices: list[Slice]) -> None:
        pass

    def show_partition(self, partition: Partition, choice: Choice, new: Alloca, outcome: str) -> None:
        pass


class _Narration(Visit):
    """Instructions are put into words at once, because SROA is about to change them."""

    def __init__(self, layout: DataLayout, printer: ValuePrinter, alloca: Alloca) -> None:
        self.printer = printer
        self.alloca = alloca
        self.heading = self._describe(alloca)
        type = alloca.allocated_type
        self.size = layout.alloc_size(type)
        self.bars: list[Bar] = []
        self.notes: list[str] = []
        self.fields = []
        if isinstance(type, StructType):
            starts = layout.struct_layout(type).offsets
            for number, (start, field) in enumerate(zip(starts, type.fields, strict=True)):
                self.fields.append(
                    Bar(start, start + layout.store_size(field), ".", f"field {number}: {field}")
                )

    def _describe(self, instruction: Instruction) -> str:
        # The input's values keep the numbers they had there.
        for value in (instruction, *instruction.operands):
            if isinstance(value, Instruction) and value not in self.printer.spellings:
                self.printer.spellings[value] = f"%{spell(value.name or 'new')}"
        text = format_instruction(instruction, self.printer).partition(", !")[0].partition("\n")[0]
        return text if len(text) <= _LONGEST_LABEL else text[:_LONGEST_LABEL] + "..."

    def conclude(self, verdict: str, culprit: Instruction | None = None) -> None:
        self.notes += [f"{verdict}:", f"    {self._describe(culprit)}"] if culprit else [verdict]

    def show_dead(self, users: Iterable[Instruction]) -> None:
        self.notes += [f"removed as unused, empty or out of bounds: {self._describe(user)}" for user in users]

    def show_slices(self, slices: list[Slice]) -> None:
        for piece in slices:
            self.bars.append(
                Bar(piece.begin, piece.end, "-" if piece.splittable else "=", self._describe(piece.user))
            )

    def show_partition(self, partition: Partition, choice: Choice, new: Alloca, outcome: str) -> None:
        old_name = self.printer.value(self.alloca)
        name = self.printer.spellings.setdefault(new, f"{old_name}.sroa.{partition.number}")
        strategy = "" if choice.strategy is PLAIN else f", by {choice.strategy}"
        self.bars.append(Bar(partition.begin, partition.end, "#", f"{name}: {choice.type}"))
        self.notes += [
            f"{name}, bytes [{partition.begin}, {partition.end}), is {choice.type}: {choice.reason}"
        ]
        self.notes += [f"    {outcome}{strategy}"]

    def lines(self) -> list[str]:
        picture = draw(self.size, self.fields + self.bars) if self.bars else []
        return [self.heading, *(f"  {line}" for line in (*picture, *self.notes))]


class Journal:
    """This one keeps nothing."""

    def visit(self, function: Function, alloca: Alloca) -> Visit:
        return Visit()


class WrittenJournal(Journal):
    def __init__(self, layout: DataLayout) -> None:
        self.layout = layout
        self.printer = ValuePrinter()
        self.visits: dict[Function, list[_Narration]] = {}

    def visit(self, function: Function, alloca: Alloca) -> Visit:
        if function not in self.visits:
            self.visits[function] = []
            self.printer.name_locals(function)
        self.visits[function].append(_Narration(self.layout, self.printer, alloca))
        return self.visits[function][-1]

    def text(self) -> str:
        lines = [LEGEND] if self.visits else ["No function has an alloca in its entry block."]
        for function, visits in self.visits.items():
            lines += ["", f"In {self.printer.value(function)}, in the order of SROA's visits:"]
            for visit in visits:
                lines += ["", *visit.lines()]
        return "".join(f"; {line}".rstrip() + "\n" for line in lines)
