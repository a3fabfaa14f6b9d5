"""This module writes the results as one HTML file, with its plots inline. It loads nothing and runs nothing."""

import re
from collections.abc import Iterable
from html import escape

from muniment.app.evaluation import plots
from muniment.app.evaluation.findings import AXES, CONDITIONS
from muniment.app.evaluation.results import Part, Results
from muniment.app.evaluation.tables import Table, break_even_table, depth_table, findings_table, label, scores_table

_AXES = {**AXES, Part.SEED: "compactions"}
_BARS = {Part.SEED: ("loyalty",), Part.LOCOMO: ("evidence_recall", "answer_words")}
_ARMS = {
    "transcript": "everything, whatever the budget",
    "newest": "the newest exchanges",
    "summary": "a library's extractive summary, made again at each handoff",
    "model-summary": "the language model's summary, made again at each handoff",
    "search": "the best matches in the whole transcript, with cue words tuned to these workstreams",
    "oracle-search": "the same, knowing the area and every word that marks a statement",
    "packet": "a packet, with a reviewer who is always right",
    "packet-5": "a packet, with 5% of the decisions wrong or missing",
    "packet-20": "a packet, with 20% of the decisions wrong or missing",
    "seed": "a packet laid out as an operating seed",
}
_HEAD = """<!doctype html><html lang="en"><meta charset="utf-8"><title>Handoff benchmark</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
:root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif; --met: #007a4d; --not-met: #c02b1d; }
@media (prefers-color-scheme: dark) { :root { --met: #4cd4a0; --not-met: #ff8a7a; } }
body { max-width: 76rem; margin: 2rem auto; padding: 0 1rem; }
h2 { margin-top: 3rem; line-height: 1.25; }
ul { padding-left: 1.2rem; }
.arms { padding-left: 36px; text-indent: -36px; list-style: none; }
.key span { display: inline-block; margin-right: 1rem; font-size: 13px; }
.plots { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(22rem, 100%), 1fr)); gap: 1.5rem 2rem; }
figure { margin: 0; max-width: 30rem; }
figcaption { font-weight: 600; }
svg text { fill: currentColor; font-size: 11px; }
section { overflow-x: auto; margin-top: 1rem; }
table { width: 100%; border-collapse: collapse; font-size: 13px; font-variant-numeric: tabular-nums; }
th, td { padding: .25rem .6rem; border-bottom: 1px solid #8883; text-align: left; }
th, td:nth-child(2), .met, .not-met { white-space: nowrap; }
tr > :first-child { position: sticky; left: 0; padding-left: 0; background: Canvas; }
.group th { padding-top: 1rem; border: 0; }
small { opacity: .7; }
.met { color: var(--met); font-weight: 600; }
.not-met { color: var(--not-met); font-weight: 600; }
</style>"""


def report(results: Results) -> str:
    settings = results.settings
    about = (
        f"Workstreams: {settings.seeds}, from seed {settings.seed}. Orders of each: {settings.orders}. Budget: "
        f"{settings.budget:,} tokens. Model: {settings.model or 'none'}."
    )
    prices = ", ".join(f"{label(name)} {value:,g}" for name, value in settings.costs)
    reading = f"Figures are means, ± half of a 95% interval. Costs are in uncached input tokens, from: {prices}."
    arms = [arm for arm in _ARMS if any(arm in each for each in results.scores.values())]
    page = [
        _HEAD,
        f"<h1>Handoff benchmark</h1><p>{escape(about)}</p>{_list([*results.caveats, reading])}",
        '<h2>What each arm hands over</h2><ul class="arms">',
        *(f"<li>{plots.swatch(arm)} <b>{arm}</b>: {escape(_ARMS[arm])}</li>" for arm in arms),
        f"</ul><h2>Conditions</h2>{_list(CONDITIONS)}",
        _table(findings_table(results)),
        *(_table(scores_table(results, part), above=_plots(results, part)) for part in results.scores),
        _table(depth_table(results)),
        _table(break_even_table(results)),
    ]
    return "\n".join([*page, "</html>\n"])


def _plots(results: Results, part: Part) -> str:
    scores, curves = results.scores[part], results.curves[part]
    bars = [plots.bars(name, {arm: scores[arm][name] for arm in scores}) for name in _BARS.get(part, ("incidents",))]
    lines = [
        plots.lines(name, _AXES[part], {arm: curves[arm].get(name, {}) for arm in curves})
        for name in dict.fromkeys(name for each in curves.values() for name, curve in each.items() if curve)
    ]
    key = " ".join(f"<span>{plots.swatch(arm)} {escape(arm)}</span>" for arm in curves if lines)
    return f'<p class="key">{key}</p><div class="plots">{"".join(bars + lines)}</div>'


def _list(items: Iterable[str]) -> str:
    return f"<ul>{''.join(f'<li>{escape(each)}</li>' for each in items)}</ul>"


def _table(table: Table, above: str = "") -> str:
    if not table.rows:
        return ""
    head = "".join(f"<th>{escape(each)}</th>" for each in table.headings)
    body = "".join(map(_row, table.rows))
    return f"<h2>{escape(table.title)}</h2>{above}<section><table><tr>{head}</tr>{body}</table></section>"


def _row(cells: list[str]) -> str:
    if len(cells) == 1:
        return f'<tr class="group"><th>{escape(cells[0])}</th></tr>'
    return f"<tr>{''.join(map(_cell, cells))}</tr>"


def _cell(words: str) -> str:
    if words in ("met", "not met"):
        return f'<td class="{words.replace(" ", "-")}">{words}</td>'
    return f"<td>{re.sub('±.*', lambda interval: f'<small>{interval[0]}</small>', escape(words))}</td>"
