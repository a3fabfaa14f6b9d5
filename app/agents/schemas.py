"""These functions write tools' JSON schemas. Generated ones use `anyOf` and `$ref`, which some clients refuse."""


def text_schema(description: str = "") -> dict[str, object]:
    return {"type": "string", **({"description": description} if description else {})}


def list_schema(items: dict[str, object], description: str = "") -> dict[str, object]:
    return {**text_schema(description), "type": "array", "items": items}


def object_schema(*required: str, **properties: object) -> dict[str, object]:
    return {"type": "object", "properties": properties, "required": list(required)}
