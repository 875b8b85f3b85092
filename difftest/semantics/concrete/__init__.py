"""The interpreter, which tests refinement by running both functions on the same inputs.

A run has to settle choices that the LangRef leaves open, and it settles them against finding a fault. In
the source, a value that might be several things stands for at least all of them, and what might be
undefined behaviour is. In the target, only what can certainly happen does. So a difference is real.

    values, shapes      what a value is, and how a type lies in memory
    world, memory       the inputs of a run, and the objects that it reads and writes
    machine             the state of a run and its loop (`interpreter` holds the table of instructions)
    integers, floats    arithmetic on well-defined scalars
    operations, casts, pointers, accesses, calls, intrinsics, foreign, library, constraints, effects
                        the instructions
    events, observations   what the outside sees, and how two runs are compared
    refinement, doubts  the check itself, and whether to believe a difference
"""
