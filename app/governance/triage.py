"""This module decides which queue each proposal waits in, and in what order.

Invariants:
- Rivals are listed together, oldest first, and each needs a person as much as the others.
- No flood can fill Needs you. Whatever is kept out of it is listed in Routine, behind one that stands for it.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence

from muniment.app.governance import policy
from muniment.app.governance.records import changed_targets
from muniment.app.governance.sensitive import sensitive_subject
from muniment.models.instants import Instant
from muniment.models.memories.memory import Lookup, Memory
from muniment.models.progress import Progress, reporting, silent
from muniment.models.review.inbox import InboxRow, Likeness, Pair, PendingRow
from muniment.models.review.reasons import Attention, Ground, finding
from muniment.models.scopes import overlaps
from muniment.models.vocabulary import Flag, Kind, Level, PromotionState, Queue, Relation, Standing

_URGENCY = list(Attention)
_CLAIMS = {
    Relation.SUPERSEDES: Ground.CLAIMED_REPLACEMENT,
    Relation.SUPPORTS: Ground.CLAIMED_SUPPORT,
    Relation.CONTRADICTS: Ground.CLAIMED_CONTRADICTION,
    Relation.DERIVED_FROM: Ground.CLAIMED_DERIVATION,
    Relation.DEPENDS_ON: Ground.CLAIMED_DEPENDENCE,
}
_ALTERNATIVES = (Ground.DENIAL, Ground.OPPOSITES, Ground.GIVEN_UP, Ground.NAMES, Ground.ONE_DIFFERENCE)
_STAGE = "Sorting the queues"
_SERIES = 5
"""So many proposals by one author that are all rivals or duplicates are a series, not so many disagreements."""
_LOOP = 20
"""So many by one author that differ only in their numbers are a loop, whatever stakes they claim."""
_LOOPS_AT = {
    **dict.fromkeys((Attention.CAUTION, Attention.HIGH_STAKES, Attention.PERSONAL, Attention.FLAGGED), _LOOP),
    Attention.PROHIBITION: _SERIES,
}
_MOST_REPEATED = 5
_FORBIDS = re.compile(r"(?:^|[.!:] )(?:never|do not|don['’]t)\b|\bmust (?:not|never)\b", re.IGNORECASE)
_NUMBERED = re.compile(r"\d+")


def declared(memory: Memory, lookup: Lookup) -> Iterator[Pair]:
    """Yield what its proposer or a dispute ties it to. A target that was replaced stands for its successor."""
    stale = changed_targets(memory, lookup)
    for rival in memory.rivals:
        yield Pair(memory.id, rival, Likeness.CONFLICT, finding(Ground.DISPUTE, memory.dispute), 1000, declared=True)
    for link in memory.outgoing():
        if link.state is not PromotionState.REJECTED:
            opposed = link.relation in (Relation.SUPERSEDES, Relation.CONTRADICTS)
            changed = [each.id for each in stale.get(link.target, [])]
            reason = finding(Ground.TARGET_REPLACED if changed else _CLAIMS[link.relation])
            for target in changed or [link.target]:
                yield Pair(
                    memory.id, target, Likeness.CONFLICT if opposed else Likeness.RELATED, reason, 1000, declared=True
                )


def beside_turned_down(pair: Pair, standing: Standing) -> Pair:
    """Reconsider a pair of which one was turned down. Repeating that one matters, and disagreeing with it does not."""
    pair = pair._replace(turned_down=standing)
    if pair.relation in (Likeness.DUPLICATE, Likeness.RELATED):
        return pair
    ground = pair.finding.ground
    repeats = ground is Ground.SAME_SUBJECT if standing is Standing.REJECTED else ground not in _ALTERNATIVES
    return pair._replace(relation=Likeness.REVISES if repeats else Likeness.RELATED)


def arrange(
    pending_rows: Sequence[PendingRow], pairs: Iterable[Pair], now: Instant, progress: Progress = silent
) -> list[InboxRow]:
    """Give each proposal its queue and its reasons, in the order of display. `pending_rows` come oldest first."""
    close = [pair for pair in pairs if pair.relation is not Likeness.RELATED]
    cluster = _clusters(pending_rows, (pair for pair in close if not pair.turned_down))
    shapes = {
        each.id: (each.author, _NUMBERED.sub("0", each.content)) for each in reporting(pending_rows, _STAGE, progress)
    }
    in_shape = Counter(shapes.values())
    in_series = _series(shapes, cluster)
    opponents = _opponents(close, in_series)
    repeated = _most_repeated(pending_rows)
    sizes, members = Counter(cluster[each.id] for each in pending_rows), Counter(cluster.values())

    first_to_raise: dict[object, str] = {}
    rows = []
    for each in reporting(pending_rows, _STAGE, progress):
        against = opponents.get(each.id, {})
        why = _reasons(each, now, against, repeated=each.id in repeated)
        # Proposals that raise the very same point need only one row between them.
        points: list[object] = []
        for reason in why:
            if reason in against and each.id in in_series:
                points += [(each.author, opponent) for opponent in sorted(against[reason])]
            elif reason in _LOOPS_AT and in_shape[shapes[each.id]] >= _LOOPS_AT[reason]:
                points.append((reason, shapes[each.id]))
            else:
                points.append(each.fingerprint if reason is Attention.REPEATED else each.id)
        snoozed = each.awaits_another or (each.standing == Standing.DEFERRED and Attention.SNOOZE_ENDED not in why)
        leaders = [] if snoozed else [first_to_raise.setdefault(point, each.id) for point in points]
        row = InboxRow(
            id=each.id,
            queue=Queue.SNOOZED if snoozed else Queue.NEEDS_YOU if each.id in leaders else _quiet_queue(each, now),
            scope=each.scope,
            group=each.run or each.author,
            reasons=why,
            cluster=cluster[each.id] if sizes[cluster[each.id]] > 1 else "",
            in_topic=members[cluster[each.id]] > 2,
            follows=leaders[0] if leaders and each.id not in leaders else "",
        )
        rows.append(row)
    return _in_order(rows)


def is_routine(memory: Memory) -> bool:
    """Say whether it is a pending proposal that will lapse unseen, unless it is found to bear on another memory."""
    claim = memory.claim
    if (
        claim is None
        or memory.standing is not Standing.PENDING
        or memory.links
        or memory.witnesses
        or memory.reopened_at
    ):
        return False
    row = PendingRow(
        id=memory.id,
        fingerprint="",
        standing=memory.standing,
        scope=claim.scope,
        kind=claim.kind,
        stakes=claim.stakes,
        author=claim.author,
        since=memory.recorded_at,
        content=claim.content,
        run=claim.run,
        flags=claim.flags,
        witnesses=(),
        linked=False,
        snoozed_until=None,
    )
    return not _reasons(row, memory.recorded_at, (), repeated=False)


def _reasons(row: PendingRow, now: Instant, against: Collection[Attention], *, repeated: bool) -> tuple[Attention, ...]:
    if row.awaits_another:
        return (Attention.AWAITS_SECOND,)
    # Agents often send a caution without calling it one.
    forbids = row.kind != Kind.CAUTION and row.stakes == Level.MEDIUM and bool(_FORBIDS.search(row.content))
    applies = {
        Attention.DISPUTED: row.standing == Standing.DISPUTED,
        Attention.COUNTERSIGN: row.standing == Standing.APPROVED_ONCE,
        Attention.CAUTION: row.kind == Kind.CAUTION,
        Attention.HIGH_STAKES: row.stakes == Level.HIGH,
        Attention.PROHIBITION: forbids,
        Attention.REVIVES: Attention.REVIVES in against,
        Attention.CONFLICT: Attention.CONFLICT in against,
        Attention.REVISES: Attention.REVISES in against,
        Attention.PERSONAL: sensitive_subject(row.content) is not None,
        Attention.FLAGGED: any(flag != Flag.NO_LINEAGE for flag in row.flags),
        Attention.ESCALATED: row.standing == Standing.ESCALATED,
        Attention.SNOOZE_ENDED: row.snoozed_until is not None and now >= row.snoozed_until,
        Attention.REPEATED: repeated,
    }
    return tuple(reason for reason, holds in applies.items() if holds)


def _quiet_queue(row: PendingRow, now: Instant) -> Queue:
    old = now >= row.since + policy.LAPSE_AFTER
    return Queue.LAPSED if old and row.stakes != Level.HIGH else Queue.ROUTINE


def _clusters(pending_rows: Sequence[PendingRow], close: Iterable[Pair]) -> dict[str, str]:
    """Map each proposal, and each memory that one bears on, to the oldest proposal that it is joined to."""
    joined = defaultdict(list)
    for pair in close:
        joined[pair.one].append(pair.other)
        joined[pair.other].append(pair.one)
    oldest: dict[str, str] = {}
    for row in pending_rows:
        reached = [row.id]
        while reached:
            if (memory_id := reached.pop()) not in oldest:
                oldest[memory_id] = row.id
                reached += joined.get(memory_id, ())
    return oldest


def _series(shapes: dict[str, tuple[str, str]], cluster: dict[str, str]) -> set[str]:
    """Find the proposals in a series. Several authors need twice as many, which differ only in their numbers."""
    by_author = Counter((cluster[each], author) for each, (author, _) in shapes.items())
    by_wording = Counter((cluster[each], wording) for each, (_, wording) in shapes.items())
    return {
        each
        for each, (author, wording) in shapes.items()
        if by_author[cluster[each], author] >= _SERIES or by_wording[cluster[each], wording] >= 2 * _SERIES
    }


def _opponents(close: Iterable[Pair], in_series: set[str]) -> dict[str, dict[Attention, set[str]]]:
    """Map each memory to those that it may revive, contradict or replace. A series does not oppose itself."""
    opponents: dict[str, dict[Attention, set[str]]] = defaultdict(lambda: defaultdict(set))
    for pair in close:
        if (reason := _raised_by(pair)) and (pair.declared or not in_series >= {pair.one, pair.other}):
            opponents[pair.one][reason].add(pair.other)
            opponents[pair.other][reason].add(pair.one)
    return opponents


def _raised_by(pair: Pair) -> Attention | None:
    """Being like a plain rejection only keeps a proposal out of bulk promotion, or rejected noise would come back."""
    if pair.turned_down:
        return None if pair.turned_down is Standing.REJECTED else Attention.REVIVES
    return {Likeness.CONFLICT: Attention.CONFLICT, Likeness.REVISES: Attention.REVISES}.get(pair.relation)


def _most_repeated(pending_rows: Sequence[PendingRow]) -> set[str]:
    """Repetition singles out a claim only while few are repeated, so the number of voices that it takes rises."""
    twins = defaultdict(list)
    for each in pending_rows:
        if each.standing == Standing.PENDING:
            twins[each.fingerprint].append(each)
    voices: dict[str, tuple[str, int]] = {}
    for same in twins.values():
        for each in same if len(same) > 1 or same[0].witnesses else ():
            near = (twin for twin in same if overlaps(twin.scope, each.scope))
            voices[each.id] = each.fingerprint, len({name for twin in near for name in (twin.author, *twin.witnesses)})
    counts = sorted((count for _, count in set(voices.values())), reverse=True)
    too_few = max([1, *counts[_MOST_REPEATED:]])
    return {memory_id for memory_id, (_, count) in voices.items() if count > too_few}


def _in_order(rows: Sequence[InboxRow]) -> list[InboxRow]:
    """Needs you goes by the most pressing of each cluster; the other queues go by run."""
    places: dict[tuple[Queue, str], tuple[int, int]] = {}

    def section(row: InboxRow) -> tuple[Queue, str]:
        return row.queue, (row.cluster or row.id) if row.queue is Queue.NEEDS_YOU else row.group

    for age, row in enumerate(rows):
        place = _URGENCY.index(row.reasons[0]) if row.queue is Queue.NEEDS_YOU else 0, age
        places[section(row)] = min(place, places.get(section(row), place))
    ages = {row.id: age for age, row in enumerate(rows)}
    return sorted(rows, key=lambda row: (row.queue.rank, places[section(row)], ages[row.cluster or row.id]))
