import pytest

from muniment.app.actions.library.listing import LibraryQuery, choices, filtered_ids


@pytest.fixture
def ids(bench):
    return [
        bench.confirm("Wrap errors.", source="AGENTS.md:3", kind="instruction", paths=["**/*.go"]),
        bench.confirm("Errors are logged once.", source="AGENTS.md.bak:3", agent="cursor", paths=["web/src/**"]),
        bench.confirm("Fonts are bundled."),
    ]


@pytest.mark.parametrize(
    ("asked", "found"),
    [
        ({"file": "AGENTS.md"}, [0]),
        ({"kind": "fact"}, [2, 1]),
        ({"author": "agent:cursor"}, [1]),
        ({"path": "cmd/main.go"}, [0]),
        ({"path": ".\\web\\"}, [1]),
        ({"path": "README.md"}, []),
        ({"text": "errors", "kind": "fact"}, [1]),
        ({"text": "errors", "sort": "memory", "descending": True}, [0, 1]),
    ],
)
def test_filters_narrow_a_list_and_a_search(bench, ids, asked, found):
    assert filtered_ids(bench.workspace, LibraryQuery.parse(asked)) == [ids[each] for each in found]


def test_choices_are_counted_under_the_other_filters(bench, ids):
    found = choices(bench.workspace, LibraryQuery.parse({"kind": "fact"}))
    assert found == ({"AGENTS.md.bak": 1}, {"fact": 2}, {"agent:cursor": 1, "agent:codex": 1})
