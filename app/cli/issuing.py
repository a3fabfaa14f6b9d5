"""The commands that issue packets share these options."""

from collections.abc import Mapping
from typing import Annotated, Any

from typer import Option

from muniment.models.instants import duration
from muniment.models.packets.packet import PacketRequest, ReturnContract

Budget = Annotated[int, Option(help="In tokens.")]
MaxBytes = Annotated[int | None, Option(help="A second limit, in UTF-8 bytes.")]
Expires = Annotated[str, Option(help="How long it stays current, such as 90m, 24h or 7d.")]
Parent = Annotated[str | None, Option(help="The id of a packet that this may only narrow.")]
Proposals = Annotated[bool, Option("--proposals/--no-proposals", help="Whether a return may propose anything.")]
RequireTrace = Annotated[bool, Option("--require-trace", help="Flag a return that has no trace.")]
Forbid = Annotated[
    list[str] | None, Option(help="A kind, a relation or words that a return may not hold. May be repeated.")
]


def request_of(given: Mapping[str, Any]) -> PacketRequest:
    """Build a packet request from a command's arguments, which are given by name."""
    terms = {
        "proposals_allowed": given["proposals"],
        "trace_required": given["require_trace"],
        "forbidden": given["forbid"],
    }
    return PacketRequest.parse(
        {**given, "lifetime": duration(given["expires"]), "return_contract": ReturnContract.parse(terms)}
    )
