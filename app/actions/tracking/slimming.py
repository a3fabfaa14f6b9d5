"""This module finds the lines that every session loads and few need, and makes the patch that takes them out."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from muniment.app.actions.tracking.anchors import PATH
from muniment.app.actions.tracking.instruction_file import InstructionFile
from muniment.app.actions.tracking.markdown_file import Edit
from muniment.app.actions.tracking.patching import Patch, patch_of
from muniment.app.actions.tracking.rewording import removal
from muniment.app.importers.outline import Statement
from muniment.app.packets.tokens import count_tokens
from muniment.models.files.tracking import Move
from muniment.models.instants import Instant
from muniment.models.memories.conditions import ALWAYS, AppliesWhen
from muniment.models.memories.memory import Memory
from muniment.models.vocabulary import Kind

_OCCASIONAL_TASK = re.compile(
    r"(?i)[\W\d]*(?:when(?! to )|how to(?! use )|adding|creating|writing|updating|upgrading|migrating"
    r"|removing|renaming|releasing|publishing|deploying|debugging|profiling|reviewing|setting up)\s+\w.*"
    r"|[\W\d]*(?:troubleshooting|releas(?:es|ing)).*"
)
_ABOUT_A_PLACE = re.compile(
    r"(?i)(?:when|while|before|after|if you) (?:edit|chang|modify|work|touch)\w*[^,:]*|(?:in|for|under) `[^`]+`"
)
_HEADING = re.compile(r"(#{1,6}) ")


def movable(file: InstructionFile, now: Instant) -> list[Move]:
    """Return, by section and condition, the lines in force that need not be loaded at every start."""
    groups: dict[tuple[str, AppliesWhen], dict[int, str]] = defaultdict(dict)
    for line in () if file.applies_when else file.lines:
        statement, memory = file.statements.get(line.number), line.memory
        if statement and memory and memory.in_force(now) and (when := _condition(file, statement, memory)):
            groups[when.topic or " › ".join(statement.headings[-2:]), when][line.number] = memory.id
    return [
        Move(
            path=file.path,
            heading=heading,
            applies_when=when,
            lines=tuple(lines),
            ids=tuple(lines.values()),
            tokens=sum(count_tokens(file.statements[number].text) for number in lines),
        )
        for (heading, when), lines in groups.items()
    ]


def without(file: InstructionFile, moves: Iterable[Move]) -> Patch:
    """A section that loses every statement goes whole, with its heading."""
    leaving = {number for move in moves if move.path == file.path for number in move.lines}
    emptied = list(_emptied_sections(file, leaving))
    rest = (number for number in leaving if not any(each.first <= number <= each.last for each in emptied))
    return patch_of(file, [*emptied, *(removal(file.markdown, file.statements[number]) for number in rest)])


def _condition(file: InstructionFile, statement: Statement, memory: Memory) -> AppliesWhen:
    """A caution that arrives with the action comes too late, so one stays unless a reviewer gave it a condition."""
    if memory.wording.applies_when:
        return memory.wording.applies_when
    if memory.must_keep or memory.wording.kind is Kind.CAUTION:
        return ALWAYS
    openings = (found[0] for text in (*statement.leads, statement.text) if (found := _ABOUT_A_PLACE.match(text)))
    if paths := _existing_paths(file, [*statement.headings, *openings]):
        return AppliesWhen.parse({"paths": paths})
    return AppliesWhen.parse({"topic": next(filter(_OCCASIONAL_TASK.fullmatch, statement.headings), "")})


def _existing_paths(file: InstructionFile, texts: Sequence[str]) -> list[str]:
    root = file.tracked.root
    named = (path for text in texts for path, slash in PATH.findall(text) if slash or "/" in path or "." in path)
    inside = (path for path in named if ".." not in path and path != file.path and os.path.lexists(root / path))
    return [f"{path}/**" if (root / path).is_dir() else path for path in inside]


def _emptied_sections(file: InstructionFile, leaving: set[int]) -> Iterator[Edit]:
    """Yield the outermost such sections. One that holds a comment stays, since no memory has that text."""
    lines = file.markdown.lines
    within = {at for each in file.statements.values() for at in range(each.line + 1, each.last + 1)}
    found = ((at, _HEADING.match(line)) for at, line in enumerate(lines, 1) if at not in within)
    headings, done = [(at, len(mark[1])) for at, mark in found if mark], 0
    for first, level in headings:
        last = next((at for at, other in headings if at > first and other <= level), len(lines) + 1) - 1
        held = {number for number in file.statements if first <= number <= last}
        if first > done and held and held <= leaving and "<!--" not in "".join(lines[first:last]):
            done = last
            yield Edit(first, last, ())
