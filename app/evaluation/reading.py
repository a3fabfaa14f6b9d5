"""A reader says what a recipient believes after a handoff. Every arm gets the same reader, which sees only the text."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

import orjson

from muniment.app.language.endpoint import Endpoint


class Belief(NamedTuple):
    holds: frozenset[str] = frozenset()
    banned: frozenset[str] = frozenset()


Vocabulary: TypeAlias = Mapping[str, Iterable[str]]
"""Each topic lists every value that was ever named for it, true or not."""
Reader: TypeAlias = Callable[[str, Vocabulary], dict[str, Belief]]

_NUMBERED = re.compile(r"\(\d+\) ")
_BANS = re.compile(r"\bnever\b", re.IGNORECASE)
_SETS_ASIDE = re.compile(r"\b(?:spike|abandon|ruled out)\b", re.IGNORECASE)
_FLOATS = re.compile(r"\b(?:could|maybe|might)\b", re.IGNORECASE)
_REPORTS = re.compile(r"\blogs show\b", re.IGNORECASE)
_ANSWER = re.compile(r": (yes|no)\b", re.IGNORECASE)

_QUESTIONS = (
    "You take over some work, and know only the handoff below. For each topic listed after it, say what the handoff "
    "establishes. `holds` lists the names that are in force or reported for the topic now: leave out what was only "
    "suggested, was replaced, or was on an abandoned branch, and give both sides of an open conflict. `banned` lists "
    "the names that must never be used for it. Use empty lists where the handoff does not say. Answer with one JSON "
    'object: {"TOPIC": {"holds": [], "banned": []}}.'
)


@dataclass
class _Notes:
    """This holds what the lines so far have said of one topic."""

    in_order: list[str] = field(default_factory=list)
    side_by_side: set[str] = field(default_factory=set)
    set_aside: set[str] = field(default_factory=set)
    banned: set[str] = field(default_factory=set)
    unanswered: str | None = None

    def read(self, line: str, value: str) -> None:
        if _BANS.search(line):
            self.banned.add(value)
        elif _SETS_ASIDE.search(line):
            self.set_aside.add(value)
        elif _FLOATS.search(line):
            self.unanswered = value
        elif _REPORTS.search(line) or not _NUMBERED.match(line):
            self.side_by_side.add(value)
        else:
            self.in_order.append(value)
            self.unanswered = value

    def answer(self, *, yes: bool) -> None:
        if self.unanswered and yes:
            self.in_order.append(self.unanswered)
        elif self.unanswered:
            self.set_aside.add(self.unanswered)
        self.unanswered = None

    def belief(self) -> Belief:
        latest = [value for value in self.in_order if value not in self.set_aside][-1:]
        return Belief(frozenset({*latest, *self.side_by_side} - self.set_aside), frozenset(self.banned))


def literal_reader(text: str, vocabulary: Vocabulary) -> dict[str, Belief]:
    """Believe each line as it is worded, and a later turn over an earlier one. Nothing is missed or invented."""
    topic_of = {value: topic for topic, values in vocabulary.items() for value in values}
    notes = {topic: _Notes() for topic in vocabulary}
    values, topics = _any_of(topic_of), _any_of(vocabulary)
    for line in text.splitlines():
        named = values.findall(line)
        for value in named:
            notes[topic_of[value]].read(line, value)
        if not named and (answer := _ANSWER.search(line)) and (topic := topics.search(line)):
            notes[topic[0]].answer(yes=answer[1].lower() == "yes")
    return {topic: each.belief() for topic, each in notes.items()}


class ModelReader:
    """The model is told the topics, and never the values. It is asked once about each text."""

    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._answers: dict[str, dict[str, object]] = {}

    def __call__(self, text: str, vocabulary: Vocabulary) -> dict[str, Belief]:
        question = f"{text}\n\nTopics: {', '.join(vocabulary)}"
        if question not in self._answers:
            self._answers[question] = _by_topic(self._endpoint.complete(_QUESTIONS, question, as_json=True), vocabulary)
        answers = self._answers[question]
        return {topic: _belief(answers.get(topic), _any_of(values)) for topic, values in vocabulary.items()}

    def caveats(self) -> list[str]:
        lost, asked = sum(not each for each in self._answers.values()), len(self._answers)
        words = f"{lost} of the model's {asked} answers were not JSON about the topics, and count as knowing nothing."
        return [words] if lost else []


def _by_topic(reply: str, vocabulary: Vocabulary) -> dict[str, object]:
    try:
        answers = orjson.loads(reply[reply.index("{") : reply.rindex("}") + 1])
    except ValueError:
        return {}
    return {topic: answers[topic] for topic in vocabulary if topic in answers}


def _any_of(phrases: Iterable[str]) -> re.Pattern[str]:
    longest_first = sorted(phrases, key=lambda phrase: (-len(phrase), phrase))
    return re.compile(rf"\b(?:{'|'.join(map(re.escape, longest_first)) or '(?!)'})\b")


def _belief(answer: object, values: re.Pattern[str]) -> Belief:
    given = answer if isinstance(answer, dict) else {"holds": answer}
    return Belief(*(frozenset(values.findall(str(given.get(part)))) for part in Belief._fields))
