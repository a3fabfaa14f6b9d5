from typing import Annotated

from typer import Option, Typer

from muniment.app.cli.options import Json
from muniment.app.cli.output import answer
from muniment.app.keys.device import load_marker
from muniment.app.keys.home import Home
from muniment.app.runtime.control import ServiceStatus, is_enabled, service_status, set_enabled, stop_service
from muniment.app.runtime.service import IDLE_SECONDS

command = Typer(help="The background process that answers agents quickly, and syncs.", add_completion=False)


@command.command()
def status(as_json: Json = False) -> None:
    """Say whether the service is running, and which of its jobs are failing."""
    found = service_status(Home.default())
    failures = [f"{job}: {failure}" for job, failure in found.failures.items()]
    answer(found, "\n".join([_described(found), *failures]), as_json)


@command.command()
def stop(as_json: Json = False) -> None:
    """Stop the service. It starts again when an agent or the window needs it."""
    stop_service(Home.default())
    answer(ServiceStatus(enabled=is_enabled(Home.default())), "The service is stopped.", as_json)


@command.command()
def off(as_json: Json = False) -> None:
    """Stop the service and keep it from starting. Hooks are then slower, and each MCP session is larger."""
    load_marker(home := Home.default())
    set_enabled(home, enabled=False)
    stop_service(home)
    status(as_json)


@command.command()
def on(as_json: Json = False) -> None:
    """Let the service start when it is needed, as it does by default."""
    set_enabled(Home.default(), enabled=True)
    status(as_json)


@command.command()
def run(
    idle: Annotated[float, Option(min=0, help="Leave after this many seconds without a client.")] = IDLE_SECONDS,
) -> None:
    """Be the service, in the foreground. Its clients start it by themselves."""
    from muniment.app.agents.resident.handlers import run_service

    run_service(idle)


def _described(found: ServiceStatus) -> str:
    if found.answering:
        return f"The service is running as process {found.pid}. MCP sessions: {found.sessions}."
    if found.running:
        return f"The service is running as process {found.pid}, but does not answer. Run `muniment service stop`."
    if found.enabled:
        return "The service is not running. It starts when an agent or the window needs it."
    return "The service is turned off. Turn it on with `muniment service on`."
