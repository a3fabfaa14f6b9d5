"""This writes docs/schemas from the models. Run it after changing a public format; a test fails until you do."""

import json
from pathlib import Path
from typing import Any

from pydantic.json_schema import GenerateJsonSchema

from muniment.app.evaluation.results import Results
from muniment.app.evaluation.tasks import Tasks
from muniment.models.fields import MAX_CONTENT, MAX_LIST
from muniment.models.memories.claim import Wording
from muniment.models.memories.proposal import PROPOSAL_FIELDS
from muniment.models.packets.packet import Packet, Payload
from muniment.models.packets.returns import Return
from muniment.models.record import Record
from muniment.models.value import Value
from muniment.models.vocabulary import Relation

FOLDER = Path(__file__).parents[1] / "docs" / "schemas"

Schema = dict[str, Any]

_IDS = {"anyOf": [{"type": "string"}, {"type": "array", "items": {"type": "string"}}, {"type": "null"}]}


class _Untitled(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: object) -> bool:
        return False


def schemas() -> dict[str, str]:
    """Return each file's text, by name."""
    made = {
        "record": _record(),
        "packet": _packet(),
        "return": _return(),
        "tasks": _of(Tasks, "Workstreams with their ground truth, for `muniment evaluate --tasks`."),
        "scores": _of(Results, "What `muniment evaluate --json` prints."),
    }
    return {f"{name}.schema.json": json.dumps(schema, indent=1) + "\n" for name, schema in made.items()}


def _record() -> Schema:
    """Widen the schema of what is printed to the other spellings that an import documents."""
    schema = _of(Record, "A memory, as commands print it and as the native import reads it.")
    schema["properties"] |= {"supersedes": _IDS, "superseded_by": _IDS}
    return _with_dates(schema)


def _packet() -> Schema:
    schema = _of(Payload, "A packet as `--json` prints it. A signed payload has the optional fields too.")
    return schema | {"title": "Packet", "required": list(Packet.model_fields)}


def _return() -> Schema:
    schema = _of(Return, "What a packet's recipient hands back.")
    wording = _of(Wording, "")["properties"]
    fields = {name: each for name, each in wording.items() if name in PROPOSAL_FIELDS} | dict.fromkeys(Relation, _IDS)
    fields["content"] = {"type": "string", "minLength": 1, "maxLength": MAX_CONTENT}
    claim = {"type": "object", "properties": fields, "required": ["content"]}
    schema["$defs"] = {"Claim": claim, "Edge": schema["$defs"]["Edge"]}
    either = {"anyOf": [{"$ref": "#/$defs/Claim"}, fields["content"]]}
    schema["properties"]["claims"] = {"type": "array", "items": either, "maxItems": MAX_LIST}
    return _with_dates(schema)


def _of(model: type[Value], description: str) -> Schema:
    schema = model.model_json_schema(schema_generator=_Untitled)
    return {"$schema": _Untitled.schema_dialect, **schema, "description": description}


def _with_dates(schema: Any) -> Any:
    """Wherever a time is read, so is a bare date."""
    if isinstance(schema, list):
        dated = [{"type": "string", "format": "date"}] if {"type": "string", "format": "date-time"} in schema else []
        return [*dated, *map(_with_dates, schema)]
    return {key: _with_dates(value) for key, value in schema.items()} if isinstance(schema, dict) else schema


if __name__ == "__main__":
    for name, text in schemas().items():
        (FOLDER / name).write_bytes(text.encode())
