from typing import Annotated

from typer import Option

from muniment.app.actions.review.erase import erase
from muniment.app.cli.options import Id, Json, PassphraseFile, Reason
from muniment.app.cli.reviewing import report, unlocked
from muniment.models.errors import Refused


def command(
    memory: Id,
    yes: Annotated[bool, Option("--yes", help="Confirm that there is no undo.")] = False,
    reason: Reason = "",
    passphrase_file: PassphraseFile = None,
    as_json: Json = False,
) -> None:
    """Destroy a memory's text, leaving a signed tombstone."""
    if not yes:
        raise Refused("Erasure has no undo.", "Add --yes if you mean it; `retract` keeps the text.")
    with unlocked(passphrase_file) as reviewer:
        outcome = erase(reviewer, memory, reason=reason)
    report(outcome, "Erased", as_json)
