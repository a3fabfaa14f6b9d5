import pytest

from muniment.app.governance.conditions.globs import matches
from muniment.app.governance.conditions.shell import runs_in
from muniment.app.governance.conditions.suggesting import suggested_condition
from muniment.models.memories.conditions import AppliesWhen


@pytest.mark.parametrize(
    ("globs", "matching", "other"),
    [
        ("*.py", "a.py src/.hidden/b.py", "a.pyc"),
        ("src/*.py", "src/a.py", "src/deep/a.py lib/src/a.py"),
        ("src/**/*.{ts,tsx}, docs/", "src/a.ts src/x/y.tsx docs/a/b.md", "src/a.js"),
        ("./setup.py", "setup.py", "lib/setup.py"),
        ("api", "api/a.py lib/api/b.py", "apis/a.py"),
        ("db\\migrations\\**", "db/migrations/1.sql", "db/seed.sql"),
        ("app/[id]/**", "app/[id]/page.tsx", "app/other/page.tsx"),
        ("src/**, !**/*.test.ts", "src/a.ts", "src/a.test.ts lib/a.ts"),
        ('["**/*.go", "test/**"]', "a.go test/x", "a.rs"),
    ],
)
def test_globs_match_as_people_write_them(globs, matching, other):
    paths = AppliesWhen.parse({"paths": globs}).paths
    assert [each for each in f"{matching} {other}".split() if matches(paths, each)] == matching.split()


def runs(line, command):
    return any(run.starts_with(command) for run in runs_in(line))


@pytest.mark.parametrize(
    "line",
    [
        "cd x && A=1 npm i",
        "/usr/local/bin/npm test",
        "sudo -u web env CI=1 npm ci",
        "bash -lc 'cd web; npm run build'",
        'echo "$(npm bin)"',
        "for d in a b; do (cd $d && npm i); done",
        "ls | xargs -n 1 npm view",
        "timeout 60 npm test 2>&1 | tail",
        "true\nnpm i",
        '"npm" i',
        "C:\\tools\\npm.cmd install",
        "find . -name x -exec npm i \\;",
    ],
)
def test_a_command_is_found_wherever_the_shell_would_run_it(line):
    assert runs(line, "npm")


@pytest.mark.parametrize(
    "line",
    [
        "echo npm",
        "pnpm i",
        "git commit -m 'a; npm i'",
        "cat <<EOF\nnpm i\nEOF",
        "ls # npm i",
        "command -v npm",
        "'(",
        "",
    ],
)
def test_a_command_that_is_only_mentioned_is_not_run(line):
    assert not runs(line, "npm")


@pytest.mark.parametrize(
    ("line", "command", "expected"),
    [
        ("git -C web --no-pager push origin", "git push", True),
        ("git commit -m push", "git push", False),
        ("git push origin main --force", "git push --force", True),
        ("git push --force-with-lease", "git push --force", False),
        ("rm -fr build", "rm -rf", True),
        ("git branch -d old", "git branch -D", False),
        ("uv run --with x pytest -q", "pytest", True),
        ("python3 -m pip install x", "pip install", True),
    ],
)
def test_leading_words_come_in_order_and_options_anywhere(line, command, expected):
    assert runs(line, command) is expected


def test_the_files_that_a_line_plainly_changes_are_known():
    line = "cat a > b; sed -i s/x/y/ c; cp d e; grep f g 2>&1 < h; rm -f i"
    assert [path for run in runs_in(line) for path in run.written] == ["b", "c", "e", "i"]


@pytest.mark.parametrize(
    ("text", "commands", "paths"),
    [
        ("Never run npm here.", ["npm"], []),
        ("Never run npm install in this repo; use pnpm.", ["npm install"], []),
        ("Use pnpm, not npm or yarn.", ["npm", "yarn"], []),
        ("Use `uv add` instead of `pip install x.whl`.", ["pip install"], []),
        ("Don't run `make deploy`, `make nuke` or `fab` without asking.", ["make deploy", "make nuke", "fab"], []),
        ("Never force-push to main.", ["git push --force", "git push -f"], []),
        ("Ask me before running terraform apply.", ["terraform apply"], []),
        (
            "Do not edit `src/generated/` or schema.lock by hand. Run `make gen`.",
            [],
            ["src/generated/**", "schema.lock"],
        ),
        ("Never read .env", [], [".env"]),
        ("Do not use tabs. Never deploy on Fridays. Never run the tests twice.", [], []),
    ],
)
def test_a_caution_suggests_what_it_forbids_and_not_what_it_recommends(text, commands, paths):
    suggested = suggested_condition(text)
    assert (list(suggested.commands), list(suggested.paths)) == (commands, paths)
