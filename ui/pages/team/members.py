"""This page shows who is in the team, what each has contributed, and what was escalated to whom."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QStackedWidget

from muniment.app.actions.team.overview import contributed, status
from muniment.models.team.status import Contribution, Escalation, Teammate, TeamStatus
from muniment.models.vocabulary import Role
from muniment.ui.commands import Command
from muniment.ui.feature import Page
from muniment.ui.markdown import MemoryText
from muniment.ui.memory.wording import sentence
from muniment.ui.page_context import PageContext
from muniment.ui.pages.team.joining import Waiting
from muniment.ui.pages.team.membership import (
    TWO_PERSON_STAKES,
    ask_for_policy,
    ask_to_admit,
    ask_to_create,
    ask_to_invite,
    ask_to_remove,
)
from muniment.ui.pages.team.mirror import MirrorStrip
from muniment.ui.places import Place
from muniment.ui.widgets.buttons import Button
from muniment.ui.widgets.describe import said
from muniment.ui.widgets.layout import GUTTER, column, frame, row
from muniment.ui.widgets.notices import EmptyState
from muniment.ui.widgets.offered import Offered
from muniment.ui.widgets.table import Table
from muniment.ui.widgets.text import Prose, heading, label
from muniment.ui.words import ago, counted, tr


class MembersPage(Page):
    def __init__(self, context: PageContext) -> None:
        super().__init__(context)
        self._status: TeamStatus | None = None
        self._create = Command(tr("Start a team…"), partial(ask_to_create, context), enabled=lambda: not self._shared())
        self._admit = Command(tr("Admit…"), partial(ask_to_admit, context), ("A",), enabled=self._owns)
        self._remove = Command(tr("Remove…"), self._remove_chosen, ("Del",), enabled=self._may_remove)
        self._invite = Command(tr("Invite…"), partial(ask_to_invite, context), ("I",), enabled=self._owns)
        self._set_policy = Command(tr("Two-person policy…"), self._ask_for_policy, ("T",), enabled=self._owns)
        self.policy, self._policy_offered = Prose(role="muted"), Offered([self._set_policy])
        self.mirror = MirrorStrip(context)
        self.members = self._members_table()
        self.escalations: Table[Escalation] = Table(
            tr("Escalated"),
            {
                tr("Escalated to"): lambda each: tr("you") if each.to_you else each.to or tr("anyone"),
                tr("By"): lambda each: each.by,
                tr("Memory"): lambda each: MemoryText(each.content),
            },
            key=lambda each: each.id,
        )
        self.latest: Table[Contribution] = Table(
            tr("Latest contributions"),
            {
                tr("When"): lambda each: ago(each.at, context.now()),
                tr("What"): lambda each: sentence(each.what),
                tr("Memory"): lambda each: MemoryText(each.content),
            },
        )
        self._whose, self._disputes = heading(""), label(role="error")
        self._offered = Offered([self._remove, self._invite, self._admit])
        tools = row(heading(tr("Members")), None, self._disputes, self._offered)
        policy = row(self.policy, self._policy_offered, grow=self.policy)
        parts = self.mirror, tools, self.members, policy, self.escalations, self._whose, self.latest
        pitch = tr("Share this memory through a git remote, an S3 bucket or a folder. The host sees only ciphertext.")
        self._alone = EmptyState(tr("Only you, so far"), pitch, Button.of(self._create, "primary"))
        self._team, self._waiting = frame(column(*parts, margins=GUTTER, grow=self.latest)), Waiting(context)
        self._content = QStackedWidget()
        for each in (self._team, self._alone, self._waiting):
            self._content.addWidget(each)
        self.setLayout(column(self._content))
        self.setFocusProxy(self.members)
        self.members.moved.connect(self._show_chosen)
        self.escalations.activated.connect(self._open_escalation)

    def refresh(self) -> None:
        self.context.read(status, self._display, latest=self)

    def commands(self) -> Sequence[Command]:
        return [self._create, self._invite, self._admit, self._remove, self._set_policy]

    def _members_table(self) -> Table[Teammate]:
        now = self.context.now
        return Table(
            tr("Members"),
            {
                tr("Name"): lambda each: tr("{name} (you)").format(name=each.name) if each.you else each.name,
                tr("Role"): _role,
                tr("Proposals"): lambda each: f"{each.proposals:,}",
                tr("Decisions"): lambda each: f"{each.decisions:,}",
                tr("Packets"): lambda each: f"{each.packets:,}",
                tr("Last active"): lambda each: ago(each.last_active, now()) if each.last_active else tr("not yet"),
            },
            key=lambda each: each.id,
        )

    def _display(self, found: TeamStatus) -> None:
        self._status = found
        if found.fingerprint:
            self._waiting.display(found.fingerprint)
            self._content.setCurrentWidget(self._waiting)
        elif found.mirror:
            self._content.setCurrentWidget(self._team)
            self._display_team(found)
        else:
            self._content.setCurrentWidget(self._alone)

    def _display_team(self, found: TeamStatus) -> None:
        self.mirror.display(found)
        self._disputes.setText(counted("{n} dispute to settle", "{n} disputes to settle", found.disputes))
        self._disputes.setVisible(found.disputes > 0)
        self.members.display(sorted(found.members, key=lambda each: each.removed_at is not None))
        self.members.fit_height(4 if found.escalations else 6)
        self.policy.setText(_policy(found))
        self._policy_offered.review()
        self.escalations.display(sorted(found.escalations, key=lambda each: not each.to_you))
        self.escalations.fit_height(2)
        self.escalations.setVisible(bool(found.escalations))

    def _show_chosen(self) -> None:
        self._offered.review()
        if member := self.members.current:
            self._whose.setText(tr("Latest from {name}").format(name=member.name).upper())
            self.context.read(
                lambda workspace: contributed(workspace, member.id), self.latest.display, latest=self.latest
            )

    def _open_escalation(self) -> None:
        if escalation := self.escalations.current:
            self.context.go(Place.NEEDS_YOU, escalation.id)

    def _remove_chosen(self) -> None:
        if member := self.members.current:
            ask_to_remove(self.context, member)

    def _ask_for_policy(self) -> None:
        if self._status:
            ask_for_policy(self.context, self._status)

    def _shared(self) -> bool:
        return self._status is not None and self._status.mirror is not None

    def _owns(self) -> bool:
        return self._shared() and any(each.you and each.role is Role.OWNER for each in self.members.values)

    def _may_remove(self) -> bool:
        member = self.members.current
        return self._owns() and member is not None and not member.you and member.removed_at is None


def _policy(found: TeamStatus) -> str:
    asked = [
        tr("Two people must approve: {stakes}, {where}.").format(
            stakes=TWO_PERSON_STAKES[each.stakes].lower(),
            where=tr("in {scopes}").format(scopes=", ".join(each.scopes)) if each.scopes else tr("everywhere"),
        )
        for each in found.two_person
    ]
    if asked and found.reviewers < 2:
        asked.append(tr("There is only one reviewer, so such a memory waits until another is admitted."))
    return " ".join(asked) or tr("One reviewer's approval is enough.")


def _role(member: Teammate) -> str:
    if member.removed_at is not None:
        return tr("Removed")
    role = said(member.role)
    return tr("{role} of {scopes}").format(role=role, scopes=", ".join(member.scopes)) if member.scopes else role
