"""This module audits a workspace and rebuilds its projections. The audit reads as a checklist:

1. The vault and the automatic backups are whole, every page passes its authentication, and SQLite finds no fault.
2. Every event is signed by its actor, has the body that it commits to, and follows the one before it.
3. The ledger holds every head that is remembered elsewhere.
4. Every projection is what the events make it.
5. Every signer is known, every absent body has a tombstone, and every erasure was finished.
6. No decision of this device is dated ahead of its clock, and no fault of the first release has left a mark.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from muniment.app.actions.safety.clock import clock_problem
from muniment.app.actions.safety.erasure import scrub, unscrubbed
from muniment.app.actions.safety.past_faults import past_faults
from muniment.app.actions.workspace import Workspace
from muniment.app.governance.privacy import Privacy
from muniment.app.governance.state import memories_named
from muniment.app.keys.anchors import load_anchors
from muniment.app.keys.device import load_marker
from muniment.app.keys.home import Home
from muniment.app.keys.vault_file import VaultFile
from muniment.app.ledger.chains import break_between
from muniment.app.ledger.events import check
from muniment.app.store import schema
from muniment.app.store.database import RESTORE, Connection
from muniment.app.store.ledger import Ledger
from muniment.app.store.mirrored import mirror_heads
from muniment.app.store.packets.receipts import returns_touching
from muniment.app.store.packets.verified_reader import VerifiedReader, roster_at
from muniment.app.store.read_transaction import ReadTransaction
from muniment.app.store.safety import archive, inspection, reprojection
from muniment.models.errors import Damaged, MunimentError
from muniment.models.ledger.events import Event, Head, Heads
from muniment.models.progress import Progress, silent
from muniment.models.safety import Audit

_REBUILD = "Rebuild the index: run `muniment rebuild`."
_ACCEPT = f"{RESTORE} To accept the loss instead, restore a backup taken now."
_CORRECT_CLOCK = "If the clock is wrong, set it. If it is right now, run `muniment audit --mend`."
_MEND = "Run `muniment audit --mend`, or `muniment audit --accept` to leave those memories as they are."
_NAMED = 50


class Problem(NamedTuple):
    what: str
    remedy: str


@dataclass
class _Reading:
    """One pass over the events finds this."""

    events: int = 0
    problems: list[Problem] = field(default_factory=list)
    signers: dict[str, Event] = field(default_factory=dict)
    bodiless: list[Event] = field(default_factory=list)
    seen: Heads = field(default_factory=dict)
    """This device's own events say that it had reached these heads."""


def audit(workspace: Workspace, progress: Progress = silent) -> Audit:
    """It changes nothing, and keeps no writer waiting."""
    problems = _damaged_vault(workspace.home)
    remembered = _remembered_heads(workspace, problems)  # First: heads read after the ledger could be ahead of it.
    reading = _Reading()
    try:
        with workspace.database.afresh() as db:
            if faults := inspection.begin_with_pages(db):
                raise Damaged(f"The database file is damaged ({faults[0]}).", RESTORE)
            schema.require_current(db)
            reading = _read_events(workspace, db, progress)
            view = ReadTransaction(
                db, workspace.world.clock(), lambda it: roster_at(it, workspace.keys.root, it.heads())
            )
            problems += reading.problems
            problems += _lost_heads(
                view, {"later events": reading.seen, "the mirror": mirror_heads(view), **remembered}
            )
            if not reading.problems:  # Nothing can be learnt from projecting false events.
                problems += _wrong_projections(reprojection.differences(db, workspace.keys.root, progress))
                problems += _unaccounted_for(view, reading)
    except Damaged as damage:
        problems.append(Problem(damage.cause, damage.remedy))
    mendable = [] if problems else _mendable(workspace)
    return _report([*problems, *mendable], reading.events).but(mendable=bool(mendable))


def audit_home(home: Home, progress: Progress = silent) -> Audit:
    """A workspace too damaged to open fails its audit like any other."""
    try:
        workspace = Workspace.open(home)
    except Damaged as damage:
        return _report([Problem(damage.cause, damage.remedy)])
    with workspace:
        return audit(workspace, progress)


def rebuild(workspace: Workspace, progress: Progress = silent) -> int:
    """Make the projections anew from sound events, finish any interrupted erasure, and count the events."""
    with workspace.database.transaction(write=False) as db:
        reading = _read_events(workspace, db, progress)
    if reading.problems:
        raise Damaged(f"{reading.problems[0].what} Nothing can be rebuilt from a damaged ledger.", RESTORE)
    with workspace.database.transaction(write=True) as db:
        schema.require_current(db)
        reprojection.reproject(db, workspace.keys.root, progress)
    scrub(workspace)
    return reading.events


def _mendable(workspace: Workspace) -> list[Problem]:
    """Only a reviewer can mend these, so nobody else is told of them."""
    with workspace.reading() as view:
        member = view.roster.holder(workspace.device.key)
        if member is None or not member.reviews:
            return []
        clock = [Problem(what, _CORRECT_CLOCK)] if (what := clock_problem(view)) else []
        faults = (each for each in past_faults(view) if member.decides_in(each.memory.facts.scope))
        return [*clock, *(Problem(str(fault), _MEND) for fault in faults)]


