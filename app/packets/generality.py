"""A statement's wording suggests how likely it is to bind any task. Released policies depend on these scores."""

from muniment.models.memories.claim import Claim


def generality(claim: Claim) -> int:
    return 0
