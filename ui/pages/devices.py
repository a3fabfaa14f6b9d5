"""This page lists one's own devices, adds and removes them, and chooses whether private memory travels between them."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QApplication, QCheckBox, QLineEdit, QWidget
from shiboken6 import isValid

from muniment.app.actions.review import devices
from muniment.app.actions.team.devices import own_devices
from muniment.app.actions.team.overview import mirror_status
from muniment.app.keys.home import Home
from muniment.models.errors import Locked, NoKeyring
from muniment.models.team.devices import Device, Invited, OwnDevices
from muniment.ui.commands import Command
from muniment.ui.feature import Feature, Mount, Page
from muniment.ui.page_context import PageContext
from muniment.ui.pages.team.membership import ADDRESS_HINT
from muniment.ui.pages.team.mirror import MirrorStrip, sync_now
from muniment.ui.places import Place
from muniment.ui.runner import Runner, Task
from muniment.ui.widgets.buttons import Button
from muniment.ui.widgets.dialog import Dialog, choose_path
from muniment.ui.widgets.fields import line, secret
from muniment.ui.widgets.layout import GUTTER, column, frame, row, styled
from muniment.ui.widgets.offered import Offered
from muniment.ui.widgets.table import Table
from muniment.ui.widgets.text import Prose, heading
from muniment.ui.words import ago, day, tr


class DevicesPage(Page):
    def __init__(self, context: PageContext) -> None:
        super().__init__(context)
        self._found = OwnDevices(mirror=None, private_sync=False, devices=())
        self._add = Command(tr("Add a device…"), self._ask_to_add, ("A",), enabled=lambda: not context.is_sample)
        self._remove = Command(tr("Remove…"), self._ask_to_remove, ("Del",), enabled=self._may_remove)
        self._offered = Offered([self._remove, self._add])
        self.mirror = MirrorStrip(context, key="")
        self.devices: Table[Device] = Table(
            tr("Your devices"),
            {
                tr("Device"): _title,
                tr("Added"): lambda each: day(each.since, context.now()),
                tr("Last active"): lambda each: ago(each.last_active or each.since, context.now()),
            },
            key=lambda each: each.id,
        )
        self.private = QCheckBox(tr("Sync private memory too"))
        about = tr(
            "Your devices keep one memory through a mirror: a shared folder, a git remote or an S3 bucket. "
            "Whoever runs it sees only ciphertext."
        )
        about_private = tr(
            "It is encrypted to your own devices alone, so no teammate or server can read it. "
            "Otherwise it stays on the device that wrote it."
        )
        tools = row(heading(tr("Your devices")), None, self._offered)
        parts = Prose(about, "muted"), self.mirror, tools, self.devices, self.private, Prose(about_private, "muted")
        self.setLayout(column(*parts, None, margins=GUTTER))
        self.mirror.hide()
        self.setFocusProxy(self.devices)
        self.devices.moved.connect(self._offered.review)
        self.private.clicked.connect(self._choose_private)

    def refresh(self) -> None:
        self.context.read(own_devices, self._display, latest=self)
        self.context.read(mirror_status, self.mirror.display, latest=self.mirror)

    def commands(self) -> Sequence[Command]:
        return [self._add, self._remove]

    def _display(self, found: OwnDevices) -> None:
        self._found = found
        self.mirror.setVisible(found.mirror is not None)
        self.devices.display(sorted(found.devices, key=lambda each: each.removed))
        self.devices.fit_height(6)
        self.private.setChecked(found.private_sync)

    def _choose_private(self, on: bool) -> None:
        def failed(error: Exception) -> None:
            self.refresh()
            self.context.fail(error)

        said = tr("Private memory now syncs.") if on else tr("Private memory no longer syncs. What has arrived stays.")
        self.context.decide(
            lambda reviewer, _: devices.set_private_sync(reviewer, on=on),
            lambda _: self.context.say(said),
            failed=failed,
        )

    def _ask_to_add(self) -> None:
        if self._found.mirror:
            self.context.decide(lambda reviewer, _: devices.invite_device(reviewer), partial(_show_code, self))
            return
        text = tr("Choose a place that both devices can reach. You then get a code to type on the other one.")
        dialog = Dialog(self, tr("Add a device"), tr("Get a code"), text)
        address = _address_field(dialog)

        def show(invited: Invited) -> None:
            dialog.accept()
            _show_code(self, invited)

        def submit() -> None:
            url = address.text()
            self.context.decide(
                lambda reviewer, progress: devices.invite_device(reviewer, url, progress=progress),
                show,
                failed=dialog.refuse,
            )

        dialog.ask(submit)

    def _ask_to_remove(self) -> None:
        if (device := self.devices.current) is None:
            return
        text = tr(
            "It keeps what it already has, and can read nothing new. Proposals that it has not synced are lost. "
            "If whoever has it may know your passphrase, also run “muniment team rotate”."
        )
        dialog = Dialog(self, tr("Remove {name}?").format(name=device.name), tr("Remove"), text, danger=True)

        def done(_: object) -> None:
            dialog.accept()
            if self._found.mirror:
                sync_now(self.context, said=tr("Removed {name}.").format(name=device.name))

        remove = partial(self.context.decide, lambda reviewer, _: devices.remove_device(reviewer, device.id), done)
        dialog.ask(lambda: remove(failed=dialog.refuse))

    def _may_remove(self) -> bool:
        device = self.devices.current
        return device is not None and not device.this and not device.removed


def ask_to_join_own(window: QWidget, runner: Runner, home: Home, then: Callable[[], object]) -> None:
    """Ask, on the first run, for what the person's other device shows."""
    text = tr("On the device that you already use, choose Settings, Devices, Add a device. It shows you a code.")
    dialog = Dialog(window, tr("Add this to my devices"), tr("Add this device"), text)
    dialog.setMinimumWidth(560)
    address = _address_field(dialog)
    code = dialog.field(tr("Code"), line(tr("Six groups of letters")))
    passphrase = dialog.field(tr("Passphrase"), secret(tr("The one that you already have")))
    name = dialog.field(tr("Device name"), line(tr("Optional, such as “laptop”")))
    key_file = QCheckBox(tr("Keep this device's keys in a file that only I can read"))
    dialog.body.addWidget(key_file)
    key_file.hide()

    def submit() -> None:
        typed = address.text(), code.text(), passphrase.text()
        join = partial(devices.join_as_own_device, home, *typed, use_keyring=not key_file.isChecked(), name=name.text())
        runner.start(Task(lambda progress: join(progress=progress), joined, refused))

    def joined(_: object) -> None:
        dialog.accept()
        then()

    def refused(error: Exception) -> None:
        if home.is_occupied():  # Only its first sync failed, and the open window tries that again.
            joined(None)
        elif isinstance(error, NoKeyring) and isValid(key_file):
            key_file.show()
            dialog.refuse(NoKeyring(error.cause, tr("Unlock it, or tick the box.")), key_file)
        else:
            dialog.refuse(error, passphrase if isinstance(error, Locked) else None)

    dialog.ask(submit)


