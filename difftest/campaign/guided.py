"""A coverage-guided campaign: Atheris picks the bytes from which the generators draw their choices.

libFuzzer takes over the process that it runs in, so each job is a process of its own (see `fuzzer`),
which sends its outcomes here. The jobs of one target share a folder of inputs, kept between runs.
"""

from __future__ import annotations

import importlib.util
import math
import os
import random
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe, wait
from pathlib import Path

from difftest.campaign.breeding import MAX_INPUT_BYTES
from difftest.campaign.fuzzer import CONNECTION_VARIABLE, Assignment
from difftest.campaign.run import MAX_RESERVED_SHARE, POLL_SECONDS, Campaign
from difftest.checks.registry import target_named
from difftest.ir.errors import DifftestError
from difftest.oracle.worker import kill_group
from difftest.store.files import write_atomically

_FIRST_INPUTS = 32
_MAX_BARREN_DEATHS = 3
_MAX_TURN_SECONDS = 1200
"""A process lives no longer, which keeps libFuzzer's memory flat."""


def has_atheris() -> bool:
    return importlib.util.find_spec("atheris") is not None


def require_atheris() -> None:
    if not has_atheris():
        raise DifftestError(
            "fuzz needs Atheris, which has wheels only for Linux on x86-64; `difftest run` works without it"
        )


def _fuzzer_command(target: str) -> list[str]:
    return [
        sys.executable,
        "-P",
        "-m",
        "difftest.campaign.fuzzer",
        target,
        ",".join(target_named(target).model_packages),
    ]


class _Job:
    def __init__(self, campaign: Campaign, target: str, inputs: Path, seconds: float, seed: int) -> None:
        self.target, self.ends, self.has_reported = target, campaign.elapsed + seconds, False
        self.connection, theirs = Pipe()
        with theirs:
            self.process = subprocess.Popen(
                [*_fuzzer_command(target), f"-seed={seed}", str(inputs)],
                env={**os.environ, CONNECTION_VARIABLE: str(theirs.fileno())},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )
        with suppress(OSError):  # It has died already, which the campaign will see.
            self.connection.send(Assignment(campaign.bench.of_target(target), campaign.policy.traced))

    def stop(self) -> None:
        self.connection.close()
        self.process.terminate()
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(1)
        kill_group(self.process)


def _stock(inputs: Path, source: random.Random) -> None:
    """libFuzzer would start from the empty string, which is the emptiest module, and grow very slowly."""
    if not inputs.is_dir() or not any(inputs.iterdir()):
        for number in range(_FIRST_INPUTS):
            write_atomically(inputs / f"first-{number}", source.randbytes(MAX_INPUT_BYTES // 2))


def fuzz(campaign: Campaign, inputs: Path, job_count: int) -> None:
    """With more targets than jobs, they take equal turns."""
    targets, source = list(campaign.summary.targets), random.Random(campaign.plan.seed)
    turns: Counter[str] = Counter()
    barren_deaths = 0
    jobs: dict[Connection, _Job] = {}
    rounds = math.ceil(len(targets) / job_count)
    assured = campaign.remaining * (1 if rounds == 1 else 1 - MAX_RESERVED_SHARE)
    turn = min(assured / rounds, _MAX_TURN_SECONDS)
    try:
        while not campaign.is_time_to_investigate(job_count):
            while len(jobs) < job_count:
                target = min(targets, key=turns.__getitem__)
                turns[target] += 1
                _stock(inputs / target, source)
                job = _Job(campaign, target, inputs / target, turn, source.randrange(1, 1 << 31))
                jobs[job.connection] = job
            ready = wait(jobs, POLL_SECONDS)
            for connection, job in list(jobs.items()):
                is_alive = connection not in ready or _receive(campaign, job)
                barren_deaths += not is_alive and not job.has_reported
                if not is_alive or campaign.elapsed >= job.ends:
                    jobs.pop(connection).stop()
            if barren_deaths >= _MAX_BARREN_DEATHS:
                raise DifftestError("Atheris keeps ending before it has judged a case")
            campaign.tick()
    finally:
        for job in jobs.values():
            job.stop()


def _receive(campaign: Campaign, job: _Job) -> bool:
    """False if the job has ended."""
    try:
        message = job.connection.recv()
    except (EOFError, OSError):
        return False
    if isinstance(message, DifftestError):
        raise message
    campaign.absorb(message)
    job.has_reported = True
    return True


def minimise(target: str, inputs: Path, seconds: float | None = None) -> tuple[int, int]:
    """Keeps only inputs that add coverage. Returns how many there were, and how many are left."""
    before = list(inputs.glob("*"))
    if not before:
        return 0, 0
    with tempfile.TemporaryDirectory(prefix=".minimise-", dir=inputs.parent.absolute()) as scratch:
        # To merge, libFuzzer runs its own argv[0] again, so that must be a program by itself.
        launcher, kept = Path(scratch, "fuzzer"), Path(scratch, "kept")
        launcher.write_text(f'#!/bin/sh\nexec {shlex.join(_fuzzer_command(target))} "$@"\n')
        launcher.chmod(0o755)
        kept.mkdir()
        Path(scratch, "all").symlink_to(inputs.absolute())  # libFuzzer passes names to a shell unquoted
        quiet = subprocess.DEVNULL
        with subprocess.Popen(
            [launcher, "-merge=1", "kept", "all"],
            cwd=scratch,
            stdout=quiet,
            stderr=quiet,
            start_new_session=True,
        ) as done:
            try:
                done.wait(seconds)
            except subprocess.TimeoutExpired:
                return len(before), len(before)
            finally:
                kill_group(done)
        names = {file.name for file in kept.iterdir()}
        if done.returncode or not names:
            raise DifftestError(f"{inputs}: libFuzzer could not minimise it, so it is left as it was")
        for name in names:
            (kept / name).replace(inputs / name)
    for file in before:
        if file.name not in names:
            file.unlink()
    return len(before), len(names)
