import io
import json

from tests.support.importing import write


def test_a_file_goes_in_is_decided_as_a_batch_and_comes_out(cli, tmp_path):
    path = write(tmp_path / "r.jsonl", '{"content": "Use uv"}\n{"content": "Secret", "boundary": "private"}\ncut')
    assert cli.json("import", path, "--dry-run", "--adopt", status=1)["added"] == 2
    assert "passphrase" in cli("import", path, "--adopt", status=1).err
    report = cli.json("import", path, "--format", "JSONL", "--scope", "shop", status=1)
    assert (report["added"], [each["where"] for each in report["skipped"]]) == (2, ["r.jsonl:3"])
    assert [each["pending"] for each in cli.json("imports", "list")] == [2]
    assert "Use uv" in cli("imports", "show", report["batch"][:6]).out
    cli("imports", "adopt", report["batch"], *cli.unlock)

    printed = cli("export", "--format", "jsonl")
    assert [json.loads(line)["content"] for line in printed.out.splitlines()] == ["Use uv"]
    assert "1 beyond the internal boundary" in printed.err
    assert len(cli.json("export", "--boundary", "private")) == 2
    assert cli.json("export", "--format", "prov", "-o", tmp_path / "p.json")["records"] == 1
    cli("export", "-o", tmp_path / "memory.md")
    assert "\n- Use uv" in (tmp_path / "memory.md").read_text()
    assert cli.json("export", "--into", tmp_path / "AGENTS.md", "--scope", "shop")["records"] == 1


def test_a_missing_path_or_an_unknown_format_is_explained(cli, tmp_path):
    assert "nothing at" in cli("import", tmp_path / "absent.md", status=1).err
    assert "mcp_memory" in cli("import", tmp_path, "--format", "docx", status=1).err


def test_contradictions_are_printed_after_an_import(cli, tmp_path):
    write(tmp_path / "rules/AGENTS.md", "Migrations may run on the replica.")
    write(tmp_path / "rules/CLAUDE.md", "Migrations may not run on the replica.")
    assert "may contradict" in cli("import", tmp_path / "rules", "--adopt", *cli.unlock).out


def test_each_repository_in_a_folder_gives_its_instruction_files_to_its_own_project(cli, tmp_path):
    for name in ("a/shop", "b/shop", "personal"):
        (tmp_path / "code" / name / ".git").mkdir(parents=True)
        write(tmp_path / "code" / name / "AGENTS.md", f"Build {name} with make.")
        write(tmp_path / "code" / name / "docs/manual.md", "It sells shoes.")
    cli("import", tmp_path / "code", "--adopt", *cli.unlock)
    assert {each["scope"]: each["content"] for each in cli.json("list")} == {
        "shop": "Build a/shop with make.",
        "shop-2": "Build b/shop with make.",
        "personal-2": "Build personal with make.",
    }
    path = write(tmp_path / "code/b/shop/AGENTS.md", "Build b/shop with ninja.")
    assert cli.json("import", path, "--scope", "shop-2")["superseding"] == 1


def test_a_script_is_told_that_a_repositorys_rules_apply_everywhere(cli, tmp_path):
    (tmp_path / "shop/.git").mkdir(parents=True)
    path = write(tmp_path / "shop/AGENTS.md", "Build with make.")
    assert "--scope shop" in cli.json("import", path, "--dry-run")["notes"][0]["why"]
    assert not cli.json("import", path, "--dry-run", "--scope", "")["notes"]


def test_a_person_is_asked_whether_a_repositorys_rules_are_for_its_project(cli, tmp_path, monkeypatch):
    (tmp_path / "shop/.git").mkdir(parents=True)
    monkeypatch.setattr("muniment.app.cli.commands.import_._at_terminal", lambda: True)
    monkeypatch.setattr("sys.stdin", io.StringIO("\n"))
    cli("import", write(tmp_path / "shop/AGENTS.md", "Build with make."))
    assert [each["scope"] for each in cli.json("list", "--state", "proposed")] == ["shop"]


def test_a_boundary_is_given_to_every_record_and_lowers_none(cli, tmp_path):
    path = write(tmp_path / "r.jsonl", [{"content": "Open"}, {"content": "Closed", "boundary": "private"}])
    cli("import", path, "--boundary", "confidential", "--adopt", *cli.unlock)
    assert {each["content"]: each["boundary"] for each in cli.json("list")} == {
        "Open": "confidential",
        "Closed": "private",
    }


def test_a_file_that_looks_personal_gets_a_note_unless_a_boundary_is_named(cli, tmp_path):
    path = write(tmp_path / "m.json", [{"results": [{"memory": "Has asthma", "user_id": "al"}]}])
    assert "--boundary private" in cli.json("import", path, "--dry-run")["notes"][0]["why"]
    assert not cli.json("import", path, "--dry-run", "--boundary", "internal")["notes"]
