"""This module reads the segments that are new to this device. Each is taken whole, so a sync can stop anywhere."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import islice

from muniment.app.actions.team.mirroring.arrivals import TooEarly, checked, take
from muniment.app.actions.team.mirroring.private_bodies import unsealed
from muniment.app.actions.team.mirroring.session import SyncSession
from muniment.app.governance.authority import ROSTER
from muniment.app.ledger.age import NotForUs
from muniment.app.ledger.encoding import digest
from muniment.app.mirror.files import unpack
from muniment.app.store import mirrored
from muniment.models.ledger.events import Event
from muniment.models.mirror import Harm, MirrorDamaged, Problem, Segment

_AT_ONCE = 200
_EVENTS_TOGETHER = 1_000


class _TakeSingly(Exception):
    """Some segment of a run needs attention of its own."""


def receive(session: SyncSession) -> int:
    """Read all that is new, and return how many events were added."""
    received = 0
    # A listing is not one instant, so what seems to be missing may only have been written while we looked.
    for _ in range(2):
        session.look()
        reading = _Reading(session)
        reading.run()
        received += reading.received
        if not (reading.waiting or session.unopened):
            break
    if not session.unopened and not session.problems:
        detail = "follows events that are missing"
        session.problems += [
            Problem(harm=Harm.TRUNCATED, file=name, detail=detail) for name in reading.waiting.values()
        ]
    return received


class _Reading:
    """This goes round the writers until none can go on, since one's segment may continue a chain from another's."""

    def __init__(self, session: SyncSession) -> None:
        self._session = session
        self._failed: set[str] = set()
        self.waiting: dict[str, str] = {}
        """This holds, by writer, the segment that came too early."""
        self.received = 0

    def run(self) -> None:
        while True:
            self._rewind_if_roster_changed()
            cursors = self._session.bookmarks.cursors
            behind = [writer for writer, at in cursors.items() if at.read < at.known and writer not in self._failed]
            self.waiting.clear()
            for writer in behind:
                self._advance(writer)
            if self._session.bookmarks.cursors == cursors:
                return

    def _rewind_if_roster_changed(self) -> None:
        session = self._session
        with session.workspace.reading() as view:
            roster = digest(*sorted(map(str.encode, view.roster.counted)))
        if roster != session.bookmarks.roster:
            session.bookmarks = session.bookmarks.but(roster=roster)
            for writer, cursor in session.bookmarks.cursors.items():
                if cursor.skipped_from:
                    session.move(writer, read=cursor.skipped_from - 1, skipped_from=None)

    def _advance(self, writer: str) -> None:
        session = self._session
        start = session.cursor(writer)
        at_once = _AT_ONCE if start.read else 1  # A new writer's events often wait for its admission.
        numbers = range(start.read + 1, min(start.known, start.read + at_once) + 1)
        names = [session.layout.segment(writer, number) for number in numbers]
        files = session.storage.get(names)
        with suppress(_TakeSingly, TooEarly, MirrorDamaged, NotForUs):
            while (unread := names[session.cursor(writer).read - start.read :]) and len(unread) > 1:
                self._report_progress()
                self._take_together(
                    writer, (unpack(Segment, each, files.get(each), session.identities) for each in unread)
                )
        for number, name in islice(zip(numbers, names, strict=True), session.cursor(writer).read - start.read, None):
            self._report_progress()
            try:
                with session.noting(name):
                    self._take(writer, number, unpack(Segment, name, files.get(name), session.identities))
            except TooEarly:
                self.waiting[writer] = name
                return
            if session.cursor(writer).read < number:
                self._failed.add(writer)
                return
            if session.cursor(writer).skipped_from == number:
                return  # Another writer's turn may bring the admission that these events wait for.

    def _report_progress(self) -> None:
        cursors = self._session.bookmarks.cursors.values()
        self._session.progress("Receiving", sum(each.read for each in cursors), sum(each.known for each in cursors))

    def _take_together(self, writer: str, segments: Iterable[Segment]) -> None:
        """Take the next segments in one transaction, since most hold one event and a commit costs far more than that.

        This is only for the plain case. Anything else is rolled back, to be found again by `_take`.
        """
        session = self._session
        held: dict[str, list[Event]] = {}
        events: list[Event] = []
        sealed: set[str] = set()
        for segment in segments:
            held[segment.name] = checked(unsealed(segment, session.device_identity), session.workspace.id)
            events += held[segment.name]
            sealed.update(segment.sealed)
            if len(events) >= _EVENTS_TOGETHER:
                break
        if any(ROSTER in each.header.subjects for each in events) or len({each.id for each in events}) < len(events):
            raise _TakeSingly
        with session.saving() as change:
            taken = take(change, next(iter(held)), events, sealed)
            if len(taken.stored) < len(events):
                raise _TakeSingly
            session.move(writer, taken.stored, read=session.cursor(writer).read + len(held))
            session.supplied(taken.stored)
            for name, its_events in held.items():
                mirrored.note_segment(change, name, its_events)
        self.received += taken.new

    def _take(self, writer: str, number: int, segment: Segment) -> None:
        session = self._session
        events = checked(unsealed(segment, session.device_identity), session.workspace.id)
        with session.saving() as change:
            taken = take(change, segment.name, events, segment.sealed)
            skipped_from = session.cursor(writer).skipped_from or (number if len(taken.stored) < len(events) else None)
            session.move(writer, taken.stored, read=number, skipped_from=skipped_from)
            session.supplied(taken.stored)
            mirrored.note_segment(change, segment.name, events)
        self.received += taken.new
