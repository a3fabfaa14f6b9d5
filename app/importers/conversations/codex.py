"""This module reads Codex's rollouts. Events hold what the person typed; the model's items hold injected text too."""

from collections.abc import Iterator, Mapping
from typing import Any

from muniment.app.importers.conversations.messages import branch_name, lines_of, moment, text_in
from muniment.app.importers.json_values import Item, mapping, objects, string
from muniment.app.importers.sources import Source
from muniment.models.files.imports import Speaker, Utterance
from muniment.models.omissions import Remark, Skipped

_TYPES = ("session_meta", "turn_context", "response_item", "event_msg", "compacted")
_OLDEST_TYPES = ("message", "reasoning", "function_call", "function_call_output")
_INJECTED = ("<", "# AGENTS.md instructions")
_REQUEST = "## My request for Codex:"


def recognises(fields: Mapping[str, Any]) -> bool:
    return (fields.get("type") in _TYPES and "payload" in fields) or fields.get("record_type") == "state"


def read(source: Source) -> Iterator[Utterance | Skipped | Remark]:
    """Only a rollout with no such events, as the oldest are, is read from its items."""
    has_events, rolled_back = _survey(source)
    session: dict[str, Any] = {}
    for item in lines_of(source, (*_TYPES, *_OLDEST_TYPES)):
        if not isinstance(item, Item):
            yield item
            continue
        line = item.fields
        if line.get("type") == "session_meta":
            session = session or mapping(line.get("payload"))
        text = _from_event(line) if has_events else _from_item(line)
        if text and "subagent" not in mapping(session.get("source")):
            branch = branch_name([session.get("id")]) if item.where in rolled_back else ""
            typed = text.rpartition(_REQUEST)[2]  # An editor puts its open files above the request.
            yield Utterance(item.where, typed, Speaker.PERSON, "Codex", moment(line.get("timestamp")), branch)


def _from_event(line: Mapping[str, Any]) -> str:
    payload = mapping(line.get("payload")) if line.get("type") == "event_msg" else {}
    if payload.get("type") == "user_message":
        return string(payload.get("message"))
    item = mapping(payload.get("item"))
    typed = payload.get("type") == "item_completed" and item.get("type") == "UserMessage"
    return text_in(item.get("content")) if typed else ""


def _from_item(line: Mapping[str, Any]) -> str:
    item = mapping(line.get("payload")) if line.get("type") == "response_item" else line
    text = text_in(item.get("content"), ("input_text", "text")).strip() if item.get("role") == "user" else ""
    return "" if text.startswith(_INJECTED) else text


def _survey(source: Source) -> tuple[bool, set[str]]:
    """Say whether any event holds the person's words, and where the turns are that were rolled back."""
    turns: list[str] = []
    rolled_back: set[str] = set()
    for item in objects(source):
        if isinstance(item, Item):
            payload = mapping(item.fields.get("payload"))
            count = payload.get("num_turns")
            if _from_event(item.fields):
                turns.append(item.where)
            elif payload.get("type") == "thread_rolled_back" and isinstance(count, int) and count > 0:
                rolled_back.update(turns[-count:])
                del turns[-count:]
    return bool(turns or rolled_back), rolled_back
