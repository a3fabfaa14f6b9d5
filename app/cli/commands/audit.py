from typer import Exit

from muniment.app.actions.safety.audit import audit_home
from muniment.app.cli.options import Json
from muniment.app.cli.output import answer, complain, progress_bar
from muniment.app.keys.home import Home


def command(as_json: Json = False) -> None:
    """Check every signature, chain and projection, and name what is wrong."""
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
