"""This module reads Claude.ai's export: its conversations, and the memory that it keeps of them."""

from collections.abc import Iterator, Mapping
from typing import Any

from muniment.app.importers.conversations.messages import branch_name, kept_line, moment, text_in
from muniment.app.importers.json_values import Item, each_object, mapping, objects, sequence, string
from muniment.app.importers.sources import Source
from muniment.models.errors import BadInput
from muniment.models.files.imports import Speaker, Utterance
from muniment.models.omissions import Skipped

_CLIENT = "Claude.ai"


def recognises(fields: Mapping[str, Any]) -> bool:
    return not {"chat_messages", "conversations_memory", "project_memories", "memory_files"}.isdisjoint(fields)


def read(source: Source) -> Iterator[Utterance | Skipped]:
    return each_object(objects(source), _utterances)


def _utterances(item: Item) -> Iterator[Utterance]:
    fields = item.fields
    if not recognises(fields):
        raise BadInput("It is not a conversation: it has no chat_messages.", "Export it again.")
    for memory in (fields.get("conversations_memory"), *mapping(fields.get("project_memories")).values()):
        if string(memory):
            yield Utterance(item.where, string(memory), Speaker.MEMORY_TOOL, _CLIENT)
    files = fields.get("memory_files")
    for file in map(
        mapping, sequence(files) or [{"path": path, "content": text} for path, text in mapping(files).items()]
    ):
        if text := string(file.get("content")):
            at, path = moment(file.get("updated_at")), string(file.get("path"))
            yield Utterance(item.where, text, Speaker.MEMORY_TOOL, _CLIENT, at, about=path)
    messages = [mapping(each) for each in sequence(fields.get("chat_messages"))]
    kept = _kept(messages, string(fields.get("current_leaf_message_uuid")))
    for message in messages:
        branch = "" if kept is None or string(message.get("uuid")) in kept else branch_name([fields.get("uuid")])
        for speaker, text in _said(message):
            if text.strip():
                at = moment(message.get("created_at"))
                yield Utterance(item.where, text, speaker, _CLIENT, at, branch, string(fields.get("name")))


def _kept(messages: list[dict[str, Any]], leaf: str) -> set[str] | None:
    """Return the line that leads to the newest message, or None for older exports, which have no branches."""
    parents = {string(each.get("uuid")): string(each.get("parent_message_uuid")) for each in messages}
    times = {string(each.get("uuid")): each.get("created_at") for each in messages}
    return kept_line(parents, times, leaf) if any(parents.values()) else None


def _said(message: Mapping[str, Any]) -> Iterator[tuple[Speaker, str]]:
    if message.get("sender") == "human":
        yield Speaker.PERSON, text_in(message.get("content")) or string(message.get("text"))
        return
    for block in map(mapping, sequence(message.get("content"))):
        if block.get("type") == "tool_use" and block.get("name") == "memory_user_edits":
            given = mapping(block.get("input"))
            yield Speaker.MEMORY_TOOL, string(given.get("control") or given.get("replacement"))
