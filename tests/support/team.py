"""Several real workspaces that share one mirror."""

import random
from pathlib import Path

from muniment.app.actions.library import records
from muniment.app.actions.packets.verify import trust_root
from muniment.app.actions.review import devices, joining, members
from muniment.app.actions.review.reviewer import unlock
from muniment.app.actions.team.mirroring.private_bodies import unsealed
from muniment.app.actions.team.sync import sync
from muniment.app.actions.workspace import Workspace, World
from muniment.app.governance.joining import read_request
from muniment.app.keys.home import Home
from muniment.app.ledger import age
from muniment.app.mirror.files import unpack
from muniment.app.store import mirrored
from muniment.models.mirror import Segment
from muniment.models.vocabulary import Role
from tests.bench import PASSPHRASE, Bench


class Seat(Bench):
    """One member's workspace. Each has a clock of its own."""

    def __init__(self, home, now):
        self.now = now
        self.world = World(clock=lambda: self.now, entropy=random.Random(home.path.name).randbytes)
        self.home = home
        self.workspace = self.reviewer = None

    def open(self):
        if self.workspace:
            self.workspace.close()
        self.workspace = Workspace.open(self.home, self.world)
        return self

    def unlock(self):
        self.reviewer = unlock(self.workspace, PASSPHRASE)
        return self

    def sync(self, **options):
        return sync(self.workspace, **options)

    def event_ids(self):
        with self.workspace.reading() as view:
            return {event.id for event in view.ledger.events(receipts=True)}

    def bodies(self):
        with self.workspace.reading() as view:
            return b"".join(event.body.data for event in view.ledger.events(receipts=True) if event.body)

    def standing(self, memory_id):
        return records.show(self.workspace, memory_id).standing

    def team_keys(self):
        with self.workspace.reading() as view:
            return [age.identity_of(each) for ring in mirrored.keyrings(view).values() for each in ring.secrets]


class Team:
    """Founded by dana, on the workspace of `bench`."""

    def __init__(self, bench, folder, url=None):
        self.folder = folder
        self.url = url or str(folder / "mirror")
        self.dana = Seat(bench.workspace.home, bench.now).open().unlock()
        self.seats = [self.dana]
        members.create_team(self.dana.reviewer, self.url)
        self.dana.sync()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for seat in self.seats:
            seat.workspace.close()

    def seat(self, name):
        """Some file systems take two names that differ only in case for one, so the later gets a folder of its own."""
        is_taken = any(seat.home.path.name.lower() == name.lower() for seat in self.seats)
        self.seats.append(Seat(Home(self.folder / (f"{name} again" if is_taken else name)), self.dana.now))
        return self.seats[-1]

    def ask(self, name, *, server=False):
        """A workspace that has joined and is not yet admitted, and its request."""
        seat, request = self.seat(name), self.folder / f"{name}.request"
        root, passphrase = trust_root(self.dana.workspace), None if server else PASSPHRASE
        joining.join(seat.home, self.url, root, name, passphrase, request, use_keyring=False, world=seat.world)
        return seat.open(), read_request(request.read_bytes())

    def add(self, name, role="reviewer", scopes=(), by=None):
        by = by or self.dana
        seat, applicant = self.ask(name, server=role == "server")
        members.admit(by.reviewer, applicant, Role(role), scopes)
        by.sync()
        seat.sync()
        return seat if role == "server" else seat.unlock()

    def add_device(self, of, name):
        """Another device of the person at the seat `of`."""
        seat, code = self.seat(name), devices.invite_device(of.reviewer).code
        seat.now = of.now
        devices.join_as_own_device(
            seat.home, self.url, code, PASSPHRASE, use_keyring=False, name=name, world=seat.world
        )
        return seat.open().unlock()

    def files(self):
        """Of a folder mirror, by name."""
        root = Path(self.url)
        return {path.relative_to(root).as_posix(): path for path in sorted(root.rglob("*")) if path.is_file()}

    def segments(self):
        return {name: path for name, path in self.files().items() if name.count("/") == 4}

    def readable_by(self, seat):
        """All that this device's keys open, as text: the team's keys, and its own on whatever is sealed."""
        texts, keys, own = [], seat.team_keys(), age.device_identity(seat.workspace.keys.device)
        for name, path in self.segments().items():
            try:
                texts.append(unsealed(unpack(Segment, name, path.read_bytes(), keys), own).model_dump_json())
            except age.NotForUs:
                continue
        return "".join(texts)


def meet(*seats):
    """Sync until each has what the others have."""
    for seat in (*seats, *seats[:-1]):
        seat.sync()
