"""A proposal in the flat form that agents send."""

from collections.abc import Mapping
from typing import Any

from muniment.models.fields import Names
from muniment.models.memories.claim import Claimed, Draft, Wording
from muniment.models.memories.conditions import CONDITION_FIELDS
from muniment.models.value import Value
from muniment.models.vocabulary import Relation

_SAID_OF_ITSELF = ("author", "promotion_state", "must_keep", "guard")
PROPOSAL_FIELDS = frozenset(
    {*Wording.model_fields, *CONDITION_FIELDS, *Relation, *_SAID_OF_ITSELF} - {"claimed", "object_id", "version"}
)


class _Links(Value):
    supersedes: Names = ()
    supports: Names = ()
    contradicts: Names = ()
    derived_from: Names = ()
    depends_on: Names = ()


def draft_of(fields: Mapping[str, Any]) -> Draft:
    """Models fill optional fields with empty text or lists, which stand for the default. Other keys are left."""
    given = {name: value for name, value in fields.items() if name in PROPOSAL_FIELDS and value not in ("", [], None)}
    draft = Draft.parse({**given, "claimed": Claimed.parse(given)})
    for relation, targets in _Links.parse(given):
        draft = draft.linked(Relation(relation), *filter(None, targets))
    return draft
