"""These functions score memories against a prompt, a path or a command, in thousandths.

No packet is replayed through them, because a manifest records what they drew. So they may be improved freely.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

from muniment.app.packets.corpus import Corpus
from muniment.app.packets.ranking import postings, rarity
from muniment.app.packets.terms import terms

LONGEST_QUERY = 4_000

_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_FUNCTION_WORDS = frozenset(
    terms(
        "after again all also am any back because before being both but can cannot could don done each else even ever "
        "every few get give go going got here if just let like made make many may me might more most much must my "
        "need no nor not now off once one only other out over own please same shall should so some still such than "
        "then these those through too under until up us use very want way well whether while without yes yet"
    )
)


def query_terms(text: str) -> list[str]:
    """Return the distinct words that could tell memories apart. An identifier counts whole and by its parts."""
    text = text[:LONGEST_QUERY]
    found = dict.fromkeys([*terms(text), *terms(_HUMP.sub(" ", text))])
    return [term for term in found if term not in _FUNCTION_WORDS and not term.isdecimal()]


def by_words(corpus: Corpus, query: Iterable[str]) -> Counter[str]:
    scores: Counter[str] = Counter()
    for term in query:
        scores.update(postings(term, corpus))
    return scores


def coverage(corpus: Corpus, query: list[str], memory_id: str) -> int:
    """Return the share of the query that one memory holds. Rare words count most, and unknown words most of all."""
    weights = {term: rarity(len(postings(term, corpus)), corpus) for term in query}
    held = sum(weight for term, weight in weights.items() if memory_id in postings(term, corpus))
    return 1000 * held // (sum(weights.values()) or 1)


def scaled(scores: Mapping[str, int], least_top: int = 1) -> dict[str, int]:
    """Give the best score 1,000, unless it is below `least_top`, so that a weak best match stays weak."""
    top = max(least_top, *scores.values(), 1)
    return {memory_id: 1000 * score // top for memory_id, score in scores.items()}
