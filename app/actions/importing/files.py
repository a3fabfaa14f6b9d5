"""Reading files for an import. It needs no workspace, so the slow part holds no lock."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from muniment.app.actions.importing.modelled import ask
from muniment.app.actions.importing.reading import Document, Reading
from muniment.app.governance.screening import screen
from muniment.app.importers import formats
from muniment.app.importers.conversations.extraction import candidates
from muniment.app.importers.folders import sources_at
from muniment.app.importers.instruction_files import describes_its_folder
from muniment.app.importers.limits import MAX_FAULTS
from muniment.app.importers.sources import (
    MARKDOWN_SUFFIXES,
    TABLE_SUFFIXES,
    Source,
    require_size,
)
from muniment.app.language.endpoint import Endpoint
from muniment.models.errors import BadInput
from muniment.models.files.imports import Format, Found, ImportOptions, Utterance
from muniment.models.omissions import Remark, Skipped
from muniment.models.progress import Progress, silent
from muniment.models.text import well_formed


def read_paths(paths: Sequence[Path], options: ImportOptions | None = None, progress: Progress = silent) -> Reading:
    options, paths = options or ImportOptions(), [path.expanduser() for path in paths]
    names = ", ".join(path.absolute().name for path in paths[:3]) + ", …" * (len(paths) > 3)
    reading = Reading(_shown(names), options.scope)
    reader = _Reader(reading, Endpoint(options.endpoint, options.model) if options.endpoint else None, progress)
    chosen = {path.resolve() for path in paths}
    met = [each for path in paths for each in sources_at(path, options)]
    sources = {each.path: each for each in met if isinstance(each, Source)}
    reading.notes += (each.but(where=_shown(each.where)) for each in met if isinstance(each, Remark))
    reader.total = sum(source.size for source in sources.values())
    for source in sources.values():
        reader.read(source, chosen=source.path in chosen)
    if not sources:
        reading.notes.append(Remark(where=reading.name, why="It holds no Markdown, CSV or JSON file."))
    return reading


class _Reader:
    def __init__(self, reading: Reading, endpoint: Endpoint | None, progress: Progress) -> None:
        self.total = 0
        self._reading = reading
        self._extract = partial(ask, endpoint) if endpoint else candidates
        self._progress = progress
        self._done = 0
        self._position = 0

    def read(self, source: Source, *, chosen: bool) -> None:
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
            self._note(source.label, "It is empty.")
        elif not chosen and describes_its_folder(source.name):
            self._note(source.label, "It is about the folder, and is not a record.")
        elif kind := source.options.format or formats.recognise(source):
            return kind
        elif not chosen and source.suffix not in (".jsonl", ".ndjson"):
            self._note(source.label, "It is in no format that can be imported.")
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
        for finding in self._findings(source, kind):
            if isinstance(finding, Utterance):
                messages += 1
            elif isinstance(finding, Found):
                reading.add(finding)
            elif isinstance(finding, Remark):
                self._note(finding.where, finding.why)
            elif (faults := faults + 1) <= MAX_FAULTS:
                self._skip(finding.where, finding.why)
            elif len(reading.entries) == first and not messages:
                raise BadInput(f"Its first {MAX_FAULTS:,} records are unreadable.", "Check its format.")
        if faults > MAX_FAULTS:
            self._skip(source.label, f"{faults - MAX_FAULTS:,} more of its records are unreadable.")
        if kind in formats.DOCUMENTS and not faults:
            reading.documents.append(Document(source.path, source.label, range(first, len(reading.entries))))
        explained = faults or (len(reading.notes) > notes and kind not in formats.CONVERSATIONS)
        if len(reading.entries) == first and not explained:
            self._note(source.label, _why_nothing(kind, messages) if source.head.strip() else "It is empty.")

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
        self._progress("Reading", (self._done + position) >> 10, self.total >> 10)

    def _skip(self, where: str, why: str) -> None:
        self._reading.skipped.append(Skipped(where=_shown(where), why=_shown(why)))

    def _note(self, where: str, why: str) -> None:
        self._reading.notes.append(Remark(where=_shown(where), why=_shown(why)))


def _why_nothing(kind: Format, messages: int) -> str:
    if kind not in formats.CONVERSATIONS:
        return "It holds no records."
    if messages:
        return "Its messages hold no decision, correction, prohibition, preference or write to memory."
    return "No message from a person was found in it. If there are some, the client's format may have changed."


def _shown(text: str) -> str:
    return screen(well_formed(text))[0]
