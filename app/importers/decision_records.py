"""This module reads a Nygard or MADR decision record as one decision, with the whole file as its evidence."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePath, PurePosixPath
from urllib.parse import unquote

from muniment.app.importers import front_matter
from muniment.app.importers.blocks import Block, parse, text_of
from muniment.app.importers.instruction_files import holds_decisions
from muniment.app.importers.labelled import field_of, with_badges_read
from muniment.app.importers.notes import tags_in
from muniment.app.importers.phrasing import sentences
from muniment.app.importers.sources import Source
from muniment.app.importers.statuses import STATUS_LABEL, state_of, statements_in
from muniment.models.errors import BadInput
from muniment.models.fields import MAX_EVIDENCE, MAX_NAME, MAX_NOTE
from muniment.models.files.imports import Found
from muniment.models.instants import Instant, start_of
from muniment.models.memories.claim import Claimed, Draft
from muniment.models.omissions import Remark
from muniment.models.vocabulary import Kind, PromotionState, Relation

_OUTCOME_CHARACTERS = 2_000
_STATUS_QUOTED = 60
_OUTCOMES = (
    *("decision outcome", "decision", "decisions", "proposal", "outcome", "resolution", "the decision"),
    *("proposed decision", "chosen option", "chosen approach", "chosen solution", "proposed solution", "solution"),
    "recommendation",
    *("entscheidung", "decisión", "décision", "decisão", "decisione", "besluit", "решение", "决策", "決定"),
)
_CONTEXTS = ("context", "context and problem statement", "kontext", "contexto", "contexte", "contesto", "контекст")
_ASIDES = re.compile(r"(?i)consequence|confirmation|validation|pros and cons|alternative|considered|rejected")
_ALTERNATIVES = re.compile(r"(?i)(?:rejected |other )?(?:alternative|options? considered|considered option)s?[\w ]*:?")
_HEADING = r"(?im)^(?:#+[ \t]*(?:\d\.? *)?(?:{0})[ \t:#]*(?:<!--.*)?$|(?:{0})[ \t]*\n[-=]+[ \t]*$)"
_CALLED_ADR = re.compile(r"(?i)(?<![a-z])adr[-_ ]?\d")
_NUMBERED = re.compile(r"(?i)(?:adr[-_ ]?)?(\d{1,5})\b")
_NUMBER_IN_TITLE = re.compile(r"(?i)^\[?(?:adr[-_ ]?\d+\]?\s*[.:–—-]?|\d+\s*[.:–—-])\s+")
_TARGET = re.compile(r"(?i)\[[^\]]*\]\(([^)#\s]+)[^)]*\)|([\w.-]+\.md)\b|(?:\badr[-_ #]*|^\W*)(\d{1,5})\b(?!-\d)")
_SUPERSEDES = re.compile(r"(?im)^\W*(?:(?:accepted|approved)\W+)?(?:super[sc]edes|replaces)\b(.*)")
_SUPERSEDED = re.compile(r"(?im)^\W*(?:\w+\W+)??(?:super[sc]eded|replaced)[ _]by\b(.*)")


def recognises(path: PurePath, matter: Mapping[str, str], body: str) -> bool:
    """Any two signs make a decision record, if one of them is a status, an outcome, or the name ADR."""

    def has(*headings: str) -> bool:
        return bool(re.search(_HEADING.format("|".join(headings)), body))

    name, title = path.name.lower(), re.match(r"\s*#.*", body)
    status = has(STATUS_LABEL) or bool(field_of(STATUS_LABEL, matter, body))
    called = bool(_CALLED_ADR.search(name) or (title and _CALLED_ADR.search(title[0])))
    filed = called or bool(re.match(r"0\d\d", name)) or holds_decisions(path.parent.name)
    several = len(re.findall(r"(?im)^#+ *adr[-_ ]?\d", body)) > 1
    outcome = has(*(each for each in _OUTCOMES if filed or each not in ("solution", "recommendation")))
    signs = status + has(*_CONTEXTS) + outcome + filed + (called and has(".*(?:alternatives|consequences).*"))
    return signs > 1 and (status or outcome or called) and not several


def read(source: Source) -> Iterator[Found | Remark]:
    document = source.document()
    matter, body = front_matter.part(document)
    title, sections = _sections(parse(body))
    title = _NUMBER_IN_TITLE.sub("", title or matter.get("title", "")) or source.path.stem
    status = (_field(STATUS_LABEL, matter, sections, body) or _unlabelled_status(sections))[:MAX_NOTE]
    if re.match(r"[\[{][^\]]*\|", status):
        yield Remark(where=source.label, why="It is a template, not a decision.")
        return
    state, links = state_of(status), _links(status, matter, sections)
    if state is None and any(re.fullmatch(STATUS_LABEL, name) for name in (*matter, *sections)):
        state = PromotionState.PROPOSED
    if state is PromotionState.PROPOSED:
        written = " ".join(status.split())[:_STATUS_QUOTED]
        yield Remark(
            where=source.label, why=f"Its status, “{written}”, is not a plain acceptance, so it stays proposed."
        )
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
    """Return the title and the blocks under each heading. The outcome keeps subsections, but not its asides."""
    title, name, depth = "", "", "h9"
    sections: dict[str, list[Block]] = {}
    for block in blocks:
        labels_alternatives = block.type == "paragraph" and _ALTERNATIVES.fullmatch(text_of(block))
        heading = text_of(block) if block.type == "heading" or labels_alternatives else None
        if heading is None or (name in _OUTCOMES and block.tag > depth and not _ASIDES.search(heading)):
            sections.setdefault(name, []).append(block)
        elif not title and not name and heading.lower() not in ("status", "context", *_OUTCOMES):
            title = heading
        else:
            name, depth = re.sub(r"^[\d. ]+|:$", "", heading.lower()), block.tag
            sections.setdefault(name, [])
    return title, sections


def _field(label: str, matter: Mapping[str, str], sections: Mapping[str, list[Block]], body: str) -> str:
    """The front matter comes first, then a section with that heading, and last a labelled value anywhere."""
    section = next((blocks for name, blocks in sections.items() if re.fullmatch(label, name)), [])
    return field_of(label, matter, "") or with_badges_read(_text(section)) or field_of(label, {}, body)


def _unlabelled_status(sections: Mapping[str, list[Block]]) -> str:
    """A first section of a word or two is most likely a status, under a heading in a language that we do not know."""
    name, blocks = next(((name, blocks) for name, blocks in sections.items() if name), ("", []))
    text = _text(blocks)
    return (
        text
        if name not in (*_CONTEXTS, *_OUTCOMES, "deciders", "author", "authors")
        and re.fullmatch(r"[^\W\d]+(?: [^\W\d]+)?", text)
        else ""
    )


def _links(status: str, matter: Mapping[str, str], sections: Mapping[str, list[Block]]) -> str:
    """Return every line in which a record may say what it replaces, or what replaced it."""
    written = [_text(sections.get(name, [])) for name in ("links", "more information", "")]
    fields = [f"{key}: {matter[key]}" for key in ("supersedes", "superseded_by") if matter.get(key)]
    return "\n".join([*statements_in("\n\n".join([status, *written])), *fields])


def _text(blocks: list[Block]) -> str:
    """Return the prose of some blocks with its line breaks, since a status and its links often share a paragraph."""
    return "\n\n".join(each.content for block in blocks for each in block.walk() if each.type == "inline")


def _day(written: str) -> Instant | None:
    iso = re.search(r"\d{4}-\d\d-\d\d", written)
    return start_of(iso[0] if iso else written) if written.strip() else None


def _content(title: str, sections: Mapping[str, list[Block]]) -> str:
    """Keep as many whole blocks of the outcome as fit or, if the first is too long, as many whole sentences."""
    blocks = next((sections[name] for name in _OUTCOMES if sections.get(name)), None)
    blocks = blocks or [each for each in sections.get("", []) if _is_prose(each)]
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


def _is_prose(block: Block) -> bool:
    """A record without an outcome may state its decision under its title, among its labelled fields."""
    text = text_of(block)
    return block.type == "paragraph" and text.endswith(".") and not re.match(r"\W*[\w ]{1,20}:|!?\[", text)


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
