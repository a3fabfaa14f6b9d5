"""This module states the papers' conditions of success, and judges the scores against each."""

from collections.abc import Iterator, Mapping, Sequence
from math import inf
from statistics import fmean
from typing import Literal, TypeAlias

from muniment.app.evaluation.results import BreakEven, Estimate, Finding, Outcome, Part, Trial, pooled

PACKET_ERRORS = {"packet": 0.0, "packet-5": 0.05, "packet-20": 0.2}
TRANSCRIPT, MODEL_SUMMARY, SEED = "transcript", "model-summary", "seed"
REALISTIC_WORKERS = 64
FILE_RECALL = 0.8

CONDITIONS = (
    "Tiers 1 and 4 succeed if, at the same budget, packets match or beat a baseline on task success and have fewer "
    "incidents, with the 95% interval of the paired difference below zero. They fail if packets do not have fewer.",
    f"Tier 3 succeeds if total cost, with proposing and review charged in full, falls below that of broadcasting the "
    f"transcript by {REALISTIC_WORKERS} workers. It fails otherwise.",
    f"The seed succeeds if, across compactions, it recalls at least {FILE_RECALL:.0%} of the changed files, always "
    "carries the running count, and anchors a model towards the truth more than away from it.",
)

Arms: TypeAlias = Mapping[str, Sequence[Trial]]
"""Each arm has a pooled trial for each workstream."""

AXES: dict[Part, Literal["exchanges", "workers", "depth"]] = {
    Part.COMPACTION: "exchanges",
    Part.FAN_OUT: "workers",
    Part.CHAIN: "depth",
}


def break_evens(part: Part, arms: Arms) -> Iterator[BreakEven]:
    if part not in AXES:
        return
    curves = {arm: pooled(trials).curves for arm, trials in arms.items()}
    for arm in PACKET_ERRORS:
        for rival in (each for each in arms if each not in PACKET_ERRORS):
            model, total = (_crossing(curves[arm][cost], curves[rival][cost]) for cost in ("model_cost", "total_cost"))
            yield BreakEven(part=part, arm=arm, against=rival, by=AXES[part], model_cost=model, total_cost=total)


def findings(part: Part, arms: Arms) -> Iterator[Finding]:
    if part in (Part.COMPACTION, Part.CHAIN):
        for rival in (each for each in arms if each.endswith(("summary", "search"))):
            yield from (_fewer_incidents(part, arms, arm, rival) for arm in PACKET_ERRORS)
    elif part is Part.FAN_OUT:
        yield from (_pays_off(each) for each in break_evens(part, arms) if each.against == TRANSCRIPT)
    elif part is Part.SEED:
        yield from _predictions(arms[SEED])


def _crossing(ours: Mapping[int, float], theirs: Mapping[int, float]) -> int | None:
    dearer = max((at for at in ours if ours[at] > theirs[at]), default=0)
    return min((at for at in ours if at > dearer), default=None)


def _fewer_incidents(part: Part, arms: Arms, arm: str, rival: str) -> Finding:
    pairs = zip(arms[arm], arms[rival], strict=True)
    gap = Estimate.of([ours.metrics["incidents"] - theirs.metrics["incidents"] for ours, theirs in pairs], floor=-inf)
    ours, theirs = (_mean(arms[each], "task_success") for each in (arm, rival))
    clear = gap.high is not None and gap.high < 0
    interval = "" if gap.high is None else f" ({gap.low:+.1f} to {gap.high:+.1f})"
    return Finding(
        part=part,
        arm=arm,
        condition=f"fewer incidents than {rival}",
        outcome="not met" if gap.mean >= 0 or ours < theirs else "met" if clear else "inconclusive",
        evidence=f"{gap.mean:+.1f} incidents{interval}; task success {ours:.2f} against {theirs:.2f}",
    )


def _pays_off(point: BreakEven) -> Finding:
    total, model = (f"from {at:,}" if at else "at no size plotted" for at in (point.total_cost, point.model_cost))
    return Finding(
        part=point.part,
        arm=point.arm,
        condition=f"cheaper than broadcast by {REALISTIC_WORKERS} workers",
        outcome="met" if (point.total_cost or inf) <= REALISTIC_WORKERS else "not met",
        evidence=f"cheaper in total {total}; without the person's time, {model}",
    )


def _predictions(trials: Sequence[Trial]) -> Iterator[Finding]:
    def finding(condition: str, met: bool | None, evidence: str) -> Finding:
        outcome: Outcome = "not run" if met is None else "met" if met else "not met"
        return Finding(part=Part.SEED, arm=SEED, condition=condition, outcome=outcome, evidence=evidence)

    means = pooled(trials).metrics
    files, anchors = f"recalls {FILE_RECALL:.0%} of changed files", "anchors towards the truth"
    if (recall := means.get("file_recall")) is None:
        yield finding(files, None, "it needs git")
    else:
        yield finding(files, recall >= FILE_RECALL, f"{recall:.2f}")
    survival = means["counter_survival"]
    yield finding("always carries the running count", survival == 1, f"{survival:.2f}")
    if (towards := means.get("anchor_towards")) is None:
        yield finding(anchors, None, "it needs an endpoint")
    else:
        yield finding(
            anchors, towards > means["anchor_away"], f"{towards:.2f} towards, {means['anchor_away']:.2f} away"
        )


def _mean(trials: Sequence[Trial], metric: str) -> float:
    return fmean(each.metrics[metric] for each in trials)
