from muniment.app.actions.review.dispositions import retire
from muniment.app.cli.options import Ids, Json, PassphraseFile, Reason
from muniment.app.cli.reviewing import report, unlocked


def command(ids: Ids, reason: Reason = "", passphrase_file: PassphraseFile = None, as_json: Json = False) -> None:
    """End memories that were true and have no successor."""
    with unlocked(passphrase_file) as reviewer:
        outcome = retire(reviewer, ids, reason=reason)
    report(outcome, "Retired", as_json)
