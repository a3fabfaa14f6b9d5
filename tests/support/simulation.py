"""The replica simulators share these: a sync that may die midway, and the state that replicas must agree on."""

from unittest import mock

from muniment.app.actions.team import sync as syncing
from muniment.app.mirror.storage import connect
from muniment.app.store.packets.verified_reader import memories_at


class Killed(BaseException):
    pass


class Dying:
    """A mirror whose user dies at a chosen step: before a read, between two files, or just after the last."""

    def __init__(self, storage, steps):
        self.storage, self.steps = storage, steps

    def step(self, *_):
        self.steps -= 1
        if self.steps < 0:
            raise Killed

    def index(self, folder):
        self.step()
        return self.storage.index(folder)

    def get(self, names):
        self.step()
        return self.storage.get(names)

    def put(self, files):
        for name, data in files.items():
            self.storage.put({name: data})
            self.step()


def state(seat):
    """Every memory as stored, which must also be what a fresh fold gives. Private text is known to one device only."""
    with seat.workspace.reading() as view:
        folded = memories_at(view.ledger, view.roster, view.ledger.snapshot())
        assert view.memories(folded) == list(folded.values())
    return {
        name: (each.standing, each.since, each.until, each.links, each.facts.boundary == "private" or each)
        for name, each in folded.items()
    }


def sync_or_die(seat, url, steps):
    """Sync, but die after so many steps and start again. Return whether it died."""
    dying = Dying(connect(url, None), steps)
    with mock.patch.object(syncing, "connect", return_value=dying):
        try:
            seat.sync(progress=dying.step)
        except Killed:
            seat.open()
            if seat.reviewer:
                seat.unlock()
            return True
    return False
