import pytest

from muniment.app.importers.phrasing import classify
from tests.support.importing import claims


@pytest.mark.parametrize(
    "line",
    [
        "Do not amend commits.",
        "Never use `any`.",
        "Migrations must not run on the replica.",
        "No emojis in output",
        "No default exports are allowed.",
        "Secrets live in the vault. Don't abbreviate their names.",
        "周五不要部署",
    ],
)
def test_an_ordinary_prohibition_is_a_caution_of_medium_stakes(line):
    assert classify(line) == ("caution", "medium")


@pytest.mark.parametrize(
    "line",
    [
        "ONLY use uv, NEVER pip",
        "Under no circumstances edit the lock file.",
        "Never push directly to `main`.",
        "Don't log passwords.",
        "Do not run `git reset --hard` here.",
        "Never run migrations against production.",
    ],
)
def test_an_emphatic_or_dangerous_prohibition_has_high_stakes(line):
    assert classify(line) == ("caution", "high")


@pytest.mark.parametrize(
    "line",
    [
        "No manual setup is needed.",
        "No further configuration required.",
        "No linter exists for the templates yet.",
        "This line is never executed.",
        "Don't forget the changelog.",
        "Tests may not be required for typos.",
        "Run `git push --never`.",
    ],
)
def test_a_negation_that_forbids_nothing_is_no_caution(line):
    assert classify(line)[0] != "caution"


@pytest.mark.parametrize(
    ("heading", "stakes"),
    [("Don'ts", "high"), ("❌ DON’TS", "high"), ("What not to do", "high"), ("Do's and Don'ts", "medium")],
)
def test_what_is_listed_under_a_forbidding_heading_is_a_prohibition(tmp_path, heading, stakes):
    (claim,) = claims(tmp_path / "CLAUDE.md", f"## {heading}\n- Commit secrets\n")
    assert claim.stakes == stakes
