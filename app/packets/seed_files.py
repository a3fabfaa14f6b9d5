"""This module makes the two files that a seed points to, from that packet's items alone."""

from collections.abc import Iterator

from muniment.app.packets import seed, text
from muniment.models.instants import Instant, iso
from muniment.models.packets.packet import Item, Packet
from muniment.models.vocabulary import PromotionState


def seed_files(packet: Packet, expires_at: Instant) -> dict[str, str]:
    """Return each file's text, by its name."""
    notice = f"From packet {packet.id}. Stale at {iso(expires_at)}, or on a newer decision. Edits here are not read."
    held = {each.id for each in packet.items}
    sections = [line for each in packet.items for line in _section(each, held)]
    moves = [line for number, each in enumerate(seed.queue(packet.items), 1) for line in _move(number, each)]
    return {
        seed.SEED: "\n\n".join(["# Operating seed", notice, *sections]) + "\n",
        seed.TRAJECTORY: "\n\n".join(["# Trajectory", notice, *(moves or ["No open loop is in force."])]) + "\n",
    }


def _section(item: Item, held: set[str]) -> Iterator[str]:
    status = [text.attribution(item), item.standing.label, f"{item.stakes} stakes", f"{item.confidence} confidence"]
    status += [item.epistemic_status.label] if item.epistemic_status in text.DOUBTFUL else []
    status += ["outside source"] if item.provenance.trust in text.OUTSIDE else []
    status += ["must keep"] if item.must_keep else []
    confirmed = (edge for edge in item.edges if edge.promotion_state is PromotionState.CONFIRMED)
    status += [f"{edge.type.label} {edge.to}" for edge in confirmed if edge.to in held]
    yield f"## {item.id}"
    yield f"{seed.code(item.id, item.kind)}: {'; '.join(status)}"
    yield _quoted(text.words(item, short=False))
    if item.applies_when:
        yield _quoted(f"It applies {item.applies_when.label}.")
    if item.provenance.source:
        yield _quoted(f"Source: {item.provenance.source}")


def _move(number: int, item: Item) -> Iterator[str]:
    yield f"## {number}"
    yield f"{seed.code(item.id, item.kind)}: {text.attribution(item)} -> {seed.SEED}#{item.id}"
    yield _quoted(text.words(item, short=False))


def _quoted(words: str) -> str:
    """Quote the words, so that no line of a memory can pass for a heading."""
    return "\n".join(f"> {line}" for line in words.replace(text.FENCE, "\n").splitlines())
