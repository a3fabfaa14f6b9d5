"""This module parses Markdown into blocks, and gives each one's text as it should read in a memory."""

import re
from typing import TypeAlias

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from muniment.app.importers.limits import MAX_MARKDOWN_NESTING
from muniment.models.errors import BadInput

Block: TypeAlias = SyntaxTreeNode

LISTS = ("bullet_list", "ordered_list")
CODE = ("fence", "code_block")

_DEEPEST = 2 * MAX_MARKDOWN_NESTING + 1  # A list and its item are a level each.
_PARSER = MarkdownIt("commonmark", {"maxNesting": _DEEPEST + 4, "html": False}).enable("table")
_PARSER.disable(["reference", "inline", "text_join"])
_CODE_OR_HIDDEN = re.compile(
    r"(?ms)(^[ \t]*(`{3,}|~{3,})[^\n`]*$.*?(?:^[ \t]*\2|\Z)|`[^`\n]+`)"
    r"|<!--(?:(?!<!--).)*?-->|^[ \t]*</?[a-zA-Z][\w-]*(?: [^<>\n]*)?>[ \t]*$|^([ \t]*)[•◦▪][ \t]+"
)
_CODE_OR_BOLD = re.compile(r"(`[^`]+`)|(?<![\w/*])\*\*(?![\s/])((?:[^*`]|`[^`]+`){1,400}?)\*\*(?![\w/*])")
_BOLD_LINE = re.compile(r"\A([^\w*]*\*\*[^*\n]+(?<![.:!?])\*\*)[ \t]*\n(?=\s*[A-Z])")
_UNSPACED = re.compile(r"(?<=[\u3000-\u9fff\uff00-\uffef])\s*\n\s*(?=[\u3000-\u9fff\uff00-\uffef])")


def parse(text: str) -> list[Block]:
    """Comments and lone tags say nothing, and a word processor's bullets are bullets. Line numbers are kept."""
    tokens = _PARSER.parse(_CODE_OR_HIDDEN.sub(_shown, text))
    if any(token.level > _DEEPEST for token in tokens):
        raise BadInput(f"It is nested deeper than the limit of {MAX_MARKDOWN_NESTING} levels.", "Flatten it.")
    return SyntaxTreeNode(tokens).children


def comment_lines(text: str) -> list[int]:
    """Return the first line of each comment that `parse` leaves out."""
    lines, line, at = [], 1, 0
    for match in _CODE_OR_HIDDEN.finditer(text):
        if match[0].startswith("<!--"):
            line, at = line + text.count("\n", at, match.start()), match.start()
            lines.append(line)
    return lines


def line_of(block: Block) -> int:
    return block.map[0] + 1 if block.map else 1


def raw(block: Block) -> str:
    """Return a paragraph's, heading's or cell's text as it was written."""
    return block.children[0].content if block.children else ""


def text_of(block: Block) -> str:
    """Wrapped lines are joined, and code keeps its lines."""
    if block.type in CODE:
        fence = block.markup or "```"
        lines = f"{fence}{block.info}\n{block.content.rstrip()}\n{fence}".split("\n")
        return "\n".join(map(str.rstrip, lines))
    if block.type in LISTS:
        bullets = (f"{item.info}." if block.type == "ordered_list" else "-" for item in block.children)
        items = (text_of(item).replace("\n", "\n  ") for item in block.children)
        return "\n".join(f"{bullet} {item}" for bullet, item in zip(bullets, items, strict=True))
    if block.type == "table":
        return "\n".join(row for _, row in rows(block))
    if block.children and block.children[0].type == "inline":
        return unwrapped(raw(block))
    return "\n".join(filter(None, map(text_of, block.children)))


def unwrapped(prose: str) -> str:
    """Put the text on one line, without the marks of bold type."""
    lines = _UNSPACED.sub("", _BOLD_LINE.sub(r"\1: ", prose)).split("\n")
    return _CODE_OR_BOLD.sub(lambda match: match[1] or match[2], " ".join(map(str.strip, lines)))


def rows(table: Block) -> list[tuple[int, str]]:
    """Return each row with its line, and each cell with its column's heading.

    A row that only repeats the header, or draws a rule, is left out.
    """
    header, *body = (row for group in table.children for row in group.children)
    headings = [text_of(cell) for cell in header.children]
    if not body:
        return [(line_of(header), "; ".join(filter(None, headings)))]

    def cells(row: Block) -> list[str]:
        said = zip(headings, map(text_of, row.children), strict=False)
        return [f"{heading}: {text}" if heading else text for heading, text in said if text]

    def says_something(row: Block) -> bool:
        texts = [text_of(cell) for cell in row.children]
        return texts != headings and bool("".join(texts).strip("-:="))

    return [(line_of(row), "; ".join(cells(row))) for row in body if says_something(row)]


def _shown(match: re.Match[str]) -> str:
    if match[3] is not None:
        return f"{match[3]}- "
    return match[1] or "\n" * match[0].count("\n")
