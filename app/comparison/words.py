"""This module cuts a sentence into words, names, amounts and denials."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache
from typing import Literal, NamedTuple

from muniment.app.comparison import lexicon
from muniment.app.comparison.amounts import AmountLabel, amounts_at
from muniment.app.packets.terms import terms

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_PIECE = re.compile(
    rf"[{_UNSPACED}:=]|(?:[$€£¥#/]|(?<!\S)-(?=\d))?[^\W{_UNSPACED}]+"
    rf"(?:[./'’][^\W{_UNSPACED}]+|(?:-\w+){{0,3}}-\d\w*)*(?:\+\+|#|/)?"
)
_CODE = re.compile(r"[\d_./#+]|.[A-Z]")
_PREFIX = re.compile(r"^(?:un|in|im|non|a)(?=\w{4})")


class Role(Enum):
    SUBJECT = auto()
    CONDITION = auto()
    VERB = auto()
    VALUE = auto()


class Term(NamedTuple):
    key: str
    """The key is equal for two spellings of one thing."""
    text: str
    label: Literal["word", "name", "denial"] | AmountLabel
    dimension: str = ""
    """This is an amount's dimension, or a name's family."""
    role: Role = Role.VALUE
    after: str = ""
    """This small word or light verb introduces the term's phrase."""

    @property
    def is_amount(self) -> bool:
        return self.label not in ("word", "name", "denial")

    @property
    def is_small(self) -> bool:
        """It only joins the others. The "A" of "runner A" and the "US" of "in the US" do more."""
        named = self.label == "name" and self.text.isupper()
        return not self.key or (self.text.lower() in lexicon.SMALL and not named)


def cut(text: str) -> Iterator[Term]:
    position = 0
    while match := _PIECE.search(text, position):
        if found := amounts_at(text, match.start()):
            amounts, position = found
            written = text[match.start() : position]
            yield from (Term(f"{each.dimension} {each.value}", written, each.label, each.dimension) for each in amounts)
        else:
            position = match.end()
            yield from _word(match[0], first=match.start() == 0)


@lru_cache(maxsize=50_000)
def _word(text: str, *, first: bool) -> tuple[Term, ...]:
    word = text.lower()
    if word in lexicon.NEGATORS:
        return (Term("", text, "denial"),)
    bare = _PREFIX.sub("", word)
    if opposite := lexicon.NEGATIVES.get(word) or (bare != word and _key(bare) in lexicon.NEGATED_BY_PREFIX and bare):
        return Term("", text, "denial"), Term(_key(opposite), text, "word")
    key = _key(lexicon.SYNONYMS.get(word, word))
    named = key in lexicon.FAMILIES or _CODE.search(text) or (text[0].isupper() and not first and text != "I")
    return (Term(key, text, "name" if named else "word", lexicon.FAMILIES.get(key, "")),)


def _key(word: str) -> str:
    return " ".join(terms(word, keep_stop_words=True))
