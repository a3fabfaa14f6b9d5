"""What a client loads from its own instruction files is not served to it again. When in doubt, it is served."""

import json

import pytest

from tests.support.importing import adopt, write
from tests.support.sessions import Session


@pytest.fixture
def shop(git):
    return git("shop", "init")


def test_only_what_a_clients_own_files_still_say_is_left_out(bench, shop):
    adopt(bench, shop / "CLAUDE.md", "- Indent with tabs.\n- Wrap lines early.\n")
    adopt(bench, shop / "AGENTS.md", "Be brief.")
    assert Session(bench, shop).start().holds("tabs", "Wrap", "brief") == ["brief"]
    assert Session(bench, shop, "codex").start().holds("tabs", "Wrap", "brief") == ["tabs", "Wrap"]
    write(shop / "CLAUDE.md", "@AGENTS.md\n\n- Indent with tabs.\n")
    assert Session(bench, shop).start().holds("tabs", "Wrap", "brief") == ["Wrap"]


def test_a_cursor_rule_counts_as_loaded_only_if_it_always_applies(bench, shop):
    adopt(bench, shop / ".cursor/rules/one.mdc", "---\nalwaysApply: true\n---\nIndent with tabs.\n")
    adopt(bench, shop / ".cursor/rules/two.mdc", "---\nglobs: '*.py'\n---\nWrap lines early.\n")
    session = Session(bench, shop, "cursor")
    assert session.start().holds("tabs", "Wrap") == []
    assert "Wrap lines early." in session.read("a.py")


@pytest.mark.parametrize("text", ["```\n@AGENTS.md\n```", "<!-- @AGENTS.md -->", "See `@AGENTS.md`.", "    @AGENTS.md"])
def test_an_include_in_code_or_a_comment_loads_nothing(bench, shop, text):
    adopt(bench, shop / "AGENTS.md", "Be brief.")
    write(shop / "CLAUDE.md", text)
    assert "Be brief." in Session(bench, shop).start()


@pytest.mark.parametrize("glob", ["**/CLAUDE.md", "{shop}/CLAUDE.md", "**/shop/**"])
def test_a_file_that_the_client_excludes_is_served(bench, shop, glob):
    adopt(bench, shop / "CLAUDE.md", "Be brief.")
    write(shop / ".claude/settings.local.json", json.dumps({"claudeMdExcludes": [glob.format(shop=shop.as_posix())]}))
    assert "Be brief." in Session(bench, shop).start()


def test_claude_code_loads_a_nested_file_by_itself_when_it_reads_beside_it(bench, shop):
    adopt(bench, shop / "api/CLAUDE.md", "Version every route.")
    assert "Version every route." not in Session(bench, shop).started().read("api/routes.py")
    assert "Version every route." in Session(bench, shop).started().edit("api/new.py")
    assert "Version every route." in Session(bench, shop, "gemini").started().read("api/routes.py")
