"""Invented memories and questions. Word frequencies follow Zipf's law, as in real text."""

import random
from collections.abc import Iterator
from itertools import accumulate, product

_COMMON = """service deploy build database cache queue release test schema index backup token request user config log
metric alert cluster replica migration invoice customer report job worker branch review secret proxy domain storage
timeout retry limit version package script owner team region budget search email payment order account session"""
_SYLLABLES = [
    "ba",
    "con",
    "de",
    "fin",
    "gal",
    "lor",
    "men",
    "nor",
    "pa",
    "ri",
    "sol",
    "ter",
    "val",
    "win",
    "mar",
    "tin",
]
_WORDS = _COMMON.split() + ["".join(parts) for length in (2, 3) for parts in product(_SYLLABLES, repeat=length)]
_FREQUENCIES = list(accumulate(1 / (rank + 10) for rank in range(len(_WORDS))))
_SHAPES = (
    "The {} {} uses the {} {} for every {} in {} {n}.",
    "Each {} {} is kept with its {} until the {} {} of {} {n} is done.",
    "We chose {} over {} because the {} {} slowed {} {} {n}.",
)
MUST_KEEP = 10


def sentences(count: int, seed: int) -> Iterator[str]:
    chance = random.Random(seed)
    for number in range(count):
        yield chance.choice(_SHAPES).format(*chance.choices(_WORDS, cum_weights=_FREQUENCIES, k=6), n=number)


def records(count: int) -> Iterator[dict[str, str]]:
    for number, content in enumerate(sentences(count, seed=0)):
        kind = "decision" if number % 5 == 0 else "fact"
        yield {"content": content, "kind": kind, "stakes": "high" if number < MUST_KEEP else "low"}


def questions(count: int) -> list[str]:
    """All different, so that no answer can be remembered."""
    chance = random.Random(1)
    return [" ".join(chance.choices(_WORDS, cum_weights=_FREQUENCIES, k=3)) for _ in range(count)]


def prompts(count: int) -> list[str]:
    """Each is about one of the first memories, in that memory's words."""
    return [f"Look into this for me. {each}" for each in list(sentences(MUST_KEEP + 100 + count, seed=0))[-count:]]
