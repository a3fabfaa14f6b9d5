"""A plan is a memory about a day to come. It is served before that day, and comes back for a check after it."""

import re
from datetime import date

from muniment.app.governance.days import day_said, days_named
from muniment.models.instants import DAY, Instant, to_datetime
from muniment.models.memories.claim import Claim
from muniment.models.memories.memory import Memory
from muniment.models.vocabulary import Kind, Standing

_PLAN_KINDS = (Kind.EVENT, Kind.OPEN_LOOP)
_LOOKS_AHEAD = re.compile(
    r"(?i)\b(?:will|(?:am|is|are|['’][ms]|['’]re) (?:going|flying|moving|travell?ing|visiting|meeting|starting|on)"
    r"|plans?|planned|planning|scheduled|booked|upcoming|due|deadline|appointment|trip|flight|fly|flies|holiday|vacation"
    r"|wedding|interview|exam|surgery"
    r"|werde|wirst|wird|plan(?:e|st|t)|geplant|\w*termin|reise|urlaub|flieg\w+|flug|umzug|frist"
    r"|prévue?|rendez-vous|voyage|cita|viaje|planea|appuntamento|viaggio|viagem)\b|['’]ll\b|予定|计划|打算|планиру"
)
_LOOKS_BACK = re.compile(r"(?i)\b(?:was|were|went|had|flew|took|since|war|waren|hatte|seit|était|fue)\b")
_LONGEST_PLAN = 400


def announced_at(memory: Memory) -> Instant | None:
    """Return when a plan that starts later may first be served, as upcoming, which is when it was approved.

    A rule that starts later is no plan: served early, it would be obeyed early.
    """
    claim, approved = memory.claim, memory.promoted_at
    if claim is None or approved is None or memory.since is None or memory.since <= approved:
        return None
    is_plan = claim.kind in _PLAN_KINDS or (claim.kind in (Kind.FACT, Kind.DECISION) and _looks_ahead(claim))
    return approved if is_plan and memory.standing is Standing.CONFIRMED else None


def passed_at(memory: Memory) -> Instant | None:
    """Return the end of a plan's last day, taken from its words or else from its start. An end date needs neither."""
    claim = memory.claim
    if claim is None or claim.valid_to is not None:
        return None
    said = day_said(claim.content, claim.claimed.recorded_at or memory.recorded_at)
    last = max(days_named(claim.content, said), default=None)
    if last and (last > said or _is_plan_told_late(claim)):
        return _end_of(last)
    if claim.valid_from is not None and claim.kind in _PLAN_KINDS and claim.valid_from > memory.recorded_at:
        return _end_of(to_datetime(claim.valid_from).date())
    return None


def _is_plan_told_late(claim: Claim) -> bool:
    """Chats remember plans long after their day. A record that states its own status is kept as history instead."""
    may_be_plan = claim.kind in (Kind.FACT, *_PLAN_KINDS) and claim.claimed.promotion_state is None
    return may_be_plan and (claim.kind is Kind.OPEN_LOOP or _looks_ahead(claim))


def _looks_ahead(claim: Claim) -> bool:
    text = claim.content
    return len(text) <= _LONGEST_PLAN and bool(_LOOKS_AHEAD.search(text)) and not _LOOKS_BACK.search(text)


def _end_of(day: date) -> Instant:
    return ((day - date(1970, 1, 1)).days + 1) * DAY
