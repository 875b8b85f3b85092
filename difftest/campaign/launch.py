"""Setting a campaign up, as a new run or a resumed one, and seeing it through."""

from __future__ import annotations

import secrets
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from difftest.campaign.bench import Bench
from difftest.campaign.cases import GENERATORS, MutationSources, plugins
from difftest.campaign.run import Campaign, Policy
from difftest.checks.known import Known
from difftest.checks.registry import all_targets, target_named
from difftest.checks.result import Naming
from difftest.ir.errors import DifftestError
from difftest.oracle import Limits, llvm_named
from difftest.store.folder import RUNS, holds_run, locked, unused_folder
from difftest.store.plan import DEFAULT_CASES, Plan
from difftest.store.summary import FILE_NAME, Summary
from difftest.store.tally import Tally
from difftest.workers.pools import LocalPool, Pool

_BUDGETS = ("cases", "seconds")
_FEWEST_FOR_A_SHARE = 8
"""Falling short of fewer judged cases than this may be chance."""
_IDLE_SHARE = 0.04
"""A timed run goes back to judging if its reductions leave more than this of its time."""


def prepare(given: Mapping[str, Any], out: Path | None, policy: Policy, *, resume: bool = False) -> Campaign:
    """`given` holds the fields of the plan that the user chose."""
    if resume and out is None and "seed" not in given:
        raise DifftestError("--resume needs the run's --out or --seed")
    if resume:
        out = out or RUNS / f"seed-{given['seed']}"
    earlier = Summary.load(out) if out and resume and (out / FILE_NAME).exists() else None
    if out and not earlier and holds_run(out):
        raise DifftestError(f"{out}: holds another run; continue it with --resume, or choose another --out")
    plan = _continued(earlier, given) if earlier else new_plan(given)
    bench = bench_for(plan, policy)
    summary = begin(plan, bench, policy)
    if earlier and earlier.llvm != summary.llvm:
        raise DifftestError(f"{out}: was run with LLVM {earlier.llvm}, and this is {summary.llvm}")
    if earlier:
        summary.targets |= earlier.targets
        summary.findings, summary.timing = earlier.findings, earlier.timing
        summary.fail_on_malformed |= earlier.fail_on_malformed
        summary.fail_on_change |= earlier.fail_on_change
    brief = not earlier and not any(budget in given for budget in _BUDGETS)
    policy = replace(policy, brief=brief, fail_on_change=summary.fail_on_change)
    campaign = Campaign(summary, out or unused_folder(f"seed-{plan.seed}"), bench, policy)
    _reconsider(campaign)
    return campaign


def new_plan(given: Mapping[str, Any]) -> Plan:
    fields: dict[str, Any] = {"seed": secrets.randbelow(10**9), "named": "targets" in given, **given}
    if not any(budget in given for budget in _BUDGETS):
        fields["cases"] = DEFAULT_CASES
    if "targets" not in given:
        names = tuple(target.name for target in all_targets())
        if "mutate" in given:
            usable = MutationSources(given["mutate"], names).suited
        else:
            usable = {name: plugins(GENERATORS, name) for name in names}  # type: ignore[misc]
        fields["targets"] = tuple(name for name in names if usable[name]) or names[:1]
    return Plan(**fields)


def bench_for(plan: Plan, policy: Policy) -> Bench:
    limits = Limits(plan.timeout, plan.memory)
    baseline = llvm_named(plan.baseline, limits) if plan.baseline else None
    known = Known(policy.corpus.open_entries() if policy.corpus else (), baseline)
    bench = Bench(llvm_named(plan.llvm_directory, limits), known, plan.llvm_options, plan.target_options)
    bench.require_options(plan.targets)
    return bench


def begin(plan: Plan, bench: Bench, policy: Policy) -> Summary:
    """The summary of a run that has done nothing yet."""
    llvm, baseline = bench.llvm, bench.known.baseline
    with llvm, baseline or llvm:
        summary = Summary(plan, llvm.version, llvm.name, baseline.name if baseline else "", finished=False)
        summary.skipped = {name: why for name in plan.targets if (why := target_named(name).needs(llvm))}
    summary.targets = {name: Tally() for name in plan.targets if name not in summary.skipped}
    summary.fail_on_malformed, summary.fail_on_change = policy.fail_on_malformed, policy.fail_on_change
    if plan.named or not summary.targets:
        summary.problems += [f"{name} cannot be tested: {why}" for name, why in summary.skipped.items()]
    return summary


