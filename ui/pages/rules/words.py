"""These functions put a rule and its trial into plain words."""

from muniment.models.review.delegation import RuleDraft, Trial
from muniment.ui.theme import Tone
from muniment.ui.words import counted, tr


def title(draft: RuleDraft) -> str:
    return draft.name or tr("Routine notes from {agent}").format(agent=draft.agent or tr("any agent"))


def verdict(tried: Trial) -> tuple[str, str, Tone]:
    """Return a banner's title, text and tone."""
    differed = len(tried.disagreed)
    if not tried.agreed + differed:
        return tr("No record yet"), tr("Nobody has decided on anything that it covers."), Tone.PLAIN
    text = counted(
        "It covers {n} proposal that a person has decided on. They promoted {agreed}.",
        "It covers {n} proposals that people have decided on. They promoted {agreed}.",
        tried.agreed + differed,
    ).format(agreed=f"{tried.agreed:,}")
    if differed:
        return counted("{n} disagreement", "{n} disagreements", differed), text, Tone.WARNING
    return tr("It agrees with you"), text, Tone.GOOD


def backlog(tried: Trial) -> str:
    return counted(
        "Turned on now, it would promote {n} waiting proposal.",
        "Turned on now, it would promote {n} waiting proposals.",
        len(tried.waiting),
    )
