"""Every attribute, kind of metadata and operand bundle, and what the referee does about it.

Each is *enforced*, or is *harmless* for the reason given, or else is *declined*: the referee then trusts no
difference from a source that has it, and does not pass a target that gains it. A name that is not listed here
is declined. An intrinsic is carried out (see `intrinsics`) or is listed here, or is taken for an unknown
function (see `foreign`).
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final

from difftest.ir.attributes import AttributeList
from difftest.ir.calls import CallBase
from difftest.ir.module import Function
from difftest.semantics.concrete.loops import loop_properties

LOOSE_MATHS: Final = (
    '"unsafe-fp-math"',
    '"no-nans-fp-math"',
    '"no-infs-fp-math"',
    '"no-signed-zeros-fp-math"',
    '"approx-func-fp-math"',
)

ENFORCED: Final = {
    "constraints": """align dereferenceable dereferenceable_or_null nofpclass nonnull noundef range
        !align !dereferenceable !dereferenceable_or_null !nofpclass !nonnull !noundef !range""",
    "guard": """argmemonly inaccessiblememonly inaccessiblemem_or_argmemonly memory noalias readnone readonly
        writeonly !alias.scope !invariant.group !invariant.load !noalias !tbaa !tbaa.struct""",
    "calls": """byval captures dead_on_return dead_on_unwind initializes mustprogress nocapture norecurse
        noreturn nounwind returned vscale_range willreturn "no-capture-maybe-returned" !callees""",
    "callees": "nofree nosync",
    "heap": "allocalign allockind allocptr",
    "plans": f'nobuiltin denormal_fpenv "denormal-fp-math" "denormal-fp-math-f32" {" ".join(LOOSE_MATHS)}',
    "pointers": "null_pointer_is_valid",
    "variants": '"vector-function-abi-variant"',
    "world": "byref sret writable",
}
"""By the module that does it."""

HARMLESS: Final = {
    "it says how a value is passed or code is laid out, not what either means": """
        alignstack elementtype fn_ret_thunk_extern hybrid_patchable immarg inreg jumptable nest nocf_check
        noext noimplicitfloat nonlazybind noredzone signext swiftasync swiftself uwtable zeroext "target-cpu"
        "target-features" "tune-cpu" "frame-pointer" "min-legal-vector-width" "prefer-vector-width"
        "use-soft-float" "stackrealign" "probe-stack" "stack-probe-size" "no-frame-pointer-elim"
        "no-frame-pointer-elim-non-leaf" "no-realign-stack" "no-jump-tables" "disable-tail-calls" "target-abi"
        "less-precise-fpmad" "correctly-rounded-divide-sqrt-fp-math" "relocation-model" "trap-func-name"
        "aarch64_pstate_sm_enabled" "aarch64_pstate_sm_compatible" "aarch64_pstate_sm_body"
        "amdgpu-flat-work-group-size" "amdgpu-waves-per-eu" "uniform-work-group-size"
        !kcfi_type !make.implicit !nontemporal !pcsections !srcloc bundle:funclet bundle:kcfi""",
    "it steers optimisation and promises nothing": """
        alwaysinline builtin cold hot inlinehint minsize noduplicate noinline nomerge optdebug optforfuzzing
        optnone optsize "alloc-family" "no-builtins" "function-inline-cost" "function-inline-threshold"
        "call-inline-cost" "call-threshold-bonus" "inline-remark" "use-sample-profile"
        !irr_loop !prof !unpredictable !llvm.loop !llvm.access.group !memprof !callsite !inline_history
        !loop_constrainer.loop.clone !sandboxvec !loop_unswitch !amdgpu.uniform !structurizecfg.uniform""",
    "it is for instrumentation or debugging, which the referee does not judge": """
        disable_sanitizer_instrumentation noprofile nosanitize_bounds nosanitize_coverage safestack
        sanitize_address sanitize_alloc_token sanitize_hwaddress sanitize_memory sanitize_memtag
        sanitize_numerical_stability sanitize_realtime sanitize_realtime_blocking sanitize_thread
        sanitize_type shadowcallstack skipprofile speculative_load_hardening ssp sspreq sspstrong
        "stack-protector-buffer-size" "ssp-buffers-size"
        !DIAssignID !annotation !dbg !heapallocsite !nosanitize""",
    "only one thread runs": "convergent nodivergencesource !mmra bundle:convergencectrl",
    "unknown callees never call back or return twice": "nocallback returns_twice",
    "floating-point exceptions are not observed": '"no-trapping-math" strictfp',
}

DECLINED: Final = """
    allocsize coro_elide_safe coro_only_destroy_when_complete inalloca naked nocreateundeforpoison
    preallocated presplitcoroutine speculatable swifterror !callback !fpmath
    !noalias.addrspace !llvm.mem.parallel_loop_access
    llvm.loop.parallel_accesses bundle:deopt bundle:gc-live bundle:gc-transition bundle:ptrauth"""

IDENTITIES: Final = (
    *("expect", "expect.with.probability", "ssa.copy", "annotation", "ptr.annotation", "arithmetic.fence"),
    *("threadlocal.address", "start.loop.iterations"),
)
"""Intrinsics that give back their first argument, and otherwise only speak to the optimiser."""
INERT: Final = (
    *(
        "dbg.declare",
        "dbg.value",
        "dbg.assign",
        "dbg.label",
        "donothing",
        "fake.use",
        "prefetch",
    ),
    *("pseudoprobe", "var.annotation", "codeview.annotation"),
    *("convergence.entry", "convergence.anchor", "convergence.loop"),
)
"""Intrinsics that do nothing that a program can see."""

ACCOUNTED_FOR: Final = frozenset(" ".join([*ENFORCED.values(), *HARMLESS.values()]).split())
_KEPT_BY_UNKNOWN_CALLEES: Final = frozenset(("speculatable", "nocreateundeforpoison"))


def declined_in(function: Function) -> Iterator[str]:
    """Those of a definition, of its instructions, and of the declarations that it calls."""
    yield from _declined(function.attributes)
    for instruction in function.instructions():
        if instruction.metadata:
            yield from (f"!{kind}" for kind in instruction.metadata if f"!{kind}" not in ACCOUNTED_FOR)
            yield from loop_properties(instruction) & {"llvm.loop.parallel_accesses"}
        if isinstance(instruction, CallBase) and not instruction.calls_intrinsic("llvm"):
            callee = instruction.called_function
            names = [*_declined(instruction.attributes), *(_declined(callee.attributes) if callee else ())]
            names += [f"!{kind}" for kind, _ in (callee.metadata if callee else ()) if kind == "callback"]
            is_allocator = callee and (
                "allockind" in callee.attributes.function
                or callee.name.startswith(("_Zn", "malloc", "calloc", "realloc"))
            )
            yield from (
                name
                for name in names
                if name not in _KEPT_BY_UNKNOWN_CALLEES and not (is_allocator and name == "allocsize")
            )
            yield from (
                name for tag, _ in instruction.bundle_sizes if (name := f"bundle:{tag}") not in ACCOUNTED_FOR
            )


def _declined(attributes: AttributeList) -> Iterator[str]:
    for each in (attributes.function, attributes.result, *attributes.parameters.values()):
        for name, value in each.items():
            if name not in ACCOUNTED_FOR and value != "false" and not name.startswith('"no-builtin-'):
                yield name
