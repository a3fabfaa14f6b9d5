from muniment.app.actions.inbox.rivals import both_in_force, likely_rivals
from muniment.app.actions.review.dispositions import promote
from muniment.app.cli.options import Ids, Json, MustKeep, PassphraseFile, Reason
from muniment.app.cli.output import progress_bar, say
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
        rivals = [] if as_json else likely_rivals(reviewer.workspace, ids)
        outcome = promote(reviewer, ids, must_keep=must_keep, reason=reason, progress=progress)
        rivals = both_in_force(reviewer.workspace, rivals)
    try:
        report(outcome, "Promoted", as_json)
    finally:  # The report exits if any id was skipped.
        for new, old, content in rivals:
            say(f"{old} is still in force, and may disagree with {new}: {content}")
            say(f"If it no longer holds, run `muniment supersede {old} --with {new}`.")
