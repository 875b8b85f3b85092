"""The text of pipelines: the passes in one, and how each version of LLVM spells them."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator

_PASS = re.compile(r"([\w.:-]+)(<(?:[^<>]|<[^<>]*>)*>)?(\(?)|(\))")
_WHOLE_PIPELINES = ("default", "lto", "thinlto", "lto-pre-link", "thinlto-pre-link", "fatlto-pre-link")
_NO_TRANSFORMATIONS = ("require", "invalidate", "verify", "print")
_INSTCOMBINE = re.compile(r"(?<![\w-])instcombine(?![\w-])(?:<([^<>]*)>)?")
_FIRST_MAJOR_TO_VERIFY_FIXPOINTS = 18
_RUN_LINE = re.compile(r"(?m)^;\s*RUN:((?:.*\\\r?\n;\s*RUN:)*.*)")
_OF_THE_TEST = re.compile(
    r"--?(S|o|O.|passes|p|disable-output|stats|pass-remarks.*|mtriple|mattr|mcpu)(=|$)"
    r"|[^=]*(debug|dump|print|verify)"
)
_RISKY = re.compile(
    r"\b(dot-|view-|insert-gcov|pgo-instr-use|memprof-use|sample-profile|extract-blocks)[\w-]*"
)
# These add checks or counters, call a runtime by its own rules, or rely on what the whole program is like.
_NO_REFINEMENTS = re.compile(
    r"(hwa|[amtn]|df|rt|ty)san|san(cov|md)|memprof|bounds-checking|kcfi|cfguard|safe-stack|stack-protector"
    r"|instrprof|pgo-instr-gen|ctx-instr|ee-instrument|pseudo-probe|alloc-token|cross-dso-cfi|lowertypetests"
    r"|simplify-type-tests|wholeprogramdevirt|coro-|openmp-opt|objc-arc|hipstdpar|place-safepoints"
    r"|rewrite-statepoints|strip-gc|shadow-stack|lower-(atomic|invoke|ifunc|emutls|global-dtors)"
    r"|atomic-expand|expand-variadics|forceattrs|metarenamer|extract-blocks"
)
_FOR_A_RUNTIME = re.compile(r'presplitcoroutine|@llvm\.coro\.|!"openmp"')

# Before LLVM 21 its log gave a pass's class. These are the classes whose names do not say the pass's.
_CLASSES = {
    "AggressiveInstCombine": "aggressive-instcombine",
    "ArgumentPromotion": "argpromotion",
    "CallSiteSplitting": "callsite-splitting",
    "CorrelatedValuePropagation": "correlated-propagation",
    "DeadArgumentElimination": "deadargelim",
    "IndVarSimplify": "indvars",
    "InferFunctionAttrs": "inferattrs",
    "Inliner": "inline",
    "LoopFullUnroll": "loop-unroll-full",
    "LoopIdiomRecognize": "loop-idiom",
    "LoopInstSimplify": "loop-instsimplify",
    "LoopLoadElimination": "loop-load-elim",
    "LoopSimplifyCFG": "loop-simplifycfg",
    "LoopStrengthReduce": "loop-reduce",
    "MergedLoadStoreMotion": "mldst-motion",
    "PostOrderFunctionAttrs": "function-attrs",
    "Promote": "mem2reg",
    "ReversePostOrderFunctionAttrs": "rpo-function-attrs",
    **{name: name.lower() for name in ("Float2Int", "GlobalOpt", "InstCombine", "InstSimplify", "MemCpyOpt")},
    **{name: name.lower() for name in ("NewGVN", "SimplifyCFG", "TailCallElim")},
}
# The default pipelines run these with other parameters than they have alone.
_AS_IN_PIPELINES = {
    "simplifycfg": (
        "simplifycfg<switch-range-to-icmp>",
        "simplifycfg<switch-range-to-icmp;hoist-common-insts;sink-common-insts>",
        "simplifycfg<forward-switch-cond;switch-range-to-icmp;switch-to-lookup;no-keep-loops;"
        "hoist-common-insts;sink-common-insts>",
    ),
    "early-cse": ("early-cse<memssa>",),
    "sroa": ("sroa<preserve-cfg>",),
    "licm": ("loop-mssa(licm<no-allowspeculation>)",),
    "simple-loop-unswitch": ("loop-mssa(simple-loop-unswitch<nontrivial>)",),
    "loop-unroll": ("loop-unroll<O3>",),
}


def passes_in(pipeline: str) -> list[str]:
    """Each as a pipeline of its own."""
    passes: list[str] = []
    around: list[str] = []
    for name, parameters, opens, closes in _PASS.findall(pipeline):
        if opens:
            around.append(name)
        elif closes:
            del around[-1:]
        elif name not in _NO_TRANSFORMATIONS:
            passes.append(f"loop-mssa({name}{parameters})" if "loop-mssa" in around else name + parameters)
    return passes


def name_of(pipeline: str) -> str:
    """A lone pass without its parameters. Any other pipeline is its own name."""
    passes = passes_in(pipeline)
    name = re.sub(r"^loop-mssa\(|[<)].*", "", passes[0]) if len(passes) == 1 else ""
    return name if name and name not in _WHOLE_PIPELINES else pipeline


def is_one_pass(pipeline: str) -> bool:
    return re.fullmatch(r"[\w.:-]+", name_of(pipeline)) is not None


def risky_pass(pipeline: str) -> str | None:
    """One that uses files or starts a viewer, which a stranger's file must not ask for."""
    found = _RISKY.search(pipeline)
    return found[0] if found else None


