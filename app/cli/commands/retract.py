from muniment.app.actions.review.dispositions import retract
from muniment.app.cli.options import Ids, Json, PassphraseFile, Reason
from muniment.app.cli.reviewing import report, unlocked


def command(ids: Ids, reason: Reason = "", passphrase_file: PassphraseFile = None, as_json: Json = False) -> None:
    """Withdraw memories that were never true."""
    with unlocked(passphrase_file) as reviewer:
        outcome = retract(reviewer, ids, reason=reason)
    report(outcome, "Retracted", as_json)
