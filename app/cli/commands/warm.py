from muniment.app.actions.review.cooling import warm
from muniment.app.cli.options import Ids, Json, PassphraseFile, Reason
from muniment.app.cli.reviewing import report, unlocked


def command(ids: Ids, reason: Reason = "", passphrase_file: PassphraseFile = None, as_json: Json = False) -> None:
    """Give cooled memories their place in packets back."""
    with unlocked(passphrase_file) as reviewer:
        outcome = warm(reviewer, ids, reason=reason)
    report(outcome, "Warmed", as_json)
