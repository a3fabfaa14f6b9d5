"""These actions write decisions back into tracked files. They make a patch first, so that a person can see it."""

import difflib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from muniment.app.actions.tracking.folders import read_files
from muniment.app.actions.tracking.instruction_file import InstructionFile, instruction_files
from muniment.app.actions.tracking.lines import Line, line_number
from muniment.app.actions.tracking.markdown_file import Edit, MarkdownFile
from muniment.app.actions.tracking.outdated import Ending, described, endings
from muniment.app.actions.tracking.rewording import own_words, removal, replacement, sequel
from muniment.app.actions.workspace import Workspace
from muniment.app.governance.screening import screen
from muniment.app.keys.files import rewriting
from muniment.app.store.memories import tracked as stored
from muniment.app.store.memories.tracked import Tracked, key_of
from muniment.models.errors import Refused
from muniment.models.files.tracking import OutdatedLine
from muniment.models.memories.memory import Memory
from muniment.models.text import well_formed


@dataclass(frozen=True)
class Patch:
    """A patch is a change to one file."""

    tracked: Tracked
    path: str
    before: bytes
    after: bytes
    noted: dict[str, str]
    """This says which memory each new line stands for, so that the line does not come back as a proposal."""
    fixes: Sequence[OutdatedLine] = ()

    @property
    def file(self) -> Path:
        return self.tracked.root / self.path

    @property
    def diff(self) -> str:
        before, after = (MarkdownFile(each).lines for each in (self.before, self.after))
        name = str(self.file.resolve())
        return screen(well_formed("\n".join(difflib.unified_diff(before, after, name, name, n=2, lineterm=""))))[0]


def fixes(workspace: Workspace, only: Iterable[str] = ()) -> list[Patch]:
    """Return a patch for each file with outdated lines. `only` limits them to the lines of some memories."""
    with workspace.reading() as view:
        chosen = {view.get(each).id for each in only}
        files = [file for tracked in stored.folders(view) for file in instruction_files(view, tracked)]
        found = [
            (file, [each for each in endings(view, file) if not chosen or each.memory.id in chosen]) for file in files
        ]
        return [_fix(file, its) for file, its in found if its]


def apply(workspace: Workspace, patches: Sequence[Patch]) -> None:
    """Write the patches, unless any of their files has changed since they were made. Nothing is committed."""
    require_unchanged(patches)
    with workspace.writing() as change:  # The notes go first, because another process may be watching the files.
        for patch in patches:
            notes = stored.file_notes(change, patch.tracked)
            lines, absent = notes.lines | patch.noted, notes.absent.difference(patch.noted)
            stored.put_file_notes(change, patch.tracked, notes.but(lines=lines, absent=absent))
    for patch in patches:
        with rewriting(patch.file, mode_if_new=0o644) as file:
            file.write(patch.after)
            require_unchanged([patch])


def patch_of(file: InstructionFile, edits: Iterable[Edit], fixed: Sequence[OutdatedLine] = ()) -> Patch:
    """Apply the edits in memory, and work out what each line that is new to the importer stands for."""
    after, written = file.markdown.edited(edits)
    claims = [entry.claim for entry in read_files(file.tracked, {file.path: after}).entries]
    known, remaining = {line.key for line in file.lines}, set(map(key_of, claims))
    # A line whose lead was changed has other words before it now, and is still the same memory.
    displaced = {file.statements[line.number].text: line for line in _placed(file) if line.key not in remaining}
    texts = {each.line: each.text for each in MarkdownFile(after).statements}
    noted = {}
    for claim in claims:
        number = line_number(claim)
        if number in written:
            noted[key_of(claim)] = written[number]
        elif key_of(claim) not in known:
            was = displaced.get(texts.get(number, ""))
            noted[key_of(claim)] = was.memory.id if was and was.memory else stored.LEFT_OUT
    return Patch(file.tracked, file.path, file.data, after, noted, fixed)


def words_for(memory: Memory, file: InstructionFile, context: str) -> str:
    """Return what a file should say for a memory. A condition that the file does not imply is spelt out."""
    claim = memory.wording
    narrower = claim.applies_when and claim.applies_when != file.applies_when
    return own_words(claim.content, context) + (f" (This applies {claim.applies_when.label}.)" if narrower else "")


def _fix(file: InstructionFile, found: Sequence[Ending]) -> Patch:
    """Each successor is written once, at the first line that it replaces, unless the file says it already."""
    said = {line.memory.id for line in file.lines if line.memory}
    edits: dict[int, Edit] = {}
    further: list[Edit] = []
    for ending in found:
        statement = file.statements[ending.line.number]
        unsaid = [each for each in ending.successors if each.id not in said] if statement.line not in edits else []
        for successor in sorted(unsaid, key=lambda each: (each.recorded_at, each.tick)):
            said.add(successor.id)
            text = words_for(successor, file, file.context_of(ending.line))
            if statement.line in edits:
                further.append(sequel(file.markdown, statement, text)._replace(memory=successor.id))
            else:
                edits[statement.line] = replacement(file.markdown, statement, text)._replace(memory=successor.id)
        edits.setdefault(statement.line, removal(file.markdown, statement))
    return patch_of(file, [*edits.values(), *further], [described(file, ending) for ending in found])


def _placed(file: InstructionFile) -> list[Line]:
    return [line for line in file.lines if line.number in file.statements]


def require_unchanged(patches: Iterable[Patch]) -> None:
    for patch in patches:
        if (patch.file.read_bytes() if patch.file.exists() else b"") != patch.before:
            cause = f"{patch.file} has changed since the patch was made, so it was left alone."
            raise Refused(cause, "Make a new patch.")
