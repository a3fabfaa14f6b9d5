from muniment.app.actions.review.recover import recover
from muniment.app.cli.options import Json, NoKeyring, PassphraseFile, RecoveryFile
from muniment.app.cli.output import answer
from muniment.app.cli.reviewing import passphrase
from muniment.app.keys.home import Home


def command(
    no_keyring: NoKeyring = False,
    recovery_file: RecoveryFile = None,
    passphrase_file: PassphraseFile = None,
    as_json: Json = False,
) -> None:
    """Open this workspace again after its keyring or key file is lost, or move its keys between the two."""
    home = Home.default()
    workspace = recover(home, passphrase(recovery_file or passphrase_file), use_keyring=not no_keyring)
    answer(
        {"workspace": workspace},
        f"The workspace opens. Its keys are in {home.key_file if no_keyring else 'the system keyring'}.",
        as_json,
    )
