"""The results as tables of words, which the terminal and the report share."""

from typing import NamedTuple

from muniment.app.evaluation.grading import Failure
from muniment.app.evaluation.results import Estimate, Part, Results
from muniment.app.evaluation.tiers import FIDELITY

TITLES = {
    Part.COMPACTION: "Tier 1: one agent, compacted again and again",
    Part.FAN_OUT: "Tier 3: fan-out to workers",
    Part.CHAIN: "Tier 4: a chain of delegation",
    Part.SEED: "The operating seed",
    Part.LOCOMO: "LoCoMo",
}

_COMMON = ("task_success", "incidents", "recovery_turns", *FIDELITY, "sequence_sensitivity", "tokens_per_handoff")
_COSTS = ("model_cost", "total_cost")
_HEADLINES = {
    Part.COMPACTION: (*_COMMON, *Failure, *_COSTS),
    Part.FAN_OUT: (*_COMMON, "tokens", "omitted_critical", "cache_hits", *_COSTS),
    Part.CHAIN: (*_COMMON, Failure.TELEPHONE, "claim_survival", "attribution", "contradictions_kept", *_COSTS),
}


class Table(NamedTuple):
    title: str
    headings: list[str]
    rows: list[list[str]]


def scores_table(results: Results, part: Part, *, every_metric: bool = False) -> Table:
    arms = results.scores[part]
    known = list(dict.fromkeys(metric for each in arms.values() for metric in each))
    metrics = known if every_metric else [each for each in _HEADLINES.get(part, known) if each in known]
    rows = [[label(metric), *(_estimate(each.get(metric)) for each in arms.values())] for metric in metrics]
    return Table(TITLES[part], ["", *arms], rows)


def break_even_table(results: Results) -> Table:
    """A row for each tier and baseline, with a column for each packet arm."""
    rows: dict[tuple[str, ...], dict[str, str]] = {}
    for each in results.break_even:
        cell = " / ".join("never" if at is None else f"{at:,}" for at in (each.model_cost, each.total_cost))
        rows.setdefault((each.part, each.by, each.against), {})[each.arm] = cell
    arms = list(dict.fromkeys(each.arm for each in results.break_even))
    title = "Break-even, in model cost / in total cost (never: not within the range plotted)"
    return Table(title, ["Tier", "By", "Against", *arms], [[*key, *cells.values()] for key, cells in rows.items()])


def findings_table(results: Results) -> Table:
    rows = [[each.part, each.arm, each.condition, each.outcome, each.evidence] for each in results.findings]
    return Table("Findings", ["Tier", "Arm", "Condition", "Outcome", "Evidence"], rows)


def label(metric: str) -> str:
    return metric.replace("_", " ")


def figure(value: float) -> str:
    for size, suffix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if value >= size:
            return f"{value / size:.1f}{suffix}"
    return f"{value:.{0 if value >= 100 or not value else 1 if value > 1.5 else 2}f}"


def _estimate(estimate: Estimate | None) -> str:
    if estimate is None:
        return "-"
    half = (estimate.high or estimate.mean) - estimate.mean
    return figure(estimate.mean) + (f" ±{figure(half)}" if half else "")
