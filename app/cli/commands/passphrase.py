from pathlib import Path
from typing import Annotated

from typer import Option

from muniment.app.actions.review.recover import change_secrets
from muniment.app.actions.workspace import Workspace
from muniment.app.cli.options import Json, PassphraseFile, RecoveryFile
from muniment.app.cli.output import complain, print_json, say
from muniment.app.cli.reviewing import passphrase


def command(
    new_passphrase_file: Annotated[Path | None, Option(help="Read the new one from this file's first line.")] = None,
    new_recovery_code: Annotated[
        bool, Option("--new-recovery-code", help="Replace the recovery code instead.")
    ] = False,
    recovery_file: RecoveryFile = None,
    passphrase_file: PassphraseFile = None,
    as_json: Json = False,
) -> None:
    """Change the passphrase, given the old one or the recovery code."""
    with Workspace.open() as workspace:
        secret = passphrase(recovery_file or passphrase_file)
        keeping = new_recovery_code and not new_passphrase_file
        new = None if keeping else passphrase(new_passphrase_file, new=True)
        changed = change_secrets(workspace, secret, passphrase=new, recovery_code=new_recovery_code)
    if as_json:
        print_json(changed)
    else:
        if changed.recovery_code:
            say(f"Your new recovery code, shown only now: {changed.recovery_code}")
        say("Changed, for the automatic backups too. Copies kept elsewhere still open with the old one.")
    for path in changed.stale_backups:
        complain(f"{path} could not be locked anew. Delete it.")
