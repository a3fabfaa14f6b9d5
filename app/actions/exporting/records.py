"""These actions export memory within a boundary.

What is withheld leaves no text or id, and all text is masked again.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import orjson

from muniment.app.actions.exporting.prov import prov_document
from muniment.app.actions.workspace import Workspace
from muniment.app.governance import policy
from muniment.app.governance.records import to_record
from muniment.app.governance.screening import mask
from muniment.app.importers import exported_markdown
from muniment.app.importers.sources import is_instruction_file
from muniment.app.keys.files import replacing
from muniment.app.store.memories.finding import OLDEST_FIRST, find_ids
from muniment.app.store.read_transaction import ReadTransaction
from muniment.models.errors import Refused
from muniment.models.files.exports import Exported, ExportFormat, ExportRequest
from muniment.models.memories.claim import PROSE
from muniment.models.memories.filter import MemoryFilter
from muniment.models.memories.memory import Memory
from muniment.models.progress import Progress, in_batches, silent
from muniment.models.record import Record
from muniment.models.vocabulary import Standing

_CHUNK = 500
_HEAD = 4_096


def export(workspace: Workspace, request: ExportRequest, file: IO[bytes], progress: Progress = silent) -> Exported:
    """JSON Lines and PROV hold every version, oldest first; Markdown holds what is in force."""
    with workspace.reading() as view:
        selection = _Selection(view, request, progress)
        if request.format is ExportFormat.JSONL:
            for record in selection.records():
                file.write(orjson.dumps(record.as_json(), option=orjson.OPT_APPEND_NEWLINE))
        elif request.format is ExportFormat.MARKDOWN:
            file.write(exported_markdown.render(selection.records()).encode())
        else:
            file.write(orjson.dumps(prov_document(workspace.id, selection.records()), option=orjson.OPT_APPEND_NEWLINE))
    return Exported(records=selection.written, withheld=selection.withheld)


def export_to(
    workspace: Workspace, request: ExportRequest, path: Path, progress: Progress = silent, *, force: bool = False
) -> Exported:
    """Write the file whole or not at all. Without `force`, what a person wrote in that file is left alone."""
    if path.resolve().parent == workspace.home.path.resolve():
        raise Refused("That folder is the workspace itself.", "Export to another folder.")
    if not force and path.is_file():
        _require_no_hand_edits(path)
    if path.exists() and not path.is_file():  # A pipe or a device cannot be replaced.
        with path.open("wb") as file:
            return export(workspace, request, file, progress)
    with replacing(path.resolve()) as replacement:
        return export(workspace, request, replacement, progress)


def _require_no_hand_edits(path: Path) -> None:
    with path.open(encoding="utf-8", errors="replace") as old:
        head = old.read(_HEAD)
        if exported_markdown.is_export(head):
            if exported_markdown.was_edited(head + old.read()):
                raise Refused(
                    f"{path} was edited after it was exported.",
                    "Import it, to propose those edits; then export again with --force.",
                )
        elif head.strip() and is_instruction_file(path):
            raise Refused(
                f"{path} holds instructions of your own, and an export would replace them all.",
                "Keep a block in it with --into, or replace it with --force.",
            )


@dataclass
class _Selection:
    view: ReadTransaction
    request: ExportRequest
    progress: Progress
    written: int = 0
    withheld: int = 0

    def records(self) -> Iterator[Record]:
        view = self.view
        wanted = MemoryFilter(related_to=self.request.scope)
        if self.request.format is ExportFormat.MARKDOWN:
            wanted = wanted.but(in_force_at=view.now)
        ids = find_ids(view, wanted, order=OLDEST_FIRST)
        selected = set(ids)

        def may_name(memory_id: str) -> bool:
            memory = view.memory(memory_id) if memory_id in selected else None
            return memory is not None and _is_exportable(memory) and self._admits(memory)

        for batch in in_batches(ids, _CHUNK, "Exporting", self.progress):
            for memory in filter(_is_exportable, view.memories(batch)):
                if not self._admits(memory):
                    self.withheld += 1
                    continue
                self.written += 1
                record = to_record(_masked(memory), view.memory, view.now, view.now, may_name)
                # "Contested" and "superseded" follow from the links, and would outlive them if read back as its own.
                yield record.but(epistemic_status=policy.epistemic_status(memory.wording))

    def _admits(self, memory: Memory) -> bool:
        return self.request.boundary.admits(memory.facts.boundary)


def _is_exportable(memory: Memory) -> bool:
    return memory.claim is not None and not memory.claim.retires and memory.standing is not Standing.WITHDRAWN


def _masked(memory: Memory) -> Memory:
    """This release may recognise a credential that an earlier one stored."""
    claim = memory.wording
    texts = {name: mask(text) for name in PROSE if (text := getattr(claim, name))}
    return memory.but(claim=claim.but(**texts, tags=tuple(map(mask, claim.tags))))
