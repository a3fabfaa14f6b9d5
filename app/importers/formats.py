"""This module recognises a file's format, and hands it to that format's reader."""

import re
from collections.abc import Callable, Iterator, Mapping
from itertools import islice
from typing import Any, TypeAlias

from muniment.app.importers import (
    basic_memory,
    decision_records,
    exported_markdown,
    front_matter,
    memory_tools,
    native,
    notes,
    tables,
)
from muniment.app.importers.conversations import chatgpt, claude_ai, claude_code, codex, gemini, pasted, unread
from muniment.app.importers.json_values import Item, objects
from muniment.app.importers.sources import JSON_SUFFIXES, MARKDOWN_SUFFIXES, TABLE_SUFFIXES, Source, is_instruction_file
from muniment.models.files.imports import Format, Found, Utterance
from muniment.models.omissions import Remark, Skipped

Finding: TypeAlias = Found | Utterance | Skipped | Remark

DOCUMENTS = frozenset({Format.MARKDOWN, Format.ADR, Format.BASIC_MEMORY})
"""People edit these in place, so importing one again is a revision of what it said before."""
CONVERSATIONS = frozenset(
    {Format.CLAUDE_CODE, Format.CODEX, Format.CHATGPT, Format.CLAUDE_AI, Format.GEMINI, Format.CHAT}
)

_READERS: dict[Format, Callable[[Source], Iterator[Finding]]] = {
    Format.NATIVE: native.read,
    Format.CSV: tables.read,
    Format.MARKDOWN: notes.read,
    Format.ADR: decision_records.read,
    Format.BASIC_MEMORY: basic_memory.read,
    Format.EXPORTED_MARKDOWN: exported_markdown.read,
    Format.MCP_MEMORY: memory_tools.read_graph,
    Format.MEM0: memory_tools.read_mem0,
    Format.CLAUDE_CODE: claude_code.read,
    Format.CODEX: codex.read,
    Format.CHATGPT: chatgpt.read,
    Format.CLAUDE_AI: claude_ai.read,
    Format.GEMINI: gemini.read,
    Format.CHAT: pasted.read_chat,
    Format.LIST: pasted.read_list,
}
_JSON: dict[Format, Callable[[Mapping[str, Any]], bool]] = {
    Format.CHATGPT: chatgpt.recognises,
    Format.CLAUDE_AI: claude_ai.recognises,
    Format.CODEX: codex.recognises,
    Format.GEMINI: gemini.recognises,
    Format.CLAUDE_CODE: claude_code.recognises,
    Format.MCP_MEMORY: memory_tools.is_graph,
    Format.MEM0: memory_tools.is_mem0,
    Format.NATIVE: native.recognises,
}
_OBJECTS_TRIED = 50


def read(source: Source, kind: Format) -> Iterator[Finding]:
    return _READERS[kind](source)


def recognise(source: Source) -> Format | None:
    """The file's name says which family it is in, if it can, and its content says which member.

    A transcript that has no reader is refused here.
    """
    if source.suffix in MARKDOWN_SUFFIXES or is_instruction_file(source.path):
        return _markdown(source)
    if is_json(source):
        return _json(source)
    header = tables.find_header(source)
    if header and (source.suffix in TABLE_SUFFIXES or len(header.names) > 1):
        return Format.CSV
    if source.suffix not in (".txt", ""):
        return None
    kind = _markdown(source)
    return Format.LIST if kind is Format.MARKDOWN and pasted.is_list(source.head) else kind


def is_json(source: Source) -> bool:
    return source.suffix in JSON_SUFFIXES or bool(re.match(r'\s*(?:\[\s*)?\{\s*"', source.head))


def _json(source: Source) -> Format | None:
    lines = [each.fields for each in islice(objects(source), _OBJECTS_TRIED) if isinstance(each, Item)]
    kind = next((kind for line in lines for kind, test in _JSON.items() if test(line)), None)
    if kind in (None, Format.NATIVE):
        unread.refuse_json(lines)
    return kind


def _markdown(source: Source) -> Format:
    matter, body = front_matter.part(source.head)
    if exported_markdown.is_export(source.head):
        return Format.EXPORTED_MARKDOWN
    if is_instruction_file(source.path):
        return Format.MARKDOWN
    unread.refuse_markdown(source.head)
    if pasted.is_chat(body.lstrip()):
        return Format.CHAT
    if decision_records.recognises(source.path, matter, body):
        return Format.ADR
    return Format.BASIC_MEMORY if basic_memory.recognises(matter, body) else Format.MARKDOWN
