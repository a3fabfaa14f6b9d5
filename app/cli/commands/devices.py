from enum import StrEnum
from shlex import quote
from typing import Annotated

from typer import Argument, Context, Option, Typer

from muniment.app.actions.review import devices
from muniment.app.actions.team.devices import SHORT_ID, own_devices
from muniment.app.actions.workspace import Workspace
from muniment.app.cli.options import Json, NoKeyring, PassphraseFile
from muniment.app.cli.output import answer, print_json, print_table, progress_bar, say
from muniment.app.cli.publishing import MIRROR_HELP, publish
from muniment.app.cli.reviewing import passphrase, unlocked
from muniment.app.keys.home import Home
from muniment.models.instants import local

command = Typer(help="Keep one memory on several devices of your own.", add_completion=False)

DeviceName = Annotated[str, Option("--name", help="What to call this device. By default, its host's name.")]


class _Switch(StrEnum):
    ON = "on"
    OFF = "off"


@command.callback(invoke_without_command=True)
def _list_by_default(context: Context, as_json: Json = False) -> None:
    if context.invoked_subcommand is None:
        list_(as_json)


@command.command("list")
def list_(as_json: Json = False) -> None:
    """List your devices, and say whether private memory syncs between them."""
    with Workspace.open() as workspace:
        found = own_devices(workspace)
    if as_json:
        print_json(found)
        return
    rows = (
        (
            each.id[:SHORT_ID],
            local(each.since),
            local(each.last_active) if each.last_active else "not yet",
            each.name + " (this device)" * each.this + " (removed)" * each.removed,
        )
        for each in found.devices
    )
    print_table(("Id", "Added", "Last active", "Device"), rows, "This device has not been admitted yet.")
    say(f"Mirror: {found.mirror or 'none'}. Private memory {_travels(on=found.private_sync)}.")


@command.command()
def add(
    url: Annotated[str | None, Argument(help=f"{MIRROR_HELP} It is needed only the first time.")] = None,
    private: Annotated[bool, Option("--private", help="Also sync private memory between your devices.")] = False,
    name: DeviceName = "",
    passphrase_file: PassphraseFile = None,
    as_json: Json = False,
) -> None:
    """Print a one-time code with which another device of yours joins this one."""
    with unlocked(passphrase_file) as reviewer, progress_bar() as progress:
        invited = devices.invite_device(reviewer, url, name=name, progress=progress)
        if private:
            devices.set_private_sync(reviewer, on=True)
            publish(reviewer.workspace)
    step = f"  muniment devices join {quote(invited.mirror)} --code {invited.code}"
    answer(invited, f"Within a day, run this on the other device. It asks for your passphrase.\n\n{step}", as_json)


@command.command()
def join(
    url: Annotated[str, Argument(help="The mirror, as this device reaches it.")],
    code: Annotated[str, Option(help="The code that `devices add` printed.")],
    name: DeviceName = "",
    no_keyring: NoKeyring = False,
    passphrase_file: PassphraseFile = None,
    as_json: Json = False,
) -> None:
    """In an empty home, become another device of yours. It needs the passphrase that you already have."""
    secret = passphrase(passphrase_file)
    with progress_bar() as progress:
        devices.join_as_own_device(
            Home.default(), url, code, secret, use_keyring=not no_keyring, name=name, progress=progress
        )
    with Workspace.open() as workspace:
        found = own_devices(workspace)
    later = " Private memory arrives after the other device's next sync." * found.private_sync
    answer(found, f"This device now has your memory.{later}", as_json)


@command.command()
def remove(
    name: Annotated[str, Argument(help="A device's name, or the start of its id.")],
    passphrase_file: PassphraseFile = None,
    as_json: Json = False,
) -> None:
    """Remove one of your other devices. It keeps what it has, and can read nothing new."""
    with unlocked(passphrase_file) as reviewer:
        device = devices.remove_device(reviewer, name)
        published = publish(reviewer.workspace)
    said = f"Removed {device.name}. If whoever has it may know your passphrase, also run `muniment team rotate`."
    answer({"name": device.name, "published": published}, said, as_json)


@command.command()
def private(
    switch: Annotated[_Switch, Argument(case_sensitive=False)],
    passphrase_file: PassphraseFile = None,
    as_json: Json = False,
) -> None:
    """Choose whether private memory syncs between your devices, encrypted to them alone."""
    on = switch is _Switch.ON
    with unlocked(passphrase_file) as reviewer:
        devices.set_private_sync(reviewer, on=on)
        published = publish(reviewer.workspace)
    answer({"private_sync": on, "published": published}, f"From now on private memory {_travels(on=on)}.", as_json)


def _travels(*, on: bool) -> str:
    return "syncs, encrypted to your devices alone" if on else "stays on the device that wrote it"
