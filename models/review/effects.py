"""A decision can do more than its verb says. An effect is one such thing, which every door tells the reviewer."""

from textwrap import shorten

from muniment.models.value import Value
from muniment.models.vocabulary import Word


class EffectKind(Word):
    MUST_KEEP_ENDED = "must_keep_ended"
    MUST_KEEP_REPLACED = "must_keep_replaced"
    MUST_KEEP_DROPPED = "must_keep_dropped"
    MUST_KEEP_NARROWED = "must_keep_narrowed"
    GUARD_WEAKENED = "guard_weakened"
    BOUNDARY_LOWERED = "boundary_lowered"
    BOUNDARY_RAISED = "boundary_raised"
    REACH_TAKEN_OVER = "reach_taken_over"
    REACH_WIDENED = "reach_widened"
    NO_ROOM = "no_room"
    TAKEN_OVER = "taken_over"
    LEFT_BEHIND = "left_behind"
    READ_AS = "read_as"


_SENTENCES = {
    EffectKind.MUST_KEEP_ENDED: "The must-keep memory {memory} is no longer in force.",
    EffectKind.MUST_KEEP_REPLACED: "The must-keep memory {memory} is replaced by “{after}”.",
    EffectKind.MUST_KEEP_DROPPED: "{memory} is no longer must-keep.",
    EffectKind.MUST_KEEP_NARROWED: "The must-keep memory {memory} applied {before}, and now applies {after}.",
    EffectKind.GUARD_WEAKENED: "The guard of {memory} falls from {before} to {after}.",
    EffectKind.BOUNDARY_LOWERED: "The boundary of {memory} falls from {before} to {after}.",
    EffectKind.BOUNDARY_RAISED: "The boundary of {memory} rises from {before} to {after}, in every version.",
    EffectKind.REACH_TAKEN_OVER: "Like what it replaces, {memory} applies {after}.",
    EffectKind.REACH_WIDENED: "{memory} applies {after}, though what it replaces applied only {before}.",
    EffectKind.NO_ROOM: "{memory} is not made must-keep, since must-keep would fill over half of a packet.",
    EffectKind.TAKEN_OVER: "{memory} takes over from its duplicate: {after}.",
    EffectKind.LEFT_BEHIND: "{memory} does not take over from its duplicate: {before}.",
    EffectKind.READ_AS: "{after}",
}


class Effect(Value):
    kind: EffectKind
    id: str
    content: str = ""
    """It is empty if the memory was erased."""
    before: str = ""
    after: str = ""

    def __str__(self) -> str:
        memory = f"“{excerpt(self.content)}” ({self.id})" if self.content else self.id
        return _SENTENCES[self.kind].format(memory=memory, before=self.before, after=self.after)


def excerpt(text: str) -> str:
    """Shorten a memory's words to what fits in a message."""
    short = shorten(text, 80, placeholder="…")
    return text[:79] + "…" if short == "…" else short
