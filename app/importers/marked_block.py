"""This module reads and writes the block of an instruction file that holds a packet, and notices edits to it."""

import re
from typing import NamedTuple

from muniment.app.ledger.encoding import letters
from muniment.models.errors import BadInput
from muniment.models.text import newline_of

_BEGIN = re.compile(r"(?m)^(?:\ufeff)?(<!-- muniment:begin(?: (\w+))?(?: (p-\w+))?[^\n]*?-->)[ \t]*\r?$")
_END = re.compile(r"(?m)^(<!-- muniment:end -->)[ \t]*\r?$")
_MARKER = re.compile(r"<!--(?=\s*muniment:)")


class Marked(NamedTuple):
    start: int
    end: int
    """The block runs from the first marker's first character to the second's last."""
    text: str
    edited: bool
    packet_id: str


def find_block(document: str) -> Marked | None:
    begins, ends = list(_BEGIN.finditer(document)), list(_END.finditer(document))
    if not begins and not ends:
        return None
    if len(begins) != 1 or len(ends) != 1 or ends[0].start() < begins[0].end():
        raise BadInput("Its Muniment markers are not one pair.", "Leave one muniment:begin and one muniment:end line.")
    text = _normal(document[begins[0].end() : ends[0].start()])
    return Marked(
        begins[0].start(1), ends[0].end(1), text, bool(text) and begins[0][2] != _seal(text), begins[0][3] or ""
    )


def with_block(document: str, text: str, packet_id: str) -> str:
    """Every character outside the block stays as it is, and the block takes the file's own line ending."""
    text = _normal(_MARKER.sub("<! --", text))
    newline = newline_of(document)
    block = f"<!-- muniment:begin {_seal(text)} {packet_id} -->\n{text}\n<!-- muniment:end -->".replace("\n", newline)
    if old := find_block(document):
        return document[: old.start] + block + document[old.end :]
    gap = "" if not document.lstrip("\ufeff") else newline if document.endswith("\n") else newline * 2
    return document + gap + block + newline


def without_block(document: str) -> str:
    """Line numbers are kept. What a packet said is not news, so the block is never imported."""
    if not (old := find_block(document)):
        return document
    return document[: old.start] + "\n" * document.count("\n", old.start, old.end) + document[old.end :]


def _normal(text: str) -> str:
    """An editor that changes line endings or trims lines has not edited the block."""
    return "\n".join(line.rstrip() for line in text.strip().split("\n"))


def _seal(text: str) -> str:
    return letters(text.encode(errors="replace"))
