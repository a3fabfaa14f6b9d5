"""This module compares two commits of the main branch, to find memories whose anchors have gone, moved or changed."""

import posixpath
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from muniment.app.actions.intake.propose import submit
from muniment.app.actions.tracking.anchors import PATH, Anchor, Sort, Tree, anchors_of, folder_of
from muniment.app.actions.workspace import Workspace
from muniment.app.governance.gate import Proposer
from muniment.app.governance.screening import screen
from muniment.app.importers.git_history import GitHistory
from muniment.app.importers.scripts import RUNNERS
from muniment.app.store.memories import tracked as stored
from muniment.app.store.memories.finding import find_memories
from muniment.app.store.memories.tracked import AnchorNotes, LostAnchor, Tracked
from muniment.app.store.write_transaction import WriteTransaction
from muniment.models.memories.claim import Claim, Draft, Wording
from muniment.models.memories.filter import MemoryFilter
from muniment.models.memories.memory import UNDECIDED, Memory
from muniment.models.text import well_formed
from muniment.models.vocabulary import Relation

_CORRECTOR = Proposer("system:tracking", own_files=True)
_OF_ONE_VERSION = {"object_id", "version", "packet_id", "valid_from", "claimed"}


class _Loss(NamedTuple):
    anchor: Anchor
    why: str
    renamed: str
    """This is what the memory should say instead of `anchor.named`, if that is known."""


def note_moves(workspace: Workspace, tracked: Tracked, notes: AnchorNotes, head: str) -> None:
    """Check the memories in force against the commits since the last look, and propose a correction for each rename."""
    history = GitHistory(tracked.root)
    lost: list[LostAnchor] = []
    losses: list[tuple[Memory, list[_Loss]]] = []
    if notes.commit and history.commit_of(notes.commit):
        comparison = _Comparison(history, notes.commit, head)
        with workspace.reading() as view:
            wanted = MemoryFilter(related_to=tracked.scope, in_force_at=view.now, readable=True)
            memories, earlier = find_memories(view, wanted), view.memories({each.memory for each in notes.lost})
        losses = [(memory, found) for memory in memories if (found := comparison.losses(memory.wording))]
        lost = list(comparison.still_lost(notes.lost, earlier))
    with workspace.writing() as change:
        if stored.anchor_notes(change, tracked) != notes:  # Another process has looked meanwhile.
            return
        for memory, found in losses:
            correction = _propose_correction(change, change.get(memory.id), found)
            lost += [
                LostAnchor(
                    memory=memory.id,
                    mark=loss.anchor.mark,
                    path=well_formed(loss.anchor.path),
                    commit=head,
                    why=loss.why,
                    since=change.now,
                    correction=correction,
                )
                for loss in found
            ]
        stored.put_anchor_notes(change, tracked, AnchorNotes(commit=head, lost=tuple(lost)))


