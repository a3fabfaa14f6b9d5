"""This renderer puts each item under its source's headings, and says only once what several items share.

    ## From api/AGENTS.md, which applies to files api/**
    ### Tests
    [m-aaaaaaaaaa] Use the fixtures.
    - Ask before you change:
      [m-bbbbbbbbbb] the schema
      [m-cccccccccc] the public routes

Every line starts with a mark of ours, and an item's further lines are fenced, so no text can pass for framing. A
released layout never changes.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from muniment.app.packets import text
from muniment.app.packets.cards import Card
from muniment.app.packets.selection import Line
from muniment.app.packets.text import Frame, Outline
from muniment.models.files.imports import IMPORTER
from muniment.models.memories.claim import Claim
from muniment.models.memories.headings import parted, place_in_file
from muniment.models.packets.moments import Ending, Notice
from muniment.models.packets.packet import Basis, Placement
from muniment.models.record import Record
from muniment.models.vocabulary import Standing, Tier

RENDERER = "text/2"
ENTRY = re.compile(r"^(?:  )?\[(?P<id>m-\w+)(?: (?P<status>[^\]\n]*))?\] ", re.MULTILINE)

WriteEntry = Callable[[Claim | Record, Placement, Sequence[str], int], str]
"""It writes one item, given its status and how many characters of its content stand above it."""

_FROM = "## From "
_LEAD = re.compile(r"[^\n]{20,240}?(?:: | — )(?=\S)")
_INDENT = "  "
_ENDINGS = {
    Ending.REPLACED: "has been replaced, and no longer holds",
    Ending.RETIRED: "has been retired, and no longer holds",
    Ending.RETRACTED: "has been retracted: it was never true",
    Ending.OTHER: "no longer holds",
}


def entry(said: Claim | Record, placement: Placement, status: Sequence[str], above: int) -> str:
    label = " ".join(filter(None, (placement.id, "; ".join(status))))
    return f"[{label}] {words(said, above, short=placement.short)}"


def words(said: Claim | Record, above: int, *, short: bool) -> str:
    return text.words(said.but(content=said.content[above:]) if above else said, short=short)


def item(card: Card, placement: Placement, write: WriteEntry = entry) -> Line:
    memory = card.memory
    line = line_of(memory.wording, memory.standing, placement, text.status(card)[1:], write)
    return line if line.heading.startswith(_FROM) else line._replace(order=text.order(memory, placement))


def line_of(
    said: Claim | Record, standing: Standing, placement: Placement, notes: Sequence[str], write: WriteEntry
) -> Line:
    """Lay out one item. A verifier calls this too, with the notes that it read from the text."""
    author, source = (said.author, said.source) if isinstance(said, Claim) else _origin(said)
    heading, when = text.heading_of(said, standing, placement), said.applies_when
    # An agent chooses its own source, so only an import, or a person's edit of one, may stand under a file's name.
    place = None if author.startswith("agent:") else place_in_file(source)
    if place is None or heading not in (text.MUST_KEEP, text.IN_FORCE):
        status = [said.kind.label if author == IMPORTER else text.attribution(said), *notes]
        return Line(heading, write(said, placement, status, 0), under=(f"### Applies {when.label}",) if when else ())

    file = re.sub(r"[^\w./@+ -]", "_", place[0])
    headings, rest = parted(said.content, source)
    lead = "" if placement.short else _lead(rest)
    status = [*([] if author == IMPORTER else [text.attribution(said)]), *["must keep"] * (placement.tier is Tier.MUST)]
    written = write(said, placement, [*status, *notes], len(said.content) - len(rest) + len(lead))
    under = [f"{'#' * (3 + depth)} {' '.join(name.split())}" for depth, name in enumerate(headings)]
    return Line(
        heading=f"{_FROM}{file}{f', which applies {when.label}' if when else ''}",
        text=_INDENT + written if lead else written,
        order=(2, bool(when), file.count("/"), file, place[1]),
        under=(*under, *([f"- {' '.join(lead.split())}"] if lead else [])),
        alone=write(said, placement, [*status, *notes], len(said.content) - len(rest)) if lead else "",
    )


def notes_in(status: Sequence[str], said: Record) -> list[str]:
    """Return the parts of a status that `line_of` does not work out for itself."""
    derived = (said.kind.label, text.attribution(said), "must keep")
    notes = list(status)
    while notes and notes[0] in derived:
        del notes[0]
    return notes


def sections(lines: Sequence[Line]) -> list[str]:
    """The files follow the must-keep items, since both change less often than the rest."""
    root = _Section()
    for line in sorted(
        lines, key=lambda each: text.HEADINGS.index(each.heading) if each.heading in text.HEADINGS else 0.5
    ):
        root.add((line.heading, *line.under), line)
    return list(root.texts())


def frame(outline: Outline) -> Frame:
    notices = [_notice(each) for each in outline.basis.notices]
    if outline.basis.request.moment.follows_start:
        return Frame([*text.warning(outline), "# Reviewed memory", *notices], [each.why for each in outline.exclusions])
    head, tail = text.frame(outline)
    return Frame(head, [*notices, *tail])


def closing(basis: Basis, packet_id: str, items: int) -> str:
    if basis.request.moment.follows_start:
        return f"End of packet {packet_id}, {items} item{'s' * (items != 1)}, as of {text.minute(basis.as_of)}."
    return text.closing(basis, packet_id, items)


@dataclass
class _Section:
    """Its own items come before its subsections, so that none seems to stand under another's heading."""

    leads: dict[str, list[Line]] = field(default_factory=dict)
    """An item without a lead is listed under its own text."""
    subsections: dict[str, "_Section"] = field(default_factory=dict)

    def add(self, path: Sequence[str], line: Line) -> None:
        if path and path[0].startswith("#"):
            self.subsections.setdefault(path[0], _Section()).add(path[1:], line)
        else:
            self.leads.setdefault(path[0] if path else line.text, []).append(line)

    def texts(self) -> Iterator[str]:
        for lead, lines in self.leads.items():
            if len(lines) == 1:
                yield lines[0].alone or lines[0].text
            else:
                yield from (lead, *(line.text for line in lines))
        for heading, section in self.subsections.items():
            yield from (heading, *section.texts())


def _origin(record: Record) -> tuple[str, str]:
    return record.provenance.author, record.provenance.source


def _lead(statement: str) -> str:
    """Return the sentence or bullet that the statement was nested under, if it seems to have one."""
    match = _LEAD.match(statement)
    return match[0] if match and not match[0].count("`") % 2 else ""


def _notice(notice: Notice) -> str:
    what = f"What {' '.join(notice.where.split())} says" if notice.where else notice.id
    return f"Changed: {what} {_ENDINGS[notice.ending]}."
