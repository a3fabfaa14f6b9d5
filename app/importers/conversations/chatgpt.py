"""This module reads ChatGPT's export. A conversation is a tree, and its kept line leads up from `current_node`."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from muniment.app.importers.conversations.messages import branch_name, kept_line, moment
from muniment.app.importers.json_values import Item, each_object, mapping, objects, sequence, string
from muniment.app.importers.sources import Source
from muniment.models.errors import BadInput
from muniment.models.files.imports import Speaker, Utterance
from muniment.models.omissions import Skipped

_DATED_MEMORY = re.compile(r"(?m)^\d+\. \[[\d-]+\]\. ")


def recognises(fields: Mapping[str, Any]) -> bool:
    return "mapping" in fields


def read(source: Source) -> Iterator[Utterance | Skipped]:
    return each_object(objects(source), _conversation)


def _conversation(item: Item) -> Iterator[Utterance]:
    fields = item.fields
    if not isinstance(fields.get("mapping"), dict):
        raise BadInput("It is not a conversation: it has no mapping of messages.", "Export it again.")
    nodes = {key: mapping(node) for key, node in fields["mapping"].items()}
    parents = {key: string(node.get("parent")) for key, node in nodes.items()}
    times = {key: mapping(node.get("message")).get("create_time") for key, node in nodes.items()}
    kept = kept_line(parents, times, string(fields.get("current_node")))
    abandoned = branch_name([fields.get("id"), fields.get("conversation_id")])
    for key, node in nodes.items():
        message = mapping(node.get("message"))
        speaker, text = _said(message)
        if text.strip():
            at = moment(message.get("create_time") or fields.get("create_time"))
            branch = "" if key in kept else abandoned
            yield Utterance(item.where, text, speaker, "ChatGPT", at, branch, string(fields.get("title")))


def _said(message: Mapping[str, Any]) -> tuple[Speaker, str]:
    role, content = mapping(message.get("author")).get("role"), mapping(message.get("content"))
    if content.get("content_type") == "user_editable_context":
        return Speaker.PERSON, _quoted_in(string(content.get("user_instructions")))
    if content.get("content_type") == "model_editable_context":
        return Speaker.MEMORY_TOOL, _DATED_MEMORY.sub("- ", string(content.get("model_set_context")))
    parts = (string(part) or string(mapping(part).get("text")) for part in sequence(content.get("parts")))
    if role == "assistant" and message.get("recipient") == "bio":
        return Speaker.MEMORY_TOOL, "\n".join(parts) or string(content.get("text"))
    typed = role == "user" and not mapping(message.get("metadata")).get("is_visually_hidden_from_conversation")
    return Speaker.PERSON, "\n".join(parts) if typed else ""


def _quoted_in(instructions: str) -> str:
    """ChatGPT wraps a person's custom instructions in words of its own, and fences the person's."""
    return instructions.split("```")[1] if instructions.count("```") == 2 else instructions
