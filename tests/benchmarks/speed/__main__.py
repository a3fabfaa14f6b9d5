"""Run Muniment beside its peers, and print each figure against its target. README.md here gives the method."""

import argparse
import compileall
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from platformdirs import user_cache_path

from tests.benchmarks.speed import history, peers
from tests.benchmarks.speed.ours import Store

MIDDLE, WAITING = peers.SIZE, 5_000
HISTORIES = (2_000, 20_000)
PARTS = ("agents", "idle", "large", "history", "window", "models")


def row(work: str, ours: float, against: str, theirs: float, *, least: float = 0, most: float = 0) -> str:
    ratio = ours / theirs
    target, met = (f"≥ {least:.2g}", ratio >= least) if least else (f"≤ {most:.2g}", ratio <= most)
    verdict = "met" if met else "**missed**"
    return f"| {work} | {ours:,.1f} | {against}: {theirs:,.1f} | {ratio:.2f} | {target} | {verdict} |"


def agents(store: Store, reference: peers.Timings, mem0: peers.Timings) -> Iterator[str]:
    cold, alone = store.first_reply_cold(), store.first_reply_without_service()
    unsettled = store.packet_from_a_new_service()
    store.stop_service()
    hooks, mcp = store.hooks(), store.over_mcp()
    yield row("Hook with nothing to say, ms", 1000 * hooks.silent, "bare interpreter", 1000 * hooks.bare, most=3)
    yield row("Start hook, ms", 1000 * hooks.start, "bare interpreter", 1000 * hooks.bare, most=8)
    yield row("Prompt hook, ms", 1000 * hooks.prompt, "bare interpreter", 1000 * hooks.bare, most=8)
    yield row("First MCP reply, ms", 1000 * mcp.start, "reference", 1000 * reference.start, most=0.5)
    yield row("The same, starting the service", 1000 * cold, "ours with it off", 1000 * alone, most=1)
    yield row("One session, MB", mcp.megabytes, "limit", 25, most=1)
    yield row("Five sessions and the service, MB", store.five_sessions(), "references", 5 * reference.megabytes, most=1)
    yield row("Packet, ms", 1000 * mcp.read, "reference search", 1000 * reference.read, most=1)
    yield row("The same, from a new service", 1000 * unsettled, "reference search", 1000 * reference.read, most=1)
    fastest = max(reference.writes_per_second, mem0.writes_per_second)
    yield row("Proposals a second", mcp.writes_per_second, "faster peer", fastest, least=3)


def large(store: Store, size: int, middle: Store, mem0: peers.Timings) -> Iterator[str]:
    yield row(f"Records adopted a second, of {size:,}", store.adopt(size), "Mem0", mem0.writes_per_second, least=20)
    ours, theirs = store.hooks(), middle.hooks()
    yield row(f"Start hook at {size:,}, ms", 1000 * ours.start, "ours at 10,000", 1000 * theirs.start, most=3)
    yield row(f"Prompt hook at {size:,}, ms", 1000 * ours.prompt, "ours at 10,000", 1000 * theirs.prompt, most=3)
    card, empty = store.first_card()
    yield row(f"First card at {size:,}, ms", 1000 * card, "empty window", 1000 * empty, most=1.3)
    store.stop_service()


def years_of_history(short: Store, long: Store) -> Iterator[str]:
    before, after = (history.measure(store, size) for store, size in zip((short, long), HISTORIES, strict=True))
    for name in before:
        yield row(f"`{name}` at 20,000, ms", 1000 * after[name][0], "at 2,000", 1000 * before[name][0], most=2)
        yield row("Its memory, MB", after[name][1], "at 2,000", before[name][1], most=2)


def measure(scratch: Path, cache: Path, parts: list[str], size: int, models: Path | None) -> Iterator[str]:
    with ExitStack() as services:

        def store(name: str) -> Store:
            made = Store(scratch / name)
            services.callback(made.stop_service)
            return made

        if {"agents", "idle", "large", "models"} & set(parts):
            (middle := store("middle")).adopt(MIDDLE)
            reference, mem0 = peers.reference(cache, scratch / "reference"), peers.mem0(cache, scratch / "mem0")
        if "agents" in parts:
            yield from agents(middle, reference, mem0)
        if "idle" in parts:
            yield row("An idle service's CPU in a minute, ms", 1000 * middle.idle_minute(), "0.1%", 60, most=1)
        if "large" in parts:
            yield from large(store("large"), size, middle, mem0)
        if "models" in parts and models:
            with_models = 1000 * middle.packet_with_models(models)
            yield row("Packet with models, ms", with_models, "Mem0 search", 1000 * mem0.read, most=1 / 3)
        if "history" in parts:
            yield from years_of_history(store("short"), store("long"))
        if "window" in parts:
            keys = 1000 * store("window").key_to_next_card(WAITING)
            yield row(f"Key to next card with {WAITING:,} waiting, p95, ms", keys, "limit", 50, most=1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--million", action="store_true", help="make the large store a million, not 100,000")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="the parts to run")
    parser.add_argument("--models", type=Path, help="a folder that `muniment models install` filled")
    parser.add_argument("--cache", type=Path, default=user_cache_path("muniment-speed"), help="where the peers go")
    arguments = parser.parse_args()
    for folder in ("app", "ui", "models"):  # An installed program has its bytecode, and so have the peers.
        compileall.compile_dir(Path(__file__).parents[3] / folder, quiet=1)
    arguments.cache.mkdir(parents=True, exist_ok=True)
    size = 1_000_000 if arguments.million else 100_000
    print("| Work | Ours | Against | Ratio | Target | |\n|---|---|---|---|---|---|")
    # The stores go beside the cache, since a temporary folder may be in memory, where durability costs nothing.
    with tempfile.TemporaryDirectory(dir=arguments.cache) as scratch:
        for line in measure(Path(scratch), arguments.cache.absolute(), arguments.only, size, arguments.models):
            print(line, flush=True)


if __name__ == "__main__":
    main()
