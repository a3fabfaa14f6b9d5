"""These actions exchange events with the mirror. Its libraries are imported only when there is one."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from muniment.app.actions.workspace import Workspace
from muniment.app.keys.files import alone_in
from muniment.app.mirror.storage import Storage, connect, locate
from muniment.app.store import mirrored
from muniment.models.errors import MunimentError, Refused
from muniment.models.mirror import Synced
from muniment.models.progress import Progress, silent

RECHECKED_WHEN_ASKED = 16
RECHECKED_IN_BACKGROUND = 2

_LOCK_TIMEOUT = 120


def mirror_url(workspace: Workspace) -> str | None:
    with workspace.reading() as view:
        return view.settings.get(mirrored.URL, None)


def has_mirror(workspace: Workspace) -> bool:
    return mirror_url(workspace) is not None


def move_mirror(workspace: Workspace, url: str) -> str:
    """Reach the same mirror, or a copy of it, at another address. What was seen there is still remembered."""
    _require_url(workspace)
    return use_mirror(workspace, locate(url))


def use_mirror(workspace: Workspace, url: str) -> str:
    """Store an address from `locate`, once it is seen to answer."""
    with reaching(workspace, url) as storage:
        storage.create()
        storage.index(workspace.id)
    with workspace.writing() as change:
        change.settings.put(mirrored.URL, url)
    return url


def sync(
    workspace: Workspace,
    *,
    recheck: int | None = RECHECKED_WHEN_ASKED,
    repair: bool = False,
    progress: Progress = silent,
) -> Synced:
    """Receive what is new, then send what the mirror lacks. Nothing is sent to a damaged mirror.

    `recheck` is how many old segments to check again; None reads them all. `repair` fills the mirror anew from here.
    """
    from muniment.app.actions.team.mirroring.exchange import exchange

    url = _require_url(workspace)
    with reaching(workspace, url, afresh=recheck is None) as storage:
        try:
            return exchange(workspace, storage, recheck, repair, progress)
        except MunimentError as failure:
            with suppress(MunimentError), workspace.writing(despite_newer=True) as change:
                change.settings.put(mirrored.FAILURE, str(failure))
            raise


@contextmanager
def reaching(workspace: Workspace, url: str, *, afresh: bool = False) -> Iterator[Storage]:
    """Connect to the mirror. A workspace's processes take turns, since they share a writer's name and a git clone."""
    cache = workspace.home.path / "mirror-cache"
    with alone_in(cache, _LOCK_TIMEOUT):
        if afresh:
            shutil.rmtree(cache / "clone.git", ignore_errors=True)
        yield connect(url, cache / "clone.git")


def _require_url(workspace: Workspace) -> str:
    if url := mirror_url(workspace):
        return url
    raise Refused("This workspace has no mirror.", "Start one with `muniment team create URL`.")
