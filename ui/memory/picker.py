"""This dialog lets a person choose a memory by searching for it."""

from collections.abc import Callable
from functools import partial

from muniment.app.actions.library.listing import LibraryFilter, LibraryQuery, filtered_ids
from muniment.app.actions.library.records import records
from muniment.app.actions.workspace import Workspace
from muniment.models.errors import BadInput
from muniment.models.record import Record
from muniment.ui.page_context import PageContext
from muniment.ui.widgets.describe import standing_chip, text_of
from muniment.ui.widgets.dialog import Dialog
from muniment.ui.widgets.fields import line
from muniment.ui.widgets.table import Table
from muniment.ui.words import tr

_SHOWN = 30


def pick_memory(context: PageContext, title: str, but_not: str, then: Callable[[Record], object]) -> None:
    dialog = Dialog(context.window, title, tr("Choose"))
    query = line(tr("Search by words or id"))
    found = Table[Record](tr("Found"), {tr("Standing"): lambda each: standing_chip(each).text, tr("Memory"): text_of})
    found.steer_from(query)
    dialog.body.addWidget(query)
    dialog.body.addWidget(found, 1)
    dialog.resize(680, 460)

    def choose() -> None:
        if (chosen := found.current) is None:
            raise BadInput(tr("No memory is chosen."), tr("Search for one first."))
        dialog.accept()
        then(chosen)

    query.textChanged.connect(lambda text: context.read(partial(_find, text, but_not), found.display, latest=dialog))
    found.doubleClicked.connect(dialog.ok.click)
    dialog.ask(choose)


def _find(text: str, but_not: str, workspace: Workspace) -> list[Record]:
    ids = filtered_ids(workspace, LibraryQuery(showing=LibraryFilter.EVERYTHING, text=text)) if text.strip() else []
    return records(workspace, [each for each in ids[:_SHOWN] if each != but_not])
