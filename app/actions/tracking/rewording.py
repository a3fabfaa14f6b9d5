"""This module finds the smallest edit that removes one statement of a Markdown file, or makes it say something else."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from muniment.app.actions.tracking.markdown_file import Edit, MarkdownFile
from muniment.app.importers.outline import Statement

_MARKERS = re.compile(r"(?P<outer>[ \t>]*)(?P<bullet>(?:[-*+•◦▪]|\d{1,9}[.)])[ \t]+)?")
_TOKEN = re.compile(r"\w+|\s+|.")
_CELL_BORDER = re.compile(r"(?<!\\)\|")
_TABLE_RULE = re.compile(r"[ \t>]*\|?(?:[ \t]*:?-+:?[ \t]*(?:\||$))+[ \t]*")
_FENCE = re.compile(r"\s*(```|~~~)")
_PART_OF_CONTEXT = re.compile(r"(?s).*?(?::\s| — | › )")


def removal(file: MarkdownFile, statement: Statement) -> Edit:
    """A bullet with others below it keeps its marker, so that they do not come to stand under the bullet before."""
    outer, bullet = markers_of(file.line(statement.line))
    following = next(filter(str.strip, file.lines[statement.last :]), "")
    has_children = bullet and len(markers_of(following)[0]) > len(outer)
    above = next(filter(str.strip, reversed(file.lines[: statement.line - 1])), "")
    follows_a_bullet = any(markers_of(above))
    return Edit(
        statement.line, statement.last, [(outer + bullet).rstrip()] if has_children and follows_a_bullet else []
    )


def replacement(file: MarkdownFile, statement: Statement, text: str) -> Edit:
    """Change only the words that differ, so that wrapping, bold type and a table's columns stay."""
    written = file.lines[statement.line - 1 : statement.last]
    header = _table_header(file, statement.line)
    reworded = _with_words_changed("\n".join(written), statement.text, text).split("\n")
    if _said_by([*header, *reworded]) == [text]:
        return Edit(statement.line, statement.last, reworded)
    if header:
        return Edit(statement.line, statement.last, [_table_row(header[0], written[0], text)])
    return Edit(statement.line, statement.last, as_lines(text, *markers_of(written[0])))


def sequel(file: MarkdownFile, statement: Statement, text: str) -> Edit:
    """Add another statement of the same form below this one: a row, a bullet or a paragraph."""
    first = file.line(statement.line)
    outer, bullet = markers_of(first)
    if header := _table_header(file, statement.line):
        return Edit(statement.last + 1, statement.last, [_table_row(header[0], first, text)])
    return Edit(statement.last + 1, statement.last, [*[outer.rstrip()] * (not bullet), *as_lines(text, outer, bullet)])


def own_words(content: str, context: str) -> str:
    """Return a memory's content without those headings and leads that the file has above it already."""
    shared = 0
    for part in _PART_OF_CONTEXT.finditer(context):
        if not re.match(re.escape(context[: part.end() - 1]) + r"\s", content):
            break
        shared = part.end()
    return content[shared:].strip() or content


def markers_of(line: str) -> tuple[str, str]:
    """Return a line's indentation with any quotation marks, and its bullet."""
    found = _MARKERS.match(line)
    return (found["outer"], found["bullet"] or "") if found else ("", "")


def as_lines(text: str, outer: str, bullet: str) -> list[str]:
    """Lay text out as one list item or paragraph."""
    first, *rest = _contained(text)
    indent = outer + re.sub(r"\S", " ", bullet)
    return [outer + bullet + first, *((indent + line).rstrip() for line in rest)]


def _contained(text: str) -> Iterator[str]:
    """Yield the text's lines so that none starts a section, and no fence or comment swallows the rest of the file."""
    fence = ""
    for line in text.splitlines():
        if (mark := _FENCE.match(line)) and fence in ("", mark[1]):
            fence = "" if fence else mark[1]
        escaped = re.sub(r"^(\s*)(?=#{1,6}(?:\s|$)|[-=]+\s*$)", r"\1\\", line)
        yield line if fence else re.sub(r"(`[^`]+`)|<!--", lambda found: found[1] or "<\\!--", escaped)
    if fence:
        yield fence


def _with_words_changed(written: str, old: str, new: str) -> str:
    """`old` is what the importer made of `written`. Carry each difference between it and `new` over to `written`."""
    raw, before, after = (_TOKEN.findall(each) for each in (written, old, new))
    spaced = [" " if token.isspace() else token for token in before]
    aligned = SequenceMatcher(None, spaced, [" " if token.isspace() else token for token in raw], autojunk=False)
    place = {a + step: b + step for a, b, size in aligned.get_matching_blocks() for step in range(size)}
    for change, start, end, new_start, new_end in reversed(SequenceMatcher(None, before, after, False).get_opcodes()):
        if change == "equal":
            continue
        covered = [place[at] for at in range(start, end) if at in place]
        point = place[start - 1] + 1 if start - 1 in place else place.get(start, len(raw))
        span = slice(covered[0], covered[-1] + 1) if covered else slice(point, point)
        raw[span] = after[new_start:new_end]
    return "".join(raw)


def _said_by(lines: list[str]) -> list[str]:
    outer = markers_of(lines[0])[0]
    snippet = "\n".join(line.removeprefix(outer) for line in lines)
    return [each.text for each in MarkdownFile(snippet.encode(errors="replace")).statements]


def _table_header(file: MarkdownFile, row: int) -> list[str]:
    """Return the two lines that open the table, if this line is one of a table's rows."""
    while _CELL_BORDER.search(file.line(row)):
        if _TABLE_RULE.fullmatch(file.line(row)):
            return [file.line(row - 1), file.line(row)]
        row -= 1
    return []


def _table_row(header: str, old_row: str, text: str) -> str:
    """Text that names the columns, as an imported row does, is spread over them. Any other goes in the first."""
    names = [cell.strip(" *") for cell in _CELL_BORDER.split(header.strip("> \t").strip("|"))]
    flat = " ".join(text.split()).replace("|", "\\|")
    unnamed, *named = re.split(rf"(?:^|; )({'|'.join(map(re.escape, filter(None, names)))}): ", flat)
    cells = dict(zip(named[::2], named[1::2], strict=True))
    if unnamed or len(cells) * 2 != len(named):
        cells = {names[0]: flat}
    return f"{markers_of(old_row)[0]}| {' | '.join(cells.pop(name, '') for name in names)} |"
