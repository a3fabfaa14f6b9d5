"""This module cuts text into the terms that ranking and search compare. Released rankers use it, so it is frozen."""

import re
import unicodedata
from functools import lru_cache

from Stemmer import Stemmer

_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af"
_PIECE = rf"([{_UNSPACED}]+)|((?:[^\W_{_UNSPACED}]|[\u0900-\u0dff])+(?:\+\+|#(?!\w))?)"
_ASCII_PIECE = re.compile(r"[a-z0-9]+(?:\+\+|#(?!\w))?")
_ACCENTS = re.compile("[\u0300-\u036f]")
_APOSTROPHE = re.compile(r"['’](?<=\w.)(?:s\b)?")
_STROKES = str.maketrans("đðøłı", "ddoli")
_STOP_WORDS = frozenset(
    "a about an and are as at be been by did do does for from had has have he her his how i in into is it its of on "  # noqa: SIM905
    "or our she that the their them there they this to was we were what when where which who why will with would "
    "you your".split()
)


def terms(text: str, *, keep_stop_words: bool = False) -> list[str]:
    """Return stems without case or accents. A script without spaces gives each character and each pair."""
    text = text.casefold()
    passed_over = () if keep_stop_words else _STOP_WORDS
    if text.isascii():
        return [_stem(word) for word in _ASCII_PIECE.findall(_APOSTROPHE.sub("", text)) if word not in passed_over]
    text = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text))).translate(_STROKES)
    found = []
    for run, word in re.findall(_PIECE, _APOSTROPHE.sub("", text)):  # Slow to compile, so not before it is needed.
        if run:
            found += [*run, *(run[start : start + 2] for start in range(len(run) - 1))]
        elif word not in passed_over:
            found.append(_stem(word))
    return found


@lru_cache(maxsize=100_000)
def _stem(word: str) -> str:
    # Porter's original algorithm is frozen, where Snowball's English still changes. A Stemmer is not thread-safe.
    return str(Stemmer("porter", 0).stemWord(word)) or word
