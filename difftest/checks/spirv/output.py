"""What the back end emits must be well typed, do what its input does, and pass `spirv-val`.

The validator is optional. It can add a finding, and never changes one that is made without it.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import dropwhile
from typing import Final

from difftest.checks.judge import failure, step
from difftest.checks.result import Blame, Lit, Naming, Result, Verdict, gravest
from difftest.checks.spirv import validator
from difftest.checks.spirv.causes import cause, lone_operation
from difftest.checks.spirv.driver import BackEnd, Declined
from difftest.checks.spirv.format import judge_functions, wrong_initialisers
from difftest.checks.spirv.lifting.grammar import OPENCL_STD
from difftest.checks.spirv.lifting.guarantees import announced
from difftest.checks.spirv.lifting.pairing import MISSING, Pairing, pair
from difftest.checks.spirv.lifting.reader import Binary, Malformed, read
from difftest.checks.spirv.lifting.rules import Rule, Violation, violations
from difftest.checks.spirv.lifting.symbols import INVALID
from difftest.ir import InputError, parse_module
from difftest.ir.errors import Unsupported
from difftest.ir.spelling import spell
from difftest.oracle import LlvmFault, LlvmInvalidOutput
from difftest.semantics import Effort, Judgement

IN_A_CAMPAIGN: Final = Effort(least=4, tries=12, steps=500)
_WRONG_CODE: Final = "behaviour changed"
_INSTRUCTION: Final = "^[^;]*Op[^;]*"
"""Without its comment, which only some builds print. For Python and for `grep`."""
_RULES: Final = {
    Rule.TYPES_MATCH: ("", "wrong type in {family}"),
    Rule.INITIALISER_MATCHES: (": the initialiser has another type", "wrong type in {family}"),
    Rule.LOGICAL_POINTER: (": not a logical pointer", "{family} Pointer ID is not a logical pointer"),
    Rule.CALLEE_IS_FUNCTION: (": the callee is no function", "OpFunctionCall Function ID is not a function"),
    Rule.ELEMENT_IS_INTEGER: (": the element is no integer", "Element must be an integer"),
    Rule.WHOLE_OBJECT_PASSED: (
        ": an argument is not a variable",
        "Pointer operand ID must be a memory object declaration",
    ),
    Rule.MEMBER_EXISTS: (
        ": no such member",
        "Index ID is out of bounds: OpAccessChain cannot find index N into the structure ID",
    ),
    Rule.MEMBER_IS_CONSTANT: (
        ": a struct's index is no constant",
        "The <id> passed to OpAccessChain to index ID into a structure must be an OpConstant",
    ),
}
"""What each adds to a signature, and the signature that `spirv-val`'s complaint has."""
_MALFORMATIONS: Final = {
    "too few operands": "End of input reached while decoding {name} starting at word N: "
    "expected more operands after N words",
    "too many operands": "Invalid instruction {name} starting at word N: "
    "expected no more operands after N words, but stated word count is N",
}


def beyond_the_target(reason: str) -> Result:
    detail = f"The target cannot express this module: {reason}"
    return Result(Verdict.AGREE, detail=detail, stats={"beyond the target": 1})


def judge_output(
    back_end: BackEnd, text: str, normalized: str, data: bytes, effort: Effort = IN_A_CAMPAIGN
) -> Result:
    """`normalized` is the same module as LLVM prints it, and `data` what the back end made of it."""
    by_validator = Lit(more=("|", validator.NAME, *validator.arguments(text), "-"))
    try:
        binary = read(data)
        broken = list(violations(binary))
    except InputError as error:
        return replace(_malformed(error), lit=by_validator)
    ill_typed = [replace(_ill_typed(each), lit=by_validator, stats={}) for each in broken]
    results = ill_typed[:1]  # The rest often follow from it.
    with step(results):
        results.append(_refereed(back_end, text, normalized, binary, broken, effort))
    validated = _validated(back_end, data, text)
    if validated.findings:
        validated = replace(validated, needs=validator.NAME, lit=by_validator)
    is_repeat = (validated.signature or "").startswith(tuple(each.formerly for each in ill_typed))
    results += [] if is_repeat else [validated]
    result = gravest(results)
    details = [result.detail, *[each.detail for each in results if not each.findings]]
    return replace(result, detail="\n".join(filter(None, dict.fromkeys(details))))


def _invalid(signature: str, detail: str, complaint: str = "") -> Result:
    return Result(
        Verdict.INVALID_OUTPUT,
        Blame.LLVM,
        signature,
        detail,
        stats=_declined(INVALID),
        naming=Naming.CAUSE,
        formerly=complaint and f"{validator.NAME}: {complaint}",
    )


def _malformed(error: InputError) -> Result:
    if not isinstance(error, Malformed):
        return _invalid("the output is not a SPIR-V module", str(error))
    name = f"Op{error.op.name}"
    complaint = _MALFORMATIONS.get(error.reason, "").format(name=re.sub(r"\w+Chain", "OpAccessChain", name))
    reason = re.sub(r"\d+", "N", error.reason)
    return _invalid(f"malformed {validator.family(name)}: {reason}", str(error), complaint)


def _ill_typed(violation: Violation) -> Result:
    op, (more, complaint) = violation.op, _RULES[violation.rule]
    family = validator.family(f"Op{op.name}")
    more = f": {OPENCL_STD[op.operands[1]]}" if op.name == "ExtInst" else more
    return _invalid(f"ill-typed {family}{more}", str(violation), complaint.format(family=family))


