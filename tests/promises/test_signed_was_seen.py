import re
from itertools import cycle

from PySide6.QtWidgets import QLineEdit

from muniment.app.actions.inbox.queues import inbox
from muniment.app.actions.review.dispositions import reject
from muniment.ui.places import Place
from tests.promises.doors import DOORS

MADE_UP = re.compile(r"zq[a-z]{8}")


def test_every_word_that_a_packet_serves_was_on_the_screen_where_it_was_promoted(doors, bench, ui, walk):
    seen, door, served = set(), cycle(DOORS), set()

    def propose(count):
        for _ in range(count):
            extra = walk.choice(["short_form", "use_guidance", "reopen_conditions", "source", "topic", None, None])
            draft = {"content": walk.sentence(), **({extra: walk.sentence()} if extra else {})}
            memory_id = doors.propose(next(door), draft)
        ui.notice()
        return memory_id

    def look():
        fields = (each.text() for each in (ui.dialog or ui.window).findChildren(QLineEdit) if each.isVisible())
        seen.update(MADE_UP.findall(" ".join([doors.screen(), *fields])))

    def in_bulk():
        propose(4)
        ui.go(Place.ROUTINE)
        ui.press("Ctrl+A")
        look()
        ui.press("1")

    def by_its_card():
        ui.go(Place.ROUTINE, propose(1))
        look()
        ui.press("1")

    def in_the_editor():
        ui.go(Place.ROUTINE, propose(1))
        look()
        ui.press("E")
        ui.type(" Edited.")
        ui.press("Ctrl+Return")

    def by_writing_the_same():
        content = bench.show(propose(1)).content
        ui.run("New memory")
        ui.type(content)
        look()
        ui.press("Ctrl+Return")

    def at_the_command_line():
        memory_id = propose(1)
        (line,) = (each for each in doors.run("inbox")[1].splitlines() if each.startswith(memory_id))
        seen.update(MADE_UP.findall(line))
        doors.decide("promote", memory_id)

    for move in walk.steps([in_bulk, by_its_card, in_the_editor, by_writing_the_same, at_the_command_line], rounds=1):
        move()
        if ui.dialog:
            ui.press("Escape")
        served |= set(MADE_UP.findall(bench.packet(budget=100_000).model_dump_json(include={"items", "text"})))
        assert served <= seen
        reject(bench.reviewer, [each.id for each in inbox(bench.workspace)])  # Or they would count as seen later.
    assert len(served) >= 8
