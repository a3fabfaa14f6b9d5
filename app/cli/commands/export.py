import io
import sys
from pathlib import Path
from typing import Annotated

import orjson
from typer import BadParameter, Option

from muniment.app.actions.exporting.block import block_request, keep_in_file
from muniment.app.actions.exporting.records import export, export_to
from muniment.app.actions.serving.projects import project_of
from muniment.app.actions.workspace import Workspace
from muniment.app.cli.options import BoundaryOption, Json, Scope
from muniment.app.cli.output import answer, complain, print_json, progress_bar, say
from muniment.models.files.exports import Exported, ExportFormat, ExportRequest, KeptBlock


def command(
    format: Annotated[str | None, Option(help=f"One of {', '.join(ExportFormat)}; markdown for a .md file.")] = None,
    output: Annotated[Path | None, Option("--output", "-o", help="Write to this file instead of printing.")] = None,
    scope: Scope = None,
    boundary: BoundaryOption = None,
    force: Annotated[bool, Option("--force", help="Replace a file that was written or edited by hand.")] = False,
    into: Annotated[Path | None, Option(help="Keep a packet in a marked block of this AGENTS.md or CLAUDE.md.")] = None,
    budget: Annotated[int | None, Option(help="Of that packet, in tokens.")] = None,
    as_json: Json = False,
) -> None:
    """Write memory out, by default up to the internal boundary."""
    if into and (format or output):
        raise BadParameter("--into writes a packet; it takes neither --format nor --output.")
    if budget is not None and not into:
        raise BadParameter("--budget is for the packet that --into writes.")
    if output and not format and output.suffix.lower() == ".md":
        format = ExportFormat.MARKDOWN
    request = ExportRequest.parse({"format": format, "scope": scope, "boundary": boundary})
    with Workspace.open() as workspace:
        if into:
            scope = project_of(workspace, into.absolute().parent) if scope is None else scope
            wanted = block_request(into, scope=scope, boundary=boundary, budget=budget)
            _report_block(keep_in_file(workspace, into, wanted), as_json)
            return
        if output:
            with progress_bar() as progress:
                exported = export_to(workspace, request, output, progress, force=force)
            said = f"Records written to {output}: {exported.records:,}."
            answer({"file": str(output), **exported.as_json()}, said, as_json)
        else:
            exported = _as_one_value(workspace, request) if as_json else export(workspace, request, sys.stdout.buffer)
    if exported.withheld:
        complain(
            f"{exported.withheld:,} beyond the {request.boundary} boundary left out. --boundary private takes all."
        )


def _as_one_value(workspace: Workspace, request: ExportRequest) -> Exported:
    written = io.BytesIO()
    exported = export(workspace, request, written)
    if request.format is ExportFormat.MARKDOWN:
        print_json({"text": written.getvalue().decode()})
    else:
        values = [orjson.loads(line) for line in written.getvalue().splitlines()]
        print_json(values if request.format is ExportFormat.JSONL else values[0])
    return exported


def _report_block(kept: KeptBlock, as_json: bool) -> None:
    if as_json:
        print_json(kept)
        return
    say(f"Kept packet {kept.packet_id}, with {kept.records:,} of your memories, in {kept.file}.")
    if kept.proposed:
        say(f"The old block was edited by hand. Proposals made of that, now in the inbox: {kept.proposed:,}")
