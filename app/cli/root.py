"""This module finds the command that was named, runs it, and turns its failure into a message and an exit status."""

import importlib
import pkgutil
import sys
import traceback
from collections.abc import Sequence
from difflib import get_close_matches
from importlib.metadata import version
from pathlib import Path
from types import TracebackType
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from muniment.app.cli import commands
from muniment.app.cli.output import complain
from muniment.models.errors import BadInput, MunimentError
from muniment.models.text import well_formed

_TOPICS = {
    "Start": "demo init track untrack files import connect disconnect",
    "Review": "inbox promote reject supersede merge combine split sweep escalate defer undo",
    "Memory": "propose list show search edit retire retract renew checks links branches log diff imports export",
    "Packets": "packet fan-out return loops verify replay trust",
    "Agents": "agents grant guard tidy project mcp serve hook service",
    "Less to review": "rules cooling warm analyse models",
    "Team": "team devices sync disputes settle report",
    "Safety": "audit rebuild backup restore recover passphrase erase",
    "Measure": "evaluate",
}
_TOPIC_OF = {name: topic for topic, names in _TOPICS.items() for name in names.split()}
"""`--help` lists each command under this topic."""


def command_modules() -> dict[str, str]:
    """A trailing underscore lets a module bear a name that Python reserves."""
    return {each.name.rstrip("_").replace("_", "-"): each.name for each in pkgutil.iter_modules(commands.__path__)}


class _LazyCommands(TyperGroup):
    """This imports a command's module only when it is wanted, so that none pays for another's libraries."""

    def list_commands(self, ctx: Any) -> list[str]:
        return list(dict.fromkeys([*_TOPIC_OF, *command_modules()]))

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if (module := command_modules().get(cmd_name)) is None:
            if not ctx.resilient_parsing and (alike := get_close_matches(cmd_name, command_modules())):
                ctx.fail(f"No such command {cmd_name!r}. Did you mean {' or '.join(alike)}?")
            return None
        command = importlib.import_module(f"{commands.__name__}.{module}").command
        if isinstance(command, typer.Typer):
            built: Any = typer.main.get_group(command)
        else:
            holder = typer.Typer(add_completion=False)
            holder.command()(command)
            built = typer.main.get_command(holder)
        built.name, built.rich_help_panel = cmd_name, _TOPIC_OF.get(cmd_name)
        return built


app = typer.Typer(
    cls=_LazyCommands, pretty_exceptions_enable=False, context_settings={"help_option_names": ["-h", "--help"]}
)


@app.callback(invoke_without_command=True)
def _root(
    context: typer.Context, show_version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False
) -> None:
    """Govern what AI agents remember. With no command, opens the window."""
    if show_version:
        print(version("muniment"))
    elif context.invoked_subcommand is None:
        from muniment.app.cli.window import open_window

        open_window()


def run(arguments: Sequence[str]) -> int:
    try:
        _require_text(arguments)
        app(list(arguments), prog_name="muniment")
    except SystemExit as done:
        return int(done.code or 0)
    except MunimentError as error:
        complain(str(error))
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        complain(f"{where}{error.strerror or error}. Check the path, its permissions and the free space.")
    sys.stdout.flush()
    return 1


def report_bug(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    """The exception's own message is left out, since it could quote a memory."""
    places = [f"{Path(each.filename).name}:{each.lineno}" for each in traceback.extract_tb(trace, limit=-3)]
    complain(
        f"This is a bug in Muniment {version('muniment')}: {kind.__name__} at {', '.join(places)}. "
        "What was saved is safe. Please report it; with PYTHONDEVMODE=1 the details are shown."
    )


def _require_text(arguments: Sequence[str]) -> None:
    for number, argument in enumerate(arguments, 1):
        if argument != well_formed(argument):
            raise BadInput(
                f"Argument {number} is not UTF-8 text.", "Set the terminal to UTF-8; if it names a file, rename that."
            )
