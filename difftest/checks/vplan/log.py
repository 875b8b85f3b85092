"""Picks the plans out of what the loop vectorizer prints under `-debug-only=loop-vectorize,vplan`.

The log also shows the code as it is emitted. That is dropped here, so that the model cannot come to see it.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from difftest.ir.errors import Unsupported

_EVENT = re.compile(
    r"^LV: Checking a loop in '(?P<function>.*)' from "
    r"|^LV: (?P<remark>(?:Not vectorizing|Can't vectorize|Loop hints prevent|Vectorization is poss).*)"
    r"|^Executing best plan with VF=(?:vscale x )?(?P<lanes>\d+)"
    r"|^LV: vectorizing VPBB: (?P<block>.*) in BB: (?P<emitted>.*)"
    # A region's closing brace is followed by its successors; the plan's own is not.
    r"|^(?P<plan>VPlan '(?:Initial|Final) .*\n(?:.*\n)*?\}\n(?!Successor|No successors))",
    re.MULTILINE,
)
# The openings of the plan verifier's messages, but for two that LLVM 22 gives of sound plans: that a
# LastActiveLane operand is no prefix mask, and this one, which lacks a line end.
_SEVERAL_LANE_MASKS = "There should be no more than one VPActiveLaneMaskPHIRecipe"
_COMPLAINT = re.compile(
    r"(?m)^(?:Use before def|Incoming def at index|Failed to infer scalar type|Unexpected branch recipe"
    r"|Found (?:(?:non-)?header PHI|phi-like)|Phi-like recipe"
    r"|EVL (?:is used|used|has|VPValue)|Result of VPInstruction|VPIRInstructions |Same IR basic block"
    r"|Block has multiple successors|Multiple instances of the same|Missing \w+ link|Predecessor is not in"
    r"|VPBlockBase has|region \w+ block has|VPlan (?:Top Region|entry block|exiting block|vector loop)).*"
)


@dataclass
class Execution:
    """LLVM's account of turning one final plan into code."""

    lanes: int
    blocks: list[tuple[str, str]] = field(default_factory=list)
    """In order: a block of the plan, and the basic block that its code went into."""


@dataclass
class LoopLog:
    function: str
    plans: list[str] = field(default_factory=list)
    executions: list[Execution] = field(default_factory=list)
    """One for each final plan: none if the loop was left alone, two if its remainder was vectorised too."""
    remarks: list[str] = field(default_factory=list)
    """Why it was left alone."""


def plan_verifier_complaint(log: str) -> str | None:
    """Under `-vplan-verify-each` LLVM 22 reports a broken plan and then carries on as if all were well."""
    found = _COMPLAINT.search(log.replace(_SEVERAL_LANE_MASKS, ""))
    return found[0] if found else None


def read_log(log: str) -> list[LoopLog]:
    loops: list[LoopLog] = []
    for event in _EVENT.finditer(log.replace(_SEVERAL_LANE_MASKS, "")):
        if event["function"] is not None:
            loops.append(LoopLog(event["function"]))
        elif event["remark"]:
            for loop in loops[-1:]:  # a remark on a whole function may come before any loop
                loop.remarks.append(event["remark"])
        elif not loops or (event["block"] is not None and not loops[-1].executions):
            raise Unsupported("a log of the vectorizer that is out of order")
        elif event["plan"]:
            loops[-1].plans.append(event["plan"])
        elif event["lanes"]:
            loops[-1].executions.append(Execution(int(event["lanes"])))
        else:
            loops[-1].executions[-1].blocks.append((event["block"], event["emitted"]))
    return loops
