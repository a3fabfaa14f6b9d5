from muniment.app.actions.library.records import records
from muniment.models.review.effects import Effect, EffectKind
from muniment.ui.effects import briefly
from muniment.ui.places import Place
from muniment.ui.widgets.describe import standing_chip


def test_the_window_has_words_for_every_effect():
    assert len(briefly([Effect(kind=kind, id="m-a") for kind in EffectKind])) == len(EffectKind)


def test_a_fall_in_boundary_is_said_before_the_key_press_and_after_it(ui, bench):
    old = bench.confirm("The merger closes in May.", boundary="confidential")
    new = bench.propose("The merger closes in June.", supersedes=old, boundary="internal")
    ui.notice()
    ui.go(Place.NEEDS_YOU, new)
    assert "Its boundary falls from confidential to internal." in ui.text()
    ui.press("S")
    assert ui.said.startswith("The boundary fell from confidential to internal.")


def test_the_git_branch_that_a_memory_was_proposed_on_is_only_its_provenance(bench):
    ids = [
        bench.confirm("Logs are JSON.", branch="master"),
        bench.confirm("Try XML.", branch="x", branch_status="branch"),
    ]
    assert [standing_chip(each).text for each in records(bench.workspace, ids)] == ["In force", "On a branch"]
