"""A ranker scores how much each eligible memory bears on a purpose. Scores are integers; ties go to the lower id.

A released ranker never changes: a better one gets a new name here.
"""

import heapq
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from decimal import Decimal
from itertools import chain, islice

from muniment.app.packets.corpus import Corpus
from muniment.app.packets.terms import terms
from muniment.models.packets.packet import Affinity, Basis

LEXICAL = "bm25-porter/1"
FUSED = "bm25-porter+meaning/1"

_WORDS_AT_MOST = 450
"""The best match by words is worth as much as a cosine of this many thousandths."""
_POSTINGS_WORTH_ADDING, _MOST_SCORED = 20_000, 2_000

Scores = Mapping[str, int]


def lexical(basis: Basis, corpus: Corpus) -> Scores:
    return by_terms(corpus, set(terms(basis.request.purpose)))


def by_terms(corpus: Corpus, query: Iterable[str]) -> Scores:
    """Return each memory's BM25 score for these terms."""
    scores: Counter[str] = Counter()
    for term in query:
        scores.update(_postings(term, corpus))
    return scores


def by_telling_terms(corpus: Corpus, query: Collection[str]) -> Scores:
    """Return the scores of `by_terms`. Where that would be slow, only the holders of the rarest terms are scored."""
    holders = sorted(map(corpus.index.holding, query), key=len)
    if sum(map(len, holders)) <= _POSTINGS_WORTH_ADDING:
        return by_terms(corpus, query)
    places = set(islice(chain.from_iterable(holders), _MOST_SCORED))
    return _scored(corpus, places, {term: rarity_of(term, corpus) for term in query})


def _postings(term: str, corpus: Corpus) -> Scores:
    """Return the term's score in each memory that holds it."""
    if term not in corpus.postings:
        corpus.postings[term] = _bm25(term, corpus)
    return corpus.postings[term]


def rarity(holders: int, corpus: Corpus) -> int:
    """Return a term's inverse document frequency, in thousandths. Decimal's logarithm is the same on every platform."""
    return int(1000 * (Decimal(2 * len(corpus.eligible) + 2) / (2 * holders + 1)).ln())


def rarity_of(term: str, corpus: Corpus) -> int:
    return rarity(len(corpus.index.holding(term)), corpus)


def fused(basis: Basis, corpus: Corpus) -> Scores:
    """Score by words and meaning together. The model's scores come with the basis, so a replay needs no model."""
    words = lexical(basis, corpus)
    top = max(words.values(), default=1)
    scores = {memory_id: 1 + 1000 * _WORDS_AT_MOST * score // top for memory_id, score in words.items()}
    near = basis.affinity.scores if basis.affinity else {}
    # Only the nearest were recorded, so each counts by its lead over the last of them.
    least = min(near.values(), default=0)
    for memory_id in near.keys() & corpus.eligible.keys():
        scores[memory_id] = scores.get(memory_id, 1) + 1000 * (near[memory_id] - least)
    return scores


RANKERS: dict[str, Callable[[Basis, Corpus], Scores]] = {LEXICAL: lexical, FUSED: fused}


def with_affinity(basis: Basis, affinity: Affinity | None) -> Basis:
    return basis.but(affinity=affinity, versions=basis.versions.but(ranker=FUSED)) if affinity else basis


def best(scores: Scores, limit: int) -> list[str]:
    """Return the best ids in order. A cut-off is found from the scores first, which is faster than sorting them all."""
    least = min(heapq.nlargest(limit, scores.values()), default=0)
    contenders = sorted(memory_id for memory_id, score in scores.items() if score >= least)
    return sorted(contenders, key=scores.__getitem__, reverse=True)[:limit]


def _bm25(term: str, corpus: Corpus) -> dict[str, int]:
    return _scored(corpus, corpus.index.holding(term), {term: rarity_of(term, corpus)})


def _scored(corpus: Corpus, places: Iterable[int], weights: Mapping[str, int]) -> dict[str, int]:
    """Score in thousandths, with k1 = 1.2 and b = 0.75."""
    size, total, entries = len(corpus.eligible), corpus.index.total_terms, corpus.in_order
    scores = {}
    for place in places:
        words, score = (entries[place].terms or "").split(), 0
        for term in weights.keys() & words:
            count = words.count(term)
            score += 1 + weights[term] * 22 * count * total // ((10 * count + 3) * total + 9 * len(words) * size)
        scores[entries[place].id] = score
    return scores
