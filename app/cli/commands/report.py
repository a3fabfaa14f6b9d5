import sys
from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Option

from muniment.app.actions.team.report import agents_served, by_memory, report
from muniment.app.actions.team.report_files import as_csv, save_report
from muniment.app.actions.workspace import Workspace
from muniment.app.cli.options import Json
from muniment.app.cli.output import answer, print_json, print_table, say
from muniment.models.instants import local
from muniment.models.team.report import Inquiry, ServedItem, Serving, ShownPacket


class _Format(StrEnum):
    TABLE = "table"
    JSON = "json"
    CSV = "csv"


def command(
    agent: Annotated[str, Option(help="The agent, or any other recipient of packets.")],
    start: Annotated[str | None, Option("--from", help="The period's first day or instant.")] = None,
    end: Annotated[str | None, Option("--to", help="Its last. A bare date counts that whole day, in UTC.")] = None,
    shape: Annotated[_Format, Option("--format", case_sensitive=False, help="How to print it.")] = _Format.TABLE,
    output: Annotated[Path | None, Option("--output", "-o", help="Write a .csv or .json file instead.")] = None,
    as_json: Json = False,
) -> None:
    """Show every word that an agent was served, who approved it and when, and what has since been withdrawn."""
    inquiry = Inquiry.parse({"agent": agent, "start": start, "end": end})
    with Workspace.open() as workspace:
        servings, known = report(workspace, inquiry), agents_served(workspace)
    if output:
        save_report(servings, output)
        answer({"file": str(output), "servings": len(servings)}, f"Wrote {output}.", as_json)
    elif as_json or shape is _Format.JSON:
        print_json(servings)
    elif shape is _Format.CSV:
        sys.stdout.buffer.write(as_csv(servings).encode())
    elif servings:
        _print_tables(servings)
    else:
        others = f" These have been served: {', '.join(known)}." if known else ""
        say(f"{inquiry.agent} was served nothing{' in that period' if start or end else ''}.{others}")


def print_packet(packet: ShownPacket) -> None:
    say(f"{packet.id} was served to {packet.agent} on {local(packet.at)}, by a device of {packet.issued_by}.")
    say(f"Purpose: {packet.purpose}\nScope: {packet.scope or 'everywhere'}\n\n{packet.text or packet.note}\n")
    print_table(("Id", "Memory"), ((each.id, _described(each)) for each in packet.items), "It held no memory.")


def _described(item: ServedItem) -> str:
    """Give an item's words, then who approved it, then what has become of it."""
    approved = ", and ".join(f"{each.by} on {local(each.at)}" for each in item.approvals)
    lines = [item.words, f"> Approved by {approved}." if approved else "> No approval of it counts any longer."]
    if fate := item.since:
        details = (fate.by and f" by {fate.by}", "" if fate.at is None else f" on {local(fate.at)}")
        lines.append(f"> Since {fate.standing.label}{''.join(details)}. {fate.reason}".rstrip())
    return "\n".join(lines)


def _print_tables(servings: Sequence[Serving]) -> None:
    packets = ((local(each.at), each.packet_id, each.how, len(each.items), each.purpose) for each in servings)
    print_table(("Served", "Packet", "How", "Items", "Purpose"), packets, "")
    say("")
    memories = (
        (
            each.item.id,
            len(each.packets),
            each.item.since.standing.label.upper() if each.item.since else "stands",
            _described(each.item),
        )
        for each in by_memory(servings)
    )
    print_table(("Id", "Times", "Now", "Memory"), memories, "No memory was in them.")
