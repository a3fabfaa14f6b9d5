import time

import pytest
from PySide6.QtCore import Qt

from muniment.app.actions.review.dispositions import retire
from muniment.models.instants import DAY, end_of, start_of
from muniment.ui.markdown import MemoryText
from muniment.ui.theme import Tone
from muniment.ui.widgets.describe import origin
from muniment.ui.widgets.diff import differing
from muniment.ui.widgets.memory_list import MemoryList
from muniment.ui.widgets.rows import Row
from muniment.ui.widgets.table import Table
from muniment.ui.widgets.text import Prose
from muniment.ui.words import day


@pytest.mark.parametrize(
    ("one", "other", "ours", "theirs"),
    [
        ("Use Python 3.12 here.", "Use Python 3.11 here.", ["3.12"], ["3.11"]),
        ("🚀 Deploys don't wait.", "🚀 Deploys wait.", ["don't"], []),
        ("周五不要部署到生产环境", "周一不要部署到生产环境", ["五"], ["一"]),
        ("Never return (a, b) from tools.", "Validation raises (b, c) instead.", [], []),
        ("Fonts are bundled with it", "Nothing alike at all here", [], []),
    ],
)
def test_only_the_words_that_differ_are_marked(qtbot, one, other, ours, theirs):
    marked = []
    for text, spans in zip((one, other), differing(one, other), strict=True):
        prose = Prose(text)
        prose.mark(spans, Tone.GOOD)
        marked.append(prose.marked)
    assert marked == [ours, theirs]


def test_a_long_word_wraps_instead_of_widening_the_window(qtbot):
    prose = Prose("x" * 4000)
    assert prose.minimumSizeHint().width() < 100
    assert prose.heightForWidth(300) > 50 * prose.fontMetrics().height()


def test_a_table_keeps_its_row_through_a_refresh_and_escapes_its_tooltips(qtbot, qtmodeltester):
    table = Table("Names", {"Name": str})
    table.display(["a", "<img src=x>"])
    table.selectRow(1)
    table.display(["new", "a", "<img src=x>"])
    qtmodeltester.check(table.model())
    assert table.current == "<img src=x>"
    assert "<img" not in table.currentIndex().data(Qt.ItemDataRole.ToolTipRole)


def test_a_table_of_whole_memories_shows_every_line_of_the_rows_that_are_scrolled_to(qtbot):
    table = Table("Memories", {"Memory": MemoryText}, whole=True)
    qtbot.addWidget(table)
    table.resize(300, 300)
    table.show()
    table.display(["word " * 40] * 200)
    table.verticalScrollBar().setValue(3000)
    assert table.rowHeight(table.rowAt(290)) == table.rowHeight(0) > 80


def test_a_table_selects_the_row_that_was_sought_only_once(qtbot):
    table = Table("Names", {"Name": str}, key=str)
    table.display(["a"])
    table.seek("b")
    table.display(["a", "b"])
    assert table.current == "b"
    table.step(-1)
    table.display(["a", "b"])
    assert table.current == "a"


def test_a_card_does_not_credit_a_promotion_to_whoever_later_retired_it(bench):
    memory = bench.confirm("Logs are JSON.")
    assert "promoted today by dana" in origin(bench.show(memory), bench.now)
    retire(bench.reviewer, [memory])
    assert origin(bench.show(memory), bench.now).endswith("promoted today")


def test_a_list_of_100_000_reads_only_what_is_on_the_screen_and_keeps_its_place(ui, qtbot, qtmodeltester):
    read = set()

    def load(workspace, keys):
        read.update(keys)
        return {key: Row(key) for key in keys}

    keys, listed = [str(each) for each in range(100_000)], MemoryList("Numbers", ui.context)
    ui.page.layout().addWidget(listed)
    listed.display(keys, load)
    ui.settle()
    listed.select("700")
    ui.settle()
    height = listed.visualRect(listed.currentIndex()).y()
    listed.display(["new", "newer", *keys], load)
    ui.settle()
    assert (listed.current, listed.visualRect(listed.currentIndex()).y()) == ("700", height)
    assert 0 < len(read) <= 100
    assert listed.rows.rowCount() < 2_000
    listed.display(keys[:5], load)
    qtmodeltester.check(listed.rows)


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="the zone cannot be changed here")
@pytest.mark.parametrize("zone", ["Pacific/Honolulu", "Asia/Tokyo"])
def test_a_bare_date_is_the_same_day_in_every_zone(zone, monkeypatch):
    now = start_of("2026-05-03") + 30 * DAY
    with monkeypatch.context() as patch:
        patch.setenv("TZ", zone)
        time.tzset()
        said = {day(start_of("2026-05-03"), now), day(end_of("2026-05-03"), now)}
    time.tzset()
    assert said == {"3 May"}
