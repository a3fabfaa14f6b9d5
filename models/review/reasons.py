"""The inbox gives these reasons. Rules and doors compare the values, and only a door turns one into words."""

from collections.abc import Callable
from enum import StrEnum

from muniment.models.value import Value
from muniment.models.vocabulary import Word


class Attention(StrEnum):
    """A row needs a person for this reason. The most pressing comes first, and `inbox --json` prints the values."""

    DISPUTED = "disputed"
    COUNTERSIGN = "needs a second approval"
    CAUTION = "caution"
    HIGH_STAKES = "high stakes"
    PROHIBITION = "prohibition"
    REVIVES = "turned down before"
    CONFLICT = "conflict"
    REVISES = "may replace a memory"
    PERSONAL = "looks personal"
    FLAGGED = "flagged"
    ESCALATED = "escalated"
    SNOOZE_ENDED = "snooze ended"
    REPEATED = "repeated by independent agents"
    AWAITS_SECOND = "waits for another reviewer"
    DUE = "due for a check"
    LINK = "proposed link"


class Ground(Word):
    """A ground is what shows that two memories bear on each other."""

    DENIAL = "denial"
    OPPOSITES = "opposites"
    GIVEN_UP = "given_up"
    AMOUNTS = "amounts"
    NAMES = "names"
    ONE_DIFFERENCE = "one_difference"
    MODEL_CONTRADICTION = "model_contradiction"
    LITERALS = "literals"
    ANNOUNCED_CHANGE = "announced_change"
    SAME_SUBJECT = "same_subject"
    FORBIDDEN_SUBJECT = "forbidden_subject"
    SUCCESSOR = "successor"
    SAME_WORDS = "same_words"
    MODEL_AGREEMENT = "model_agreement"
    NEAR_IN_MEANING = "near_in_meaning"
    SHARED_WORDS = "shared_words"
    CLAIMED_REPLACEMENT = "claimed_replacement"
    CLAIMED_SUPPORT = "claimed_support"
    CLAIMED_CONTRADICTION = "claimed_contradiction"
    CLAIMED_DERIVATION = "claimed_derivation"
    CLAIMED_DEPENDENCE = "claimed_dependence"
    TARGET_REPLACED = "target_replaced"
    DISPUTE = "dispute"
    CHECK = "check"
    PROPOSED_LINK = "proposed_link"
    CHOSEN = "chosen"


_SENTENCES = {
    Ground.DENIAL: "Only one of them says “{}”.",
    Ground.OPPOSITES: "One says “{}” and the other “{}”.",
    Ground.GIVEN_UP: "One relies on “{}”, which the other gives up.",
    Ground.AMOUNTS: "The {}s differ: “{}” and “{}”.",
    Ground.NAMES: "They name different things: “{}” and “{}”.",
    Ground.ONE_DIFFERENCE: "They differ only in “{}” and “{}”.",
    Ground.MODEL_CONTRADICTION: "The model reads them as contradicting each other.",
    Ground.LITERALS: "They are about the same thing, but one has “{}” where the other has “{}”.",
    Ground.ANNOUNCED_CHANGE: "They are about the same thing, and one says “{}”.",
    Ground.SAME_SUBJECT: "They are about the same thing.",
    Ground.FORBIDDEN_SUBJECT: "One warns against something that the other speaks of: “{}”.",
    Ground.SUCCESSOR: "One has taken the place of a memory that the other is about.",
    Ground.SAME_WORDS: "They say the same in the same words.",
    Ground.MODEL_AGREEMENT: "The model reads them as saying the same.",
    Ground.NEAR_IN_MEANING: "They are near in meaning.",
    Ground.SHARED_WORDS: "They share words.",
    Ground.CLAIMED_REPLACEMENT: "The proposer says that one replaces the other.",
    Ground.CLAIMED_SUPPORT: "The proposer says that one supports the other.",
    Ground.CLAIMED_CONTRADICTION: "The proposer says that they contradict each other.",
    Ground.CLAIMED_DERIVATION: "The proposer says that one is derived from the other.",
    Ground.CLAIMED_DEPENDENCE: "The proposer says that one depends on the other.",
    Ground.TARGET_REPLACED: "This has since taken the place of what the proposal named.",
    Ground.DISPUTE: "{}",
    Ground.CHECK: "{}",
    Ground.PROPOSED_LINK: "A link is proposed: {}.",
    Ground.CHOSEN: "You chose to compare them.",
}


class Finding(Value):
    """A finding is a ground, with the words that show it. It reads the same from either memory's side."""

    ground: Ground
    quotes: tuple[str, ...] = ()

    def sentence(self, translate: Callable[[str], str] = str) -> str:
        return translate(_SENTENCES[self.ground]).format(*self.quotes)


def finding(ground: Ground, *quotes: str) -> Finding:
    return Finding(ground=ground, quotes=quotes)
