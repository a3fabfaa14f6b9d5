"""Several commands share these arguments. The models check the values, so every door refuses alike."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from muniment.models.vocabulary import Boundary, BranchStatus, Kind, Level, PromotionState, Trust

MOST_LISTED = 10**9

Json = Annotated[bool, Option("--json", help="Print one JSON value.")]
Id = Annotated[str, Argument(help="An id, a unique prefix of one, an object id, or object_id@version.")]
Ids = Annotated[list[str], Argument(help="Ids, unique prefixes, object ids, or object_id@version.")]
Reason = Annotated[str, Option(help="Why, for the record.")]
PassphraseFile = Annotated[Path | None, Option(help="Read the passphrase from this file's first line.")]
RecoveryFile = Annotated[Path | None, Option(help="Read the recovery code from this file's first line.")]
NoKeyring = Annotated[bool, Option("--no-keyring", help="Keep this device's keys in an owner-only file.")]
MustKeep = Annotated[bool | None, Option("--must-keep/--no-must-keep", help="Whether every packet must carry it.")]
Scope = Annotated[str | None, Option(help="A slash path, such as shop/api.")]
State = Annotated[str | None, Option(help=f"One of {', '.join(PromotionState)}.")]
KindOption = Annotated[str | None, Option("--kind", help=f"One of {', '.join(Kind)}.")]
LevelOption = Annotated[str | None, Option(help=f"One of {', '.join(Level)}.")]
BoundaryOption = Annotated[str | None, Option("--boundary", help=f"One of {', '.join(Boundary)}.")]
TrustOption = Annotated[str | None, Option("--trust", help=f"Where it came from: {', '.join(Trust)}.")]
Branch = Annotated[str | None, Option(help="A branch's name.")]
BranchStatusOption = Annotated[str | None, Option("--branch-status", help=f"One of {', '.join(BranchStatus)}.")]
AsOf = Annotated[str | None, Option(help="What was known then. A bare date means the end of that day, UTC.")]
ValidAt = Annotated[str | None, Option(help="What held then. By default, the as-of time.")]
ValidFrom = Annotated[str | None, Option(help="True from this date or time.")]
ValidTo = Annotated[str | None, Option(help="True until this date or time.")]
ShortForm = Annotated[str | None, Option(help="A shorter wording, for tight budgets.")]
Source = Annotated[str | None, Option(help="Where it comes from.")]
Evidence = Annotated[str | None, Option(help="A quotation that supports it.")]
Tags = Annotated[str | None, Option(help="Between commas.")]
Reopen = Annotated[str | None, Option(help="When to look at it again.")]
Paths = Annotated[list[str] | None, Option("--path", help="It applies to files that match this glob. Repeatable.")]
Commands = Annotated[
    list[str] | None, Option("--command", help="It applies to commands that start with these words. Repeatable.")
]
Topic = Annotated[str | None, Option(help="It applies to prompts about this.")]
Guidance = Annotated[str | None, Option(help="How an agent should use it.")]
