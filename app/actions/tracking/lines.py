"""This module finds the memory that each line of a tracked file stands for. A line is one statement, and may wrap."""

from collections.abc import Mapping
from typing import NamedTuple

from muniment.app.actions.importing.reading import Entry, Reading
from muniment.app.actions.importing.revisions import has_reviewers_condition
from muniment.app.governance.succession import newest_versions
from muniment.app.store.memories.tracked import LEFT_OUT, key_of
from muniment.app.store.read_transaction import ReadTransaction
from muniment.models.files.imports import IMPORTER
from muniment.models.memories.claim import Claim
from muniment.models.memories.conditions import ALWAYS
from muniment.models.memories.headings import parted
from muniment.models.memories.memory import LIVE, Memory
from muniment.models.scopes import encloses
from muniment.models.vocabulary import Standing


class Line(NamedTuple):
    path: str
    entry: Entry
    key: str
    memory: Memory | None

    @property
    def number(self) -> int:
        return line_number(self.entry.claim)


def line_number(claim: Claim) -> int:
    """Return the line that its source names. A record of a whole file starts at the first."""
    number = claim.source.rpartition(":")[2]
    return int(number) if number.isdecimal() else 1


def lines_of(view: ReadTransaction, reading: Reading, noted: Mapping[str, str]) -> list[Line]:
    """Pair each statement with its memory. `noted` is what earlier readings and our own patches recorded."""
    entries, lines = list(reading.entries), []
    for document in reading.documents:
        for entry in (entries[number] for number in document.numbers):
            key = key_of(entry.claim)
            memory = None if noted.get(key) == LEFT_OUT else memory_for(view, entry.claim, noted.get(key))
            lines.append(Line(document.label, entry, key, memory))
    return lines


def latest_restatement(view: ReadTransaction, memory: Memory) -> Memory:
    """Return the newest version if it has the same words, as it does after a change of stakes or project."""
    newest = newest_versions(memory, view.memory)[0]
    return newest if newest.claim and memory.claim and newest.claim.content == memory.claim.content else memory


def memory_for(view: ReadTransaction, claim: Claim, noted_id: str | None) -> Memory | None:
    """Return the memory that a statement stands for. One in force is preferred to one that has ended."""
    noted = view.memory(noted_id) if noted_id else None
    noted = noted and latest_restatement(view, noted)
    if noted and noted.claim and noted.standing in LIVE:
        return noted
    said = (each for each in view.with_text(claim.content) if _can_be_said_by(view, each, claim))
    same = [latest_restatement(view, each) for each in said]
    # Someone who copies a memory into a file by hand, or pulls a teammate's patch, puts it under a heading.
    copied = view.with_text(parted(claim.content, claim.source).text)
    same += [each for each in copied if each.in_force(view.now) and encloses(each.wording.scope, claim.scope)]
    return max(
        [*same, *filter(None, [noted])],
        key=lambda each: (
            each.in_force(view.now),
            each.standing in LIVE,
            each.standing is not Standing.WITHDRAWN,
            each is noted,
            each.claim is not None and each.claim.applies_when == claim.applies_when,
            each.recorded_at,
        ),
        default=None,
    )


def _can_be_said_by(view: ReadTransaction, memory: Memory, claim: Claim) -> bool:
    """An agent's undecided copy never counts, since adopting the file would then promote whatever came with it."""
    known = memory.wording
    same_file = known.source.rpartition(":")[0] == claim.source.rpartition(":")[0]
    reaches = encloses(known.scope, claim.scope) and (
        known.applies_when in (claim.applies_when, ALWAYS) or (same_file and has_reviewers_condition(view, memory))
    )
    return reaches and (known.author == IMPORTER or memory.promoted_at is not None or memory.standing not in LIVE)
