"""These functions say, in the window's words, when agents will get a memory and when they last did."""

from muniment.models.instants import Instant
from muniment.models.memories.conditions import AppliesWhen
from muniment.models.packets.delivery import Delivery, Firings
from muniment.models.record import Record
from muniment.models.vocabulary import Guard
from muniment.ui.words import counted, moment, tr


def occasion(when: AppliesWhen) -> str:
    """Say what an agent must do for the condition to be met, in words that can follow "when they"."""
    parts = (
        when.paths and tr("touch {paths}").format(paths=", ".join(when.paths)),
        when.commands and tr("run {commands}").format(commands=", ".join(when.commands)),
        when.topic and tr("are asked about {topic}").format(topic=when.topic),
    )
    return tr(" or ").join(part for part in parts if part)


def when_agents_get(record: Record, *, must_keep: bool, now: Instant) -> str:
    """Say what promoting the proposal would do."""
    who = tr("Agents in {scope}").format(scope=record.scope) if record.scope else tr("Agents everywhere")
    if record.valid_time.end is not None and record.valid_time.end < now:
        return tr("No agent will get it, because its end date has passed.")
    if record.applies_when:
        return tr("{who} get it when they {act}.").format(who=who, act=occasion(record.applies_when))
    if must_keep:
        return tr("{who} get it at every start, and a running session at its next prompt.").format(who=who)
    if record.provenance.author.startswith("system:"):
        return tr("{who} get it at a start if there is room, or when their work bears on it.").format(who=who)
    said = tr("{who} get it at their next prompt. Later sessions get it at the start while there is room.")
    return said.format(who=who)


def how_it_fares(record: Record, delivery: Delivery, now: Instant) -> str:
    if delivery.last_served is None:
        served = tr("It has never been served.")
    else:
        served = tr("It was last served {when}, to {agent}.")
        served = served.format(when=moment(delivery.last_served, now), agent=delivery.recipient)
    why = delivery.obstacle.sentence(tr) if delivery.obstacle else ""
    return " ".join(filter(None, [served, why, fired(record.guard, delivery.firings)]))


def fired(guard: Guard, firings: Firings | None) -> str:
    if firings is None:
        return ""
    if guard is Guard.BLOCK:
        return counted("Its guard has blocked {n} call.", "Its guard has blocked {n} calls.", firings.blocked)
    if guard is Guard.ASK:
        return counted("Its guard has asked about {n} call.", "Its guard has asked about {n} calls.", firings.asked)
    said = counted("It has been a reminder {n} time.", "It has been a reminder {n} times.", firings.reminded)
    return said if firings.reminded else ""
