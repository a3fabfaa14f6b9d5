"""SIGKILL for the resident service, at a random moment of a session's calls. Each call is answered, and saved once."""

import json
import os
import re
import signal
import time
from collections import Counter

from muniment.app.actions.workspace import Workspace
from muniment.app.keys.home import Home
from muniment.app.runtime.control import stop_service
from muniment.app.runtime.service_files import SWITCH
from muniment.models.ledger.events import EventType
from tests.agents.clients import Session
from tests.faults.processes import Machine
from tests.support.service import service_pid

_KILLS, _IN_FLIGHT = 60, 6


def service(folder, random, scale):
    muniment, home = Machine(folder / "home", folder), Home(folder / "home")
    muniment.init()
    acknowledged, kills, caught = set(), max(1, round(_KILLS * scale)), 0
    environment = os.environ | {"MUNIMENT_HOME": str(home.path), SWITCH: "on"}
    try:
        with Session("--agent", "codex", environment=environment) as session:
            for trial in range(kills):
                packet = session.call("get_packet", purpose="anything")
                packet_id = re.search(r"End of packet ([\w-]+)", packet.text)[1]
                started = time.monotonic()
                acknowledged.add(json.loads(session.call("propose", content=f"A timed claim, {trial}").text)["id"])
                span, pid = _IN_FLIGHT * (time.monotonic() - started), service_pid(home)
                for number in range(_IN_FLIGHT - 1):
                    session.send("propose", content=f"Claim {number} of trial {trial}")
                session.send("submit_return", packet_id=packet_id, claims=[f"The return of trial {trial}"])
                time.sleep(random.uniform(0, span))
                os.kill(pid, signal.SIGKILL)
                replies = [json.loads(session.receive().text) for _ in range(_IN_FLIGHT)]
                receipts = [each[0] if isinstance(each, list) else each for each in replies]
                assert {each["state"] for each in receipts} == {"proposed"}
                acknowledged.update(each["id"] for each in receipts)
                caught += service_pid(home) is not None
    finally:
        stop_service(home)
    assert len(acknowledged) == kills * (_IN_FLIGHT + 1)
    assert muniment.ids("proposed") == acknowledged
    with Workspace.open(home) as workspace, workspace.reading() as view:
        written = Counter(event.type for event in view.ledger.events(receipts=True))
    assert (written[EventType.MEMORY_REPEATED], written[EventType.PACKET_RETURNED]) == (0, kills)
    muniment("audit")
    yield f"Service: {kills} kills, {caught} of them with calls unanswered"
