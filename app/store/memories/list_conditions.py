"""Conditions for `browse` that only the window's lists need."""

from collections.abc import Collection

from sqlmodel import col, select

from muniment.app.packets.corpus import Weight
from muniment.app.store.memories.browse import Condition
from muniment.app.store.tables import EntryRow, MemoryRow
from muniment.models.scopes import enclosing


def must_keep() -> Condition:
    return col(MemoryRow.number).in_(select(EntryRow.number).where(EntryRow.weight == Weight.MUST_KEEP.value))


def seen_from(scope: str) -> Condition:
    """What a request at the scope sees: itself, and those that enclose it."""
    return col(MemoryRow.scope).in_(enclosing(scope))


def among(ids: Collection[str]) -> Condition:
    return col(MemoryRow.id).in_(ids)
