"""Going back to old segments: to notice damage, and to take erased text out of them."""

from collections.abc import Iterator
from contextlib import suppress

from muniment.app.actions.team.mirroring.arrivals import checked
from muniment.app.actions.team.mirroring.bodies import is_erased, meant_for_all
from muniment.app.actions.team.mirroring.visit import Visit
from muniment.app.ledger.age import NotForUs
from muniment.app.ledger.events import exhibit
from muniment.app.mirror.files import intact, pack, unpack
from muniment.app.store import mirrored
from muniment.models.mirror import MirrorDamaged, Segment
from muniment.models.progress import in_batches

_AT_ONCE = 100


def recheck(visit: Visit, count: int) -> None:
    """Check the next few segments that were read before. In turn all are reached, at a cost that never grows."""
    total = sum(cursor.read for cursor in visit.bookmarks.cursors.values())
    start = visit.bookmarks.rechecked
    due = [_nth_segment(visit, (start + step) % total) for step in range(min(count, total))]
    names = list(dict.fromkeys([*visit.bookmarks.suspect, *due]))
    known = len(visit.problems)
    for name, data in _fetched(visit, names):
        with visit.noting(name):
            intact(name, data)
    suspect = tuple(problem.file for problem in visit.problems[known:])
    visit.bookmarks = visit.bookmarks.but(rechecked=(start + len(due)) % (total or 1), suspect=suspect)


def check_all(visit: Visit) -> None:
    """Open every segment that was read before, check every signature, and note any erased text that is still there."""
    cursors = visit.bookmarks.cursors
    names = [visit.layout.segment(writer, n + 1) for writer, cursor in cursors.items() for n in range(cursor.read)]
    known = len(visit.problems)
    for name, data in _fetched(visit, names):
        with visit.noting(name):
            segment = unpack(Segment, name, data, visit.identities)
            worded = [each for each in checked(segment, visit.workspace.id) if each.body or each.id in segment.sealed]
            with visit.workspace.writing() as change:
                mirrored.purge_later(change, mirrored.erased_among(change, worded))
    visit.bookmarks = visit.bookmarks.but(suspect=tuple(problem.file for problem in visit.problems[known:]))


def purge(visit: Visit, key: str) -> None:
    """Take erased and newly private bodies out of the segments that hold them. Whoever comes first does it."""
    with visit.workspace.reading() as view:
        due: list[str] = view.settings.get(mirrored.TO_PURGE, [])
        if not due:
            return
        names = mirrored.segments_holding(view, view.ledger.about(*due))
    for name, data in _fetched(visit, names):
        # Damage in the present generation is for `recheck` to report; an earlier one may rightly be gone.
        with suppress(MirrorDamaged, NotForUs):
            segment = unpack(Segment, name, data, visit.identities)
            events = checked(segment, visit.workspace.id)
            with visit.workspace.reading() as view:
                shared, erased = meant_for_all(view, events), mirrored.erased_among(view, events)
            kept = {event.id for event in events if not is_erased(event, erased)}
            cleared = segment.but(
                events=tuple(exhibit(event, with_body=event.id in shared) for event in events),
                sealed={event_id: body for event_id, body in segment.sealed.items() if event_id in kept},
            )
            if cleared != segment:
                visit.storage.put({name: pack(cleared, [key])})
    with visit.workspace.writing() as change:
        change.settings.remove(mirrored.TO_PURGE)


def _nth_segment(visit: Visit, position: int) -> str:
    for writer, cursor in visit.bookmarks.cursors.items():
        if position < cursor.read:
            return visit.layout.segment(writer, cursor.read - position)
        position -= cursor.read
    raise IndexError(position)


def _fetched(visit: Visit, names: list[str]) -> Iterator[tuple[str, bytes | None]]:
    for batch in in_batches(names, _AT_ONCE, "Checking", visit.progress):
        files = visit.storage.get(batch)
        yield from ((name, files.get(name)) for name in batch)
