"""These functions choose what each memory is compared with, and compare them."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice
from typing import TYPE_CHECKING, TypeAlias

from muniment.app.comparison.notes import Note
from muniment.app.comparison.verdict import Advice, Infer, Verdict, compare
from muniment.app.store.analysis.shortlist import Candidate, Shortlist
from muniment.app.store.read_transaction import ReadTransaction
from muniment.models.files.imports import IMPORTER
from muniment.models.review.groups import Group
from muniment.models.review.inbox import Likeness, Pair
from muniment.models.scopes import encloses
from muniment.models.vocabulary import Kind

if TYPE_CHECKING:
    from muniment.app.store.analysis.vectors import Matrix

Shortlists: TypeAlias = dict[Candidate, list[Candidate]]
Pause: TypeAlias = Callable[[], object]
"""It is called between small steps, so that a door can hold the work up or stop it."""

_FULL_SHORTLIST, _QUICK_SHORTLIST = 120, 40
_IN_FORCE = (Group.IN_FORCE, Group.CAUTION)
_WORTH_READING = 130
"""The proposer is shown a memory whose words overlap its own by this many thousandths."""
_COMPARED = {Group.IN_FORCE: 8, Group.WAITING: 5, Group.CAUTION: 3, Group.TURNED_DOWN: 3}
_RELATED_KEPT = 5


@dataclass(frozen=True)
class Models:
    matrix: "Matrix"
    infer: Infer | None

    def advice(self, subject: Candidate, others: Sequence[Candidate]) -> Advice:
        return Advice([self.matrix.cosine(subject.id, other.id) for other in others], self.infer)


def compare_by_words(view: ReadTransaction, ids: Sequence[str]) -> list[Pair]:
    """Compare these for a caller that cannot wait for the analysis. Nothing is stored."""
    return judge(shortlists_for(view, ids, None), None)


def nearest_in_force(view: ReadTransaction, text: str, scope: str) -> list[str]:
    """List what holds at this scope and shares enough words with the text to be worth reading, nearest first."""
    ours = Note(text)
    held = (each for each in Shortlist(view).decided_by_words(text, _QUICK_SHORTLIST) if each.group in _IN_FORCE)
    nearest = islice(_reaching(scope, held), _COMPARED[Group.IN_FORCE])
    overlaps = {each.id: ours.overlap(note_of(each)) for each in nearest}
    return sorted((each for each in overlaps if overlaps[each] >= _WORTH_READING), key=lambda each: -overlaps[each])


def repeats_of(view: ReadTransaction, memory_id: str, in_scope: Callable[[str], bool]) -> list[str]:
    """List the memories in the chosen scopes that say the same as this one, by their words."""
    shortlist = Shortlist(view)
    for subject in shortlist.named([memory_id]):
        nearest = shortlist.by_words(subject.content, _QUICK_SHORTLIST)
        others = [each for each in nearest if in_scope(each.scope)][:_RELATED_KEPT]
        verdicts = zip(others, compare(note_of(subject), [note_of(each) for each in others]), strict=True)
        return [other.id for other, verdict in verdicts if verdict and verdict.relation is Likeness.DUPLICATE]
    return []


def shortlists_for(
    view: ReadTransaction,
    ids: Sequence[str],
    models: Models | None,
    *,
    among_decided: bool = False,
    between: Pause = lambda: None,
) -> Shortlists:
    """Two decided memories are compared only if `among_decided` is set."""
    shortlist = Shortlist(view)
    found = {}
    for subject in shortlist.named(ids):
        between()
        rankings = [shortlist.by_words(subject.content, _FULL_SHORTLIST)]
        if models:
            near = models.matrix.nearest(models.matrix.vector(subject.id), _FULL_SHORTLIST, 0)
            rankings = [shortlist.named(list(near)), [each for each in rankings[0] if each.id in models.matrix.row_of]]
        others = (other for ranked in rankings for other in _best_of_each_group(subject, ranked))
        found[subject] = [each for each in dict.fromkeys(others) if among_decided or subject.waiting or each.waiting]
    return found


def judge(shortlists: Shortlists, models: Models | None, between: Pause = lambda: None) -> list[Pair]:
    """Where each of two memories has the other on its shortlist, the closer verdict stands."""
    note = cache(note_of)
    found: list[Pair] = []
    for subject, others in shortlists.items():
        between()
        advice = models.advice(subject, others) if models else None
        verdicts = zip(others, compare(note(subject), [note(each) for each in others], advice), strict=True)
        found += _worth_keeping(_pair(subject, other, verdict) for other, verdict in verdicts if verdict)
    return list({pair[:2]: pair for pair in sorted(found, key=lambda pair: -pair.relation.rank)}.values())


def note_of(candidate: Candidate) -> Note:
    return Note(
        candidate.content,
        candidate.source,
        imported=candidate.author == IMPORTER,
        is_fact=candidate.kind == Kind.FACT,
        in_graph=candidate.in_graph,
        group=candidate.group,
    )


def _reaching(scope: str, candidates: Iterable[Candidate]) -> Iterator[Candidate]:
    return (each for each in candidates if encloses(each.scope, scope))


def _pair(one: Candidate, other: Candidate, verdict: Verdict) -> Pair:
    return Pair(min(one.id, other.id), max(one.id, other.id), *verdict)


def _best_of_each_group(subject: Candidate, ranked: Iterable[Candidate]) -> Iterator[Candidate]:
    taken: Counter[Group] = Counter()
    for other in ranked:
        if taken[other.group] < _COMPARED[other.group] and subject.can_meet(other):
            taken[other.group] += 1
            yield other


def _worth_keeping(found: Iterable[Pair]) -> list[Pair]:
    ranked = sorted(found, key=lambda pair: (pair.relation.rank, -pair.nearness))
    return ranked[: sum(pair.relation is not Likeness.RELATED for pair in ranked) + _RELATED_KEPT]
