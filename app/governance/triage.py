"""Which queue each proposal waits in, and in what order.

Invariants:
- Rivals are listed together, oldest first, and each needs a person as much as the others.
- No flood can fill Needs you. Whatever is kept out of it is listed in Routine, behind one that stands for it.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from muniment.app.governance import policy
from muniment.app.governance.records import changed_targets
from muniment.models.instants import Instant
from muniment.models.memories.memory import Lookup, Memory
from muniment.models.progress import Progress, reporting, silent
from muniment.models.review.inbox import InboxRow, Likeness, Pair, PendingRow
from muniment.models.scopes import overlaps
from muniment.models.vocabulary import Flag, Kind, Level, PromotionState, Queue, Relation, Standing

CONFLICT = "conflict"
REPEATED = "repeated by independent agents"

_URGENCY = (
    "disputed",
    "caution",
    "high stakes",
    "prohibition",
    CONFLICT,
    "flagged",
    "escalated",
    "snooze ended",
    REPEATED,
)
_CLAIMS = {
    Relation.SUPERSEDES: "one replaces the other",
    Relation.SUPPORTS: "one supports the other",
    Relation.CONTRADICTS: "they contradict each other",
    Relation.DERIVED_FROM: "one is derived from the other",
    Relation.DEPENDS_ON: "one depends on the other",
}
"""A pair's reason is shown from either side."""
_STAGE = "Sorting the queues"
_SERIES = 5
"""So many proposals by one author that are all rivals or duplicates are a series, not so many disagreements."""
_LOOP = 20
"""So many by one author that differ only in their numbers are a loop, whatever stakes they claim."""
_LOOPS_AT = {"caution": _LOOP, "high stakes": _LOOP, "flagged": _LOOP, "prohibition": _SERIES}
_MOST_REPEATED = 5
_FORBIDS = re.compile(r"(?:^|[.!:] )(?:never|do not|don['’]t)\b|\bmust (?:not|never)\b", re.IGNORECASE)
_NUMBERED = re.compile(r"\d+")


def declared(memory: Memory, lookup: Lookup) -> Iterator[Pair]:
    """What its proposer or a dispute ties it to. A target that has since been replaced stands for what replaced it."""
    stale = changed_targets(memory, lookup)
    for rival in memory.rivals:
        yield Pair(memory.id, rival, Likeness.CONFLICT, memory.dispute, 1000, declared=True)
    for link in memory.outgoing():
        if link.state is not PromotionState.REJECTED:
            opposed = link.relation in (Relation.SUPERSEDES, Relation.CONTRADICTS)
            changed = [each.id for each in stale.get(link.target, [])]
            reason = (
                "This has since taken the place of what it named."
                if changed
                else f"The proposer says that {_CLAIMS[link.relation]}."
            )
            for target in changed or [link.target]:
                yield Pair(
                    memory.id, target, Likeness.CONFLICT if opposed else Likeness.RELATED, reason, 1000, declared=True
                )


def arrange(
    pending_rows: Sequence[PendingRow], pairs: Iterable[Pair], now: Instant, progress: Progress = silent
) -> list[InboxRow]:
    """`pending_rows` come oldest first."""
    close = [pair for pair in pairs if pair.relation is not Likeness.RELATED]
    cluster = _clusters(pending_rows, close)
    shapes = {
        each.id: (each.author, _NUMBERED.sub("0", each.content)) for each in reporting(pending_rows, _STAGE, progress)
    }
    in_shape = Counter(shapes.values())
    in_series = _series(shapes, cluster)
    opponents = _opponents(close, in_series)
    repeated = _most_repeated(pending_rows)
    sizes = Counter(cluster.values())

    first_to_raise: dict[object, str] = {}
    rows = []
    for each in reporting(pending_rows, _STAGE, progress):
        why = _reasons(each, now, conflict=each.id in opponents, repeated=each.id in repeated)
        # Proposals that raise the very same point need only one row between them.
        points: list[object] = []
        for reason in why:
            if reason == CONFLICT and each.id in in_series:
                points += [(each.author, opponent) for opponent in sorted(opponents[each.id])]
            elif reason in _LOOPS_AT and in_shape[shapes[each.id]] >= _LOOPS_AT[reason]:
                points.append((reason, shapes[each.id]))
            else:
                points.append(each.fingerprint if reason == REPEATED else each.id)
        snoozed = each.standing == Standing.DEFERRED and "snooze ended" not in why
        leaders = [] if snoozed else [first_to_raise.setdefault(point, each.id) for point in points]
        row = InboxRow(
            id=each.id,
            queue=Queue.SNOOZED if snoozed else Queue.NEEDS_YOU if each.id in leaders else _quiet_queue(each, now),
            scope=each.scope,
            group=each.run or each.author,
            why=why,
            cluster=cluster[each.id] if sizes[cluster[each.id]] > 1 else "",
            follows=leaders[0] if leaders and each.id not in leaders else "",
        )
        rows.append(row)
    return _in_order(rows)


def _reasons(row: PendingRow, now: Instant, *, conflict: bool, repeated: bool) -> tuple[str, ...]:
    applies = (
        row.standing == Standing.DISPUTED,
        row.kind == Kind.CAUTION,
        row.stakes == Level.HIGH,
        # Agents often send a caution without calling it one.
        row.kind != Kind.CAUTION and row.stakes == Level.MEDIUM and bool(_FORBIDS.search(row.content)),
        conflict,
        any(flag != Flag.NO_LINEAGE for flag in row.flags),
        row.standing == Standing.ESCALATED,
        row.snoozed_until is not None and now >= row.snoozed_until,
        repeated,
    )
    return tuple(reason for reason, holds in zip(_URGENCY, applies, strict=True) if holds)


def _quiet_queue(row: PendingRow, now: Instant) -> Queue:
    old = now >= row.since + policy.LAPSE_AFTER
    return Queue.LAPSED if old and row.stakes != Level.HIGH else Queue.ROUTINE


def _clusters(pending_rows: Sequence[PendingRow], close: Iterable[Pair]) -> dict[str, str]:
    """For each, the oldest proposal that it is joined to, directly or through a memory that both bear on."""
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
    return {row.id: oldest[row.id] for row in pending_rows}


def _series(shapes: dict[str, tuple[str, str]], cluster: dict[str, str]) -> set[str]:
    """It takes twice as many where they come from several authors, and they must differ only in their numbers."""
    by_author = Counter((cluster[each], author) for each, (author, _) in shapes.items())
    by_wording = Counter((cluster[each], wording) for each, (_, wording) in shapes.items())
    return {
        each
        for each, (author, wording) in shapes.items()
        if by_author[cluster[each], author] >= _SERIES or by_wording[cluster[each], wording] >= 2 * _SERIES
    }


def _opponents(close: Iterable[Pair], in_series: set[str]) -> dict[str, set[str]]:
    opponents = defaultdict(set)
    for pair in close:
        if pair.relation is Likeness.CONFLICT and (pair.declared or not in_series >= {pair.one, pair.other}):
            opponents[pair.one].add(pair.other)
            opponents[pair.other].add(pair.one)
    return opponents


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
        place = _URGENCY.index(row.why[0]) if row.queue is Queue.NEEDS_YOU else 0, age
        places[section(row)] = min(place, places.get(section(row), place))
    ages = {row.id: age for age, row in enumerate(rows)}
    return sorted(rows, key=lambda row: (row.queue.rank, places[section(row)], ages[row.cluster or row.id]))
