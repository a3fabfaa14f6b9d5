"""A proposal is compared with each of these groups apart, so that a flood in one cannot crowd out another."""

from muniment.models.vocabulary import Word


class Group(Word):
    IN_FORCE = "in_force"
    WAITING = "waiting"
    CAUTION = "caution"
    """These are the must-keep cautions in force."""
    TURNED_DOWN = "turned_down"
