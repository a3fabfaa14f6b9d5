"""A statement is a rough reading of a sentence: its subject, what it says of that, and whether it denies it."""

import re
from dataclasses import dataclass
from functools import cached_property

from muniment.app.comparison import grammar, lexicon
from muniment.app.comparison.words import Role, Term, cut

_MOST_SENTENCES = 12

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[A-Z])|(?<=[。！？])|\n+")
_CONTRACTED = re.compile(r"\b(?:(can)(?:not|['’]t)|won['’]t|(\w+)n['’]t)\b", re.IGNORECASE)
_STOPPED = re.compile(r"\b(?:no longer|stopped|off limits)\b", re.IGNORECASE)
_SWITCHED = re.compile(r"\b(is|are|turned) (?:(on)|off)(?= by\b| in\b| for\b|\W*$)")
_GIVEN_UP = re.compile(
    r"(?:\b(?:instead of|rather than)|, not) (?P<a>[^,;]+?)(?=[,;]| for | in |\W*$)"
    r"|(?:(?<=replaced )|(?<=replace ))(?P<b>\S+(?: \S+)?) (?=with )"
    r"|\bfrom (?P<c>\S+(?: \S+)?) (?=to )",
    re.IGNORECASE,
)
_TURNING = re.compile(
    r"\b(?:only|or|except|unless|may|can|before|after|over|under)\b|[<>]"
    r"|[\u2190-\u27bf\U0001f300-\U0001faff]"
)


@dataclass(frozen=True)
class Statement:
    text: str
    terms: tuple[Term, ...]
    denials: tuple[str, ...]
    given_up: tuple[Term, ...]
    """It says that these were given up: the X of "from X to Y" and of "instead of X"."""
    changes: bool
    happened: bool
    """It tells of something that took place."""
    exclusive: bool
    """This is false where more of the same could be true too, as with what something supports or what once happened."""

    @property
    def negated(self) -> bool:
        return len(self.denials) % 2 == 1

    @cached_property
    def keys(self) -> frozenset[str]:
        return frozenset(term.key for term in self.terms)

    @cached_property
    def turning(self) -> frozenset[str]:
        """These small words and signs change what it says."""
        return frozenset(_TURNING.findall(self.text.lower()))

    def having(self, role: Role) -> list[Term]:
        return [term for term in self.terms if term.role is role]


def read(text: str) -> tuple[Statement, ...]:
    return tuple(map(_statement, sentences(text)))


def sentences(text: str) -> list[str]:
    return [each.strip() for each in _SENTENCE_END.split(text, _MOST_SENTENCES) if each.strip()]


def _statement(sentence: str) -> Statement:
    plain = _CONTRACTED.sub(lambda match: f"{match[1] or match[2] or 'will'} not", sentence)
    plain = _SWITCHED.sub(lambda match: "is enabled" if match[2] else "is disabled", _STOPPED.sub("not", plain))
    changes = not lexicon.CHANGES.isdisjoint(plain.lower().split())
    left = _GIVEN_UP.search(plain)
    if left and (left["a"] or changes):
        plain = f"{plain[: left.start()]} {plain[left.end() :]}"
        given_up = tuple(each for each in cut(f" {left[left.lastgroup or 0]}") if not each.is_small)
    else:
        given_up = ()
    pieces = list(cut(plain))
    verb = grammar.find_verb(pieces)
    happened = not changes and grammar.is_past(pieces[verb:])
    return Statement(
        text=sentence,
        terms=tuple(grammar.with_roles(pieces, verb)),
        denials=tuple(each.text for each in pieces if each.label == "denial"),
        given_up=given_up,
        changes=changes,
        happened=happened,
        exclusive=changes or not (happened or grammar.leaves_room(pieces[verb:])),
    )
