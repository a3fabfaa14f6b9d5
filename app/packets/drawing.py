"""These functions decide which memories a prompt or a tool call draws into a context that already holds some.

What a person meant for a path, a command or a topic is due whenever that comes up. Imported statements are many, so
each must clear a bar with its wording and its relevance together. The bar rises as a turn is given more text.
"""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from muniment.app.ledger.encoding import letters
from muniment.app.packets import relevance
from muniment.app.packets.corpus import Corpus, Entry, Weight, condition_from
from muniment.app.packets.ranking import best
from muniment.app.packets.relevance import LONGEST_QUERY, Bearing, query_terms
from muniment.app.packets.touching import Touch
from muniment.models.packets.moments import Drawn
from muniment.models.packets.packet import PacketRequest

_BAR = 55
_CHARACTERS_A_POINT = 90
"""The bar rises by one for so many characters that the turn has been given."""
_FIRST_MEETING = 700
"""When a condition is first met, so many characters of what it holds come whatever the bar."""
_SMALL_GROUP = 2_000
"""If all that newly applies is no longer than this, all of it comes."""
_DECIDED_LIFT = 60
_LABEL_SIZE = 30
_PROMPT_TOKENS, _TOOL_TOKENS = 1_000, 1_400
_REMEMBERED = 150
_LISTED = 60
_PATH_IN_PROSE = re.compile(r"[\w.-]*(?:/[\w.@\[\]-]*\w)+|[\w-]+\.[A-Za-z]\w{0,7}\b")


@dataclass(frozen=True)
class Context:
    """This is what drawing needs to know of an agent's context."""

    held: Collection[str] = frozenset()
    interest: Mapping[str, int] = field(default_factory=dict)
    """It says how much each memory bears on the prompts so far."""
    met: Collection[str] = frozenset()
    """An earlier moment met the conditions that have these keys."""
    given: int = 0
    """It has been given so many characters since the prompt that set its task."""


def for_prompt(corpus: Corpus, context: Context, bearing: Bearing, applying: Sequence[Entry]) -> Drawn:
    return _drawn(corpus, context, bearing, applying, _PROMPT_TOKENS)


def for_touch(corpus: Corpus, context: Context, touch: Touch, applying: Sequence[Entry]) -> Drawn:
    scores = dict(relevance.of_commands(corpus, touch.runs))
    for path in (touch.paths or touch.changed)[:10]:
        scores |= {each: max(score, scores.get(each, 0)) for each, score in relevance.of_path(corpus, path).items()}
    scores = dict.fromkeys((each.id for each in applying), 0) | scores
    bearing = Bearing({each: score + context.interest.get(each, 0) for each, score in scores.items()})
    return _drawn(corpus, context, bearing, applying, _TOOL_TOKENS)


def for_paths(corpus: Corpus, request: PacketRequest, near: Mapping[str, int]) -> Drawn:
    """Draw for a client without hooks, which names its paths when it asks for a packet."""
    interest = relevance.of_prompt(corpus, " ".join((request.purpose, *request.paths)), near).scores
    applying = meeting(corpus, Touch(paths=request.paths))
    due = _due(applying)
    scores = {each.id: corpus.prior(each) + interest.get(each.id, 0) for each in applying if each.id not in due}
    return Drawn(due=due, ranked=tuple(best(scores, len(scores))), room=request.budget // 2)


def meeting(corpus: Corpus, touch: Touch) -> list[Entry]:
    groups = corpus.by_condition.items()
    return [entry for condition, entries in groups if touch.meets(condition_from(condition)) for entry in entries]


def on_topic(corpus: Corpus, prompt: str) -> list[Entry]:
    """A short topic is met by one of its words. A long one describes a whole rule file, and needs two."""
    said = set(query_terms(prompt))
    topics = ((query_terms(condition_from(condition).topic), group) for condition, group in corpus.by_condition.items())
    return [each for words, group in topics if len(said.intersection(words)) > (len(words) > 6) for each in group]


def paths_in(prompt: str) -> list[str]:
    words = (word for word in prompt[:LONGEST_QUERY].split() if len(word) < 300)
    return [path for word in words for path in _PATH_IN_PROSE.findall(word)]


def carried_over(earlier: Mapping[str, int], latest: Mapping[str, int]) -> Mapping[str, int]:
    """A new prompt often goes on with the same task, so the earlier ones still count, at half their weight."""
    if not latest:
        return earlier
    scores = {each: max(earlier.get(each, 0) // 2, latest.get(each, 0)) for each in {*earlier, *latest}}
    return {each: scores[each] for each in best(scores, _REMEMBERED)}


def condition_key(entry: Entry) -> str:
    """A condition is part of a memory's text, so a session's notes hold only a digest of it."""
    return letters((entry.condition or "").encode())


def _due(applying: Iterable[Entry]) -> tuple[str, ...]:
    due = {each for each in applying if each.decided or each.guard or each.weight == Weight.MUST_KEEP}
    return tuple(each.id for each in sorted(due, key=lambda each: (-each.stakes, -each.decided, each.id)))


def _drawn(corpus: Corpus, context: Context, bearing: Bearing, applying: Sequence[Entry], room: int) -> Drawn:
    unheld = {each.id: each for each in applying if each.id not in context.held and not _said(corpus, context, each)}
    due = _due(unheld.values())
    new = {each.id for each in unheld.values() if each.id not in due and condition_key(each) not in context.met}
    scores = {
        entry.id: corpus.prior(entry) + bearing.scores.get(entry.id, 0) + _DECIDED_LIFT * bool(entry.decided)
        for entry in map(corpus.eligible.__getitem__, {*bearing.scores, *bearing.answers, *unheld})
        if entry.id not in due and (entry.id in unheld or _may_come(corpus, context, entry))
    }
    small = sum(corpus.eligible[each].size for each in new) <= _SMALL_GROUP
    ranked = [each for each in dict.fromkeys(bearing.answers) if each in scores]
    given = first = 0
    for memory_id in best(scores, len(scores)):
        size = corpus.eligible[memory_id].size + _LABEL_SIZE
        welcome = memory_id in new and (small or first < _FIRST_MEETING)
        if memory_id not in ranked and (
            welcome or scores[memory_id] > _BAR + (context.given + given) // _CHARACTERS_A_POINT
        ):
            ranked.append(memory_id)
            given, first = given + size, first + size * (memory_id in new)
    return Drawn(due=due, ranked=tuple(ranked[:_LISTED]), room=room, more=len(new.difference(ranked[:_LISTED])))


def _may_come(corpus: Corpus, context: Context, entry: Entry) -> bool:
    """A memory for some paths or commands waits for them, however well its words match."""
    if entry.id in context.held or entry.weight == Weight.COOLED or _said(corpus, context, entry):
        return False
    return not entry.applies_when.guardable or condition_key(entry) in context.met


def _said(corpus: Corpus, context: Context, entry: Entry) -> bool:
    return any(twin.id in context.held and entry.repeats(twin) for twin in corpus.twins.get(entry.says, ()))
