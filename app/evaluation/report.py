"""The results as one HTML file, with its plots inline. It loads nothing and runs nothing."""

from collections.abc import Callable, Iterable, Mapping
from html import escape
from math import ceil, floor, log10

from muniment.app.evaluation.findings import AXES, CONDITIONS
from muniment.app.evaluation.results import Part, Results
from muniment.app.evaluation.tables import Table, break_even_table, figure, findings_table, label, scores_table

_AXES = {**AXES, Part.SEED: "compactions"}
_STROKES = {
    "transcript": ("#8a8a8a", ""),
    "newest": ("#d55e00", "2 3"),
    "summary": ("#e69f00", "7 3"),
    "model-summary": ("#cc79a7", "7 3"),
    "search": ("#009e73", "10 3 2 3"),
    "oracle-search": ("#009e73", ""),
    "packet-5": ("#56b4e9", "7 3"),
    "packet-20": ("#8f7be0", "2 3"),
}
_OURS = ("#1f78d1", "")
_LEFT, _RIGHT, _TOP, _BOTTOM = 52, 328, 10, 170
_STYLE = """
:root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif; }
body { max-width: 70rem; margin: 2rem auto; padding: 0 1rem; }
h2 { margin-top: 2.5rem; }
section { overflow-x: auto; }
table { border-collapse: collapse; font-size: 13px; font-variant-numeric: tabular-nums; }
th, td { padding: .2rem .7rem; border-bottom: 1px solid #8884; text-align: left; white-space: nowrap; }
figure { display: inline-block; margin: 0 1rem 1rem 0; }
figcaption { font-weight: 600; font-size: 13px; }
svg text { fill: currentColor; font-size: 11px; }
.key span { margin-right: 1rem; white-space: nowrap; }
"""


def report(results: Results) -> str:
    settings = results.settings
    about = (
        f"Seed {settings.seed}; {settings.seeds} workstreams, each in {settings.orders} orders; {settings.budget:,} "
        f"tokens a handoff; model: {settings.model or 'none'}. Figures are means with 95% intervals over workstreams."
    )
    prices = ", ".join(f"{label(name)} {value:g}" for name, value in settings.costs)
    parts = [
        f'<!doctype html><html lang="en"><meta charset="utf-8"><title>Handoff benchmark</title><style>{_STYLE}</style>',
        "<h1>Handoff benchmark</h1>",
        _list([about, *results.caveats, f"Costs are in uncached input tokens, from: {prices}."]),
        "<h2>Conditions</h2>",
        _list(CONDITIONS),
        _table(findings_table(results)),
    ]
    for part, arms in results.curves.items():
        metrics = dict.fromkeys(metric for curves in arms.values() for metric in curves)
        plots = [_plot(each, _AXES[part], {arm: arms[arm].get(each, {}) for arm in arms}) for each in metrics]
        parts.append(
            _table(scores_table(results, part, every_metric=True), _key(arms) + "".join(plots) if plots else "")
        )
    return "\n".join([*parts, _table(break_even_table(results)), "</html>\n"])


def _list(items: Iterable[str]) -> str:
    return f"<ul>{''.join(f'<li>{escape(each)}</li>' for each in items)}</ul>"


def _table(table: Table, above: str = "") -> str:
    head = "".join(f"<th>{escape(each)}</th>" for each in table.headings)
    body = "".join(f"<tr>{''.join(f'<td>{escape(cell)}</td>' for cell in row)}</tr>" for row in table.rows)
    return (
        f"<h2>{escape(table.title)}</h2>{above}<section><table><tr>{head}</tr>{body}</table></section>" if body else ""
    )


def _key(arms: Iterable[str]) -> str:
    swatches = (f'<span><svg width="30" height="8">{_line(arm, "0,4 30,4")}</svg> {escape(arm)}</span>' for arm in arms)
    return f'<p class="key">{" ".join(swatches)}</p>'


def _line(arm: str, points: str) -> str:
    colour, dashes = _STROKES.get(arm, _OURS)
    return f'<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="2" stroke-dasharray="{dashes}"/>'


def _plot(metric: str, axis: str, curves: Mapping[str, Mapping[int, float]]) -> str:
    """The places on the axis are evenly spaced. Costs are on a logarithmic scale."""
    places = sorted({at for curve in curves.values() for at in curve})
    values = [value for curve in curves.values() for value in curve.values()]
    ticks, height = _logarithmic(values) if metric.endswith("cost") else ([0, 0.5, 1], lambda share: share)

    def x(at: int) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * places.index(at) / max(len(places) - 1, 1), 1)

    def y(value: float) -> float:
        return round(_BOTTOM - (_BOTTOM - _TOP) * height(value), 1)

    title = escape(f"{label(metric).capitalize()}, by {axis}")
    marks = [
        *(f'<path d="M{_LEFT} {y(tick)}H{_RIGHT}" stroke="#8884"/>' for tick in ticks),
        *(f'<text x="{_LEFT - 6}" y="{y(tick) + 4}" text-anchor="end">{figure(tick)}</text>' for tick in ticks),
        *(f'<text x="{x(at)}" y="{_BOTTOM + 18}" text-anchor="middle">{at}</text>' for at in places),
        *(_line(arm, " ".join(f"{x(at)},{y(value)}" for at, value in curve.items())) for arm, curve in curves.items()),
    ]
    picture = f'<svg width="344" height="196" role="img" aria-label="{title}">{"".join(marks)}</svg>'
    return f"<figure><figcaption>{title}</figcaption>{picture}</figure>"


def _logarithmic(values: list[float]) -> tuple[list[float], Callable[[float], float]]:
    low, high = floor(log10(max(min(values), 1))), ceil(log10(max(*values, 1)) + 1e-9)
    return [10.0**power for power in range(low, high + 1)], lambda value: (log10(max(value, 1)) - low) / (high - low)
