from itertools import combinations
from random import Random

import pytest
from PySide6.QtCore import QRectF, Qt

from muniment.app.actions.library.atlas.clusters import Cluster, Region
from muniment.app.actions.library.atlas.survey import Point
from muniment.models.vocabulary import Level
from muniment.ui.pages import atlas
from muniment.ui.pages.atlas.treemap import Treemap, squarified
from muniment.ui.places import Place


@pytest.fixture
def ui(bench, open_window):
    return open_window(bench.reviewer, [atlas.FEATURE])


def test_tiles_fill_their_room_in_proportion_and_never_overlap():
    boxes = list(squarified([6, 6, 4, 3, 2, 2, 1], QRectF(0, 0, 600, 400)))
    assert [round(box.width() * box.height() / 10_000, 6) for box in boxes] == [6, 6, 4, 3, 2, 2, 1]
    assert all((one & other).width() * (one & other).height() < 1e-6 for one, other in combinations(boxes, 2))


@pytest.mark.parametrize("seed", range(5))
def test_the_arrow_keys_reach_every_tile(qtbot, seed):
    random, point = Random(seed), Point("m", "", "", Level.LOW, 0, False, False, False, {})
    sizes = [sorted((random.randrange(1, 60) for _ in range(random.randrange(1, 8))), reverse=True) for _ in range(7)]
    board = Treemap()
    qtbot.addWidget(board)
    board.resize(700, 560)
    board.display([Region("scope", [Cluster("topic", [point] * size) for size in each]) for each in sizes], 0)
    reached, frontier = {0}, [0]
    while frontier:
        start = frontier.pop()
        for key in (Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Up, Qt.Key.Key_Down):
            board.select(start)
            qtbot.keyClick(board, key)
            frontier += {board.index} - reached
            reached.add(board.index)
    assert len(reached) == len(board.tiles)


def test_the_keyboard_goes_from_the_map_to_a_graph_decides_a_link_and_comes_back(bench, ui):
    rest = bench.confirm("The API is REST")
    doubt = bench.propose("The API is GraphQL", contradicts=rest)
    ui.context.changed.emit()
    page = ui.go(Place.ATLAS)
    assert "1 in conflict" in page.map.accessibleDescription()
    assert not page.grab().isNull()

    ui.press("Return", "Return", "Right")
    assert page.surroundings.graph.current[0].id == doubt
    assert not page.grab().isNull()
    ui.press("R")
    assert bench.show(doubt).edges[0].promotion_state == "rejected"
    ui.press("Backspace", "Backspace")
    assert page.map.hasFocus()
    assert "conflict" not in page.map.accessibleDescription()


def test_a_link_is_made_by_searching_for_its_other_end(bench, ui):
    queues, postgres = bench.confirm("Queues use LISTEN"), bench.confirm("We run on Postgres")
    ui.go(Place.ATLAS, queues)
    ui.press("L")
    ui.type("postgres")
    ui.press("Return", "Ctrl+Return")
    assert [(edge.type, edge.to, edge.promotion_state) for edge in bench.show(queues).edges] == [
        ("depends_on", postgres, "confirmed")
    ]
