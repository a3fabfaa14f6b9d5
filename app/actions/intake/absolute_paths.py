"""Conditions name files from a repository's root, but agents and shells often name them in full."""

import os
from pathlib import Path

from muniment.app.importers.repository import working_tree
from muniment.models.memories.claim import Draft


def with_rooted_paths(draft: Draft) -> Draft:
    """Rewrite each glob that begins with the folder of a repository on this device, since it could never match."""
    when = draft.applies_when
    paths = tuple(map(_rooted, when.paths))
    return draft if paths == when.paths else draft.but(applies_when=when.but(paths=paths))


def _rooted(written: str) -> str:
    negation, glob = ("!", written[1:]) if written.startswith("!") else ("", written)
    path = Path(os.path.expanduser(glob))  # noqa: PTH111  # It never raises.
    is_local = path.is_absolute() and not glob.startswith("//")  # Looking at a network share would connect to it.
    root = working_tree(path) if is_local and glob.isprintable() else None
    # A leading slash can also stand for the root, as in `/app/**` of a repository that is itself at `/app`.
    if root is None or os.path.lexists(root / root.relative_to(root.anchor)):
        return written
    return f"{negation}/{'/'.join(path.resolve().relative_to(root).parts) or '**'}"
