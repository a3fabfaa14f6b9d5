"""This module goes back to old segments, to notice damage and to take erased text out of them."""

from collections.abc import Iterator
from contextlib import suppress

from muniment.app.actions.team.mirroring.arrivals import checked
from muniment.app.actions.team.mirroring.bodies import is_erased, meant_for_all
from muniment.app.actions.team.mirroring.session import SyncSession
from muniment.app.ledger.age import NotForUs
from muniment.app.ledger.events import exhibit
from muniment.app.mirror.files import intact, pack, unpack
from muniment.app.store import mirrored
from muniment.models.mirror import MirrorDamaged, Segment
from muniment.models.progress import in_batches

_AT_ONCE = 100


def recheck(session: SyncSession, count: int) -> None:
    """Check the next few segments that were read before. In turn all are reached, at a cost that never grows."""
    total = sum(cursor.read for cursor in session.bookmarks.cursors.values())
    start = session.bookmarks.rechecked
    due = [_nth_segment(session, (start + step) % total) for step in range(min(count, total))]
    names = list(dict.fromkeys([*session.bookmarks.suspect, *due]))
    known = len(session.problems)
    for name, data in _fetched(session, names):
        with session.noting(name):
            intact(name, data)
    suspect = tuple(problem.file for problem in session.problems[known:])
    session.bookmarks = session.bookmarks.but(rechecked=(start + len(due)) % (total or 1), suspect=suspect)


def check_all(session: SyncSession) -> None:
    """Open every segment that was read before, check every signature, and note any erased text that is still there."""
    cursors = session.bookmarks.cursors
    names = [session.layout.segment(writer, n + 1) for writer, cursor in cursors.items() for n in range(cursor.read)]
    known = len(session.problems)
    for name, data in _fetched(session, names):
        with session.noting(name):
            segment = unpack(Segment, name, data, session.identities)
            worded = [each for each in checked(segment, session.workspace.id) if each.body or each.id in segment.sealed]
            with session.workspace.writing() as change:
                mirrored.purge_later(change, mirrored.erased_among(change, worded))
    session.bookmarks = session.bookmarks.but(suspect=tuple(problem.file for problem in session.problems[known:]))


def purge(session: SyncSession, key: str) -> None:
    """Take erased and newly private bodies out of the segments that hold them. Whoever comes first does it."""
    with session.workspace.reading() as view:
        due: list[str] = view.settings.get(mirrored.TO_PURGE, [])
        if not due:
            return
        names = mirrored.segments_holding(view, view.ledger.about(*due))
    for name, data in _fetched(session, names):
        # Damage in the present generation is for `recheck` to report; an earlier one may rightly be gone.
        with suppress(MirrorDamaged, NotForUs):
            segment = unpack(Segment, name, data, session.identities)
            events = checked(segment, session.workspace.id)
            with session.workspace.reading() as view:
                shared, erased = meant_for_all(view, events), mirrored.erased_among(view, events)
            kept = {event.id for event in events if not is_erased(event, erased)}
            cleared = segment.but(
                events=tuple(exhibit(event, with_body=event.id in shared) for event in events),
                sealed={event_id: body for event_id, body in segment.sealed.items() if event_id in kept},
            )
            if cleared != segment:
                session.storage.put({name: pack(cleared, [key])})
    with session.workspace.writing() as change:
        change.settings.remove(mirrored.TO_PURGE)


def _nth_segment(session: SyncSession, position: int) -> str:
    for writer, cursor in session.bookmarks.cursors.items():
        if position < cursor.read:
            return session.layout.segment(writer, cursor.read - position)
        position -= cursor.read
    raise IndexError(position)


def _fetched(session: SyncSession, names: list[str]) -> Iterator[tuple[str, bytes | None]]:
    for batch in in_batches(names, _AT_ONCE, "Checking", session.progress):
        files = session.storage.get(batch)
        yield from ((name, files.get(name)) for name in batch)
