"""Choosing what each memory is compared with, and comparing them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice
from typing import TYPE_CHECKING, TypeAlias

from muniment.app.comparison.headings import Note, comparable
from muniment.app.comparison.statements import read
from muniment.app.comparison.verdict import Advice, Infer, compare
from muniment.app.store.analysis.shortlist import Candidate, Shortlist
from muniment.app.store.read_transaction import ReadTransaction
from muniment.models.review.inbox import Likeness, Pair

if TYPE_CHECKING:
    from muniment.app.store.analysis.vectors import Matrix

Shortlists: TypeAlias = dict[Candidate, list[Candidate]]
Pause: TypeAlias = Callable[[], object]
"""Called between small steps, for a door to hold the work up or to stop it."""

_LOOKED_AT = 120
_COMPARED = 5
"""Of those in force, and again of those that wait: a flood of proposals must not crowd out what is in force."""
_READ_BY_MODEL = 3
_RELATED_KEPT = 5


@dataclass(frozen=True)
class Models:
    matrix: "Matrix"
    infer: Infer | None

    def advice(self, one: Candidate, other: Candidate, *, closely: bool) -> Advice:
        cosine = self.matrix.cosine(one.id, other.id)
        return Advice(cosine, self.infer if closely else None, wary=one.waiting and other.waiting)


def compare_by_words(view: ReadTransaction, ids: Sequence[str]) -> list[Pair]:
    """For those who cannot wait for the analysis. Nothing is stored."""
    return judge(shortlists_for(view, ids, None), None)


def shortlists_for(
    view: ReadTransaction,
    ids: Sequence[str],
    models: Models | None,
    *,
    as_waiting: bool = False,
    between: Pause = lambda: None,
) -> Shortlists:
    """With models, the nearest in meaning come first."""
    shortlist = Shortlist(view)
    found = {}
    for named in shortlist.named(ids):
        between()
        subject = named._replace(waiting=True) if as_waiting else named
        groups = shortlist.by_words(subject.content, _LOOKED_AT)
        others = [other for group in groups for other in islice(filter(subject.can_meet, group), _COMPARED)]
        if models:
            near = models.matrix.nearest(models.matrix.vector(subject.id), _LOOKED_AT, 0)
            others = _first(subject, shortlist.named(list(near))) + [
                each for each in others if each.id in models.matrix.row_of
            ]
        found[subject] = list(dict.fromkeys(others))
    return found


def _first(subject: Candidate, ranked: Sequence[Candidate], count: int = _COMPARED) -> list[Candidate]:
    return [
        other
        for waiting in (False, True)
        for other in islice((each for each in ranked if each.waiting == waiting and subject.can_meet(each)), count)
    ]


def judge(shortlists: Shortlists, models: Models | None, between: Pause = lambda: None) -> list[Pair]:
    reading = cache(read)
    found = []
    for subject, others in shortlists.items():
        own = []
        nearest = _first(subject, others, _READ_BY_MODEL)
        for other in others:
            between()
            one, two = sorted((subject, other))
            advice = models.advice(one, two, closely=other in nearest) if models else None
            texts = comparable(*(Note(each.content, each.kind, each.source) for each in (one, two)))
            if verdict := compare(reading(texts[0]), reading(texts[1]), advice):
                own.append(Pair(one.id, two.id, *verdict))
        found += _worth_keeping(own)
    return found


def _worth_keeping(found: Iterable[Pair]) -> list[Pair]:
    ranked = sorted(found, key=lambda pair: (pair.relation.rank, -pair.nearness))
    return ranked[: sum(pair.relation is not Likeness.RELATED for pair in ranked) + _RELATED_KEPT]
