"""These actions write a memory into an instruction file, under a suitable heading, for teammates without Muniment."""

import math
import posixpath
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from muniment.app.actions.tracking.instruction_file import InstructionFile, instruction_files
from muniment.app.actions.tracking.markdown_file import Edit
from muniment.app.actions.tracking.patching import Patch, patch_of, words_for
from muniment.app.actions.tracking.rewording import as_lines, markers_of
from muniment.app.actions.workspace import Workspace
from muniment.app.importers.outline import Statement
from muniment.app.importers.phrasing import forbids
from muniment.app.packets.terms import terms
from muniment.app.store.memories import tracked as stored
from muniment.app.store.memories.tracked import Tracked
from muniment.app.store.read_transaction import ReadTransaction
from muniment.models.errors import NotFound, Refused
from muniment.models.memories.memory import Memory
from muniment.models.scopes import encloses

_NEW_FILE, _NEW_HEADING = "AGENTS.md", "Notes"
_HEADING_WEIGHT = 1.5


@dataclass(frozen=True)
class Section:
    file: InstructionFile
    headings: tuple[str, ...]
    statements: Sequence[Statement] = ()
    """A section with none does not exist yet, and goes at the end of the file."""

    @property
    def label(self) -> str:
        return " › ".join((self.file.path, *self.headings))


def sections_for(workspace: Workspace, reference: str, near: Path | None = None) -> tuple[Memory, list[Section]]:
    """Return the memory and the sections that it may go in, best first. `near` names a tracked folder or file."""
    with workspace.reading() as view:
        memory = view.get(reference)
        if not memory.in_force(view.now):
            raise Refused(f"{memory.id} is not in force.", "Promote it first.")
        files = _candidate_files(view, memory, near)
    for file in files:
        if said := next((line for line in file.lines if line.memory and line.memory.id == memory.id), None):
            raise Refused(f"{file.path} says it already, at line {said.number}.", "Name another file.")
    sections = [
        Section(file, headings, list(group))
        for file in files
        for headings, group in groupby(file.markdown.statements, key=lambda each: each.headings)
    ]
    scores = likeness(memory.wording.content, sections)
    ranked = sorted(zip(scores, sections, strict=True), key=lambda pair: -pair[0])
    # Under a heading such as "Never do this", a rule would come to mean its opposite.
    fitting = [section for score, section in ranked if score and not any(map(forbids, section.headings[-1:]))]
    others = [section for section in sections if section not in fitting]
    notes = [section for section in others if section.headings[-1:] == (_NEW_HEADING,)]
    last_resort = notes[:1] or [Section(max(files, key=lambda file: len(file.lines)), (_NEW_HEADING,))]
    return memory, [*fitting, *last_resort, *(section for section in others if section not in last_resort)]


def addition(workspace: Workspace, reference: str, near: Path | None = None, heading: str = "") -> Patch:
    """Return the patch that adds the memory. A `heading` that no file has starts a new section."""
    memory, sections = sections_for(workspace, reference, near)
    wanted = " ".join(heading.lstrip("# ").split())
    named = (each for each in sections if wanted.casefold() in map(str.casefold, each.headings[-1:]))
    return added_to(next(named, Section(sections[0].file, (wanted,))) if wanted else sections[0], memory)


def added_to(section: Section, memory: Memory) -> Patch:
    """It becomes the last bullet of a list that has no lead, or else a paragraph at the section's end."""
    file, markdown = section.file, section.file.markdown
    text = words_for(memory, file, Statement(0, "", section.headings).context)
    if not section.statements:
        after = len(markdown.lines)
        lines = [
            *[""] * bool(markdown.line(after).strip()),
            f"## {section.headings[-1]}",
            "",
            *as_lines(text, "", "- "),
        ]
    elif bullets := [each for each in section.statements if _ends_a_plain_bullet(file, each)]:
        after, lines = bullets[-1].last, as_lines(text, *markers_of(markdown.line(bullets[-1].line)))
    else:
        after = section.statements[-1].last
        lines = ["", *as_lines(text, "", ""), *[""] * bool(markdown.line(after + 1).strip())]
    return patch_of(file, [Edit(after + 1, after, lines, memory.id)])


def _candidate_files(view: ReadTransaction, memory: Memory, near: Path | None) -> list[InstructionFile]:
    """Prefer a file that is loaded just when the memory applies, then one that is always loaded."""
    near = near and near.expanduser().resolve()
    tracked = _folder_for(view, memory, near)
    files = instruction_files(view, tracked)
    if near and not near.is_dir():
        chosen = [file for file in files if (tracked.root / file.path).resolve() == near]
        if not chosen:
            raise NotFound(f"{near} is not a tracked instruction file.", "Name one that `muniment files report` lists.")
    else:
        shared = [file for file in files if not file.lines or file.lines[0].entry.claim.boundary is tracked.boundary]
        suited = [file for file in shared if file.applies_when and _covers(file, memory)]
        always = [file for file in shared if not file.applies_when and (file.lines or "/" not in file.path)]
        chosen = suited or always or [InstructionFile(tracked, _NEW_FILE, b"", [])]
    if not chosen[0].may_hold(memory):
        cause = f"{memory.id} is {memory.facts.boundary}, so the readers of {chosen[0].path} may not see it."
        raise Refused(cause, "Leave it to packets, or lower its boundary first.")
    return chosen


def _folder_for(view: ReadTransaction, memory: Memory, near: Path | None) -> Tracked:
    scope = memory.wording.scope
    folders = [each for each in stored.folders(view) if not each.auto_memory and encloses(scope, each.scope)]
    here = [each for each in folders if near and near.is_relative_to(each.root)]
    if not folders:
        raise NotFound(f"No tracked repository is in the scope of {memory.id}.", "Run `muniment track` in one.")
    if folders[1:] and not here:
        raise Refused(f"{memory.id} applies to several tracked repositories.", "Choose a project, or name a file.")
    return max(here or folders, key=lambda each: len(each.folder))


def _covers(file: InstructionFile, memory: Memory) -> bool:
    when, folder = memory.wording.applies_when, f"{posixpath.dirname(file.path)}/"
    below = when.paths and not (when.commands or when.topic) and all(each.startswith(folder) for each in when.paths)
    return when == file.applies_when or bool(below and file.applies_when.paths == (f"{folder}**",))


def likeness(content: str, sections: Sequence[Section]) -> list[float]:
    """Score each section by the rare words that it shares with the content. A long section has many by chance."""
    said = [Counter(terms(" ".join(each.text for each in section.statements))) for section in sections]
    titles = [set(terms(" ".join(section.headings[-2:]))) for section in sections]
    spread = Counter(term for words, title in zip(said, titles, strict=True) for term in {*words, *title})
    rarity = {term: math.log(1 + len(sections) / spread[term]) for term in terms(content) if term in spread}
    usual = sum(words.total() for words in said) / (len(said) or 1) or 1
    return [
        sum(
            weight * (_HEADING_WEIGHT * (term in title) + 2 * words[term] / (words[term] + 0.3 + words.total() / usual))
            for term, weight in rarity.items()
        )
        for words, title in zip(said, titles, strict=True)
    ]


def _ends_a_plain_bullet(file: InstructionFile, statement: Statement) -> bool:
    outer, bullet = markers_of(file.markdown.line(statement.line))
    following = next(filter(str.strip, file.markdown.lines[statement.last :]), "")
    return bullet.strip() in ("-", "*", "+") and not (outer or statement.leads or following[:1].isspace())
