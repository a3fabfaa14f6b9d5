from typing import Annotated

from typer import Exit, Option

from muniment.app.actions.review import mend as mending
from muniment.app.actions.safety.audit import audit_home
from muniment.app.cli.options import Json, PassphraseFile
from muniment.app.cli.output import answer, complain, progress_bar
from muniment.app.cli.reviewing import report, unlocked
from muniment.app.keys.home import Home
from muniment.models.errors import BadInput


def command(
    mend: Annotated[
        bool, Option("--mend", help="First mend a clock that ran ahead, and what faults of the first release left.")
    ] = False,
    accept: Annotated[bool, Option("--accept", help="Leave what those faults left, and stop reporting it.")] = False,
    passphrase_file: PassphraseFile = None,
    as_json: Json = False,
) -> None:
    """Check every signature, chain and projection, and name what is wrong."""
    if mend and accept:
        raise BadInput("--mend and --accept exclude each other.", "Give one of them.")
    if mend or accept:
        with unlocked(passphrase_file, check_clock=False) as reviewer:
            if accept:
                mending.accept_past_faults(reviewer)
            elif (outcome := mending.mend(reviewer)) and not as_json:
                report(outcome, "Mended", as_json)
    with progress_bar() as progress:
        found = audit_home(Home.default(), progress)
    answer(
        found,
        "\n".join(found.problems) or f"All is well: {found.events:,} events, their chains and projections.",
        as_json,
    )
    if not found.ok:
        complain(" ".join(("The audit failed.", *found.remedies)))
        raise Exit(1)
