"""The passes that each kind of code is meant for, by weight, as `opt -passes` spells them."""

import re
from functools import cache

from difftest.ir.choices import Choices

Passes = tuple[tuple[int, str], ...]


def _table(text: str) -> Passes:
    """Names, each of which may start with its weight and a star."""
    entries = (word.rpartition("*") for word in text.split())
    return tuple((int(weight or 1), name) for weight, _, name in entries)


PEEPHOLES = _table(
    "40*instcombine 2*instsimplify 2*reassociate 2*correlated-propagation 2*sccp constraint-elimination"
)
SHARING = _table("3*reassociate 2*slsr 2*nary-reassociate 2*div-rem-pairs 2*instcombine early-cse gvn newgvn")
NARROWING = _table("3*bdce 3*aggressive-instcombine 3*instcombine")
FLOATS = _table("20*instcombine 3*instsimplify 2*reassociate float2int sccp early-cse")
VECTORS = _table("12*instcombine 8*vector-combine 2*instsimplify scalarizer sccp bdce slp-vectorizer")
BRANCHES = _table(
    """6*simplifycfg 6*simplifycfg<switch-to-lookup;switch-range-to-icmp;forward-switch-cond>
    5*simplifycfg<hoist-common-insts;sink-common-insts> 8*instcombine 7*correlated-propagation 4*sccp
    4*jump-threading 6*constraint-elimination 4*gvn 3*newgvn 2*early-cse 2*gvn-hoist 2*gvn-sink instsimplify
    reassociate sink adce bdce speculative-execution div-rem-pairs lower-switch flatten-cfg"""
)
MEMORY = _table(
    """6*dse 6*memcpyopt 6*gvn 7*instcombine 3*newgvn 2*early-cse<memssa> 3*aggressive-instcombine
    2*vector-combine 2*load-store-vectorizer 2*simplifycfg<hoist-common-insts;sink-common-insts> mldst-motion
    gvn-hoist gvn-sink sink jump-threading slp-vectorizer separate-const-offset-from-gep slsr"""
)
LANES = _table("slp-vectorizer")
LOOPS = _table(
    """10*indvars 5*loop-mssa(licm) 4*loop-reduce 3*loop-idiom 3*loop-unroll<runtime> 2*loop-unroll-full
    2*loop-deletion 2*loop-rotate 2*loop-mssa(simple-loop-unswitch<nontrivial>) 2*instcombine 2*gvn
    2*correlated-propagation 2*constraint-elimination loop-load-elim loop-flatten loop-bound-split irce
    loop-simplifycfg loop-instsimplify loop-versioning loop-term-fold canon-freeze newgvn
    dse sccp jump-threading"""
)
NESTS = _table(
    """3*loop-interchange 2*loop-flatten 2*loop-fusion 2*loop-unroll-and-jam loop-distribute loop-mssa(licm)
    indvars loop-reduce loop-idiom loop-load-elim dse gvn"""
)
VECTOR_LOOPS = _table("loop-vectorize")
CALLS = _table(
    """4*cgscc(inline) 4*ipsccp 3*cgscc(function-attrs) 2*deadargelim 2*cgscc(argpromotion) globalopt
    mergefunc"""
)
RECURSION = _table("5*tailcallelim cgscc(inline) ipsccp cgscc(function-attrs)")
_DEFAULTS = ("default<O2>", "default<O3>", "default<O1>", "default<Os>")
_OF_MODULES = ("cgscc(", "ipsccp", "deadargelim", "globalopt", "mergefunc")
_TIDYING = _table("3*instcombine 2*simplifycfg early-cse gvn sccp reassociate")


@cache
def suitability(passes: Passes, pipeline: str) -> int:
    """Of a kind of code for a user's pipeline. Any kind may suit a pass that no table has."""
    words = set(re.findall(r"[\w-]+", pipeline)) - {"loop-mssa", "cgscc"}
    own = sum(weight for weight, name in passes if words.intersection(re.findall(r"[\w-]+", name)))
    return 1 + 500 * own // sum(weight for weight, _ in passes)


def choose_pipeline(choices: Choices, passes: Passes) -> str:
    """Mostly one pass. After others it meets code in the forms that it was written for."""
    if choices.feature("default pipeline", 0.08):
        return choices.pick(_DEFAULTS)
    names = [choices.weighted(passes)]
    if choices.feature("several passes", 0.15):
        names = [
            choices.weighted(choices.pick((_TIDYING, passes))) for _ in range(choices.between(1, 2))
        ] + names
        # `opt` takes the level of a whole sequence from its first pass.
        return ",".join(name if name.startswith(_OF_MODULES) else f"function({name})" for name in names)
    return names[0]
