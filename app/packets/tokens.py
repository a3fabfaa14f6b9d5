"""This module estimates, offline, how many tokens a model reads. A text costs the sum of its lines.

Real vocabularies are large, differ between vendors and are downloaded at first use, so this counts the features that
make text dear. The weights were fitted to Mistral's Tekken vocabulary so as to err high; the token benchmark measures
by how much. A released counter never changes.
"""

import re
from functools import lru_cache

COUNTER = "muniment-estimate/1"

_MARK = r"!-/:-@\[-`{-~"
_HUNDREDTHS_ASCII = {
    r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])": 95,  # a word, or one hump of an identifier
    r"(?<=[^ A-Za-z])[A-Za-z]|[a-z][A-Z]": 16,  # one with no space before it
    r"[A-Za-z]{8}": 33,
    r"[A-Z]{2}": 80,
    r"[bcdfgjkmpqvwxz]{2}|q[^u]|[jz]": 96,  # spellings that are rare in English, and common in ids
    r"[b-df-hj-np-tv-xz]{4}": 25,
    r"[0-9]": 100,
    r" [0-9]": 200,
    rf"[{_MARK}]+": 98,
    rf"[{_MARK}]{{3}}": 95,
    r"[\[\]<>]": 50,
    rf"(?<![{_MARK}])\Z": 45,  # a line's end, which merges only with punctuation
    r"  +|[\x00-\x1f]": 70,
    r" {17}": 100,
}
_HUNDREDTHS_OTHER = {
    "[\x80-\u07ff]": 50,
    "[\u3040-\u30ff]": 75,
    "[\u4e00-\u9fff]": 130,
    "[\uac00-\ud7af]": 90,
    "[\u0800-\u0dff\u1e00-\u206f\u3000-\u303f\uff00-\uffef]": 110,
    "[\u0e00-\u1dff\u2070-\u2fff\u3100-\u4dff\ua000-\uabff\ud7b0-\ufeff\ufff0-\uffff]": 250,
    "[\U00010000-\U0010ffff]": 400,
}


def count_tokens(text: str) -> int:
    return sum(map(_line, text.removesuffix("\n").split("\n"))) if text else 0


@lru_cache(maxsize=16_384)
def _line(line: str) -> int:
    features = _features(ascii_only=line.isascii())
    return -(-sum(weight * len(pattern.findall(line)) for pattern, weight in features) // 100)


@lru_cache
def _features(*, ascii_only: bool) -> list[tuple[re.Pattern[str], int]]:
    """Wide character classes are slow to compile, and most processes never need them."""
    weights = _HUNDREDTHS_ASCII if ascii_only else _HUNDREDTHS_ASCII | _HUNDREDTHS_OTHER
    return [(re.compile(pattern), weight) for pattern, weight in weights.items()]
