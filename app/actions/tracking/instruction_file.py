"""This module reads a tracked file as it is in the working tree, with the memory behind each of its lines."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from muniment.app.actions.tracking.folders import files_on_disk, read_files
from muniment.app.actions.tracking.lines import Line, lines_of
from muniment.app.actions.tracking.markdown_file import MarkdownFile
from muniment.app.importers.instruction_files import is_loaded_by_a_client
from muniment.app.importers.outline import Statement
from muniment.app.store.memories import tracked as stored
from muniment.app.store.memories.tracked import Tracked
from muniment.app.store.read_transaction import ReadTransaction
from muniment.models.memories.conditions import ALWAYS, AppliesWhen
from muniment.models.memories.memory import Memory
from muniment.models.scopes import encloses


class InstructionFile:
    def __init__(self, tracked: Tracked, path: str, data: bytes, lines: Sequence[Line]) -> None:
        self.tracked, self.path, self.data, self.lines = tracked, path, data, lines

    @cached_property
    def markdown(self) -> MarkdownFile:
        return MarkdownFile(self.data)

    @cached_property
    def statements(self) -> dict[int, Statement]:
        """The key is the statement's first line."""
        return {each.line: each for each in self.markdown.statements}

    @property
    def applies_when(self) -> AppliesWhen:
        """Say when a client loads the file."""
        return self.lines[0].entry.claim.applies_when if self.lines else ALWAYS

    def may_hold(self, memory: Memory) -> bool:
        """Say whether everyone who reads the file, in its project, may be told the memory."""
        audience = self.lines[0].entry.claim.boundary if self.lines else self.tracked.boundary
        in_project = memory.claim is not None and encloses(memory.claim.scope, self.tracked.scope)
        return in_project and audience.admits(memory.facts.boundary)

    def context_of(self, line: Line) -> str:
        """Return the headings and leads that the importer put before the line's own text."""
        statement, content = self.statements[line.number], line.entry.claim.content
        return content.removesuffix(statement.text) if content.endswith(statement.text) else statement.context


def instruction_files(view: ReadTransaction, tracked: Tracked) -> list[InstructionFile]:
    """Read the files that a client loads. Decision records are history, and are never rewritten."""
    files = files_on_disk(tracked) if tracked.root.is_dir() else {}
    loaded = {path: data for path, data in files.items() if tracked.auto_memory or is_loaded_by_a_client(Path(path))}
    lines = lines_of(view, read_files(tracked, loaded), stored.file_notes(view, tracked).lines)
    return [
        InstructionFile(tracked, path, data, [line for line in lines if line.path == path])
        for path, data in loaded.items()
    ]
