"""These functions put our entries into one file's text and take them out again. Nothing else in it may change."""

from collections.abc import Sequence
from typing import Any, Protocol

from muniment.app.agents.setup import jsonc, toml, yaml
from muniment.app.agents.setup.configs import Config
from muniment.app.agents.setup.entries import ServerEntry
from muniment.app.agents.setup.splices import Splice


class _Syntax(Protocol):
    def parse(self, text: str) -> Any: ...
    def put(self, text: str, steps: Sequence[str | int], value: object) -> Splice: ...
    def remove(self, text: str, steps: Sequence[str | int]) -> str: ...


_SYNTAXES: dict[str, _Syntax] = {".toml": toml, ".yaml": yaml}


def with_entries(config: Config, text: str) -> tuple[str, tuple[Splice, ...]]:
    """Return the new text, and the splices that made it. Raises ValueError if the text cannot be read."""
    syntax = _syntax(config)
    theirs = _theirs(config, text)
    splices = []
    for name, value in config.required.items():
        if name not in syntax.parse(text):
            splices.append(syntax.put(text, [name], value))
            text = splices[-1].applied(text)
    for entry in config.entries:
        splices.append(syntax.put(text, *entry.placed_in(syntax.parse(text))))
        text = splices[-1].applied(text)
    if _theirs(config, text) != theirs:
        raise ValueError("its layout leaves no safe place for a new entry")
    return text, tuple(splices)


def without_entries(config: Config, text: str, made_by: Sequence[Splice]) -> str:
    """Reversing the splices gives back the very bytes. Where the file has been rewritten, entries go by name."""
    theirs = _theirs(config, text)
    for splice in reversed(made_by):
        reversed_text = next((each for each in splice.reversals(text) if _keeps(config, each, theirs)), None)
        if reversed_text is None:
            return _removed(config, text)
        text = reversed_text
    return text if made_by else _removed(config, text)


def has_entries(config: Config, text: str) -> bool:
    document = _syntax(config).parse(text)
    return all(entry.found_in(document) for entry in config.entries)


def has_servers(config: Config, text: str) -> bool:
    document = _syntax(config).parse(text)
    return all(entry.found_in(document) for entry in config.entries if isinstance(entry, ServerEntry))


def homes_named(config: Config, text: str) -> list[str]:
    document = _syntax(config).parse(text)
    return [home for entry in config.entries if isinstance(entry, ServerEntry) and (home := entry.home_in(document))]


def _removed(config: Config, text: str) -> str:
    syntax = _syntax(config)
    for entry in config.entries:
        while path := entry.found_in(syntax.parse(text)):
            text = syntax.remove(text, path)
    return text


def _keeps(config: Config, text: str, theirs: object) -> bool:
    try:
        return _theirs(config, text) == theirs
    except ValueError:
        return False


def _theirs(config: Config, text: str) -> object:
    """Return what the file says, apart from our entries."""
    document = _syntax(config).parse(text)
    for entry in config.entries:
        while path := entry.found_in(document):
            holder = document
            for step in path[:-1]:
                holder = holder[step]
            del holder[path[-1]]
    settings = _pruned(document)
    return {**config.required, **settings} if settings else dict(config.required)


def _pruned(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    return {name: kept for name, part in value.items() if (kept := _pruned(part)) not in ({}, [])}


def _syntax(config: Config) -> _Syntax:
    return _SYNTAXES.get(config.path.suffix, jsonc)
