import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Exit, Option

from muniment.app.actions.intake.drop_folder import Dropped, drop_folder, sweep
from muniment.app.actions.intake.returns import submit_return
from muniment.app.actions.user_files import read_limited
from muniment.app.actions.workspace import Workspace
from muniment.app.cli.options import Json
from muniment.app.cli.output import answer, complain, in_words, print_json, say
from muniment.app.packets.chat import read_return
from muniment.models.errors import Unavailable
from muniment.models.memories.claim import Receipt
from muniment.models.packets.returns import MAX_RETURN_BYTES

_POLL_SECONDS = 1


def command(
    file: Annotated[
        Path | None, Argument(help="A return, or a chat reply that holds one; - is standard input.")
    ] = None,
    dropped: Annotated[bool, Option("--dropped", help="Take the returns that wait in the drop folder.")] = False,
    watch: Annotated[bool, Option("--watch", help="Keep taking them, until interrupted.")] = False,
    as_json: Json = False,
) -> None:
    """Hand back what a packet's recipient used and learned. It all lands as proposals."""
    if (file is not None) + dropped + watch != 1 or (watch and as_json):
        raise BadParameter("give one of FILE, --dropped and --watch; --watch prints no JSON")
    with Workspace.open() as workspace:
        if file is not None:
            _submit(workspace, file, as_json)
        elif watch:
            _watch(workspace)
        else:
            _sweep(workspace, as_json)


def _submit(workspace: Workspace, file: Path, as_json: bool) -> None:
    data = sys.stdin.buffer.read(MAX_RETURN_BYTES + 1) if str(file) == "-" else read_limited(file, MAX_RETURN_BYTES)
    receipts = submit_return(workspace, read_return(data))
    answer(receipts, _told(receipts), as_json)


def _sweep(workspace: Workspace, as_json: bool) -> None:
    taken = sweep(workspace)
    if as_json:
        print_json(taken)
    elif not taken:
        say(f"No return waits in {drop_folder(workspace)}.")
    _report([each for each in taken if each.refused or not as_json])
    if any(each.refused for each in taken):
        raise Exit(1)


def _watch(workspace: Workspace) -> None:
    say(f"Watching {drop_folder(workspace)}. Ctrl+C stops.")
    with suppress(KeyboardInterrupt):
        while True:
            try:
                _report(sweep(workspace))
            except Unavailable as error:
                complain(str(error))
            sys.stdout.flush()
            time.sleep(_POLL_SECONDS)


def _report(taken: Sequence[Dropped]) -> None:
    for each in taken:
        if each.refused:
            complain(f"{each.file}: {each.refused}")
        else:
            say(f"{each.file}:\n{_told(each.receipts)}")


def _told(receipts: Sequence[Receipt]) -> str:
    return in_words(receipts) or "Recorded. It held no new claim."
