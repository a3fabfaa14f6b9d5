"""This module finds the words in which two texts differ."""

import re
from difflib import SequenceMatcher
from typing import TypeAlias

Spans: TypeAlias = list[tuple[int, int]]

# Scripts written without spaces are compared a character at a time.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[^\W{_UNSPACED}]+(?:[.,'’][^\W{_UNSPACED}]+)*|\S")
_MOST_MARKED = 0.6


def differing(one: str, other: str) -> tuple[Spans, Spans]:
    """Return slices of each text. Texts with little in common get none, because marking every word says nothing."""
    ours, theirs = list(_WORD.finditer(one)), list(_WORD.finditer(other))
    matcher = SequenceMatcher(None, [word[0] for word in ours], [word[0] for word in theirs])
    changes = [each[1:] for each in matcher.get_opcodes() if each[0] != "equal"]
    found = (
        [(ours[start].start(), ours[end - 1].end()) for start, end, _, _ in changes if end > start],
        [(theirs[start].start(), theirs[end - 1].end()) for _, _, start, end in changes if end > start],
    )
    shares = (
        sum(end - start for start, end in spans) / (len(text) or 1)
        for spans, text in zip(found, (one, other), strict=True)
    )
    return ([], []) if min(shares) > _MOST_MARKED else found
