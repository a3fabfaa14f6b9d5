"""These actions find the lines of tracked files that a decision has ended, and what should stand in their place."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from muniment.app.actions.tracking.instruction_file import InstructionFile, instruction_files
from muniment.app.actions.tracking.lines import Line, latest_restatement
from muniment.app.actions.tracking.rewording import own_words
from muniment.app.actions.workspace import Workspace
from muniment.app.governance.lineage import merged_into
from muniment.app.governance.succession import newest_versions, reachable
from muniment.app.store.memories import tracked as stored
from muniment.app.store.memories.finding import find_ids
from muniment.app.store.read_transaction import ReadTransaction
from muniment.models.files.tracking import OutdatedLine
from muniment.models.memories.filter import MemoryFilter
from muniment.models.memories.memory import TURNED_DOWN, Memory
from muniment.models.vocabulary import Relation, Standing


class Ending(NamedTuple):
    line: Line
    memory: Memory
    why: str
    successors: Sequence[Memory]
    """These are in force, and the file may hold them."""


def outdated_lines(workspace: Workspace) -> list[OutdatedLine]:
    with workspace.reading() as view:
        return [
            described(file, ending)
            for tracked in stored.folders(view)
            for file in instruction_files(view, tracked)
            for ending in endings(view, file)
        ]


def any_line_has_ended(workspace: Workspace) -> bool:
    """Say whether `outdated_lines` may find anything, without reading a file."""
    with workspace.reading() as view:
        notes = [stored.file_notes(view, tracked) for tracked in stored.folders(view)]
        ids = {memory_id for each in notes for key, memory_id in each.lines.items() if key not in each.absent}
        holding = find_ids(view, MemoryFilter(ids=tuple(ids), in_force_at=view.now)) if ids else []
        return any(_fate(view, memory) for memory in view.memories(ids.difference(holding)))


def endings(view: ReadTransaction, file: InstructionFile) -> Iterator[Ending]:
    for line in file.lines:
        if line.memory is None or (fate := _fate(view, line.memory)) is None or line.number not in file.statements:
            continue
        why, successors = fate
        fitting = [each for each in successors if file.may_hold(each)]
        if len(fitting) < len(successors):
            why += " The memory in its place is not for this file's readers, so it will not be written here."
        said = file.statements[line.number].text
        if not any(own_words(each.wording.content, file.context_of(line)) == said for each in fitting):
            yield Ending(line, line.memory, why, fitting)


def described(file: InstructionFile, ending: Ending) -> OutdatedLine:
    return OutdatedLine(
        path=file.path,
        line=ending.line.number,
        id=ending.memory.id,
        why=ending.why,
        says=own_words(ending.line.entry.claim.content, file.context_of(ending.line)),
        folder=file.tracked.folder,
        replaced_by=ending.successors[0].id if ending.successors else None,
    )


def _fate(view: ReadTransaction, memory: Memory) -> tuple[str, list[Memory]] | None:
    """Say why the memory no longer holds, and what holds instead. None means that it holds or awaits a decision."""
    seen = {memory.id}
    while (survivor := _survivor_of(view, memory)) and survivor.id not in seen:
        seen.add(survivor.id)
        memory = latest_restatement(view, survivor)
    if memory.holds_at(view.now):
        return None
    if memory.erased:
        return "It was erased.", []
    if memory.standing in TURNED_DOWN:
        # To reject an edit is to keep what the file said before it.
        kept = view.memories(link.target for link in memory.outgoing(Relation.SUPERSEDES))
        return f"It was {memory.standing.label}.", [each for each in kept if each.in_force(view.now)]
    if memory.standing is Standing.SUPERSEDED:
        line = view.memories(sorted(reachable([memory.id], lambda each: view.get(each).successors)))
        holding = [each for each in line if each.in_force(view.now)]
        if any(each.claim and memory.claim and each.claim.content == memory.claim.content for each in holding):
            return None
        return f"It was replaced by {(holding or newest_versions(memory, view.memory))[0].id}.", holding
    if memory.standing is Standing.RETIRED:
        return "It was retired.", []
    return ("It has expired.", []) if memory.standing is Standing.CONFIRMED and view.now >= memory.until else None


def _survivor_of(view: ReadTransaction, memory: Memory) -> Memory | None:
    target = merged_into(memory) if memory.standing is Standing.MERGED else None
    return view.memory(target) if target else None
