"""These actions list the typed changes between two times, two branches or two packets."""

from muniment.app.actions.library.branches import memories_on
from muniment.app.actions.packets.packet_diff import between_packets
from muniment.app.actions.workspace import Workspace
from muniment.app.governance.changes import Reading, changes, difference
from muniment.app.governance.locality import unsettled_by
from muniment.app.governance.records import displaced
from muniment.app.governance.state import fold, memories_named
from muniment.app.store.memories import lookups
from muniment.app.store.packets.verified_reader import roster_at, within
from muniment.app.store.read_transaction import ReadTransaction
from muniment.models.errors import BadInput
from muniment.models.instants import Instant, end_of, start_of
from muniment.models.memories.difference import ChangeType, Difference
from muniment.models.memories.memory import UNDECIDED, Memory
from muniment.models.scopes import overlaps

_CANONICAL = "canonical"
_BRANCH = "branch:"


def compare(workspace: Workspace, start: str, end: str | None = None, scope: str = "") -> list[Difference]:
    """Each side is a time, a packet's id, `branch:NAME` or `canonical`. A bare date counts that whole day."""
    start, end = start.strip(), (end or "").strip() or None
    sort = _sort_of(start)
    if end and _sort_of(end) != sort:
        raise BadInput(f"A {sort} cannot be compared with a {_sort_of(end)}.", "Give two of the same sort.")
    if sort == "packet":
        found = between_packets(workspace, start, end)
    elif sort == "branch":
        one, other = (
            None if side.lower() == _CANONICAL else side[len(_BRANCH) :] for side in (start, end or _CANONICAL)
        )
        found = between_branches(workspace, one, other)
    else:
        found = between_times(workspace, eve_of(start), end_of(end) if end else None)
    return within_scope(found, scope)


def eve_of(time: str) -> Instant:
    """Return where changes are counted from: just before a bare date's day, or else the time itself."""
    first = start_of(time)
    return first if first == end_of(time) else first - 1


def within_scope(found: list[Difference], scope: str) -> list[Difference]:
    """Leave out the changes in the scope's siblings."""
    return [each for each in found if overlaps(scope, each.scope)]


def between_times(workspace: Workspace, start: Instant, end: Instant | None = None) -> list[Difference]:
    """Compare what was known at `start` with what was known at `end`, by default now. The oldest comes first."""
    if end is not None and end < start:
        raise BadInput("The end is before the start.", "Give the earlier time first.")
    with workspace.reading() as view:
        end = max(start, view.now) if end is None else end
        events = view.ledger.lines_of(_possibly_changed(view, start))

        def reading(at: Instant) -> dict[str, Memory]:
            snapshot = view.ledger.snapshot(at)
            roster = roster_at(view.ledger, workspace.keys.root, snapshot)
            return fold((event for event in events if within(snapshot, event)), roster)

        before, after = reading(start), reading(end)
    readings = Reading(before.get, start), Reading(after.get, end)
    found = [each for memory_id in after for each in changes(memory_id, *readings)]
    # A link or an undo leaves no time in the state, so the memory's latest event dates it.
    window = sorted((event for event in events if start < event.at <= end), key=lambda event: event.order)
    latest = {memory_id: event.at for event in window for memory_id in memories_named(event)}
    dated = [each.but(at=latest.get(each.id or "")) if each.at is None else each for each in found]
    return sorted(dated, key=lambda each: end if each.at is None else each.at)


def between_branches(workspace: Workspace, one: str | None, other: str | None) -> list[Difference]:
    """List what a packet on `other` may carry that one on `one` may not, and the reverse. None is the trunk."""
    with workspace.reading() as view:
        (ours, we_hide), (theirs, they_hide) = _held_and_hidden(view, one), _held_and_hidden(view, other)
        return [
            *(
                difference(ChangeType.SUPERSEDED, old, other=they_hide[old.id], why=f"Replaced on {other}.")
                for old in view.memories(each for each in they_hide if each not in we_hide)
            ),
            *(difference(ChangeType.ADDED, each, at=each.promoted_at) for each in theirs if each not in ours),
            *(
                difference(ChangeType.RESTORED, old, other=we_hide[old.id], why=f"Replaced only on {one}.")
                for old in view.memories(each for each in we_hide if each not in they_hide)
            ),
            *(difference(ChangeType.REMOVED, each) for each in ours if each not in theirs),
            *(
                difference(ChangeType.PROPOSED, each, at=each.recorded_at)
                for each in (memories_on(view, other) if other and other != one else ())
                if each.standing in UNDECIDED
            ),
        ]


def _sort_of(side: str) -> str:
    side = side.lower()
    return "packet" if side.startswith("p-") else "branch" if side == _CANONICAL or side.startswith(_BRANCH) else "time"


def _possibly_changed(view: ReadTransaction, since: Instant) -> set[str]:
    """Return every memory that may read differently now than it did then, so that the rest need not be folded."""
    subjects = lookups.changed_since(view, since)
    settings = view.ledger.about(*(each for each in subjects if not each.startswith(("m-", "b-", "q-", "p-"))))
    reached = view.ledger.about(*{each for event in settings if event.at > since for each in unsettled_by(event)})
    return {each for each in subjects if each.startswith("m-")}.union(*map(memories_named, reached))


def _held_and_hidden(view: ReadTransaction, name: str | None) -> tuple[list[Memory], dict[str, str]]:
    """Return what holds on a branch and, for each canonical memory that it hides, what hides it."""
    holding = [each for each in memories_on(view, name) if each.holds_at(view.now)] if name is not None else []
    hidden = {old.id: each.id for each in holding for old in displaced(each, view.memory) if old.in_force(view.now)}
    return holding, hidden
