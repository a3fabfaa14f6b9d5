"""A project's name belongs to this device, outside the ledger. This module changes it, and can change it back."""

from muniment.app.actions.serving import projects
from muniment.app.store.memories import tracked
from muniment.app.store.write_transaction import WriteTransaction

_BEFORE = "names before "


def rename_here(change: WriteTransaction, decision: str, old: str, new: str) -> None:
    before = _names(change)
    projects.rename(change, old, new)
    tracked.rename_scope(change, old, new)
    changed = [dict(then.items() - now.items()) for then, now in zip(before, _names(change), strict=True)]
    change.settings.put(_BEFORE + decision, changed)


def undo_renaming(change: WriteTransaction, decision: str) -> None:
    """Give the folders back the names that they had before this decision, if it renamed any."""
    of_projects, of_tracked = change.settings.get(_BEFORE + decision, [dict[str, str](), {}])
    if of_projects:
        projects.name_folders(change, of_projects)
    for each in tracked.folders(change):
        if each.folder in of_tracked:
            tracked.put_folder(change, each.but(scope=of_tracked[each.folder]))
    change.settings.remove(_BEFORE + decision)


def _names(change: WriteTransaction) -> list[dict[str, str]]:
    """Return the scope of each folder: first of the projects, then of the tracked folders."""
    return [
        {each.folder: each.scope for each in them} for them in (projects.all_projects(change), tracked.folders(change))
    ]
