"""This view shows every wording of a topic with what would become of it, and the picked one in full."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from muniment.models.record import Record
from muniment.models.review.topics import Fate, Topic
from muniment.ui.markdown import BETWEEN_HEADINGS
from muniment.ui.page_context import PageContext
from muniment.ui.theme import Tone
from muniment.ui.widgets import describe
from muniment.ui.widgets.card import MemoryCard
from muniment.ui.widgets.layout import GUTTER, column, scrolling
from muniment.ui.widgets.table import Remarked, Table
from muniment.ui.widgets.text import Prose, label
from muniment.ui.words import ago, counted, name_of, tr

_FATES = {
    Fate.PICKED: tr("✓ Picked"),
    Fate.MERGED: tr("Merged"),
    Fate.SUPERSEDED: tr("Superseded"),
    Fate.REJECTED: tr("Rejected"),
    Fate.MARKED: tr("Stays, as a conflict"),
    Fate.LEFT: tr("Left as it is"),
}


class TopicView(QWidget):
    changed = Signal()
    """Another wording was picked, or one was left out."""

    def __init__(self, context: PageContext) -> None:
        super().__init__()
        self._context = context
        self.topic = Topic(members=(), plans={})
        self.picked: Record | None = None
        self._left_out: set[str] = set()
        self.title, self.card = label(role="title"), MemoryCard(Tone.ACCENT)
        columns = {tr("Will be"): self._fate, tr("Wording"): self._wording}
        self.table = Table[Record](tr("Wordings"), columns, key=lambda each: each.id, whole=True)
        self.table.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.table.setMinimumHeight(230)
        advice = Prose(
            tr("Pick the wording to keep, with a click or N. Leave out any that is about something else."), "muted"
        )
        parts = self.title, advice, self.table, self.card
        self.scroller = scrolling(column(*parts, spacing=10, margins=(GUTTER, 19, GUTTER, 0), grow=self.table))
        self.setLayout(column(self.scroller))
        self.table.clicked.connect(lambda index: self._pick(self.topic.members[index.row()]))

    @property
    def fates(self) -> dict[str, Fate]:
        plan = self.topic.plans[self.picked.id] if self.picked else {}
        return plan | dict.fromkeys(self._left_out.intersection(plan), Fate.LEFT)

    def display(self, topic: Topic) -> None:
        """The newest wording is picked at first. The person's choices last while the members stay the same."""
        same = topic.plans.keys() == self.topic.plans.keys()
        self.topic, self._left_out = topic, self._left_out if same else set()
        waiting = sum(not each.in_force for each in topic.members)
        title = counted("{n} proposal about one thing", "{n} proposals about one thing", waiting)
        self.title.setText(title)
        picked = [each for each in topic.members if same and self.picked and each.id == self.picked.id]
        self.picked = None
        if topic.members:
            self._pick((picked or topic.members)[-1])

    def turn(self, step: int) -> None:
        if self.picked:
            members = self.topic.members
            self._pick(members[(members.index(self.picked) + step) % len(members)])

    def leave_out(self) -> None:
        """Leave the picked one out, and pick the newest of the rest. Picking it again brings it back."""
        rest = [each for each in self.topic.members if each != self.picked and each.id not in self._left_out]
        if self.picked and rest:
            self._left_out.add(self.picked.id)
            self._pick(rest[-1])

    def _pick(self, member: Record) -> None:
        self.picked = member
        self._left_out.discard(member.id)
        self.table.seek(member.id)
        self.table.display(self.topic.members)
        self.card.display(member, self._context.now(), title=tr("Picked"))
        self.changed.emit()

    def _fate(self, member: Record) -> str:
        return _FATES[self.fates.get(member.id, Fate.LEFT)]

    def _wording(self, member: Record) -> Remarked:
        text = describe.text_of(member)
        return Remarked(text, " · ".join(filter(None, (self._standing(member), BETWEEN_HEADINGS.join(text.headings)))))

    def _standing(self, member: Record) -> str:
        if member.in_force:
            return tr("Must keep") if member.must_keep else tr("In force")
        return f"{name_of(member.provenance.author)}, {ago(member.provenance.recorded_at or 0, self._context.now())}"
