"""These widgets say that a file still holds an outdated line, and show each patch before it is written."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame

from muniment.app.actions.tracking import patching
from muniment.app.actions.tracking.adding import Section, added_to, sections_for
from muniment.app.actions.tracking.commits import tracked_folders
from muniment.app.actions.tracking.outdated import any_line_has_ended, outdated_lines
from muniment.app.actions.tracking.patching import Patch
from muniment.app.actions.workspace import Workspace
from muniment.models.files.tracking import OutdatedLine
from muniment.models.memories.memory import Memory
from muniment.ui.commands import Command, Menu
from muniment.ui.markdown import MemoryText
from muniment.ui.page_context import PageContext
from muniment.ui.runner import Task
from muniment.ui.widgets.buttons import Button
from muniment.ui.widgets.dialog import Dialog
from muniment.ui.widgets.fields import Choice
from muniment.ui.widgets.layout import row, styled
from muniment.ui.widgets.patch_view import patch_view
from muniment.ui.widgets.text import Elided, label
from muniment.ui.words import counted, quoted, tr

_AFTER_A_CHANGE = 400
_ONLY_THESE = tr("These lines will change, and no others. Nothing is committed.")


class OutdatedBar(QFrame):
    """It stands above the status bar on every page, for as long as a tracked file says what no longer holds."""

    def __init__(self, context: PageContext) -> None:
        super().__init__()
        self._context = context
        self.says, self._others = Elided(), label(role="muted")
        button = Button(tr("Show the patch"), fix_command(context), hint="Y")
        self.setLayout(row(self.says, self._others, button, spacing=12, margins=(19, 5, 12, 5), grow=self.says))
        styled(self, role="bar").hide()
        self._pause = QTimer(self, singleShot=True, interval=_AFTER_A_CHANGE)
        self._pause.timeout.connect(self.reload)
        context.changed.connect(self._pause.start)
        context.window.windowHandle().activeChanged.connect(self._pause.start)
        self._pause.start()

    def reload(self) -> None:
        """A file that cannot be read is reported on its own page."""
        workspace = self._context.workspace
        work = Task(
            lambda _: outdated_lines(workspace) if any_line_has_ended(workspace) else [], self._show, lambda _: None
        )
        self._context.long_reads.start(work, latest=self)

    def _show(self, lines: Sequence[OutdatedLine]) -> None:
        self.setVisible(bool(lines))
        if lines:
            first, sentence = lines[0], tr("{path}, line {line}, still says {words}")
            self.says.setText(
                sentence.format(path=first.path, line=first.line, words=quoted(MemoryText(first.says), 120))
            )
            self._others.setText(
                counted("and {n} more line", "and {n} more lines", len(lines) - 1) if lines[1:] else ""
            )


class PatchDialog(Dialog):
    def __init__(self, context: PageContext, title: str, text: str = _ONLY_THESE) -> None:
        super().__init__(context.window, title, tr("Write it"), text)
        self._context = context
        self.patches: Sequence[Patch] = ()
        self.diff = patch_view()
        self.body.addWidget(self.diff, 1)
        self.resize(860, 520)

    def display(self, patches: Sequence[Patch]) -> None:
        self.patches = patches
        self.diff.setPlainText("\n\n".join(patch.diff for patch in patches))
        self.ok.setEnabled(bool(patches))

    def offer(self, write: Callable[[], object] | None = None) -> None:
        self.ask(write or self._write)
        self.ok.setFocus()

    def written(self, _: object = None) -> None:
        paths = ", ".join(patch.path for patch in self.patches)
        self._context.say(tr("Patched {paths}. Nothing was committed.").format(paths=paths))
        self.accept()

    def _write(self) -> None:
        patches = self.patches
        self._context.write(lambda workspace, _: patching.apply(workspace, patches), self.written, failed=self.refuse)


def fix_command(context: PageContext) -> Command:
    def show(patches: Sequence[Patch]) -> None:
        if not patches:
            context.say(tr("No tracked file has an outdated line."))
            return
        lines = sum(len(patch.fixes) for patch in patches)
        dialog = PatchDialog(context, counted("Patch {n} outdated line", "Patch {n} outdated lines", lines))
        dialog.display(patches)
        dialog.offer()

    def look() -> None:
        context.read(patching.fixes, show, latest=patching.fixes, long=True)

    return Command(tr("Patch the outdated lines…"), look, ("Y",), Menu.EDIT)


def ask_to_write(context: PageContext, memory_id: str) -> None:
    """Offer to write a memory into the file and section that suit it best, or into another."""
    scope = context.scope

    def find(workspace: Workspace) -> tuple[Memory, list[Section]]:
        chosen = (each.root for each in tracked_folders(workspace) if each.scope == scope and not each.auto_memory)
        return sections_for(workspace, memory_id, next(chosen, None))

    def show(found: tuple[Memory, list[Section]]) -> None:
        memory, sections = found
        dialog = PatchDialog(context, tr("Write it into an instruction file"))
        under = dialog.field(tr("Under"), Choice({at: section.label for at, section in enumerate(sections)}))
        under.currentIndexChanged.connect(lambda at: dialog.display([added_to(sections[at], memory)]))
        dialog.display([added_to(sections[0], memory)])
        dialog.offer()

    context.read(find, show, latest=ask_to_write, long=True)
