from typing import Annotated

from typer import Option


def command(
    terminal: Annotated[bool, Option("--terminal", help="Run the whole loop here, with no window.")] = False,
) -> None:
    """Open a throw-away workspace of invented memories. Yours is not touched."""
    if terminal:
        from muniment.app.cli.tour import tour

        tour()
    else:
        from muniment.app.cli.window import open_window

        open_window(sample=True)
