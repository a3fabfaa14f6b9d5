"""Joining a team from the first run, where there is no workspace and so no desk."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QWidget

from muniment.app.actions.handover import read_trust_root
from muniment.app.actions.review.joining import join
from muniment.app.actions.user_files import read_limited
from muniment.app.keys.home import Home
from muniment.app.packets.envelope import MAX_ENVELOPE_BYTES
from muniment.models.errors import BadInput, NoKeyring
from muniment.models.team import Joined
from muniment.ui.pages.team.membership import ADDRESS_HINT
from muniment.ui.runner import Runner, Task
from muniment.ui.widgets.dialog import Dialog, choose_path, inform
from muniment.ui.widgets.fields import line, secret
from muniment.ui.words import tr


def ask_to_join(window: QWidget, runner: Runner, home: Home, then: Callable[[], object]) -> None:
    title = tr("Open the team's trust root, from one of its owners")
    choose_path(window, title, lambda root: join_with(window, runner, home, then, root))


def join_with(window: QWidget, runner: Runner, home: Home, then: Callable[[], object], root: Path) -> None:
    dialog = Dialog(window, tr("Join a team"), tr("Make my request"))
    address = dialog.field(tr("Mirror"), line(ADDRESS_HINT))
    name = dialog.field(tr("Your name"), line(tr("As it goes on the record")))
    passphrase, again = dialog.field(tr("Passphrase"), secret()), dialog.field(tr("Once more"), secret())
    key_file = QCheckBox(tr("Keep this device's keys in a file that only I can read"))
    dialog.body.addWidget(key_file)
    key_file.hide()
    request = home.path / "join-request.json"

    def submit() -> None:
        if passphrase.text() != again.text():
            raise BadInput(tr("The two passphrases differ."), tr("Type them again."))
        pinned, use_keyring = read_trust_root(read_limited(root, MAX_ENVELOPE_BYTES)), not key_file.isChecked()
        typed = address.text(), pinned, name.text(), passphrase.text()
        runner.start(Task(lambda _: join(home, *typed, request, use_keyring=use_keyring), joined, refused))

    def refused(error: Exception) -> None:
        key_file.setVisible(key_file.isVisible() or isinstance(error, NoKeyring))
        dialog.refuse(error)

    def joined(made: Joined) -> None:
        dialog.accept()
        text = tr(
            "Send the request to an owner, and tell them the fingerprint another way. The recovery code stands in "
            "for your passphrase, and is shown only now: keep it away from this machine."
        )
        details = tr("Request: {request}\nFingerprint: {fingerprint}\nRecovery code: {recovery_code}")
        shown = inform(window, tr("Your request is ready"), text, details.format(request=request, **dict(made)))
        shown.finished.connect(lambda: then())

    dialog.ask(submit)
