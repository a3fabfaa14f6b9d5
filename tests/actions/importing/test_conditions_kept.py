import io

import pytest

from muniment.app.actions.exporting.records import export
from muniment.app.actions.importing import proposing
from muniment.app.actions.inbox.queues import inbox
from muniment.app.actions.review import writing
from muniment.app.keys.home import Home
from muniment.models.files.exports import ExportRequest
from tests.bench import Bench
from tests.support.importing import adopt, in_state, propose, read, write

WHEN = {"paths": ["src/**/*.{ts,tsx}", "a`b"], "commands": ["npm install", "cut -d, -f1"], "topic": "<b> builds"}
GUARDED = {"content": "Never run npm.", "object_id": "npm", "applies_when": WHEN, "guard": "block"}


def reach(bench):
    (record,) = in_state(bench, "confirmed")
    return record.content, record.applies_when.as_json(), record.guard


@pytest.mark.parametrize(("kind", "name"), [("jsonl", "out.jsonl"), ("markdown", "out.md")])
def test_an_export_keeps_conditions_and_guards(bench, tmp_path, kind, name):
    adopt(bench, tmp_path / "in.jsonl", [GUARDED])
    exported = io.BytesIO()
    export(bench.workspace, ExportRequest.parse({"format": kind}), exported)
    with Bench(Home(tmp_path / "other")) as other:
        adopt(other, tmp_path / name, exported.getvalue())
        assert reach(other) == ("Never run npm.", WHEN, "block")


@pytest.mark.parametrize("heading", ["paths,commands", "applies_when.paths,Applies when commands"])
def test_a_table_states_conditions_and_guards(bench, tmp_path, heading):
    adopt(bench, tmp_path / "r.csv", f'content,{heading},guard\nNo npm.,"web/**, *.{{a,b}}",npm,ask\n')
    assert reach(bench) == ("No npm.", {"paths": ["web/**", "*.{a,b}"], "commands": ["npm"], "topic": ""}, "ask")


def test_a_new_version_that_is_silent_keeps_the_conditions_and_guard(bench, tmp_path):
    adopt(bench, tmp_path / "in.jsonl", [GUARDED])
    bench.wait(1_000)
    adopt(bench, tmp_path / "edit.csv", "object_id,content\nnpm,Never run npm here.\n")
    assert reach(bench) == ("Never run npm here.", WHEN, "block")


def test_a_reworded_line_keeps_the_condition_that_its_reviewer_gave_it(bench, tmp_path):
    adopt(bench, tmp_path / "AGENTS.md", "Never run npm in this project.")
    bench.wait(1_000)
    writing.edit(bench.reviewer, [in_state(bench, "confirmed")[0].id], {"applies_when": WHEN})
    assert propose(bench, tmp_path / "AGENTS.md").added == 0
    bench.wait(1_000)
    adopt(bench, tmp_path / "AGENTS.md", "Never run npm or yarn in this project.")
    assert reach(bench)[:2] == ("Never run npm or yarn in this project.", WHEN)
    assert propose(bench, tmp_path / "AGENTS.md").added == 0
    bench.wait(1_000)
    adopt(bench, tmp_path / "AGENTS.md", "Never run npm or yarn in this repository.")
    assert reach(bench)[:2] == ("Never run npm or yarn in this repository.", WHEN)


def test_what_the_first_release_imported_with_guidance_is_known_and_still_follows_its_file(
    bench, tmp_path, monkeypatch
):
    (tmp_path / ".git").mkdir()
    path = write(tmp_path / "api/AGENTS.md", "Indent with tabs.")
    with monkeypatch.context() as first_release:
        guidance = {"use_guidance": "Applies to files under api/."}
        first_release.setattr("muniment.app.importers.notes._shared_fields", lambda *_: guidance)
        adopt(bench, path)
    assert propose(bench, path).batch is None
    assert propose(bench, path, "Indent with four spaces.").superseding == 1


def test_a_condition_that_the_first_release_missed_is_one_note_until_it_is_adopted(bench, tmp_path, monkeypatch):
    path = write(tmp_path / "spike.mdc", "---\ndescription: Prototypes\n---\nSkip the tests.")
    with monkeypatch.context() as first_release:
        first_release.setattr("muniment.app.importers.notes._shared_fields", lambda *_: {})
        first_release.setattr("muniment.app.actions.importing.revisions.Noted", lambda *three: three)
        adopt(bench, path)
    bench.wait(1_000)
    report = propose(bench, path)
    assert (report.batch, [each.where for each in report.notes]) == (None, ["spike.mdc"])
    adopt(bench, path)
    assert reach(bench)[1]["topic"] == "Prototypes"


def test_importing_for_review_puts_candidates_in_the_inbox(bench, tmp_path):
    reading = read(tmp_path / "chat.md", "User: I prefer trains.\nAssistant: Noted.")
    proposing.import_reading(bench.workspace, reading)
    assert inbox(bench.workspace) == []
    proposing.import_reading(bench.workspace, reading, put_forward=True)
    assert [each.content for each in inbox(bench.workspace)] == ["I prefer trains."]
