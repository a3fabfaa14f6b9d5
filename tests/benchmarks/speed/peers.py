"""Installing, loading and timing the reference MCP memory server and Mem0."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from tests.benchmarks.speed import workload
from tests.benchmarks.speed.stdio import Server

REFERENCE, MEM0 = "@modelcontextprotocol/server-memory@2026.8.31", "mem0ai==2.2.1"
SIZE, CALLS, STARTS = 10_000, 100, 5


@dataclass(frozen=True)
class Timings:
    start: float
    writes_per_second: float
    read: float
    megabytes: float


def environment(home: Path, **settings: object) -> dict[str, str]:
    home.mkdir(parents=True, exist_ok=True)
    inherited = {
        name: value for name, value in os.environ.items() if not name.startswith(("XDG_", "MUNIMENT_", "CLAUDE"))
    }
    return inherited | {"HOME": str(home)} | {name: str(value) for name, value in settings.items()}


def start_time(command: list[str | Path], settings: dict[str, str]) -> float:
    def once() -> float:
        with Server(command, settings) as server:
            return server.first_reply

    return median(once() for _ in range(STARTS))


def reference(cache: Path, home: Path) -> Timings:
    command = [cache / "node_modules/.bin/mcp-server-memory"]
    if not command[0].exists():
        subprocess.run(["npm", "install", "--silent", "--prefix", cache, REFERENCE], check=True)
    settings = environment(home, MEMORY_FILE_PATH=home / "memory.jsonl")

    def entities(count: int, seed: int) -> list[dict[str, object]]:
        texts = enumerate(workload.sentences(count, seed))
        return [{"name": f"{seed}-{number}", "entityType": "note", "observations": [text]} for number, text in texts]

    (home / "memory.jsonl").write_text("\n".join(json.dumps({"type": "entity", **each}) for each in entities(SIZE, 0)))
    with Server(command, settings) as server:
        reads = server.time_calls("search_nodes", ({"query": each} for each in workload.questions(CALLS)))
        writes = server.time_calls("create_entities", ({"entities": [each]} for each in entities(CALLS, 2)))
        megabytes = server.resident_megabytes()
    return Timings(start_time(command, settings), CALLS / sum(writes), median(reads), megabytes)


def mem0(cache: Path, home: Path) -> Timings:
    python, uv = cache / "mem0/bin/python", Path(sys.executable).with_name("uv")
    if not python.exists():
        subprocess.run([uv, "venv", "--quiet", "--python", sys.executable, cache / "mem0"], check=True)
        subprocess.run([uv, "pip", "install", "-q", "--compile-bytecode", "-p", python, MEM0, "fastembed"], check=True)
    command = [python, "-P", Path(__file__).with_name("mem0_server.py")]
    settings = environment(home, MEM0_TELEMETRY=False, MEM0_DIR=home, FASTEMBED_CACHE_PATH=cache / "fastembed")
    with Server(command, settings) as server:
        server.time_calls("load", [{"texts": list(workload.sentences(SIZE, 0))}])
    settings["HF_HUB_OFFLINE"] = "1"
    with Server(command, settings) as server:
        reads = server.time_calls("search", ({"query": each} for each in workload.questions(CALLS)))
        writes = server.time_calls("add", ({"text": each} for each in workload.sentences(CALLS, 2)))
        megabytes = server.resident_megabytes()
    return Timings(start_time(command, settings), CALLS / sum(writes), median(reads), megabytes)
