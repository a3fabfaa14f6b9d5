from muniment.app.actions.review.dispositions import escalate
from muniment.app.cli.options import Ids, Json, PassphraseFile, Reason
from muniment.app.cli.reviewing import report, unlocked


def command(ids: Ids, reason: Reason = "", passphrase_file: PassphraseFile = None, as_json: Json = False) -> None:
    """Leave proposals for someone else to decide."""
    with unlocked(passphrase_file) as reviewer:
        outcome = escalate(reviewer, ids, reason=reason)
    report(outcome, "Escalated", as_json)
