"""The one way into the window."""

from muniment.models.errors import Unavailable


def open_window(*, sample: bool = False) -> None:
    raise Unavailable("The window cannot be opened.", "Use the commands: see `muniment --help`.")
