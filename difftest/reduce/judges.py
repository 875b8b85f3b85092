"""Judging candidates in several processes. Threads would not do: the models are Python."""

from __future__ import annotations

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager

from difftest.checks.judge import judge
from difftest.checks.result import Result
from difftest.ir.case import Case
from difftest.oracle import Llvm

_llvm: Llvm


def _start(like: Llvm) -> None:
    global _llvm
    _llvm = Llvm(like.directory, like.limits)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)


def _judge(case: Case) -> Result:
    return judge(case, _llvm)


@contextmanager
def judges(llvm: Llvm, jobs: int) -> Iterator[Callable[[Case], Result]]:
    """A judge that `jobs` threads may call at once."""
    if jobs == 1:
        yield lambda case: judge(case, llvm)
        return
    others = multiprocessing.active_children()
    # Forked, so that each starts with the models loaded; and at once, while this process has one thread.
    with ProcessPoolExecutor(jobs, multiprocessing.get_context("fork"), _start, (llvm,)) as pool:
        pool.submit(int).result()
        try:
            yield lambda case: pool.submit(_judge, case).result()
        except BaseException:
            for child in multiprocessing.active_children():
                if child not in others:
                    child.terminate()
            raise
