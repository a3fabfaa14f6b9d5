from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from muniment.app.actions.packets.handover import inspect, read_trust_root, workspace_if_any
from muniment.app.actions.user_files import read_limited
from muniment.app.cli.options import Json
from muniment.app.cli.output import answer, complain, print_table, say
from muniment.app.packets.envelope import MAX_ENVELOPE_BYTES
from muniment.models.instants import local
from muniment.models.packets.handover import Handover

_ANSWERS = {True: "yes", False: "NO", None: "unknown"}


def command(
    file: Annotated[Path, Argument(help="A signed packet.")],
    trust: Annotated[Path, Option(help="The trust root that you pinned beforehand.")],
    recipient: Annotated[str | None, Option(help="Who it must have been issued to.")] = None,
    identity: Annotated[Path | None, Option(help="The age identity that opens an encrypted packet.")] = None,
    as_json: Json = False,
) -> None:
    """Say whether a packet is authentic, current and reproducible, and who approved what. Needs no workspace."""
    packet = read_limited(file, MAX_ENVELOPE_BYTES)
    root = read_trust_root(read_limited(trust, MAX_ENVELOPE_BYTES))
    key = read_limited(identity, MAX_ENVELOPE_BYTES) if identity else None
    with workspace_if_any() as workspace:
        found = inspect(packet, root, recipient=recipient, identity=key, workspace=workspace)
    answers = {"authentic": found.authentic, "current": found.current, "reproducible": found.reproducible}
    failed = False in answers.values()
    answer(found, "\n".join(f"{question:<14}{_ANSWERS[answer]}" for question, answer in answers.items()), as_json)
    for note in found.notes if failed or not as_json else ():
        (complain if failed else say)(note)
    if not as_json:
        _describe(found)
    if failed:
        raise Exit(1)


def _describe(found: Handover) -> None:
    if found.issued_at is None:
        return
    say(f"\nIssued by {found.issuer} to {found.recipient} on {local(found.issued_at)}.")
    rows = ((each.id, each.standing.label, each.approved_by, each.age_days, each.content) for each in found.items)
    print_table(("Id", "Standing", "Approved by", "Days ago", "Memory"), rows, "It holds no memory.")
    say("\n".join(each.why for each in found.exclusions) or "Nothing was withheld or left out.")
