"""This rule says what picking one wording does to the rest of a topic."""

from collections.abc import Mapping, Sequence

from muniment.app.governance.merging import covers
from muniment.models.memories.memory import Memory
from muniment.models.review.inbox import Likeness
from muniment.models.review.topics import Fate
from muniment.models.vocabulary import Standing

Relations = Mapping[frozenset[str], Likeness]
"""These are the conflicts, revisions and duplicates among the members, by the ids of both ends."""


def plan(picked: Memory, members: Sequence[Memory], relations: Relations) -> dict[str, Fate]:
    """A member that is tied to the picked one only by a long chain may be about something else, and is left."""

    def relation(one: Memory, other: Memory) -> Likeness | None:
        return relations.get(frozenset((one.id, other.id)))

    def fate(member: Memory) -> Fate:
        if member.id == picked.id:
            return Fate.PICKED
        if relation(picked, member) is Likeness.DUPLICATE:
            return Fate.MERGED
        ties = {(relation(picked, each), relation(each, member)) for each in near if relation(each, member)}
        if not ties:
            return Fate.LEFT
        if member.standing is not Standing.CONFIRMED:
            return Fate.REJECTED if picked.standing is Standing.CONFIRMED else Fate.SUPERSEDED
        if picked.standing is Standing.CONFIRMED and not relation(picked, member):
            return Fate.LEFT  # They stood together before the proposal came.
        if ties == {(Likeness.REVISES, Likeness.REVISES)}:
            return Fate.LEFT  # Two guesses in a row are too weak to end what is in force.
        return Fate.SUPERSEDED if covers(picked.wording, member.wording) else Fate.MARKED

    near = [picked, *(each for each in members if relation(picked, each))]
    return {member.id: fate(member) for member in members}
