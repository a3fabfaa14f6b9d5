"""This module reads the files of an import. It needs no workspace, so the slow part holds no lock."""

from collections.abc import Callable, Container, Iterator, Sequence
from functools import cache, partial
from pathlib import Path

from muniment.app.actions.importing.modelled import ask
from muniment.app.actions.importing.reading import Document, Reading
from muniment.app.governance.screening import screen
from muniment.app.importers import formats
from muniment.app.importers.conversations.extraction import candidates
from muniment.app.importers.folders import sources_at
from muniment.app.importers.instruction_files import describes_its_folder
from muniment.app.importers.limits import MAX_FAULTS
from muniment.app.importers.repository import repository_of, suggested_project
from muniment.app.importers.sources import (
    MARKDOWN_SUFFIXES,
    TABLE_SUFFIXES,
    Source,
    is_instruction_file,
    require_size,
)
from muniment.app.language.endpoint import Endpoint
from muniment.models.errors import BadInput
from muniment.models.files.imports import Format, Found, ImportOptions, Utterance
from muniment.models.omissions import Remark, Skipped
from muniment.models.progress import Progress, silent
from muniment.models.scopes import parse_scope
from muniment.models.text import well_formed


def read_paths(
    paths: Sequence[Path],
    options: ImportOptions | None = None,
    progress: Progress = silent,
    project_of: Callable[[Path], str] = suggested_project,
) -> Reading:
    """Read files, folders and archives. `project_of` names each repository that is found inside a folder."""
    options, paths = options or ImportOptions(), [path.expanduser() for path in paths]
    names = ", ".join(path.absolute().name for path in paths[:3]) + ", …" * (len(paths) > 3)
    met = [each for path in paths for each in sources_at(path, options)]
    sources = {each.path: each for each in met if isinstance(each, Source)}
    reader = _Reader(names, options, progress, cache(project_of))
    for remark in (each for each in met if isinstance(each, Remark)):
        reader.note(remark.where, remark.why)
    if not met:
        reader.note(names, "It holds no Markdown, CSV or JSON file.")
    return reader.read_all(list(sources.values()), chosen={path.resolve() for path in paths})


def read_sources(name: str, sources: Sequence[Source], options: ImportOptions, progress: Progress = silent) -> Reading:
    """Read sources that the caller has opened itself, such as a file's bytes from git. Each must be readable."""
    return _Reader(name, options, progress, suggested_project).read_all(sources, {each.path for each in sources})


class _Reader:
    def __init__(
        self, name: str, options: ImportOptions, progress: Progress, project_of: Callable[[Path], str]
    ) -> None:
        self._reading = Reading(_shown(name), options.scope, options.boundary)
        self._extract = partial(ask, Endpoint(options.endpoint, options.model)) if options.endpoint else candidates
        self._project_of = project_of
        self._progress = progress
        self._total = self._done = self._position = 0

    def read_all(self, sources: Sequence[Source], chosen: Container[Path]) -> Reading:
        self._total = sum(source.size for source in sources)
        for source in sources:
            self._read(source, chosen=source.path in chosen)
        return self._reading

    def note(self, where: str, why: str) -> None:
        self._reading.notes.append(Remark(where=_shown(where), why=_shown(why)))

    def _read(self, source: Source, *, chosen: bool) -> None:
        """A file that was `chosen` must be readable. One merely met in a folder or an archive need not be a record."""
        source.on_read = self._advance
        try:
            require_size(source.size)
            if kind := self._format(source, chosen=chosen):
                self._take(source, kind)
        except BadInput as error:
            self._skip(source.label, str(error))
        except OSError as error:
            self._skip(source.label, f"It cannot be read: {error.strerror}.")
        self._done += source.size

    def _format(self, source: Source, *, chosen: bool) -> Format | None:
        if not source.head.strip() and source.suffix not in MARKDOWN_SUFFIXES:  # An emptied document is a change.
            self.note(source.label, "It is empty.")
        elif not chosen and describes_its_folder(source.name):
            self.note(source.label, "It is about the folder, and is not a record.")
        elif kind := source.options.format or formats.recognise(source):
            return kind
        elif not chosen and source.suffix not in (".jsonl", ".ndjson"):
            self.note(source.label, "It is in no format that can be imported.")
        elif formats.is_json(source) or source.suffix in TABLE_SUFFIXES:
            return Format.NATIVE if formats.is_json(source) else Format.CSV  # Its reader will say what is amiss.
        else:
            remedy = f"Save it as CSV, Markdown or JSON, or name its format with --format: {', '.join(Format)}."
            raise BadInput("Its format is not recognised.", remedy)
        return None

    def _take(self, source: Source, kind: Format) -> None:
        reading, first, notes = self._reading, len(self._reading.entries), len(self._reading.notes)
        reading.formats[kind] = None
        faults = messages = 0
        project = self._project(source, kind)
        for finding in self._findings(source, kind):
            if isinstance(finding, Utterance):
                messages += 1
            elif isinstance(finding, Found):
                reading.add(finding, project)
            elif isinstance(finding, Remark):
                self.note(finding.where, finding.why)
            elif (faults := faults + 1) <= MAX_FAULTS:
                self._skip(finding.where, finding.why)
            elif len(reading.entries) == first and not messages:
                raise BadInput(f"Its first {MAX_FAULTS:,} records are unreadable.", "Check its format.")
        if faults > MAX_FAULTS:
            self._skip(source.label, f"{faults - MAX_FAULTS:,} more of its records are unreadable.")
        if kind in formats.DOCUMENTS and not faults:
            reading.documents.append(Document(source.path, source.label, range(first, len(reading.entries)), project))
        explained = faults or (len(reading.notes) > notes and kind not in formats.CONVERSATIONS)
        if len(reading.entries) == first and not explained:
            self.note(source.label, _why_nothing(kind, messages) if source.head.strip() else "It is empty.")

    def _project(self, source: Source, kind: Format) -> str:
        """Return the scope of a repository that was found inside a folder, below the scope of the whole import."""
        if source.project_folder:
            return parse_scope(f"{self._reading.scope}/{self._project_of(source.project_folder)}")
        governs = kind is Format.ADR or is_instruction_file(source.path)
        if governs and source.in_repository and (repository := repository_of(source.path.parent)):
            self._reading.repositories.add(repository.folder)
        return ""

    def _findings(self, source: Source, kind: Format) -> Iterator[formats.Finding]:
        for finding in formats.read(source, kind):
            yield finding
            if isinstance(finding, Utterance):
                self._advance(self._position)  # A model is slow, and the user may want to cancel.
                try:
                    yield from self._extract(finding)
                except BadInput as error:
                    yield Skipped(where=finding.where, why=error.cause)

    def _advance(self, position: int) -> None:
        self._position = position
        self._progress("Reading", (self._done + position) >> 10, self._total >> 10)

    def _skip(self, where: str, why: str) -> None:
        self._reading.skipped.append(Skipped(where=_shown(where), why=_shown(why)))


def _why_nothing(kind: Format, messages: int) -> str:
    if kind not in formats.CONVERSATIONS:
        return "It holds no records."
    if messages:
        return "Its messages hold no decision, correction, prohibition, preference or write to memory."
    return "No message from a person was found in it. If there are some, the client's format may have changed."


def _shown(text: str) -> str:
    return screen(well_formed(text))[0]
