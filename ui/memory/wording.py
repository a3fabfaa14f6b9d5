"""These functions put links and events into the words of the pages."""

from muniment.models.memories.memory import Link
from muniment.models.vocabulary import Relation
from muniment.ui.words import tr

_LINKS = {
    Relation.SUPERSEDES: (tr("Replaces"), tr("Replaced by")),
    Relation.SUPPORTS: (tr("Supports"), tr("Supported by")),
    Relation.CONTRADICTS: (tr("Contradicts"), tr("Contradicted by")),
    Relation.DERIVED_FROM: (tr("Derived from"), tr("Source of")),
    Relation.DEPENDS_ON: (tr("Depends on"), tr("Needed by")),
}
RELATIONS = {relation: outwards for relation, (outwards, _) in _LINKS.items()}


def link_to(link: Link, other: str) -> str:
    """Say what the link means for the memory in view, in words that the other memory completes."""
    outwards, inwards = _LINKS[link.relation]
    words = outwards if link.target == other else inwards
    return words if link.confirmed else tr("{link} (proposed)").format(link=words)


def sentence(words: str) -> str:
    """Give the words a capital. Unlike `str.capitalize`, this leaves names alone."""
    return words[:1].upper() + words[1:]
