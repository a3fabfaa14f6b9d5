from typing import Annotated

from typer import Exit, Option

from muniment.app.actions.review.erase import erase
from muniment.app.cli.options import Id, Json, PassphraseFile, Reason
from muniment.app.cli.output import complain, say
from muniment.app.cli.reviewing import report, unlocked
from muniment.models.errors import Refused


def command(
    memory: Id,
    yes: Annotated[bool, Option("--yes", help="Confirm that there is no undo.")] = False,
    every_version: Annotated[
        bool, Option("--every-version/--this-version", help="Erase its whole lineage, or one version.")
    ] = True,
    reason: Reason = "",
    passphrase_file: PassphraseFile = None,
    as_json: Json = False,
) -> None:
    """Destroy a memory's text in every version, leaving a signed tombstone, and list where it may live on."""
    if not yes:
        raise Refused("Erasure has no undo.", "Add --yes if you mean it; `retract` keeps the text.")
    with unlocked(passphrase_file) as reviewer:
        erasure = erase(reviewer, memory, every_version=every_version, reason=reason)
    report(erasure, "Erased", as_json)
    if not as_json:
        say("\n".join(("Beyond reach:", *(f"  {each}" for each in erasure.beyond_reach))))
    for each in erasure.unfinished:
        complain(f"Not yet scrubbed. {each}")
    if erasure.unfinished:
        raise Exit(1)
