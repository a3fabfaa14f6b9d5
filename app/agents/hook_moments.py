"""This module calls the action for each step of a session, and words what the agent and the person are told."""

import textwrap
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from muniment.app.actions.intake.hearing import hear
from muniment.app.actions.serving.guards import Tripped, tripped_by
from muniment.app.actions.serving.session import Session
from muniment.app.actions.serving.session_moments import note_emptied, serve_prompt, serve_start, serve_tool_call
from muniment.app.actions.workspace import Workspace
from muniment.app.agents.hosts import HookEvent, Host, Output, Step
from muniment.models.text import well_formed
from muniment.models.vocabulary import Guard

_LONGEST_QUESTION = 600


def session_of(event: HookEvent, agent: str | None, scope: str | None, environment: Mapping[str, str]) -> Session:
    started_in = environment.get("CLAUDE_PROJECT_DIR") if event.host is Host.CLAUDE_CODE else None
    return Session(
        agent=agent or event.host.value,
        client=event.host.value,
        folder=event.folder,
        name=event.session,
        subagent=event.subagent,
        scope=scope,
        started_in=Path(started_in) if started_in else None,
        environment=environment,
    )


def respond(workspace: Workspace, session: Session, event: HookEvent, *, meaning: bool, repeated: bool) -> Output:
    if event.step in (Step.START, Step.COMPACTED):
        return _start(workspace, session, event)
    if event.step is Step.EMPTIED or (repeated and event.call is None):
        note_emptied(workspace, session)
    if event.step in (Step.PROMPT, Step.RESUMED):
        prompt = well_formed(event.prompt)
        served = serve_prompt(workspace, session, prompt, meaning=meaning)
        reminder = hear(workspace, prompt) if prompt and not event.subagent else ""
        return event.output("\n".join(filter(None, [served.text, reminder])))
    if event.call is None:
        return {}
    before = event.step is Step.BEFORE_TOOL
    if before and (tripped := tripped_by(workspace, session, event.call, client_asks=event.can_ask)):
        return _held_back(event, tripped)
    if not event.takes_context:
        return {}
    unnoted = replace(session, name="") if repeated else session
    return event.output(serve_tool_call(workspace, unnoted, event.call).text)


def _start(workspace: Workspace, session: Session, event: HookEvent) -> Output:
    from muniment.app.actions.inbox.queues import waiting  # Only a start pays for this import.

    served = serve_start(workspace, session, compacted=event.step is Step.COMPACTED)
    needs_you = waiting(workspace).needs_you if event.step is Step.START and not event.subagent else 0
    notes = {
        f"{needs_you:,} {'item needs' if needs_you == 1 else 'items need'} you.": needs_you,
        "Some must-keep memories did not fit this session's packet; `muniment tidy` mends that.": not served.complete,
    }
    said = [note for note, applies in notes.items() if applies]
    return event.output(
        served.text, " ".join(["Muniment:", *said, "Open it, or run `muniment inbox`."]) if said else ""
    )


def _held_back(event: HookEvent, tripped: Tripped) -> Output:
    words = textwrap.shorten(tripped.words, _LONGEST_QUESTION, placeholder="…")
    if tripped.guard is Guard.BLOCK:
        reason = "This was not run. The person you work for set a guard against it in Muniment:"
        return event.denial(f"{reason}\n{tripped.packet}", f"Muniment blocked this: {words}")
    if event.can_ask:
        return event.question(tripped.packet, f"Muniment asks first, because you decided: {words}")
    reason = "This was not run. The person you work for wants to be asked first. Once they agree, it can be run:"
    return event.denial(f"{reason}\n{tripped.packet}", f"Muniment told the agent to ask you first: {words}")
