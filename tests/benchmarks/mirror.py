"""What a sync costs as the mirror grows, and the figures from which a team is sized.

    python -m tests.benchmarks.mirror [--only sizing|scaling] [--events 100000]

Two mirrors, of 1,000 events and of many, are measured turn and turn about on a folder, a bare git repository and
SeaweedFS. CPU time includes git's processes and leaves out the S3 server's.
"""

import argparse
import os
import random
import shutil
import statistics
import tempfile
import time
from contextlib import ExitStack
from itertools import count
from pathlib import Path
from unittest import mock

from muniment.app.actions.intake.propose import record
from muniment.app.actions.review import dispositions, members
from muniment.app.actions.team.mirroring import send
from muniment.app.actions.team.sync import RECHECKED_IN_BACKGROUND, move_mirror
from muniment.app.keys.home import Home
from muniment.app.ledger.encoding import letters
from muniment.app.ledger.events import body_of
from muniment.app.mirror.files import Layout
from muniment.app.mirror.storage import connect
from muniment.app.store import mirrored
from muniment.models.ledger.events import EventType, Lane
from muniment.models.memories.claim import Claim
from muniment.models.packets.packet import Issuance
from muniment.models.vocabulary import Role
from tests.bench import Bench
from tests.mirror import seaweed
from tests.support.team import Team

SEGMENT_EVENTS = 25
ROUNDS = 9
SAMPLE = 300
SITTING = 25
"""Decisions that one reviewer makes in a row."""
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


def bytes_in_use(seat):
    query = "SELECT page_count - freelist_count FROM pragma_page_count, pragma_freelist_count"
    with seat.workspace.reading() as view:
        return view.db.execute(query).fetchone()[0] * int(view.db.execute("PRAGMA page_size").fetchone()[0])


def sizing(stack, folder, writers):
    """What one member's real proposals, promotions and 2,000-token packets add to the mirror and to a teammate.

    One workspace plays all the writers, each on chains of its own: what an event records grows with their number.
    Each proposal, sitting and packet is synced alone, as the window would.
    """
    team, dice, ids = new_team(stack, folder), random.Random(0), []
    dana, eli = team.dana, team.add("eli", "server")
    names = [letters(bytes([number]), 14) for number in range(writers)]

    def play(writer):
        with dana.workspace.writing() as change:
            change.settings.put("chains", [change.writer.place, writer])

    def stored():
        for seat in (dana, eli):
            seat.sync(recheck=0)
        return sum(path.stat().st_size for path in team.files().values()), bytes_in_use(eli), bytes_in_use(dana)

    for writer in names * 2:
        play(writer)
        dana.confirm(sentence())
        dana.sync(recheck=0)
    work = {
        "proposal": (1, lambda: ids.append(dana.propose(sentence()))),
        "decision": (SITTING, lambda: dispositions.promote(dana.reviewer, [ids.pop()])),
        "packet receipt": (1, lambda: dana.issue(sentence())),
    }
    print(f"Bytes for each event with {writers} writers: in the mirror, at a teammate, at its writer")
    for name, (in_a_row, do) in work.items():
        before = stored()
        for _ in range(SAMPLE // in_a_row):
            play(dice.choice(names))
            for _ in range(in_a_row):
                do()
            dana.sync(recheck=0)
        sizes = ((after - then) / SAMPLE for after, then in zip(stored(), before, strict=True))
        print(f"  {name:<16}" + "".join(f"{size:9,.0f}" for size in sizes), flush=True)
    idle = statistics.median(timed(lambda: eli.sync(recheck=RECHECKED_IN_BACKGROUND))[0] for _ in range(ROUNDS))
    print(f"  A background sync that finds nothing new takes {idle * 1000:.0f} ms of CPU.")


def admission(stack, folder, writers=20, each=200):
    """Time a new member's first sync. Every event was synced alone, and half of them are receipts."""
    team = new_team(stack, folder)
    dana = team.dana
    for writer in range(writers):
        with dana.workspace.writing() as change:
            change.settings.put("chains", [change.writer.place, letters(bytes([writer]), 14)])
        for number in range(each):
            (dana.issue if number % 2 else dana.propose)(sentence())
            dana.sync(recheck=0)
    fay, applicant = team.ask("fay", server=True)
    members.admit(dana.reviewer, applicant, Role.SERVER, ())
    dana.sync(recheck=0)
    rate = len(dana.event_ids()) / timed(fay.sync)[0]
    print(f"A new member reads {rate:,.0f} events a CPU second.", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--events", type=int, default=100_000)
    parser.add_argument("--only", choices=("sizing", "admission", "scaling"))
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        for writers in (1, 100) if asked.only in (None, "sizing") else ():
            sizing(stack, Path(folder, f"{writers} writers"), writers)
        if asked.only in (None, "admission"):
            admission(stack, Path(folder, "admission"))
        if asked.only in (None, "scaling"):
            scaling(stack, Path(folder), asked.events)


if __name__ == "__main__":
    main()
