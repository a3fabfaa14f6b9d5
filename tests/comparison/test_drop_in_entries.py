import pytest

from muniment.app.comparison.notes import Note
from muniment.app.comparison.verdict import compare

ITEM = 'Item `["users", "{}", "prefs"]`:\n```json\n{{"size": {}}}\n```'.format


@pytest.mark.parametrize(
    ("new", "old", "competes"),
    [
        ("Ana (person): Likes tea", "Ana (person): Lives in Porto", False),
        ("Ana (person): Likes tea", "Ben (person): Likes tea", False),
        ("Ana (person): Lives in Porto", "Ben (person): Lives in Lisbon", False),
        ("Ana (person)", "Ana (person): Likes tea", False),
        ("Ana -[works_on]-> Shop", "Ben -[works_on]-> Shop", False),
        (ITEM("ana", 12), ITEM("ben", 14), False),
        ("Ana (person): Lives in Porto", "Ana (person): Lives in Lisbon", True),
        ("Ana (person): Does not like tea", "Ana (person): Likes tea", True),
    ],
)
def test_entries_compete_only_by_what_they_say_of_one_entity(new, old, competes):
    (verdict,) = compare(Note(new, is_fact=True, in_graph=True), [Note(old, is_fact=True, in_graph=True)])
    assert bool(verdict and verdict.relation.competes) == competes


def test_prose_with_brackets_is_not_taken_for_an_entry():
    new, old = (Note(f"Reports (`{tool} run report`): They group usage by day.") for tool in ("just", "make"))
    assert compare(new, [old])[0].relation.competes
