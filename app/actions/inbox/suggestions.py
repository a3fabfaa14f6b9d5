"""Agents often give no kind or stakes, so the inbox suggests them from the wording, as an import guesses them."""

from muniment.models.memories.memory import AWAITING_REVIEW, Memory
from muniment.models.review.inbox import Suggestion
from muniment.models.vocabulary import Kind, Level


def suggestion_for(memory: Memory) -> Suggestion | None:
    from muniment.app.importers.phrasing import classify  # Its patterns are slow to compile, and a hook needs none.

    claim = memory.wording
    if memory.standing not in AWAITING_REVIEW or claim.kind is not Kind.FACT or not claim.author.startswith("agent:"):
        return None
    kind, stakes = classify(claim.content)
    if kind is Kind.FACT:
        return None
    return Suggestion(kind=kind, stakes=stakes if claim.stakes is Level.MEDIUM else claim.stakes)
