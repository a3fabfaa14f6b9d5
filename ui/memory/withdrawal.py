"""These dialogs retract and erase a memory. Each first says who was served it."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QCheckBox

from muniment.app.actions.library.browsing import Served
from muniment.app.actions.packets.exposure import servings
from muniment.app.actions.review.dispositions import retract
from muniment.app.actions.review.erase import Erasure, erase, lineage_of
from muniment.app.actions.review.transaction import Outcome
from muniment.app.actions.workspace import Workspace
from muniment.models.record import Record
from muniment.ui.page_context import PageContext
from muniment.ui.widgets.describe import standing_chip, text_of
from muniment.ui.widgets.dialog import Dialog, inform
from muniment.ui.widgets.fields import line
from muniment.ui.widgets.table import Table
from muniment.ui.widgets.text import Prose
from muniment.ui.words import counted, moment, quoted, tr


def ask_to_retract(context: PageContext, record: Record) -> None:
    said = quoted(text_of(record), 200)
    text = tr("{text}\n\nRetracting says that this was never true. If it was true once, retire it instead.")
    dialog = Dialog(context.window, tr("Retract"), tr("Retract"), text.format(text=said))
    reason = dialog.field(tr("Reason"), line(tr("Optional")))

    def done(outcome: Outcome) -> None:
        dialog.accept()
        context.report(outcome, tr("Retracted {text}").format(text=quoted(text_of(record))))

    def submit() -> None:
        why = reason.text()
        context.decide(lambda reviewer, _: retract(reviewer, [record.id], reason=why), done, failed=dialog.refuse)

    _ask_with_servings(context, [record.id], dialog, submit)


def ask_to_erase(context: PageContext, record: Record) -> None:
    text = tr(
        "{text}\n\nThe text is destroyed here, in backups and on teammates' devices. A signed note that something was "
        "erased stays. This cannot be undone."
    ).format(text=quoted(text_of(record), 200))
    dialog = Dialog(context.window, tr("Erase for good"), tr("Erase"), text, danger=True)
    every = QCheckBox(tr("Also erase its other versions"))
    every.setChecked(True)
    dialog.body.addWidget(every)

    def done(erasure: Erasure) -> None:
        dialog.accept()
        context.say(counted("Erased {n} version.", "Erased {n} versions.", len(erasure.changed)))
        if left := [*erasure.unfinished, *erasure.beyond_reach]:
            inform(
                context.window, tr("Erased"), tr("The text may live on in these places."), "\n\n".join(map(str, left))
            )

    def submit() -> None:
        chosen = every.isChecked()
        context.decide(lambda reviewer, _: erase(reviewer, record.id, every_version=chosen), done, failed=dialog.refuse)

    def ask(lineage: Sequence[Record]) -> None:
        others = [each for each in lineage if each.id != record.id]
        every.setVisible(bool(others))
        lines = (
            f"{standing_chip(each).text}{tr(', must keep') * each.must_keep}: {quoted(text_of(each))}"
            for each in others
        )
        dialog.body.addWidget(Prose("\n".join(lines), "muted"))
        _ask_with_servings(context, [each.id for each in lineage], dialog, submit)

    context.read(partial(lineage_of, memory_id=record.id), ask)


def _ask_with_servings(context: PageContext, ids: Sequence[str], dialog: Dialog, submit: Callable[[], None]) -> None:
    def ask(found: Sequence[Served]) -> None:
        lead = counted("It was served in {n} packet:", "It was served in {n} packets:", len(found))
        dialog.body.addWidget(Prose(lead if found else tr("No packet has carried it."), "strong"))
        if found:
            table = servings_table(context)
            table.display(found)
            dialog.body.addWidget(table, 1)
        dialog.ask(submit)

    def carriers(workspace: Workspace) -> list[Served]:
        found = {packet.packet_id: packet for each in ids for packet in servings(workspace, each)}
        return sorted(found.values(), key=lambda packet: -packet.issued_at)

    context.read(carriers, ask)


def servings_table(context: PageContext) -> Table[Served]:
    columns: dict[str, Callable[[Served], str]] = {
        tr("Served to"): lambda each: each.recipient,
        tr("When"): lambda each: moment(each.issued_at, context.now()),
        tr("Packet"): lambda each: each.packet_id,
    }
    return Table(tr("Packets that carried it"), columns)
