from typing import Annotated

from typer import Option

from muniment.app.actions.review.renewal import renew
from muniment.app.cli.options import Ids, Json, PassphraseFile, Reason
from muniment.app.cli.reviewing import report, unlocked
from muniment.models.instants import end_of


def command(
    ids: Ids,
    until: Annotated[str | None, Option(help="A new end date. An expired memory otherwise gets none.")] = None,
    reason: Reason = "",
    passphrase_file: PassphraseFile = None,
    as_json: Json = False,
) -> None:
    """Say that memories are still true."""
    end = end_of(until) if until else None
    with unlocked(passphrase_file) as reviewer:
        outcome = renew(reviewer, ids, until=end, reason=reason)
    report(outcome, "Renewed", as_json)
