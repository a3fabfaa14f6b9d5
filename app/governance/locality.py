"""These rules say which events bear on which memories, so that a few can be folded without reading the rest."""

from muniment.app.governance import cooling, delegation
from muniment.models.ledger.events import Event, EventType


def needed_by(event: Event) -> list[str]:
    """Return the further subjects whose events must be folded together with this one."""
    subjects, facts = event.header.subjects, event.header.facts
    match event.type:
        case EventType.MEMORY_PROPOSED:
            return list(subjects[:1])
        case EventType.LINK_DECIDED | EventType.MEMORY_DECIDED if event.decides_succession or event.merges:
            return [subject for subject in subjects if subject.startswith("m-")]
        case EventType.RULE_APPLIED:
            return [str(facts.get("rule")), *_slots(event)]
        case EventType.MEMORY_COOLED:
            return [cooling.POLICY]
    return []


def unsettled_by(event: Event) -> list[str]:
    """Return the subjects that find the memories which this event can change without naming them."""
    match event.type:
        case EventType.RULE_SET:
            return [delegation.results_subject(rule_id) for rule_id in event.header.subjects[:1]]
        case EventType.RULE_APPLIED:
            return _slots(event)
        case EventType.POLICY_SET:
            return [cooling.COOLED]
    return []


def _slots(event: Event) -> list[str]:
    return [subject for subject in event.header.subjects if subject.startswith(delegation.SLOT_PREFIX)]
