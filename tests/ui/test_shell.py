import sys
import threading

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QAbstractButton, QApplication, QTabBar, QWidget

from muniment.app.actions.intake.propose import as_agent, submit
from muniment.app.actions.review import sample
from muniment.app.keys.home import Home
from muniment.app.runtime.scheduler import Job
from muniment.models.errors import Unavailable
from muniment.models.instants import DAY
from muniment.models.memories.claim import Draft
from muniment.ui import theme
from muniment.ui.feature import Drop, Feature, discover
from muniment.ui.pages import inbox, settings
from muniment.ui.places import Place
from muniment.ui.shell.crash import catch_bugs
from muniment.ui.shell.tray import Tray
from muniment.ui.widgets.dialog import Dialog
from muniment.ui.widgets.entry_list import EntryList
from tests.ui.driver import held


def test_on_every_page_of_the_sample_keys_are_unique_fields_are_named_and_it_fits_1280_by_720(open_window, tmp_path):
    reviewer = sample.build(Home(tmp_path / "sample"))
    ui = open_window(reviewer)
    ui.window.resize(1280, 720)
    for page in ui.every_page():
        keys = [key for command in ui.workbench.commands for key in command.keys]
        assert len(keys) == len(set(keys)), page
        stops = [each for each in page.findChildren(QWidget) if each.focusPolicy() & Qt.FocusPolicy.TabFocus]
        unnamed = [
            each
            for each in stops
            if each.isVisible()
            and not (each.focusProxy() or each.accessibleName() or isinstance(each, QAbstractButton | QTabBar))
        ]
        assert unnamed == [], page
        needed = ui.window.minimumSizeHint()
        assert (needed.width() <= 1280, needed.height() <= 720, ui.dialog) == (True, True, None), page


def test_the_palette_runs_a_command_and_the_help_lists_its_key(ui):
    ui.press("Ctrl+K")
    ui.type("go libr")
    ui.press("Return")
    assert ui.workbench.stage.place is Place.LIBRARY
    ui.press("F1")
    listed = ui.dialog.findChild(EntryList).entries
    assert ("Actions", "Retire", "T") in [(each.section, each.title, each.note) for each in listed]


def test_cancelling_long_work_rolls_it_back(ui, qtbot, bench):
    def endless(workspace, progress):
        with workspace.writing() as change:
            submit(change, Draft(content="Half done."), as_agent("codex"))
            while not threading.Event().wait(0.01):
                progress("Importing", 1, 2)

    before = bench.workspace.heads()
    ui.context.write(endless)
    qtbot.waitUntil(ui.workbench.status.working.isVisible, timeout=30_000)
    ui.click("Cancel")
    assert (ui.said, bench.workspace.heads()) == ("Cancelled.", before)


def test_a_job_that_keeps_failing_says_so_once(open_window, bench):
    def offline(workspace, progress):
        raise Unavailable("The mirror is out of reach.", "Check the network.")

    ui, jobs = open_window(bench.reviewer, [settings.FEATURE]), [Job("Sync", offline, every=600)]
    ui.run_job("Sync", jobs)
    assert ui.said.startswith("Sync: The mirror is out of reach.")
    ui.context.say("Something newer.")
    ui.run_job("Sync", jobs)
    assert ui.said == "Something newer."


def test_a_message_expires_but_not_while_the_person_is_elsewhere(ui):
    expiry = ui.workbench.status.expiry
    ui.context.say("Backup: the disk is full.")
    assert expiry.isActive()
    elsewhere = QWidget()
    elsewhere.show()
    elsewhere.activateWindow()
    QApplication.processEvents()
    expiry.timeout.emit()
    assert ui.said
    elsewhere.close()
    ui.settle()
    expiry.timeout.emit()
    assert not ui.said


def test_work_that_ends_after_its_dialog_was_closed_still_tells_of_a_failure(ui):
    def fail(workspace, progress):
        raise Unavailable("The mirror is out of reach.", "Check the network.")

    dialog = Dialog(ui.window, "Slow", "Go")
    dialog.ask()
    with held(ui.context.writes):
        ui.context.write(lambda *_: None, lambda _: dialog.accept())
        ui.context.write(fail, failed=dialog.refuse)
        dialog.reject()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    ui.settle()
    assert "The mirror is out of reach." in ui.text()


