"""A person can act on these failures. Anything else that is raised is a bug of ours."""


class MunimentError(Exception):
    """An error names a cause and a remedy. Neither ever quotes a memory's text."""

    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(cause, remedy)
        self.cause = cause
        self.remedy = remedy

    def __str__(self) -> str:
        return f"{self.cause} {self.remedy}"


class BadInput(MunimentError):
    """What was given cannot be read as what was asked for."""


class NotFound(MunimentError):
    """An id names nothing that the asker may see."""


class Refused(MunimentError):
    """The request is understood, and the rules do not allow it."""


class Locked(Refused):
    """The reviewer's key could not be unlocked."""


class BudgetTooSmall(Refused):
    """What must be in a packet does not fit."""

    def __init__(self, needed: int, unit: str, option: str) -> None:
        super().__init__(
            f"The must-keep memories and the packet's framing do not fit. The smallest budget that works is {needed} "
            f"{unit}.",
            f"Ask again with {option} {needed}, or give the must-keep memories short forms.",
        )
        self.needed = needed
        self.unit = unit


class Unavailable(MunimentError):
    """The environment failed: keyring, disk, lock or network."""


class NoWorkspace(Unavailable):
    """There is nothing at the home folder yet."""


class NoKeyring(Unavailable):
    """The system keyring is missing, locked or silent."""


class Damaged(MunimentError):
    """Stored or received bytes are not what was signed."""


class UpgradeNeeded(MunimentError):
    """A newer Muniment wrote something that this one must not guess at."""

    def __init__(self, what: str) -> None:
        super().__init__(f"{what} was written by a newer Muniment.", "Upgrade Muniment, then restart it.")
