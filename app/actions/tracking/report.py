"""This action reports what a project's files cost, where they contradict or repeat each other, and what is stale."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from muniment.app.actions.importing.batches import contradictions_of
from muniment.app.actions.tracking.anchors import Paths, Sort, Tree, path_anchors
from muniment.app.actions.tracking.folders import source_of
from muniment.app.actions.tracking.instruction_file import InstructionFile, instruction_files
from muniment.app.actions.tracking.lines import Line
from muniment.app.actions.tracking.outdated import described, endings
from muniment.app.actions.tracking.patching import Patch
from muniment.app.actions.tracking.slimming import movable, without
from muniment.app.actions.workspace import Workspace
from muniment.app.governance.screening import screen
from muniment.app.importers import client_files
from muniment.app.importers.conditions import condition_of
from muniment.app.importers.git_history import GitHistory
from muniment.app.importers.outline import Statement
from muniment.app.packets.terms import terms
from muniment.app.packets.tokens import count_tokens
from muniment.app.store.memories import tracked as stored
from muniment.app.store.memories.tracked import Tracked
from muniment.app.store.read_transaction import ReadTransaction
from muniment.models.files.tracking import FileCost, FilesReport, Move, Place, Repetition, StaleLine
from muniment.models.memories.headings import parted
from muniment.models.memories.memory import LIVE
from muniment.models.progress import Progress, silent
from muniment.models.text import well_formed

_CLIENTS = {"claude-code": "Claude Code", "codex": "Codex", "cursor": "Cursor", "gemini": "Gemini CLI"}
_FEWEST_TERMS = 4
_NEARLY_ALL = 0.85


class Slimmable(NamedTuple):
    files: Sequence[InstructionFile]
    moves: Sequence[Move]

    def patches(self, chosen: Sequence[Move]) -> list[Patch]:
        return [without(file, chosen) for file in self.files if any(move.path == file.path for move in chosen)]


def report(workspace: Workspace, tracked: Tracked, progress: Progress = silent) -> FilesReport:
    with workspace.reading() as view:
        files = instruction_files(view, tracked)
        stale, now = list(_noticed_already(view, files)), view.now
        slimmed = stored.file_notes(view, tracked).slimming is not None
    known = {(each.path, each.line) for each in stale}
    stale += (each for each in _naming_what_has_gone(tracked, files) if (each.path, each.line) not in known)
    live = {
        line.memory.id: None for file in files for line in file.lines if line.memory and line.memory.standing in LIVE
    }
    return FilesReport(
        project=tracked.scope,
        folder=tracked.folder,
        files=tuple(sorted(_costs(tracked, files), key=lambda each: (not each.loaded_by, -each.tokens))),
        contradictions=tuple(contradictions_of(workspace, list(live), progress)),
        repetitions=tuple(_repetitions(files)),
        stale=tuple(stale),
        slimmed=slimmed,
        movable=tuple(move for file in files if not tracked.auto_memory for move in movable(file, now)),
    )


def slimmable(workspace: Workspace, tracked: Tracked) -> Slimmable:
    with workspace.reading() as view:
        files = instruction_files(view, tracked)
        return Slimmable(files, [move for file in files for move in movable(file, view.now)])


def _costs(tracked: Tracked, files: Sequence[InstructionFile]) -> Iterator[FileCost]:
    loaded = {
        title: {each.resolve() for each in client_files.at_start(client, tracked.root, os.environ)}
        for client, title in _CLIENTS.items()
    }
    for file in files:
        real = (tracked.root / file.path).resolve()
        # A file with no statement, such as one that only includes another, still applies only to its folder.
        when = file.applies_when if file.lines else condition_of(source_of(tracked, file.path, file.data), {})
        yield FileCost(
            path=well_formed(file.path),
            statements=len(file.lines),
            tokens=count_tokens(well_formed("\n".join(file.markdown.lines))),
            loaded_by=() if file.applies_when else tuple(title for title, paths in loaded.items() if real in paths),
            applies=when.label,
        )


def _repetitions(files: Sequence[InstructionFile]) -> Iterator[Repetition]:
    """Group the statements that share nearly all their words."""
    said = [
        (file, statement, words)
        for file in files
        for statement in file.statements.values()
        if len(words := frozenset(terms(statement.text))) >= _FEWEST_TERMS
    ]
    having: dict[str, list[int]] = defaultdict(list)
    groups: dict[int, list[int]] = {}
    for at, (file, statement, words) in enumerate(said):
        shared = Counter(earlier for word in words for earlier in having[word])
        alike = (each for each, count in shared.items() if count >= _NEARLY_ALL * max(len(words), len(said[each][2])))
        first = min((each for each in alike if _count_as_repeats((file, statement), said[each][:2])), default=at)
        groups.setdefault(first, []).append(at)
        for word in words if first == at else ():
            having[word].append(at)
    for first, group in groups.items():
        if group[1:]:
            places = tuple(Place(path=well_formed(said[at][0].path), line=said[at][1].line) for at in group)
            file, statement, _ = said[first]
            memory = next((line.memory for line in file.lines if line.number == statement.line), None)
            yield Repetition(
                says=screen(well_formed(statement.text))[0], places=places, id=memory.id if memory else None
            )


def _count_as_repeats(one: tuple[InstructionFile, Statement], other: tuple[InstructionFile, Statement]) -> bool:
    """Within a file, lines that are only alike are rows of a list. Files for different paths may well say the same."""
    (file, statement), (other_file, other_statement) = one, other
    if file is other_file:
        return statement.text == other_statement.text
    return file.applies_when == other_file.applies_when or not (file.applies_when and other_file.applies_when)


def _noticed_already(view: ReadTransaction, files: Sequence[InstructionFile]) -> Iterator[StaleLine]:
    lost = stored.lost_anchors(view)
    for file in files:
        for ending in endings(view, file):
            yield StaleLine.model_validate(dict(described(file, ending)))
        for line in file.lines:
            if line.memory and line.memory.id in lost:
                why = " ".join(each.why for each in lost[line.memory.id])
                yield _stale(file, line, why)


def _naming_what_has_gone(tracked: Tracked, files: Sequence[InstructionFile]) -> Iterator[StaleLine]:
    """Find the paths that went before tracking began. A bare name is too often an example to count here."""
    history = GitHistory(tracked.root)
    if not (head := history.commit_of(tracked.main) if tracked.main else ""):
        return
    present, deleted = Tree(history, head).paths, Paths(history.ever_deleted(head))
    for file in files:
        for line in file.lines:
            claim = line.entry.claim
            still_there = {each.named for each in path_anchors(claim, present)}
            gone = (
                each.path
                for each in path_anchors(claim, deleted)
                if each.sort is Sort.PATH and each.named not in still_there
            )
            # A file that git has stopped tracking may still be on the disk.
            if path := next((each for each in gone if not os.path.lexists(tracked.root / each)), None):
                commit = history.last_change(head, [path])
                why = screen(f"{path} was removed{f' in {commit.label}' if commit else ''}.")[0]
                yield _stale(file, line, why)


def _stale(file: InstructionFile, line: Line, why: str) -> StaleLine:
    says = parted(line.entry.claim.content, line.entry.claim.source).text
    return StaleLine(path=file.path, line=line.number, says=says, why=why, id=line.memory.id if line.memory else None)