def _continued(earlier: Summary, given: Mapping[str, Any]) -> Plan:
    """Only the budget may change."""
    if earlier.merged or earlier.plan.guided or earlier.plan.nightly:
        raise DifftestError("only a folder written by `difftest run` can be resumed")
    for name, value in given.items():
        if name not in _BUDGETS and value != getattr(earlier.plan, name):
            raise DifftestError(
                f"cannot resume: that run has {name} {getattr(earlier.plan, name)}, not {value}"
            )
    if any(budget in given for budget in _BUDGETS):
        return replace(earlier.plan, cases=given.get("cases"), seconds=given.get("seconds"))
    return earlier.plan


def _reconsider(campaign: Campaign) -> None:
    """The corpus may have gained an entry for a new finding since the run was stopped."""
    bench = campaign.bench
    accepted = {mark for entry in bench.known.entries for mark in entry.sightings}
    with bench.llvm, bench.known.baseline or bench.llvm:
        for finding in [
            each for each in campaign.summary.findings.values() if each.new and not each.malformed
        ]:
            if finding.naming is Naming.CAUSE or accepted.issuperset(finding.sightings):
                case = campaign.folder_of(finding).load_best()
                (standing,) = bench.known.standings(case, [finding.result], bench.llvm)
                finding.new, finding.entry = not standing.entry, standing.entry
                campaign.describe(finding)


def _pool(campaign: Campaign, jobs: int, scheduler: str | None) -> Pool:
    if scheduler:
        from difftest.workers.cluster import ClusterPool

        return ClusterPool(scheduler, campaign.bench.llvm)
    for target in campaign.summary.targets:  # loaded once here, and not again in each forked worker
        plugins(GENERATORS, target)
    return LocalPool(jobs)


def conduct(
    campaign: Campaign, jobs: int, scheduler: str | None = None, search: Callable[[], None] | None = None
) -> None:
    """Runs it to its end, or until interrupted. `search` takes the place of the seed's cases.

    A failure of the harness becomes one of the summary's problems, so that what was done is kept.
    """
    plan, summary = campaign.plan, campaign.summary
    sources = MutationSources(plan.mutate, list(summary.targets), campaign.bench) if plan.mutate else None
    campaign.notices += [f"left out: {error}" for error in (sources.left_out if sources else ())]
    with _pool(campaign, jobs, scheduler) as pool, locked(campaign.folder), campaign.running():
        try:
            while summary.targets:
                cases = sum(tally.cases for tally in summary.targets.values())
                search() if search else campaign.judge_cases(pool, sources)
                campaign.investigate_findings(pool)
                has_advanced = sum(tally.cases for tally in summary.targets.values()) > cases
                if not (plan.seconds and has_advanced and campaign.remaining > plan.seconds * _IDLE_SHARE):
                    break
        except DifftestError as error:
            advice = f"; continue with: difftest run --resume --out {campaign.folder}" * (not search)
            summary.problems.append(f"{error}{advice}")
            return
        summary.finished = not campaign.interrupted
        if summary.finished and campaign.policy.must_judge and not summary.problems:
            summary.problems += untested(summary)


def untested(summary: Summary) -> Iterator[str]:
    """The targets that judged too little for a green run to mean anything."""
    plan, failing = summary.plan, {finding.target for finding in summary.failing()}
    is_any_judged = failing or any(tally.judged for tally in summary.targets.values())
    for name, tally in summary.targets.items():
        least = tally.cases * target_named(name).least_judged_share
        if plan.mutate or least < _FEWEST_FOR_A_SHARE:  # How much of a user's files suits it is not known.
            least = 1
        is_optional = plan.mutate and not plan.named and is_any_judged
        if name not in failing and not is_optional and tally.judged < least:
            reasons = (tally.unsupported + tally.uncompared).most_common(1)
            why = f" (mostly: {reasons[0][0]})" if reasons else ""
            yield f"{name} was not tested: it judged {tally.judged:,} of {tally.cases:,} cases{why}"
