"""Bitwuzla, Z3 and cvc5 on the prover's first question about real pairs, where simplifying did not settle it.

pip install z3-solver cvc5
python -m ci.benchmarks.prover_solvers PAIRS [--count 80]
"""

from __future__ import annotations

import argparse
import multiprocessing
import signal
import time
from contextlib import suppress
from pathlib import Path

import cvc5
import z3

from ci.benchmarks.prover import sample
from difftest.semantics.concrete.values import Undecided
from difftest.semantics.symbolic import server, smtlib
from difftest.semantics.symbolic.guesses import Guesser
from difftest.semantics.symbolic.refinement import Comparison
from difftest.semantics.symbolic.rewriting import substitute
from difftest.semantics.symbolic.values import Unproved

SECONDS = 1.0


def _z3(text: str) -> str:
    solver = z3.Solver()
    solver.from_string(text)
    return str(solver.check())


def _cvc5(text: str) -> str:
    solver = cvc5.Solver(cvc5.TermManager())
    solver.setOption("fp-exp", "true")
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, text, "query")
    while not (command := parser.nextCommand()).isNull():
        command.invoke(solver, parser.getSymbolManager())
    return str(solver.checkSat())


SOLVERS = {
    "Bitwuzla": lambda text: server.answer(text, [], 10**12, 1, SECONDS)["status"],
    "Z3": _z3,
    "cvc5": _cvc5,
}


def timed(name: str, text: str) -> tuple[str, float]:
    """In a child, which is ended when its CPU time is up."""

    def work() -> None:
        signal.setitimer(signal.ITIMER_PROF, SECONDS)
        start = time.process_time()
        answers.put((SOLVERS[name](text), time.process_time() - start))

    context = multiprocessing.get_context("fork")
    answers, child = context.SimpleQueue(), context.Process(target=work)
    child.start()
    child.join()
    return ("unknown", SECONDS) if answers.empty() else answers.get()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=Path)
    parser.add_argument("--count", type=int, default=80)
    arguments = parser.parse_args()
    rows = []
    for name, source, target in sample(arguments.pairs, arguments.count, 3):
        with suppress(Unproved, Undecided):
            full = Comparison(source, target, 8, is_plain=False)
            failure = full.any_failure()
            formula = full.facts & substitute(failure.condition, Guesser(full, failure).likeliest())
            if formula.value is None:
                rows.append({each: timed(each, smtlib.write(smtlib.Query(formula)).text) for each in SOLVERS})
                if {"sat", "unsat"} <= {status for status, _ in rows[-1].values()}:
                    print(f"They disagree on {name}: {rows[-1]}")
    for name in SOLVERS:
        answered = [row for row in rows if row[name][0] in ("sat", "unsat")]
        fastest = sum(row[name][1] == min(seconds for _, seconds in row.values()) for row in answered)
        total = sum(row[name][1] for row in rows)
        print(
            f"{name}: {len(answered)} of {len(rows)} answered, fastest on {fastest}, {total:.1f} CPU seconds"
        )


if __name__ == "__main__":
    main()
