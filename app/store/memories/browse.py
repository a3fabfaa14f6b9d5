"""These queries serve lists, the inbox and search. They return ids, best first, and the caller loads a page."""

from collections.abc import Collection, Iterable
from typing import Any

from sqlalchemy import ClauseElement, ColumnElement, column, func, or_, table, text
from sqlalchemy.dialects import sqlite
from sqlmodel import col, select

from muniment.app.store.read_transaction import ReadTransaction
from muniment.app.store.tables import MemoryRow
from muniment.models.instants import Instant
from muniment.models.scopes import enclosing
from muniment.models.vocabulary import PromotionState, Standing

Condition = ColumnElement[bool]

_SEARCH = table("memory_search", column("rowid"), column("rank"))
_DIALECT = sqlite.dialect(paramstyle="named")


def rows(view: ReadTransaction, statement: ClauseElement) -> list[Any]:
    """Run a statement inside the view's own transaction."""
    view.refresh()
    compiled = statement.compile(dialect=_DIALECT, compile_kwargs={"render_postcompile": True})
    return view.db.execute(str(compiled), compiled.params).fetchall()


def ids_where(view: ReadTransaction, conditions: Iterable[Condition], limit: int | None = None) -> list[str]:
    """Newest first."""
    order = (col(MemoryRow.recorded_at).desc(), col(MemoryRow.number).desc())
    return [each for (each,) in rows(view, select(MemoryRow.id).where(*conditions).order_by(*order).limit(limit))]


def ids_matching(view: ReadTransaction, query: str, conditions: Iterable[Condition], limit: int) -> list[str]:
    """`query` is in FTS5's syntax, so whatever came from a person has been through `phrase`."""
    statement = (
        select(MemoryRow.id)
        .join(_SEARCH, _SEARCH.c.rowid == MemoryRow.number)
        .where(text("memory_search MATCH :query").bindparams(query=query), *conditions)
        .order_by(_SEARCH.c.rank, col(MemoryRow.id))
        .limit(limit)
    )
    return [each for (each,) in rows(view, statement)]


def phrase(terms: Iterable[str]) -> str:
    """These terms in a row, with nothing in them read as syntax."""
    return '"' + " ".join(terms).replace('"', '""') + '"'


def containing(characters: str) -> Condition:
    """It reads every row, so it is for what the index cannot find."""
    content = func.json_extract(MemoryRow.data, "$.claim.content")
    return func.instr(func.lower(content), func.lower(characters)) > 0


def id_in(ids: Collection[str]) -> Condition:
    return col(MemoryRow.id).in_(list(ids)) & col(MemoryRow.fingerprint).is_not(None)


def in_force(valid_at: Instant) -> Condition:
    return (col(MemoryRow.since) <= valid_at) & (col(MemoryRow.until) > valid_at) & col(MemoryRow.branch).is_(None)


def in_state(state: PromotionState) -> Condition:
    return col(MemoryRow.standing).in_([standing.value for standing in Standing if standing.state is state])


def related_scope(scope: str) -> Condition:
    """The scope, those that enclose it and those below it: everything but its siblings."""
    below = func.substr(MemoryRow.scope, 1, len(scope) + 1) == scope + "/"
    return or_(col(MemoryRow.scope).in_(enclosing(scope)), below) if scope else col(MemoryRow.scope).is_not(None)
