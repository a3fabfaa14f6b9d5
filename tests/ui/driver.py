"""Drives the real window as a person does: by keys, and by reading what is on the screen."""

import threading
import time
from contextlib import contextmanager

from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QLabel, QPushButton

from muniment.app.runtime.jobs import JOBS
from muniment.app.runtime.scheduler import run_job
from muniment.ui.runner import Task


@contextmanager
def held(runner):
    """Work that is started in the block waits until its end."""
    gate = threading.Event()
    runner.start(Task(lambda _: gate.wait(60), None, print))
    try:
        yield
    finally:
        gate.set()


class Driver:
    def __init__(self, window):
        self.window = window
        self.workbench = window.workbench
        self.context = self.workbench.context

    @property
    def page(self):
        return self.workbench.stage.page

    @property
    def dialog(self):
        return next((each for each in reversed(self.window.findChildren(QDialog)) if each.isVisible()), None)

    @property
    def said(self):
        return self.workbench.status.message.text()

    def settle(self):
        """Wait until no work is in flight, and the keyboard is with the topmost window."""
        quiet = 0
        while quiet < 3:
            QApplication.processEvents()
            top = self.dialog or self.window
            if not top.isActiveWindow():
                top.activateWindow()
            busy = any(runner.tasks for runner in self.context.runners)
            quiet = 0 if busy else quiet + 1
            time.sleep(0.002 * busy)

    def go(self, place, subject=""):
        self.context.go(place, subject)
        self.settle()
        return self.page

    def every_page(self):
        """Visits each place, and each of its tabs."""
        for place in self.workbench.stage.places:
            first = self.go(place)
            while True:
                yield self.page
                self.press("Ctrl+PgDown")
                if self.page is first:
                    break

    def press(self, *keys):
        for key in keys:
            QTest.keySequence((self.dialog or self.window).windowHandle(), QKeySequence(key))
            self.settle()

    def type(self, text):
        QTest.keyClicks(QApplication.focusWidget(), text)
        self.settle()

    def run(self, title):
        """Run the command whose title starts so."""
        next(each for each in self.workbench.commands if each.title.startswith(title))()
        self.settle()

    def click(self, text):
        buttons = (self.dialog or self.window).findChildren(QPushButton)
        next(each for each in buttons if each.isVisible() and each.text().startswith(text)).click()
        self.settle()

    def notice(self):
        """Let the window see what was written behind its back, as it does by itself within a second."""
        self.context.poll()
        self.settle()

    def run_job(self, name, jobs=JOBS):
        """No job runs by itself in a test."""
        job = next(each for each in jobs if each.name == name)
        self.workbench.jobs.hear(run_job(job, lambda: self.context.workspace))
        self.settle()
        self.notice()

    def text(self):
        """Of every label that is shown in the topmost window."""
        labels = (self.dialog or self.window).findChildren(QLabel)
        return "\n".join(each.text() for each in labels if each.isVisible())
