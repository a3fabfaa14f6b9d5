"""When there is no workspace to open, these dialogs restore a backup or recover lost keys."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QWidget

from muniment.app.actions.review.recover import recover
from muniment.app.actions.review.restore import restore
from muniment.app.actions.safety.backups import automatic_backups
from muniment.app.keys.home import Home
from muniment.app.runtime.control import stop_service
from muniment.models.errors import BadInput, Locked, NoKeyring
from muniment.models.progress import Progress
from muniment.ui.runner import Runner, Task
from muniment.ui.widgets.buttons import Button
from muniment.ui.widgets.dialog import Dialog, choose_path, inform
from muniment.ui.widgets.fields import line, secret
from muniment.ui.widgets.layout import frame, row
from muniment.ui.words import tr


def ask_to_restore(
    parent: QWidget,
    runner: Runner,
    home: Home,
    then: Callable[[], object],
    close: Callable[[], object] = lambda: None,
    chosen: str = "",
) -> Dialog:
    """Ask for a backup, and call `then` once it is restored. A workspace that is there is closed, and set aside."""
    occupied, backups = home.is_occupied(), automatic_backups(home)
    note = tr(
        "The workspace that is here now will be set aside, in {folder}. "
        "If it has a mirror, the next sync brings back whatever was shared after the backup."
    ).format(folder=home.replaced)
    dialog = Dialog(parent, tr("Restore a backup"), tr("Restore"), note if occupied else "")
    file = line(tr("Backup file"), chosen or (backups[0].path if backups else ""))
    browse = partial(choose_path, dialog, tr("Choose a backup"), lambda path: file.setText(str(path)))
    dialog.field(tr("Backup"), frame(row(file, Button(tr("Choose…"), browse), grow=file)))

    def prepare(typed: str, use_keyring: bool) -> Callable[[Progress], object]:
        path = Path(file.text().strip()).expanduser()
        if not path.is_file():
            raise BadInput(tr("There is no such file."), tr("Choose a backup."))
        close()

        def work(progress: Progress) -> object:
            if occupied:
                stop_service(home)  # Windows cannot replace a database that is open.
            return restore(home, path, typed, use_keyring=use_keyring, replace=occupied, progress=progress)

        return work

    def restored() -> None:
        then()
        inform(parent, tr("The backup is restored"), tr("Connected agents must be restarted before they can use it."))

    _ask(dialog, runner, prepare, restored)
    return dialog


def ask_to_recover(parent: QWidget, runner: Runner, home: Home, then: Callable[[], object]) -> None:
    note = tr("Your passphrase opens the memory again, and this device gets a new key. Nothing is lost.")
    dialog = Dialog(parent, tr("Recover the keys"), tr("Recover"), note)
    _ask(dialog, runner, lambda typed, use_keyring: lambda _: recover(home, typed, use_keyring=use_keyring), then)


def _ask(
    dialog: Dialog,
    runner: Runner,
    prepare: Callable[[str, bool], Callable[[Progress], object]],
    then: Callable[[], object],
) -> None:
    typed = dialog.field(tr("Passphrase"), secret(tr("Or your recovery code")))
    in_file = dialog.field("", QCheckBox(tr("Keep the keys in a file instead of the system keyring")))

    def done(_: object) -> None:
        dialog.accept()
        then()

    def failed(error: Exception) -> None:
        if isinstance(error, NoKeyring):
            error = NoKeyring(error.cause, tr("Unlock it, or tick the box to keep the keys in a file."))
        dialog.refuse(error, typed if isinstance(error, Locked) else None)

    def submit() -> None:
        if not typed.text():
            dialog.refuse(BadInput(tr("No passphrase was typed."), tr("Type it, or your recovery code.")), typed)
            return
        task = Task(prepare(typed.text(), not in_file.isChecked()), done, failed)
        dialog.rejected.connect(runner.cancel)
        runner.start(task)

    dialog.ask(submit)
