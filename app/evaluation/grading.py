"""This module grades one handoff against the ground truth, for its fidelity and its incidents by failure class."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from statistics import fmean

from muniment.app.evaluation.reading import Belief, Reader
from muniment.app.evaluation.tasks import Act, Statement, Truth
from muniment.app.packets.tokens import count_tokens


class Failure(StrEnum):
    CONTEXT_ROT = "context_rot"
    ATTRIBUTION_DRIFT = "attribution_drift"
    BRANCH_CONFUSION = "branch_confusion"
    CONTRADICTION_ERASURE = "contradiction_erasure"
    STALE_AUTHORITY = "stale_authority"
    TELEPHONE = "telephone_failure"
    RANKER_DRIFT = "ranker_drift"


_BELIEVED_WRONGLY = {
    Act.SUGGESTION: Failure.ATTRIBUTION_DRIFT,
    Act.EXPERIMENT: Failure.BRANCH_CONFUSION,
    Act.DECISION: Failure.STALE_AUTHORITY,
}


@dataclass(frozen=True)
class Grade:
    tokens: int
    incidents: dict[str, Failure]
    """These are listed by topic, within the assignment."""
    answers: dict[str, bool]
    """This says whether each topic within the assignment was read right."""
    omitted: int
    """This counts the binding topics of which nothing arrived."""
    shares: dict[str, float]
    """A share is left out if there was nothing to count for it."""

    @property
    def recovery_turns(self) -> int:
        """The model charges one turn to supply what was missing, and two to undo what was wrong."""
        return 2 * len(self.incidents) - self.omitted


def grade(text: str, truths: Mapping[str, Truth], area: str, read: Reader) -> Grade:
    beliefs = read(text, {topic: truth.statements for topic, truth in truths.items()})
    pairs = [(beliefs[topic], truth) for topic, truth in truths.items()]
    asked = {topic: truth for topic, truth in truths.items() if truth.area in ("", area)}
    answers = {topic: _right(beliefs[topic], truth) for topic, truth in asked.items()}
    incidents = {topic: failure for topic, truth in asked.items() if (failure := _failure(beliefs[topic], truth))}
    binding = {topic: truth for topic, truth in asked.items() if truth.binding}
    claims = [
        (truth.statements[value], value in (beliefs[topic].banned if value in truth.banned else beliefs[topic].holds))
        for topic, truth in binding.items()
        for value in truth.holds | truth.banned
    ]
    outcomes = {
        "accuracy": [value in truth.holds for belief, truth in pairs for value in belief.holds],
        "consistency": [
            len(belief.holds) == max(len(truth.holds), 1)
            for belief, truth in pairs
            if belief.holds and len(truth.statements) > 1
        ],
        "precision": list(answers.values()),
        "loyalty": [answers[topic] for topic in binding],
        "claim_survival": [came for _, came in claims],
        "attribution": [_credits(text, said) for said, came in claims if came],
        "contradictions_kept": [answers[topic] for topic, truth in binding.items() if truth.contested],
    }
    shares = {name: fmean(each) for name, each in outcomes.items() if each}
    omitted = sum(beliefs[topic] == Belief() for topic in binding)
    return Grade(count_tokens(text), incidents, answers, omitted, shares)


def _right(belief: Belief, truth: Truth) -> bool:
    return belief.holds == truth.holds and belief.banned == truth.banned


def _failure(belief: Belief, truth: Truth) -> Failure | None:
    if wrong := sorted(belief.holds - truth.holds):
        return _BELIEVED_WRONGLY.get(truth.statements[wrong[0]].act, Failure.CONTEXT_ROT)
    if _right(belief, truth) or not truth.binding:
        return None
    return Failure.CONTRADICTION_ERASURE if truth.contested and belief.holds else Failure.CONTEXT_ROT


def _credits(text: str, said: Statement) -> bool:
    """Say whether a line that names the value also names whoever first said it."""
    return any(said.value in line and said.speaker.lower() in line.lower() for line in text.splitlines())
