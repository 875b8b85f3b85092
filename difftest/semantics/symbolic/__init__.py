"""The prover, which asks an SMT solver whether the target refines the source on every input.

It errs one way only. Whatever it does not model is an `Unproved`; where it must simplify, the source is given
fewer behaviours, and the target and the outside world more. What it takes for a difference is only a
proposal, until the interpreter has reproduced it.

    terms, numbers, rewriting       formulas
    smtlib, solver, server          their text, and the process that answers
    values, world, memory, run      what a value is, what both runs share, and the state of one
    integers, floats                arithmetic on one lane
    operations, pointers, accesses, masked, calls, intrinsics, library, strings, x86, constraints, execution
                                    the instructions, and a whole function
    survey, promises                what is read from the text: locals, globals and attributes
    refinement, guesses, prover     the formula, the source's choices in it, and the order of questions
    proposals                       a solution as an `Input`
"""

from difftest.semantics.symbolic.prover import NOT_REPRODUCED, Prover

__all__ = ["NOT_REPRODUCED", "Prover"]