def test_a_place_asked_for_before_its_page_is_loaded_opens_when_it_is(open_window, bench):
    memory = bench.confirm("Logs are JSON.")
    bench.confirm("Fonts are bundled.")
    ui = open_window(bench.reviewer, [inbox.FEATURE])
    ui.go(Place.LIBRARY, memory)
    assert "Opening…" in ui.text()
    ui.workbench.add(each for each in discover() if each is not inbox.FEATURE)
    ui.settle()
    assert ui.page.list.current == memory


def test_a_dropped_file_goes_to_the_first_handler_that_accepts_it(open_window, bench, tmp_path):
    drops = [
        Drop(lambda path: path.suffix != ".png", lambda context, path: context.say("imported"), order=9),
        Drop(lambda path: path.suffix == ".json", lambda context, path: context.say("verified")),
    ]
    ui = open_window(bench.reviewer, [settings.FEATURE, Feature(drops=drops)])
    for name, said in {"a.json": "verified", "a.md": "imported", "a.png": "Muniment cannot read a.png."}.items():
        ui.workbench.take(tmp_path / name)
        assert ui.said == said


def test_a_bug_gets_one_dialog_and_its_report_quotes_no_memory(ui, monkeypatch, capsys):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    catch_bugs(ui.window)
    text = "The admin port is 8443."
    for _ in range(2):
        ui.context.read(lambda _: {}[text], print)
    ui.settle()
    assert "Something went wrong" in ui.text()
    report = capsys.readouterr().err
    assert (report.count("KeyError"), text in report) == (1, False)


def test_the_tray_counts_what_needs_the_person_and_speaks_once_a_day(ui, bench, monkeypatch):
    tray, messages = Tray(ui.context, ui.window.come_forward), []
    monkeypatch.setattr(tray, "showMessage", lambda title, text, icon: messages.append(text))
    monkeypatch.setattr(ui.window, "isActiveWindow", lambda: False)
    plain = tray.icon().pixmap(64).toImage()
    bench.propose("Fonts are bundled.")
    for text, wait in (("Never migrate on Fridays.", 0), ("Rotate keys yearly.", 0), ("Drill the restore.", DAY)):
        bench.wait(wait)
        bench.propose(text, kind="caution")
        ui.notice()
    assert messages == [
        "1 item needs you. 1 routine proposal can wait.",
        "3 items need you. 1 routine proposal can wait.",
    ]
    assert tray.icon().pixmap(64).toImage() != plain


def test_settings_take_effect_at_once_and_are_remembered(ui, open_window, bench):
    ui.press("Ctrl+,", "End", "Tab", "Home")
    assert theme.colours() is theme.DARK
    bench.wait(61_000)
    ui.press("F2")
    assert ui.context.lock.name is None
    again = open_window(bench.reviewer, [settings.FEATURE]).page
    assert (again.appearance.value, again.idle.value) == ("dark", 1)


@pytest.mark.parametrize("colours", [theme.LIGHT, theme.DARK])
def test_every_text_colour_has_a_contrast_of_at_least_4_5(colours):
    def luminance(colour):
        channels = QColor(colour).getRgbF()[:3]
        linear = [each / 12.92 if each <= 0.04045 else ((each + 0.055) / 1.055) ** 2.4 for each in channels]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05

    pairs = [(colours.ink(tone), colours.wash(tone)) for tone in theme.Tone] + [(colours.on_primary, colours.primary)]
    grounds = colours.surface, colours.sunken, colours.selected
    pairs += [(ink, ground) for ink in (colours.text, colours.muted, colours.accent) for ground in grounds]
    for pair in pairs:
        darker, lighter = sorted(map(luminance, pair))
        assert lighter / darker >= 4.5, pair


def test_the_palette_says_when_nothing_matches_and_goes_on_listening(ui):
    ui.press("Ctrl+K")
    ui.type("go librx")
    assert "Nothing matches" in ui.text()
    ui.press("Backspace")
    assert "Nothing matches" not in ui.text()
    ui.press("Return")
    assert ui.workbench.stage.place is Place.LIBRARY


def test_on_coming_back_to_an_empty_page_return_takes_its_offer(ui):
    ui.press("Ctrl+0", "Ctrl+4", "Ctrl+0", "Return")
    assert ui.dialog.windowTitle() == "Start a team"
