"""Every command that decides uses these functions to unlock the key and to report on each item."""

import getpass
import io
import json
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import typer

from muniment.app.actions.review.reviewer import Reviewer, unlock
from muniment.app.actions.review.transaction import Outcome
from muniment.app.actions.safety.clock import clock_warning
from muniment.app.actions.workspace import Workspace
from muniment.app.cli.output import can_ask, complain, print_json, say
from muniment.models.errors import Locked

_IDS_SHOWN = 5
_EFFECTS_SHOWN = 20


def passphrase(file: Path | None, *, new: bool = False) -> str:
    """Read it from a file or a prompt. Other processes could read the environment or a flag's value."""
    if file:
        with file.open("rb") as data:  # PowerShell writes UTF-16.
            lines = io.TextIOWrapper(data, json.detect_encoding(data.peek()), "surrogateescape")
            return lines.readline(4096).rstrip("\n")
    if not can_ask():
        raise Locked("This needs the reviewer's passphrase.", "Run it in a terminal, or give --passphrase-file FILE.")
    typed = getpass.getpass("New passphrase: " if new else "Passphrase: ")
    if new and typed != getpass.getpass("Once more: "):
        raise Locked("The two passphrases differ.", "Try again.")
    return typed


@contextmanager
def unlocked(passphrase_file: Path | None, *, check_clock: bool = True) -> Iterator[Reviewer]:
    with Workspace.open() as workspace:
        if check_clock and (warning := clock_warning(workspace)):
            complain(warning)
        yield unlock(workspace, passphrase(passphrase_file))


def report(outcome: Outcome, done: str, as_json: bool) -> None:
    if as_json:
        print_json(outcome)
    else:
        if changed := tuple(each for each in outcome.changed if each not in outcome.awaiting_second):
            say(f"{done} {_named(changed)}.")
        if unchanged := tuple(each for each in outcome.unchanged if each not in outcome.awaiting_second):
            say(f"Nothing to change for {_named(unchanged)}.")
        if outcome.awaiting_second:
            say(f"You approved {_named(outcome.awaiting_second)}. Nothing of it is served until another reviewer does.")
        for effect in outcome.effects[:_EFFECTS_SHOWN]:
            say(str(effect))
        if len(outcome.effects) > _EFFECTS_SHOWN:
            kinds = Counter(each.kind.label for each in outcome.effects[_EFFECTS_SHOWN:])
            say(f"There are more effects: {', '.join(f'{kind} ({count:,})' for kind, count in kinds.items())}.")
    for skipped in outcome.skipped:
        complain(skipped.why)
    if outcome.skipped:
        raise typer.Exit(1)


def _named(ids: tuple[str, ...]) -> str:
    return ", ".join(ids) if len(ids) <= _IDS_SHOWN else f"{len(ids):,} memories"
