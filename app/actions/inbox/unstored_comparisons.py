"""While a reader waits, this module compares the proposals that the analysis has not reached. Nothing is stored."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from muniment.app.actions.workspace import Workspace
from muniment.app.store.analysis import pairs
from muniment.app.store.read_transaction import ReadTransaction
from muniment.models.review.inbox import Pair

COMPARED_AT_ONCE = 25
"""While the analysis is further behind than this, a card pays for its own comparison alone."""


@dataclass(frozen=True)
class _UnstoredComparisons:
    """What was found holds until the analysis reaches it, or another memory arrives."""

    state: object = None
    horizon: int = 0
    behind: frozenset[str] = frozenset()
    compared: frozenset[str] = frozenset()
    found: tuple[Pair, ...] = ()


class _Latest:
    comparisons = _UnstoredComparisons()


def likely_pairs(workspace: Workspace, view: ReadTransaction, wanted: Collection[str] = ()) -> Sequence[Pair]:
    """Return the pairs that concern the wanted proposals and have not been stored yet."""
    unstored = _up_to_date(workspace.cache(_Latest).comparisons, view)
    due = unstored.behind if len(unstored.behind) <= COMPARED_AT_ONCE else unstored.behind.intersection(wanted)
    if uncompared := sorted(due - unstored.compared):
        from muniment.app.actions.analysis.comparing import compare_by_words

        found = (*unstored.found, *compare_by_words(view, uncompared))
        unstored = replace(unstored, compared=unstored.compared | due, found=found)
    workspace.cache(_Latest).comparisons = unstored
    return pairs.still_comparable(view, unstored.found)


def _up_to_date(earlier: _UnstoredComparisons, view: ReadTransaction) -> _UnstoredComparisons:
    if earlier.state == (state := pairs.state(view)):
        return earlier
    backlog = pairs.backlog(view, pairs.WORDS)
    behind = frozenset(backlog.ids)
    compared = earlier.compared & behind if earlier.horizon == backlog.horizon else frozenset()
    found = tuple(pair for pair in earlier.found if pair.one in compared or pair.other in compared)
    return _UnstoredComparisons(state, backlog.horizon, behind, compared, found)
