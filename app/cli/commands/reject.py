from typing import Annotated

from typer import Option

from muniment.app.actions.review.dispositions import reject
from muniment.app.cli.options import Ids, Json, PassphraseFile, Reason
from muniment.app.cli.output import progress_bar
from muniment.app.cli.reviewing import report, unlocked


def command(
    ids: Ids,
    ruled_out: Annotated[bool, Option("--ruled-out", help="Tell agents, so that they stop suggesting it.")] = False,
    reason: Reason = "",
    passphrase_file: PassphraseFile = None,
    as_json: Json = False,
) -> None:
    """Turn proposals down."""
    with unlocked(passphrase_file) as reviewer, progress_bar() as progress:
        outcome = reject(reviewer, ids, ruled_out=ruled_out, reason=reason, progress=progress)
    report(outcome, "Rejected", as_json)
