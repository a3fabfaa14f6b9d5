"""These decisions concern more than one card: a whole topic, combining, splitting and holding for all projects."""

from collections.abc import Sequence
from functools import partial

from muniment.app.actions.review import dispositions, regrouping
from muniment.app.actions.review.writing import edit
from muniment.models.record import Record
from muniment.models.review.inbox import Matter
from muniment.models.review.topics import Fate
from muniment.models.vocabulary import Level, Standing
from muniment.ui.memory.regrouping import COMBINE, SPLIT, ask_to_combine, ask_to_split
from muniment.ui.memory.several import tally
from muniment.ui.memory.verbs import PROMOTE, REJECT
from muniment.ui.page_context import PageContext
from muniment.ui.pages.inbox.case import Case
from muniment.ui.pages.inbox.decisions import DUPLICATE, Action, Decide, without_progress
from muniment.ui.pages.inbox.topic_view import TopicView
from muniment.ui.widgets.describe import text_of
from muniment.ui.widgets.verbs import Offer, Offers, Verb
from muniment.ui.words import quoted, tr

AS_SUGGESTED = Verb(tr("Promote as suggested"), "5")
EVERYWHERE = Verb(tr("For all projects"), "A")
LEAVE_OUT = Verb(tr("Leave this one out"), "L")
VERBS = (LEAVE_OUT, AS_SUGGESTED, EVERYWHERE, COMBINE, SPLIT)


class Regrouping:
    def __init__(self, context: PageContext, decide: Decide) -> None:
        self._context = context
        self._decide = decide

    def on_topic(self, view: TopicView, picked: Record) -> Offers:
        topic, fates = view.topic, view.fates
        members = [each for each in topic.members if fates[each.id] is not Fate.LEFT]
        waiting = [each.id for each in members if each.standing is Standing.PENDING]
        kept = tr("Kept {text} for its topic.").format(text=quoted(text_of(picked)))
        keep = self._offer(waiting, kept, regrouping.decide_topic, fates=fates)
        reject = partial(self._decide, waiting, partial(dispositions.reject, ids=waiting))
        offers = {PROMOTE: keep._replace(label=tr("Keep this wording"), primary=not picked.flags)}
        if len(members) > 1:
            offers[LEAVE_OUT] = Offer(view.leave_out)
            offers[COMBINE] = Offer(partial(ask_to_combine, self._context, members))
        if waiting:
            offers[REJECT] = Offer(partial(reject, partial(tally, tr("Rejected {count}."))), tr("Reject the proposals"))
        return offers

    def with_several(self, offers: Offers, ids: Sequence[str]) -> Offers:
        merge = partial(self._decide, (), partial(regrouping.merge_repeats, ids=ids))
        repeats = Offer(partial(merge, partial(tally, tr("Merged {count}."))), tr("Merge repeats"))
        return _after_the_first(offers, {DUPLICATE: repeats})

    def with_case(self, offers: Offers, case: Case, twins: Sequence[Record]) -> Offers:
        """Add to the decisions on one proposal. `twins` say the same in other projects."""
        item, other = case.item, case.other
        if item.matter is not Matter.PROPOSAL or item.standing is not Standing.PENDING or PROMOTE not in offers:
            return offers
        text, early = quoted(text_of(item)), {}
        alone = not (case.competes or case.revives)
        if twins and alone:
            said, ids = tr("For all projects: {text}").format(text=text), [item.id, *(each.id for each in twins)]
            label = tr("For all projects (also in {scope})").format(scope=twins[0].scope)
            early[EVERYWHERE] = self._offer([item.id], said, regrouping.for_all_projects, ids=ids)._replace(label=label)
        if (suggested := item.suggested) and alone:
            label = tr("Promote as high-stakes {kind}") if suggested.stakes is Level.HIGH else tr("Promote as {kind}")
            said = tr("Promoted {text}").format(text=text)
            promote = self._offer([item.id], said, edit, ids=[item.id], changes=dict(suggested), must_keep=case.choice)
            early[AS_SUGGESTED] = promote._replace(label=label.format(kind=tr(suggested.kind.label)))
        late = {SPLIT: Offer(partial(ask_to_split, self._context, item))}
        if other and other.record.standing in (Standing.CONFIRMED, Standing.PENDING):
            late[COMBINE] = Offer(partial(ask_to_combine, self._context, [item, other.record]))
        return {**_after_the_first(offers, early), **late}

    def _offer(self, leaving: Sequence[str], said: str, action: Action, /, **arguments: object) -> Offer:
        return Offer(partial(self._decide, leaving, without_progress(action, **arguments), lambda _: said))


def _after_the_first(offers: Offers, added: Offers) -> Offers:
    first, *rest = offers.items()
    return dict([first, *added.items(), *rest])
