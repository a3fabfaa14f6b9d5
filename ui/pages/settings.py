"""This page holds the window's own settings. Other features add tabs beside them."""

from functools import partial

from PySide6.QtWidgets import QCheckBox

from muniment.app.runtime.control import is_enabled, set_enabled
from muniment.ui import theme
from muniment.ui.feature import Feature, Mount, Page
from muniment.ui.page_context import PageContext
from muniment.ui.places import Place
from muniment.ui.preferences import APPEARANCE, DIGEST, HIDE_AT_START, IDLE_MINUTES, TRAY, Preference
from muniment.ui.theme import Appearance
from muniment.ui.widgets.buttons import Button
from muniment.ui.widgets.fields import Choice, Form
from muniment.ui.widgets.layout import GUTTER, column, frame, row
from muniment.ui.widgets.text import Prose
from muniment.ui.words import counted, tr

_APPEARANCES = {
    Appearance.SYSTEM: tr("Like the system"),
    Appearance.LIGHT: tr("Light"),
    Appearance.DARK: tr("Dark"),
}


class GeneralSettings(Page):
    def __init__(self, context: PageContext) -> None:
        super().__init__(context)
        preferences, form = context.preferences, Form()
        idle = preferences.get(IDLE_MINUTES)
        spans = {each: counted("{n} idle minute", "{n} idle minutes", each) for each in sorted({1, 5, 15, 60, idle})}
        self.appearance = form.field(tr("Appearance"), Choice(_APPEARANCES, preferences.get(APPEARANCE)))
        self.idle = form.field(tr("Lock after"), Choice(spans, idle))
        self.hide_at_start = form.field("", self._switch(tr("Show nothing at start until I unlock"), HIDE_AT_START))
        self.tray = form.field("", self._switch(tr("Stay in the tray when the window is closed"), TRAY))
        self.digest = form.field("", self._switch(tr("Tell me once a day what needs me"), DIGEST))
        home = context.workspace.home
        self.service = form.field("", QCheckBox(tr("Answer agents and sync from a background process")))
        self.service.setChecked(is_enabled(home))
        self.service.toggled.connect(lambda on: context.write(lambda *_: set_enabled(home, enabled=on)))
        form.field(tr("Workspace"), Prose(str(context.workspace.home.path)))
        team = Button(tr("Share memory with a team…"), partial(context.go, Place.TEAM))
        form.field(tr("Team"), frame(row(team, None)))
        fields = frame(form)
        fields.setMaximumWidth(560)
        self.setLayout(column(fields, None, margins=GUTTER))
        self.appearance.currentIndexChanged.connect(self._restyle)
        self.idle.currentIndexChanged.connect(lambda: preferences.put(IDLE_MINUTES, self.idle.value))

    def _switch(self, title: str, preference: Preference[bool]) -> QCheckBox:
        box = QCheckBox(title)
        box.setChecked(self.context.preferences.get(preference))
        box.toggled.connect(lambda on: self.context.preferences.put(preference, on))
        return box

    def _restyle(self) -> None:
        self.context.preferences.put(APPEARANCE, self.appearance.value)
        theme.apply(self.appearance.value)


FEATURE = Feature(pages=[Mount(Place.SETTINGS, GeneralSettings, tr("General"), order=0)])
