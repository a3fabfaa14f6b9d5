from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from muniment.app.actions.verify import read_trust_root, verify
from muniment.app.actions.workspace import Workspace
from muniment.app.cli.options import Json, read_limited
from muniment.app.cli.output import complain, print_json, say
from muniment.app.packets.envelope import MAX_ENVELOPE_BYTES
from muniment.models.errors import MunimentError


def command(
    file: Annotated[Path, Argument(help="A signed packet.")],
    trust: Annotated[Path, Option(help="The trust root that you pinned beforehand.")],
    recipient: Annotated[str | None, Option(help="Who it must have been issued to.")] = None,
    as_json: Json = False,
) -> None:
    """Say whether a packet is authentic, current and reproducible. Needs no workspace."""
    envelope = read_limited(file, MAX_ENVELOPE_BYTES)
    root = read_trust_root(read_limited(trust, MAX_ENVELOPE_BYTES))
    with ExitStack() as stack:
        workspace = None
        with suppress(MunimentError):
            workspace = stack.enter_context(Workspace.open(patience=5))
        verdict = verify(envelope, root, recipient, workspace).verdict
    answers = {"authentic": verdict.authentic, "current": verdict.current, "reproducible": verdict.reproducible}
    failed = False in answers.values()
    if as_json:
        print_json(verdict)
    else:
        for question, answer in answers.items():
            say(f"{question:<14}{ {True: 'yes', False: 'NO', None: 'unknown'}[answer] }")
    for note in verdict.notes if failed or not as_json else ():
        (complain if failed else say)(note)
    if failed:
        raise Exit(1)
