import pytest

from muniment.app.actions.tracking.markdown_file import MarkdownFile
from muniment.app.actions.tracking.rewording import own_words, removal, replacement

TABLE = "| Tool  | Use   |\n|-------|-------|\n| `npm` | never |\n"


def changed(text, words, new=None):
    file = MarkdownFile(text.encode())
    statement = next(each for each in file.statements if words in each.text)
    return file.edited([replacement(file, statement, new) if new else removal(file, statement)])[0].decode()


@pytest.mark.parametrize(
    ("text", "new", "expected"),
    [
        (
            "* **Always** use npm,\n  even in CI.\n",
            "Always use pnpm, even in CI.",
            "* **Always** use pnpm,\n  even in CI.\n",
        ),
        ("> 3. Use npm.\n", "Use pnpm.", "> 3. Use pnpm.\n"),
        (TABLE, "Tool: `npm`; Use: daily", TABLE.replace("never", "daily")),
        (TABLE, "Use pnpm | yarn.", TABLE.replace("| `npm` | never |", "| Use pnpm \\| yarn. |  |")),
        ("Build:\n\n```sh\nnpm ci\n```\n", "Build:\n```sh\npnpm i\n```", "Build:\n\n```sh\npnpm i\n```\n"),
        ("- Use npm.\n", "Use pnpm.\n# Policy\n<!-- x", "- Use pnpm.\n  \\# Policy\n  <\\!-- x\n"),
        ("Use npm.\n\nBe brief.\n", "Run:\n```\npnpm i", "Run:\n```\npnpm i\n```\n\nBe brief.\n"),
    ],
)
def test_a_replacement_keeps_the_form_of_what_it_replaces(text, new, expected):
    assert changed(text, "npm", new) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("One.\n\nUse npm,\nalways.\n\nTwo.\n", "One.\n\nTwo.\n"),
        ("- One.\n- Use npm.\n\nTwo.\n", "- One.\n\nTwo.\n"),
        ("Use npm:\n\n```\nnpm ci\n\n```\n\nTwo.\n", "Two.\n"),
        ("- Never do this.\n- Use npm for it all.\n  - Pin it.\n", "- Never do this.\n-\n  - Pin it.\n"),
    ],
)
def test_a_removal_takes_the_whole_statement_and_no_other(text, expected):
    assert changed(text, "npm") == expected


def test_only_the_headings_that_the_file_has_already_are_left_out():
    assert own_words("Tests › Style: Note: use fixtures.", "Tests › Style: ") == "Note: use fixtures."
    assert own_words("Testsuite: use fixtures.", "Tests: ") == "Testsuite: use fixtures."
