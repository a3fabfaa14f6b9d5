import subprocess

from muniment.app.importers.instruction_files import repository_files
from tests.support.importing import read, write


def repository(root, *names):
    subprocess.run(["git", "init", "-q", root], check=True)
    for name in names:
        write(root / name, f"From {root.name}/{name}\n")
    return root


def names(root, paths):
    return sorted(each.relative_to(root).as_posix() for each in paths)


def test_every_clients_rules_are_listed_and_no_manual_is(tmp_path):
    rules = [
        ".claude/rules/api/errors.md",
        ".github/copilot-instructions.md",
        ".github/instructions/sql.instructions.md",
        ".kiro/steering/tech.md",
        ".serena/memories/layout.md",
        ".windsurf/rules/style.md",
        "AGENTS.md",
        "web/.cursor/rules/react.mdc",
    ]
    others = ["docs/agents.md", "docs/setup-instructions.md", ".claude/commands/ship.md", "docs/adr/README.md"]
    root = repository(tmp_path, *rules, *others, "docs/adr/0001-cron.md")
    listed = repository_files(root)
    assert (names(root, listed.instructions), names(root, listed.decisions)) == (rules, ["docs/adr/0001-cron.md"])


def test_what_git_ignores_is_named_and_left_out_unless_it_is_the_users_own(tmp_path):
    own = [".serena/memories/layout.md", "AGENTS.md", "web/CLAUDE.local.md"]
    root = repository(tmp_path, *own, "web/app.js", "deps/lib/AGENTS.md")
    write(root / ".gitignore", "deps/\n*.local.md\n.serena\n")
    listed = repository_files(root)
    assert (names(root, listed.instructions), names(root, listed.ignored)) == (own, ["deps/lib/AGENTS.md"])
    assert "deps/lib/AGENTS.md" in [each.where for each in read(root).notes]


def test_linked_rules_are_read_once_and_a_link_that_loops_ends(tmp_path):
    root = repository(tmp_path / "shop", "AGENTS.md", ".claude/settings.json")
    write(tmp_path / "shared/style.md", "Use tabs.")
    (root / "CLAUDE.md").symlink_to("AGENTS.md")
    (root / ".claude/rules").symlink_to(tmp_path / "shared")
    (tmp_path / "shared/again").symlink_to(tmp_path / "shared")
    assert names(root, repository_files(root).instructions) == [".claude/rules/style.md", "AGENTS.md"]


def test_a_repository_inside_another_keeps_its_own_files(tmp_path):
    root = repository(tmp_path, "AGENTS.md")
    repository(root / "third", "AGENTS.md")
    assert names(root, repository_files(root).governed) == ["AGENTS.md"]
