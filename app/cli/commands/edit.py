from typing import Annotated

from typer import Option

from muniment.app.actions.review.writing import edit
from muniment.app.cli import options
from muniment.app.cli.reviewing import report, unlocked
from muniment.models.errors import BadInput
from muniment.models.memories.claim import Wording
from muniment.models.memories.conditions import CONDITION_FIELDS

_EDITABLE = frozenset({*Wording.model_fields, *CONDITION_FIELDS})


def command(
    ids: options.Ids,
    content: Annotated[str | None, Option(help="The new text.")] = None,
    short_form: options.ShortForm = None,
    kind: options.KindOption = None,
    stakes: options.LevelOption = None,
    confidence: options.LevelOption = None,
    scope: options.Scope = None,
    boundary: options.BoundaryOption = None,
    tags: options.Tags = None,
    valid_from: options.ValidFrom = None,
    valid_to: options.ValidTo = None,
    reopen_conditions: options.Reopen = None,
    use_guidance: options.Guidance = None,
    paths: options.Paths = None,
    commands: options.Commands = None,
    topic: options.Topic = None,
    must_keep: options.MustKeep = None,
    reason: options.Reason = "",
    passphrase_file: options.PassphraseFile = None,
    as_json: options.Json = False,
) -> None:
    """Put a new version in force, in your name. The original stays in history."""
    changes = {name: value for name, value in locals().items() if name in _EDITABLE and value is not None}
    if not changes and must_keep is None:
        raise BadInput("There is nothing to change.", "Give --content or another field; see --help.")
    with unlocked(passphrase_file) as reviewer:
        outcome = edit(reviewer, ids, changes, must_keep=must_keep, reason=reason)
    report(outcome, "Now in force:", as_json)
