"""This module reads Gemini CLI's transcripts, which have a line for each message or, if older, one object for all."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from muniment.app.importers.conversations.messages import branch_name, moment
from muniment.app.importers.json_values import Item, mapping, objects, sequence, string
from muniment.app.importers.sources import Source
from muniment.models.files.imports import Speaker, Utterance
from muniment.models.omissions import Skipped

_ATTACHED_FILES = "--- Content from referenced files ---"


def recognises(fields: Mapping[str, Any]) -> bool:
    return {"sessionId", "projectHash"} <= fields.keys() or fields.get("type") == "gemini"


def read(source: Source) -> Iterator[Utterance | Skipped]:
    """A message is written again whenever it changes, and `$rewindTo` abandons one with all that followed it."""
    session: dict[str, Any] = {}
    kept: dict[str, list[Utterance]] = {}
    for item in objects(source):
        if not isinstance(item, Item):
            yield item
            continue
        line = item.fields
        session = session or (line if "sessionId" in line else {})
        if (rewound := string(line.get("$rewindTo"))) in kept:
            branch = branch_name([session.get("sessionId")])
            for key in list(kept)[list(kept).index(rewound) :]:
                yield from (replace(each, branch=branch) for each in kept.pop(key))
        held = sequence(line.get("messages") or mapping(line.get("$set")).get("messages"))
        for number, message in enumerate(map(mapping, held or [line])):
            if "type" in message:
                key = string(message.get("id")) or f"{item.where} {number}"
                kept[key] = list(_said(item.where, message, by_person=session.get("kind") != "subagent"))
    yield from (each for said in kept.values() for each in said)


def _said(where: str, message: Mapping[str, Any], *, by_person: bool) -> Iterator[Utterance]:
    at = moment(message.get("timestamp"))
    if message["type"] == "user" and by_person:
        content = message.get("displayContent") or message.get("content")
        parts = (string(part) or string(mapping(part).get("text")) for part in sequence(content) or [content])
        if typed := "\n".join(parts).partition(_ATTACHED_FILES)[0].strip():
            yield Utterance(where, typed, Speaker.PERSON, "Gemini CLI", at)
    for call in map(mapping, sequence(message.get("toolCalls"))):
        fact = string(mapping(call.get("args")).get("fact"))
        if call.get("name") == "save_memory" and fact and call.get("status") != "cancelled":
            yield Utterance(where, fact, Speaker.MEMORY_TOOL, "Gemini CLI", at)
