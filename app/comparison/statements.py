"""A rough reading of a sentence: what it is about, what it says of that, and whether it denies it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from muniment.app.comparison import lexicon
from muniment.app.comparison.amounts import amounts_at
from muniment.app.packets.terms import terms

_MOST_SENTENCES = 12
_MOST_CHARACTERS = 400

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[A-Z])|(?<=[。！？])|\n+")
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_PIECE = re.compile(
    rf"[{_UNSPACED}:=]|[$€£¥#/]?[^\W{_UNSPACED}]+(?:[./'’][^\W{_UNSPACED}]+|(?:-\w+){{0,3}}-\d\w*)*(?:\+\+|#|/)?"
)
_CONTRACTED = re.compile(r"\b(?:(can)(?:not|['’]t)|won['’]t|(\w+)n['’]t)\b", re.IGNORECASE)
_STOPPED = re.compile(r"\b(?:no longer|stopped|off limits)\b", re.IGNORECASE)
_SWITCHED = re.compile(r"\b(is|are|turned) (?:(on)|off)(?= by\b| in\b| for\b|\W*$)")
_GIVEN_UP = re.compile(
    r"(?:\b(?:instead of|rather than)|, not) (?P<a>[^,;]+?)(?=[,;]| for | in |\W*$)"
    r"|(?:(?<=replaced )|(?<=replace ))(?P<b>\S+(?: \S+)?) (?=with )"
    r"|\bfrom (?P<c>\S+(?: \S+)?) (?=to )",
    re.IGNORECASE,
)
_WORD_OR_SIGN = re.compile(r"[a-z]+|[<>]|(?<!\S)[+-](?=\d)")
_CODE = re.compile(r"[\d_./#+]|.[A-Z]")
_PREFIX = re.compile(r"^(?:un|in|im|non|a)(?=\w{4})")


class Role(Enum):
    SUBJECT = auto()
    CONDITION = auto()
    VERB = auto()
    VALUE = auto()


class Term(NamedTuple):
    key: str
    """Equal for two spellings of one thing."""
    text: str
    label: str
    """"word", "name", or an amount's label."""
    dimension: str = ""
    """An amount's dimension, or a name's family."""
    role: Role = Role.VALUE
    after: str = ""
    """The small word or light verb that introduces its phrase."""

    @property
    def is_amount(self) -> bool:
        return self.label not in ("word", "name")


@dataclass(frozen=True)
class Statement:
    text: str
    terms: tuple[Term, ...]
    denials: tuple[str, ...]
    given_up: tuple[Term, ...]
    """What it says has been left behind: the X of "from X to Y" and of "instead of X"."""
    changes: bool
    happened: bool
    """It tells of something that took place."""
    exclusive: bool
    """False where more of the same could be true as well: what something supports, or what once happened."""

    @property
    def negated(self) -> bool:
        return len(self.denials) % 2 == 1

    @cached_property
    def keys(self) -> frozenset[str]:
        return frozenset(term.key for term in self.terms)

    @cached_property
    def turning(self) -> frozenset[str]:
        return lexicon.TURNING.intersection(_WORD_OR_SIGN.findall(self.text.lower()))

    def having(self, role: Role) -> list[Term]:
        return [term for term in self.terms if term.role is role]


def read(text: str) -> tuple[Statement, ...]:
    sentences = [each.strip() for each in _SENTENCE_END.split(text, _MOST_SENTENCES) if each.strip()]
    return tuple(_statement(sentence[:_MOST_CHARACTERS]) for sentence in sentences)


def _statement(sentence: str) -> Statement:
    plain = _CONTRACTED.sub(lambda match: f"{match[1] or match[2] or 'will'} not", sentence)
    plain = _SWITCHED.sub(lambda match: "is enabled" if match[2] else "is disabled", _STOPPED.sub("not", plain))
    changes = not lexicon.CHANGES.isdisjoint(plain.lower().split())
    left = _GIVEN_UP.search(plain)
    if left and (left["a"] or changes):
        plain = f"{plain[: left.start()]} {plain[left.end() :]}"
        given_up = tuple(each for each in _pieces(f" {left[left.lastgroup or 0]}") if not _is_small(each))
    else:
        given_up = ()
    pieces = list(_pieces(plain))
    verb = _verb(pieces)
    happened = not changes and _happened(pieces[verb:])
    return Statement(
        text=sentence,
        terms=tuple(_with_roles(pieces, verb)),
        denials=tuple(each.text for each in pieces if each.label == "denial"),
        given_up=given_up,
        changes=changes,
        happened=happened,
        exclusive=changes or not (happened or _adds(pieces[verb:])),
    )


def _pieces(text: str) -> Iterator[Term]:
    position = 0
    while match := _PIECE.search(text, position):
        if found := amounts_at(text, match.start()):
            amounts, position = found
            written = text[match.start() : position]
            yield from (Term(f"{each.dimension} {each.value}", written, each.label, each.dimension) for each in amounts)
        else:
            position = match.end()
            yield from _word(match[0], first=match.start() == 0)


def _word(text: str, *, first: bool) -> Iterator[Term]:
    word = text.lower()
    bare = _PREFIX.sub("", word)
    opposite = lexicon.NEGATIVES.get(word) or (bare != word and _key(bare) in lexicon.NEGATED_BY_PREFIX and bare)
    if opposite or word in lexicon.NEGATORS or word == "non":
        yield Term("", text, "denial")
        if opposite:
            yield Term(_key(opposite), text, "word")
        return
    key = _key(lexicon.SYNONYMS.get(word, word))
    named = key in lexicon.FAMILIES or _CODE.search(text) or (text[0].isupper() and not first and text != "I")
    yield Term(key, text, "name" if named else "word", lexicon.FAMILIES.get(key, ""))


