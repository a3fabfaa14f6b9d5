from typing import Annotated

from typer import Option

from muniment.app.actions.review.dispositions import defer
from muniment.app.cli.options import Ids, Json, PassphraseFile, Reason
from muniment.app.cli.reviewing import report, unlocked
from muniment.models.instants import start_of


def command(
    ids: Ids,
    until: Annotated[str | None, Option(help="When it comes back.")] = None,
    reason: Reason = "",
    passphrase_file: PassphraseFile = None,
    as_json: Json = False,
) -> None:
    """Snooze proposals, for good or until a date."""
    with unlocked(passphrase_file) as reviewer:
        outcome = defer(reviewer, ids, until=start_of(until) if until else None, reason=reason)
    report(outcome, "Deferred", as_json)
