from typing import Annotated

from typer import Argument

from muniment.app.actions.review.undo import undo
from muniment.app.cli.options import Json, PassphraseFile, Reason
from muniment.app.cli.output import progress_bar
from muniment.app.cli.reviewing import report, unlocked


def command(
    event: Annotated[str | None, Argument(help="An event or decision from `log`.")] = None,
    reason: Reason = "",
    passphrase_file: PassphraseFile = None,
    as_json: Json = False,
) -> None:
    """Withdraw a decision or an import; by default your own last decision."""
    with unlocked(passphrase_file) as reviewer, progress_bar() as progress:
        outcome = undo(reviewer, event, reason=reason, progress=progress)
    report(outcome, "Undid the decision on", as_json)
