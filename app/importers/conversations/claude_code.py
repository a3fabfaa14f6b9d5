"""This module reads Claude Code's transcripts, in which a `user` line is often a tool's result or the client's text."""

import re
from collections.abc import Iterator, Mapping
from pathlib import PureWindowsPath
from typing import Any

from muniment.app.importers.conversations.messages import branch_name, lines_of, moment, text_in
from muniment.app.importers.json_values import Item, mapping, objects, sequence, string
from muniment.app.importers.notes import is_auto_memory
from muniment.app.importers.phrasing import about
from muniment.app.importers.sources import Source, is_instruction_file
from muniment.models.files.imports import Speaker, Utterance
from muniment.models.omissions import Remark, Skipped

_TYPES = (
    "user",
    "assistant",
    "system",
    "summary",
    "attachment",
    "progress",
    "queue-operation",
    "file-history-snapshot",
)
_NOT_TYPED = ("isMeta", "isCompactSummary", "isVisibleInTranscriptOnly")
_CLIENTS_OWN = ("[Request interrupted", "Caveat: The messages below", "This session is being continued from")
_MEMORY_SHORTCUT = re.compile(r"(?s)<user-memory-input>(.*?)</user-memory-input>")
_COMMAND_ARGUMENTS = re.compile(r"(?s)<command-args>(.*?)</command-args>")
_REFUSAL = re.compile(r"(?s)The user doesn['’]t want to proceed with this tool use\..{0,300}?the user said:(.*)")


def recognises(fields: Mapping[str, Any]) -> bool:
    message = fields.get("type") in ("user", "assistant") and isinstance(fields.get("message"), dict)
    return message or ("type" in fields and not {"sessionId", "leafUuid", "parentUuid"}.isdisjoint(fields))


def read(source: Source) -> Iterator[Utterance | Skipped | Remark]:
    abandoned = _abandoned(source)
    seen: set[str] = set()
    for item in lines_of(source, _TYPES):
        if not isinstance(item, Item):
            yield item
            continue
        line, uuid = item.fields, string(item.fields.get("uuid"))
        said = [(Speaker.PERSON, _typed(line)), *((Speaker.MEMORY_TOOL, text) for text in _memory_writes(line))]
        if uuid in seen or not any(text for _, text in said):
            continue
        if uuid:
            seen.add(uuid)
        branch = branch_name([line.get("sessionId")]) if uuid in abandoned else ""
        for speaker, text in said:
            if text:
                yield Utterance(item.where, text, speaker, "Claude Code", moment(line.get("timestamp")), branch)


def _typed(line: Mapping[str, Any]) -> str:
    """A subagent's prompt is another agent's words, unless the line itself says that a human typed it."""
    queued = mapping(line.get("attachment")) if line.get("type") == "attachment" else {}
    named = mapping(line.get("origin") or queued.get("origin")).get("kind")
    origin = named or ("agent" if line.get("isSidechain") else "human")
    if origin != "human" or any(line.get(mark) or queued.get(mark) for mark in _NOT_TYPED):
        return ""
    if queued.get("type") == "queued_command" and queued.get("commandMode", "prompt") == "prompt":
        return _own_words(text_in(queued.get("prompt")))
    content = mapping(line.get("message")).get("content") if line.get("type") == "user" else None
    return _reason_for_refusing(content) or ("" if line.get("toolUseResult") else _own_words(text_in(content)))


def _reason_for_refusing(content: object) -> str:
    """What a person types while turning down a tool call comes back inside that call's result."""
    failed = (each for each in map(mapping, sequence(content)) if each.get("is_error") is True)
    refusals = (_REFUSAL.match(text_in(each.get("content"))) for each in failed)
    return next((each[1].strip() for each in refusals if each), "")


def _own_words(text: str) -> str:
    text = text.strip()
    if text.startswith("<command-") and (arguments := _COMMAND_ARGUMENTS.search(text)):
        return arguments[1].strip()
    if shortcut := _MEMORY_SHORTCUT.match(text):
        return f"Remember: {shortcut[1].strip()}"
    return "" if text.startswith(_CLIENTS_OWN) else text


def _memory_writes(line: Mapping[str, Any]) -> Iterator[str]:
    content = mapping(line.get("message")).get("content") if line.get("type") == "assistant" else None
    for block in map(mapping, sequence(content)):
        tool, given = string(block.get("name")), mapping(block.get("input"))
        path = PureWindowsPath(string(given.get("file_path")))
        if tool in ("Write", "Edit", "MultiEdit") and (is_auto_memory(path) or is_instruction_file(path)):
            yield string(given.get("content"))
            for edit in map(mapping, [given, *sequence(given.get("edits"))]):
                old = set(string(edit.get("old_string")).split("\n"))
                yield "\n".join(each for each in string(edit.get("new_string")).split("\n") if each not in old)
        elif tool.endswith(("__create_entities", "__add_observations")):
            for entity in map(mapping, sequence(given.get("entities") or given.get("observations"))):
                name = string(entity.get("name") or entity.get("entityName"))
                yield from (
                    about(name, string(each)) for each in sequence(entity.get("observations") or entity.get("contents"))
                )


def _is_prompt(line: Mapping[str, Any]) -> bool:
    """Words typed in the middle of a turn start no branch, so they abandon none."""
    content = mapping(line.get("message")).get("content")
    return line.get("type") == "user" and bool(_typed(line)) and not _reason_for_refusing(content)


def _abandoned(source: Source) -> set[str]:
    """Rewinding gives a prompt a later sibling. The earlier one, and all that followed from it, was abandoned."""
    parents: dict[str, str] = {}
    prompts: dict[str, str] = {}
    abandoned: set[str] = set()
    for line in (item.fields for item in objects(source) if isinstance(item, Item)):
        uuid = string(line.get("uuid"))
        parent = string(line.get("parentUuid") or line.get("logicalParentUuid"))
        if uuid and uuid not in parents:
            parents[uuid] = parent
            if parent and _is_prompt(line):
                if parent in prompts:
                    abandoned.add(prompts[parent])
                prompts[parent] = uuid
    for uuid, parent in parents.items():  # A line always comes after its parent.
        if parent in abandoned:
            abandoned.add(uuid)
    return abandoned
