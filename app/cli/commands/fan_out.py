from pathlib import Path
from typing import Annotated

from typer import BadParameter, Option

from muniment.app.actions.packets.fan_out import MAX_WORKERS, Workers, fan_out
from muniment.app.actions.packets.issuing import Issued
from muniment.app.actions.user_files import read_json
from muniment.app.actions.workspace import Workspace
from muniment.app.cli import issuing
from muniment.app.cli.options import AsOf, BoundaryOption, Branch, Json, Scope, ValidAt
from muniment.app.cli.output import print_json, print_table, say
from muniment.app.packets.tokens import count_tokens
from muniment.models.errors import BadInput
from muniment.models.packets.packet import DEFAULT_BUDGET


def command(
    worker: Annotated[
        list[str] | None, Option(help="NAME=PURPOSE, or NAME:SCOPE=PURPOSE. Repeat it for each worker.")
    ] = None,
    workers: Annotated[Path | None, Option(help='A JSON list of {"recipient", "purpose", "scope"}.')] = None,
    scope: Scope = None,
    budget: issuing.Budget = DEFAULT_BUDGET,
    max_bytes: issuing.MaxBytes = None,
    boundary: BoundaryOption = None,
    branch: Branch = None,
    as_of: AsOf = None,
    valid_at: ValidAt = None,
    expires: issuing.Expires = "24h",
    parent: issuing.Parent = None,
    proposals: issuing.Proposals = True,
    require_trace: issuing.RequireTrace = False,
    forbid: issuing.Forbid = None,
    output: Annotated[
        Path | None, Option("--output", "-o", help="A folder for each worker's text and signed envelope.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Issue a packet for each of several workers, from one snapshot, with a byte-identical prefix."""
    if not (worker or workers):
        raise BadParameter("name the workers with --worker NAME=PURPOSE, or list them with --workers FILE")
    shared = issuing.request_of({**locals(), "recipient": "workers", "purpose": ""})
    listed = Workers.parse({"workers": [*(_listed(workers) if workers else ()), *map(_typed, worker or ())]})
    if output:
        output.mkdir(parents=True, exist_ok=True)
    with Workspace.open() as workspace:
        result = fan_out(workspace, shared, listed)
    packets = [each.packet for each in result.issued]
    if output:
        _write(output, result.issued)
    if as_json:
        print_json({"prefix": result.prefix, "prefix_tokens": count_tokens(result.prefix), "packets": packets})
        return
    requests = [each.manifest.request for each in packets]
    if output:
        rows = [(to.recipient, each.id, each.tokens, to.purpose) for to, each in zip(requests, packets, strict=True)]
        print_table(("Worker", "Packet", "Tokens", "Purpose"), rows, "")
    else:
        for to, each in zip(requests, packets, strict=True):
            say(f"===== {to.recipient} =====\n{each.text}\n")
    say(f"All begin with the same {count_tokens(result.prefix):,} tokens.")


def _write(folder: Path, issued: list[Issued]) -> None:
    for each in issued:
        stem = each.packet.manifest.request.recipient.replace("/", "%2F")
        (folder / f"{stem}.txt").write_bytes(each.packet.text.encode() + b"\n")
        (folder / f"{stem}.json").write_bytes(each.envelope)


def _typed(worker: str) -> dict[str, str | None]:
    who, equals, purpose = worker.partition("=")
    if not equals:
        raise BadParameter(f"{worker[:60]!r} is not NAME=PURPOSE", param_hint="--worker")
    recipient, colon, scope = who.partition(":")
    return {"recipient": recipient, "purpose": purpose, "scope": scope if colon else None}


def _listed(file: Path) -> list[object]:
    shape = 'List the workers like [{"recipient": "tester", "purpose": "Write the tests"}].'
    found = read_json(file, MAX_WORKERS * 2**13, shape)
    if not isinstance(found, list):
        raise BadInput(f"{file} does not hold a list.", shape)
    return found
