"""These actions read memory: lists of records, and one memory with its history."""

from collections.abc import Sequence
from itertools import islice

from muniment.app.actions.library.branches import memories_on
from muniment.app.actions.library.log import LogEntry, log_entry
from muniment.app.actions.workspace import Workspace
from muniment.app.governance.lineage import with_boundaries
from muniment.app.governance.records import standing_at, to_record
from muniment.app.governance.state import memories_named
from muniment.app.store.memories.finding import find_ids
from muniment.app.store.packets.verified_reader import memories_at, raised_between, roster_at
from muniment.app.store.read_transaction import ReadTransaction
from muniment.models.fields import Name, Note, Scope
from muniment.models.instants import EndTime, Instant
from muniment.models.memories.filter import MemoryFilter
from muniment.models.memories.memory import Lookup, Memory
from muniment.models.record import Record
from muniment.models.scopes import overlaps
from muniment.models.value import Value
from muniment.models.vocabulary import PromotionState, Standing


class Listing(Value):
    state: PromotionState | None = None
    """Without a state, what is in force is listed."""
    scope: Scope = ""
    """The list covers this scope, with those above and below it."""
    as_of: EndTime = None
    valid_at: EndTime = None
    branch: Name = ""
    """What holds on this branch alone is listed, in place of what is in force."""
    containing: Note = ""
    limit: int | None = None


class Shown(Record):
    history: tuple[LogEntry, ...]


def records(workspace: Workspace, ids: Sequence[str]) -> list[Record]:
    with workspace.reading() as view:
        return [view.record(memory) for memory in view.memories(ids)]


def snooze_ends(workspace: Workspace, ids: Sequence[str]) -> dict[str, Instant | None]:
    """Return when each of these that is snoozed comes back. A snooze may have no end."""
    with workspace.reading() as view:
        snoozed = (each for each in view.memories(ids) if each.standing is Standing.DEFERRED)
        return {each.id: each.ruling.facts.until for each in snoozed if each.ruling}


def list_records(workspace: Workspace, listing: Listing) -> list[Record]:
    """Return the newest first. A teammate's private memory, whose text is not here, is left out."""
    with workspace.reading() as view:
        as_of = view.now if listing.as_of is None else listing.as_of
        valid_at = as_of if listing.valid_at is None else listing.valid_at
        lookup: Lookup = view.memory
        if as_of < view.ledger.last_change():
            then = memories_as_of(workspace, view, as_of)
            lookup, found = then.get, sorted(then.values(), key=_age, reverse=True)
        elif listing.branch:
            found = memories_on(view, listing.branch)[::-1]
        else:
            wanted = MemoryFilter(state=listing.state) if listing.state else MemoryFilter(in_force_at=valid_at)
            found = view.memories(find_ids(view, wanted.but(related_to=listing.scope)))
        listed = (each for each in found if _listed(each, listing, as_of, valid_at))
        return [to_record(memory, lookup, as_of, valid_at) for memory in islice(listed, listing.limit)]


def memories_as_of(workspace: Workspace, view: ReadTransaction, as_of: int) -> dict[str, Memory]:
    """Return all memory as it stood then, but with any boundary that has been raised since."""
    ledger, root, snapshot = view.ledger, workspace.keys.root, view.ledger.snapshot(as_of)
    then = memories_at(ledger, roster_at(ledger, root, snapshot), snapshot)
    return with_boundaries(then, raised_between(ledger, root, snapshot, ledger.snapshot()))


def show(workspace: Workspace, reference: str) -> Shown:
    """The history is that of its whole line of succession, oldest first."""
    with workspace.reading() as view:
        memory = view.get(reference)
        # A fold also needs the rules and policies that its events cite, which are no part of its history.
        events = sorted(filter(memories_named, view.ledger.lines_of([memory.id])), key=lambda event: event.order)
        record = view.record(memory)
        return Shown(**dict(record), history=tuple(log_entry(view, event) for event in events))


def _age(memory: Memory) -> tuple[Instant, int]:
    return memory.recorded_at, memory.tick


def _listed(memory: Memory, listing: Listing, as_of: Instant, valid_at: Instant) -> bool:
    claim = memory.claim
    if claim is None and not memory.erased:
        return False
    content, scope, branch = (claim.content, claim.scope, claim.branch) if claim else ("", "", "")
    if listing.branch and (memory.facts.branch is None or branch.casefold() != listing.branch.casefold()):
        return False
    if listing.state:
        wanted = standing_at(memory, as_of, valid_at).state is listing.state
    else:
        wanted = memory.holds_at(valid_at) if listing.branch else memory.in_force(valid_at)
    related = overlaps(listing.scope, scope)
    return wanted and related and listing.containing.casefold() in content.casefold()
