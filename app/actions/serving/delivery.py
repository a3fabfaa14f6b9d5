"""These actions say when one memory last reached an agent, or why it never has, and which files its globs match."""

from collections.abc import Sequence
from pathlib import Path

from muniment.app.actions.serving.grants import grant_of, granted_agents
from muniment.app.actions.serving.projects import all_projects
from muniment.app.actions.workspace import Workspace
from muniment.app.governance.conditions.globs import matches
from muniment.app.importers.worktree import files_in
from muniment.app.packets.corpus import entry_of
from muniment.app.store.memories.finding import find_memories
from muniment.app.store.packets import activity
from muniment.app.store.packets.receipts import served
from muniment.app.store.read_transaction import ReadTransaction
from muniment.models.files.imports import IMPORTER
from muniment.models.memories.filter import MemoryFilter
from muniment.models.memories.memory import Memory
from muniment.models.packets.delivery import Delivery, Firings, Obstacle
from muniment.models.packets.grant import Grant
from muniment.models.record import Record
from muniment.models.scopes import encloses, is_personal, overlaps
from muniment.models.value import Value
from muniment.models.vocabulary import Guard


class Guarded(Value):
    record: Record
    firings: Firings


def delivery_of(view: ReadTransaction, memory: Memory) -> Delivery:
    latest = next(iter(served(view, memory_id=memory.id, limit=1)), None)
    guardable = memory.claim is not None and memory.claim.applies_when.guardable
    return Delivery(
        last_served=latest.issued_at if latest else None,
        recipient=latest.recipient if latest else "",
        obstacle=lasting_obstacle(view, memory) or (None if latest else _why_not_yet(view, memory)),
        firings=activity.firings(view, memory.id) if guardable else None,
    )


def guards(workspace: Workspace) -> list[Guarded]:
    """Return the memories in force that ask or block, each with how often it has."""
    with workspace.reading() as view:
        found = find_memories(view, MemoryFilter(ids=tuple(activity.guarded_ids(view)), in_force_at=view.now))
        guarded = (each for each in found if each.guard is not Guard.REMIND)
        return [Guarded(record=view.record(each), firings=activity.firings(view, each.id)) for each in guarded]


def files_matching(workspace: Workspace, scope: str, globs: Sequence[str]) -> list[str] | None:
    """Return None if no repository of that project is known on this device."""
    with workspace.reading() as view:
        return _files_matching(view, scope, globs)


def out_of_reach(view: ReadTransaction, record: Record) -> Obstacle | None:
    """Say what would keep a memory from every agent, even once it is in force."""
    grants = [Grant(agent="any"), *(grant_of(view, agent) for agent in granted_agents(view))]
    admitted = [each for each in grants if not each.revoked and each.boundary.admits(record.boundary)]
    if not admitted:
        return Obstacle.NO_GRANT
    if any(overlaps(scope, record.scope) for grant in admitted for scope in grant.scopes) or not record.scope:
        return None
    if is_personal(record.scope):
        return Obstacle.NO_GRANT
    return None if any(overlaps(each.scope, record.scope) for each in all_projects(view)) else Obstacle.NO_PROJECT


def lasting_obstacle(view: ReadTransaction, memory: Memory) -> Obstacle | None:
    entry = entry_of(memory)
    if entry is None or not (entry.announced or entry.since) <= view.now < entry.until:
        return Obstacle.NOT_IN_FORCE
    obstacle = out_of_reach(view, view.record(memory))
    return Obstacle.ON_A_BRANCH if entry.branch else obstacle if obstacle is Obstacle.NO_GRANT else None


def _why_not_yet(view: ReadTransaction, memory: Memory) -> Obstacle:
    claim = memory.wording
    when = claim.applies_when
    if obstacle := out_of_reach(view, view.record(memory)):
        return obstacle
    if when.paths and not (when.commands or when.topic) and _files_matching(view, claim.scope, when.paths) == []:
        return Obstacle.NO_SUCH_FILE
    if not activity.served_since(view, memory.promoted_at or memory.recorded_at, claim.scope):
        return Obstacle.NO_SESSION
    if claim.author == IMPORTER and activity.was_held_by_a_client(view, memory.id):
        return Obstacle.CLIENT_LOADS_IT
    return Obstacle.CONDITION_UNMET if when else Obstacle.COOLED if memory.cooled_at else Obstacle.OUTRANKED


def _files_matching(view: ReadTransaction, scope: str, globs: Sequence[str]) -> list[str] | None:
    folders = (Path(each.folder) for each in all_projects(view) if encloses(each.scope, scope) or not scope)
    listings = [files for folder in folders if (files := files_in(folder)) is not None]
    return [path for files in listings for path in files if matches(globs, path)] if listings else None
