"""This is a LangGraph store. Each item is one memory, which names its namespace and key and quotes its value."""

import asyncio
import json
import logging
import operator
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple

from langgraph.store.base import (
    BaseStore,
    GetOp,
    Item,
    ListNamespacesOp,
    MatchCondition,
    Op,
    PutOp,
    Result,
    SearchItem,
    SearchOp,
    validate_op_namespace,
)

from muniment.app.actions.serving.collection import Collection, Entry, Layout, NotStored
from muniment.app.agents.python import Agent, collection_of
from muniment.app.packets.terms import terms
from muniment.models.errors import BadInput

_MEMORY = re.compile(r"Item `(\[[^\n]+\])`:\n```json\n(\{.*\})\n```", re.DOTALL)
_ORDERINGS = {"$gt": operator.gt, "$gte": operator.ge, "$lt": operator.lt, "$lte": operator.le}
_log = logging.getLogger("muniment")


class _Stored(NamedTuple):
    namespace: tuple[str, ...]
    key: str
    value: dict[str, Any]


class Store(BaseStore):
    """A graph reads reviewed items and its own pending changes. Whatever it puts or deletes is a proposal."""

    def __init__(self, agent: Agent) -> None:
        self._agent = agent

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        """Answer the reads from the store as it was before the batch, and then make the writes, as LangGraph does."""
        ops = list(ops)
        for op in ops:
            validate_op_namespace(op)
        results: list[Result] = [None if isinstance(op, PutOp) else self._read(op) for op in ops]
        for put in {(op.namespace, op.key): op for op in ops if isinstance(op, PutOp)}.values():
            self._put(put)
        return results

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        return await asyncio.to_thread(self.batch, ops)

    def _read(self, op: GetOp | SearchOp | ListNamespacesOp) -> Result:
        if isinstance(op, GetOp):
            with collection_of(self._agent, _ITEMS, "LangGraph store: get", naming=_name(op)) as collection:
                return _get(collection, op)
        if isinstance(op, SearchOp):
            with collection_of(self._agent, _ITEMS, "LangGraph store: search") as collection:
                return _search(collection, op)
        with collection_of(self._agent, _ITEMS, "LangGraph store: list_namespaces") as collection:
            return _namespaces(collection, op)

    def _put(self, op: PutOp) -> None:
        """A value that a reviewer rejected is dropped with a warning, since raising would end the graph's run."""
        try:
            with collection_of(
                self._agent, _ITEMS, "LangGraph store: put", writes=True, naming=_name(op)
            ) as collection:
                old = _versions(collection, op)
                if op.value is None:
                    collection.remove(old)
                else:
                    collection.write(f"{_name(op)}\n```json\n{_json(dict(op.value))}\n```", replacing=old)
        except NotStored as refusal:
            _log.warning("A value for the key %r was not stored. %s", op.key, refusal.cause)


def _name(op: GetOp | PutOp) -> str:
    return f"Item `{_json([*op.namespace, op.key])}`:"


def _json(value: object) -> str:
    """A backtick is escaped, so that no value can end the code span or fence around it."""
    try:
        return json.dumps(value, ensure_ascii=False).replace("`", r"\u0060")
    except (TypeError, ValueError) as error:
        raise BadInput(f"The value cannot be kept as JSON: {error}.", "Store only what JSON can hold.") from None


def _parsed(content: str) -> _Stored | None:
    if not (found := _MEMORY.fullmatch(content)):
        return None
    try:
        *namespace, key = map(str, json.loads(found[1]))
        return _Stored(tuple(namespace), key, json.loads(found[2]))
    except (ValueError, RecursionError):
        return None


_ITEMS = Layout("langgraph-item", _parsed)


def _versions(collection: Collection, op: GetOp | PutOp) -> list[Entry]:
    return [entry for entry in collection.entries() if entry.content.startswith(_name(op))]


def _current(entries: Iterable[Entry]) -> list[tuple[_Stored, Entry]]:
    """Return the last version of each item, by namespace and then by key, each in the order of its first writing."""
    found: dict[tuple[str, ...], dict[str, tuple[_Stored, Entry]]] = defaultdict(dict)
    for entry in entries:
        if stored := _parsed(entry.content):
            rival = found[stored.namespace].get(stored.key)
            if rival is None or rival[1].recency < entry.recency:
                found[stored.namespace][stored.key] = stored, entry
    return [item for items in found.values() for item in items.values()]


def _fields(stored: _Stored, entry: Entry) -> dict[str, Any]:
    created, updated = (datetime.fromtimestamp(at / 1000, UTC) for at in (entry.created_at, entry.updated_at))
    return {**stored._asdict(), "created_at": created, "updated_at": updated}


def _get(collection: Collection, op: GetOp) -> Item | None:
    found = _current(_versions(collection, op))
    collection.serve(entry for _, entry in found)
    return Item(**_fields(*found[0])) if found else None


def _search(collection: Collection, op: SearchOp) -> list[SearchItem]:
    """A query drops nothing. It scores each item by the share of the query's words that its value holds."""
    asked = set(terms(op.query or ""))
    scored = [
        (len(asked.intersection(terms(_words(stored.value)))) / len(asked) if asked else None, stored, entry)
        for stored, entry in _current(collection.entries())
        if stored.namespace[: len(op.namespace_prefix)] == tuple(op.namespace_prefix)
        and all(_matches(stored.value.get(name), wanted) for name, wanted in (op.filter or {}).items())
    ]
    page = sorted(scored, key=lambda each: -(each[0] or 0))[op.offset : op.offset + op.limit]
    collection.serve(entry for _, _, entry in page)
    return [SearchItem(**_fields(stored, entry), score=score) for score, stored, entry in page]


def _words(value: object) -> str:
    if isinstance(value, dict):
        return _words(list(value.values()))
    return " ".join(map(_words, value)) if isinstance(value, list) else str(value)


def _namespaces(collection: Collection, op: ListNamespacesOp) -> list[tuple[str, ...]]:
    """One item of each namespace that is named counts as served."""
    named = {
        stored.namespace[: op.max_depth]: entry
        for stored, entry in _current(collection.entries())
        if all(_meets(stored.namespace, condition) for condition in op.match_conditions or ())
    }
    page = sorted(named)[op.offset : op.offset + op.limit]
    collection.serve(named[namespace] for namespace in page)
    return page


def _meets(namespace: Sequence[str], condition: MatchCondition) -> bool:
    path = condition.path
    if len(namespace) < len(path):
        return False
    start = 0 if condition.match_type == "prefix" else len(namespace) - len(path)
    return all(wanted in ("*", label) for wanted, label in zip(path, namespace[start:], strict=False))


def _matches(value: Any, wanted: Any) -> bool:
    """Say whether a value meets a filter, which is a plain value, a set of `$` operators, or a nest of filters."""
    if isinstance(wanted, Mapping):
        if any(name.startswith("$") for name in wanted):
            return all(_compares(value, name, operand) for name, operand in wanted.items())
        return isinstance(value, dict) and all(_matches(value.get(name), part) for name, part in wanted.items())
    if isinstance(wanted, list | tuple):
        return isinstance(value, list) and len(value) == len(wanted) and all(map(_matches, value, wanted))
    return bool(value == wanted)


def _compares(value: Any, name: str, operand: Any) -> bool:
    if name in ("$eq", "$ne"):
        return bool(value == operand) == (name == "$eq")
    if name not in _ORDERINGS:
        raise ValueError(f"Unsupported operator: {name}")
    return value is not None and bool(_ORDERINGS[name](float(value), float(operand)))
