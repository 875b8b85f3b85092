"""The `spirv` target: the model's pointee types against LLVM's, and then the back end against itself.

Agreeing with LLVM does not make LLVM right, so each module also goes through the whole back end, and `output`
judges the result. Only that run can blame LLVM: it is the one that `llc` makes of the user's file.
The types are compared in runs of their own, so that a fault in a later pass does not hide them.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from difftest.checks.behaviour import EFFORT, effort_for
from difftest.checks.judge import failure, step
from difftest.checks.reading import to_module
from difftest.checks.result import Result, Verdict, gravest
from difftest.checks.spirv.driver import BackEnd, Declined, spirv_triple, triple_for
from difftest.checks.spirv.output import IN_A_CAMPAIGN, beyond_the_target, judge_output
from difftest.checks.spirv.types import NO_POINTERS, Observation, differs_in_pass, judge_types
from difftest.checks.spirv.validity import misuses
from difftest.checks.target import Target
from difftest.ir import parse_module, print_module
from difftest.ir.case import Case
from difftest.ir.choices import Choices
from difftest.ir.errors import InputError, Unsupported
from difftest.ir.skimming import redeclared
from difftest.ir.types import VOID
from difftest.models.spirv import allows_function_pointers, listing
from difftest.oracle import Llvm, LlvmFault, LlvmRefusal
from difftest.semantics import Effort

_NUMBERED = re.compile(r'"[^"]*"|[%@]\d+\b')
_ODD_LANES = re.compile(r"unable to legalize instruction: .*<\d+ x s(?!(?:1|8|16|32|64)>)")
_ODD_LANES_FAULT = "fatal error: unable to legalize a vector of integers of odd width"
"""One fault, whichever instruction meets it."""
_EXTENSIONS = re.compile(r"(?m)^\s*;\s*RUN: llc .*?(--spirv-ext=(?:[+-]SPV_(?:KHR|EXT)_\w+,?)+)(?!\S)")
"""Only Khronos's, since the validator misjudges several of the vendors'."""
_RENAMED_GLOBAL = re.compile(r'@"\d+"')


class Spirv(Target):
    name = "spirv"
    settings: Mapping[str, Sequence[str]] = {"opt-level": ("", "0", "1", "2", "3")}
    model_packages = ("difftest.models.spirv",)
    tools = ("llc",)
    position = 3

    def needs(self, llvm: Llvm) -> str | None:
        return llvm.lacks(self.tools, "spirv64")

    def check(self, case: Case, llvm: Llvm) -> Result:
        normalized = llvm.validated(case.data)
        source = case.data if isinstance(case.data, str) else normalized
        text = redeclared("triple", source, triple_for(source))
        back_end = BackEnd(llvm, int(_level(case)), case.llvm_options)
        results: list[Result] = []
        binary = b""
        with step(results):
            compiled, binary = _compile(back_end, text, normalized, effort_for(case, IN_A_CAMPAIGN))
            results.append(compiled)
        if results[0].verdict in (Verdict.UNSUPPORTED, Verdict.HANG) or not llvm.is_modelled:
            return results[0]
        with step(results):
            results.append(_compare_types(back_end, text, binary))
        if results[-1].signature == NO_POINTERS and "functions run" in results[0].compared:
            results[-1] = replace(results[-1], verdict=Verdict.AGREE, signature=None)
        result = gravest(reversed(results))
        details = [result.detail, *[part.detail for part in reversed(results) if not part.findings]]
        return replace(result, detail="\n".join(filter(None, dict.fromkeys(details))))

    def command(self, case: Case) -> list[str]:
        triple = triple_for(_naming_triple(case))
        return [
            "llc",
            f"-O{_level(case)}",
            f"-mtriple={triple}",
            "-filetype=obj",
            *case.llvm_options,
            "%s",
            "-o",
            "-",
        ]

    def applies(self, case: Case) -> bool:
        return spirv_triple(_naming_triple(case)) is not None

    def inherited(self, parent: Case, choices: Choices) -> Case:
        if isinstance(parent.data, bytes):
            return parent
        text = redeclared("triple", parent.data, triple_for(parent.data))
        return replace(
            parent, data=text, llvm_options=parent.llvm_options or tuple(_EXTENSIONS.findall(text)[:1])
        )

    def vary(self, case: Case, choices: Choices) -> Case:
        return replace(case, settings={**case.settings, EFFORT: "quick"})

    def types(self, case: Case, llvm: Llvm, as_json: bool) -> str:
        module = to_module(case.data)
        if isinstance(case.data, str):
            module.triple = triple_for(case.data)
        sections = listing.list_pointees(
            module, function_pointers=allows_function_pointers(case.llvm_options)
        )
        return listing.as_json(sections) if as_json else listing.as_text(sections)


def _level(case: Case) -> str:
    return case.settings.get("opt-level") or "0"


def _compile(back_end: BackEnd, text: str, normalized: str, effort: Effort) -> tuple[Result, bytes]:
    binary = b""
    try:
        binary = back_end.binary(text)
        result = judge_output(back_end, text, normalized, binary, effort)
    except Declined as declined:
        return beyond_the_target(str(declined)), binary
    except LlvmFault as fault:
        result = failure(fault)
        if _ODD_LANES.search(fault.detail):
            result = replace(result, signature=_ODD_LANES_FAULT, formerly=fault.signature)
    if result.findings and (reason := _misuse(normalized, triple_for(text))):
        return beyond_the_target(reason), binary
    return result, binary


def _misuse(text: str, triple: str) -> str:
    with suppress(InputError, Unsupported):
        return next(misuses(parse_module(redeclared("triple", text, triple))), "")
    return ""


def _compare_types(back_end: BackEnd, text: str, binary: bytes) -> Result:
    """The declarations in the output at hand usually agree with the model, which saves a run of LLVM.

    If not, that proves nothing: the model is given printed text, with other names and orders of uses.
    """
    seen = observe(back_end, text, binary)
    result = judge_types(seen)
    is_doubtful = result.findings or _RENAMED_GLOBAL.search(seen.input)
    if not seen.binary or not is_doubtful or differs_in_pass(result):
        return result
    binary = b""
    with suppress(LlvmFault, Declined):
        binary = back_end.binary_from_deduction(seen.input)
    return judge_types(seen._replace(binary=binary))


def observe(back_end: BackEnd, text: str, binary: bytes = b"") -> Observation:
    """`binary` is what the whole back end made of `text`, if it finished."""
    try:
        prepared, is_prepared = _prepare(back_end, text)
        output = back_end.after_deduction(prepared)
    except (LlvmFault, LlvmRefusal, Declined):
        raise Unsupported("a module on which LLVM's deduction does not finish") from None
    function_pointers = allows_function_pointers(back_end.options)
    return Observation(prepared, function_pointers, output, binary if is_prepared else b"")


def _prepare(back_end: BackEnd, text: str) -> tuple[str, bool]:
    """The text for both sides, and whether the earlier passes have run on it.

    They cannot if a signature holds an aggregate: what they make of that exists only in memory.
    """
    prepared = back_end.before_deduction(text)
    is_prepared = "!spv.cloned_funcs" not in prepared and "!spv.mutated_callsites" not in prepared
    if not is_prepared:
        prepared = back_end.llvm.normalize(text)
    return _name_everything(prepared), is_prepared


def _name_everything(text: str) -> str:
    """The pass renumbers values and structs, so turn each `%5` into a name, `%"5"`."""

    def quoted(found: re.Match[str]) -> str:
        return found[0] if found[0][0] == '"' else f'{found[0][0]}"{found[0][1:]}"'

    if _NUMBERED.sub(quoted, text) == text:
        return text
    module = parse_module(text)
    for function in module.definitions:
        results = [instruction for instruction in function.instructions() if instruction.type is not VOID]
        for number, value in enumerate([*function.arguments, *function.blocks, *results]):
            value.name = value.name or f"unnamed.{number}"
    return _NUMBERED.sub(quoted, print_module(module))


def _naming_triple(case: Case) -> str:
    """Text that says what the case says of its triple."""
    if isinstance(case.data, str):
        return case.data
    with suppress(InputError, Unsupported):
        return redeclared("triple", "", to_module(case.data).triple)
    return ""
