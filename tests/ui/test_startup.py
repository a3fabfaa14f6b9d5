import os
import subprocess
import sys
from contextlib import ExitStack

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QCheckBox, QLabel, QLineEdit, QPushButton

from muniment.app.actions.inbox.queues import inbox
from muniment.app.actions.review.reviewer import unlock
from muniment.app.cli.root import run
from muniment.app.keys.home import Home
from muniment.ui.places import Place
from muniment.ui.queues import Queues
from muniment.ui.runner import Runner
from muniment.ui.shell.instance import Instance
from muniment.ui.shell.startup import Startup
from muniment.ui.shell.window import Window
from muniment.ui.widgets.dialog import Dialog
from tests.bench import MUNIMENT, PASSPHRASE

PATIENCE = 60_000


@pytest.fixture
def start(qtbot):
    with ExitStack() as cleanup:

        def start():
            window = Window(Home.default())
            cleanup.callback(window.deleteLater)
            runner = Runner("startup", window)
            cleanup.callback(runner.stop)
            window.show()
            Startup(window, runner, cleanup).open()
            return window

        yield start
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def says(window, words):
    shown = (*window.findChildren(QLabel), *window.findChildren(QPushButton))
    return any(words in each.text() for each in shown if each.isVisible())


def button(window, title):
    return next(each for each in window.findChildren(QPushButton) if each.text().startswith(title))


def test_the_first_run_asks_before_using_a_key_file_and_shows_a_recovery_code_that_works(start, qtbot):
    window = start()
    welcome = window.centralWidget()
    for field, text in ((welcome.name, "dana"), (welcome.passphrase, PASSPHRASE), (welcome.again, "a slip")):
        qtbot.keyClicks(field, text)
    welcome.submit.click()
    qtbot.waitUntil(lambda: says(window, "The two passphrases differ."))
    welcome.again.setText(PASSPHRASE)
    welcome.submit.click()
    qtbot.waitUntil(welcome.key_file.isVisible, timeout=PATIENCE)
    assert not window.home.is_occupied()
    welcome.key_file.click()
    welcome.submit.click()
    qtbot.waitUntil(lambda: says(window, "Your recovery code"), timeout=PATIENCE)
    code = welcome.code.text()
    welcome.focusWidget().click()
    button(window, "Open Muniment").click()
    qtbot.waitUntil(lambda: says(window, "Nothing needs you"), timeout=PATIENCE)
    assert says(window, "Unlocked as dana")
    assert unlock(window.workbench.context.workspace, code).name == "dana"


def test_a_workspace_opens_locked(start, qtbot, bench):
    window = start()
    qtbot.waitUntil(lambda: says(window, "Locked"), timeout=PATIENCE)


def test_the_first_page_is_filled_even_if_the_queues_are_read_before_it_is_built(start, qtbot, bench, monkeypatch):
    reload = Queues.reload

    def at_once(queues):
        reload(queues)
        queues.runner._thread.submit(int).result()

    monkeypatch.setattr(Queues, "reload", at_once)
    window = start()
    qtbot.waitUntil(lambda: says(window, "Nothing needs you"), timeout=PATIENCE)


def test_every_page_and_job_follows_the_inbox(start, qtbot, bench):
    window = start()
    qtbot.waitUntil(lambda: bool(window.workbench and window.workbench.jobs.reactions), timeout=PATIENCE)
    assert window.workbench.stage.places == list(Place)


def test_the_first_card_waits_for_no_heavy_library_and_no_other_page():
    code = "import sys, muniment.ui.shell.startup, muniment.app.actions.analysis.comparing; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-P", "-c", code], text=True).split()
    assert {"sqlalchemy", "numpy"}.isdisjoint(modules)
    assert {each.split(".")[3] for each in modules if each.startswith("muniment.ui.pages.")} == {"inbox"}


def test_lost_keys_are_explained_with_a_way_out(start, qtbot, bench):
    bench.workspace.home.key_file.unlink()
    window = start()
    qtbot.waitUntil(lambda: says(window, "The workspace cannot be opened"), timeout=PATIENCE)
    assert button(window, "Recover the keys")


def test_the_window_returns_at_the_size_it_was_left(qtbot, bench):
    window = Window(bench.workspace.home)
    window.setMinimumSize(0, 0)
    window.resize(700, 655)
    window.remember_geometry()
    assert Window(bench.workspace.home).height() == 655


def test_a_second_start_brings_the_first_window_forward_and_leaves(qtbot):
    first = Instance(Home.default())
    assert first.claim()
    with qtbot.waitSignal(first.summoned, timeout=PATIENCE):
        second = subprocess.run([MUNIMENT], capture_output=True, text=True, timeout=120)
    first.release()
    assert (second.returncode, second.stdout) == (0, "Muniment is already open.\n")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack a display")
@pytest.mark.parametrize("setting", [{}, {"QT_QPA_PLATFORM": "no-such-platform"}])
def test_without_a_display_there_is_a_message_and_no_abort(setting):
    bare = {name: value for name, value in os.environ.items() if "DISPLAY" not in name and "QT_" not in name}
    result = subprocess.run([MUNIMENT], env=bare | setting, capture_output=True, text=True)
    assert result.returncode == 1
    assert result.stderr.startswith("muniment: There is no display")


def test_the_terminal_demo_runs_the_whole_loop_and_leaves_nothing_behind(capsys, tmp_path, monkeypatch):
    (tmp_path / "scratch").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "scratch"))
    assert run(["demo", "--terminal"]) == 0
    told = " ".join(capsys.readouterr().out.split())
    packet = told[told.index("# Reviewed memory") : told.index("End of packet")]
    assert ("8444" in packet, "8443" in packet, "Never cache" in packet) == (True, False, False)
    assert "This packet yes yes yes With a digit changed no unknown unknown From before step 3 yes no yes" in told
    assert (list((tmp_path / "scratch").iterdir()), Home.default().path.exists()) == ([], False)


def test_a_backup_is_restored_over_the_open_workspace_and_giving_up_opens_it_again(cli, start, qtbot, tmp_path):
    def ask_with(passphrase):
        qtbot.waitUntil(lambda: window.workbench is not None, timeout=PATIENCE)
        window.workbench.context.restore_asked.emit(str(tmp_path / "backup"))
        (dialog,) = (each for each in window.findChildren(Dialog) if each.isVisible())
        dialog.findChildren(QLineEdit)[1].setText(passphrase)
        dialog.findChild(QCheckBox).setChecked(True)
        dialog.ok.click()
        return dialog

    def waiting():
        qtbot.waitUntil(lambda: window.workbench is not None, timeout=PATIENCE)
        return [each.content for each in inbox(window.workbench.context.workspace)]

    cli("propose", "From before the backup")
    cli("backup", "-o", tmp_path / "backup")
    cli("propose", "A later mistake")
    window = start()
    refused = ask_with("a slip")
    qtbot.waitUntil(refused.error.isVisible, timeout=PATIENCE)
    refused.reject()
    assert len(waiting()) == 2
    ask_with(PASSPHRASE)
    assert waiting() == ["From before the backup"]
    assert [each.text() for each in window.menuBar().actions()].count("&File") == 1
