"""This widget shows what some files say, and what importing them would do."""

from PySide6.QtWidgets import QWidget

from muniment.app.importers.conversations.extraction import WHAT_PATTERNS_MISS
from muniment.app.importers.formats import CONVERSATIONS
from muniment.models.files.imports import Format, ImportReport, Preview
from muniment.ui.page_context import PageContext
from muniment.ui.pages.importing.choices import RecordChoices
from muniment.ui.widgets.fields import text_box
from muniment.ui.widgets.layout import column, frame, row
from muniment.ui.widgets.notices import Banner
from muniment.ui.widgets.text import Prose, heading
from muniment.ui.words import tr

FORMATS = {
    Format.NATIVE: tr("Muniment records"),
    Format.CSV: tr("CSV"),
    Format.MARKDOWN: tr("Instructions or notes"),
    Format.ADR: tr("Decision records"),
    Format.MCP_MEMORY: tr("MCP memory server"),
    Format.MEM0: tr("Mem0"),
    Format.BASIC_MEMORY: tr("basic-memory"),
    Format.EXPORTED_MARKDOWN: tr("Muniment's Markdown"),
    Format.CLAUDE_CODE: tr("Claude Code transcript"),
    Format.CODEX: tr("Codex transcript"),
    Format.CHATGPT: tr("ChatGPT export"),
    Format.CLAUDE_AI: tr("Claude.ai export"),
    Format.GEMINI: tr("Gemini CLI transcript"),
    Format.CHAT: tr("A copied chat"),
    Format.LIST: tr("A chat's list"),
}


class Findings(QWidget):
    def __init__(self, context: PageContext) -> None:
        super().__init__()
        self.summary = Prose(role="strong")
        self.choices = RecordChoices(context.queues.projects)
        self.records = self.choices.table
        self.details, self.remarks = text_box(read_only=True), text_box(read_only=True)
        self._left_out = _pane(tr("Left out"), self.remarks)
        panes = row(_pane(tr("The whole record"), self.details), self._left_out, spacing=12)
        self.limits = Banner()
        self.setLayout(column(self.summary, self.limits, self.choices, panes, grow=self.choices))
        self._show_remarks([])
        self.records.moved.connect(self._show_current)

    def display(self, preview: Preview) -> None:
        report = preview.report
        self.summary.setText(_summary(report))
        self.choices.display(preview.records)
        title = "" if CONVERSATIONS.isdisjoint(report.formats) else tr("Read in part")
        ask_instead = tr("For the rest, use File › Bring in what a chat knows, and let the chat do the reading.")
        self.limits.display(title, f"{tr(WHAT_PATTERNS_MISS)} {ask_instead}")
        self._show_remarks([f"{each.where}: {each.why}" for each in (*report.skipped, *report.notes)])

    def _show_remarks(self, lines: list[str]) -> None:
        self.remarks.setPlainText("\n".join(lines))
        self._left_out.setVisible(bool(lines))

    def _show_current(self) -> None:
        current = self.records.current
        self.details.setPlainText(f"{current.claim.content}\n— {current.claim.source}" if current else "")


def _summary(report: ImportReport) -> str:
    counts = {
        tr("{n} new"): report.added - report.superseding - report.derived,
        tr("{n} changed"): report.superseding,
        tr("{n} removed"): report.retirements,
        tr("{n} found in conversations"): report.derived,
        tr("{n} already known"): report.already_known,
        tr("{n} unreadable"): len(report.skipped),
    }
    parts = [words.format(n=f"{count:,}") for words, count in counts.items() if count] or [tr("Nothing to import")]
    return " · ".join([*parts, *(FORMATS[each] for each in report.formats)])


def _pane(title: str, box: QWidget) -> QWidget:
    box.setAccessibleName(title)
    box.setFixedHeight(64)
    return frame(column(heading(title), box, spacing=4))
