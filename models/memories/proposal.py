"""Agents send a proposal as flat fields, and this module reads those as a draft."""

from collections.abc import Mapping
from typing import Any

from muniment.models.fields import MAX_LIST, Names
from muniment.models.memories.claim import Claimed, Draft, Wording
from muniment.models.memories.conditions import CONDITION_FIELDS
from muniment.models.value import Value
from muniment.models.vocabulary import Flag, Kind, Level, Relation, Word

_SAID_OF_ITSELF = ("author", "promotion_state", "must_keep", "guard")
PROPOSAL_FIELDS = frozenset(
    {*Wording.model_fields, *CONDITION_FIELDS, *Relation, *_SAID_OF_ITSELF} - {"claimed", "object_id", "version"}
)
_FORGIVEN: dict[str, type[Word]] = {"kind": Kind, "stakes": Level, "confidence": Level}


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


def forgiving_draft_of(fields: Mapping[str, Any]) -> Draft:
    """Read one claim of a return. A word that a model made up is kept as a tag and flagged, and fails nothing."""
    unknown = {}
    for name, vocabulary in _FORGIVEN.items():
        try:
            vocabulary(fields.get(name) or next(iter(vocabulary)))
        except ValueError as error:
            unknown[name] = str(error)
    draft = draft_of({name: value for name, value in fields.items() if name not in unknown})
    if not unknown:
        return draft
    tags = (*draft.tags, *(f"{name}: {str(fields[name])[:40]!a}".replace("'", "") for name in unknown))
    remarks = (f"The {name} {why}, so it is left for the reviewer to set." for name, why in unknown.items())
    return draft.but(tags=tags[-MAX_LIST:], flags=(Flag.UNKNOWN_WORD,), remarks=(*draft.remarks, *remarks))
