"""This module edits TOML in place."""

import tomllib
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import tomlkit

from muniment.app.agents.setup.splices import Splice
from muniment.models.text import newline_of

_BOM = "\ufeff"


def parse(text: str) -> Any:
    """Return the file's settings, or raise ValueError."""
    return tomllib.loads(text.removeprefix(_BOM))


def put(text: str, steps: Sequence[str | int], value: object) -> Splice:
    """Set a table within a table. Adding it at the end touches no line of the user's, where TOML allows that."""
    section, name = map(str, steps)
    gap = "\n" * (1 if text.endswith("\n") else 2) if text else ""
    block = gap + tomlkit.dumps({section: {name: value}})
    appended = Splice(at=len(text), old="", new=block.replace("\n", newline_of(text)))
    with suppress(ValueError):
        parse(appended.applied(text))
        return appended
    document: Any = tomlkit.parse(text.removeprefix(_BOM))
    document[section][name] = value
    return Splice.between(text, _written(text, document))


def remove(text: str, steps: Sequence[str | int]) -> str:
    section, name = steps
    document: Any = tomlkit.parse(text.removeprefix(_BOM))
    del document[section][name]
    return _written(text, document)


def _written(text: str, document: tomlkit.TOMLDocument) -> str:
    return _BOM * text.startswith(_BOM) + tomlkit.dumps(document)
