"""This action answers "what will it get?" for one project and one client. It serves nothing, and leaves no receipt."""

from collections.abc import Mapping
from pathlib import Path

from muniment.app.actions.packets.assembling import assemble_checked, basis_of
from muniment.app.actions.serving.projects import projects
from muniment.app.actions.serving.session import Session
from muniment.app.actions.serving.session_moments import foresee_start
from muniment.app.actions.serving.session_state import SessionState, session_state
from muniment.app.actions.serving.tidying import beyond_share, conditions_in_guidance
from muniment.app.actions.workspace import Workspace
from muniment.app.packets.assembly import Assembled
from muniment.app.packets.corpus import Entry
from muniment.app.store.packets import activity, receipts
from muniment.models.packets.moments import Moment
from muniment.models.packets.packet import DEFAULT_BUDGET
from muniment.models.record import Record
from muniment.models.value import Value
from muniment.models.vocabulary import Word

_MOST_LISTED = 2_000


class Route(Word):
    """It is the way by which a memory reaches an agent."""

    START = "start"
    OWN_FILES = "own_files"
    """The client loads it from an instruction file, so Muniment does not send it."""
    CONDITION = "condition"
    RELEVANCE = "relevance"


class Routed(Value):
    record: Record
    route: Route
    served: int
    """So many packets have carried it."""


class Quality(Value):
    """Each figure counts the project's memories that are in force now."""

    in_force: int
    served: int
    reported_used: int
    never_served: int
    asked_for: int
    """An agent asked for so many by their ids, which a packet names only when it leaves them out."""


class Outlook(Value):
    text: str
    """This is the next start packet. For a client without hooks, it is what asking with no purpose gives."""
    complete: bool
    counts: dict[Route, int]
    memories: tuple[Routed, ...]
    quality: Quality
    without_condition: int
    """An earlier release imported so many with their condition as a sentence."""
    beyond_share: int


def outlook(
    workspace: Workspace, project: str, client: str, environment: Mapping[str, str], *, has_hooks: bool = True
) -> Outlook:
    folder = next((Path(each.folder) for each in projects(workspace) if each.scope == project), None)
    known = folder is not None and folder.is_dir()
    where = folder if folder and known else workspace.home.path
    session = Session(client, client, where, scope=None if known else project, environment=environment)
    made, loaded = foresee_start(workspace, session) if has_hooks else (_asked_for(workspace, session), frozenset())
    with session_state(workspace, session) as state:
        view, eligible = state.view, state.corpus.eligible
        placed = {each.id for each in made.manifest.items}
        routes = {each.id: _route(each, placed, loaded) for each in eligible.values()}
        servings = activity.times_served(view)
        listed = sorted(routes, key=lambda each: (routes[each].rank, eligible[each].file or "", eligible[each].line))
        return Outlook(
            text=made.text,
            complete=made.manifest.complete,
            counts={route: sum(each is route for each in routes.values()) for route in Route},
            memories=tuple(
                Routed(record=view.record(each), route=routes[each.id], served=servings[each.id])
                for each in view.memories(listed[:_MOST_LISTED])
            ),
            quality=_quality(state, set(servings)),
            without_condition=len(conditions_in_guidance(view, project)),
            beyond_share=len(beyond_share(view, project)),
        )


def _asked_for(workspace: Workspace, session: Session) -> Assembled:
    with session_state(workspace, session) as state:
        request = state.request(Moment.ASKED, "")
        basis = basis_of(workspace, state.view, request.but(budget=min(request.budget, DEFAULT_BUDGET)), None)
        return assemble_checked(workspace, state.view, basis, meaning=False)[0]


def _route(entry: Entry, placed: set[str], loaded: frozenset[str]) -> Route:
    if entry.id in placed:
        return Route.START
    return Route.OWN_FILES if entry.id in loaded else Route.CONDITION if entry.condition else Route.RELEVANCE


def _quality(state: SessionState, served: set[str]) -> Quality:
    ids = state.corpus.eligible.keys()
    return Quality(
        in_force=len(ids),
        served=len(ids & served),
        reported_used=len(ids & receipts.use_counts(state.view).keys()),
        never_served=len(ids - served),
        asked_for=len(ids & activity.asked_for_by_id(state.view)),
    )
