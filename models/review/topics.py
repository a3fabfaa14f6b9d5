"""A topic is the proposals about one thing, with what is in force about it. One decision settles all of them."""

from muniment.models.record import Record
from muniment.models.value import Value
from muniment.models.vocabulary import Word


class Fate(Word):
    """A fate says what becomes of one member of a topic when a wording is picked."""

    PICKED = "picked"
    MERGED = "merged"
    SUPERSEDED = "superseded"
    REJECTED = "rejected"
    MARKED = "marked"
    """It applies where the picked one does not, so it stays in force, marked as being in conflict."""
    LEFT = "left"


class Topic(Value):
    members: tuple[Record, ...]
    """Those in force come first, and then the proposals from the oldest."""
    plans: dict[str, dict[str, Fate]]
    """For each member that could be picked, this gives the fate of every member."""
