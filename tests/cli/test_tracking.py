from tests.support.repositories import Repository


def test_a_repository_is_tracked_patched_and_checked_by_commands(cli, tmp_path, monkeypatch):
    shop = Repository(
        tmp_path / "shop", {"AGENTS.md": "- Use npm.\n- Deploy with ops/ship.sh.\n", "ops/ship.sh": "true"}
    )
    monkeypatch.chdir(shop.root / "ops")
    assert cli.json("track", "--adopt", *cli.unlock)["added"] == 2
    ids = {each["content"]: each["id"] for each in cli.json("list")}
    cli("edit", ids["Use npm."], "--content", "Use pnpm.", *cli.unlock)
    assert [(each["path"], each["line"], each["id"]) for each in cli.json("files")] == [
        ("AGENTS.md", 1, ids["Use npm."])
    ]
    assert "+- Use pnpm." in cli("files", "fix").out
    assert "pnpm" not in shop.read()
    cli("files", "fix", "--yes")
    assert (cli.json("files"), cli.json("track")["added"]) == ([], 0)
    shop.commit({"ops/ship.sh": None})
    assert [each["id"] for each in cli.json("checks")] == [ids["Deploy with ops/ship.sh."]]
    assert "ops/ship.sh was removed" in cli("files", "report").out
    cli("untrack")
    assert "is not tracked" in cli("untrack", status=1).err


def test_the_inbox_says_what_an_edit_would_end_and_why_a_check_is_due(cli, tmp_path, monkeypatch):
    lines = "- Keep subjects under 50 characters.\n- Avoid a redundant cd.\n- Deploy with ops/ship.sh.\n"
    shop = Repository(tmp_path / "shop", {"AGENTS.md": lines, "ops/ship.sh": "true"})
    monkeypatch.chdir(shop.root)
    cli("track", "--adopt", *cli.unlock)
    edited = "- Keep subjects under 60 characters.\n- Deploy with ops/ship.sh.\n"
    shop.commit({"AGENTS.md": edited, "ops/ship.sh": None})
    cli("files")
    listed = " ".join(cli("inbox").out.split())
    assert "[Ends: Keep subjects under 50 characters.]" in listed
    assert "[Ends: Avoid a redundant cd.]" in listed
    assert "[Cause: ops/ship.sh was removed" in listed
    assert (listed.count("replaces: m-"), listed.count("conflict")) == (2, 0)


def test_tracking_asks_only_for_an_included_file_that_it_did_not_read(cli, tmp_path):
    files = {"AGENTS.md": "- Use npm.\n", "CLAUDE.md": "@AGENTS.md\n", "GEMINI.md": "@docs/style.md\n"}
    said = cli("track", str(Repository(tmp_path / "shop", files).root)).err
    assert "It only includes @AGENTS.md.\n" in said
    assert "It only includes @docs/style.md. Import that file too." in said
