"""This module says which decisions are on offer for what is on the screen, and which action each one calls."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice
from typing import TypeAlias

from muniment.app.actions.intake.links import LinkRequest
from muniment.app.actions.review import bulk, dispositions, links
from muniment.app.actions.review.guarding import set_guard
from muniment.app.actions.review.renewal import renew
from muniment.app.actions.review.settle import settle
from muniment.app.actions.review.transaction import Outcome
from muniment.app.actions.review.writing import edit
from muniment.app.governance.transitions import Change, allowed_for
from muniment.models.errors import BadInput
from muniment.models.instants import DAY, Instant, iso, start_of
from muniment.models.review.inbox import Likeness, Matter
from muniment.models.review.reasons import Attention
from muniment.models.scopes import PERSONAL
from muniment.models.vocabulary import Boundary, Disposition, Guard, Standing
from muniment.ui.memory.conditions import GuardDialog
from muniment.ui.memory.editor import Editor
from muniment.ui.memory.several import MOST_SHOWN, tally
from muniment.ui.memory.verbs import EDIT, GUARD, PROMOTE, REJECT, RETIRE, RETRACT
from muniment.ui.page_context import PageContext
from muniment.ui.pages.inbox.case import Case
from muniment.ui.pages.inbox.lazy_dialogs import ask_to_escalate, ask_to_retract
from muniment.ui.widgets.describe import text_of
from muniment.ui.widgets.dialog import Dialog
from muniment.ui.widgets.fields import line
from muniment.ui.widgets.verbs import Offer, Offers, Verb
from muniment.ui.words import quoted, tr

SUPERSEDE = Verb(tr("Supersede"), "S")
KEEP_PERSONAL = Verb(tr("Keep personal"), "Shift+P")
CONTRADICT = Verb(tr("Keep as conflict"), "C")
DUPLICATE = Verb(tr("Duplicate"), "2")
RULE_OUT = Verb(tr("Rule out"), "4")
SNOOZE = Verb(tr("Snooze"), "H")
SNOOZE_UNTIL = Verb(tr("Snooze until…"), "Shift+H")
ESCALATE = Verb(tr("Escalate"), "U")
ESCALATE_TO = Verb(tr("Escalate to…"), "Shift+U")
GUARDS = {
    Guard.BLOCK: Verb(tr("Promote and block"), "B"),
    Guard.ASK: Verb(tr("Promote and ask first"), "Shift+B"),
    Guard.REMIND: Verb(tr("Promote and remind"), "Ctrl+B"),
}
VERBS = (
    *(*GUARDS.values(), GUARD),
    *(SUPERSEDE, KEEP_PERSONAL, PROMOTE, CONTRADICT, DUPLICATE, REJECT, RULE_OUT),
    *(EDIT, SNOOZE, SNOOZE_UNTIL, ESCALATE, ESCALATE_TO, RETIRE, RETRACT),
)

_DECISIONS: dict[Verb, Disposition | Change] = {
    **dict.fromkeys((REJECT, RULE_OUT), Disposition.REJECT),
    **dict.fromkeys((SNOOZE, SNOOZE_UNTIL), Disposition.DEFER),
    **dict.fromkeys((ESCALATE, ESCALATE_TO), Disposition.ESCALATE),
    DUPLICATE: Disposition.MERGE,
    EDIT: Change.EDIT,
    RETIRE: Disposition.RETIRE,
    RETRACT: Disposition.RETRACT,
}
"""Every other verb promotes."""
_A_SNOOZE = 7 * DAY

Action: TypeAlias = Callable[..., Outcome]
"""An action takes the reviewer, then `reason` and `progress` by name."""
Decide: TypeAlias = Callable[[Sequence[str], Action, Callable[[Outcome], str]], None]
"""It takes the ids that leave the queue, the action, and what to say afterwards."""


class Decisions:
    def __init__(self, context: PageContext, decide: Decide) -> None:
        self._context = context
        self._decide = decide

    def on_case(self, case: Case) -> Offers:
        matters = {Matter.PROPOSAL: self._on_proposal, Matter.CHECK: self._on_check, Matter.LINK: self._on_link}
        offers = self._on_dispute(case) if case.item.standing is Standing.DISPUTED else matters[case.item.matter](case)
        if case.item.matter is Matter.LINK:  # Its verbs decide on the link, and not on the memory.
            return offers
        allowed = allowed_for(case.item)
        return {verb: each for verb, each in offers.items() if _DECISIONS.get(verb, Disposition.PROMOTE) in allowed}

    def on_several(self, ids: Sequence[str]) -> Offers:
        """Promoting and rejecting pass over whatever deserves a look of its own."""

        def each(action: Action, said: str, taken: Sequence[str] = ids) -> Callable[[], None]:
            return partial(self._decide, taken, partial(action, ids=taken), partial(tally, said))

        def snooze(until: Instant) -> None:
            each(without_progress(dispositions.defer, until=until), tr("Snoozed {count}."))()

        promote = each(bulk.promote_routine, tr("Promoted {count}."), ids[:MOST_SHOWN])
        reject = each(bulk.reject_routine, tr("Rejected {count}."))
        return {
            PROMOTE: Offer(promote, tr("Promote those shown") if ids[MOST_SHOWN:] else tr("Promote all"), primary=True),
            REJECT: Offer(reject, tr("Reject all")),
            **self._snoozes(snooze),
        }

    def _on_proposal(self, case: Case) -> Offers:
        ids, offer = [case.item.id], partial(self._offer, case)
        # Left unticked and untouched, the default applies, which depends on the verb.
        must_keep = True if case.must_keep else case.choice
        offers = {PROMOTE: offer(tr("Promoted {text}"), dispositions.promote, ids=ids, must_keep=must_keep)}
        beside = self._beside(case, must_keep)
        reject = offer(tr("Rejected {text}"), dispositions.reject, ids=ids)
        if case.revives:
            offers = {REJECT: reject, **offers}
        elif case.competes:
            offers = {verb: beside.pop(verb) for verb in (SUPERSEDE, PROMOTE, CONTRADICT) if verb in beside} or offers
        elif case.likeness is Likeness.DUPLICATE and DUPLICATE in beside:
            offers = {DUPLICATE: beside.pop(DUPLICATE), **offers}
        if Attention.PERSONAL in case.item.reasons and case.item.boundary is not Boundary.PRIVATE:
            changes = {"scope": PERSONAL, "boundary": Boundary.PRIVATE}
            kept = offer(tr("Kept personal and private: {text}"), edit, ids=ids, changes=changes)
            offers = {KEEP_PERSONAL: kept, **offers}
        guards = self._guards(case, must_keep)
        offers |= dict(islice(guards.items(), 2))
        offers[REJECT] = reject
        offers[EDIT] = Offer(partial(Editor, self._context, case.item, case.must_keep))
        later = self._snoozes(lambda until: offer(tr("Snoozed {text}"), dispositions.defer, ids=ids, until=until).run())
        offers[SNOOZE] = later[SNOOZE]
        offers[RULE_OUT] = offer(tr("Ruled out {text}"), dispositions.reject, ids=ids, ruled_out=True)
        offers[ESCALATE] = offer(tr("Escalated {text}"), dispositions.escalate, ids=ids)
        if self._context.in_team:
            offers[ESCALATE_TO] = Offer(partial(ask_to_escalate, self._context, ids))
        offers[SNOOZE_UNTIL] = later[SNOOZE_UNTIL]
        offers |= {verb: each for verb, each in (beside | guards).items() if verb not in offers}
        if case.awaits_another:
            return {verb: offers[verb] for verb in (REJECT, EDIT, ESCALATE_TO) if verb in offers}
        if case.item.standing is Standing.APPROVED_ONCE and not case.competes:
            countersign = offer(tr("Countersigned {text}"), dispositions.promote, ids=ids, must_keep=case.must_keep)
            offers[PROMOTE] = countersign._replace(label=tr("Countersign"))
        first = next(iter(offers))
        return offers | {first: offers[first]._replace(primary=case.has_a_likely_answer)}

    def _guards(self, case: Case, must_keep: bool | None) -> dict[Verb, Offer]:
        """Each promotes the proposal with a guard on the paths or commands that the panel names."""
        if not (on := case.to_guard):
            return {}
        guarding = partial(set_guard, reference=case.item.id, on=on, promoting=True, must_keep=must_keep)
        said = {
            Guard.BLOCK: (tr("Block"), tr("Promoted, and now blocks: {text}")),
            Guard.ASK: (tr("Ask first"), tr("Promoted, and now asks first: {text}")),
            Guard.REMIND: (tr("Remind"), tr("Promoted, and now reminds: {text}")),
        }
        offers = {
            GUARDS[guard]: self._offer(case, message, guarding, guard=guard)._replace(label=title)
            for guard, (title, message) in said.items()
        }
        return offers | {GUARD: Offer(partial(GuardDialog, self._context, case.item))}

    def _beside(self, case: Case, must_keep: bool | None) -> dict[Verb, Offer]:
        """Return the decisions that also concern the other card."""
        if case.other is None or case.other.record.standing is Standing.ERASED or case.other.neighbour.turned_down:
            return {}
        ours, theirs, offer = case.item.id, case.other.record.id, partial(self._offer, case)
        both = partial(dispositions.keep_both, new=ours, other=theirs, must_keep=must_keep)
        replace = partial(dispositions.supersede, old=theirs, new=ours, must_keep=must_keep)
        give_way = offer(tr("Superseded {text} with {other}"), dispositions.supersede, old=ours, new=theirs)
        return {
            SUPERSEDE: give_way._replace(label=tr("Let it be replaced"))
            if case.would_be_superseded
            else offer(tr("Superseded {other} with {text}"), replace),
            DUPLICATE: offer(tr("Merged {text} into {other}"), dispositions.merge, duplicate=ours, into=theirs),
            CONTRADICT: offer(tr("Promoted {text} in conflict with {other}"), both, contradict=True),
            PROMOTE: offer(tr("Promoted {text} beside {other}"), both, contradict=False)._replace(
                label=tr("Keep both")
            ),
        }

    def _on_dispute(self, case: Case) -> Offers:
        ours, rivals, offer = case.item.id, case.briefing.rivals, partial(self._offer, case)
        this = offer(tr("Settled for {text}"), settle, keep=[ours])._replace(label=tr("Keep this one"))
        every = offer(tr("Settled, keeping all: {text}"), settle, keep=[ours, *rivals])._replace(label=tr("Keep all"))
        offers = {SUPERSEDE: this, PROMOTE: every} if rivals else {PROMOTE: this}
        return offers | {REJECT: offer(tr("Rejected {text}"), dispositions.reject, ids=[ours])}

    def _on_check(self, case: Case) -> Offers:
        item, offer = case.item, partial(self._offer, case)
        offers = {
            PROMOTE: offer(tr("Still true: {text}"), renew, ids=[item.id])._replace(
                label=tr("Still true"), primary=True
            ),
            EDIT: Offer(partial(Editor, self._context, item, item.must_keep)),
            RETIRE: offer(tr("Retired {text}"), dispositions.retire, ids=[item.id]),
            RETRACT: Offer(partial(ask_to_retract, self._context, item)),
        }
        return offers | {REJECT: offer(tr("Rejected {text}"), dispositions.reject, ids=[item.id])}

    def _on_link(self, case: Case) -> Offers:
        if (proposed := case.link) is None:
            return {}
        link = LinkRequest(source=proposed.source, relation=proposed.relation, target=proposed.target)
        confirm = self._offer(case, tr("Confirmed the link to {other}"), links.confirm_link, link=link)
        reject = self._offer(case, tr("Rejected the link to {other}"), links.reject_link, link=link)
        return {
            PROMOTE: confirm._replace(label=tr("Confirm link"), primary=True),
            REJECT: reject._replace(label=tr("Reject link")),
        }

    def _offer(self, case: Case, said: str, action: Action, /, **arguments: object) -> Offer:
        other = quoted(text_of(case.other.record), 40) if case.other else ""
        message = said.format(text=quoted(text_of(case.item), 40 if "{other}" in said else 60), other=other)
        return Offer(partial(self._decide, [case.item.id], without_progress(action, **arguments), lambda _: message))

    def _snoozes(self, snooze: Callable[[Instant], object]) -> dict[Verb, Offer]:
        return {
            SNOOZE: Offer(lambda: snooze(self._context.now() + _A_SNOOZE)),
            SNOOZE_UNTIL: Offer(partial(self._ask_until, snooze)),
        }

    def _ask_until(self, snooze: Callable[[Instant], object]) -> None:
        dialog = Dialog(self._context.window, tr("Snooze"), tr("Snooze"), tr("It returns to Needs you on that day."))
        typed = dialog.field(tr("Until"), line("", iso(self._context.now() + _A_SNOOZE)[:10]))
        typed.selectAll()

        def submit() -> None:
            if (until := start_of(typed.text())) <= self._context.now():
                raise BadInput(tr("That day has already begun."), tr("Give a later one."))
            dialog.accept()
            snooze(until)

        dialog.ask(submit)


def without_progress(action: Action, /, **arguments: object) -> Action:
    """Wrap an action that reports no progress, so that it can be called like one that does."""
    return lambda reviewer, progress, **more: action(reviewer, **arguments, **more)
