"""Any chat can say what it knows of a person, in any language. This dialog offers the request and takes the reply."""

from PySide6.QtWidgets import QApplication

from muniment.app.importers.conversations.pasted import REQUEST
from muniment.models.errors import BadInput
from muniment.ui.page_context import PageContext
from muniment.ui.pages.importing.dialog import ImportDialog
from muniment.ui.widgets.buttons import Button
from muniment.ui.widgets.dialog import Dialog
from muniment.ui.widgets.fields import text_box
from muniment.ui.widgets.layout import column, row
from muniment.ui.widgets.text import Prose, heading
from muniment.ui.words import tr


def ask_for_chat(context: PageContext) -> None:
    dialog = Dialog(context.window, tr("Bring in what a chat knows"), tr("Preview"))

    def copy() -> None:
        QApplication.clipboard().setText(tr(REQUEST))
        copier.setText(tr("Copied"))
        reply.setFocus()

    def submit() -> None:
        text = reply.toPlainText()
        if text.strip() in ("", tr(REQUEST)):
            raise BadInput(tr("There is no reply yet."), tr("Give the request to your chat, and paste its answer."))
        dialog.accept()
        preview_pasted(context, text)

    copier, reply = Button(tr("Copy the request"), copy), text_box()
    copier.setAutoDefault(True)
    reply.setAccessibleName(tr("Reply"))
    reply.setPlaceholderText(tr("Any list, in any language. JSON or a whole conversation will do too."))
    reply.setMinimumSize(560, 160)
    first = heading(tr("1. Paste this into ChatGPT, Claude or any other chat")), Prose(tr(REQUEST)), row(copier, None)
    kept = Prose(tr("It goes to your personal project, private, and you see it before anything is kept."), "muted")
    dialog.body.addLayout(column(*first, heading(tr("2. Paste its reply here")), reply, kept, grow=reply), 1)
    dialog.ask(submit)


def preview_pasted(context: PageContext, text: str) -> None:
    ImportDialog(context).paste(text)
