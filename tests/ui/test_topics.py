"""A topic is decided, and memories are regrouped, by key presses in the real window."""

from muniment.app.actions.inbox.queues import inbox
from muniment.ui.pages.inbox.sweeping import sweep_library
from muniment.ui.places import Place

OLD, RIVAL, NEW = (f"Lint with `{tool} lint` before you push." for tool in ("make", "task", "just"))


def test_proposals_about_one_thing_are_one_row_and_one_key(ui, bench):
    bench.confirm(OLD)
    bench.propose(RIVAL)
    bench.propose(NEW)
    ui.notice()
    assert (len(ui.page.listing.keys), ui.page.review.topic.picked.content) == (1, NEW)
    ui.press("Shift+N", "1")
    assert (bench.in_force(), inbox(bench.workspace)) == ({RIVAL}, [])


def test_a_card_offers_the_kind_that_its_words_suggest_and_another_projects_twin(ui, bench):
    bench.propose("Never deploy on Fridays.", scope="shop")
    ui.notice()
    ui.press("5")
    assert [each.kind for each in bench.packet(scope="shop").items] == ["caution"]
    bench.propose("Don't deploy on Fridays.", scope="blog")
    ui.notice()
    ui.press("A")
    assert [each.content for each in bench.packet(scope="wiki").items] == ["Don't deploy on Fridays."]


def test_a_proposal_is_split_at_its_sentences(ui, bench):
    bench.propose("Rotate keys yearly. Test the backups.", kind="caution")
    ui.notice()
    ui.press("P", "Ctrl+Return")
    assert bench.in_force() == {"Rotate keys yearly.", "Test the backups."}


def test_memories_in_the_library_are_combined(ui, bench):
    bench.confirm("Rotate keys yearly.")
    bench.confirm("Test the backups.")
    ui.notice()
    ui.go(Place.LIBRARY)
    ui.press("X", "J", "X", "Shift+C", "Ctrl+Return")
    (combined,) = bench.in_force()
    assert set(combined.splitlines()) == {"Rotate keys yearly.", "Test the backups."}


def test_one_proposal_supersedes_several_from_its_topic(ui, bench):
    bench.confirm(RIVAL.replace("task", "mage"))
    bench.confirm(RIVAL)
    bench.propose(NEW)
    ui.notice()
    ui.press("W", "1")
    assert bench.in_force() == {NEW}


def test_each_row_of_a_run_names_the_nearest_memory_in_force(ui, bench):
    bench.confirm("Invoices are mailed as PDF files every month.")
    for text in (
        "Support staff can search old invoices and PDF receipts from the admin dashboard.",
        "Fonts are bundled.",
    ):
        bench.propose(text)
    ui.notice()
    rows = ui.go(Place.ROUTINE).review.several.table.model()
    near, alone = (rows.index(at, 0).data() for at in range(2))
    assert near.endswith("Nearest in force: “Invoices are mailed as PDF files every month.”")
    assert "Nearest" not in alone


def test_the_sweep_lists_each_pair_by_its_words(ui, bench):
    texts = {f"The admin port is {port}." for port in (8441, 8442)}
    for text in texts:
        bench.confirm(text)
    sweep_library(ui.context)
    ui.settle()
    assert {ui.dialog.pairs.model().index(0, side).data() for side in range(2)} == texts
