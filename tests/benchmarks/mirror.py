"""What a sync costs as the mirror grows, and the figures from which a team is sized.

    python -m tests.benchmarks.mirror [--events 100000]

Two mirrors, of 1,000 events and of many, are measured turn and turn about on a folder, a bare git repository and
SeaweedFS. CPU time includes git's processes and leaves out the S3 server's.
"""

import argparse
import os
import shutil
import statistics
import tempfile
import time
from contextlib import ExitStack
from itertools import count
from pathlib import Path
from unittest import mock

from muniment.app.actions.mirroring import send
from muniment.app.actions.propose import record
from muniment.app.actions.review import dispositions
from muniment.app.actions.sync import RECHECKED_IN_BACKGROUND, move_mirror
from muniment.app.keys.home import Home
from muniment.app.ledger.events import body_of
from muniment.app.mirror.files import Layout
from muniment.app.mirror.storage import connect
from muniment.app.store import mirrored
from muniment.models.claim import Claim
from muniment.models.events import EventType, Lane
from muniment.models.packet import Issuance
from tests.bench import Bench
from tests.mirror import seaweed
from tests.team import Team

SEGMENT_EVENTS = 25
ROUNDS = 9
_numbers = count()


def sentence():
    number = next(_numbers)
    return f"Service {number % 997} sends its export {number} to bucket {number * 7919 % 10007} before the nightly run."


def cpu():
    return time.process_time() + sum(os.times()[2:4])


def timed(work):
    """Seconds of CPU, and on the wall."""
    before = cpu(), time.perf_counter()
    work()
    return cpu() - before[0], time.perf_counter() - before[1]


def new_team(stack, folder):
    return stack.enter_context(Team(stack.enter_context(Bench(Home(folder / "dana"))), folder))


def filled(stack, folder, events):
    """A writer and a reader, up to date with a mirror in which one event in five proposes and the rest are receipts."""
    team = new_team(stack, folder)
    writer = team.dana
    packet_id = writer.packet().id
    with writer.workspace.writing() as change:
        receipt = body_of(change.ledger.about(packet_id)[0], Issuance)
        for number in range(events - 2):
            if number % 5:
                change.append(EventType.PACKET_ISSUED, [f"p-{number:016x}"], body=receipt, lane=Lane.RECEIPTS)
            else:
                record(change, Claim(content=sentence(), author="agent:codex"))
    with mock.patch.object(send, "_SEGMENT_EVENTS", SEGMENT_EVENTS):
        writer.sync()
    writer.workspace.close()
    reader = team.seat("reader")
    shutil.copytree(writer.home.path, reader.home.path)
    return team, writer, reader.open()


def moved(team, url, cache):
    """Copy the mirror from wherever it now is."""
    with team.dana.workspace.reading() as view:
        source, marks = connect(view.settings.get(mirrored.URL, ""), cache), mirrored.bookmarks(view)
    layout = Layout(team.dana.workspace.id, marks.generation)
    names = [layout.segment(writer, n + 1) for writer, cursor in marks.cursors.items() for n in range(cursor.read)]
    names += source.index(layout.index)
    storage = connect(url, cache)
    storage.create()
    for start in range(0, len(names), 50):
        storage.put(source.get(names[start : start + 50]))
    for seat in team.seats:
        move_mirror(seat.workspace, url)


def ten_more(writer, reader):
    for _ in range(10):
        writer.propose(sentence())
    synced = []
    cost = timed(lambda: synced.extend([writer.sync(), reader.sync()]))
    assert (synced[0].sent, synced[1].received) == (10, 10)
    return cost


def scaling(stack, folder, events):
    sizes = {size: filled(stack, folder / str(size), size) for size in (1000, events)}
    (folder / "s3").mkdir()
    stack.enter_context(seaweed.aimed_at(stack.enter_context(seaweed.serving(folder / "s3"))))
    print(f"Sending ten events and receiving them, median of {ROUNDS}, at 1,000 and {events:,} events:")
    for kind, url in (("folder", None), ("git", f"{folder}/{{}}.git"), ("s3", "s3://mirrors/{}")):
        for size, (team, writer, reader) in sizes.items():
            if url:
                moved(team, url.format(size), folder / f"cache {size}")
            ten_more(writer, reader)
        rounds = [[ten_more(*seats) for _, *seats in sizes.values()] for _ in range(ROUNDS)]
        for which, clock in enumerate(("CPU", "wall")):
            small, large = (statistics.median(each[size][which] for each in rounds) * 1000 for size in (0, 1))
            print(f"  {kind:<7}{clock:<5}{small:7.0f} ms {large:7.0f} ms   ratio {large / small:.2f}", flush=True)


def sizing(stack, folder):
    """Real proposals, promotions and 2,000-token packets, synced ten at a time."""
    team = new_team(stack, folder)
    dana, ids = team.dana, []
    work = {
        "proposal": lambda number: ids.append(dana.propose(sentence())),
        "decision": lambda number: dispositions.promote(dana.reviewer, [ids[number]]),
        "packet receipt": lambda number: dana.issue(sentence()),
    }

    def stored():
        dana.workspace.close()
        return sum(path.stat().st_size for path in team.files().values()), dana.home.database.stat().st_size

    for name, do in work.items():
        before = stored()
        for number in range(200):
            do(number)
            if number % 10 == 9:
                dana.sync()
        mirror, database = ((after - then) / 200 for after, then in zip(stored(), before, strict=True))
        print(f"A {name}: {mirror:,.0f} bytes in the mirror, {database:,.0f} in each workspace")
    print(f"A new member reads them at {600 / timed(lambda: team.add('eli', 'server'))[0]:,.0f} events a CPU second")
    for _ in range(99):
        with dana.workspace.writing() as change:
            change.settings.remove("chains")  # It goes on under a new writer's name, as a copy would.
        dana.propose(sentence())
        dana.sync(recheck=0)
    dana.sync()
    idle = statistics.median(timed(lambda: dana.sync(recheck=RECHECKED_IN_BACKGROUND))[0] for _ in range(ROUNDS))
    print(f"A background sync that finds nothing new from 100 writers: {idle * 1000:.0f} ms of CPU", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--events", type=int, default=100_000)
    events = parser.parse_args().events
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        sizing(stack, Path(folder, "sizing"))
        scaling(stack, Path(folder), events)


if __name__ == "__main__":
    main()
