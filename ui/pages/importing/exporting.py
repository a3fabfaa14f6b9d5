"""The export dialog asks which memories, in which form, and then where."""

from pathlib import Path

from muniment.app.actions.exporting.block import block_request, keep_in_file
from muniment.app.actions.exporting.records import export_to
from muniment.models.files.exports import Exported, ExportFormat, ExportRequest, KeptBlock
from muniment.models.vocabulary import Boundary
from muniment.ui.memory.project_field import ProjectField
from muniment.ui.page_context import PageContext
from muniment.ui.widgets.dialog import Dialog, choose_path
from muniment.ui.widgets.fields import Choice, titled
from muniment.ui.words import counted, tr

_FORMS: dict[ExportFormat | None, str] = {
    ExportFormat.JSONL: tr("Records, which another workspace can adopt (JSON Lines)"),
    ExportFormat.MARKDOWN: tr("What is in force, to read (Markdown)"),
    ExportFormat.PROV: tr("Provenance (W3C PROV-JSON)"),
    None: tr("A packet, kept in a block of AGENTS.md or CLAUDE.md"),
}
_NAMES = {ExportFormat.JSONL: "memory.jsonl", ExportFormat.MARKDOWN: "memory.md", ExportFormat.PROV: "memory.prov.json"}


def ask_to_export(context: PageContext) -> None:
    dialog = Dialog(context.window, tr("Export"), tr("Choose a file…"), tr("An exported file is not encrypted."))
    form = dialog.field(tr("As"), Choice(_FORMS, ExportFormat.JSONL))
    scope = dialog.field(tr("Project"), ProjectField(context, context.scope or ""))
    boundary = dialog.field(tr("Visible up to"), Choice(titled(Boundary), Boundary.INTERNAL))

    def submit() -> None:
        chosen = form.value
        request = ExportRequest.parse({"format": chosen, "scope": scope.text(), "boundary": boundary.value})
        dialog.accept()
        if chosen is None:
            choose_path(context.window, tr("Keep a packet in"), lambda path: _keep(context, request, path))
        else:
            choose_path(
                context.window, tr("Export to"), lambda path: _export(context, request, path), save_as=_NAMES[chosen]
            )

    dialog.ask(submit)


def _export(context: PageContext, request: ExportRequest, path: Path) -> None:
    def done(exported: Exported) -> None:
        wrote = counted("Exported {n} record.", "Exported {n} records.", exported.records)
        left = counted(
            "{n} beyond the boundary was left out.", "{n} beyond the boundary were left out.", exported.withheld
        )
        context.say(f"{wrote} {left}" if exported.withheld else wrote)

    context.write(lambda workspace, progress: export_to(workspace, request, path, progress), done)


def _keep(context: PageContext, request: ExportRequest, path: Path) -> None:
    def done(kept: KeptBlock) -> None:
        wrote = tr("Kept a packet in {name}.").format(name=path.name)
        edits = counted("{n} hand edit is now in the inbox.", "{n} hand edits are now in the inbox.", kept.proposed)
        context.say(f"{wrote} {edits}" if kept.proposed else wrote)

    wanted = block_request(path, scope=request.scope, boundary=request.boundary)
    context.write(lambda workspace, _: keep_in_file(workspace, path, wanted), done)
