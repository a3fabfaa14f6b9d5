import json

import pytest

from muniment.app.actions.inbox.checks import due
from muniment.app.actions.packets.verify import replay
from muniment.app.actions.review import dispositions
from muniment.app.actions.review.renewal import renew
from tests.support.repositories import fix, proposals, saying

DEPLOY = "#!/bin/sh\nrsync --archive build/ example.invalid:/srv\n"
FILES = {
    "scripts/deploy.sh": DEPLOY,
    "src/config.py": "import os\n\nTIMEOUT_SECONDS = 30\n",
    "package.json": json.dumps({"scripts": {"e2e": "playwright test", "lint": "eslint ."}}),
    "Makefile": "docs: build\n\tsphinx-build docs\n",
    "Taskfile.yml": "tasks:\n  gen:\n    cmds:\n      - go generate\n\n  tidy:\n    cmds: [go mod tidy]\n",
}


@pytest.fixture
def shop(shop):
    shop.commit(FILES)
    return shop


def reasons(bench):
    proposals(bench)
    return {each.id: " ".join(cause.why for cause in each.causes) for each in due(bench.workspace)}


@pytest.mark.parametrize(
    ("memory", "change", "why"),
    [
        ({"content": "Deploy with ./scripts/deploy.sh."}, {"scripts/deploy.sh": None}, "scripts/deploy.sh was removed"),
        ({"content": "Limits are in `config.py`."}, {"src/config.py": None}, "src/config.py was removed"),
        ({"content": "Be careful.", "paths": ["scripts/**"]}, {"scripts/deploy.sh": None}, "scripts was removed"),
        ({"content": "Run `make docs` last."}, {"Makefile": "all:\n"}, "The script docs in Makefile was removed"),
        ({"content": "Run task tidy."}, {"Taskfile.yml": "tasks:\n"}, "The script tidy in Taskfile.yml was removed"),
        (
            {"content": "Calls time out quickly.", "source": "src/config.py:3", "evidence": "TIMEOUT_SECONDS = 30"},
            {"src/config.py": "TIMEOUT_SECONDS = 5\n"},
            "A line that it quotes from src/config.py was changed",
        ),
    ],
)
def test_a_memory_comes_back_with_the_commit_when_what_it_names_goes(bench, shop, memory, change, why):
    memory_id = bench.confirm(**memory, scope="shop")
    shop.commit(change, author="Bo Chen")
    commit = shop.git("rev-parse", "HEAD")[:8]
    shop.commit({"later.txt": "More."})
    assert reasons(bench) == {memory_id: f"{why} in commit {commit} by Bo Chen."}


def test_what_was_never_there_or_was_only_edited_brings_nothing_back(bench, shop):
    shop.commit({"scripts/deploy.sh": None})
    bench.confirm("We no longer use scripts/deploy.sh, and dist/app.js is built.", scope="shop")
    bench.confirm("src/config.py sets `TIMEOUT_SECONDS = 30`.", scope="shop")
    bench.confirm("Run `make docs`.", scope="another")
    shop.commit({"src/config.py": "if True:\n    TIMEOUT_SECONDS  = 30\n", "Makefile": None})
    assert reasons(bench) == {}


def test_only_the_main_branch_counts_and_a_revert_ends_the_check(bench, shop):
    memory_id = bench.confirm("Deploy with scripts/deploy.sh.", scope="shop")
    shop.git("switch", "--create", "other")
    shop.commit({"scripts/deploy.sh": None})
    assert reasons(bench) == {}
    shop.git("switch", "main")
    shop.git("merge", "other")
    assert list(reasons(bench)) == [memory_id]
    shop.git("revert", "--no-edit", "HEAD")
    assert reasons(bench) == {}


def test_a_renewal_answers_the_loss(bench, shop):
    memory_id = bench.confirm("Deploy with scripts/deploy.sh.", scope="shop")
    shop.commit({"scripts/deploy.sh": None})
    renew(bench.reviewer, [memory_id])
    shop.commit({"later.txt": "More."})
    assert reasons(bench) == {}


@pytest.mark.parametrize(
    ("old", "change", "new"),
    [
        ("Run `scripts/deploy.sh`.", {"scripts/deploy.sh": None, "ops/ship.sh": DEPLOY}, "Run `ops/ship.sh`."),
        ("Keep scripts/ tidy.", {"scripts/deploy.sh": None, "ops/deploy.sh": DEPLOY}, "Keep ops/ tidy."),
        (
            "For e2e, `pnpm run e2e`.",
            {"package.json": FILES["package.json"].replace("e2e", "test:e2e")},
            "For e2e, `pnpm run test:e2e`.",
        ),
    ],
)
def test_a_rename_comes_with_its_correction_which_then_patches_the_file(bench, shop, old, change, new):
    shop.commit({"AGENTS.md": f"# Shipping\n\n- {old}\n"})
    shop.track(bench)
    memory_id = saying(bench, old)
    shop.commit(change)
    (correction,) = proposals(bench)
    assert [(each.id, each.causes[0].memory) for each in due(bench.workspace)] == [(memory_id, correction.id)]
    dispositions.promote(bench.reviewer, [correction.id])
    fix(bench)
    assert shop.read() == f"# Shipping\n\n- {new}\n"
    assert (reasons(bench), proposals(bench)) == ({}, [])


def test_a_rename_whose_commit_corrects_the_file_too_makes_one_proposal(bench, shop):
    shop.commit({"AGENTS.md": "- Deploy by running scripts/deploy.sh.\n"})
    shop.track(bench)
    shop.commit(
        {"scripts/deploy.sh": None, "ops/deploy.sh": DEPLOY, "AGENTS.md": "- Deploy by running ops/deploy.sh.\n"}
    )
    assert len(proposals(bench)) == 1


def test_packets_mark_it_until_it_is_checked_and_still_replay(bench, shop):
    memory_id = bench.confirm("Deploy with scripts/deploy.sh.", scope="shop")
    shop.commit({"scripts/deploy.sh": None})
    reasons(bench)
    marked = bench.packet("deploy", scope="shop")
    assert [line for line in marked.text.splitlines() if "may be stale" in line and memory_id in line]
    assert memory_id not in bench.packet("deploy", scope="another").manifest.unanchored
    renew(bench.reviewer, [memory_id])
    assert "may be stale" not in bench.packet("deploy", scope="shop").text
    assert replay(bench.workspace, marked.id).result == "identical"