def may_hide_functions(pipeline: str) -> bool:
    return any(re.match(r"internalize|(thin)?lto|strip", it) for it in passes_in(pipeline))


def changes_behaviour(pipeline: str, text: str) -> bool:
    """Whether it is meant to, on this module. Only a crash or invalid output is then a fault."""
    return any(
        _NO_REFINEMENTS.match(it) or (it.startswith(_WHOLE_PIPELINES) and _FOR_A_RUNTIME.search(text))
        for it in passes_in(pipeline)
    )


def spelt_for(major: int, pipeline: str) -> str:
    """Alone, instcombine aborts if a second run would find more to do. That is a check for its own tests."""

    def respell(found: re.Match[str]) -> str:
        given = [each for each in (found[1] or "").split(";") if each and each != "no-verify-fixpoint"]
        if major >= _FIRST_MAJOR_TO_VERIFY_FIXPOINTS and "verify-fixpoint" not in given:
            given.append("no-verify-fixpoint")
        return f"instcombine<{';'.join(given)}>" if given else "instcombine"

    return _INSTCOMBINE.sub(respell, pipeline)


def candidates(logged: str, pipeline: str) -> list[str]:
    """Pipelines of one pass that may do what the pass that LLVM logged did in `pipeline`, likeliest first."""
    stem = logged.rpartition("::")[2].removesuffix("Pass")
    name = _CLASSES.get(stem) or re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "-", stem).lower()
    given = [each for each in passes_in(pipeline) if is_one_pass(each)]
    named = [each for each in given if name_of(each) == name]
    return list(dict.fromkeys([*named, name, *_AS_IN_PIPELINES.get(name, ()), *given]))


def in_run_lines(text: str) -> list[tuple[str, str, str]]:
    """The pipeline, the other options and the triple of each `opt` that a test of LLVM's runs on itself."""
    found = []
    for line in _RUN_LINE.findall(text):
        try:
            words = shlex.split(re.sub(r"\\\r?\n;\s*RUN:", " ", line))
        except ValueError:
            continue
        words = words[: words.index("|")] if "|" in words else words
        pipeline = _pipeline_of(words)
        if words[:1] == ["opt"] and pipeline and passes_in(pipeline) and not risky_pass(pipeline):
            options = [word for word in _options(words) if not _OF_THE_TEST.match(word)]
            triple = re.search(r"-mtriple[= ]([\w.-]+)", " ".join(words))
            found.append((pipeline, " ".join(options), triple[1] if triple else ""))
    return found


def _options(words: list[str]) -> Iterator[str]:
    """Each as one word, or it would take the next option for its value."""
    for word, following in zip(words, [*words[1:], ""], strict=True):
        is_value = "=" not in word and re.match(r"(?!\d?[<>])[^-%]", following)
        if re.fullmatch(r"-\S+", option := f"{word}={following}" if is_value else word):
            yield option


def _pipeline_of(words: list[str]) -> str | None:
    for word, following in zip(words, [*words[1:], ""], strict=True):
        name, _, value = word.lstrip("-").partition("=")
        if word.startswith("-") and name in ("passes", "p"):
            return value or following
        if re.fullmatch(r"-O[0-3sz]", word):
            return f"default<{name}>"
    return None
