"""Running a case's pipeline, and telling a pipeline that a build does not take from a fault."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import replace

from difftest.checks.opt import pipelines
from difftest.ir.case import Case
from difftest.ir.errors import DifftestError, Unsupported
from difftest.oracle import Llvm, LlvmFault
from difftest.oracle.llvm import Optimised
from difftest.oracle.options import is_harmless

PASSES = "passes"
RUN_LINE_OPTIONS = "run-line-options"
"""A setting: the options of a test's RUN line. Those count that are harmless and that the build has."""
PLUGIN = "-load-pass-plugin="

_BAD_PIPELINE = re.compile(
    r"unknown (\w+ )?pass|unknown pipeline|invalid .*(pipeline|parameter|pass|optimization level)"
    r"|requires (MemorySSA|TargetMachine)|Failed to load passes|Could not load library"
    r"|[Pp]lugin entry point|Wrong API|anonymous function when writing summary|`F.hasName\(\)'"
)


class BadPipeline(Unsupported):
    def __init__(self, complaint: str) -> None:
        super().__init__("a pipeline that this build does not take")
        self.complaint = complaint


def pipeline_of(case: Case) -> str:
    return case.settings.get(PASSES, "default<O2>")


def with_pipeline(case: Case, pipeline: str) -> Case:
    return replace(case, settings={**case.settings, PASSES: pipeline})


def settled(case: Case, llvm: Llvm) -> Case:
    """With the pipeline and the options just as this build is given them."""
    settings = {**case.settings, PASSES: pipelines.spelt_for(llvm.major, pipeline_of(case))}
    given = {option.partition("=")[0] for option in case.llvm_options}
    offered = (it for it in settings.pop(RUN_LINE_OPTIONS, "").split() if it.partition("=")[0] not in given)
    taken = [option for option in offered if llvm.has_option(option) and is_harmless(option, llvm)]
    return replace(case, settings=settings, llvm_options=(*taken, *case.llvm_options))


def optimise(case: Case, llvm: Llvm, *options: str) -> Optimised:
    if llvm is llvm.reference and any(option.startswith(PLUGIN) for option in case.llvm_options):
        raise BadPipeline("the embedded LLVM cannot load a plug-in; give --llvm DIR")
    pipeline = pipelines.spelt_for(llvm.major, pipeline_of(case))
    try:
        return llvm.optimise(case.data, pipeline, [*case.llvm_options, *options])
    except (LlvmFault, DifftestError, Unsupported) as error:
        said = error.detail if isinstance(error, LlvmFault) else str(error)
        if line := next(filter(_BAD_PIPELINE.search, said.splitlines()[:3]), None):
            raise BadPipeline(
                line.rpartition("opt: ")[2].removeprefix(f"the pipeline '{pipeline}': ")
            ) from None
        raise


def is_never_run(case: Case, llvm: Llvm) -> bool:
    """Whether the pipeline wants a file or an option: then LLVM 22 fails on an empty module too."""

    def fails(build: Llvm) -> bool:
        try:
            with suppress(DifftestError):
                optimise(replace(case, data=""), build)
        except LlvmFault:
            return True
        return False

    return fails(llvm.reference) and fails(llvm)
