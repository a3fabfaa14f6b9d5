"""These actions list what awaits review, and what to see each proposal beside. Importing them loads no model."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from muniment.app.actions.inbox.checks import causes_of, due_in
from muniment.app.actions.inbox.suggestions import suggestion_for
from muniment.app.actions.inbox.unstored_comparisons import COMPARED_AT_ONCE, likely_pairs
from muniment.app.actions.intake.links import pending_links_in
from muniment.app.actions.workspace import Workspace
from muniment.app.governance import bulk, triage, two_person
from muniment.app.governance.records import flags
from muniment.app.store.analysis import pairs
from muniment.app.store.memories import by_scope
from muniment.app.store.memories.waiting import pending_rows
from muniment.app.store.read_transaction import ReadTransaction
from muniment.models.errors import Unavailable
from muniment.models.instants import FOREVER, Instant
from muniment.models.memories.memory import AWAITING_REVIEW, Memory
from muniment.models.progress import Progress, silent
from muniment.models.review.inbox import InboxItem, InboxRow, Likeness, Matter, Neighbour, Pair, PendingRow, Waiting
from muniment.models.review.reasons import Attention, Ground, finding
from muniment.models.vocabulary import PromotionState, Queue, Standing

_NEIGHBOURS = 5
_MOST_NEIGHBOURS = 12
_FRESH_FOR = 60_000


@dataclass(frozen=True)
class _Survey:
    """This holds the queues at one moment. A card reuses the latest, so that it is quick and agrees with its row."""

    state: object
    at: Instant
    rows: dict[str, InboxRow]
    likely: Sequence[Pair]

    @cached_property
    def places(self) -> dict[str, int]:
        """Map each proposal that waits to its place in the inbox."""
        return {row.id: place for place, row in enumerate(self.rows.values()) if row.matter is Matter.PROPOSAL}

    def is_current(self, view: ReadTransaction, likely: Sequence[Pair]) -> bool:
        return self.state == pairs.state(view) and 0 <= view.now - self.at < _FRESH_FOR and self.likely == likely


class _LatestSurvey:
    survey: _Survey | None = None


def inbox_rows(workspace: Workspace, progress: Progress = silent, *, all_lapsed: bool = True) -> list[InboxRow]:
    """Return everything that awaits a person, in the order in which to show it.

    Lapsed proposals pile up over the years. Without `all_lapsed`, those that bear on nothing are not read.
    """
    with workspace.reading() as view:
        survey = _survey(workspace, view, likely_pairs(workspace, view), None if all_lapsed else (), progress)
        return list(survey.rows.values())


def inbox_items(workspace: Workspace, ids: Sequence[str], *, as_listed: bool = False) -> list[InboxItem]:
    """Return the items in the order asked, without any that no longer wait.

    `as_listed` takes each one's queue and reasons from the latest listing, however old, and so costs the same however
    many wait. Its record and neighbours are always current.
    """
    with workspace.reading() as view:
        return inbox_items_in(workspace, view, ids, as_listed=as_listed)


def inbox_items_in(
    workspace: Workspace, view: ReadTransaction, ids: Sequence[str], *, as_listed: bool = False
) -> list[InboxItem]:
    """Do the work of `inbox_items` inside a transaction that is already open."""
    likely, survey = likely_pairs(workspace, view, ids), workspace.cache(_LatestSurvey).survey
    unlisted = view.memories(each for each in ids if not survey or each not in survey.rows)
    is_whole = not any(each.standing in AWAITING_REVIEW for each in unlisted)
    if not (survey and is_whole and ((as_listed and not unlisted) or survey.is_current(view, likely))):
        survey = _survey(workspace, view, likely, ids)
    rows = survey.rows
    listed = view.memories(each for each in ids if each in rows)
    memories = [
        each for each in listed if each.standing in AWAITING_REVIEW or rows[each.id].matter is not Matter.PROPOSAL
    ]
    beside = _by_memory(chain(pairs.pairs_about(view, ids), likely, _declared_about(view, memories)), set(ids))
    return [_item(view, memory, survey, beside[memory.id].values()) for memory in memories]


def inbox(workspace: Workspace, progress: Progress = silent, limit: int | None = None) -> list[InboxItem]:
    """Return all of it, or its first items, compared by words and rules at the least.

    For its first items, it does not wait for a long backlog to be compared. `uncompared` says how much is left.
    """
    from muniment.app.actions.analysis.analyse import analyse_words

    if uncompared(workspace):
        with suppress(Unavailable):  # Storing the results only saves time: `inbox_items` can do without.
            analyse_words(workspace, progress, newest_only=limit is not None)
    rows = inbox_rows(workspace, all_lapsed=False) if limit is not None else []
    if limit is None or sum(row.queue is not Queue.LAPSED for row in rows) < limit:
        rows = inbox_rows(workspace)
    return inbox_items(workspace, [row.id for row in rows[:limit]])


def uncompared(workspace: Workspace) -> int:
    """Count the memories that the order of the queues does not yet reflect. A few are compared on the spot."""
    with workspace.reading() as view:
        behind = len(pairs.backlog(view, pairs.WORDS).ids)
    return behind if behind > COMPARED_AT_ONCE else 0


def waiting(workspace: Workspace) -> Waiting:
    """Count what waits, quickly enough for a hook. A conflict counts only once the analysis has found it."""
    with workspace.reading() as view:
        survey = workspace.cache(_LatestSurvey).survey
        rows = (survey if survey and survey.is_current(view, ()) else _survey(workspace, view, (), ())).rows
    counts = Counter(row.queue for row in rows.values())
    return Waiting(needs_you=counts[Queue.NEEDS_YOU], routine=counts[Queue.ROUTINE])


def scopes(workspace: Workspace) -> list[str]:
    """Return every scope in use, whether or not anything waits there."""
    with workspace.reading() as view:
        return by_scope.scopes_in_use(view)


def _survey(
    workspace: Workspace,
    view: ReadTransaction,
    likely: Sequence[Pair],
    lapsed: Collection[str] | None,
    progress: Progress = silent,
) -> _Survey:
    survey = workspace.cache(_LatestSurvey).survey = _Survey(
        pairs.state(view), view.now, _rows(workspace, view, likely, lapsed, progress), likely
    )
    return survey


def _rows(
    workspace: Workspace,
    view: ReadTransaction,
    likely: Iterable[Pair],
    lapsed: Collection[str] | None,
    progress: Progress,
) -> dict[str, InboxRow]:
    compared = [*pairs.close_pairs(view), *likely]
    paired = (end for pair in compared for end in (pair.one, pair.other))
    found = pending_rows(view, progress, lapsed=None if lapsed is None else {*lapsed, *paired})
    whole = {each.id: each for each in view.memories(w.id for w in found if w.linked or w.standing != Standing.PENDING)}
    found = [
        _completed(view, each, whole[each.id], workspace.device.key) if each.id in whole else each for each in found
    ]
    close = chain(compared, _declared_by(view, whole.values()))
    rows = {row.id: row for row in triage.arrange(found, close, view.now, progress)}
    for row in _checks_and_links(view):
        rows.setdefault(row.id, row)
    return dict(sorted(rows.items(), key=lambda item: item[1].queue.rank))


def _declared_by(view: ReadTransaction, memories: Iterable[Memory]) -> Iterable[Pair]:
    waiting = (each for each in memories if each.claim and each.standing in AWAITING_REVIEW)
    return (pair for memory in waiting for pair in triage.declared(memory, view.memory))


def _declared_about(view: ReadTransaction, memories: Sequence[Memory]) -> Iterable[Pair]:
    pointing = {link.source for memory in memories for link in memory.links} - {memory.id for memory in memories}
    return _declared_by(view, [*memories, *view.memories(sorted(pointing))])


def _completed(view: ReadTransaction, row: PendingRow, memory: Memory, device: str) -> PendingRow:
    until = memory.ruling.facts.until if memory.ruling and memory.standing is Standing.DEFERRED else None
    if two_person.awaits_another(memory, view.memory, view.roster, device):
        until = FOREVER
    return row._replace(flags=flags(memory, view.memory), snoozed_until=until)


def _checks_and_links(view: ReadTransaction) -> Iterable[InboxRow]:
    for due in due_in(view):
        yield InboxRow(
            id=due.id, queue=Queue.NEEDS_YOU, scope=due.scope, group="", matter=Matter.CHECK, reasons=(Attention.DUE,)
        )
    for source in view.memories(link.source for link in pending_links_in(view)):
        if source.claim:
            yield InboxRow(
                id=source.id,
                queue=Queue.NEEDS_YOU,
                scope=source.claim.scope,
                group="",
                matter=Matter.LINK,
                reasons=(Attention.LINK,),
            )


def _by_memory(found: Iterable[Pair], ids: set[str]) -> dict[str, dict[str, Pair]]:
    """List each pair under both its ends. What is declared wins over what is likely, unless it says less."""
    beside: dict[str, dict[str, Pair]] = defaultdict(dict)
    about = (pair for pair in found if pair.one in ids or pair.other in ids)
    for pair in sorted(about, key=lambda pair: (pair.relation.rank, not pair.declared)):
        beside[pair.one].setdefault(pair.other, pair)
        beside[pair.other].setdefault(pair.one, pair._replace(one=pair.other, other=pair.one))
    return beside


def _item(view: ReadTransaction, memory: Memory, survey: _Survey, beside: Collection[Pair]) -> InboxItem:
    row = survey.rows[memory.id]
    links = tuple(link for link in memory.outgoing() if link.state is PromotionState.PROPOSED)
    why = tuple(reason.value for reason in row.reasons)
    if memory.standing in AWAITING_REVIEW:
        neighbours = _neighbours(beside, survey.places)
    else:
        causes = causes_of(view, memory)
        why = tuple(cause.why for cause in causes) or why
        named = {cause.memory: finding(Ground.CHECK, cause.why) for cause in causes if cause.memory}
        named |= {link.target: finding(Ground.PROPOSED_LINK, link.relation.label) for link in links}
        neighbours = [
            Neighbour(id=each, relation=Likeness.RELATED, finding=found, declared=True) for each, found in named.items()
        ]
    item = InboxItem(
        **dict(view.record(memory)),
        queue=row.queue,
        reasons=row.reasons,
        why=why,
        neighbours=tuple(neighbours),
        run=memory.wording.run,
        witnesses=memory.witnesses,
        matter=row.matter,
        cluster=row.cluster,
        follows=row.follows,
        links=links,
        suggested=suggestion_for(memory),
    )
    return item.but(bulk=bulk.against_promoting(item) is None)


def _neighbours(beside: Collection[Pair], waits: Mapping[str, int]) -> list[Neighbour]:
    """Put conflicts first, and among those what is in force, since that is what promoting it would change."""
    ranked = sorted(
        beside,
        key=lambda pair: (
            pair.relation.rank,
            not pair.declared,
            pair.relation is not Likeness.RELATED and pair.other in waits,
            -pair.nearness,
            pair.other,
        ),
    )
    return [
        Neighbour(
            id=pair.other,
            relation=pair.relation,
            finding=pair.finding,
            declared=pair.declared,
            waiting=pair.other in waits,
            listed_later=waits.get(pair.other, -1) > waits.get(pair.one, -1),
            turned_down=pair.turned_down,
        )
        for place, pair in enumerate(ranked)
        if pair.declared or place < (_NEIGHBOURS if pair.relation is Likeness.RELATED else _MOST_NEIGHBOURS)
    ]
