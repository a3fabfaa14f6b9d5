from muniment.app.actions.library.records import Shown, show
from muniment.app.actions.team.report import show_packet
from muniment.app.actions.workspace import Workspace
from muniment.app.cli.commands.log import print_log
from muniment.app.cli.commands.report import print_packet
from muniment.app.cli.options import Id, Json
from muniment.app.cli.output import print_json, say
from muniment.models.errors import NotFound
from muniment.models.instants import local
from muniment.models.team.report import ShownPacket


def command(memory: Id, as_json: Json = False) -> None:
    """Show one memory, with its provenance and history; or, given a packet's id, what that packet served."""
    with Workspace.open() as workspace:
        shown = _memory_or_packet(workspace, memory)
    if as_json:
        print_json(shown)
    elif isinstance(shown, ShownPacket):
        print_packet(shown)
    else:
        _print_memory(shown)


def _memory_or_packet(workspace: Workspace, reference: str) -> Shown | ShownPacket:
    try:
        return show(workspace, reference)
    except NotFound:
        if reference.strip().lower().startswith("p-"):
            return show_packet(workspace, reference)
        raise


def _print_memory(shown: Shown) -> None:
    start, end = shown.valid_time.start, shown.valid_time.end
    fields = {
        "Id": f"{shown.id} ({shown.object_id}@{shown.version})",
        "Standing": shown.standing.label + ", must keep" * shown.must_keep + ", cooled" * shown.cooled,
        "Decided by": shown.decided_by,
        "Approved by": shown.approved_by != (shown.decided_by,) and ", ".join(shown.approved_by),
        "Branch": shown.branch and f"{shown.branch} ({shown.branch_status})",
        "Kind": f"{shown.kind.label}; {shown.stakes} stakes, {shown.confidence} confidence",
        "Scope": shown.scope or "everywhere",
        "Applies": shown.applies_when and shown.applies_when.label,
        "Guard": shown.applies_when.guardable and shown.guard,
        "Visible to": shown.boundary,
        "Author": shown.provenance.author,
        "Source": shown.provenance.source,
        "Evidence": shown.provenance.evidence,
        "Short form": shown.short_form,
        "True from": start is not None and local(start),
        "True until": end is not None and local(end),
        "Revisit": shown.reopen_conditions,
        "Use": shown.use_guidance,
        "Links": "; ".join(
            f"{each.type.label} {each.to} ({each.promotion_state or 'unresolved'})"
            for each in (*shown.edges, *shown.unresolved)
        ),
        "Replaced by": ", ".join(shown.superseded_by),
        "Tags": ", ".join(shown.tags),
        "Flags": ", ".join(flag.label for flag in shown.flags),
    }
    text = shown.content or "(Its text was erased, or is private to a teammate.)"
    say("\n".join([text, "", *(f"{name:<12}{value}" for name, value in fields.items() if value), ""]))
    print_log(shown.history)
