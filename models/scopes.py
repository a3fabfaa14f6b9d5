"""These functions say how scopes nest. A scope is a slash path; the empty one is everywhere."""

from muniment.models.fields import Scope
from muniment.models.value import Value

PERSONAL = "personal"
"""This project is for a person's own life. No repository is given this name, and no agent reaches it unasked."""


class _Typed(Value):
    scope: Scope


def parse_scope(text: str) -> str:
    return _Typed.parse({"scope": text}).scope


def enclosing(scope: str) -> tuple[str, ...]:
    """Return the scopes that a request at `scope` sees, widest first."""
    parts = scope.split("/") if scope else []
    return tuple("/".join(parts[:depth]) for depth in range(len(parts) + 1))


def encloses(outer: str, inner: str) -> bool:
    return not outer or inner == outer or inner.startswith(outer + "/")


def overlaps(one: str, other: str) -> bool:
    """Say whether either encloses the other. Siblings do not."""
    return encloses(one, other) or encloses(other, one)


def is_personal(scope: str) -> bool:
    return encloses(PERSONAL, scope)


def renamed(scope: str, old: str, new: str) -> str:
    """Return what a scope at or below `old` becomes when that is renamed."""
    return new + scope.removeprefix(old)
