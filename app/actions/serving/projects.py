"""These actions say which scope a repository's agents work in. Worktrees and clones share one; namesakes do not."""

from collections.abc import Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path

from muniment.app.actions.serving.grants import Caller
from muniment.app.actions.workspace import Workspace
from muniment.app.governance.screening import screen
from muniment.app.importers.repository import Repository, repository_of, suggested_project, working_tree
from muniment.app.store.read_transaction import ReadTransaction
from muniment.app.store.write_transaction import WriteTransaction
from muniment.models.errors import BadInput, NotFound
from muniment.models.fields import MAX_NAME
from muniment.models.scopes import PERSONAL, parse_scope
from muniment.models.text import well_formed
from muniment.models.value import Value

_PROJECTS = "projects"


class Project(Value):
    scope: str
    folder: str
    marks: tuple[str, ...]


def caller_in(workspace: Workspace, agent: str, folder: Path, scope: str | None = None, run: str = "") -> Caller:
    """Describe an agent that works in this folder. A scope that was named takes the place of the project."""
    repository = repository_of(folder)
    project = _known(workspace, repository).scope if repository and scope is None else ""
    return Caller.parse(
        {
            "agent": agent,
            "scope": scope,
            "project": project,
            "subfolder": project and _subfolder(project, folder),
            "branch": repository and screen(repository.branch)[0][:MAX_NAME],
            "run": run,
        }
    )


def project_of(workspace: Workspace, folder: Path) -> str:
    """Return the folder's project. Outside a repository it is the empty scope."""
    repository = repository_of(folder)
    return _known(workspace, repository).scope if repository else ""


def foreseen_project(workspace: Workspace, folder: Path) -> str:
    """Return what `project_of` would, without recording a repository that is new."""
    if (repository := repository_of(folder)) is None:
        return ""
    known = projects(workspace)
    found = _match(known, repository)
    return found.scope if found else _unique_name(repository, {each.scope for each in known})


def projects(workspace: Workspace) -> list[Project]:
    with workspace.reading() as view:
        return sorted(all_projects(view), key=lambda project: project.scope)


def all_projects(view: ReadTransaction) -> list[Project]:
    stored: list[object] = view.settings.get(_PROJECTS, [])
    return [Project.model_validate(each) for each in stored]


def rename(change: WriteTransaction, old: str, new: str) -> None:
    """Point a project's repositories at another scope, which may be another project's."""
    known = all_projects(change)
    if not any(each.scope == old for each in known):
        raise NotFound(f"No project is named {old!r}.", "See `muniment project list`.")
    name_folders(change, {each.folder: new for each in known if each.scope == old})


def name_folders(change: WriteTransaction, scopes: Mapping[str, str]) -> None:
    _store(change, [each.but(scope=scopes.get(each.folder, each.scope)) for each in all_projects(change)])


def _subfolder(project: str, folder: Path) -> str:
    """Follow the folders down for as long as their names can be steps of a scope."""
    scope = project
    with suppress(BadInput):
        for name in folder.resolve().relative_to(working_tree(folder) or folder.resolve()).parts:
            scope = parse_scope(f"{scope}/{name}")
    return scope if scope != project else ""


def _known(workspace: Workspace, repository: Repository) -> Project:
    """A repository is named when it is first seen, and noted again only if it has moved or changed its origin."""
    with workspace.reading() as view:
        found = _match(all_projects(view), repository)
    if found and set(repository.marks) <= set(found.marks):
        return found
    with workspace.writing_promptly() as change:
        known = all_projects(change)
        found = _match(known, repository)
        moved = found is not None and repository.marks[0] in found.marks
        scope = found.scope if found else _unique_name(repository, {each.scope for each in known})
        folder = well_formed(str(repository.folder))
        project = Project(scope=scope, folder=folder, marks=repository.marks)
        _store(change, [*(each for each in known if each.folder != folder and not (moved and each is found)), project])
        return project


def _match(known: list[Project], repository: Repository) -> Project | None:
    return next((project for mark in repository.marks for project in known if mark in project.marks), None)


def _unique_name(repository: Repository, taken: set[str]) -> str:
    name, taken = suggested_project(repository.folder), {*taken, PERSONAL}
    return next(each for number in count(1) if (each := name if number == 1 else f"{name}-{number}") not in taken)


def _store(change: WriteTransaction, known: list[Project]) -> None:
    change.settings.put(_PROJECTS, [each.as_json() for each in known])
