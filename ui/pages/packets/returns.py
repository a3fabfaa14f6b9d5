"""A return can be pasted, dropped on the window, or left in the drop folder."""

from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices, QGuiApplication

from muniment.app.actions.intake.drop_folder import Dropped, drop_folder
from muniment.app.actions.intake.returns import submit_return
from muniment.app.packets.chat import read_return
from muniment.models.errors import BadInput
from muniment.models.memories.claim import Intake, Receipt
from muniment.models.packets.returns import MAX_RETURN_BYTES
from muniment.ui.page_context import PageContext
from muniment.ui.pages.importing.from_chat import preview_pasted
from muniment.ui.widgets.dialog import Dialog
from muniment.ui.widgets.fields import text_box
from muniment.ui.words import counted, tr


def paste_return(context: PageContext) -> None:
    """This serves chat products that reach no local server. The clipboard is offered if it looks like a return."""
    copied = QGuiApplication.clipboard().text()
    about = tr("Paste the reply that holds the return. What it claims lands in the inbox, as proposals.")
    dialog = Dialog(context.window, tr("Paste a return"), tr("Hand in"), about)
    reply = dialog.field(tr("Reply"), text_box(copied if '"packet_id"' in copied else "", role="code"))
    reply.setMinimumSize(480, 200)

    def done(receipts: tuple[Receipt, ...]) -> None:
        dialog.accept()
        context.say(_landed(receipts))

    def submit() -> None:
        text = reply.toPlainText()
        if "\n" in text.strip() and "packet_id" not in text:  # The chat answered with a plain list.
            dialog.accept()
            preview_pasted(context, text)
            return
        returned = read_return(text.encode(errors="replace"))
        context.write(lambda workspace, _: submit_return(workspace, returned), done, failed=dialog.refuse)

    dialog.ask(submit)


def announce(context: PageContext, taken: list[Dropped]) -> None:
    if refused := [each for each in taken if each.refused]:
        context.say(tr("{file} was refused. {why}").format(file=refused[0].file, why=refused[0].refused))
    elif taken:
        context.say(_landed(tuple(receipt for each in taken for receipt in each.receipts)))


def is_return(path: Path) -> bool:
    try:
        return path.stat().st_size <= MAX_RETURN_BYTES and bool(read_return(path.read_bytes()))
    except (OSError, BadInput):
        return False


def take_file(context: PageContext, path: Path) -> None:
    context.write(
        lambda workspace, _: submit_return(workspace, read_return(path.read_bytes())),
        lambda receipts: context.say(_landed(receipts)),
    )


def show_drop_folder(context: PageContext) -> None:
    context.read(drop_folder, lambda folder: QDesktopServices.openUrl(QUrl.fromLocalFile(str(folder))))


def _landed(receipts: tuple[Receipt, ...]) -> str:
    new = sum(receipt.state is Intake.PROPOSED for receipt in receipts)
    landed = counted("The return brought {n} new proposal.", "The return brought {n} new proposals.", new)
    return " ".join([landed, *dict.fromkeys(receipt.note for receipt in receipts if receipt.note)])