class _Comparison:
    def __init__(self, history: GitHistory, old: str, new: str) -> None:
        self._history, self._commits = history, (old, new)
        self._old, self._new = Tree(history, old), Tree(history, new)
        self._changed = history.changed(old, new)
        self._last_change = cache(lambda path: history.last_change(f"{old}..{new}", [path]))

    def losses(self, claim: Claim) -> list[_Loss]:
        """A quotation from a file that has itself gone or moved is not reported besides."""
        had = list(anchors_of(claim, self._old, self._changed & self._new.files))
        has = {each.mark for each in anchors_of(claim, self._new, self._changed)} if had else set()
        gone = {each.named: each for each in reversed(had) if each.mark not in has}
        return [self._loss(claim, anchor) for anchor in reversed(gone.values())]

    def still_lost(self, lost: Sequence[LostAnchor], memories: Iterable[Memory]) -> Iterator[LostAnchor]:
        """Leave out the anchors that have come back, as they do after a revert."""
        claims = {each.id: each.claim for each in memories if each.claim}
        for each in lost:
            if (claim := claims.get(each.memory)) is not None:
                present = (anchor.mark for anchor in anchors_of(claim, self._new, {each.path} & self._changed))
                if each.mark not in present:
                    yield each

    def _loss(self, claim: Claim, anchor: Anchor) -> _Loss:
        renamed = ""
        if anchor.sort is Sort.QUOTATION:
            what = f"A line that it quotes from {anchor.path} was changed"
        elif anchor.sort is Sort.SCRIPT:
            renamed = self._renamed_script(anchor)
            what = f"The script {anchor.named} in {anchor.path} was {f'renamed to {renamed}' if renamed else 'removed'}"
        else:
            moved = self._moved(anchor.path)
            renamed = moved and _as_written(moved, anchor, folder_of(claim))
            what = f"{anchor.path} was {f'moved to {moved}' if moved else 'removed'}"
        commit = self._last_change(anchor.path)
        where = commit.label if commit else f"commit {self._commits[1][:8]}"
        return _Loss(anchor, screen(well_formed(f"{what} in {where}."))[0], renamed)

    @cached_property
    def _renames(self) -> dict[str, str]:
        return self._history.renames(*self._commits)

    def _moved(self, path: str) -> str:
        """A folder has moved if most of its files went to the same places in one other folder."""
        if path in self._old.files:
            return self._renames.get(path, "")
        below = [each.removeprefix(path) for each in self._old.files if each.startswith(f"{path}/")]
        moved = ((self._renames.get(path + rest, ""), rest) for rest in below)
        targets = Counter(new.removesuffix(rest) for new, rest in moved if new.endswith(rest))
        return next((folder for folder, files in targets.items() if 2 * files > len(below)), "")

    def _renamed_script(self, anchor: Anchor) -> str:
        runner = next(each for each in RUNNERS if posixpath.basename(anchor.path) in each.files)
        before, after = self._old.scripts(runner), self._new.scripts(runner)
        same = (name for name, script in after.items() if name not in before and script == before[anchor.named])
        return next(same, "") if before[anchor.named][1] else ""


def _as_written(path: str, old: Anchor, folder: str) -> str:
    """Write the new path as the memory wrote the old: as a bare name, from its file's folder, or from the root."""
    if old.named == old.path:
        return path
    if old.sort is Sort.NAME and "/" not in old.named:
        return posixpath.basename(path)
    return posixpath.relpath(path, folder) if old.sort is Sort.PATH else path


def _propose_correction(change: WriteTransaction, memory: Memory, losses: Sequence[_Loss]) -> str | None:
    """Return the proposal that puts the renames right. One that waits already, such as an edit of its line, will do."""
    if not memory.claim or not any(loss.renamed for loss in losses):
        return None
    rivals = change.memories(link.source for link in memory.incoming(Relation.SUPERSEDES))
    waiting = [each for each in rivals if each.claim and each.standing in UNDECIDED]
    claim, content = memory.claim, _corrected(memory.claim.content, losses)
    if same := next((each for each in waiting if each.wording.content == content != claim.content), None):
        return same.id
    fields = {name: getattr(claim, name) for name in Wording.model_fields.keys() - _OF_ONE_VERSION}
    fields |= {name: _corrected(fields[name], losses) for name in ("content", "short_form", "source")}
    paths, commands = (
        tuple(_corrected(each, losses) for each in part)
        for part in (claim.applies_when.paths, claim.applies_when.commands)
    )
    fields["applies_when"] = claim.applies_when.but(paths=paths, commands=commands)
    fields["evidence"] = claim.evidence or " ".join(loss.why for loss in losses)
    return submit(change, Draft.model_construct(**fields).linked(Relation.SUPERSEDES, memory.id), _CORRECTOR).id


def _corrected(text: str, losses: Sequence[_Loss]) -> str:
    renamed = {(loss.anchor.sort is Sort.SCRIPT, loss.anchor.named): loss.renamed for loss in losses if loss.renamed}
    for is_script, pattern in ((False, PATH), *((True, runner.invocation) for runner in RUNNERS)):
        for found in reversed(list(pattern.finditer(text))):
            text = text[: found.start(1)] + renamed.get((is_script, found[1]), found[1]) + text[found.end(1) :]
    return text
