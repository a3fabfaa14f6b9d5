"""These widgets ask to join a team on the first run, and then wait for an owner's admission."""

import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QWidget
from shiboken6 import isValid

from muniment.app.actions.packets.handover import read_trust_root
from muniment.app.actions.review.joining import join
from muniment.app.actions.user_files import read_limited
from muniment.app.keys.home import Home
from muniment.app.packets.envelope import MAX_ENVELOPE_BYTES
from muniment.models.errors import BadInput, NoKeyring
from muniment.models.team.status import Joined
from muniment.ui.page_context import PageContext
from muniment.ui.pages.team.membership import ADDRESS_HINT
from muniment.ui.pages.team.mirror import sync_now
from muniment.ui.runner import Runner, Task
from muniment.ui.widgets.buttons import Button
from muniment.ui.widgets.dialog import Dialog, choose_path
from muniment.ui.widgets.fields import line, secret
from muniment.ui.widgets.layout import frame, row
from muniment.ui.widgets.notices import EmptyState
from muniment.ui.widgets.once import show_recovery_code
from muniment.ui.words import tr

_REQUEST = "join-request.json"


def ask_to_join(window: QWidget, runner: Runner, home: Home, then: Callable[[], object]) -> None:
    about = tr("Ask an owner of the team for its trust root, which is a small file, and for the address of its mirror.")
    dialog = Dialog(window, tr("Join a team"), tr("Make my request"), about)
    dialog.setMinimumWidth(560)
    root = line(tr("The file that the owner sent"))
    browse = partial(choose_path, dialog, tr("Choose the trust root"), lambda path: root.setText(str(path)))
    dialog.field(tr("Trust root"), frame(row(root, Button(tr("Choose…"), browse), grow=root)))
    address = dialog.field(tr("Mirror"), line(ADDRESS_HINT))
    name = dialog.field(tr("Your name"), line(tr("As it goes on the record")))
    passphrase = dialog.field(tr("Passphrase"), secret(tr("A new one, of your own")))
    again = dialog.field(tr("Once more"), secret())
    key_file = QCheckBox(tr("Keep this device's keys in a file that only I can read"))
    dialog.body.addWidget(key_file)
    key_file.hide()

    def submit() -> None:
        if not (path := Path(root.text().strip()).expanduser()).is_file():
            raise BadInput(tr("No trust root is chosen."), tr("An owner saves one under Team, Invite."))
        if passphrase.text() != again.text():
            raise BadInput(tr("The two passphrases differ."), tr("Type them again."))
        pinned, use_keyring = read_trust_root(read_limited(path, MAX_ENVELOPE_BYTES)), not key_file.isChecked()
        typed = address.text(), pinned, name.text(), passphrase.text()
        runner.start(Task(lambda _: join(home, *typed, home.path / _REQUEST, use_keyring=use_keyring), joined, refused))

    def refused(error: Exception) -> None:
        if isinstance(error, NoKeyring) and isValid(key_file):
            key_file.show()
        dialog.refuse(error)

    def joined(made: Joined) -> None:
        """The code is shown alone, so that it is not sent along with the request."""
        dialog.accept()
        show_recovery_code(window, made.recovery_code or "").finished.connect(lambda: then())

    dialog.ask(submit)


class Waiting(EmptyState):
    """This shows someone who has asked to join what is left to do."""

    def __init__(self, context: PageContext) -> None:
        request = context.workspace.home.path / _REQUEST
        save = Button(tr("Save my request…"), partial(_save_request, context, request), "primary")
        check = Button(tr("Check now"), partial(sync_now, context), hint="F5")
        super().__init__(tr("Waiting to be admitted"), "", *([save] if request.exists() else []), check)

    def display(self, fingerprint: str) -> None:
        steps = tr(
            "Send your request to an owner of the team. Then tell them this fingerprint, by voice or in person:\n\n"
            "{fingerprint}\n\nThe team's memory arrives by itself once they have admitted you."
        )
        self.text.setText(steps.format(fingerprint=fingerprint))


def _save_request(context: PageContext, request: Path) -> None:
    def save(path: Path) -> None:
        said = tr("Saved {path}. It holds no secret, so send it any way you like.").format(path=path)
        context.write(lambda workspace, _: shutil.copyfile(request, path), lambda _: context.say(said))

    choose_path(context.window, tr("Save my request"), save, save_as=_REQUEST)
