from typing import Annotated

from typer import Option

from muniment.app.actions.review.dispositions import escalate
from muniment.app.actions.review.members import escalate_to
from muniment.app.cli.options import Ids, Json, PassphraseFile, Reason
from muniment.app.cli.reviewing import report, unlocked


def command(
    ids: Ids,
    to: Annotated[str | None, Option(help="The member who should decide.")] = None,
    reason: Reason = "",
    passphrase_file: PassphraseFile = None,
    as_json: Json = False,
) -> None:
    """Leave proposals for someone else to decide."""
    with unlocked(passphrase_file) as reviewer:
        outcome = escalate_to(reviewer, ids, to, reason=reason) if to else escalate(reviewer, ids, reason=reason)
    report(outcome, "Escalated", as_json)
