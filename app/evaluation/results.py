"""This module defines the scoring schema, and turns trials into means with intervals."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean, stdev
from typing import Literal, Self, TypeAlias, TypeVar

from pydantic import Field

from muniment.app.evaluation.costs import Costs
from muniment.models.value import Value
from muniment.models.vocabulary import Word

K = TypeVar("K")
V = TypeVar("V")

_STUDENT_T = {
    1: 12.706,
    2: 4.303,
    3: 3.182,
    4: 2.776,
    5: 2.571,
    6: 2.447,
    7: 2.365,
    8: 2.306,
    9: 2.262,
    14: 2.145,
    19: 2.093,
}
"""These are the two-sided 95% points by degrees of freedom. Between entries the wider one is used."""


class Part(Word):
    COMPACTION = "1"
    FAN_OUT = "3"
    CHAIN = "4"
    SEED = "seed"
    LOCOMO = "locomo"


class Settings(Value):
    seed: int = 0
    seeds: int = Field(3, ge=1, le=100)
    """This many workstreams are made: from `seed`, `seed` + 1, and so on."""
    orders: int = Field(3, ge=1, le=20)
    budget: int = Field(1_000, ge=600, le=100_000)
    costs: Costs = Costs()
    model: str | None = None
    """This is the language model that summarised and answered, if one did."""


@dataclass(frozen=True)
class Trial:
    metrics: dict[str, float]
    curves: dict[str, dict[int, float]] = field(default_factory=dict)
    """Each metric is given by length, workers or depth."""
    answers: dict[str, bool] = field(default_factory=dict)
    """This says whether each topic was read right once all had been said. It should not depend on the order."""


class Estimate(Value):
    """An estimate is a mean over workstreams, with its 95% interval. One workstream gives no interval."""

    mean: float
    low: float | None = None
    high: float | None = None

    @classmethod
    def of(cls, values: Sequence[float], floor: float = 0) -> Self:
        mean = fmean(values)
        if len(values) < 2:
            return cls(mean=round(mean, 4))
        half = _STUDENT_T[max(each for each in _STUDENT_T if each < len(values))] * stdev(values) / len(values) ** 0.5
        return cls(mean=round(mean, 4), low=round(max(mean - half, floor), 4), high=round(mean + half, 4))


class BreakEven(Value):
    part: Part
    arm: str
    against: str
    by: Literal["exchanges", "workers", "depth"]
    model_cost: int | None
    total_cost: int | None
    """The arm costs no more from this point on. It is None if there is no such point among those plotted."""


Outcome: TypeAlias = Literal["met", "not met", "inconclusive", "not run"]


class Finding(Value):
    part: Part
    arm: str
    condition: str
    outcome: Outcome
    evidence: str


ByPartAndArm: TypeAlias = dict[Part, dict[str, V]]


class Results(Value):
    """All but `timings` repeats for the same settings, unless a language model took part."""

    settings: Settings
    caveats: tuple[str, ...]
    findings: tuple[Finding, ...]
    scores: ByPartAndArm[dict[str, Estimate]]
    curves: ByPartAndArm[dict[str, dict[int, float]]]
    break_even: tuple[BreakEven, ...]
    timings: ByPartAndArm[float]
    """These are the seconds of this process's CPU in one trial, packing and review included."""


def by_name(tables: Iterable[Mapping[K, V]]) -> dict[K, list[V]]:
    grouped = defaultdict(list)
    for table in tables:
        for name, value in table.items():
            grouped[name].append(value)
    return grouped


def pooled(trials: Sequence[Trial]) -> Trial:
    """Return the trials' mean. Its sequence sensitivity is the share of topics that only some of them got right."""
    metrics = {name: fmean(values) for name, values in by_name(each.metrics for each in trials).items()}
    curves = {
        name: {at: round(fmean(values), 4) for at, values in sorted(by_name(each).items())}
        for name, each in by_name(trial.curves for trial in trials).items()
    }
    if len(trials) > 1 and (answers := by_name(each.answers for each in trials)):
        metrics["sequence_sensitivity"] = fmean(len(set(each)) > 1 for each in answers.values())
    return Trial(metrics, curves)


def estimates(workstreams: Sequence[Trial]) -> dict[str, Estimate]:
    return {name: Estimate.of(values) for name, values in by_name(each.metrics for each in workstreams).items()}
