"""Every value extends `Value`, and outside data becomes a value only through `Value.parse`."""

from collections.abc import Mapping
from functools import cache
from types import UnionType
from typing import Annotated, Any, Literal, Self, Union, get_args, get_origin

from pydantic import BaseModel, ConfigDict, ValidationError

from muniment.models.errors import BadInput


class Value(BaseModel):
    # Unknown keys are ignored, so that a later release can add optional fields to stored values.
    model_config = ConfigDict(frozen=True, populate_by_name=True, serialize_by_alias=True, defer_build=True)

    @classmethod
    def parse(cls, data: Mapping[str, Any]) -> Self:
        """Validate what came through a door. A null stands for a field's default."""
        try:
            return cls.model_validate({key: value for key, value in data.items() if value is not None})
        except ValidationError as error:
            raise BadInput(_explain(error), "Correct it; it will fail again unchanged.") from None

    def but(self, **changes: object) -> Self:
        """Return a copy with some fields replaced by values that are already valid.

        A wrong name or class raises `TypeError`. Validators do not run again, which keeps the fold fast. mypy checks
        the full types too, through `packaging/mypy_but.py`.
        """
        for name, value in changes.items():
            if not isinstance(value, _classes_of_field(type(self), name)):
                raise TypeError(f"{type(self).__name__}.{name} cannot be of type {type(value).__name__}.")
        return self.model_copy(update=changes)

    def as_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json")


@cache
def _classes_of_field(model: type[Value], name: str) -> tuple[type, ...]:
    if name not in model.model_fields:
        raise TypeError(f"{model.__name__} has no field named {name!r}.")
    return _classes_of(model.model_fields[name].annotation)


def _classes_of(annotation: Any) -> tuple[type, ...]:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin in (Union, UnionType):
        return tuple(each for member in arguments for each in _classes_of(member))
    if origin is Annotated:
        return _classes_of(arguments[0])
    if origin is Literal:
        return tuple(map(type, arguments))
    return {Any: (object,), float: (float, int)}.get(annotation) or (origin or annotation,)


def _explain(error: ValidationError) -> str:
    faults = []
    for fault in error.errors(include_input=False)[:3]:
        field = ".".join(str(part) for part in fault["loc"])
        said = fault["msg"].removeprefix("Value error, ").replace("Input should", "it should")
        why = "it is required" if fault["type"] == "missing" else said
        faults.append(f"Bad {field or 'value'}: {why.rstrip('.')}.")
    return " ".join(faults)
