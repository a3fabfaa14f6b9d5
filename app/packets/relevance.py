"""These functions say how much each memory bears on a prompt, a path or a command, in hundredths of a log-odds.

No packet is replayed through them, because a manifest records what they drew. So they may be improved freely. Their
weights come from the tuning repositories of the sessions benchmark.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from statistics import median_low
from typing import NamedTuple

from muniment.app.governance.conditions.shell import Run
from muniment.app.packets.corpus import Corpus
from muniment.app.packets.ranking import best, by_telling_terms, rarity, rarity_of
from muniment.app.packets.terms import terms

LONGEST_QUERY = 4_000

_CONSIDERED = 200
_WEAKEST_MATCH = 25
"""A memory bears on a query if it, or another under its heading, scores this percentage of a good match."""
_FEWEST_WORDS = 3
_COVERS = 28
"""A memory that holds this percentage of a query's weight answers it, however short the query is."""
_CLOSE_COSINE = 500
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_FUNCTION_WORDS = frozenset(
    terms(
        "after again all also am any back because before being both but can cannot could don done each else even ever "
        "every few get give go going got here if just let like many may me might more most much must my need no nor "
        "not now off once one only other out over own please same shall should so some still such than then these "
        "those through too under until up us use very want way well whether while without yes yet"
    )
)
_ONLY_LOOKING = frozenset("> cat cd echo find grep head less ls nl printf pwd rg sed sort tail wc which".split())  # noqa: SIM905


class _Weights(NamedTuple):
    own: int
    section: int
    """The best match under a heading lifts the statements beside it by this much."""
    rare_words: int
    """A good match shares so many of the rarest words."""


_PROMPT, _PATH, _COMMAND = _Weights(130, 20, 2), _Weights(120, 50, 2), _Weights(140, 90, 1)


class Bearing(NamedTuple):
    scores: Mapping[str, int]
    answers: Sequence[str] = ()
    """These match so well that they go in whatever their wording."""


def query_terms(text: str) -> list[str]:
    """Return the distinct words that could tell memories apart. An identifier counts whole and by its parts."""
    text = text[:LONGEST_QUERY]
    found = dict.fromkeys([*terms(text), *terms(_HUMP.sub(" ", text))])
    return [term for term in found if term not in _FUNCTION_WORDS and not term.isdecimal()]


def is_query(prompt: str) -> bool:
    """A word or two is an answer to the agent far more often than it is a task."""
    text = prompt[:LONGEST_QUERY]
    return len(text.split()) >= _FEWEST_WORDS or len(query_terms(text)) >= _FEWEST_WORDS


def of_prompt(corpus: Corpus, prompt: str, near: Mapping[str, int]) -> Bearing:
    """`near` holds a model's cosines, in thousandths. A prompt that is not about the work bears on nothing."""
    query = query_terms(prompt) if is_query(prompt) else []
    words = by_telling_terms(corpus, query)
    nearest = [each for each in best(near, 2) if near[each] >= _CLOSE_COSINE]
    known = sum(bool(corpus.index.holding(term)) for term in query)
    if known < max(_FEWEST_WORDS, len(query) // 3):
        return Bearing({}, [*(each for each in best(words, 2) if _coverage(corpus, query, each) >= _COVERS), *nearest])
    scores = Counter(_spread(corpus, words, _PROMPT))
    usual = median_low(near.values()) if near else 0
    scores.update({each: (cosine - usual) // 4 for each, cosine in near.items() if cosine > usual})
    return Bearing(scores, [*best(words, 2), *nearest])


def of_path(corpus: Corpus, path: str) -> Mapping[str, int]:
    return _spread(corpus, by_telling_terms(corpus, query_terms(path)), _PATH)


def of_commands(corpus: Corpus, runs: Iterable[Run]) -> Mapping[str, int]:
    """Only a command's first words say what it does. The rest are its files and messages."""
    plain = (
        [word for word in run.words if not re.search(r"[/\s]", word)]
        for run in runs
        if run.words[0] not in _ONLY_LOOKING
    )
    query = query_terms(" ".join(word for words in plain for word in words[:3]))
    return _spread(corpus, by_telling_terms(corpus, query), _COMMAND)


def _coverage(corpus: Corpus, query: list[str], memory_id: str) -> int:
    """Return the percentage of the query that one memory holds. Rare words count most, and unknown ones most of all."""
    weights = {term: rarity_of(term, corpus) for term in query}
    held = sum(weights[term] for term in weights.keys() & (corpus.eligible[memory_id].terms or "").split())
    return 100 * held // (sum(weights.values()) or 1)


def _spread(corpus: Corpus, words: Mapping[str, int], weights: _Weights) -> dict[str, int]:
    """Scale BM25 scores against a good match, and share each section's best among its statements."""
    good = max([weights.rare_words * rarity(1, corpus), 1, *words.values()])
    scores: dict[str, int] = {}
    for memory_id in best(words, _CONSIDERED):
        if 100 * words[memory_id] < _WEAKEST_MATCH * good:
            break
        lift = weights.section * words[memory_id] // good
        for each in corpus.beside(memory_id):
            scores.setdefault(each, lift + weights.own * words.get(each, 0) // good)
    return scores
