"""The library offers these changes, to one memory or to several at once."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QApplication, QCheckBox

from muniment.app.actions.importing.batches import put_forward
from muniment.app.actions.library.listing import LibraryFilter
from muniment.app.actions.library.records import records
from muniment.app.actions.review import bulk, dispositions
from muniment.app.actions.review.adjusting import adjust
from muniment.app.actions.review.cooling import warm
from muniment.app.actions.review.transaction import Outcome
from muniment.app.governance.transitions import Change, allowed_for
from muniment.models.record import Record
from muniment.models.vocabulary import Boundary, Disposition, PromotionState
from muniment.ui.commands import Group
from muniment.ui.memory.conditions import GuardDialog
from muniment.ui.memory.editor import Editor
from muniment.ui.memory.linking import ask_for_link
from muniment.ui.memory.project_field import ProjectField
from muniment.ui.memory.regrouping import COMBINE, SPLIT, ask_to_combine, ask_to_split
from muniment.ui.memory.several import MOST_SHOWN, tally
from muniment.ui.memory.verbs import EDIT, GUARD, PROMOTE, REJECT, RETIRE, RETRACT
from muniment.ui.memory.withdrawal import ask_to_erase, ask_to_retract
from muniment.ui.page_context import PageContext
from muniment.ui.pages.files.patches import ask_to_write
from muniment.ui.places import Place
from muniment.ui.widgets.describe import text_of
from muniment.ui.widgets.dialog import Dialog
from muniment.ui.widgets.fields import Choice, titled
from muniment.ui.widgets.layout import frame, row
from muniment.ui.widgets.verbs import Offer, Offers, Verb
from muniment.ui.words import counted, quoted, tr

MUST_KEEP = Verb(tr("Must keep"), "M")
CHANGE = Verb(tr("Change…"), "B")
PUT_FORWARD = Verb(tr("Put forward"), "F")
REVIEW = Verb(tr("Review"), "V")
LINK = Verb(tr("Link…"), "L")
WARM = Verb(tr("Warm"), "W")
COUNTERSIGN = Verb(tr("Countersign"), "C", Group.OTHER)
ATLAS = Verb(tr("Show in the atlas"), "A", Group.OTHER)
WRITE = Verb(tr("Write into a file…"), "Shift+W", Group.OTHER)
COPY = Verb(tr("Copy"), "Ctrl+C", Group.OTHER)
ERASE = Verb(tr("Erase…"), "Shift+Del", Group.OTHER)
VERBS = (
    PROMOTE,
    REJECT,
    PUT_FORWARD,
    REVIEW,
    EDIT,
    GUARD,
    MUST_KEEP,
    CHANGE,
    COMBINE,
    SPLIT,
    WARM,
    LINK,
    RETIRE,
    RETRACT,
    COUNTERSIGN,
    WRITE,
    ATLAS,
    COPY,
    ERASE,
)


class Changes:
    def __init__(self, context: PageContext, follow: Callable[[Outcome], object]) -> None:
        """`follow` is told of a new version, so that the list can stay on it."""
        self._context = context
        self._follow = follow

    def on_one(self, record: Record) -> Offers:
        if not (allowed := allowed_for(record)):
            return {}
        context, offer = self._context, partial(self._offer, record)
        adjustable = Change.ADJUST in allowed
        queue = context.queues.place_of(record.id)
        keeping = tr("No longer must-keep: {text}") if record.must_keep else tr("Must keep: {text}")
        keep = offer(keeping, dispositions.promote, must_keep=not record.must_keep)
        candidates = {
            PUT_FORWARD: Change.PUT_FORWARD in allowed and Offer(partial(self._put_forward, [record.id]), primary=True),
            REVIEW: queue and Offer(partial(context.go, queue, record.id), primary=True),
            PROMOTE: Disposition.PROMOTE in allowed
            and not (queue or adjustable)
            and offer(tr("Promoted {text}"), dispositions.promote),
            REJECT: Disposition.REJECT in allowed
            and record.promotion_state is not PromotionState.REJECTED
            and offer(tr("Rejected {text}"), dispositions.reject),
            EDIT: Change.EDIT in allowed and Offer(partial(Editor, context, record, record.must_keep, self._follow)),
            WARM: record.cooled and offer(tr("Warmed {text}"), warm),
            MUST_KEEP: adjustable and keep._replace(label=tr("Stop keeping") if record.must_keep else ""),
            RETIRE: Disposition.RETIRE in allowed and offer(tr("Retired {text}"), dispositions.retire),
            RETRACT: Disposition.RETRACT in allowed and Offer(partial(ask_to_retract, context, record)),
            GUARD: adjustable and Offer(partial(GuardDialog, context, record, self._follow)),
            LINK: Offer(partial(ask_for_link, context, record)),
            CHANGE: adjustable and Offer(partial(self._change, [record.id])),
            SPLIT: Change.EDIT in allowed and Offer(partial(ask_to_split, context, record)),
            WRITE: record.in_force and Offer(partial(ask_to_write, context, record.id)),
            COUNTERSIGN: adjustable
            and context.in_team
            and context.lock.name not in record.approved_by
            and offer(tr("Countersigned {text}"), dispositions.promote),
            ATLAS: Offer(partial(context.go, Place.ATLAS, record.id)),
            COPY: Offer(partial(self._copy, record)),
            ERASE: Offer(partial(ask_to_erase, context, record)),
        }
        return {verb: each for verb, each in candidates.items() if isinstance(each, Offer)}

    def on_several(self, ids: Sequence[str], chosen: LibraryFilter) -> Offers:
        def each(action: Callable[..., Outcome], said: str, label: str, taken: Sequence[str] = ids) -> Offer:
            def done(outcome: Outcome) -> None:
                self._context.report(outcome, tally(said, outcome))

            return Offer(lambda: self._context.decide(lambda reviewer, _: action(reviewer, taken), done), label)

        undecided = {
            PROMOTE: each(
                bulk.promote_routine,
                tr("Promoted {count}."),
                tr("Promote those shown") if ids[MOST_SHOWN:] else tr("Promote all"),
                ids[:MOST_SHOWN],
            ),
            REJECT: each(bulk.reject_routine, tr("Rejected {count}."), tr("Reject all")),
        }
        if chosen is LibraryFilter.DERIVED:
            return {PUT_FORWARD: Offer(partial(self._put_forward, ids), primary=True), **undecided}
        if chosen is LibraryFilter.PROPOSED:
            return undecided
        return {
            CHANGE: Offer(partial(self._change, ids), primary=True),
            COMBINE: Offer(partial(self._combine, ids)),
            RETIRE: each(dispositions.retire, tr("Retired {count}."), tr("Retire all")),
            WARM: each(warm, tr("Warmed {count}."), tr("Warm all")),
        }

    def _offer(self, record: Record, said: str, action: Callable[..., Outcome], **details: object) -> Offer:
        done = partial(self._context.report, message=said.format(text=quoted(text_of(record))))
        return Offer(lambda: self._context.decide(lambda reviewer, _: action(reviewer, [record.id], **details), done))

    def _combine(self, ids: Sequence[str]) -> None:
        self._context.read(partial(records, ids=ids), partial(ask_to_combine, self._context))

    def _copy(self, record: Record) -> None:
        QApplication.clipboard().setText(record.content)
        self._context.say(tr("Copied {text}").format(text=quoted(text_of(record))))

    def _put_forward(self, ids: Sequence[str]) -> None:
        def done(moved: Sequence[str]) -> None:
            self._context.say(
                counted("{n} candidate is now in the inbox.", "{n} candidates are now in the inbox.", len(moved))
            )

        self._context.write(lambda workspace, _: put_forward(workspace, ids), done)

    def _change(self, ids: Sequence[str]) -> None:
        title = counted("Change {n} memory", "Change {n} memories", len(ids))
        dialog = Dialog(
            self._context.window, title, tr("Change"), tr("Another project or audience makes a new version of each.")
        )
        move, scope = QCheckBox(tr("Move to")), ProjectField(self._context)
        scope.textEdited.connect(lambda: move.setChecked(True))
        dialog.field(tr("Applies to"), frame(row(move, scope)))
        unchanged = tr("Leave as it is")
        audiences: dict[Boundary | None, str] = {None: unchanged}
        audiences.update(titled(Boundary).items())
        boundary = dialog.field(tr("Visible to"), Choice(audiences))
        keep = dialog.field(tr("Must keep"), Choice({None: unchanged, True: tr("Yes"), False: tr("No")}))

        def done(outcome: Outcome) -> None:
            dialog.accept()
            self._context.report(outcome, tally(tr("Changed {count}."), outcome))
            self._follow(outcome)

        def submit() -> None:
            if move.isChecked():
                scope.require_confirmed()
            work = partial(
                adjust,
                ids=ids,
                scope=scope.text() if move.isChecked() else None,
                boundary=boundary.value,
                must_keep=keep.value,
            )
            self._context.decide(
                lambda reviewer, progress: work(reviewer, progress=progress), done, failed=dialog.refuse
            )

        dialog.ask(submit)
        scope.setFocus()
