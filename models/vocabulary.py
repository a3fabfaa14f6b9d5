"""Every closed vocabulary is defined here, once."""

import re
from enum import StrEnum
from functools import cached_property, lru_cache
from typing import Any, Self

from pydantic import GetCoreSchemaHandler, GetJsonSchemaHandler
from pydantic_core import CoreSchema, core_schema


class Word(StrEnum):
    """Each vocabulary forgives case, spaces and hyphens, and lists its words when it refuses one."""

    @classmethod
    def _missing_(cls, value: object) -> Self:
        folded = re.sub(r"[\s-]+", "_", str(value).strip().lower())
        for member in cls:
            if member.value == folded:
                return member
        raise ValueError(f"{str(value)[:40]!r} is not one of {', '.join(cls)}")

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        member = lru_cache(lambda value: cls(value))  # Calling an enum costs ten lookups.
        return core_schema.no_info_after_validator_function(member, core_schema.str_schema())

    @classmethod
    def __get_pydantic_json_schema__(cls, schema: CoreSchema, handler: GetJsonSchemaHandler) -> dict[str, Any]:
        return {"type": "string", "enum": [member.value for member in cls]}

    @cached_property
    def rank(self) -> int:
        """Return its position in the order of definition, for the vocabularies that are scales."""
        return list(type(self)).index(self)

    @property
    def label(self) -> str:
        return self.value.replace("_", " ")


class Kind(Word):
    FACT = "fact"
    DECISION = "decision"
    HYPOTHESIS = "hypothesis"
    INSTRUCTION = "instruction"
    ARTIFACT = "artifact"
    EVENT = "event"
    PROCEDURE = "procedure"
    CAUTION = "caution"
    PREFERENCE = "preference"
    OPEN_QUESTION = "open_question"
    OPEN_LOOP = "open_loop"


class TruthClass(Word):
    SOURCE = "source_truth"
    DERIVED = "derived_truth"
    OPERATIONAL = "operational_truth"


class EpistemicStatus(Word):
    FACT = "fact"
    DECISION = "decision"
    HYPOTHESIS = "hypothesis"
    OPEN = "open"
    CONTESTED = "contested"
    CORRECTED = "corrected"
    SUPERSEDED = "superseded"
    SPECULATIVE = "speculative"
    UNKNOWN = "unknown"


class PromotionState(Word):
    PROPOSED = "proposed"
    DERIVED = "derived"
    CONFIRMED = "confirmed"
    REJECTED = "rejected"
    SUPERSEDED = "superseded"


class Standing(Word):
    """A standing is the finer word behind a promotion state."""

    DERIVED = "derived"
    PENDING = "pending"
    ESCALATED = "escalated"
    DEFERRED = "deferred"
    DISPUTED = "disputed"
    APPROVED_ONCE = "approved_once"
    CONFIRMED = "confirmed"
    SUPERSEDED = "superseded"
    RETIRED = "retired"
    MERGED = "merged"
    REJECTED = "rejected"
    RULED_OUT = "ruled_out"
    RETRACTED = "retracted"
    WITHDRAWN = "withdrawn"
    # The rest are never stored: they follow from the time of reading, or from a missing body.
    LAPSED = "lapsed"
    SCHEDULED = "scheduled"
    EXPIRED = "expired"
    ERASED = "erased"

    @property
    def state(self) -> PromotionState:
        match self:
            case Standing.DERIVED:
                return PromotionState.DERIVED
            case Standing.CONFIRMED | Standing.SCHEDULED | Standing.EXPIRED:
                return PromotionState.CONFIRMED
            case Standing.SUPERSEDED | Standing.RETIRED | Standing.MERGED:
                return PromotionState.SUPERSEDED
            case Standing.REJECTED | Standing.RULED_OUT | Standing.RETRACTED | Standing.WITHDRAWN | Standing.ERASED:
                return PromotionState.REJECTED
            case _:
                return PromotionState.PROPOSED


class Level(Word):
    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"


class Boundary(Word):
    PUBLIC = "public"
    INTERNAL = "internal"
    CONFIDENTIAL = "confidential"
    PRIVATE = "private"

    def admits(self, other: "Boundary") -> bool:
        return other.rank <= self.rank


class Trust(Word):
    UNKNOWN = "unknown"
    INTERNAL = "internal"
    EXTERNAL = "external"
    CLIENT_PROVIDED = "client_provided"


class BranchStatus(Word):
    CANONICAL = "canonical"
    BRANCH = "branch"
    FORK = "fork"
    EXPERIMENTAL = "experimental"
    MERGED = "merged"
    ABANDONED = "abandoned"


class Relation(Word):
    SUPERSEDES = "supersedes"
    SUPPORTS = "supports"
    CONTRADICTS = "contradicts"
    DERIVED_FROM = "derived_from"
    DEPENDS_ON = "depends_on"


class Disposition(Word):
    """A reviewer says this of one version. Superseding is a promotion together with a confirmed link."""

    PROMOTE = "promote"
    REJECT = "reject"
    MERGE = "merge"
    ESCALATE = "escalate"
    DEFER = "defer"
    RETIRE = "retire"
    RETRACT = "retract"


class Guard(Word):
    """A reviewer chooses what the hook does when a memory's path or command comes up. They run from mild to strict."""

    REMIND = "remind"
    ASK = "ask"
    BLOCK = "block"


class Flag(Word):
    """The gate noticed this, and the reviewer should see it."""

    CREDENTIAL_MASKED = "credential_masked"
    HIDDEN_CHARACTERS = "hidden_characters"
    GIVES_ORDERS = "gives_orders"
    NO_LINEAGE = "no_lineage"
    CHANGES_REACH = "changes_reach"
    TARGET_CHANGED = "target_changed"
    CITES_UNSERVED = "cites_unserved"
    NO_TRACE = "no_trace"
    OTHER_RECIPIENT = "other_recipient"
    PACKET_EXPIRED = "packet_expired"
    UNKNOWN_WORD = "unknown_word"


class Queue(Word):
    NEEDS_YOU = "needs_you"
    ROUTINE = "routine"
    SNOOZED = "snoozed"
    LAPSED = "lapsed"


class Role(Word):
    OWNER = "owner"
    REVIEWER = "reviewer"
    PROPOSER = "proposer"
    READER = "reader"
    SERVER = "server"


class Tier(Word):
    MUST = "must"
    SHOULD = "should"
    MAY = "may"
