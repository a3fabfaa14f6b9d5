"""What the resident service does for the thin clients. Each handler imports what it needs when it is first asked."""

import os
import signal
from contextlib import suppress
from typing import NoReturn

from muniment.app.keys.home import Home
from muniment.app.runtime.service import IDLE_SECONDS, Request, Service


def run_service(idle_seconds: float = IDLE_SECONDS) -> NoReturn:
    """Be the service of the default workspace, and end the process when it leaves."""
    service = Service(Home.default(), {"mcp": _serve_session}, idle_seconds)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        service.run()
    os._exit(0)  # A session's worker thread would otherwise keep the process, and its clients, waiting.


def _serve_session(service: Service, request: Request) -> None:
    from muniment.app.agents.resident.mcp_session import serve_session

    serve_session(service, request)
