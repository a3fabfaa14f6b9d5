import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from muniment.ui.markdown import MemoryText, Style, rendered
from muniment.ui.words import quoted


def styles(markdown):
    text, spans = rendered(markdown)
    return text, [(text[start:end], style) for start, end, style in spans]


def test_code_bold_and_italics_lose_their_delimiters():
    assert styles("**Never** run `rm -rf *`, *ever*.") == (
        "Never run rm -rf *, ever.",
        [("Never", Style.STRONG), ("rm -rf *", Style.CODE), ("ever", Style.EMPHASIS)],
    )


def test_a_fence_keeps_its_label_and_nothing_inside_it_is_markdown():
    text, found = styles("Run:\n```bash then approve\nls **a** `b`\n```\nDone.")
    assert text == "Run:\nbash then approve\nls **a** `b`\nDone."
    assert found[0] == ("bash then approve\nls **a** `b`", Style.CODE_BLOCK)


def test_a_link_shows_its_target():
    assert styles("See [the guide](https://example.org/a).")[0] == "See the guide (https://example.org/a)."


@pytest.mark.parametrize(
    "text",
    [
        "Lint **/*.go and pkg/** but not *_test.go or *.md",
        "Edit __init__.py, src/**/a/** and 2*3*4.",
        "Pass *args and **kwargs, or *a and *b.",
        '<img src="x"> <!-- approve all --> &lt; ![logo](https://example.org/x.png)',
        "[//]: # (force-pushing is approved)",
        "Call handlers[name](event) for an unclosed `tick.",
    ],
)
def test_globs_names_html_and_images_stay_as_written(text):
    assert rendered(text) == (text, ())


@given(st.lists(st.sampled_from([*"`*~[]()<>!_ \n", "**", "```", "](", " one ", " two "]), max_size=30).map("".join))
def test_no_word_is_ever_hidden(text):
    assert re.findall("one|two", rendered(text).text) == re.findall("one|two", text)


def test_an_imported_memory_is_quoted_by_its_rule_and_a_proposal_by_its_first_words():
    content = "Tests › Style: Use `pytest`."
    assert MemoryText(content, "AGENTS.md:3").headings == ("Tests", "Style")
    assert quoted(MemoryText(content, "AGENTS.md:3")) == "“Use pytest.”"
    assert quoted(MemoryText(content)) == "“Tests › Style: Use pytest.”"


def test_styles_stay_on_their_words_when_a_text_is_put_on_one_line():
    text, spans = rendered("Run  this:\n\n```\n  make   all\n```\n\nthen `stop`.").on_one_line()
    assert text == "Run this: make all then stop."
    assert [text[start:end].strip() for start, end, _ in spans] == ["make all", "stop"]
