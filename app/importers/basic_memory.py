"""This module reads basic-memory's `- [category] @effective:DATE text #tag (context)` and `- relation [[Target]]`."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from muniment.app.importers import front_matter
from muniment.app.importers.notes import drafts_of, tags_in
from muniment.app.importers.outline import Statement, statements
from muniment.app.importers.phrasing import about, kind_named, related
from muniment.app.importers.sources import Source
from muniment.models.errors import BadInput
from muniment.models.files.imports import Found
from muniment.models.memories.claim import Draft
from muniment.models.omissions import Skipped
from muniment.models.vocabulary import Kind

_OBSERVATION = re.compile(r"(?s)\[(?![ xX/>?!~-]\]|[\d:. -]+\])([^\[\]()]+)\]\s+(.+)")
_RELATION = re.compile(r"([\w -]{0,60}?)\s*\[\[([^\]|]+)(?:\|[^\]]*)?\]\](?:\s*\((.*)\))?")
_EFFECTIVE = re.compile(r"@effective:(\S+)\s*")
# A number such as #412 and a colour such as #ffcc00 are part of the text.
_TAG = r" +#(?!(?i:[\da-f]{3}|[\da-f]{6}|[\da-f]{8})(?!\S))[^\W\d][\w/-]*"
_NEEDS_ITS_OBJECT = re.compile(r"(?i)(?:\b(?:in|to|on|at|of|for|from|with|the|a|is|are|or|and|use|channel)|[:,])$")
_ENDING = re.compile(rf"(?:(?<=\S)((?:{_TAG})+))?(?: +\(([^()]*)\))?$")
_LONGEST_ENDING = 400
_SECTIONS = frozenset({"observations", "relations"})


def recognises(matter: Mapping[str, str], body: str) -> bool:
    return "permalink" in matter and bool(
        re.search(r"(?m)^\s*[-*] (?:\[[^\]]{2,}\] |.*\[\[)", body) or "type" in matter
    )


def read(source: Source) -> Iterator[Found | Skipped]:
    matter, body = front_matter.part(source.document())
    title = matter.get("title") or source.path.stem
    for statement in statements(body, title):
        where = f"{source.label}:{statement.line}"
        try:
            drafts = _drafts(statement, title, where, tags_in(matter.get("tags", "")))
        except BadInput as error:
            yield Skipped(where=where, why=error.cause)
        else:
            yield from (Found(where, draft) for draft in drafts)


def _drafts(statement: Statement, title: str, where: str, tags: list[str]) -> list[Draft]:
    fields: dict[str, object] = {"source": where, "tags": tags}
    headings = tuple(each for each in statement.headings if each != title and each.lower() not in _SECTIONS)
    if relation := _RELATION.fullmatch(statement.text):
        text = related(title, relation[1] or "links to", relation[2])
        return drafts_of(Statement(statement.line, text), {**fields, "kind": Kind.FACT, "evidence": relation[3]})
    observation = _OBSERVATION.fullmatch(statement.text)
    if not observation:
        return drafts_of(replace(statement, headings=(title, *headings)), fields)
    category, text = observation.groups()
    if effective := _EFFECTIVE.search(text):
        fields["valid_from"], _, fields["valid_to"] = effective[1].partition("..")
        text = _EFFECTIVE.sub("", text).strip()
    ending = _ENDING.search(text, len(text) - _LONGEST_ENDING)
    if ending and ending[1] and not _NEEDS_ITS_OBJECT.search(text[: ending.start()][-20:]):
        tags = list(dict.fromkeys([*tags, *ending[1].replace("#", "").split()]))
        text, fields["evidence"] = text[: ending.start()], ending[2]
    kind = kind_named(category)
    fields |= {"kind": kind, "tags": tags} if kind else {"tags": [*tags, category]}
    if headings or statement.leads:
        return drafts_of(replace(statement, text=text, headings=(title, *headings)), fields)
    return drafts_of(Statement(statement.line, about(title, text)), fields)
