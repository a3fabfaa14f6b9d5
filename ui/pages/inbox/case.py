"""A case is one memory under review, as it stands on the screen, and what the window says of it."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from muniment.app.actions.inbox.briefing import Briefing, Counterpart
from muniment.app.governance.conditions.suggesting import condition_to_guard, suggested_condition
from muniment.app.governance.sensitive import sensitive_subject
from muniment.models.instants import Instant
from muniment.models.memories.conditions import AppliesWhen
from muniment.models.memories.memory import Link, Ruling
from muniment.models.review.inbox import InboxItem, Likeness, Matter
from muniment.models.review.reasons import Attention
from muniment.models.scopes import is_personal
from muniment.models.vocabulary import Boundary, Flag, Kind, PromotionState, Relation, Standing
from muniment.ui.memory.delivery import occasion, when_agents_get
from muniment.ui.memory.personal import audience
from muniment.ui.theme import Tone
from muniment.ui.widgets import describe
from muniment.ui.words import counted, day, name_of, quoted, tr


class Notice(NamedTuple):
    title: str = ""
    text: str = ""
    tone: Tone = Tone.PLAIN


@dataclass(frozen=True)
class Case:
    briefing: Briefing
    beside: str = ""
    """The reviewer turned to this counterpart, if not to the first."""
    choice: bool | None = None
    """This is the reviewer's choice of must-keep, once they have set it either way."""

    @property
    def item(self) -> InboxItem:
        return self.briefing.item

    @cached_property
    def other(self) -> Counterpart | None:
        counterparts = self.briefing.counterparts
        return next((each for each in counterparts if each.record.id == self.beside), next(iter(counterparts), None))

    @property
    def likeness(self) -> Likeness | None:
        return self.other.neighbour.relation if self.other else None

    @property
    def competes(self) -> bool:
        """The other is in force or waits, and conflicts with this one or may be replaced by it."""
        return self.other is not None and self.other.neighbour.relation.competes and not self.revives

    @property
    def revives(self) -> bool:
        """The other was turned down, and this one is much like it."""
        neighbour = self.other.neighbour if self.other else None
        return bool(neighbour and neighbour.turned_down and neighbour.relation is not Likeness.RELATED)

    @property
    def is_rival(self) -> bool:
        """The other is a proposal too, so that neither has the advantage."""
        return self.other is not None and self.other.record.promotion_state is PromotionState.PROPOSED

    @property
    def would_be_superseded(self) -> bool:
        """The other is a proposal to replace this one."""
        named = self.other is not None and self.item.id in self.other.record.supersedes
        return named and self.is_rival and self.likeness is Likeness.CONFLICT and not self.would_supersede

    @property
    def would_supersede(self) -> bool:
        if self.other is None or not self.competes:
            return False
        declared = {edge.type for edge in self.item.edges if edge.to == self.other.record.id}
        return Relation.SUPERSEDES in declared or not (self.is_rival or Relation.CONTRADICTS in declared)

    @property
    def awaits_another(self) -> bool:
        """This reviewer has approved it, and only someone else can give the second approval."""
        return Attention.AWAITS_SECOND in self.item.reasons

    @property
    def has_a_likely_answer(self) -> bool:
        """Otherwise no button stands out: not for either of two rivals, and never for promoting flagged text."""
        if self.competes and not (self.would_supersede or self.would_be_superseded):
            return False
        return not {Flag.GIVES_ORDERS, Flag.HIDDEN_CHARACTERS}.intersection(self.item.flags)

    @property
    def tones(self) -> tuple[Tone, Tone] | None:
        """These tones mark the words that differ. Only a replacement has a side that wins."""
        if self.likeness is Likeness.RELATED:
            return None
        return (Tone.GOOD, Tone.DANGER) if self.would_supersede else (Tone.WARNING, Tone.WARNING)

    @property
    def offers_must_keep(self) -> bool:
        plain = self.item.matter is Matter.PROPOSAL and self.item.standing is not Standing.DISPUTED
        return plain and not self.would_be_superseded and not self.awaits_another

    @property
    def must_keep(self) -> bool:
        if self.choice is not None:
            return self.choice
        return self.other.must_keep_in_its_place if self.other and self.would_supersede else self.briefing.must_keep

    @cached_property
    def to_guard(self) -> AppliesWhen | None:
        """A guard would watch for these, if promoting with one is on offer."""
        plain = self.offers_must_keep and self.likeness in (None, Likeness.RELATED)
        cautions = self.item.kind is Kind.CAUTION or suggested_condition(self.item.content).guardable
        on = (
            condition_to_guard(self.item)
            if plain and cautions and self.item.promotion_state is PromotionState.PROPOSED
            else None
        )
        return on if on and on.guardable else None

    @property
    def link(self) -> Link | None:
        """This is the proposed link that leads to the other."""
        return next((each for each in self.item.links if self.other and each.target == self.other.record.id), None)

    @property
    def must_keep_growth(self) -> int:
        """The decision would add this many tokens to must-keep."""
        freed = self.other.tokens if self.would_supersede and self.other and self.other.record.must_keep else 0
        own = 0 if self.item.applies_when else self.briefing.tokens  # With a condition, it takes no room at a start.
        counted_already = self.item.must_keep and self.item.standing is not Standing.APPROVED_ONCE
        return own * (self.must_keep - counted_already) - freed

    def standing(self, now: Instant, *, in_team: bool) -> Notice:
        """Say why it is here, apart from what it stands beside."""
        briefing, item = self.briefing, self.item
        if item.matter is Matter.CHECK:
            return Notice(tr("Due for a check"), " ".join(item.why), Tone.WARNING)
        if subject := sensitive_subject(item.content) if Attention.PERSONAL in item.reasons else None:
            offer = "" if item.boundary is Boundary.PRIVATE else tr(" Shift+P keeps it personal and private instead.")
            flagged = "".join(f" {describe.FLAGS[each][1]}" for each in item.flags if each in describe.FLAGS)
            title = tr("Looks like {subject}").format(subject=tr(subject.label))
            who = tr("If you promote it: ") + audience(item.scope, item.boundary, in_team=in_team)
            return Notice(title, who + offer + flagged, Tone.WARNING)
        if flags := [flag for flag in item.flags if flag is not Flag.NO_LINEAGE and flag in describe.FLAGS]:
            return Notice(describe.FLAGS[flags[0]][0], " ".join(describe.FLAGS[each][1] for each in flags), Tone.DANGER)
        if item.standing is Standing.APPROVED_ONCE:
            title = tr("Waits for another reviewer") if self.awaits_another else tr("Needs a second approval")
            said = tr("{who} approved it. No agent is served it until a second person does.")
            return Notice(title, said.format(who=", ".join(item.approved_by)), Tone.ACCENT)
        if item.standing in (Standing.ESCALATED, Standing.DEFERRED):
            until = briefing.snoozed_until
            said = tr("By {who}.") if until is None else tr("By {who}, until {day}.")
            said = tr("By {who}, to {whom}.") if briefing.escalated_to else said
            said = said.format(who=item.decided_by, whom=briefing.escalated_to, day=day(until or now, now))
            text = f"{said} {briefing.note}"
            return Notice(describe.standing_chip(item).text, text, Tone.WARNING)
        return Notice()

    def relation(self) -> Notice:
        other = self.other
        if self.item.matter is Matter.LINK and self.link:
            said = tr("Someone says: the left {relation} the right.").format(relation=tr(self.link.relation.label))
            return Notice(tr("Link proposed"), said, Tone.ACCENT)
        if self.item.standing is Standing.DISPUTED:
            sides = () if self.briefing.rivals else map(_side, self.briefing.rulings)
            return Notice(tr("Disputed"), "\n".join([self.briefing.dispute, *sides]), Tone.DANGER)
        if other is None or self.item.matter is not Matter.PROPOSAL or self.likeness is Likeness.RELATED:
            return Notice()
        reason = other.neighbour.finding.sentence(tr)
        if self.revives:
            return Notice(tr("Turned down before"), reason, Tone.DANGER)
        if self.likeness is Likeness.DUPLICATE:
            return Notice(tr("Likely duplicate"), reason, Tone.ACCENT)
        if self.would_be_superseded:
            return Notice(
                tr("Replacement"), tr("The proposal on the right says that it replaces this one."), Tone.WARNING
            )
        if other.neighbour.declared:
            return Notice(tr("Replacement") if self.would_supersede else tr("Conflict"), reason, Tone.WARNING)
        if self.likeness is Likeness.REVISES:
            return Notice(tr("May replace"), reason, Tone.WARNING)
        return Notice(tr("Likely rivals") if self.is_rival else tr("Likely conflict"), reason, Tone.DANGER)

    def effect(self) -> Notice:
        """Say what the likeliest decision would do."""
        other = self.other
        if self.item.matter is Matter.CHECK:
            return Notice(tr("If it is still true"), tr("It stays in force, and its review date starts afresh."))
        if self.item.matter is Matter.LINK:
            return Notice(tr("If you confirm"), tr("The link goes on the record, and packets honour it."))
        if self.item.standing is Standing.DISPUTED:
            return Notice(tr("If you settle it"), tr("What you keep is in force, for everyone."))
        if self.awaits_another:
            return Notice(
                tr("Nothing more to do"), tr("It is in the other reviewers' Needs you. To take it back, reject it.")
            )
        if self.briefing.needs_second and not self.revives:
            return Notice(
                tr("If you approve"), tr("It then waits for a second reviewer. No agent is served it until then.")
            )
        if self.revives:
            return Notice(tr("If you reject"), tr("It leaves the queue, and the earlier decision stands."))
        if other and self.would_supersede:
            return Notice(tr("If you supersede"), self._replacing(other))
        if other and self.would_be_superseded:
            text = tr("The one on the right is promoted in its place, and this one leaves the queue.")
            return Notice(tr("If you let it be replaced"), text)
        if other and self.likeness is Likeness.DUPLICATE:
            return Notice(tr("If it is a duplicate"), _merging(other))
        if other and self.competes:
            text = tr(
                "Supersede chooses the left. Keep both says that they are compatible. Kept as a conflict, "
                "both go into packets, marked."
            )
            waits = tr(" Either way of keeping leaves the right to be decided.") if self.is_rival else ""
            return Notice(tr("Your choice"), text + waits)
        return self._promoting()

    def _promoting(self) -> Notice:
        text = when_agents_get(self.item, must_keep=self.must_keep, now=self.briefing.at)
        if is_personal(self.item.scope) or not Boundary.INTERNAL.admits(self.item.boundary):
            text = audience(self.item.scope, self.item.boundary, in_team=False)
        elif obstacle := self.briefing.out_of_reach:
            text = f"{text} {obstacle.sentence(tr)}"
        if on := self.to_guard:
            text += " " + tr("Block and Ask first also set a guard, for when they {act}.").format(act=occasion(on))
        linked = tr(" Its links are confirmed with it.") if self.item.links else ""
        second = self.item.standing is Standing.APPROVED_ONCE
        return Notice(tr("If you countersign") if second else tr("If you promote"), text + linked)

    def extra_facts(self, now: Instant) -> tuple[dict[str, str], dict[str, str]]:
        item, other = self.item, self.other
        words = {each.record.id: quoted(describe.text_of(each.record)) for each in self.briefing.counterparts}
        links = (f"{tr(each.relation.label)} {words.get(each.target, each.target)}" for each in item.links)
        ours = {tr("Also said by"): ", ".join(map(name_of, item.witnesses)), tr("Links"): "\n".join(links)}
        theirs = {}
        if other and other.last_served is not None:
            said = counted("in {n} packet, last {day}", "in {n} packets, last {day}", other.packets)
            theirs[tr("Served")] = said.format(day=day(other.last_served, now))
        return {name: value for name, value in ours.items() if value}, theirs

    def _replacing(self, other: Counterpart) -> str:
        text = tr("The one on the right stays in history, as true until this takes over.")
        if self.is_rival:
            text = tr("The one on the right leaves the queue, replaced before it was ever in force.")
        resting = counted(
            " {n} memory depends on it and comes back for a check.",
            " {n} memories depend on it and come back for a check.",
            other.dependants,
        )
        was, will_be = other.record.boundary, self.item.boundary
        falls = tr(" Its boundary falls from {was} to {now}.").format(was=tr(was), now=tr(will_be))
        rises = tr(" Every version becomes {now}.").format(now=tr(will_be))
        boundary = "" if was is will_be else falls if was.admits(will_be) else rises
        return text + boundary + (resting if other.dependants else "")


def _merging(other: Counterpart) -> str:
    gains = other.merger.gains if other.merger else []
    losses = [loss.what for loss in other.merger.losses] if other.merger else []
    text = tr("It leaves the queue as a repeat of the one on the right, which stays as it is.")
    if gains:
        text = tr("It leaves the queue, and the one on the right takes over {gains}.").format(gains=", ".join(gains))
    return text + (tr(" This is not taken over: {losses}.").format(losses=", ".join(losses)) if losses else "")


def _side(ruling: Ruling) -> str:
    said = tr("{who} chose {verb}.").format(who=ruling.by, verb=describe.said(ruling.facts.disposition))
    return f"{said} {quoted(ruling.reason, 200)}" if ruling.reason else said
