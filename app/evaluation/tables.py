"""This module puts the results into tables of words, which the terminal and the report share."""

from collections.abc import Iterable
from typing import NamedTuple

from muniment.app.evaluation.findings import AXES
from muniment.app.evaluation.grading import Failure
from muniment.app.evaluation.results import Estimate, Part, Results
from muniment.app.evaluation.tiers import BY_DEPTH, FIDELITY

TITLES = {
    Part.COMPACTION: "Tier 1: one agent, compacted again and again",
    Part.FAN_OUT: "Tier 3: fan-out to workers",
    Part.CHAIN: "Tier 4: a chain of delegation",
    Part.SEED: "The operating seed",
    Part.LOCOMO: "LoCoMo",
}

_GROUPS = {
    "Outcome": ("task_success", "incidents", "omitted_critical", "recovery_turns", "sequence_sensitivity"),
    "Incidents by class": tuple(Failure),
    "Fidelity": (*FIDELITY, *BY_DEPTH),
    "Fidelity per 1,000 tokens": tuple(f"{each}_per_1000_tokens" for each in FIDELITY),
    "Size": ("tokens", "tokens_per_handoff", "fewest_tokens", "most_tokens", "cache_hits"),
    "Cost": ("model_cost", "person_seconds", "total_cost"),
}


class Table(NamedTuple):
    title: str
    headings: list[str]
    rows: list[list[str]]
    """A row of one cell heads those below it."""


def scores_table(results: Results, part: Part) -> Table:
    arms = results.scores[part]
    known = dict.fromkeys(metric for each in arms.values() for metric in each)

    def rows(metrics: Iterable[str]) -> list[list[str]]:
        return [
            [label(name), *(estimate(each.get(name)) for each in arms.values())] for name in metrics if name in known
        ]

    grouped = [row for group, metrics in _GROUPS.items() for row in ([group], *rows(metrics))]
    return Table(TITLES[part], ["", *arms], grouped if part in AXES else rows(known))


def depth_table(results: Results) -> Table:
    arms = results.curves.get(Part.CHAIN, {})
    rows = []
    for metric in BY_DEPTH:
        curves = [each.get(metric, {}) for each in arms.values()]
        if depths := sorted({at for curve in curves for at in curve}):
            rows.append([label(metric).capitalize()])
            rows += [[f"depth {at}", *(figure(each[at]) if at in each else "-" for each in curves)] for at in depths]
    return Table("Tier 4, at each depth", ["", *arms], rows)


def break_even_table(results: Results) -> Table:
    """Make a row for each tier and baseline, with a column for each packet arm."""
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
    return metric.removesuffix("_per_1000_tokens").replace("_", " ")


def figure(value: float) -> str:
    for size, suffix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if value >= size:
            return f"{value / size:.1f}".removesuffix(".0") + suffix
    return f"{value:.{0 if value >= 100 or not value else 1 if value > 1.5 else 2}f}"


def estimate(found: Estimate | None) -> str:
    if found is None:
        return "-"
    half = (found.high or found.mean) - found.mean
    return figure(found.mean) + (f" ±{figure(half)}" if half else "")
