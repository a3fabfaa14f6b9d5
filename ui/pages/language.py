"""This page installs the local models, and shows how far the comparing of proposals has come."""

from pathlib import Path

from muniment.app.actions.analysis.local_models import LocalModel, LocalModels, install_models, local_models
from muniment.ui.feature import Feature, Mount, Page, Reaction
from muniment.ui.page_context import PageContext
from muniment.ui.places import Place
from muniment.ui.theme import Tone
from muniment.ui.widgets.buttons import Button
from muniment.ui.widgets.dialog import choose_path
from muniment.ui.widgets.layout import GUTTER, column, row
from muniment.ui.widgets.notices import Banner
from muniment.ui.widgets.table import Table
from muniment.ui.widgets.text import Prose
from muniment.ui.words import tr


class ModelsPage(Page):
    def __init__(self, context: PageContext) -> None:
        super().__init__(context)
        self.state, self.folder = Banner(), Prose(role="muted")
        self.download = Button(tr("Download"), self._install, "primary")
        self.copy = Button(
            tr("Copy from a folder…"), lambda: choose_path(self, tr("Folder of models"), self._install, folder=True)
        )
        self.models: Table[LocalModel] = Table(
            tr("Local models"),
            {
                tr("Model"): lambda model: model.repository,
                tr("Size"): lambda model: tr("{n} MB").format(n=round(model.size / 1e6)),
                tr("Installed"): lambda model: tr("Yes") if model.installed else tr("No"),
                tr("What it does"): lambda model: model.job,
            },
        )
        parts = (self.state, row(self.download, self.copy, None), self.folder, self.models)
        self.setLayout(column(*parts, spacing=12, margins=GUTTER, grow=self.models))

    def refresh(self) -> None:
        self.context.read(lambda workspace: local_models(workspace.home), self._display, latest=self)

    def _display(self, found: LocalModels) -> None:
        self.state.display(*_state(found))
        self.download.setText(tr("Download from Hugging Face ({n} MB)").format(n=found.megabytes_missing))
        for button in (self.download, self.copy):
            button.setVisible(found.libraries and not found.ready)
        self.folder.setText(tr("They are kept in {folder}").format(folder=found.folder))
        self.models.display(found.models)

    def _install(self, source: Path | None = None) -> None:
        self._offer(again=False)
        self.context.write(
            lambda workspace, progress: install_models(workspace.home, source, progress),
            self._installed,
            failed=self._failed,
        )

    def _installed(self, _: LocalModels) -> None:
        self._offer(again=True)
        self.context.say(tr("The models are installed. Memory will be read again in the background."))

    def _failed(self, error: Exception) -> None:
        self._offer(again=True)
        self.context.fail(error)

    def _offer(self, *, again: bool) -> None:
        self.download.setEnabled(again)
        self.copy.setEnabled(again)


def _state(found: LocalModels) -> tuple[str, str, Tone]:
    if found.ready:
        return (
            tr("Comparing by words and by meaning"),
            tr("The models run on this device. No text leaves it."),
            Tone.GOOD,
        )
    benefit = tr(
        "Two small models also find reworded conflicts and duplicates, and let search and packets go by meaning. "
        "They read English, and run on this device."
    )
    if not found.libraries:
        benefit += " " + tr("To use them, install Muniment with its extra: muniment[models].")
    return tr("Comparing by words"), benefit, Tone.PLAIN


FEATURE = Feature(
    pages=[Mount(Place.SETTINGS, ModelsPage, tr("Models"))],
    reactions=[Reaction("Analysis", int, lambda context, _: context.changed.emit())],
)
