"""Refereeing what any pass has done to a module, and naming what it did wrong.

    entities    a printed module's functions, and what each depends on
    isolation   a wrong function without the others
    licence     what a version or an option allows beyond the LangRef
    review      the referee's judgement on the functions that changed
    changes     what a pass did to a function, as the words of a signature

`checks.behaviour.refereed` turns a review into a verdict.
"""