def _key(word: str) -> str:
    return " ".join(terms(word, keep_stop_words=True))


def _is_small(piece: Term) -> bool:
    word = piece.text.lower()
    return (
        not piece.key
        or (word in lexicon.SMALL and (piece.label == "word" or piece.text.istitle()) and piece.text != "A")
        or (word == "a" and piece.label == "word")
    )


def _verb(pieces: list[Term]) -> int:
    """Where the subject ends. With no tagger, the surest signs are tried first."""
    words = [each.text.lower() if each.label in ("word", "denial") else "" for each in pieces]
    if words and (
        words[0] in lexicon.OPENERS
        or (
            pieces[0].key in lexicon.VERBS
            and not words[0].endswith("s")
            and lexicon.AUXILIARIES.isdisjoint(words)
            and not (len(pieces) > 1 and pieces[1].label == "number")
        )
    ):
        return 0
    possible = [at for at in range(1, min(len(words), 10)) if words[at] and words[at - 1] not in lexicon.DETERMINERS]
    auxiliary = next((at for at in possible if words[at] in lexicon.AUXILIARIES), None)
    known = [at for at in possible if pieces[at].key in lexicon.VERBS or words[at] in lexicon.IRREGULAR_PAST]
    inflected = [at for at in possible if words[at].endswith(("s", "ed"))]
    if auxiliary is not None and lexicon.CLAUSES.isdisjoint(words[:auxiliary]):
        return auxiliary
    if words and words[0].endswith("ed") and pieces[0].key not in lexicon.NEGATED_BY_PREFIX and not known:
        return 0
    past = [at for at in inflected if words[at].endswith("ed")]
    sure = [at for at in known if at in inflected or words[at - 1].endswith("s")]
    joins = [at for at in possible if words[at] in (":", "=")]
    return min(sure + past or known or joins or inflected or [min(2, len(pieces))])


def _adds(predicate: list[Term]) -> bool:
    main = next((each for each in predicate if not _is_small(each)), None)
    return (
        main is None
        or predicate[0].text in ("has", "have", "can")
        or main.key in lexicon.ADDING
        or main.text.endswith("ing")
    )


def _happened(predicate: list[Term]) -> bool:
    main = next((each.text.lower() for each in predicate if not _is_small(each)), "")
    past = main in lexicon.IRREGULAR_PAST or (main.endswith("ed") and not main.endswith("eed"))
    return past and lexicon.PRESENT.isdisjoint(each.text for each in predicate[:3])


def _with_roles(pieces: list[Term], verb: int) -> Iterator[Term]:
    rest = [each.text.lower() for each in pieces[verb : verb + 2]]
    # "Priya owns billing" and "Priya is the lead" are about billing and the lead.
    holder = 0 < verb <= 2 and pieces[0].text.lower() not in lexicon.DETERMINERS and not pieces[verb - 1].is_amount
    holder = holder and bool(rest) and (pieces[verb].key in lexicon.OWNING or rest in (["is", "the"], ["is", "our"]))
    role, after, has_verb, has_value = Role.SUBJECT, "", False, False
    for at, piece in enumerate(pieces):
        word = piece.text.lower()
        if at == verb:
            role, after = Role.VALUE, ""
        is_verb = at >= verb and piece.label == "word" and not (has_verb or has_value or after in lexicon.PREPOSITIONS)
        if _is_small(piece) or word in lexicon.CHANGES or (is_verb and piece.key in lexicon.LIGHT_VERBS):
            has_verb = has_verb or not _is_small(piece)
            if at >= verb and (word in lexicon.CONDITIONS or (has_value and word == "in")):
                role = Role.CONDITION
            if piece.key and word not in lexicon.DETERMINERS | lexicon.FILLERS:
                after = word if word in lexicon.SMALL else piece.key
        elif holder and at < verb:
            yield piece._replace(label="name", after="is")
        elif is_verb and (piece.key in lexicon.VERBS or word.endswith(("ed", "ing")) or at == verb):
            after, has_verb = piece.key, True
            yield piece._replace(role=Role.VERB)
        else:
            has_value = has_value or at >= verb
            before = pieces[at - 1] if at else None
            yield _placed(piece, before, Role.SUBJECT if holder and role is Role.VALUE else role)._replace(after=after)


def _placed(piece: Term, before: Term | None, role: Role) -> Term:
    in_tests = before is not None and (before.text, piece.key) == ("in", "test")
    if piece.text.startswith("#") or piece.key in lexicon.SETTINGS or in_tests:
        return piece._replace(role=Role.SUBJECT if role is Role.SUBJECT else Role.CONDITION)
    if before and piece.dimension == "number":
        if before.dimension in lexicon.FAMILIES.values() or (before.label == "name" and role is Role.VALUE):
            return piece._replace(label="version", role=Role.CONDITION if role is Role.CONDITION else Role.VALUE)
        if before.key in lexicon.LABELS and not before.text.endswith("s") and piece.text.isdecimal():
            return piece._replace(role=Role.SUBJECT)
    # In "kept for 30 days", the amount is what is being said.
    measured = piece.is_amount and role is Role.CONDITION and before is not None and before.text in lexicon.CONDITIONS
    return piece._replace(role=Role.VALUE if measured else role)
