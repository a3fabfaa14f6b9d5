"""Reading the segments that this device has not read. Each is taken whole, so a sync can stop anywhere."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import islice

from muniment.app.actions.team.mirroring.arrivals import TooEarly, checked, take
from muniment.app.actions.team.mirroring.private_bodies import unsealed
from muniment.app.actions.team.mirroring.visit import Visit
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


def receive(visit: Visit) -> int:
    """Returns how many events were new."""
    received = 0
    # A listing is not one instant, so what seems to be missing may only have been written while we looked.
    for _ in range(2):
        visit.look()
        reading = _Reading(visit)
        reading.run()
        received += reading.received
        if not (reading.waiting or visit.unopened):
            break
    if not visit.unopened and not visit.problems:
        detail = "follows events that are missing"
        visit.problems += [Problem(harm=Harm.TRUNCATED, file=name, detail=detail) for name in reading.waiting.values()]
    return received


class _Reading:
    """Goes round the writers until none can go on, since one's segment may continue a chain from another's."""

    def __init__(self, visit: Visit) -> None:
        self._visit = visit
        self._failed: set[str] = set()
        self.waiting: dict[str, str] = {}
        """By writer, the segment that came too early."""
        self.received = 0

    def run(self) -> None:
        while True:
            self._rewind_if_roster_changed()
            cursors = self._visit.bookmarks.cursors
            behind = [writer for writer, at in cursors.items() if at.read < at.known and writer not in self._failed]
            self.waiting.clear()
            for writer in behind:
                self._advance(writer)
            if self._visit.bookmarks.cursors == cursors:
                return

    def _rewind_if_roster_changed(self) -> None:
        visit = self._visit
        with visit.workspace.reading() as view:
            roster = digest(*sorted(map(str.encode, view.roster.counted)))
        if roster != visit.bookmarks.roster:
            visit.bookmarks = visit.bookmarks.but(roster=roster)
            for writer, cursor in visit.bookmarks.cursors.items():
                if cursor.skipped_from:
                    visit.move(writer, read=cursor.skipped_from - 1, skipped_from=None)

    def _advance(self, writer: str) -> None:
        visit = self._visit
        start = visit.cursor(writer)
        at_once = _AT_ONCE if start.read else 1  # A new writer's events often wait for its admission.
        numbers = range(start.read + 1, min(start.known, start.read + at_once) + 1)
        names = [visit.layout.segment(writer, number) for number in numbers]
        files = visit.storage.get(names)
        with suppress(_TakeSingly, TooEarly, MirrorDamaged, NotForUs):
            while (unread := names[visit.cursor(writer).read - start.read :]) and len(unread) > 1:
                self._report_progress()
                self._take_together(
                    writer, (unpack(Segment, each, files.get(each), visit.identities) for each in unread)
                )
        for number, name in islice(zip(numbers, names, strict=True), visit.cursor(writer).read - start.read, None):
            self._report_progress()
            try:
                with visit.noting(name):
                    self._take(writer, number, unpack(Segment, name, files.get(name), visit.identities))
            except TooEarly:
                self.waiting[writer] = name
                return
            if visit.cursor(writer).read < number:
                self._failed.add(writer)
                return
            if visit.cursor(writer).skipped_from == number:
                return  # Another writer's turn may bring the admission that these events wait for.

    def _report_progress(self) -> None:
        cursors = self._visit.bookmarks.cursors.values()
        self._visit.progress("Receiving", sum(each.read for each in cursors), sum(each.known for each in cursors))

    def _take_together(self, writer: str, segments: Iterable[Segment]) -> None:
        """Take the next segments in one transaction, since most hold one event and a commit costs far more than that.

        This is only for the plain case. Anything else is rolled back, to be found again by `_take`.
        """
        visit = self._visit
        held: dict[str, list[Event]] = {}
        events: list[Event] = []
        sealed: set[str] = set()
        for segment in segments:
            held[segment.name] = checked(unsealed(segment, visit.device_identity), visit.workspace.id)
            events += held[segment.name]
            sealed.update(segment.sealed)
            if len(events) >= _EVENTS_TOGETHER:
                break
        if any(ROSTER in each.header.subjects for each in events) or len({each.id for each in events}) < len(events):
            raise _TakeSingly
        with visit.saving() as change:
            taken = take(change, next(iter(held)), events, sealed)
            if len(taken.stored) < len(events):
                raise _TakeSingly
            visit.move(writer, taken.stored, read=visit.cursor(writer).read + len(held))
            visit.supplied(taken.stored)
            for name, its_events in held.items():
                mirrored.note_segment(change, name, its_events)
        self.received += taken.new

    def _take(self, writer: str, number: int, segment: Segment) -> None:
        visit = self._visit
        events = checked(unsealed(segment, visit.device_identity), visit.workspace.id)
        with visit.saving() as change:
            taken = take(change, segment.name, events, segment.sealed)
            skipped_from = visit.cursor(writer).skipped_from or (number if len(taken.stored) < len(events) else None)
            visit.move(writer, taken.stored, read=number, skipped_from=skipped_from)
            visit.supplied(taken.stored)
            mirrored.note_segment(change, segment.name, events)
        self.received += taken.new
