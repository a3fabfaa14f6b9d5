"""An offline estimate of how many tokens a model reads. A text costs the sum of its lines."""

import re

COUNTER = "muniment-estimate/1"

_PIECE = re.compile(r"[A-Za-z]+|[^A-Za-z ]")


def count_tokens(text: str) -> int:
    return sum(1 + len(piece) // 8 for piece in _PIECE.findall(text))
