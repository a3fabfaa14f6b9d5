"""Three days of 60 proposals are cleared in the real window, and the conflicts that are left in force are counted.

    QT_QPA_PLATFORM=offscreen MUNIMENT_MODELS=FOLDER python -m tests.benchmarks.three_days [--ask] [SCREENSHOTS]

Each day has one repository's real revisions, and reworded corrections, reversals and paraphrases with some progress
notes. The reviewer is a script. It judges rightly whatever a card puts side by side, and promotes each run unread. It
uses only keys on two days and only clicks on the last. With `--ask`, the agent names the memory that its proposal
replaces whenever its receipt shows that one, which is the most that a real agent could do.
"""

import random
import sys
from collections import Counter
from itertools import combinations
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton

from muniment.app.actions.analysis.analyse import analyse
from muniment.app.actions.intake.propose import as_agent, propose_as
from muniment.app.actions.library.records import Listing, list_records
from muniment.models.instants import DAY, MINUTE
from muniment.models.memories.claim import Draft
from muniment.models.review.topics import Fate
from muniment.models.vocabulary import Relation
from muniment.ui import theme
from muniment.ui.feature import discover
from muniment.ui.places import Place
from muniment.ui.shell.window import Window
from tests.benchmarks.conflicts import prose, revisions
from tests.support.corpora import each_method, fill
from tests.ui.driver import Driver

WORK = "parser cache router importer exporter scheduler mailer uploader indexer logger linter installer".split()  # noqa: SIM905


def live(bench, day, real, reworded, *, ask):
    """Propose a day's work. Return, for each text, the memory that it is about and which side it takes."""
    memories, cases = reworded
    ids = fill(bench, [(text, f"repo{day}") for text in real[0]], promote=True)
    ids |= fill(bench, [(text, f"app{day}") for text in memories], promote=True)
    by_label = {label: [each for each in cases if each[0] == label] for label, *_ in cases}
    said = [*by_label["conflict"][:5], *by_label["duplicate"][5:10], *by_label["compatible"][10:]]
    work = [(*each, f"repo{day}") for each in real[1]] + [(*each, f"app{day}") for each in said]
    random.Random(day).shuffle(work)
    work += [(*each, f"app{day}") for each in by_label["duplicate"][:2]]  # These reverse two of the corrections.
    work += [("note", None, f"Finished the {each} work.", f"app{day}") for each in WORK][: 60 - len(work)]
    sides = {text: (text, "old") for text, _ in ids}
    for label, old, new, scope in work:
        bench.wait(5 * MINUTE)
        draft, by = Draft(content=new, scope=scope), as_agent("codex", f"{scope} run")
        receipt = propose_as(bench.workspace, draft, by)
        if label in ("conflict", "duplicate", "refines"):
            sides[new] = old, {"duplicate": "old", "conflict": "new"}.get(label, "refined")
        if ask and label == "conflict" and ids[old, scope] in [each.id for each in receipt.similar]:
            propose_as(bench.workspace, draft.linked(Relation.SUPERSEDES, ids[old, scope]), by)
    return len(work), sides


