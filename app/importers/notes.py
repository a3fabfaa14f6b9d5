"""This module reads instruction files and any other Markdown notes, as one record for each statement."""

import re
import textwrap
from collections.abc import Iterator, Mapping
from pathlib import PurePath

from muniment.app.importers import front_matter
from muniment.app.importers.blocks import comment_lines
from muniment.app.importers.conditions import condition_of, waits_to_be_loaded
from muniment.app.importers.marked_block import find_block, without_block
from muniment.app.importers.outline import Statement, statements
from muniment.app.importers.phrasing import classify, forbids
from muniment.app.importers.sources import Source, is_instruction_file
from muniment.models.fields import MAX_CONTENT, MAX_EVIDENCE, MAX_LIST, MAX_NAME, MAX_NOTE
from muniment.models.files.imports import Found
from muniment.models.memories.claim import Draft
from muniment.models.omissions import Remark
from muniment.models.vocabulary import Boundary, Kind, Level

_INCLUDES = re.compile(r"(?:@[\w~./\\-]+\s*)+")
_TASK = re.compile(r"\[([ xX/>?!~-])\]\s+")
_NORMS = re.compile(r"(?i)\b(?:style|conventions|rules|standards|practices)$")
_AUTO_MEMORY = {"user": Kind.FACT, "feedback": Kind.INSTRUCTION, "project": Kind.FACT, "reference": Kind.ARTIFACT}
_SHORT_LIVED = frozenset({"activecontext.md", "progress.md"})
_CONTEXT = 1_000


def read(source: Source) -> Iterator[Found | Remark]:
    document = source.document()
    if (block := find_block(document)) and block.edited:
        why = "Muniment's block in it was edited by hand. `muniment export --into` proposes those edits."
        yield Remark(where=source.label, why=why)
    matter, body = front_matter.part(without_block(document))
    shared = _shared_fields(source, matter)
    usual = _AUTO_MEMORY.get(matter.get("type", ""), Kind.FACT)
    title = matter.get("title") or re.sub(r"[_-]", " ", matter.get("name", ""))
    own = is_instruction_file(source.path)
    said = list(statements(body, title))
    if not said and (description := matter.get("description")):
        said = [Statement(1, description)]
    for statement in said:
        where = f"{source.label}:{statement.line}"
        if _INCLUDES.fullmatch(statement.text):
            advice = "" if source.in_repository and _names_instructions(statement.text) else " Import that file too."
            yield Remark(where=where, why=f"It only includes {statement.text}.{advice}")
            continue
        for draft in drafts_of(statement, {**shared, "source": where[-MAX_NOTE:]}, usual):
            yield Found(where, draft, own=own)
    for line in comment_lines(body):
        yield Remark(where=f"{source.label}:{line}", why="A comment is not imported.")
    if said and _is_local(source):
        why = "It is yours alone, so it is private: no teammate gets it, nor an agent without a grant for private."
        yield Remark(where=source.label, why=why)
    if is_auto_memory(source.path):
        why = "Claude Code goes on loading its own memory, whatever you reject here. Remove it there too."
        yield Remark(where=source.label, why=why)


def is_conditional(source: Source) -> bool:
    """Say whether its client loads it only for some files or tasks."""
    return waits_to_be_loaded(source, front_matter.part(source.head).fields)


def is_auto_memory(path: PurePath) -> bool:
    return path.parent.name == "memory" and "projects" in path.parts[-4:]


def drafts_of(statement: Statement, fields: Mapping[str, object], usual: Kind = Kind.FACT) -> list[Draft]:
    """Return one draft, or several parts if the statement is longer than a memory may be.

    The given `fields` win over what its wording suggests, except that a prohibition is always a caution.
    """
    text = statement.text
    if task := _TASK.match(text):
        if task[1] in "-~":
            return []  # The task was cancelled.
        text, usual = (
            (f"Done: {text[task.end() :]}", Kind.EVENT) if task[1] in "xX" else (text[task.end() :], Kind.OPEN_LOOP)
        )
    governing = [lead for lead in statement.leads if lead.endswith(":") or len(lead.split()) < 4]
    governing += filter(forbids, statement.headings[-1:])
    wording = "\n".join([*governing, text])
    kind, stakes = classify(wording, Kind.PROCEDURE if statement.steps else usual)
    if kind is Kind.FACT and any(map(_NORMS.search, statement.headings)):
        kind = Kind.INSTRUCTION
    context = statement.context if len(statement.context) <= _CONTEXT else "…" + statement.context[-_CONTEXT:]
    if text.startswith(("```", "~~~", "1. ")) and context:
        context = context.rstrip() + "\n"
    parts = [text]
    if len(context) + len(text) > MAX_CONTENT:
        cut = textwrap.wrap(text, MAX_CONTENT - len(context) - 30, replace_whitespace=False, expand_tabs=False)
        parts = [f"(part {number} of {len(cut)}) {part}" for number, part in enumerate(cut, 1)]
    guessed = {"kind": kind, "stakes": stakes}
    chosen = {**fields, **guessed} if forbids(wording) else {**guessed, **fields}
    return [Draft.parse({**chosen, "content": context + part}) for part in parts]


def tags_in(words: str) -> list[str]:
    return [tag[:MAX_NAME] for tag in re.findall(r"[^\s,\[\]\"'#][^,\[\]\"']*", words)][:MAX_LIST]


def _shared_fields(source: Source, matter: Mapping[str, str]) -> dict[str, object]:
    fields: dict[str, object] = {"tags": tags_in(matter.get("tags", ""))}
    fields["evidence"] = matter.get("description", "")[:MAX_EVIDENCE]
    fields["applies_when"] = condition_of(source, matter)
    if _is_local(source):
        fields["boundary"] = Boundary.PRIVATE
    if source.name in _SHORT_LIVED:
        fields |= {"stakes": Level.LOW, "reopen_conditions": "It describes work in progress; check that it is current."}
    return fields


def _names_instructions(includes: str) -> bool:
    """Say whether all that is included are instruction files, which are read along with their repository."""
    paths = (PurePath(each.lstrip("@")) for each in includes.split())
    return all(is_instruction_file(path) and not str(path).startswith(("~", "/")) for path in paths)


def _is_local(source: Source) -> bool:
    """By convention, a file such as CLAUDE.local.md is kept out of git and is one person's own."""
    return source.name.endswith((".local.md", ".local.mdc"))
