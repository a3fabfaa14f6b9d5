"""These rules say why a memory comes back for a check. It stays in force meanwhile, unless it has expired."""

import re
from collections.abc import Iterable, Iterator

from muniment.app.governance import plans, policy
from muniment.app.governance.succession import newest_versions
from muniment.models.errors import BadInput
from muniment.models.instants import FOREVER, Instant, iso, start_of
from muniment.models.memories.memory import Link, Lookup, Memory, Ruling
from muniment.models.review.checks import Cause, Occasion
from muniment.models.vocabulary import PromotionState, Relation, Standing

_RESTS_ON = {Relation.DEPENDS_ON: "depends on", Relation.DERIVED_FROM: "is derived from"}
_PASSED = "day passed"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = r"\d{1,2}(?:st|nd|rd|th)?"
_DATE = re.compile(
    rf"(?i)\b(?:(\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{{4}}|(?:{_DAY} {_MONTH}|{_MONTH} {_DAY}),? \d{{4}})"
    rf"|({_MONTH} \d{{4}}))\b"
)


def check_from(memory: Memory) -> Instant | None:
    """Neither it nor its links need a person before this, so a search for those that do reads few memories."""
    ruling, claim = memory.ruling, memory.claim
    if memory.standing is not Standing.CONFIRMED or ruling is None or claim is None:
        return None
    links_wait = any(link.state is PromotionState.PROPOSED for link in memory.outgoing())
    if ruling.sampled or claim.reopen_conditions or links_wait or any(_dependencies(memory)):
        return 0
    first = min(memory.until, ruling.facts.review_by or FOREVER, plans.passed_at(memory) or FOREVER)
    return None if first == FOREVER else first


def causes(memory: Memory, lookup: Lookup, now: Instant, matching: Iterable[Memory] = ()) -> tuple[Cause, ...]:
    """`matching` are the later memories in force that hold the words of its reopen condition."""
    ruling = memory.ruling
    if memory.standing is not Standing.CONFIRMED or ruling is None or memory.claim is None:
        return ()
    if now >= memory.until:
        # One that was promoted as history, after its end, has not expired.
        why = f"It expired on {_day(memory.until - 1)}."
        return (Cause(occasion=Occasion.EXPIRED, why=why, since=memory.until),) if ruling.at < memory.until else ()
    found = [*_changed_dependencies(memory, lookup, now), *_conditions(memory, ruling, now, matching)]
    if (review_by := ruling.facts.review_by) and now >= review_by:
        why = f"Its review date, {_day(review_by)}, has come."
        found.append(Cause(occasion=Occasion.REVIEW_DATE, why=why, since=review_by))
    if (passed := plans.passed_at(memory)) and now >= passed:
        why = f"It is about a day that has passed, {_day(passed - 1)}."
        found.append(Cause(occasion=Occasion.DAY_PASSED, why=why, since=max(passed, memory.recorded_at), mark=_PASSED))
    if ruling.sampled:
        why = f"Rule {ruling.rule} promoted it, and it was drawn for a spot check."
        found.append(Cause(occasion=Occasion.RULE_SAMPLE, why=why, since=ruling.at))
    return tuple(cause for cause in found if cause.mark not in memory.checked)


def _dependencies(memory: Memory) -> Iterator[Link]:
    return (link for link in memory.outgoing() if link.confirmed and link.relation in _RESTS_ON)


def _changed_dependencies(memory: Memory, lookup: Lookup, now: Instant) -> Iterator[Cause]:
    """Say what happened to its dependencies after it was promoted. The reviewer could see earlier changes."""
    promoted_at = memory.promoted_at or 0
    for link in _dependencies(memory):
        needed = lookup(link.target)
        if needed is None or (fate := _fate(needed, lookup, now)) is None:
            continue
        what, at, cause = fate
        adopted_together = at == promoted_at and memory.batch is not None and cause.batch == memory.batch
        if at >= promoted_at and not adopted_together and cause.id != memory.id:
            yield Cause(
                occasion=Occasion.DEPENDENCY,
                why=f"It {_RESTS_ON[link.relation]} {needed.id}, which {what}.",
                since=at,
                memory=cause.id,
                mark=f"{cause.id} {Standing.ERASED if cause.erased else cause.standing}",
            )


def _fate(needed: Memory, lookup: Lookup, now: Instant) -> tuple[str, Instant, Memory] | None:
    """Say what became of it, when, and the version that shows it. A new version in the same words changes nothing."""
    newest = newest_versions(needed, lookup)[0] if now >= needed.until or needed.since is None else needed
    if needed.standing is Standing.RETRACTED:
        newest = needed
    decided_at = newest.ruling.at if newest.ruling else newest.recorded_at
    if newest.erased:
        return "was erased", now, newest
    if newest.standing in (Standing.RETRACTED, Standing.RETIRED, Standing.REJECTED, Standing.RULED_OUT):
        return f"was {newest.standing.label}", decided_at, newest
    if newest.id != needed.id and (
        not newest.claim or not needed.claim or newest.claim.content != needed.claim.content
    ):
        return f"was replaced by {newest.id}", max(newest.promoted_at or 0, newest.since or 0), newest
    if newest.reopened_at:
        return "is a proposal again", newest.reopened_at, newest
    return ("has expired", newest.until, newest) if now >= newest.until else None


def _conditions(memory: Memory, ruling: Ruling, now: Instant, matching: Iterable[Memory]) -> Iterator[Cause]:
    """A condition is prose. We can read a date in it and notice its words; failing those, we ask in due course."""
    claim = memory.wording
    if not claim.reopen_conditions:
        return
    for other in matching:
        if other.id != memory.id and (memory.batch is None or other.batch != memory.batch):
            why = f"{other.id} may meet its reopen condition."
            since = other.promoted_at or now
            yield Cause(occasion=Occasion.CONDITION, why=why, since=since, memory=other.id, mark=other.id)
    dated = min((each for each in _dates(claim.reopen_conditions) if each > ruling.at), default=None)
    at = dated or ruling.at + policy.REVIEW_AFTER[claim.stakes]
    if now >= at:
        why = f"The date in its reopen condition, {_day(at)}, has come."
        unchecked = f"Nobody has checked its reopen condition since {_day(ruling.at)}."
        yield Cause(occasion=Occasion.CONDITION, why=why if dated else unchecked, since=at)


def _dates(text: str) -> Iterator[Instant]:
    for day, month in _DATE.findall(text):
        try:
            yield start_of(day or f"1 {month}")
        except BadInput:
            continue


def _day(instant: Instant) -> str:
    return iso(instant)[:10]