def _address_field(dialog: Dialog) -> QLineEdit:
    address = line(ADDRESS_HINT)
    browse = partial(choose_path, dialog, tr("Choose a folder"), lambda path: address.setText(str(path)), folder=True)
    dialog.field(tr("Mirror"), frame(row(address, Button(tr("Folder…"), browse), grow=address)))
    return address


def _show_code(parent: QWidget, invited: Invited) -> None:
    steps = tr(
        "On the other device, open Muniment for the first time and choose “Add this to my devices”. "
        "Give it this mirror and code, and your passphrase. The code works once, within a day."
    )
    dialog = Dialog(parent, tr("Now go to the other device"), tr("Done"), steps)
    dialog.setMinimumWidth(620)
    dialog.cancel.hide()
    for title, text in ((tr("Mirror"), invited.mirror), (tr("Code"), invited.code)):
        shown = styled(line(title, text), role="code")
        shown.setReadOnly(True)
        copy = Button(tr("Copy"), partial(QApplication.clipboard().setText, text))
        dialog.field(title, frame(row(shown, copy, grow=shown)))
    dialog.ask()


def _title(device: Device) -> str:
    if device.removed:
        return tr("{name} (removed)").format(name=device.name)
    if device.id.startswith(device.name):
        return tr("This device") if device.this else tr("Unnamed, with the id {name}").format(name=device.name)
    return tr("{name} (this device)").format(name=device.name) if device.this else device.name


FEATURE = Feature(
    pages=[Mount(Place.SETTINGS, DevicesPage, tr("Devices"), order=2, reveals=lambda subject: subject == "devices")],
    commands=lambda context: [Command(tr("My devices"), partial(context.go, Place.SETTINGS, "devices"))],
)
