"""This module appends what the mirror lacks, under this device's own name.

That is usually its own new events. It is also the earlier chains of a copied or restored workspace and, in a new
generation, everything that it holds.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, takewhile

from muniment.app.actions.team.devices import private_recipients
from muniment.app.actions.team.mirroring import bodies, private_bodies
from muniment.app.actions.team.mirroring.session import SyncSession
from muniment.app.governance.authority import ROSTER
from muniment.app.ledger import age
from muniment.app.ledger.encoding import letters
from muniment.app.ledger.events import exhibit
from muniment.app.mirror.files import KEYS, TIP, pack
from muniment.app.mirror.keyrings import seal_keyring, to_write_with, vouched_for
from muniment.app.store import mirrored
from muniment.app.store.memories.contributions import chains_signed_by
from muniment.app.store.packets.verified_reader import check_once, within
from muniment.app.store.read_transaction import ReadTransaction
from muniment.models.errors import Refused
from muniment.models.ledger.events import Event, EventType
from muniment.models.mirror import MOST_WANTED, Segment, Tip
from muniment.models.progress import in_batches

_SEGMENT_EVENTS = 500
_SEGMENT_BYTES = 4 * 2**20
_SEGMENTS_AT_ONCE = 20


def team_key(session: SyncSession) -> str:
    """Return the age recipient to write to. If no published keyring will do, publish one first."""
    device = session.workspace.device
    with session.workspace.reading() as view:
        roster = view.roster
    keyring = to_write_with(session.keyrings, session.bookmarks.keyring_tags, roster, device.key)
    if device.key not in keyring.recipients:
        raise Refused("This device has been removed from the team, or its key replaced.", "Ask an owner.")
    name = next((name for name in session.bookmarks.keyring_tags if session.keyrings.get(name) == keyring), None)
    if name is None:
        name = session.layout.indexed(KEYS, letters(session.workspace.world.entropy(16), 14))
        session.storage.put({name: seal_keyring(name, keyring, device)})
        session.tag_keyring(name, "")
    unplaced = {each: other for each, other in session.keyrings.items() if other.by not in roster.devices}
    if session.keyrings != (kept := unplaced | {name: keyring}):
        session.hold(kept)
    return age.recipient_of(keyring.secrets[0])


def send(session: SyncSession, key: str) -> int:
    """Send the events that the mirror lacks, and return how many there were."""
    sent = 0
    while True:
        with session.workspace.reading() as view:
            unsent = mirrored.unmirrored(view, session.bookmarks.heads)
            # Reviews go first: they hold the membership events by which a reader judges the rest.
            chains = (view.ledger.chain(chain, unsent[chain].start - 1) for chain in sorted(unsent, reverse=True))
            events = list(islice((event for chain in chains for event in chain), _SEGMENT_EVENTS * _SEGMENTS_AT_ONCE))
            segments = _segments(session, view, events)
        if not events:
            return sent
        session.progress("Sending", sent, sent + sum(map(len, unsent.values())))
        _append(session, segments, key)
        sent += len(events)


def exchange_bodies(session: SyncSession, key: str) -> None:
    """Send again the events whose bodies teammates lack, and ask for those that this device lacks."""
    asked = {each for cursor in session.bookmarks.cursors.values() for each in cursor.wanted}
    with session.workspace.reading() as view:
        segments = _segments(session, view, bodies.to_resend(view, sorted(asked)))
        asking_anew = _wanted(view) != session.cursor(session.writer).wanted
    if segments or asking_anew:
        _append(session, segments, key)


def send_private(session: SyncSession, key: str) -> None:
    """Send this person's other devices the private bodies that are new, or all of them if one of the devices is new."""
    this, done = session.workspace.device.key, session.bookmarks
    with session.workspace.reading() as view:
        devices, roster = private_recipients(view, this), view.roster
        ours = chains_signed_by(view, roster.keys_of(roster.devices[this])) if devices else {}
        # Postponed writes have chains of their own, which do not end in this writer's name.
        written_here = {*chains_signed_by(view, {this}), *(each for each in ours if each.endswith(session.writer))}
    # A body may follow only a header that is already in the mirror.
    heads = {chain: done.heads[chain] for chain in ours if chain in done.heads}
    from_the_start = not set(devices) <= set(done.sealed_for)
    for chain in (chain for chain in heads if from_the_start or chain in written_here):
        first = 0 if from_the_start or chain not in done.sealed else done.sealed[chain].seq
        for numbers in in_batches(range(first, heads[chain].seq), _SEGMENT_EVENTS * _SEGMENTS_AT_ONCE):
            with session.workspace.reading() as view:
                events = list(islice(view.ledger.chain(chain, numbers[0]), len(numbers)))
            _append_sealed(session, events, devices, key)
    if devices:
        # What has just become private is about to leave the shared segments, which another device may not have read.
        with session.workspace.reading() as view:
            raised = view.ledger.about(*view.settings.get(mirrored.TO_PURGE, list[str]()))
        _append_sealed(session, [each for each in raised if within(done.heads, each)], devices, key)
    session.bookmarks = session.bookmarks.but(sealed_for=devices, sealed=heads)