def _report(problems: list[Problem], events: int = 0) -> Audit:
    more = [f"There are {len(problems) - _NAMED:,} more problems."] if len(problems) > _NAMED else []
    return Audit(
        ok=not problems,
        problems=(*(each.what for each in problems[:_NAMED]), *more),
        remedies=tuple(dict.fromkeys(each.remedy for each in problems)),
        events=events,
    )


def _read_events(workspace: Workspace, db: Connection, progress: Progress) -> _Reading:
    reading, total = _Reading(), inspection.count_events(db)
    heads: Heads = {}
    for row in inspection.event_rows(db):
        if reading.events % 200 == 0:
            progress("Checking signatures", reading.events, total)
        reading.events += 1
        try:
            event = _checked(workspace, row, heads.get(row.chain))
        except Damaged as damage:
            reading.problems.append(Problem(damage.cause, RESTORE))
        else:
            _note(reading, event, ours=event.header.actor == workspace.device.key)
        heads[row.chain] = Head(row.seq, row.id)
    if not total and Ledger(db).heads():
        reading.problems.append(Problem("The ledger is empty.", RESTORE))
    return reading


def _checked(workspace: Workspace, row: inspection.EventRow, head: Head | None) -> Event:
    event = row.event()
    check(event)
    header = event.header
    if header.workspace != workspace.id:
        raise Damaged(f"Event {event.id[:12]} is from another workspace.", RESTORE)
    if (row.id, row.chain, row.seq, row.at) != (event.id, header.chain, header.seq, event.at):
        raise Damaged(f"Event {event.id[:12]} is filed under another id, chain, place or time than it signs.", RESTORE)
    if broken := break_between(head, event):
        raise Damaged(broken, RESTORE)
    return event


def _note(reading: _Reading, event: Event, *, ours: bool) -> None:
    reading.signers.setdefault(event.header.actor, event)
    if event.header.body and not event.body:
        reading.bodiless.append(event)
    for chain, head in event.header.seen.items() if ours else ():
        reading.seen[chain] = max(head, reading.seen.get(chain, head))


def _damaged_vault(home: Home) -> list[Problem]:
    with suppress(Damaged):
        if not home.vault.exists() or VaultFile.load(home).is_intact():
            return []
    return [Problem(f"{home.vault} is damaged, so the passphrase or the recovery code may not work.", RESTORE)]


def _remembered_heads(workspace: Workspace, problems: list[Problem]) -> dict[str, Heads]:
    """Return the heads that are kept outside the ledger, by who keeps them."""
    marker = load_marker(workspace.home)
    keeper = "the keyring" if marker.keyring_entry else str(workspace.home.heads_file)
    anchors = load_anchors(workspace.home)
    if anchors is None:
        problems.append(Problem(f"The heads kept in {keeper} cannot be read.", "The next change writes them anew."))
    remembered = {keeper: anchors or {}}
    for path in reversed(workspace.backups.files()):
        try:
            archive.require_whole(path)
            label = archive.label_of(path)
        except FileNotFoundError:
            continue  # Rotated away meanwhile.
        except MunimentError as error:
            problems.append(Problem(error.cause, "Delete that backup, and take another with `muniment backup`."))
        else:
            if label.lineage == marker.lineage:
                remembered[f"the backup {path.name}"] = label.heads
    return remembered


def _lost_heads(view: ReadTransaction, remembered: dict[str, Heads]) -> list[Problem]:
    lost = {
        chain: (head.seq, keeper)
        for head, chain, keeper in sorted(
            (head, chain, keeper) for keeper, heads in remembered.items() for chain, head in heads.items()
        )
        if not view.ledger.holds(chain, head)
    }
    return [
        Problem(f"Chain {chain} was shortened or rewritten: it lacks event {seq}, known to {keeper}.", _ACCEPT)
        for chain, (seq, keeper) in lost.items()
    ]


def _wrong_projections(differences: dict[str, list[str]]) -> Iterator[Problem]:
    for table, keys in differences.items():
        more = f" and {len(keys) - 5:,} more" if len(keys) > 5 else ""
        yield Problem(f"The table {table} is not what the events make it, at {', '.join(keys[:5])}{more}.", _REBUILD)


def _unaccounted_for(view: ReadTransaction, reading: _Reading) -> Iterator[Problem]:
    for key, event in reading.signers.items():
        if key not in view.roster.grounds:
            yield Problem(f"Event {event.id[:12]} is signed by a key that this workspace does not know.", RESTORE)
    for event in _wrongly_bodiless(view, reading.bodiless):
        about = f", about {event.subject}," if event.header.subjects else ""
        yield Problem(f"The body of event {event.id[:12]}{about} is gone without a tombstone.", RESTORE)
    for memory_id in unscrubbed(view):
        yield Problem(f"The erasure of {memory_id} is not finished.", _REBUILD)


def _wrongly_bodiless(view: ReadTransaction, events: list[Event]) -> Iterator[Event]:
    """A body is rightly absent if it was erased, or if it is private to the device that wrote it."""
    erased = set(inspection.erased_ids(view.db))
    erased_traces = set(returns_touching(view, erased) if erased else ())
    from_teammates = mirror_heads(view).keys() - inspection.own_heads(view.db).keys()
    privacy = Privacy(view.ledger.about, VerifiedReader(view.ledger, view.roster, view.ledger.snapshot()).memory)
    for event in events:
        withheld = event.header.chain in from_teammates and privacy.stays_on_device(event)
        if not withheld and event.id not in erased_traces and erased.isdisjoint(memories_named(event)):
            yield event
