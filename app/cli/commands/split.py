from typing import Annotated

from typer import Option

from muniment.app.actions.review.regrouping import split
from muniment.app.cli.options import Id, Json, PassphraseFile, Reason
from muniment.app.cli.reviewing import report, unlocked


def command(
    memory: Id,
    parts: Annotated[list[str], Option("--into", help="The text of one part. Give it once for each.")],
    reason: Reason = "",
    passphrase_file: PassphraseFile = None,
    as_json: Json = False,
) -> None:
    """Replace one memory with several in your own words. Each keeps its scope, condition, stakes and must-keep."""
    with unlocked(passphrase_file) as reviewer:
        outcome = split(reviewer, memory, parts, reason=reason)
    report(outcome, "Now in force:", as_json)
