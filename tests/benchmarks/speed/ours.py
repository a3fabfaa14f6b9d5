"""Building a Muniment store and timing its doors, each as a real process: encrypted, durable and signed."""

import json
import os
import secrets
import subprocess
import sys
import time
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from statistics import median, quantiles

from muniment.app.importers.limits import MAX_RECORDS
from muniment.app.keys.home import Home
from muniment.app.runtime.control import service_status, stop_service
from muniment.app.runtime.service_files import SWITCH
from tests.bench import MUNIMENT, PASSPHRASE
from tests.benchmarks.speed import workload
from tests.benchmarks.speed.peers import CALLS, STARTS, Timings, environment, start_time
from tests.benchmarks.speed.stdio import Server, resident_megabytes

_SERVER = [MUNIMENT, "mcp", "--agent", "speed"]
_PROBE = [sys.executable, "-P", str(Path(__file__).with_name("window_probe.py"))]
_HOOK_ROUNDS = 25


@dataclass(frozen=True)
class HookTimes:
    bare: float
    silent: float
    start: float
    prompt: float


@dataclass(frozen=True)
class Store:
    folder: Path

    @property
    def home(self) -> Home:
        return Home(self.folder / "home")

    @property
    def settings(self) -> dict[str, str]:
        return environment(self.folder / "user", MUNIMENT_HOME=self.home.path)

    @property
    def passphrase(self) -> Path:
        return self.folder / "passphrase"

    def run(self, *command: str | Path, stdin: str = "", **more: str) -> tuple[float, str]:
        """Return the seconds that a whole process took, and what it printed."""
        settings = self.settings | more
        started = time.perf_counter()
        printed = subprocess.check_output(command, input=stdin, env=settings, cwd=settings["HOME"], text=True)
        return time.perf_counter() - started, printed

    def stop_service(self) -> None:
        stop_service(self.home)

    def adopt(self, size: int) -> float:
        """Make the store, in as few files as the limit on one import allows, and return the records a second."""
        self.folder.mkdir(parents=True)
        self.passphrase.write_text(PASSPHRASE)
        unlock = ("--passphrase-file", self.passphrase)
        self.run(MUNIMENT, "init", "--reviewer", "speed", "--no-keyring", *unlock)
        records = workload.records(size)
        files = (islice(records, MAX_RECORDS) for _ in range(0, size, MAX_RECORDS))
        return size / sum(self._import(each, "--adopt", *unlock) for each in files)

    def first_reply_cold(self) -> float:
        def once() -> float:
            self.stop_service()
            with Server(_SERVER, self.settings) as server:
                return server.first_reply

        return median(once() for _ in range(STARTS))

    def first_reply_without_service(self) -> float:
        return start_time(_SERVER, self.settings | {SWITCH: "off"})

    def packet_from_a_new_service(self) -> float:
        self.stop_service()
        with Server(_SERVER, self.settings) as server:
            return _packet_time(server)

    def over_mcp(self) -> Timings:
        with Server(_SERVER, self.settings) as server:
            read = _packet_time(server)
            writes = server.time_calls("propose", ({"content": each} for each in workload.sentences(3 * CALLS, 2)))
            megabytes = server.resident_megabytes()
        return Timings(start_time(_SERVER, self.settings), len(writes) / sum(writes), read, megabytes)

    def five_sessions(self) -> float:
        """Return the megabytes of five sessions that have each had packets, together with their service."""
        with ExitStack() as sessions:
            servers = [sessions.enter_context(Server(_SERVER, self.settings)) for _ in range(5)]
            for server in servers:
                server.time_calls("get_packet", ({"purpose": each} for each in workload.questions(5)))
            service = resident_megabytes(service_status(self.home).pid)
            return service + sum(server.resident_megabytes() for server in servers)

    def packet_with_models(self, models: Path) -> float:
        self.stop_service()
        self.run(MUNIMENT, "analyse", MUNIMENT_MODELS=str(models))
        with Server(_SERVER, self.settings | {"MUNIMENT_MODELS": str(models)}) as server:
            return _packet_time(server)

    def hooks(self) -> HookTimes:
        """Each round is a new session. A bare interpreter is started in every round, so that all meet the same load."""
        with Server(_SERVER, self.settings) as server:
            server.time_calls("get_packet", [{"purpose": "Warm the service."}])
        self._let_the_service_settle()
        rounds = []
        for prompt in workload.prompts(_HOOK_ROUNDS):
            session = secrets.token_hex(8)
            rounds.append(
                (
                    self.run(sys.executable, "-c", "pass")[0],
                    self._hook(session, "SessionStart", serves=True, source="startup"),
                    self._hook(session, "UserPromptSubmit", serves=True, prompt=prompt),
                    self._hook(session, "PreToolUse", serves=False, tool_name="Bash", tool_input={"command": "ls"}),
                )
            )
        bare, start, prompt, silent = map(median, zip(*rounds, strict=True))
        return HookTimes(bare, silent, start, prompt)

    def first_card(self) -> tuple[float, float]:
        """Return the seconds until the real window paints its first card, and until an empty window is painted."""

        def once(which: str) -> float:
            started = time.time()
            return json.loads(self.run(*_PROBE, which)[1])[-1] - started

        self.run(MUNIMENT, "propose", "This proposal is the first card.", "--stakes", "high")
        real, empty = zip(*((once("real"), once("empty")) for _ in range(STARTS)), strict=True)
        return median(real), median(empty)

    def key_to_next_card(self, waiting: int) -> float:
        """Make a store with this many analysed proposals in Needs you, and return the 95th percentile."""
        self.adopt(1_000)
        self._import({"content": each, "stakes": "high"} for each in workload.sentences(waiting, 3))
        self.run(MUNIMENT, "analyse")
        return quantiles(json.loads(self.run(*_PROBE, "keys", self.passphrase)[1]), n=20)[-1]

    def idle_minute(self) -> float:
        """Return the CPU seconds that the service uses in the third minute after a session's last call."""
        with Server(_SERVER, self.settings) as server:
            server.time_calls("get_packet", [{"purpose": "Warm the service."}])
            pid = service_status(self.home).pid
            time.sleep(120)
            before = _cpu_seconds(pid)
            time.sleep(60)
            return _cpu_seconds(pid) - before

    def _let_the_service_settle(self) -> None:
        """Wait until it has used almost no CPU for four seconds."""
        pid, before = service_status(self.home).pid, -1.0
        while (now := _cpu_seconds(pid)) - before > 0.045:
            before = now
            time.sleep(4)

    def _import(self, records: Iterable[Mapping[str, str]], *flags: str | Path) -> float:
        with (path := self.folder / "records.jsonl").open("w") as file:
            file.writelines(json.dumps(each) + "\n" for each in records)
        return self.run(MUNIMENT, "import", path, *flags)[0]

    def _hook(self, session: str, event: str, *, serves: bool, **more: object) -> float:
        payload = {"hook_event_name": event, "session_id": session, "cwd": self.settings["HOME"], **more}
        seconds, printed = self.run(MUNIMENT, "hook", stdin=json.dumps(payload))
        if ("[m-" in printed) != serves:
            raise RuntimeError(f"The hook's answer to {event} was not the expected one: {printed}")
        return seconds


def _cpu_seconds(pid: int) -> float:
    ticks = Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2].split()[11:13]
    return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")


def _packet_time(server: Server) -> float:
    return median(server.time_calls("get_packet", ({"purpose": each} for each in workload.questions(CALLS))))
