import pytest

from muniment.models.memories.claim import Draft
from muniment.models.vocabulary import Level


@pytest.mark.parametrize(
    "change", [{"scopee": "x"}, {"stakes": 7}, {"stakes": "high"}, {"tags": ["a"]}, {"content": None}]
)
def test_a_copy_refuses_a_wrong_name_or_type(change):
    with pytest.raises(TypeError, match=next(iter(change))):
        Draft(content="Use tabs.").but(**change)


def test_a_copy_changes_only_what_was_named_and_remembers_that_it_was():
    draft = Draft(content="Use tabs.").but(stakes=Level.HIGH, valid_to=None)
    assert (draft.content, draft.stakes) == ("Use tabs.", Level.HIGH)
    assert draft.model_fields_set == {"content", "stakes", "valid_to"}
