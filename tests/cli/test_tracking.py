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
