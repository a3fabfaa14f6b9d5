"""What programs may rely on, one promise a line. To pin new ones: `python -m tests.released.interface`."""

import inspect
from pathlib import Path

import typer

import muniment
from muniment.anthropic import AsyncMemoryTool, MemoryTool
from muniment.app.agents.dropins.graph_tools import MEMORY_SERVER
from muniment.app.agents.tools import TOOLS
from muniment.app.cli.root import app
from muniment.langgraph import Store
from muniment.models.record import Record

PINNED = Path(__file__).with_name("interface.txt")


def commands(command, path):
    yield path
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    yield from (f"{path} <argument {place + 1}>" for place in range(len(arguments)))
    for option in (each for each in command.params if each not in arguments):
        yield from (f"{path} {flag}" for flag in (*option.opts, *option.secondary_opts))
    for name in command.list_commands(None) if hasattr(command, "list_commands") else ():
        yield from commands(command.get_command(None, name), f"{path} {name}")


def calls(name, function):
    for place, parameter in enumerate(inspect.signature(function).parameters.values()):
        yield f"python {name}({parameter.name})" + f" at {place}" * (parameter.kind is parameter.POSITIONAL_OR_KEYWORD)


def python_names():
    for name in muniment.__all__:
        offered = getattr(muniment, name)
        yield f"python {name}"
        if inspect.isfunction(offered):
            yield from calls(name, offered)
        else:
            yield from (f"python {name}.{field}" for field in getattr(offered, "model_fields", offered.__annotations__))
    for name, method in vars(muniment.Agent).items():
        if name == "__init__" or not name.startswith("_"):
            yield from calls(f"Agent.{name}", method)


def drop_ins():
    for offered in (MemoryTool, AsyncMemoryTool, Store):
        yield from calls(offered.__name__, offered.__init__)
    for tool in MEMORY_SERVER.tools:
        yield f"tool {tool.name}({', '.join(tool.input_schema['properties'])})"


def offered():
    return {
        *commands(typer.main.get_command(app), "muniment"),
        *(f"tool {tool.name}({argument})" for tool in TOOLS for argument in tool.input_schema["properties"]),
        *(f"record {field}" for field in Record.model_fields),
        *python_names(),
        *drop_ins(),
    }


def pinned():
    return set(PINNED.read_text(encoding="utf-8").splitlines())


if __name__ == "__main__":
    PINNED.write_text("".join(line + "\n" for line in sorted(offered() | pinned())), encoding="utf-8")
