"""This module lists the released layouts of a packet's text, and checks that a text says only what its items do."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from muniment.app.packets import grouped, grouped_seed, seed, text
from muniment.app.packets.selection import Cost, Line, Render
from muniment.app.packets.text import Frame, Outline
from muniment.models.errors import UpgradeNeeded
from muniment.models.packets.packet import Basis, Format, Item, Manifest, Placement
from muniment.models.vocabulary import Standing

VERSIONS = {Format.TEXT: grouped.RENDERER, Format.SEED: grouped_seed.RENDERER}
"""A new packet of each format is rendered with these."""

_LIKE_AN_ITEM = re.compile(r"^ *(?:\[m-|[A-Z]-\w+: )", re.MULTILINE)

_Placed = Sequence[tuple[Item, Placement]]


class Renderer(NamedTuple):
    item: Render
    sections: Callable[[Sequence[Line]], list[str]]
    frame: Callable[[Outline], Frame]
    """It gives the lines above and below the items."""
    reserve: Callable[[Outline], Frame]
    """It gives a frame that costs no less, before the items are known."""
    closing: Callable[[Basis, str, int], str]
    shows_only: Callable[[str, _Placed], bool]
    """It says whether the text inside a frame is these items and nothing else."""
    itemised: bool = False
    """Its frame depends on the items."""

    def room(self, outline: Outline, eligible: int) -> Cost:
        """Return what the longest possible frame leaves, so that ids which are not yet known cannot sway selection."""
        head, tail = self.reserve(outline)
        closing = self.closing(outline.basis, text.LONGEST_PACKET_ID, max(2, eligible))
        return Cost.limit(outline.basis.request).minus(Cost.of([*head, *tail, closing]))


def renderer_of(basis: Basis) -> Renderer:
    if basis.versions.renderer not in _RENDERERS:
        raise UpgradeNeeded("This packet")
    return _RENDERERS[basis.versions.renderer]


def says_only(body: str, items: Sequence[Item], manifest: Manifest) -> bool:
    """Say whether a text, without its closing line, is the manifest's frame around these items' words and authors."""
    renderer = renderer_of(manifest)
    head, tail = map(text.joined, renderer.frame(Outline(manifest, items, manifest.exclusions, manifest.complete)))
    if _LIKE_AN_ITEM.search(head + tail):  # The device words its own notices, and one must not pass for an item.
        return False
    if not (body.startswith(head) and body[len(head) :].endswith(tail)):
        return False
    return renderer.shows_only(body[len(head) : len(body) - len(tail)], list(zip(items, manifest.items, strict=True)))


def _flat_shows_only(
    pattern: re.Pattern[str], write: Callable[[Item, Placement, Sequence[str]], str], inside: str, placed: _Placed
) -> bool:
    unsaid = {item.id: (item, placement) for item, placement in placed}
    *entries, rest = re.split(r"\n(?!  \| )", inside)
    for entry in (each for each in entries if each not in text.HEADINGS):
        found = pattern.fullmatch(entry)
        if not found or found["id"] not in unsaid:
            return False
        item, placement = unsaid.pop(found["id"])
        status = found["status"].split("; ")
        if status[0] != text.attribution(item) or not _honest(status, item) or entry != write(item, placement, status):
            return False
    return not unsaid and not rest


def _grouped_shows_only(pattern: re.Pattern[str], write: grouped.WriteEntry, inside: str, placed: _Placed) -> bool:
    """Lay the items out again, with the notes that the text gives each, and compare."""
    statuses = {
        found["id"]: list(filter(None, (found["status"] or "").split("; "))) for found in pattern.finditer(inside)
    }
    if not all(item.id in statuses and _honest(statuses[item.id], item) for item, _ in placed):
        return False
    lines = [
        grouped.line_of(item, item.standing, placement, grouped.notes_in(statuses[item.id], item), write)
        for item, placement in placed
    ]
    return inside == text.joined(grouped.sections(lines))


def _honest(status: Sequence[str], item: Item) -> bool:
    return ("ruled out" in status) == (item.standing is Standing.RULED_OUT)


_RENDERERS = {
    text.RENDERER: Renderer(
        item=text.item,
        sections=text.sections,
        frame=text.frame,
        reserve=text.frame,
        closing=text.closing,
        shows_only=partial(_flat_shows_only, text.ENTRY, text.entry),
    ),
    seed.RENDERER: Renderer(
        item=seed.item,
        sections=text.sections,
        frame=seed.frame,
        reserve=seed.reserve,
        closing=text.closing,
        shows_only=partial(_flat_shows_only, seed.ENTRY, seed.entry),
        itemised=True,
    ),
    grouped.RENDERER: Renderer(
        item=grouped.item,
        sections=grouped.sections,
        frame=grouped.frame,
        reserve=grouped.frame,
        closing=grouped.closing,
        shows_only=partial(_grouped_shows_only, grouped.ENTRY, grouped.entry),
    ),
    grouped_seed.RENDERER: Renderer(
        item=grouped_seed.item,
        sections=grouped.sections,
        frame=grouped_seed.frame,
        reserve=grouped_seed.reserve,
        closing=text.closing,
        shows_only=partial(_grouped_shows_only, grouped_seed.ENTRY, grouped_seed.entry),
        itemised=True,
    ),
}
