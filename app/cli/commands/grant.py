from typing import Annotated

from typer import Argument, BadParameter, Option

from muniment.app.actions.review.grant import set_grant
from muniment.app.cli.options import BoundaryOption, Json, PassphraseFile
from muniment.app.cli.output import print_json, say
from muniment.app.cli.reviewing import unlocked


def command(
    agent: Annotated[str, Argument(help="The agent's name.")],
    scope: Annotated[list[str] | None, Option(help="Where it may work; '' is everywhere. May be repeated.")] = None,
    boundary: BoundaryOption = None,
    budget: Annotated[int | None, Option(help="The most tokens in one packet.")] = None,
    rate: Annotated[int | None, Option(help="The most proposals in an hour.")] = None,
    proposals: Annotated[bool | None, Option("--proposals/--no-proposals", help="Whether it may propose.")] = None,
    trace: Annotated[bool | None, Option("--trace/--no-trace", help="Whether its returns need a trace.")] = None,
    forbid: Annotated[list[str] | None, Option(help="A kind, a relation or words that it may not send.")] = None,
    reset: Annotated[bool, Option("--reset", help="Start from the defaults, not from its present grant.")] = False,
    token: Annotated[bool, Option("--token", help="Make a token for `muniment serve`, ending any other.")] = False,
    revoke: Annotated[bool, Option("--revoke", help="Give this name nothing, until it is granted again.")] = False,
    passphrase_file: PassphraseFile = None,
    as_json: Json = False,
) -> None:
    """Set what an agent may read and propose. What you leave out stays as it was. Running servers obey at once."""
    if token and revoke:
        raise BadParameter("a revoked agent can have no token.", param_hint="--token with --revoke")
    given = {"scopes": scope, "boundary": boundary, "budget": budget, "rate": rate}
    given |= {"proposals_allowed": proposals, "trace_required": trace, "forbidden": forbid}
    changes = {name: value for name, value in given.items() if value is not None}
    with unlocked(passphrase_file) as reviewer:
        made = set_grant(reviewer, agent, changes, reset=reset, new_token=token, revoke=revoke)
    if as_json:
        print_json({**made.grant.as_json(), "token": made.token})
        return
    say(f"{made.grant.agent}: {made.grant.summary}.")
    if made.token:
        say(f"Its token, which is not shown again:\n{made.token}")
