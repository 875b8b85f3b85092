"""Scalar type inference for the plans of LLVM's loop vectorizer, after LLVM 22's VPTypeAnalysis.

    plan       recipes and values
    parser     LLVM's printed plans, read into those
    scalar     what the rules may look up in the loop that was given to the vectorizer
    rules      where each kind of recipe gets its type, and which of its operands must agree
    inference  the rules applied to a whole plan

The model is given the plans and the input. It never sees the code that LLVM emitted.

It departs from LLVM 22 in three ways. `compute-reduction-result` has the type of the partial results, where
LLVM says that of the phi even if they were narrowed. A widened integer operation on constants alone may have
been narrowed, so it stays unknown. A masked multiply-accumulate prints its mask where its accumulator
belongs, so it is typed from its product.
"""
