"""This module cuts Markdown into statements that each make sense alone.

A statement carries the headings above it and the bullets or sentence that lead into it. Code stays with the sentence
before it. Only a label with nothing under it, such as an empty section's heading, is left out.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from muniment.app.importers.blocks import CODE, LISTS, Block, line_of, parse, raw, rows, text_of, unwrapped
from muniment.app.importers.phrasing import classify, forbids, sentences
from muniment.models.vocabulary import Kind

_LEAD = 240
_CONTINUES = re.compile(r"(?i)(?:why|how to apply|reason|rationale|exception|example)s?:|(?:because|otherwise)\b")
_LEANS_BACK = re.compile(r"(?:It|Its|This|That|These|Those|They|Then|But|So|Instead|Otherwise|Because|Except|Why)\b")
_DANGLING = re.compile(
    r"\b(?:are|is|be|has|have|must|should|can|will|to|of|for|with|by|from|the|an?|and|or|that|when|if|following"
    r"|includ(?:es?|ing)|contains?|handles?|supports?|provides?|requires?|needs?|uses|such as|like)$"
)
_STEPS = re.compile(r"(?i)\b(?:steps?|procedure|process|in (?:this )?order|how to|to \w+.*:$|pipeline|sequence)")
_NAMES_ONLY_THE_FILE = re.compile(
    r"(?i)\W*(?:[\w.-]+\.mdc?|(?:(?:claude|code|codex|gemini|cursor|copilot|agents?|ai|project|repository|development"
    r"|instructions?|guidelines|guide|rules|notes|memory|index|for|my)\b\W*)+)"
)


@dataclass(frozen=True, slots=True)
class Statement:
    line: int
    text: str
    headings: tuple[str, ...] = ()
    leads: tuple[str, ...] = ()
    """These are the sentence and the bullets that it stands under, outermost first."""
    steps: bool = False
    """It is a whole numbered procedure, whose steps mean nothing apart."""
    last: int = 0
    """Its own text ends on this line, which a patch needs to know. Blank lines after the text may be included."""

    @property
    def context(self) -> str:
        """Return the headings and leads that go before the text."""
        title = " › ".join(heading.rstrip(":") for heading in self.headings)
        leads = "".join(f"{lead} " if lead.endswith(":") else f"{lead} — " for lead in self.leads)
        return f"{title}: {leads}" if title else leads


def statements(text: str, title: str = "") -> Iterator[Statement]:
    """`title` stands above a document that does not open with a heading."""
    blocks = parse(text)
    untitled = title and blocks and blocks[0].type != "heading"
    above: list[tuple[int, str]] = [(0, title)] if untitled else []
    starts = [index for index, block in enumerate(blocks) if _level(block)]
    for start, end in zip([-1, *starts], [*starts, len(blocks)], strict=True):
        heading = blocks[start] if start >= 0 else None
        if heading:
            above = [*(each for each in above if each[0] < _level(heading)), (_level(heading), text_of(heading))]
        headings = tuple(
            name for level, name in above if name and not (level <= 1 and _NAMES_ONLY_THE_FILE.fullmatch(name[:_LEAD]))
        )
        said = _within(blocks[start + 1 : end], Statement(0, "", headings))
        childless = heading and not said and (end == len(blocks) or _level(blocks[end]) <= _level(heading))
        if heading and childless and headings[-1:] == (above[-1][1],) and _says_something(headings[-1]):
            said = [Statement(line_of(heading), headings[-1], headings[:-1], last=_last_line(heading))]
        yield from said


def _level(block: Block) -> int:
    """Return a heading's level, and 0 for any other block. A few bold words alone on a line are the lowest heading."""
    if block.type == "heading":
        return int(block.tag[1])
    bold = block.type == "paragraph" and re.fullmatch(r"\*\*[^*\n.!:]+\*\*", raw(block))
    return 7 if bold and not _says_something(text_of(block)) else 0


def _within(blocks: Sequence[Block], under: Statement, *, item: bool = False) -> list[Statement]:
    """In a list's `item`, the paragraphs are one statement, and it leads into whatever is nested below."""
    found: list[Statement] = []
    blocks = [block for block in blocks if block.type != "hr"]
    for before, block in zip([None, *blocks], blocks, strict=False):
        follows_prose = bool(found) and before is not None and before.type in ("paragraph", *CODE)
        if block.type in (*LISTS, "table", "blockquote"):
            introduced = follows_prose and before is not None and (item or _introduces(before, block))
            found += _nested(block, under, found.pop() if introduced else None)
        elif found and (block.type in CODE or (item and follows_prose) or _CONTINUES.match(text_of(block))):
            found[-1] = replace(found[-1], text=f"{found[-1].text}\n{text_of(block)}", last=_last_line(block))
        elif follows_prose and found[-1].text.endswith(":") and not text_of(block).endswith(":"):
            found[-1] = replace(found[-1], text=f"{found[-1].text} {text_of(block)}", last=_last_line(block))
        else:
            texts = [text_of(block)] if item else _line_by_line(block)
            found += [
                replace(under, line=line, text=text, last=line if texts[1:] else _last_line(block))
                for line, text in enumerate(texts, line_of(block))
            ]
    return [each for each in found if re.search(r"\w", each.text)]


