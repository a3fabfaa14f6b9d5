"""This module reads a return from a file or a pasted chat reply, and words the request for one."""

import json
import re

import orjson

from muniment.models.errors import BadInput
from muniment.models.packets.packet import Packet
from muniment.models.packets.returns import MAX_RETURN_BYTES, Return
from muniment.models.vocabulary import Kind

_FENCED = re.compile(r"^ *```[^\n]*\n(.*?)^ *```", re.DOTALL | re.MULTILINE)
_SHAPE = 'A return is one JSON object, such as {"packet_id": "p-…", "claims": [{"content": "…"}]}.'


def return_request(packet: Packet) -> str:
    """Return words for a person to paste below a packet, so that the chat's answer can be pasted back."""
    example = {
        "packet_id": packet.id,
        "used": ["ids of the items that you relied on"],
        "claims": [{"content": "one lasting decision, caution or fact", "kind": "decision"}],
        "trace": "how you got there",
    }
    return (
        f"When we finish, reply with one JSON object in this form. A kind is one of {', '.join(Kind)}.\n"
        f"```json\n{orjson.dumps(example).decode()}\n```"
    )


def read_return(data: bytes) -> Return:
    """Parse a return. Its JSON object may be surrounded by prose."""
    if len(data) > MAX_RETURN_BYTES:
        raise BadInput(f"The return is larger than the limit of {MAX_RETURN_BYTES:,} bytes.", "Split it.")
    try:
        fields = orjson.loads(_object_in(data.decode(json.detect_encoding(data))))
    except UnicodeDecodeError:
        raise BadInput("The return is not Unicode text.", "Save it as UTF-8.") from None
    except orjson.JSONDecodeError as error:
        raise BadInput(f"The return is not valid JSON: {error}.", _SHAPE) from None
    if unknown := sorted(fields.keys() - {*Return.model_fields, "$schema"}):
        raise BadInput(
            f"A return has no field {unknown[0][:40]!r}.", f"Its fields are {', '.join(Return.model_fields)}."
        )
    return Return.parse(fields)


def _object_in(text: str) -> str:
    blocks = [block for block in _FENCED.findall(text) if '"packet_id"' in block]
    if len(blocks) > 1:
        raise BadInput("The text holds more than one return.", "Give one at a time.")
    text = blocks[0] if blocks else text
    if "{" not in text:
        raise BadInput("The text holds no JSON object.", f"{_SHAPE} For a plain list, use `import --format list`.")
    return text[text.index("{") : text.rfind("}") + 1 or None]
