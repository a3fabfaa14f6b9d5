"""This module reads what a person copies out of any chat: the assistant's list of facts, or the conversation.

A list is read by its layout alone, so its language does not matter.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

import orjson

from muniment.app.importers.blocks import unwrapped
from muniment.app.importers.json_values import mapping, string
from muniment.app.importers.phrasing import classify, kind_named
from muniment.app.importers.sources import Source
from muniment.models.errors import BadInput
from muniment.models.files.imports import Found, Speaker, Utterance
from muniment.models.memories.claim import Draft
from muniment.models.omissions import Remark, Skipped
from muniment.models.vocabulary import Kind

REQUEST = (
    "List everything that you know or remember about me: facts, preferences, decisions and plans. "
    "Write one short sentence on each line, in the first person, in the language that we usually use. "
    "Each must make sense alone. Give dates in full, with the year. Do not guess, and add nothing else."
)
"""A person pastes this into a chat, which then does the reading that our patterns cannot."""

_MARK = re.compile(r"(\s*)(?:[-*+–—]\s+|[•◦▪‣·・●○]\s*|\(?\d{1,3}[.)]\s+|\d{1,3}[、．）]\s*)")
_HEADING = re.compile(r"#{1,6}\s+(.+)|\*\*([^*]+)\*\*[:：]?|([^.!?。]{1,40})[:：]")
# "3. März" and "Dr. Lee" end no sentence.
_SENTENCE_END = re.compile(r"(?:(?<=[^\W\d]{3}[.!?])|(?<=\d{4}\.))\s+(?=[^\Wa-z])|(?<=[。！？])")
_NOTHING = re.compile(r"[\W_]*|(?:```|~~~)\w*")
_FENCED = re.compile(r"(?ms)^ *```[^\n]*\n(.*?)^ *```")
_SAID = r"(?: said| hat gesagt| hast gesagt| a dit| avez dit| dijo| dijiste)?"
_PERSON = r"you|user|human|me|du|ich|vous|tú"
_ASSISTANT = (
    r"assistant|chatgpt|claude|gemini|cursor|codex|(?:github )?copilot|ai|bot|model|grok|deepseek|le chat|perplexity"
)
_TURN = re.compile(
    rf"(?im)^(?:[#*_ ]*(?:({_PERSON})|{_ASSISTANT}){_SAID}[*_ ]*:[*_]*|[#*_]+ *(?:({_PERSON})|{_ASSISTANT})[*_ ]*$)"
)
_ABOUT_THE_READER = re.compile(r"(?i)about you\b|über (?:dich|sie)\b|(?:sur|de) (?:toi|vous)\b|(?:sobre|de) ti\b")
_TEXT_KEYS = ("content", "text", "memory", "fact", "statement")
_GREETING_LINES = 3
_FIRST_TURN_WITHIN = 200


def is_chat(text: str) -> bool:
    """Say whether the text opens with a speaker's name, and has turns of both the person and the assistant."""
    turns = list(_TURN.finditer(text))
    both = len({turn.lastindex is None for turn in turns}) > 1
    return both and turns[0].start() < _FIRST_TURN_WITHIN and "```" not in text[: turns[0].start()]


def is_list(text: str) -> bool:
    """Say whether plain text is a chat's list: it speaks of the reader, or has a whole sentence on each line."""
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    sentences = all(line.endswith((".", "!", "。")) and not (_MARK.match(line) or line[0].islower()) for line in lines)
    return len(lines) > 1 and (sentences or bool(_ABOUT_THE_READER.search(lines[0])))


def read_chat(source: Source) -> Iterator[Utterance]:
    """Only the person's own turns are read."""
    text = source.document()
    turns = list(_TURN.finditer(text))
    line, at = 1, 0
    for turn, end in zip(turns, [*(each.start() for each in turns[1:]), len(text)], strict=False):
        line, at = line + text.count("\n", at, turn.start()), turn.start()
        if turn.lastindex:
            yield Utterance(f"{source.label}:{line}", text[turn.end() : end], Speaker.PERSON, "a chat")


