"""Sessions start and agents propose while a large store is adopted, rebuilt, erased from, backed up and audited.

Every start must be served, and every proposal saved once. Each command's time and peak memory are reported.
"""

import json
import os
import re
import subprocess
import time
from contextlib import suppress
from itertools import count
from pathlib import Path

from muniment.app.keys.home import Home
from muniment.app.runtime.control import stop_service
from muniment.app.runtime.service_files import SWITCH
from tests.agents.clients import Session
from tests.bench import MUNIMENT
from tests.faults.processes import Machine, write_records

_RECORDS = 100_000
_RULE = "Never deploy on a Friday."


def long(folder, random, scale):
    muniment, home = Machine(folder / "home", folder), Home(folder / "home")
    muniment.init()
    rule, secret = (muniment("propose", each, "--stakes", "high")["id"] for each in (_RULE, "The door code is 4711."))
    muniment("promote", rule, secret, *muniment.unlock)
    records = write_records(folder / "records.jsonl", round(_RECORDS * scale))
    commands = (
        ("import", records, "--adopt", *muniment.unlock),
        ("rebuild",),
        ("erase", secret, "--yes", *muniment.unlock),
        ("backup", "-o", folder / "backup"),
        ("audit",),
    )
    environment = os.environ | {"MUNIMENT_HOME": str(home.path), SWITCH: "on"}
    try:
        with Session("--agent", "codex", environment=environment) as session:
            agent = _Agent(session, environment)
            agent.work()
            for command in commands:
                yield _beside(agent, command)
    finally:
        stop_service(home)
    assert muniment.ids("proposed") == agent.saved


class _Agent:
    def __init__(self, session, environment):
        self.environment, self.saved = environment, set()
        self._session, self._numbers = session, count()

    def work(self):
        """Start a session and propose. Return the seconds that the slower of the two took."""
        number, started = next(self._numbers), time.monotonic()
        start = {
            "hook_event_name": "SessionStart",
            "source": "startup",
            "session_id": str(number),
            "cwd": str(Path.cwd()),
        }
        told = subprocess.check_output([MUNIMENT, "hook"], input=json.dumps(start), env=self.environment, text=True)
        assert _RULE in told, told
        served = time.monotonic()
        reply = self._session.call("propose", content=f"Queue {number} is drained at dawn.")
        assert not reply.failed, reply.text
        self.saved.add(json.loads(reply.text)["id"])
        return max(served - started, time.monotonic() - served)


def _beside(agent, command):
    waits, peak, started = [], 0, time.monotonic()
    with subprocess.Popen([MUNIMENT, *map(str, command)], env=agent.environment, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            waits.append(agent.work())
            for _ in range(10):
                peak = max(peak, _peak_megabytes(process.pid))
                time.sleep(0.05)
    assert process.returncode == 0, command[0]
    return (
        f"{command[0]}: {time.monotonic() - started:.0f} s, {peak} MB; {len(waits)} starts and proposals meanwhile, "
        f"the slowest in {max(waits):.1f} s"
    )


def _peak_megabytes(pid):
    """A process that has ended has none."""
    with suppress(OSError, TypeError):
        return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) // 1024
    return 0
