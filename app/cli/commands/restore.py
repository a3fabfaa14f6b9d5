from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from muniment.app.actions.review.restore import require_room, restore
from muniment.app.cli.options import Json, NoKeyring, PassphraseFile, RecoveryFile
from muniment.app.cli.output import print_json, progress_bar, say
from muniment.app.cli.reviewing import passphrase
from muniment.app.keys.home import Home
from muniment.app.runtime.control import stop_service
from muniment.models.instants import local


def command(
    file: Annotated[Path, Argument(help="A backup.")],
    replace: Annotated[bool, Option("--replace", help="Set aside the workspace that is here.")] = False,
    no_keyring: NoKeyring = False,
    recovery_file: RecoveryFile = None,
    passphrase_file: PassphraseFile = None,
    as_json: Json = False,
) -> None:
    """Make a workspace from a backup, with its passphrase or recovery code.

    With --recovery-file, a --passphrase-file gives the new passphrase.
    """
    home = Home.default()
    require_room(home, replace=replace)
    secret = passphrase(recovery_file or passphrase_file)
    new = passphrase(passphrase_file) if recovery_file and passphrase_file else None
    if replace:
        stop_service(home)  # Windows cannot replace a database that is open.
    with progress_bar() as progress:
        done = restore(
            home, file, secret, use_keyring=not no_keyring, replace=replace, new_passphrase=new, progress=progress
        )
    if as_json:
        print_json(done)
        return
    say(f"Restored {done.backup.events:,} events, as of {local(done.backup.taken_at)}, to {home.path}.")
    if done.replaced:
        say(f"The workspace that was there is now in {done.replaced}. Restart any agent that was connected.")
    if recovery_file and new is None:
        say("If the passphrase is forgotten, set another with `muniment passphrase --recovery-file FILE`.")
