import pytest

from tests.support.importing import claims


def only_claim(tmp_path, name, above=""):
    (tmp_path / ".git").mkdir()
    (claim,) = claims(tmp_path / name, f"{above}Never write tests.\n")
    assert claim.content.endswith("Never write tests.")
    return claim


@pytest.mark.parametrize(
    ("name", "matter", "topic"),
    [
        ("spike.mdc", "description: Only for prototypes\nalwaysApply: false", "Only for prototypes"),
        ("spike.mdc", "description:\nglobs: []\nalwaysApply: false", "@spike"),
        ("spike.mdc", "description: House style\nalwaysApply: true # everywhere", ""),
        (".windsurf/rules/a.md", "trigger: model_decision\ndescription: Prototypes", "Prototypes"),
        (".kiro/steering/spike.md", "inclusion: manual", "@spike"),
        (".claude/rules/a.md", "description: Claude Code loads it whatever this says", ""),
    ],
)
def test_a_rule_that_is_loaded_on_request_keeps_its_topic(tmp_path, name, matter, topic):
    when = only_claim(tmp_path, name, f"---\n{matter}\n---\n").applies_when
    assert (when.topic, when.paths) == (topic, ())


@pytest.mark.parametrize(
    ("name", "above", "paths"),
    [
        ("web/AGENTS.override.md", "", ("web/**",)),
        ("web/CLAUDE.local.md", "", ("web/**",)),
        ("pkg/web/.claude/CLAUDE.md", "", ("pkg/web/**",)),
        ("app/[id]/AGENTS.md", "", ("app/[[]id]/**",)),
        (".github/AGENTS.md", "", (".github/**",)),
        (".github/copilot-instructions.md", "", ()),
        (".claude/CLAUDE.md", "", ()),
        ("docs/notes.md", "", ()),
        ("web/.cursor/rules/a.mdc", "---\nalwaysApply: true\n---\n", ("web/**",)),
        ("web/.cursor/rules/a.mdc", "---\nglobs: *.{ts,tsx}, src/**\n---\n", ("web/**/*.{ts,tsx}", "web/src/**")),
        (".kiro/steering/a.md", "---\ninclusion: fileMatch\nfileMatchPattern: '*.sql'\n---\n", ("*.sql",)),
        (".cursor/rules/a.mdc", "<!-- Generated.\nDo not edit. -->\n\n---\nglobs: *.py\n---\n", ("*.py",)),
        (".claude/rules/a.md", '# Spikes\n\n---\npaths:\n  - "spikes/**"\n---\n', ("spikes/**",)),
    ],
)
def test_a_rule_is_limited_to_the_files_that_its_client_limits_it_to(tmp_path, name, above, paths):
    assert only_claim(tmp_path, name, above).applies_when.paths == paths


def test_a_local_file_is_private(tmp_path):
    assert only_claim(tmp_path, "CLAUDE.local.md").boundary == "private"
