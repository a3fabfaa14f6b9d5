from muniment.app.actions.review.settle import settle
from muniment.app.cli.options import Ids, Json, PassphraseFile, Reason
from muniment.app.cli.reviewing import report, unlocked


def command(keep: Ids, reason: Reason = "", passphrase_file: PassphraseFile = None, as_json: Json = False) -> None:
    """Settle a dispute by keeping these versions. The first supersedes any rival that you leave out."""
    with unlocked(passphrase_file) as reviewer:
        outcome = settle(reviewer, keep, reason=reason)
    report(outcome, "Settled", as_json)
