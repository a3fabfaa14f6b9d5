from typing import Annotated

from typer import Option

from muniment.app.actions.review.reviewer import create_workspace
from muniment.app.cli.options import Json, NoKeyring, PassphraseFile
from muniment.app.cli.output import answer
from muniment.app.cli.reviewing import passphrase
from muniment.app.keys.home import Home


def command(
    reviewer: Annotated[str, Option(help="Your name, as it goes on the record.")],
    no_keyring: NoKeyring = False,
    passphrase_file: PassphraseFile = None,
    as_json: Json = False,
) -> None:
    """Make a workspace, with you as its reviewer."""
    home = Home.default()
    owner, code = create_workspace(home, reviewer, passphrase(passphrase_file, new=True), use_keyring=not no_keyring)
    owner.workspace.close()
    said = (
        f"Made a workspace in {home.path}.\nYour recovery code, shown only now: {code}\n"
        "Keep it away from this machine. It stands in for your passphrase."
    )
    answer({"workspace": owner.workspace.id, "recovery_code": code}, said, as_json)
