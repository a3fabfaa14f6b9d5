"""This dialog changes an agent's grant, and can make a token for it."""

from PySide6.QtWidgets import QCheckBox

from muniment.app.actions.review.grant import Granting, set_grant
from muniment.models.packets.grant import Grant
from muniment.models.vocabulary import Boundary
from muniment.ui.page_context import PageContext
from muniment.ui.widgets.dialog import Dialog
from muniment.ui.widgets.fields import Choice, line, number, titled
from muniment.ui.widgets.once import ShownOnce
from muniment.ui.words import tr

_EVERY_SCOPE = "*"


def ask_grant(context: PageContext, present: Grant | None) -> None:
    """With no present grant, it also asks for the agent's name."""
    grant = present or Grant(agent="new")
    title = tr("What {name} may do").format(name=grant.agent) if present else tr("Add an agent")
    dialog = Dialog(context.window, title, tr("Sign grant"), tr("Running sessions obey it from their next call."))
    name = line(text=grant.agent) if present else dialog.field(tr("Name"), line(tr("Such as nightly-build")))
    where = ", ".join(scope or _EVERY_SCOPE for scope in grant.scopes)
    scopes = dialog.field(tr("Works in"), line(tr("Its own project. Or list projects; * is all"), where))
    boundary = dialog.field(tr("Sees up to"), Choice(titled(Boundary), grant.boundary))
    budget = dialog.field(tr("Largest packet"), number(grant.budget or 0, 0, 1_000_000, tr(" tokens")))
    budget.setSpecialValueText(tr("As it asks"))
    allowed = grant.rate if grant.contract.proposals_allowed else 0
    rate = dialog.field(tr("Proposals"), number(allowed, 0, 1_000_000_000, tr(" an hour")))
    rate.setSpecialValueText(tr("None: it only reads"))
    forbidden = dialog.field(
        tr("May not send"), line(tr("Kinds or words, between commas"), ", ".join(grant.contract.forbidden))
    )
    trace = dialog.field("", QCheckBox(tr("Its returns must say what it did")))
    trace.setChecked(grant.contract.trace_required)
    token = dialog.field("", QCheckBox(tr("Make a token for HTTP. Unless you list projects, it reaches all")))

    def submit() -> None:
        agent, new_token = name.text(), token.isChecked()
        changes = {
            "scopes": ["" if each == _EVERY_SCOPE else each for each in _listed(scopes.text())],
            "boundary": boundary.value,
            "budget": budget.value() or None,
            "rate": rate.value() or grant.rate,
            "proposals_allowed": bool(rate.value()),
            "trace_required": trace.isChecked(),
            "forbidden": _listed(forbidden.text()),
        }
        context.decide(
            lambda reviewer, _: set_grant(reviewer, agent, changes, new_token=new_token), signed, failed=dialog.refuse
        )

    def signed(made: Granting) -> None:
        dialog.accept()
        context.say(tr("Signed the grant of {name}.").format(name=made.grant.agent))
        if made.token:
            advice = tr("Copy it now: it is not shown again. Send it as a Bearer token to “muniment serve”.")
            ShownOnce(context.window, tr("The token of {name}").format(name=made.grant.agent), advice, made.token)

    dialog.ask(submit)


def _listed(text: str) -> list[str]:
    return [word for part in text.split(",") if (word := part.strip())]
