"""These functions keep the audience of a personal memory in plain sight, and private unless a person says otherwise."""

from typing import Any

from PySide6.QtWidgets import QLineEdit

from muniment.models.scopes import PERSONAL, is_personal
from muniment.models.vocabulary import Boundary
from muniment.ui.page_context import PageContext
from muniment.ui.preferences import USE, Use
from muniment.ui.widgets.fields import Choice
from muniment.ui.words import tr


def audience(scope: str, boundary: Boundary, *, in_team: bool) -> str:
    """Say in a sentence or two who would get a memory with this project and boundary."""
    where = tr("in {scope}").format(scope=scope) if scope else tr("in every project")
    if is_personal(scope):
        readers = tr("No coding agent gets it: only a chat that you paste it into, or one that you grant this project.")
    elif Boundary.INTERNAL.admits(boundary):
        readers = tr("Every connected agent {where} gets it.")
    else:
        readers = tr("Only agents {where} that you have granted {boundary} memory get it.")
    team = tr("No teammate gets it.") if boundary is Boundary.PRIVATE else tr("Your teammates can read it.")
    return " ".join([readers.format(where=where, boundary=tr(boundary.label)), *([team] if in_team else [])])


def usual_project(context: PageContext) -> str:
    """Return the project that is chosen in the sidebar or, in a workspace for personal life, the personal one."""
    if context.scope is None and context.preferences.get(USE) is Use.PERSONAL:
        return PERSONAL
    return context.scope or ""


def follow_personal(scope: QLineEdit, boundary: Choice[Any]) -> None:
    """Make the boundary private on entering the personal project, and put it back on leaving, unless it was changed."""
    before: list[object] = []

    def follow() -> None:
        personal = is_personal(scope.text().strip().lower())
        if personal and not before:
            before.append(boundary.value)
            boundary.choose(Boundary.PRIVATE)
        elif before and not personal:
            earlier = before.pop()
            boundary.choose(earlier if boundary.value is Boundary.PRIVATE else boundary.value)

    scope.textChanged.connect(follow)
    follow()
