"""These functions decide which memories a prompt or a tool call draws into a context that already holds some.

What a person meant for a path, a command or a topic is always due when that comes up. Imported statements are many, so
they are ranked, and each moment has room for only the best.
"""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field

from muniment.app.ledger.encoding import letters
from muniment.app.packets.corpus import Corpus, Entry, Weight, condition_from
from muniment.app.packets.ranking import best
from muniment.app.packets.relevance import LONGEST_QUERY, by_words, coverage, query_terms, scaled
from muniment.app.packets.touching import Touch
from muniment.models.packets.moments import Drawn
from muniment.models.packets.packet import PacketRequest

_FEWEST_WORDS = 3
_REMEMBERED = 150
_LISTED = 40
_PATH_IN_PROSE = re.compile(r"[\w.@-]*(?:/[\w.@\[\]-]*\w)+/?|[\w-]+\.[A-Za-z]\w{0,7}\b")


@dataclass(frozen=True)
class Context:
    """This is what drawing needs to know of an agent's context."""

    held: Collection[str] = frozenset()
    interest: Mapping[str, int] = field(default_factory=dict)
    """It says how much each memory bears on the prompts so far, in thousandths."""
    met: Collection[str] = frozenset()
    """An earlier tool call met the conditions that have these keys."""


def is_query(prompt: str) -> bool:
    """A word or two is an answer to the agent far more often than it is a task."""
    text = prompt[:LONGEST_QUERY]
    return len(text.split()) >= _FEWEST_WORDS or len(query_terms(text)) >= _FEWEST_WORDS


def paths_in(prompt: str) -> list[str]:
    return [
        each.lstrip("@")
        for word in prompt[:LONGEST_QUERY].split()
        if len(word) < 300
        for each in _PATH_IN_PROSE.findall(word)
    ]


def interest_in(corpus: Corpus, prompt: str, near: Mapping[str, int]) -> dict[str, int]:
    query = query_terms(prompt) if is_query(prompt) else []
    scores = scaled(by_words(corpus, query))
    if not any(coverage(corpus, query, each) > 100 for each in best(scores, 3)):
        return {}
    return {each: scores[each] for each in best(scores, _REMEMBERED)}


def carried_over(earlier: Mapping[str, int], latest: Mapping[str, int]) -> Mapping[str, int]:
    """A new prompt often goes on with the same task, so the earlier ones still count, at half their weight."""
    if not latest:
        return earlier
    scores = {each: max(earlier.get(each, 0) // 2, latest.get(each, 0)) for each in {*earlier, *latest}}
    return {each: scores[each] for each in best(scores, _REMEMBERED)}


def for_prompt(corpus: Corpus, context: Context, prompt: str, interest: Mapping[str, int], named: Touch) -> Drawn:
    applying = [*meeting(corpus, named), *_on_topic(corpus, prompt)]
    waiting = corpus.for_paths - {each.id for each in applying}
    scores = {each: score for each, score in interest.items() if each not in waiting}
    scores |= {each.id: scores.get(each.id, 0) + 300 for each in applying}
    return _drawn(context, applying, scores, 700)


def for_touch(corpus: Corpus, context: Context, touch: Touch) -> Drawn:
    applying = meeting(corpus, touch)
    return _drawn(context, applying, {each.id: 1 + context.interest.get(each.id, 0) for each in applying}, 700)


def for_paths(corpus: Corpus, request: PacketRequest, near: Mapping[str, int]) -> Drawn:
    """Draw for a client without hooks, which names its paths when it asks for a packet."""
    interest = interest_in(corpus, request.purpose, near)
    applying = meeting(corpus, Touch(paths=request.paths))
    scores = {each.id: each.generality + interest.get(each.id, 0) for each in applying}
    due = _due(applying)
    return Drawn(
        due=due, ranked=tuple(each for each in best(scores, len(scores)) if each not in due), room=request.budget // 2
    )


def meeting(corpus: Corpus, touch: Touch) -> list[Entry]:
    groups = corpus.by_condition.items()
    return [entry for condition, entries in groups if touch.meets(condition_from(condition)) for entry in entries]


def condition_key(entry: Entry) -> str:
    return letters((entry.condition or "").encode())


def _on_topic(corpus: Corpus, prompt: str) -> list[Entry]:
    said = set(query_terms(prompt))
    groups = corpus.by_condition.items()
    return [
        each
        for condition, group in groups
        if said & set(query_terms(condition_from(condition).topic))
        for each in group
    ]


def _due(applying: Iterable[Entry]) -> tuple[str, ...]:
    due = [each for each in applying if each.decided or each.guard or each.weight == Weight.MUST_KEEP]
    return tuple(
        dict.fromkeys(each.id for each in sorted(due, key=lambda each: (-each.stakes, -each.decided, each.id)))
    )


def _drawn(context: Context, applying: list[Entry], scores: Mapping[str, int], room: int) -> Drawn:
    due = _due(each for each in applying if each.id not in context.held)
    unheld = {each: score for each, score in scores.items() if each not in context.held and each not in due}
    return Drawn(due=due, ranked=tuple(best(unheld, _LISTED)), room=room)
