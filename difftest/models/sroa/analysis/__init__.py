"""What SROA asks of LLVM's general analyses.

An exact model must be no cleverer than LLVM: each answer here stops where LLVM's does, at the same depth
and after the same number of instructions, because a better answer would change the output.
"""