def read_list(source: Source) -> Iterator[Found | Skipped | Remark]:
    text = source.document()
    entries = _in_json(text)
    for line, said, kind in entries or _in_lines(text):
        where = f"{source.label}:{line}"
        if kind is None:
            yield Remark(where=where, why=f"It is not an entry of the list: “{said[:80]}”")
            continue
        kind, stakes = classify(said, kind)
        try:
            yield Found(where, Draft.parse({"content": said, "kind": kind, "stakes": stakes, "source": where}))
        except BadInput as error:
            yield Skipped(where=where, why=error.cause)


_Entry = tuple[int, str, Kind | None]
"""An entry has a line, a text and a kind. It has no kind if it is only the chat's greeting or closing words."""


def _in_json(text: str) -> list[_Entry]:
    fenced = _FENCED.search(text)
    inner = fenced[1] if fenced else text
    opening = re.search(r"(?m)^[ \t]*[\[{]", inner)
    try:
        value = orjson.loads(inner[opening.start() : max(map(inner.rfind, "]}")) + 1] if opening else "")
        return [(number, *each) for number, each in enumerate(_leaves(value), 1)]
    except (orjson.JSONDecodeError, RecursionError):
        return []


def _leaves(value: object, label: str = "") -> Iterator[tuple[str, Kind]]:
    """Chats shape their JSON freely. A text is an entry, and a bare value takes its key, as in "city: Bonn"."""
    fields = mapping(value)
    if said := next(filter(None, (string(fields.get(key)) for key in _TEXT_KEYS)), ""):
        yield said, kind_named(fields.get("kind")) or Kind.FACT
    elif isinstance(value, dict):
        chosen = {"claims": value["claims"]} if "packet_id" in value and "claims" in value else value
        for key, inner in chosen.items():
            yield from _leaves(inner, key)
    elif isinstance(value, list):
        for each in value:
            yield from _leaves(each, "" if str(each).split()[2:] else label)
    elif value not in (None, ""):
        yield f"{label.replace('_', ' ')}: {value}" if label else str(value), Kind.FACT


def _in_lines(text: str) -> Iterator[_Entry]:
    """Each marked line is an entry, under its heading. Where no line is marked, each line is one."""
    lines = [(n, line.rstrip()) for n, line in enumerate(text.split("\n"), 1) if not _NOTHING.fullmatch(line.strip())]
    marked = any(_MARK.match(line) for _, line in lines)
    headings: dict[int, str] = {}
    lines = _rejoined(lines) if marked else [each for line in lines for each in _parted(*line)]
    indents = {number: len(below) - len(below.lstrip()) for (number, _), (_, below) in pairwise(lines)}
    for place, (number, line) in enumerate(lines):
        mark = _MARK.match(line)
        body, depth = (line[mark.end() :], len(mark[1])) if mark else (line.strip(), -1)
        said, heading = unwrapped(body), _HEADING.fullmatch(body)
        if not mark and (
            (place < _GREETING_LINES and _ABOUT_THE_READER.search(said))
            or (not place and said.endswith((":", "：")) and not heading)
        ):
            yield number, said, None
        elif heading and (not mark or indents.get(number, 0) > depth):
            name = unwrapped(heading[heading.lastindex or 0]).rstrip(":： ")
            headings = {at: each for at, each in headings.items() if at < depth} | {depth: name}
        elif not mark and (marked or said.endswith(("?", "？"))):
            headings = {}
            yield number, said, None
        else:
            above = " › ".join(each for at, each in headings.items() if at < max(depth, 0))
            yield number, f"{above}: {said}" if above else said, Kind.FACT


def _rejoined(lines: list[tuple[int, str]]) -> list[tuple[int, str]]:
    """Join the lines of an entry that was wrapped: they are indented, or go on in lower case."""
    joined: list[tuple[int, str]] = []
    for number, line in lines:
        if joined and _MARK.match(joined[-1][1]) and not _MARK.match(line) and (line[0].isspace() or line[0].islower()):
            joined[-1] = joined[-1][0], f"{joined[-1][1]} {line.strip()}"
        else:
            joined.append((number, line))
    return joined


def _parted(number: int, line: str) -> list[tuple[int, str]]:
    """Cut a reply in prose into its sentences. A line of one or two is an entry as it stands."""
    said = _SENTENCE_END.split(line)
    return [(number, each) for each in said if each] if said[2:] else [(number, line)]
