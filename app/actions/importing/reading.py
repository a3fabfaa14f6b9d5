"""A reading holds everything that an import has read, as claims that have passed the gate."""

import pickle
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import zstandard

from muniment.app.governance import gate
from muniment.app.importers.limits import MAX_RECORDS
from muniment.models.errors import BadInput, Refused
from muniment.models.files.imports import IMPORTER, Format, Found
from muniment.models.memories.claim import Claim, Reference
from muniment.models.omissions import Remark, Skipped
from muniment.models.scopes import encloses, parse_scope
from muniment.models.vocabulary import Boundary

_CHUNK = 500


class Entry(NamedTuple):
    """An entry is a record that has passed the gate."""

    where: str
    claim: Claim
    references: tuple[Reference, ...] = ()
    successors: tuple[str, ...] = ()
    derived: bool = False
    earlier_wording: str = ""


class Document(NamedTuple):
    """A document is a file that people edit in place, with the numbers of its entries."""

    path: Path
    label: str
    numbers: range
    scope: str = ""
    """This is its repository's project, where one import covers several. Otherwise the reading's scope applies."""


class Entries:
    """It keeps entries compressed, so that a large import neither fills RAM nor leaves plain text on disk."""

    def __init__(self) -> None:
        self._packed: list[bytes] = []
        self._open: list[Entry] = []

    def __len__(self) -> int:
        return len(self._packed) * _CHUNK + len(self._open)

    def __iter__(self) -> Iterator[Entry]:
        return (entry for chunk in self.chunks() for _, entry in chunk)

    def append(self, entry: Entry) -> None:
        if len(self) >= MAX_RECORDS:
            raise Refused(f"That is more than the limit of {MAX_RECORDS:,} records.", "Import a part at a time.")
        self._open.append(entry)
        if len(self._open) == _CHUNK:
            # The compressor's buffer stays as large as its input unless it is copied.
            self._packed.append(bytes(memoryview(zstandard.compress(pickle.dumps(self._open)))))
            self._open = []

    def chunks(self) -> Iterator[list[tuple[int, Entry]]]:
        """Yield the entries a chunk at a time, each with its number."""
        for index, packed in enumerate(self._packed):
            yield list(enumerate(pickle.loads(zstandard.decompress(packed)), index * _CHUNK))
        yield list(enumerate(self._open, len(self._packed) * _CHUNK))


@dataclass
class Reading:
    """This holds all that some files say. A preview and the import after it use the same one."""

    name: str
    scope: str = ""
    boundary: Boundary | None = None
    repositories: set[Path] = field(default_factory=set)
    """These repositories' instruction files or decision records were read, but not put in their project."""
    entries: Entries = field(default_factory=Entries)
    documents: list[Document] = field(default_factory=list)
    dropped: list[tuple[str, str]] = field(default_factory=list)
    """The caller knows that a file no longer says these. Each is a file's label and a memory's id."""
    returned: set[str] = field(default_factory=set)
    """The caller knows that these texts are new to the files, even if a memory that has ended once said them."""
    removal_evidence: Callable[[str], str] | None = None
    """Given a document's label, it says which edit took lines out of that."""
    named: set[str] = field(default_factory=set)
    """This holds every name that an entry refers to, and every object id that several have."""
    formats: dict[Format, None] = field(default_factory=dict)
    skipped: list[Skipped] = field(default_factory=list)
    notes: list[Remark] = field(default_factory=list)
    _objects: set[int] = field(default_factory=set)

    def add(self, found: Found, project: str = "") -> None:
        """Put the record within the reading's scope and boundary, or within a project's scope if one is given."""
        draft, scope = found.draft, project or self.scope
        if not encloses(scope, draft.scope):
            draft = draft.but(scope=parse_scope(f"{scope}/{draft.scope}"))
        if self.boundary and ("boundary" not in draft.model_fields_set or self.boundary.admits(draft.boundary)):
            draft = draft.but(boundary=self.boundary)
        try:
            claim = gate.to_claim(draft, gate.Proposer(IMPORTER, run=self.name, own_files=found.own))
        except BadInput as error:
            self.skipped.append(Skipped(where=found.where, why=error.cause))
            return
        self.entries.append(
            Entry(found.where, claim, draft.references, found.successors, draft.derived, found.earlier_wording)
        )
        self.named.update((each.to for each in draft.references), found.successors)
        if claim.object_id and hash(claim.object_id) in self._objects:
            self.named.add(claim.object_id)
        self._objects.add(hash(claim.object_id))
