"""This module draws the report's plots as inline SVG. Each arm has its own dashes as well as its colour."""

from collections.abc import Callable, Iterable, Mapping
from html import escape
from math import ceil, floor, log10

from muniment.app.evaluation.results import Estimate
from muniment.app.evaluation.tables import estimate, figure, label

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
_WIDTH, _HEIGHT = 400, 220
_LEFT, _RIGHT, _TOP, _BOTTOM = 44, 380, 10, 194
_BARS_LEFT, _BARS_RIGHT = 104, 320


def swatch(arm: str) -> str:
    return f'<svg width="30" height="8" aria-hidden="true">{_line(arm, "0,4 30,4")}</svg>'


def bars(metric: str, arms: Mapping[str, Estimate]) -> str:
    """Draw a bar for each arm's mean, crossed by its interval."""
    longest = max(each.high or each.mean for each in arms.values()) or 1

    def x(value: float) -> float:
        return round(_BARS_LEFT + (_BARS_RIGHT - _BARS_LEFT) * value / longest, 1)

    marks = []
    for row, (arm, each) in enumerate(arms.items()):
        y, end = round(_HEIGHT * (row + 0.5) / len(arms)), x(each.high or each.mean)
        marks += [
            _text(_BARS_LEFT - 8, y + 4, "end", arm),
            f'<path d="M{x(0)} {y}H{x(each.mean)}" stroke="{_STROKES.get(arm, _OURS)[0]}" stroke-width="14"/>',
            f'<path d="M{end if each.low is None else x(each.low)} {y}H{end}" stroke="currentColor"/>',
            _text(end + 6, y + 4, "start", estimate(each)),
        ]
    return _figure(label(metric).capitalize(), marks)


def lines(metric: str, axis: str, curves: Mapping[str, Mapping[int, float]]) -> str:
    """The places on the axis are evenly spaced. Costs are on a logarithmic scale, and all else is a share."""
    places = sorted({at for curve in curves.values() for at in curve})
    values = [value for curve in curves.values() for value in curve.values()]
    is_cost = metric.endswith("cost")
    ticks, height = _logarithmic(values) if is_cost else ([0, 0.25, 0.5, 0.75, 1], lambda share: share)

    def x(at: int) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * places.index(at) / max(len(places) - 1, 1), 1)

    def y(value: float) -> float:
        return round(_BOTTOM - (_BOTTOM - _TOP) * height(value), 1)

    marks = [
        *(f'<path d="M{_LEFT} {y(tick)}H{_RIGHT}" stroke="#8884"/>' for tick in ticks),
        *(_text(_LEFT - 6, y(tick) + 4, "end", figure(tick)) for tick in ticks),
        *(_text(x(at), _BOTTOM + 18, "middle", str(at)) for at in places),
        *(_line(arm, " ".join(f"{x(at)},{y(value)}" for at, value in curve.items())) for arm, curve in curves.items()),
    ]
    return _figure(f"{label(metric).capitalize()}, by {axis}{' (log scale)' if is_cost else ''}", marks)


def _logarithmic(values: list[float]) -> tuple[list[float], Callable[[float], float]]:
    low, high = floor(log10(max(min(values), 1))), ceil(log10(max(*values, 1)) + 1e-9)
    return [10.0**power for power in range(low, high + 1)], lambda value: (log10(max(value, 1)) - low) / (high - low)


def _figure(title: str, marks: Iterable[str]) -> str:
    picture = f'<svg viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img" aria-label="{escape(title)}">{"".join(marks)}</svg>'
    return f"<figure><figcaption>{escape(title)}</figcaption>{picture}</figure>"


def _line(arm: str, points: str) -> str:
    colour, dashes = _STROKES.get(arm, _OURS)
    return f'<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="2" stroke-dasharray="{dashes}"/>'


def _text(x: float, y: float, anchor: str, words: str) -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(words)}</text>'
