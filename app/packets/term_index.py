"""This index finds the memories that hold a term. It gives the same answers before and after it has been completed."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate

from muniment.models.progress import Progress, in_batches

_INDEXED_AT_ONCE = 2_000


class TermIndex:
    def __init__(self, texts: Sequence[str]) -> None:
        """Each text is one memory's terms, with a space on both sides of each."""
        self._texts = texts
        self._holders: dict[str, list[int]] = {}
        self._is_complete = False

    @cached_property
    def total_terms(self) -> int:
        return sum(text.count(" ") - 1 for text in self._texts)

    def holding(self, term: str) -> Sequence[int]:
        """Return the places of the texts that contain the term, in order."""
        if not self._is_complete and term not in self._holders:
            self._holders[term] = self._search(term)
        return self._holders.get(term, ())

    def complete(self, progress: Progress) -> None:
        """Index every term. This costs far more than a few searches, so only a resident process does it."""
        if self._is_complete:
            return
        holders: defaultdict[str, list[int]] = defaultdict(list)
        for places in in_batches(range(len(self._texts)), _INDEXED_AT_ONCE, "Indexing", progress):
            for place in places:
                for term in set(self._texts[place].split()):
                    holders[term].append(place)
        self._holders = dict(holders)
        self._is_complete = True

    def _search(self, term: str) -> list[int]:
        (text, ends), wanted = self._joined, f" {term} "
        found, start = [], 0
        while (at := text.find(wanted, start)) >= 0:
            found.append(bisect_right(ends, at))
            start = ends[found[-1]]
        return found

    @cached_property
    def _joined(self) -> tuple[str, list[int]]:
        """One string is searched far faster than many."""
        return "".join(self._texts), list(accumulate(map(len, self._texts)))
