"""These values say whether a memory is reaching agents."""

from collections.abc import Callable

from muniment.models.instants import StartTime
from muniment.models.value import Value
from muniment.models.vocabulary import Word


class Obstacle(Word):
    """It is the reason why a memory is not served, or has not been yet."""

    NOT_IN_FORCE = "not_in_force"
    ON_A_BRANCH = "on_a_branch"
    NO_GRANT = "no_grant"
    NO_PROJECT = "no_project"
    NO_SUCH_FILE = "no_such_file"
    NO_SESSION = "no_session"
    CLIENT_LOADS_IT = "client_loads_it"
    CONDITION_UNMET = "condition_unmet"
    COOLED = "cooled"
    OUTRANKED = "outranked"

    def sentence(self, translate: Callable[[str], str] = str) -> str:
        return translate(_SENTENCES[self])


_SENTENCES = {
    Obstacle.NOT_IN_FORCE: "It is not in force.",
    Obstacle.ON_A_BRANCH: "Only agents that work on its branch get it.",
    Obstacle.NO_GRANT: "No agent has a grant that reaches it.",
    Obstacle.NO_PROJECT: "No repository on this device belongs to its project.",
    Obstacle.NO_SUCH_FILE: "No file in its repository matches its paths.",
    Obstacle.NO_SESSION: "No agent has worked in its project since it was promoted.",
    Obstacle.CLIENT_LOADS_IT: "The agent's client loads it from the instruction file by itself.",
    Obstacle.CONDITION_UNMET: "Its files, commands or topic have not come up, or others for them ranked higher.",
    Obstacle.COOLED: "It has cooled, so it is the first to be left out.",
    Obstacle.OUTRANKED: "Others ranked above it, and no prompt has borne on it.",
}


class Firings(Value):
    """They count how often the hook gave a memory because of its paths or commands."""

    reminded: int = 0
    asked: int = 0
    blocked: int = 0
    last: StartTime = None


class Delivery(Value):
    last_served: StartTime = None
    recipient: str = ""
    obstacle: Obstacle | None = None
    firings: Firings | None = None
    """It is None for a memory without paths or commands."""
