"""These handlers answer the thin clients inside the service. Each imports what it needs when it is first asked."""

import marshal
import os
import signal
from contextlib import nullcontext, suppress
from typing import NoReturn

from muniment.app.keys.home import Home
from muniment.app.runtime.service import IDLE_SECONDS, Request, Service


def run_service(idle_seconds: float = IDLE_SECONDS) -> NoReturn:
    """Be the service of the default workspace, and end the process when it leaves."""
    service = Service(Home.default(), {"hook": _answer_hook, "mcp": _serve_session}, idle_seconds)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        service.run()
    os._exit(0)  # A session's worker thread would otherwise keep the process, and its clients, waiting.


def _answer_hook(service: Service, request: Request) -> None:
    from muniment.app.agents.hook import Invocation, answer_hook

    resident, details = service.resident(), request.details
    invocation = Invocation(
        details["arguments"], details["payload"], request.folder, request.environment, meaning=resident.has_models
    )
    with resident.answering():
        answer = answer_hook(invocation, lambda _: nullcontext(resident.workspace()))
    request.channel.send_bytes(marshal.dumps(tuple(answer)))


def _serve_session(service: Service, request: Request) -> None:
    from muniment.app.agents.resident.mcp_session import serve_session

    serve_session(service, request)
