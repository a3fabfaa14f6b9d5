"""This module connects and disconnects a client. It plans every file first, so that a fault in one changes none."""

import difflib
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from muniment.app.agents.setup.clients import Client
from muniment.app.agents.setup.configs import Config
from muniment.app.agents.setup.editing import has_entries, has_servers, homes_named, with_entries, without_entries
from muniment.app.agents.setup.launch import Launch
from muniment.app.agents.setup.splices import Splice
from muniment.app.governance.screening import mask
from muniment.app.keys.files import rewriting, write_private
from muniment.app.keys.home import Home
from muniment.models.errors import BadInput, MunimentError, Refused
from muniment.models.value import Value


class Trace(Value):
    """This records what connecting did to one file. It holds our own lines, and no copy of the user's file."""

    splices: tuple[Splice, ...] = ()
    created: tuple[str, ...] = ()
    """These are the file and the folders that were not there before, innermost first."""


class _Journal(Value):
    files: dict[str, Trace] = {}  # noqa: RUF012


@dataclass(frozen=True)
class Edit:
    path: Path
    before: str
    after: str
    trace: Trace


@dataclass(frozen=True)
class Plan:
    client: Client
    home: Home
    edits: tuple[Edit, ...]
    connects: bool

    @property
    def changed(self) -> list[Path]:
        return [edit.path for edit in self.edits if edit.before != edit.after]

    @property
    def diff(self) -> str:
        """The lines around ours may hold other servers' credentials, so those are masked."""
        lines = (
            line
            for edit in self.edits
            for line in difflib.unified_diff(
                edit.before.splitlines(), edit.after.splitlines(), str(edit.path), str(edit.path), n=2, lineterm=""
            )
        )
        return mask("\n".join(lines))

    @property
    def notes(self) -> list[str]:
        if not self.connects:
            return []
        seeds = f"After compaction, the hook writes the packet as plain text files in {self.home.path / 'seeds'}."
        return [self.client.next_step, *([seeds] if self.client.compacts else [])]


def plan_connect(client: Client, home: Home, scope: str | None = None) -> Plan:
    journal = _journal(client, home)
    edits = []
    for config in client.configs(Launch(home, client.name, scope)):
        with _reading(config) as before:
            earlier = journal.files.get(str(config.path))
            original = without_entries(config, before, earlier.splices) if earlier else before
            after, splices = with_entries(config, original)
        absent = tuple(str(each) for each in (config.path, *config.path.parents) if not os.path.lexists(each))
        created = absent or (earlier.created if earlier else ())
        edits.append(Edit(config.path, before, after, Trace(splices=splices, created=created)))
    return Plan(client, home, tuple(edits), connects=True)


def plan_disconnect(client: Client, home: Home) -> Plan:
    journal = _journal(client, home)
    edits = []
    for config in client.configs(Launch(home, client.name)):
        trace = journal.files.get(str(config.path), Trace())
        with _reading(config) as before:
            edits.append(Edit(config.path, before, without_entries(config, before, trace.splices), trace))
    return Plan(client, home, tuple(edits), connects=False)


def carry_out(plan: Plan) -> None:
    """Make the plan just before this: clients rewrite their own files while they run."""
    for path in plan.changed:
        if path.exists() and not os.access(path, os.W_OK):
            raise Refused(f"{path} is read-only. Nothing was changed.", "Make it writable, or edit it by hand.")
    journal = _journal_file(plan.client, plan.home)
    if plan.connects:
        plan.home.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        journal.parent.mkdir(exist_ok=True)
        traces = _Journal(files={str(edit.path): edit.trace for edit in plan.edits})
        write_private(journal, traces.model_dump_json().encode())
    for edit in plan.edits:
        if edit.before != edit.after:
            edit.path.resolve().parent.mkdir(parents=True, exist_ok=True)
            with rewriting(edit.path) as file:
                file.write(edit.after.encode())
    if not plan.connects:
        _remove_created(plan)
        journal.unlink(missing_ok=True)


def is_connected(client: Client, home: Home) -> bool:
    return connected_to(client, home) == home


def connected_to(client: Client, home: Home) -> Home | None:
    """Return the workspace that serves the client, or None if there is none or a file cannot be read."""
    named = []
    with suppress(MunimentError, OSError):
        for config in client.configs(Launch(home, client.name)):
            with _reading(config) as text:
                if not has_servers(config, text):
                    return None
                named += homes_named(config, text)
        served = Home.at(named[0]) if named else Home.usual()
        return home if served.path.resolve() == home.path.resolve() else served
    return None


def lacks_hooks(client: Client, home: Home) -> bool:
    """Say whether a connected client lacks some of our hooks, as one that an earlier release connected does."""
    with suppress(MunimentError, OSError):
        for config in client.configs(Launch(home, client.name)):
            with _reading(config) as text:
                if not has_entries(config, text):
                    return True
    return False


@contextmanager
def _reading(config: Config) -> Iterator[str]:
    try:
        yield config.path.read_bytes().decode() if config.path.exists() else ""
    except ValueError as error:
        raise BadInput(f"{config.path} cannot be edited: {error}. Nothing was changed.", "Correct it first.") from None


def _remove_created(plan: Plan) -> None:
    for edit in plan.edits:
        if str(edit.path) in edit.trace.created and not edit.after:
            edit.path.unlink(missing_ok=True)
    for folder in sorted({each for edit in plan.edits for each in edit.trace.created}, key=len, reverse=True):
        with suppress(OSError):  # It is not empty, and so no longer ours alone.
            Path(folder).rmdir()


def _journal(client: Client, home: Home) -> _Journal:
    try:
        return _Journal.model_validate_json(_journal_file(client, home).read_bytes())
    except (FileNotFoundError, ValueError):
        return _Journal()


def _journal_file(client: Client, home: Home) -> Path:
    return home.path / "connections" / f"{client.name}.json"
