"""Code, names and numerals cannot be reworded, so texts that differ in one of them are not duplicates."""

import re
import unicodedata
from collections.abc import Iterator

from muniment.app.comparison import lexicon
from muniment.app.comparison.words import Term, cut

_CODE_SPAN = re.compile(r"`+([^`\n]+)`+")
_BARE_CODE = re.compile(
    r"(?<![\w-])--?[A-Za-z][\w-]*"  # A flag.
    r"|(?<![\w.])(?!e\.g\b|i\.e\b)[~.$@]?/?[A-Za-z_][\w-]*(?:(?:[./_]|::)[\w*-]+)+"  # A path or an identifier.
    r"|(?<![\w.])[.$@/][A-Za-z]\w+"
    r"|(?<=\d) ?[kKMGT]i?[bB]\b"  # A megabit is not a megabyte.
    r"|[<>!=~]=|[<>]"
)
_OPENING = re.compile(r"(?<=[.!?] )(?:Do|Don['’]t|Use|Run|Keep|Avoid|Never)\b")
"""These have a capital only because a sentence starts with them."""
_WORD = re.compile(r"[^\W\d_]+")


def missing_from(other: str, text: str) -> list[str]:
    """List the code, names and numerals of `text` that `other` lacks. Two spellings of one amount are equal."""
    flat = " ".join(other.replace("`", "").split())
    absent = [each for each in _code(text) if not re.search(_standing_alone(each), flat)]
    absent += [each for each in text if each > "\x7f" and unicodedata.numeric(each, -1) >= 0 and each not in other]
    theirs = {term.key for term in cut(other)}
    prose = _OPENING.sub(" ", _BARE_CODE.sub(" ", _CODE_SPAN.sub(" ", text)))
    absent += [
        term.text
        for term in cut(text)
        if (term.is_amount or (term.label == "name" and term.text in prose and not _is_stress(term)))
        and term.key not in theirs
        and not _abbreviates(term, other)
    ]
    return list(dict.fromkeys(absent))


def _is_stress(term: Term) -> bool:
    return len(term.text) > 2 and term.text.lower() in lexicon.SMALL


def _code(text: str) -> Iterator[str]:
    yield from (" ".join(span.split()) for span in _CODE_SPAN.findall(text))
    yield from (each.strip() for each in _BARE_CODE.findall(_CODE_SPAN.sub(" ", text)))


def _standing_alone(code: str) -> str:
    return rf"(?<![A-Za-z_/-]){re.escape(code)}(?![\w/=-]|\.\w)"


def _abbreviates(term: Term, text: str) -> bool:
    """Say whether the term is made of the initials of some words in the text, as "PR" is of "pull request"."""
    letters = term.text.removesuffix("s")
    initials = "".join(word[0] for word in _WORD.findall(text)).upper()
    return len(letters) > 1 and letters.isupper() and letters in initials
