"""This module reads the JSON of other memory tools: the reference MCP memory server with its forks, and Mem0."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from muniment.app.governance.days import with_day_said
from muniment.app.importers.conversations.messages import moment
from muniment.app.importers.json_values import Item, each_object, mapping, objects, sequence, string
from muniment.app.importers.native import to_found
from muniment.app.importers.phrasing import about, classify, kind_named, related
from muniment.app.importers.sources import Source
from muniment.app.ledger.encoding import letters
from muniment.models.errors import BadInput
from muniment.models.fields import MAX_EVIDENCE
from muniment.models.files.imports import Found
from muniment.models.memories.graph import GRAPH_TAG, Connection, Observation, Statement
from muniment.models.omissions import Skipped
from muniment.models.vocabulary import Kind

_LONGEST_USER = 48
_WITHOUT_SUBJECT = re.compile(r"(?:Is|Was|Has|Does|Name is|(?:Like|Dislike|Love|Prefer|Work|Live|Use|Want|Need)s) ")


def is_graph(fields: Mapping[str, Any]) -> bool:
    return fields.get("type") == "_aim" or not {"observations", "entityType", "relationType"}.isdisjoint(fields)


def is_mem0(fields: Mapping[str, Any]) -> bool:
    return isinstance(fields.get("memory"), str) and "content" not in fields


def read_graph(source: Source) -> Iterator[Found | Skipped]:
    """Yield one record for each observation and each relation."""
    return each_object(objects(source), _from_graph)


def read_mem0(source: Source) -> Iterator[Found | Skipped]:
    """Where the export has several users, each gets a scope, so that nobody's packet holds another's facts."""
    users = {_user(item) for item in objects(source) if isinstance(item, Item)} - {""}
    scopes = {user: f"{source.options.scope}/{_scope_of(user)}" for user in users} if len(users) > 1 else {}
    return each_object(objects(source), lambda item: [_from_mem0(item, scopes.get(_user(item), ""))])


def _user(item: Item) -> str:
    user = item.fields.get("user_id")
    return str(user) if isinstance(user, str | int) else ""


def _scope_of(user: str) -> str:
    """An id that has to be respelled gets a hash too, so that two users never share a scope."""
    plain = re.sub(r"[^a-z0-9_.@-]+", "-", user.lower())[:_LONGEST_USER].strip(".-")
    return plain if plain == user else f"{plain or 'user'}-{letters(user.encode(errors='replace'))}"


def _from_graph(item: Item) -> Iterator[Found | Skipped]:
    """Names and texts are kept exactly, so that `muniment mcp --as memory-server` serves the same graph."""
    fields = item.fields
    name, kind = string(fields.get("name")), string(fields.get("entityType"))
    ends = [string(fields.get(key)) for key in ("from", "relationType", "to")]
    if all(ends):
        yield _graph_record(item, Connection(*ends), related(*map(str.strip, ends)))
    elif name.strip():
        given = fields.get("observations")
        observations = [given] if isinstance(given, str) else sequence(given)
        items = [Item(item.where, each if isinstance(each, dict) else {"text": each}) for each in observations]
        yield from each_object(items, lambda each: [_observation(each, name, kind)])
        if not observations:
            yield _graph_record(item, Observation(name, kind), f"{name.strip()} is a known {kind.strip() or 'entity'}.")
    elif fields.get("type") != "_aim":
        raise BadInput("It is neither an entity with a name nor a relation with both ends.", "Correct it.")


def _observation(item: Item, entity: str, entity_type: str) -> Found:
    texts = (string(item.fields.get(key)) for key in ("text", "content", "observation"))
    if not (text := next(filter(str.strip, texts), "")):
        raise BadInput("One of its observations has no text.", "Correct it.")
    kind, stakes = classify(text)
    earlier = about(entity.strip(), text.strip())
    return _graph_record(item, Observation(entity, entity_type, text), earlier, kind=kind, stakes=stakes)


def _graph_record(item: Item, statement: Statement, earlier_wording: str, **fields: str) -> Found:
    found = to_found(item.where, {"content": statement.sentence, "tags": [GRAPH_TAG], **fields})
    return replace(found, earlier_wording=earlier_wording)


def _from_mem0(item: Item, scope: str) -> Found:
    """Its id is only evidence, so that the many copies that Mem0 can hold of one text fold into one."""
    fields, metadata = item.fields, mapping(item.fields.get("metadata"))
    text = string(fields.get("memory")).strip()
    kind, stakes = classify(text, kind_named(metadata.get("kind")) or Kind.FACT)
    origin = {
        key: fields[key] for key in ("id", "user_id", "agent_id", "run_id", "role", "metadata") if fields.get(key)
    }
    user = _user(item) if scope or _WITHOUT_SUBJECT.match(text) else ""
    said_at = moment(fields.get("created_at"))
    record = {
        "content": text and with_day_said(about(user, about(string(metadata.get("subject")), text)), said_at),
        "scope": scope,
        "kind": kind,
        "stakes": stakes,
        "evidence": f"Mem0: {json.dumps(origin, ensure_ascii=False)}"[:MAX_EVIDENCE],
        "author": f"agent:{fields['agent_id']}" if fields.get("agent_id") else None,
        "recorded_at": fields.get("created_at"),
        "valid_to": fields.get("expiration_date"),
        "tags": fields.get("categories"),
    }
    return to_found(item.where, record)
