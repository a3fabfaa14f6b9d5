from pathlib import Path
from typing import Annotated

from typer import Option

from muniment.app.cli.options import Scope


def command(
    agent: Annotated[str | None, Option(help="By default, the host's name.")] = None,
    scope: Scope = None,
    home: Annotated[Path | None, Option(help="The workspace's folder, in place of MUNIMENT_HOME.")] = None,
) -> None:
    """Answer a client's session hook with a packet. It reads the payload on stdin, and always exits 0."""
    from muniment.app.agents.resident.hook_client import run_hook

    given = {"agent": agent, "scope": scope, "home": home}
    run_hook([f"--{name}={value}" for name, value in given.items() if value is not None])
