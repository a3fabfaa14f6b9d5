"""Building a store with years of proposals and receipts behind it, and timing the commands that should not care."""

import subprocess
import sys
import time
from statistics import median

from muniment.app.actions.intake.propose import as_agent, submit
from muniment.app.actions.workspace import Workspace, World
from muniment.app.ledger.encoding import letters
from muniment.app.store.analysis import pairs
from muniment.app.store.packets import receipts
from muniment.models.instants import DAY
from muniment.models.ledger.events import EventType, Lane
from muniment.models.ledger.facts import Bounded
from muniment.models.memories.claim import Draft
from tests.bench import MUNIMENT, Bench
from tests.benchmarks.speed import workload
from tests.benchmarks.speed.ours import Store

_IN_FORCE, _A_DAY, _RUNS = 200, 20, 3
_PEAK = """
import os, sys
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print(usage.ru_maxrss)
sys.exit(bool(status))"""


def measure(store: Store, size: int) -> dict[str, tuple[float, float]]:
    """Return the seconds and the peak megabytes of each command."""
    build(store, size)
    packet, root = store.folder / "packet.json", store.folder / "root.json"
    store.run(MUNIMENT, "analyse")
    store.run(MUNIMENT, "trust", "export", "-o", root)
    store.run(MUNIMENT, "packet", "--purpose", "deploy the cache", "--recipient", "speed", "-o", packet)
    store.run(MUNIMENT, "propose", "Something was proposed after the packet was issued.")
    commands = {
        "verify": ("verify", packet, "--trust", root),
        "loops --open": ("loops", "--open"),
        "inbox --limit 50": ("inbox", "--limit", "50"),
    }
    runs = {name: [_cost(store, command) for _ in range(_RUNS)] for name, command in commands.items()}
    return {name: tuple(map(median, zip(*costs, strict=True))) for name, costs in runs.items()}


def build(store: Store, size: int) -> None:
    """Each day up to today brings twenty proposals that nobody reviews, and twenty copies of a real receipt.

    The proposals are noted as compared, with nothing found, since comparing them would take minutes.
    """
    days = size // _A_DAY
    with Bench(store.home, start=time.time_ns() // 1_000_000 - days * DAY) as bench:
        for content in workload.sentences(_IN_FORCE, 0):
            bench.confirm(content, stakes="low")
        first, sentences = bench.packet().id, workload.sentences(size, 4)
    with Workspace.open(store.home, World(clock=lambda: bench.now)) as workspace:
        for day in range(days):
            bench.wait(DAY)
            with workspace.writing() as change:
                issuance = receipts.issuance_of(change, first).but(issued_at=change.wall)
                proposed = []
                for number in range(_A_DAY):
                    receipt = submit(change, Draft(content=next(sentences)), as_agent("speed", run=f"day {day}"))
                    proposed.append(receipt.id)
                    packet_id = "p-" + letters(f"{day} {number}".encode(), len(first) - 2)
                    facts = Bounded(boundary=issuance.request.boundary)
                    change.append(EventType.PACKET_ISSUED, [packet_id], facts, issuance, lane=Lane.RECEIPTS)
                change.refresh()
                pairs.store_pairs(change, pairs.WORDS, proposed, ())


def _cost(store: Store, command: tuple[object, ...]) -> tuple[float, float]:
    """Linux counts a parent's memory in its child's peak, so a small parent reports for the command."""
    started = time.perf_counter()
    printed = subprocess.check_output([sys.executable, "-Sc", _PEAK, MUNIMENT, *command], env=store.settings)
    return time.perf_counter() - started, int(printed.split()[-1]) / 1024
