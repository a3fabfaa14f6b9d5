from hypothesis import given
from hypothesis import strategies as st

from muniment.app.actions.library.search import search_ids
from muniment.app.actions.review import dispositions
from muniment.models.memories.filter import MemoryFilter

FOUND_BY = {
    "周五不要部署到生产环境": ("部署", "生产环境", "周"),
    "金曜日にデプロイしない": ("デプロイ",),
    "The café in Đà Nẵng is shut": ("CAFE", "da nang", "cafe\u0301"),
    "Run pre-commit first": ("pre-commit", '"pre-commit', "pre commit"),
    "You can't skip reviews": ("can't", "can’t", "review"),
    "The entry point is src/app.py": ("src/app.py", "app.py"),
    "The engine is C++": ("C++", "c++"),
    "The driver is C": ("C",),
    "Ship when green → ✅": ("✅", "→"),
    "Migrations need Postgres": ("migrati", "migrations postg", "which migrations are slow"),
    "To be or NOT": ("NOT", "to be"),
}


def test_text_is_found_whatever_its_script_accents_or_punctuation(bench):
    ids = {text: bench.propose(text) for text in FOUND_BY}
    found = {query: search_ids(bench.workspace, query) for queries in FOUND_BY.values() for query in queries}
    assert found == {query: [ids[text]] for text, queries in FOUND_BY.items() for query in queries}
    assert search_ids(bench.workspace, "部门") == search_ids(bench.workspace, "  ") == []


def test_the_very_words_come_before_the_same_words_in_another_order(bench):
    shuffled, literal = bench.propose("py app src"), bench.propose("It all begins in src/app.py, they say")
    assert search_ids(bench.workspace, "src/app.py") == [literal, shuffled]


def test_search_narrows_by_scope_and_state_and_takes_an_id(bench):
    shop, blog = (bench.propose(f"The {name} logo is blue", scope=name) for name in ("shop", "blog"))
    dispositions.reject(bench.reviewer, [blog])
    assert (
        search_ids(bench.workspace, "logo", MemoryFilter(related_to="shop"))
        == search_ids(bench.workspace, shop[:8])
        == [shop]
    )
    assert search_ids(bench.workspace, "logo", MemoryFilter(state=bench.show(blog).promotion_state)) == [blog]


def test_no_query_is_read_as_syntax(bench):
    known = bench.propose("alpha")

    @given(
        st.lists(st.sampled_from([*"\"*()^:-+{}'\0%_ \ud800²", "AND", "NEAR", "terms:", "m-", "alpha"])).map("".join)
    )
    def searching(text):
        assert search_ids(bench.workspace, text) in ([], [known])

    searching()
