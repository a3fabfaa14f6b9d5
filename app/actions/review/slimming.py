"""These actions slim a project's files: one decision gives some lines conditions, and a patch takes those lines out."""

from collections.abc import Sequence
from pathlib import Path

from muniment.app.actions.review.reviewer import Reviewer
from muniment.app.actions.review.transaction import review_transaction
from muniment.app.actions.review.undo import undo
from muniment.app.actions.review.writing import revise
from muniment.app.actions.tracking import patching
from muniment.app.actions.tracking.patching import Patch
from muniment.app.keys.files import write_private
from muniment.app.ledger.encoding import digest, letters
from muniment.app.store.memories import tracked as stored
from muniment.app.store.memories.tracked import Slimming, Tracked
from muniment.models.errors import Refused
from muniment.models.files.tracking import Move


def slim(reviewer: Reviewer, moves: Sequence[Move], patches: Sequence[Patch]) -> None:
    """The patches are those that the reviewer was shown for these moves, all in one tracked folder."""
    patching.require_unchanged(patches)
    tracked, conditions = patches[0].tracked, {each: move.applies_when for move in moves for each in move.ids}
    with review_transaction(reviewer, "These lines are served when they apply, instead of at every start.") as review:
        change, moved = review.change, set(conditions)
        for memory in change.memories(conditions):
            if not memory.in_force(change.now):
                raise Refused(f"{memory.id} is no longer in force.", "Make a new patch.")
            if memory.wording.applies_when != conditions[memory.id]:
                moved.add(revise(review, memory, {"applies_when": conditions[memory.id]}, None))
        left = {patch.path: digest(patch.after) for patch in patches}
        done = Slimming(decision=review.batch if review.events else None, moved=frozenset(moved), left=left)
        notes = stored.file_notes(change, tracked)
        stored.put_file_notes(change, tracked, notes.but(moved_out=notes.moved_out | moved, slimming=done))
        for patch in patches:
            write_private(_copy_of(reviewer, patch.file), patch.before)
    patching.apply(reviewer.workspace, patches)


def undo_slimming(reviewer: Reviewer, tracked: Tracked) -> list[str]:
    """Put back the files and the memories of the latest slimming. Return the files' paths."""
    workspace = reviewer.workspace
    with workspace.reading() as view:
        done = stored.file_notes(view, tracked).slimming
    if done is None:
        raise Refused(f"No slimming of {tracked.folder} is left to undo.", "Use git to see an earlier version.")
    patches = []
    for path, left in done.left.items():
        now, copy = (tracked.root / path).read_bytes(), _copy_of(reviewer, tracked.root / path)
        if digest(now) != left and now != copy.read_bytes():
            raise Refused(f"{path} has been edited since it was slimmed.", f"Copy what you want back from {copy}.")
        patches.append(Patch(tracked, path, now, copy.read_bytes(), {}))
    if done.decision:
        undo(reviewer, done.decision)
    patching.apply(workspace, patches)
    with workspace.writing() as change:
        notes = stored.file_notes(change, tracked)
        stored.put_file_notes(change, tracked, notes.but(moved_out=notes.moved_out - done.moved, slimming=None))
    for patch in patches:
        _copy_of(reviewer, patch.file).unlink()
    return list(done.left)


def _copy_of(reviewer: Reviewer, file: Path) -> Path:
    folder = reviewer.workspace.home.file_backups
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder / f"{letters(bytes(file))}-before-slimming-{file.name}"
