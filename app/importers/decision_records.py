"""Architecture decision records, Nygard's and MADR's: one decision each, with the whole file as its evidence."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from muniment.app.importers import front_matter
from muniment.app.importers.blocks import Block, parse, text_of
from muniment.app.importers.notes import tags_in
from muniment.app.importers.phrasing import sentences
from muniment.app.importers.sources import Source
from muniment.app.importers.statuses import state_of
from muniment.models.errors import BadInput
from muniment.models.fields import MAX_EVIDENCE, MAX_NAME, MAX_NOTE
from muniment.models.files.imports import Found
from muniment.models.instants import Instant, start_of
from muniment.models.memories.claim import Claimed, Draft
from muniment.models.omissions import Remark
from muniment.models.vocabulary import Kind, PromotionState, Relation

_OUTCOME_CHARACTERS = 2_000
_OUTCOMES = ("decision outcome", "decision", "decisions", "proposal", "outcome", "resolution")
_ASIDES = re.compile(r"(?i)consequence|confirmation|validation|pros and cons")
_HEADING = r"(?im)^(?:#+[ \t]*(?:\d\.? *)?(?:{0})[ \t:#]*(?:<!--.*)?$|(?:{0})[ \t]*\n[-=]+[ \t]*$)"
_LABELLED = r"(?im)^[ \t]*(?:[-*|][ \t]+)?[*_]*{0}[*_]*[ \t]*[:|][*_]*[ \t]*([^\n]*?)[ \t|]*(?:<!--.*)?$"
_NUMBERED = re.compile(r"(?i)(?:adr[-_ ]?)?(\d{1,5})\b")
_NUMBER_IN_TITLE = re.compile(r"(?i)^\[?(?:adr[-_ ]?\d+\]?\s*[.:–—-]?|\d+\s*[.:–—-])\s+")
_TARGET = re.compile(r"(?i)\[[^\]]*\]\(([^)#\s]+)[^)]*\)|([\w.-]+\.md)\b|(?:\badr[-_ #]*|^\W*)(\d{1,5})\b(?!-\d)")
_SUPERSEDES = re.compile(r"(?im)^\W*(?:(?:accepted|approved)\W+)?(?:super[sc]edes|replaces)\b(.*)")
_SUPERSEDED = re.compile(r"(?im)^\W*(?:\w+\W+)??(?:super[sc]eded|replaced)[ _]by\b(.*)")


def recognises(name: str, matter: Mapping[str, str], body: str) -> bool:
    def has(*headings: str) -> bool:
        return bool(re.search(_HEADING.format("|".join(headings)), body))

    status = "status" in matter or has("status") or bool(re.search(_LABELLED.format("status"), body))
    numbered = bool(re.match(r"adr[-_ ]?\d|0\d\d", name))
    context = has("context", "context and problem statement")
    return status + context + has(*_OUTCOMES) + numbered > 1 and (status or has(*_OUTCOMES))


def read(source: Source) -> Iterator[Found | Remark]:
    document = source.document()
    matter, body = front_matter.part(document)
    title, sections = _sections(parse(body))
    title = _NUMBER_IN_TITLE.sub("", title or matter.get("title", "")) or source.path.stem
    status = _field("status", matter, sections, body)[:MAX_NOTE]
    if re.match(r"[\[{].*\|", status):
        yield Remark(where=source.label, why="It is a template, not a decision.")
        return
    state, links = state_of(status), _links(status, matter, sections)
    successors = () if state is PromotionState.PROPOSED else _named(_SUPERSEDED, links, source.path)
    day: Instant | None = None
    try:
        day = _day(_field("date", matter, sections, body))
    except BadInput as error:
        yield Remark(where=source.label, why=f"It is imported without its date. {error}")
    draft = Draft.parse(
        {
            "content": _content(title[:MAX_NAME], sections),
            "kind": Kind.DECISION,
            "object_id": source.path.stem[:MAX_NAME],
            "source": f"{source.label}:1",
            "evidence": document if len(document) <= MAX_EVIDENCE else document[: MAX_EVIDENCE - 1] + "…",
            "valid_from": day,
            "tags": tags_in(_field("tags", matter, {}, body)),
            "claimed": Claimed(promotion_state=PromotionState.SUPERSEDED if successors else state),
        }
    )
    replaced = _named(_SUPERSEDES, links, source.path)
    yield Found(source.label, draft.linked(Relation.SUPERSEDES, *replaced), successors, own=True)


def _sections(blocks: list[Block]) -> tuple[str, dict[str, list[Block]]]:
    """The title, and the blocks under each heading. The outcome keeps its subsections, but for its consequences."""
    title, name, depth = "", "", "h9"
    sections: dict[str, list[Block]] = {}
    for block in blocks:
        heading = text_of(block) if block.type == "heading" else None
        if heading is None or (name in _OUTCOMES and block.tag > depth and not _ASIDES.search(heading)):
            sections.setdefault(name, []).append(block)
        elif not title and not name and heading.lower() not in ("status", "context", *_OUTCOMES):
            title = heading
        else:
            name, depth = re.sub(r"^[\d. ]+|:$", "", heading.lower()), block.tag
    return title, sections


def _field(name: str, matter: Mapping[str, str], sections: Mapping[str, list[Block]], body: str) -> str:
    if name in sections and name not in matter:
        return _text(sections[name])
    labelled = re.search(_LABELLED.format(name), body)
    return matter.get(name) or (labelled[1] if labelled else "")


def _links(status: str, matter: Mapping[str, str], sections: Mapping[str, list[Block]]) -> str:
    """Every line in which a record may say what it replaces, or what replaced it."""
    written = [_text(sections.get(name, [])) for name in ("links", "more information", "")]
    fields = [f"{key}: {matter[key]}" for key in ("supersedes", "superseded_by") if matter.get(key)]
    return "\n".join([status, *written, *fields])


def _text(blocks: list[Block]) -> str:
    """Line by line, since a status and its links are often on neighbouring lines."""
    return "\n".join(each.content for block in blocks for each in block.walk() if each.type == "inline")


def _day(written: str) -> Instant | None:
    iso = re.search(r"\d{4}-\d\d-\d\d", written)
    return start_of(iso[0] if iso else written) if written.strip() else None


def _content(title: str, sections: Mapping[str, list[Block]]) -> str:
    """Whole blocks of the outcome, as many as fit; failing that, whole sentences."""
    blocks = next((sections[name] for name in _OUTCOMES if name in sections), [])
    said = [text_of(block) + ":" * (block.type == "heading") for block in blocks]
    said = [text for text in said if text and not re.fullmatch(r"!\[.*\]\(.*\)", text)]
    joint = "\n"
    if said and len(said[0]) > _OUTCOME_CHARACTERS:
        said, joint = sentences(said[0]), " "
    kept: list[str] = []
    for text in said:
        if sum(map(len, kept)) + len(text) > _OUTCOME_CHARACTERS:
            while kept[1:] and kept[-1].endswith(":"):
                kept.pop()
            kept.append("(The record says more.)")
            break
        kept.append(text)
    return f"{title.rstrip('.:')}: {joint.join(kept)}" if kept else title


def _named(cue: re.Pattern[str], text: str, path: Path) -> tuple[str, ...]:
    """A record's identity is its file's name: headings' numbers are often copied and left unchanged."""
    names = (
        PurePosixPath(unquote(link or file)).stem if link or file else _numbered(int(number), path)
        for line in cue.finditer(text)
        for link, file, number in _TARGET.findall(line[1][:MAX_NOTE])
    )
    return tuple(dict.fromkeys(name[:MAX_NAME] for name in names))


def _numbered(number: int, beside: Path) -> str:
    stems = sorted(each.stem for each in beside.parent.glob("*.md"))
    found = (stem for stem in stems if (match := _NUMBERED.match(stem.replace("_", "-"))) and int(match[1]) == number)
    return next(found, f"ADR-{number:04}")