def _last_line(block: Block) -> int:
    return block.map[1] if block.map else 1


def _line_by_line(block: Block) -> list[str]:
    """One rule to a line, with no bullets, is not a wrapped paragraph."""
    lines = [unwrapped(line) for line in raw(block).split("\n")] if block.type == "paragraph" else []
    apart = len(lines) > 1 and all(line[:1].isupper() and not _LEANS_BACK.match(line) for line in lines)
    sentences_all = apart and all(line.endswith((".", "!")) for line in lines[:-1])
    rules = [classify(line)[0] is not Kind.FACT for line in lines] if apart else [False]
    return lines if all(rules) or (sentences_all and 2 * sum(rules) > len(rules)) else [text_of(block)]


def _introduces(block: Block, following: Block) -> bool:
    """A paragraph introduces what follows if it ends in a colon, is all bold, or is a sentence that the list ends."""
    if block.type != "paragraph":
        return False
    ending = raw(block)[-_LEAD:]
    return bool(re.search(r"[:：]\W*$|^\*\*[^*]+\*\*$", ending)) or _is_completed_by(ending, following)


def _is_completed_by(text: str, following: Block) -> bool:
    if following.type not in LISTS or not re.search(r"(?:[^\W\d]|[\u0300-\u036f,…]|\.\.\.)$", text):
        return False
    items = [text_of(each) for each in following.children]
    continues = all(each[:1].islower() or each.startswith("`") for each in items)
    return continues or bool(_DANGLING.search(text)) or (text[0].isalpha() and not _says_something(text))


def _nested(block: Block, under: Statement, lead: Statement | None) -> list[Statement]:
    if block.type == "ordered_list" and _is_procedure(block, lead.text if lead else "".join(under.headings[-1:])):
        steps = f"{lead.text}\n{text_of(block)}" if lead else text_of(block)
        return [replace(lead or replace(under, line=line_of(block)), text=steps, steps=True, last=_last_line(block))]
    found = []
    if lead:
        opening = _opening(lead.text)
        under = replace(under, leads=(*under.leads, opening))
        # A label such as "Testing:" says nothing alone; a full sentence does, and so does what was shortened.
        whole = not opening.endswith(":") and not _is_unfinished(opening, block)
        if opening != lead.text or (whole and _says_something(opening)):
            found.append(lead)
    if block.type == "table":
        inner = [replace(under, line=line, text=row, last=line) for line, row in rows(block) if row]
    elif block.type == "blockquote":
        inner = _within(block.children, under)
    else:
        inner = [each for item in block.children for each in _within(item.children, under, item=True)]
    return found + inner if inner or not lead else [lead]


def _is_unfinished(lead: str, below: Block) -> bool:
    """Say whether a lead means nothing without its list, like "Every adapter here handles" above "installing"."""
    gerunds = below.type in LISTS and all(re.match(r"[a-z]+ing\b", text_of(each)) for each in below.children)
    return bool(_DANGLING.search(lead)) or (gerunds and lead[-1].isalpha())


def _says_something(text: str) -> bool:
    return len(text.split()) > 3 or (" " in text and classify(text)[0] is not Kind.FACT)


def _is_procedure(steps: Block, introduction: str) -> bool:
    """Numbered rules are many statements; numbered steps are one."""
    sequential = _STEPS.search(introduction[-_LEAD:]) or (
        introduction.endswith(":") and "rule" not in introduction.lower()
    )
    return bool(sequential) and not forbids(introduction) and not any(forbids(text_of(each)) for each in steps.children)


def _opening(text: str) -> str:
    """Return as much of a lead as is worth repeating before each thing under it."""
    if len(text) <= _LEAD and "\n" not in text:
        return text
    said = sentences(text) or [text]
    chosen = said[-1] if text.endswith(":") else said[0]
    return chosen if len(chosen) <= _LEAD else chosen[:_LEAD].rsplit(" ", 1)[0] + "…"