class Reviewer:
    def __init__(self, ui, sides, *, mouse, screenshots):
        self.ui, self.sides, self.mouse, self.screenshots = ui, sides, mouse, screenshots
        self.decisions, self._tried = 0, Counter()

    def clear(self, place):
        page = self._go(place)
        while page.listing.keys:
            assert self.decisions < 100, "The reviewer is going round in circles."
            review = page.review
            if self.screenshots:
                self.ui.window.grab().save(str(self.screenshots / f"{place.name}-{self.decisions:02}.png"))
            if review.case:
                self._decide_case(review.case)
            elif review.topic.isVisible():
                self._decide_topic(review.topic)
            else:
                self._decide_run(page)

    def _go(self, place):
        if self.mouse:
            places = self.ui.workbench.sidebar.places
            self._click_row(places, places.rows.index(next(each for each in places.entries if each.value is place)))
        else:
            self.ui.press(place.key)
        assert self.ui.workbench.stage.place is place
        return self.ui.page

    def _about(self, record):
        return self.sides.get(record.content, (record.content, ""))

    def _decide_case(self, case):
        topic, side = self._about(case.item)
        others = case.briefing.counterparts
        same = [each for each in others if self._about(each.record)[0] == topic and not each.neighbour.turned_down]
        while same and self.ui.page.review.case.other != same[0]:
            self._turn(self.ui.page.review.view.cards.right.pager.next)
        if case.item.content.startswith("Finished"):
            self._press("3")
        else:
            self._press("1" if not same else "2" if self._about(same[0].record)[1] == side else "S")

    def _decide_topic(self, view):
        """A wording about something else is left out, and comes back as a row of its own."""
        newest = view.topic.members[-1]
        for member in view.topic.members:
            if self._about(member)[0] != self._about(newest)[0] and view.fates[member.id] is not Fate.LEFT:
                self._pick(view, member)
                self._press("L", decides=False)
                self._pick(view, newest)
        self._press("1")

    def _decide_run(self, page):
        """A run is promoted, then its repeats are merged, and what is still left is decided singly."""
        items = page.review.several.table.values
        tried = min(self._tried[each.id] for each in items)
        self._tried.update(each.id for each in items)
        if all(each.content.startswith("Finished") for each in items):
            self._press("3")
        elif tried < 2:
            self._press("2" if tried else "1")
        elif self.mouse:
            self._click_row(page.review.several.table, 0)
        else:
            self.ui.press("G", "J")

    def _pick(self, view, member):
        while view.picked != member:
            if self.mouse:
                self._click_row(view.table, view.topic.members.index(member))
            else:
                self.ui.press("N")

    def _turn(self, button):
        self._click(button) if self.mouse else self.ui.press("N")

    def _press(self, key, *, decides=True):
        self.decisions += decides
        if self.mouse:
            self._choose(key)
        else:
            self.ui.press(key)
        if self.ui.dialog:
            self._click(self.ui.dialog.ok) if self.mouse else self.ui.press("Ctrl+Return")

    def _choose(self, key):
        """Click the verb's button, or its line in the menu under More."""
        review = self.ui.page.review
        verb = next(each for each in review.verbs.offers if each.key == key)
        title = review.verbs.offers[verb].label or verb.title
        buttons = {each.text(): each for each in review.verbs.findChildren(QPushButton) if each.isVisible()}
        self._click(buttons.get(title) or buttons["More"])
        if menu := QApplication.activePopupWidget():
            action = next(each for each in menu.actions() if each.text().startswith(title))
            QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(action).center())
            self.ui.settle()

    def _click_row(self, view, row):
        index = view.model().index(row, 0)
        view.scrollTo(index)
        QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=view.visualRect(index).center())
        self.ui.settle()

    def _click(self, button):
        assert button.isVisible()
        QTest.mouseClick(button, Qt.MouseButton.LeftButton)
        self.ui.settle()


def unmarked(bench, sides):
    held = [each for each in list_records(bench.workspace, Listing()) if each.content in sides]
    return sum(
        sides[one.content][0] == sides[other.content][0]
        and {sides[one.content][1], sides[other.content][1]} == {"old", "new"}
        and "contested" not in (one.epistemic_status, other.epistemic_status)
        for one, other in combinations(held, 2)
    )


if __name__ == "__main__":
    application = QApplication([])
    theme.apply(theme.Appearance.LIGHT)
    screenshots = next((Path(each) for each in sys.argv[1:] if each != "--ask"), None)
    for method, bench in each_method():
        window = Window(bench.workspace.home)
        window.attach(bench.workspace, discover()).context.lock.hold(bench.reviewer)
        window.show()
        ui = Driver(window)
        ui.notice()
        busiest = sorted(revisions(tuning=False), key=lambda project: -len(project[1]))
        for day, projects in enumerate(zip(busiest, prose("prose_held_out.txt"), strict=False)):
            count, sides = live(bench, day, *projects, ask="--ask" in sys.argv)
            analyse(bench.workspace)
            ui.context.lock.hold(bench.reviewer)  # The key has locked itself during the day.
            ui.notice()
            reviewer = Reviewer(ui, sides, mouse=day == 2, screenshots=screenshots if day == 0 else None)
            reviewer.clear(Place.NEEDS_YOU)
            reviewer.clear(Place.ROUTINE)
            planted = sum(side == "new" for _, side in sides.values())
            left = f"{unmarked(bench, sides)} of {planted} conflicts in force unmarked"
            print(f"{method:7} day {day + 1}: {count} proposals, {reviewer.decisions} decisions, {left}", flush=True)
            bench.wait(DAY)
        ui.context.close()