def _validated(back_end: BackEnd, data: bytes, text: str) -> Result:
    path = validator.find()
    if not path:
        detail = "Only the pointer types of the SPIR-V were validated: spirv-val is not on PATH."
        return Result(Verdict.AGREE, detail=detail, stats={"not validated (no spirv-val on PATH)": 1})
    try:
        if validator.validate(back_end.llvm, path, data, text):
            return Result(Verdict.AGREE, stats={"passed spirv-val": 1}, compared={"modules validated": 1})
    except LlvmInvalidOutput as fault:
        return failure(fault)
    except Declined as declined:
        return beyond_the_target(str(declined))
    detail = "Only the pointer types of the SPIR-V were validated: spirv-val crashed or did not finish."
    return Result(Verdict.AGREE, detail=detail, stats={"not validated (spirv-val failed)": 1})


def _refereed(
    back_end: BackEnd, text: str, normalized: str, binary: Binary, broken: list[Violation], effort: Effort
) -> Result:
    try:
        source = parse_module(normalized)
        exported = {function.name for function in source.definitions if not function.linkage}
        pairing = pair(source, binary, broken)
    except Unsupported as declined:
        return _not_run(str(declined))
    except InputError as error:
        return _not_run("it cannot be lifted", str(error))
    if lost := [name for name, why in pairing.declined.items() if why == MISSING and name in exported]:
        detail = f"The input defines @{lost[0]}, and LLVM's output does not."
        lit = Lit(more=("-filetype=asm",), right=(f'"{lost[0]}"',))
        return replace(_invalid("a function is missing from the output", detail), lit=lit)
    initialisers = wrong_initialisers(pairing)
    # A wrong initialiser would be blamed again in each function that reads it.
    judgements = initialisers or judge_functions(pairing, effort)
    judged = [each for each in judgements if each.inputs and not each.reason]
    if not judged:
        reason = (
            judgements[0].reason or "the source has undefined behaviour"
            if judgements
            else "it has no function"
        )
        return _not_run(reason.partition(":")[0], reason)
    stats = {
        "outputs judged": 1,
        "outputs declined": 0,
        "functions judged": len(judged),
        "functions declined": len(judgements) - len(judged),
    }
    wrong = [each for each in judged if each.counterexample]
    if findings := list(
        _named(wrong, pairing, bool(initialisers)) if wrong else _lost_guarantees(pairing, effort)
    ):
        lit = _wrong_assembly(back_end, text)
        return replace(gravest(replace(each, lit=lit) for each in findings), stats=stats)
    return Result(Verdict.AGREE, stats=stats, compared={"functions run": len(judged)})


def _named(wrong: list[Judgement], pairing: Pairing, in_initialiser: bool) -> Iterator[Result]:
    """A finding for each operation that is wrong by itself, and one for all the rest."""
    operations = {f"@{spell(source.name)}": lone_operation(source) for source, _ in pairing.pairs}
    for judgement in wrong:
        if operation := operations.get(judgement.source):
            result = _miscompile(judgement, None)
            yield replace(result, signature=f"{_WRONG_CODE}: value, in {operation}", naming=Naming.TRIGGER)
    if rest := [each for each in wrong if not operations.get(each.source)]:
        yield _miscompile(rest[0], cause(pairing, in_initialiser))


def _lost_guarantees(pairing: Pairing, effort: Effort) -> Iterator[Result]:
    """For a pairing that shows no other difference."""
    for kind, blocks in list(pairing.needed.items()):
        if pairs := pairing.lacking(kind):
            with announced(kind, blocks, pairing.source):
                judgements = judge_functions(replace(pairing, pairs=pairs), effort._replace(proof=0))
            if wrong := next((each for each in judgements if each.counterexample), None):
                result = _miscompile(wrong, f"no {kind} is left")
                said = f"The output has no {kind}, and these arguments reach one, shown as a call."
                yield replace(result, detail=f"{said}\n{result.detail}")


def _declined(kind: str) -> dict[str, int]:
    return {"outputs judged": 0, "outputs declined": 1, f"output not run: {kind}": 1}


def _not_run(kind: str, reason: str = "") -> Result:
    stats = _declined(re.sub(r"\d{3,}", "N", kind))
    return Result(Verdict.AGREE, detail=f"The SPIR-V was not run: {reason or kind}.", stats=stats)


def _miscompile(judgement: Judgement, name: str | None) -> Result:
    example = judgement.counterexample
    assert example
    return Result(
        Verdict.MISCOMPILE,
        Blame.LLVM,
        name or f"{_WRONG_CODE}: {example.symptom}",
        example.describe("the input", "LLVM's output"),
        naming=Naming.CAUSE if name else Naming.SYMPTOM,
        function=judgement.source,
        family=_WRONG_CODE,
    )


def _wrong_assembly(back_end: BackEnd, text: str) -> Lit:
    with suppress(LlvmFault, Declined):
        lines = back_end.assembly(text).splitlines()
        instructions = (found[0].strip() for line in lines if (found := re.match(_INSTRUCTION, line)))
        wrong = tuple(dropwhile(lambda line: "OpType" not in line, instructions))
        return Lit(more=("-filetype=asm", "|", "grep", "-o", _INSTRUCTION), wrong=wrong)
    return Lit()
