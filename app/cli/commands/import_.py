import shlex
import sys
from collections import defaultdict
from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option, confirm

from muniment.app.actions.importing import batches, chats, proposing
from muniment.app.actions.importing.reading import Reading
from muniment.app.actions.review.adopt import adopt_reading
from muniment.app.actions.serving.projects import foreseen_project, project_of
from muniment.app.actions.workspace import Workspace
from muniment.app.cli.commands.imports import print_contradictions
from muniment.app.cli.options import Json, PassphraseFile, Reason
from muniment.app.cli.output import can_ask, complain, print_json, progress_bar, say
from muniment.app.cli.reviewing import unlocked
from muniment.app.importers.conversations.extraction import WHAT_PATTERNS_MISS
from muniment.app.importers.formats import CONVERSATIONS
from muniment.models.files.imports import Format, ImportOptions, ImportReport
from muniment.models.omissions import Remark
from muniment.models.scopes import PERSONAL
from muniment.models.vocabulary import Boundary

_CONFLICTS_SHOWN = 10


def command(
    paths: Annotated[list[Path], Argument(help="Files, folders or zip archives. None is ever changed.")],
    scope: Annotated[str | None, Option(help="Put everything at or below this slash path.")] = None,
    boundary: Annotated[str | None, Option(help=f"Who may see it: {', '.join(Boundary)}.")] = None,
    format: Annotated[str | None, Option(help=f"Where it is not recognised: one of {', '.join(Format)}.")] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Report what would be imported, and write nothing.")] = False,
    adopt: Annotated[bool, Option("--adopt", help="Take the files' word, in one decision.")] = False,
    encoding: Annotated[str | None, Option(help="Of text that is not Unicode, such as cp1252.")] = None,
    column: Annotated[str | None, Option(help="The heading of a table's text column.")] = None,
    endpoint: Annotated[str | None, Option(help="An OpenAI-compatible server to extract from transcripts.")] = None,
    model: Annotated[str | None, Option(help="The model to ask it for.")] = None,
    reason: Reason = "",
    passphrase_file: PassphraseFile = None,
    as_json: Json = False,
) -> None:
    """Bring in records, instruction files, decision records, other tools' memory, or transcripts."""
    options = ImportOptions.parse(locals())
    with ExitStack() as stack:
        reviewer = stack.enter_context(unlocked(passphrase_file)) if adopt and not dry_run else None
        workspace = reviewer.workspace if reviewer else stack.enter_context(Workspace.open())
        reading = _read(workspace, paths, options, dry_run=dry_run, may_ask=not as_json and _at_terminal())
        progress = stack.enter_context(progress_bar())
        if dry_run:
            report = proposing.dry_run(workspace, reading, progress, adopting=adopt)
        elif reviewer:
            report = adopt_reading(reviewer, reading, reason=reason, progress=progress)
        else:
            report = proposing.import_reading(workspace, reading, progress)
        del reading  # The backup that follows a large import needs its room.
        conflicts = [] if as_json else batches.contradictions_after(workspace, report, progress)
    if as_json:
        print_json(report)
    else:
        summarise(report, dry_run=dry_run)
        if not endpoint and not CONVERSATIONS.isdisjoint(report.formats):
            say(f"{WHAT_PATTERNS_MISS} Ask the chat to list what it knows, and import its reply with `--format list`.")
        print_contradictions(conflicts[:_CONFLICTS_SHOWN])
        if len(conflicts) > _CONFLICTS_SHOWN:
            say(f"\nFor all {len(conflicts):,}, run `muniment imports contradictions {report.batch}`.")
    print_faults(report)


def print_faults(report: ImportReport) -> None:
    """Print what was left out, and fail if any of it was unreadable."""
    for each in (*_grouped(report.notes), *report.skipped):
        complain(f"{each.where}: {each.why}")
    if report.skipped:
        raise Exit(1)


def _read(workspace: Workspace, paths: list[Path], options: ImportOptions, *, dry_run: bool, may_ask: bool) -> Reading:
    """With no scope named, a repository's files apply everywhere. A person is asked about that, and a script told."""
    with progress_bar() as progress:
        named = partial(foreseen_project if dry_run else project_of, workspace)
        reading = proposing.read_paths(paths, options, progress, named)
    if options.boundary is None and chats.seems_personal(reading):
        why = f"It may be personal. `--scope {PERSONAL} --boundary private` keeps it from agents and teammates."
        reading.notes.append(Remark(where=reading.name, why=why))
    if "scope" in options.model_fields_set:
        return reading
    for folder in sorted(reading.repositories):
        project = foreseen_project(workspace, folder)
        question = f"These files are in the project {project}. Apply them to that project only?"
        if may_ask and len(reading.repositories) == 1:
            if confirm(question, default=True, err=True):
                return _read(workspace, paths, options.but(scope=named(folder)), dry_run=dry_run, may_ask=False)
        else:
            why = f"Its rules apply in every project. To keep them to this one, add `--scope {shlex.quote(project)}`."
            reading.notes.append(Remark(where=project, why=why))
    return reading


def _at_terminal() -> bool:
    """The question goes to stderr, so that must be a terminal too."""
    return can_ask() and sys.stderr.isatty()


def summarise(report: ImportReport, *, dry_run: bool = False) -> None:
    say(f"{'Would add' if dry_run else 'Added'} {report.added:,}; {report.already_known:,} already known.")
    counts = {
        "Changes to what was imported before": report.superseding,
        "Removed lines, to be retired": report.retirements,
        "Derived candidates, outside the inbox until put forward": report.derived,
        "Decided": report.decided,
        "Skipped": len(report.skipped),
    }
    for what, count in counts.items():
        if count:
            say(f"{what}: {count:,}")
    if report.batch:
        say(f"Batch {report.batch}: see `muniment imports --help`, or withdraw it with `muniment undo {report.batch}`.")


def _grouped(notes: Sequence[Remark]) -> list[Remark]:
    """Join the notes that give the same reason, since a folder of transcripts says the same of most."""
    places = defaultdict(list)
    for note in notes:
        places[note.why].append(note.where)
    return [
        Remark(where=", ".join(where[:3]) + f" and {len(where) - 3:,} more" * (len(where) > 3), why=why)
        for why, where in places.items()
    ]
