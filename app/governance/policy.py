"""These defaults stand in where a person typed nothing."""

from muniment.models.instants import DAY, Instant
from muniment.models.memories.claim import Wording
from muniment.models.vocabulary import EpistemicStatus, Kind, Level, TruthClass

LAPSE_AFTER = 14 * DAY
REVIEW_AFTER = {Level.HIGH: 90 * DAY, Level.MEDIUM: 180 * DAY, Level.LOW: 365 * DAY}

GOVERNING_KINDS = frozenset({Kind.DECISION, Kind.CAUTION, Kind.INSTRUCTION, Kind.OPEN_LOOP})

_BY_KIND = {
    Kind.FACT: (TruthClass.SOURCE, EpistemicStatus.FACT),
    Kind.ARTIFACT: (TruthClass.SOURCE, EpistemicStatus.FACT),
    Kind.EVENT: (TruthClass.SOURCE, EpistemicStatus.FACT),
    Kind.HYPOTHESIS: (TruthClass.DERIVED, EpistemicStatus.HYPOTHESIS),
    Kind.OPEN_QUESTION: (TruthClass.SOURCE, EpistemicStatus.OPEN),
    Kind.OPEN_LOOP: (TruthClass.OPERATIONAL, EpistemicStatus.OPEN),
    Kind.DECISION: (TruthClass.OPERATIONAL, EpistemicStatus.DECISION),
    Kind.INSTRUCTION: (TruthClass.OPERATIONAL, EpistemicStatus.DECISION),
    Kind.PROCEDURE: (TruthClass.OPERATIONAL, EpistemicStatus.DECISION),
    Kind.CAUTION: (TruthClass.OPERATIONAL, EpistemicStatus.DECISION),
    Kind.PREFERENCE: (TruthClass.OPERATIONAL, EpistemicStatus.DECISION),
}


def truth_class(wording: Wording) -> TruthClass:
    return wording.truth_class or _BY_KIND[wording.kind][0]


def epistemic_status(wording: Wording) -> EpistemicStatus:
    return wording.epistemic_status or _BY_KIND[wording.kind][1]


def review_date(wording: Wording, now: Instant) -> Instant | None:
    """Operational truth always has a condition on which it is looked at again."""
    if truth_class(wording) is not TruthClass.OPERATIONAL or wording.reopen_conditions:
        return None
    return now + REVIEW_AFTER[wording.stakes]
