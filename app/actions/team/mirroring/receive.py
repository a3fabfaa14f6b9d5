"""Reading the segments that this device has not read. Each is one transaction, so a sync can stop anywhere."""

from muniment.app.actions.team.mirroring.arrivals import TooEarly, checked, take
from muniment.app.actions.team.mirroring.private_bodies import unsealed
from muniment.app.actions.team.mirroring.visit import Visit
from muniment.app.ledger.encoding import digest
from muniment.app.mirror.files import unpack
from muniment.app.store import mirrored
from muniment.models.mirror import Harm, Problem, Segment

_AT_ONCE = 50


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
        numbers = range(start.read + 1, min(start.known, start.read + _AT_ONCE) + 1)
        names = [visit.layout.segment(writer, number) for number in numbers]
        files = visit.storage.get(names)
        for number, name in zip(numbers, names, strict=True):
            cursors = visit.bookmarks.cursors.values()
            visit.progress("Receiving", sum(each.read for each in cursors), sum(each.known for each in cursors))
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
