from muniment.app.agents.setup.clients import client_named
from muniment.app.agents.setup.connection import plan_disconnect
from muniment.app.cli.connecting import ClientName, DryRun, Yes, change_client
from muniment.app.cli.options import Json
from muniment.app.keys.home import Home


def command(name: ClientName, dry_run: DryRun = False, yes: Yes = False, as_json: Json = False) -> None:
    """Take Muniment out of a client's configuration, and leave the rest as it is."""
    client, home = client_named(name), Home.default()
    change_client(lambda: plan_disconnect(client, home), lambda: None, dry_run=dry_run, yes=yes, as_json=as_json)