def announce(session: SyncSession) -> None:
    """Without the newest team key, send only the membership events that let the others give it to this device.

    The older key may be known to someone who has since been removed, so no memory is sent under it.
    """
    with session.workspace.reading() as view:
        keyrings = list(vouched_for(session.keyrings, view.roster).values()) or list(session.keyrings.values())
        events: list[Event] = []
        for chain, span in mirrored.unmirrored(view, session.bookmarks.heads).items():
            events += takewhile(lambda each: ROSTER in each.header.subjects, view.ledger.chain(chain, span.start - 1))
        segments = _segments(session, view, events)
    if keyrings and events:
        _append(session, segments, age.recipient_of(keyrings[-1].secrets[0]))


def _segments(session: SyncSession, view: ReadTransaction, events: list[Event]) -> list[tuple[Segment, list[Event]]]:
    shared = bodies.meant_for_all(view, events)
    segments = []
    for number, part in enumerate(_parts(events), session.cursor(session.writer).known + 1):
        shown = tuple(exhibit(check_once(event), with_body=event.id in shared) for event in part)
        segments.append((Segment(name=session.layout.segment(session.writer, number), events=shown), part))
    return segments


def _append_sealed(session: SyncSession, events: list[Event], devices: Sequence[str], key: str) -> None:
    with session.workspace.reading() as view:
        segments = _segments(session, view, private_bodies.withheld(view, events))
    if sealed := [(each.but(sealed=private_bodies.seal(part, devices)), part) for each, part in segments]:
        _append(session, sealed, key)


def _wanted(view: ReadTransaction) -> tuple[str, ...]:
    return tuple(mirrored.lacking(view)[:MOST_WANTED])


def _parts(events: Iterable[Event]) -> Iterator[list[Event]]:
    part: list[Event] = []
    size = 0
    for event in events:
        part.append(event)
        size += len(event.signed) + (len(event.body.data) if event.body else 0)
        if len(part) == _SEGMENT_EVENTS or size >= _SEGMENT_BYTES:
            yield part
            part, size = [], 0
    if part:
        yield part


def _append(session: SyncSession, segments: list[tuple[Segment, list[Event]]], key: str) -> None:
    """The tip goes last. Segments beyond it, left by a sync that was killed, were never read and are replaced."""
    count = session.cursor(session.writer).known + len(segments)
    with session.workspace.reading() as view:
        tip = Tip(name=session.layout.indexed(TIP, session.writer), count=count, wanted=_wanted(view))
    session.storage.put({each.name: pack(each, [key]) for each in (*(segment for segment, _ in segments), tip)})
    with session.saving() as change:
        session.move(session.writer, read=count, known=count, tag="", wanted=tip.wanted)
        for segment, events in segments:
            session.move(session.writer, events)
            session.supplied(events)
            mirrored.note_segment(change, segment.name, events)
            mirrored.purge_later(change, [event.subject for event in events if event.type == EventType.MEMORY_ERASED])
