"""Finds the command that was named, runs it, and turns its failure into a message and an exit status."""

import importlib
import pkgutil
import sys
from collections.abc import Sequence
from importlib.metadata import version
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from muniment.app.cli import commands
from muniment.app.cli.output import complain
from muniment.models.errors import MunimentError


def command_modules() -> dict[str, str]:
    """A trailing underscore lets a module bear a name that Python reserves."""
    return {each.name.rstrip("_").replace("_", "-"): each.name for each in pkgutil.iter_modules(commands.__path__)}


class _LazyCommands(TyperGroup):
    """Imports one command's module only when it is wanted, so that none pays for another's libraries."""

    def list_commands(self, ctx: Any) -> list[str]:
        return sorted(command_modules())

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if (module := command_modules().get(cmd_name)) is None:
            return None
        command = importlib.import_module(f"{commands.__name__}.{module}").command
        if isinstance(command, typer.Typer):
            built: Any = typer.main.get_group(command)
        else:
            holder = typer.Typer(add_completion=False)
            holder.command()(command)
            built = typer.main.get_command(holder)
        built.name = cmd_name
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
