from muniment.app.actions.review.dispositions import promote
from muniment.app.cli.options import Ids, Json, MustKeep, PassphraseFile, Reason
from muniment.app.cli.output import progress_bar
from muniment.app.cli.reviewing import report, unlocked


def command(
    ids: Ids,
    must_keep: MustKeep = None,
    reason: Reason = "",
    passphrase_file: PassphraseFile = None,
    as_json: Json = False,
) -> None:
    """Put proposals in force, with the links proposed with them."""
    with unlocked(passphrase_file) as reviewer, progress_bar() as progress:
        outcome = promote(reviewer, ids, must_keep=must_keep, reason=reason, progress=progress)
    report(outcome, "Promoted", as_json)
