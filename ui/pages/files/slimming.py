"""In this dialog a person chooses which sections leave the files that every session loads."""

from functools import partial

from muniment.app.actions.review.slimming import slim, undo_slimming
from muniment.app.actions.tracking.folders import Tracked
from muniment.app.actions.tracking.report import Slimmable, slimmable
from muniment.models.files.tracking import Move
from muniment.ui.page_context import PageContext
from muniment.ui.pages.files.patches import PatchDialog
from muniment.ui.widgets.tick_table import TickTable
from muniment.ui.words import tr

_COST = tr(
    "These lines leave their files and stay in force. Hooks serve them when they apply. A client without Muniment's "
    "hooks, or a teammate without Muniment, will no longer get them. You can undo this on the Files page."
)


def ask_to_slim(context: PageContext, tracked: Tracked) -> None:
    context.read(partial(slimmable, tracked=tracked), partial(_ask, context), latest=ask_to_slim, long=True)


def put_back(context: PageContext, tracked: Tracked) -> None:
    context.decide(
        lambda reviewer, _: undo_slimming(reviewer, tracked),
        lambda paths: context.say(tr("Restored {paths}.").format(paths=", ".join(paths))),
    )


def _ask(context: PageContext, found: Slimmable) -> None:
    if not found.moves:
        context.say(tr("Every line of these files may matter to any task, so none can be moved."))
        return
    dialog = PatchDialog(context, tr("Slim the files"), _COST)
    columns = {
        tr("Section"): lambda each: f"{each.path} › {each.heading}",
        tr("Tokens"): lambda each: f"{each.tokens:,}",
        tr("Will apply"): lambda each: each.applies_when.label,
    }
    moves = TickTable[Move](tr("Sections to move"), columns)
    moves.display(found.moves)
    moves.fit_height(6)
    moves.toggled.connect(lambda: dialog.display(found.patches(moves.ticked)))
    dialog.body.insertWidget(1, moves)
    dialog.resize(900, 680)
    dialog.display(found.patches(moves.ticked))

    def write() -> None:
        chosen, patches = moves.ticked, dialog.patches
        context.decide(lambda reviewer, _: slim(reviewer, chosen, patches), dialog.written, failed=dialog.refuse)

    dialog.offer(write)
