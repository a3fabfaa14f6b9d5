"""The released layouts of a packet's text, and the check that a text says only what its items do."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from muniment.app.packets import seed, text
from muniment.app.packets.selection import Render
from muniment.app.packets.text import Frame, Outline
from muniment.models.errors import UpgradeNeeded
from muniment.models.packets.packet import Basis, Format, Item, Manifest, Placement
from muniment.models.vocabulary import Standing

VERSIONS = {Format.TEXT: text.RENDERER, Format.SEED: seed.RENDERER}
"""What a new packet of each format is rendered with."""


class Renderer(NamedTuple):
    item: Render
    frame: Callable[[Outline], Frame]
    """The lines above and below the items."""
    reserve: Callable[[Outline], Frame]
    """A frame that costs no less, before the items are known."""
    entry: Callable[[Item, Placement, Sequence[str]], str]
    pattern: re.Pattern[str]
    """Reads an entry's id and status back."""
    itemised: bool = False
    """Whether its frame depends on the items."""


_RENDERERS = {
    text.RENDERER: Renderer(text.item, text.frame, text.frame, text.entry, text.ENTRY),
    seed.RENDERER: Renderer(seed.item, seed.frame, seed.reserve, seed.entry, seed.ENTRY, itemised=True),
}


def renderer_of(basis: Basis) -> Renderer:
    if basis.versions.renderer not in _RENDERERS:
        raise UpgradeNeeded("This packet")
    return _RENDERERS[basis.versions.renderer]


def says_only(body: str, items: Sequence[Item], manifest: Manifest) -> bool:
    """Whether a text, without its closing line, is the manifest's frame around these items' words and authors."""
    renderer = renderer_of(manifest)
    frame = renderer.frame(Outline(manifest, items, manifest.exclusions, manifest.complete))
    head, tail = map(text.joined, frame)
    if not (body.startswith(head) and body[len(head) :].endswith(tail)):
        return False
    unsaid = {item.id: (item, placement) for item, placement in zip(items, manifest.items, strict=True)}
    for entry in re.split(r"\n(?!  \| )", body[len(head) : -len(tail)])[:-1]:
        if entry in text.HEADINGS:
            continue
        found = renderer.pattern.fullmatch(entry)
        if not found or found["id"] not in unsaid:
            return False
        item, placement = unsaid.pop(found["id"])
        status = found["status"].split("; ")
        honest = status[0] == text.attribution(item) and ("ruled out" in status) == (
            item.standing is Standing.RULED_OUT
        )
        if not honest or entry != renderer.entry(item, placement, status):
            return False
    return not unsaid and body[: -len(tail)].endswith("\n")
