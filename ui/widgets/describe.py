"""These functions put a record into the window's plain words, as chips and as facts."""

from muniment.models.files.imports import IMPORTER
from muniment.models.instants import Instant
from muniment.models.record import Record
from muniment.models.vocabulary import (
    Boundary,
    BranchStatus,
    EpistemicStatus,
    Flag,
    Guard,
    Level,
    Standing,
    Trust,
    Word,
)
from muniment.ui.markdown import MemoryText
from muniment.ui.theme import Tone
from muniment.ui.widgets.chips import Chip
from muniment.ui.words import ago, day, moment, name_of, quoted, scope_name, tr

FLAGS = {
    Flag.CREDENTIAL_MASKED: (tr("Credential masked"), tr("It held something like a secret, which was never stored.")),
    Flag.HIDDEN_CHARACTERS: (
        tr("Hidden characters"),
        tr("It held characters that cannot be seen. They are spelled out."),
    ),
    Flag.GIVES_ORDERS: (tr("Gives orders"), tr("It comes from outside, and tells agents what to do.")),
    Flag.NO_LINEAGE: (tr("No lineage"), tr("It is an inference that names nothing it was drawn from.")),
    Flag.TARGET_CHANGED: (tr("Target changed"), tr("What it meant to replace has since been replaced.")),
    Flag.CITES_UNSERVED: (tr("Cites the unserved"), tr("It cites a memory that its packet did not carry.")),
    Flag.CHANGES_REACH: (
        tr("Changes reach"),
        tr("Its project, condition or audience differs from that of what it replaces or came from."),
    ),
    Flag.UNKNOWN_WORD: (
        tr("Unknown word"),
        tr("Its kind, stakes or confidence was made up. The word is among its tags."),
    ),
    Flag.NO_TRACE: (tr("No trace"), tr("Its packet required a trace of the work, and none came back.")),
}
_STANDINGS = {
    Standing.CONFIRMED: Chip(tr("In force"), Tone.GOOD),
    Standing.PENDING: Chip(tr("Proposed"), Tone.ACCENT),
    Standing.DERIVED: Chip(tr("Candidate")),
    Standing.DEFERRED: Chip(tr("Snoozed")),
    Standing.ESCALATED: Chip(tr("Escalated"), Tone.WARNING),
    Standing.APPROVED_ONCE: Chip(tr("Approved once"), Tone.ACCENT),
    Standing.DISPUTED: Chip(tr("Disputed"), Tone.DANGER),
    Standing.RETRACTED: Chip(tr("Retracted"), Tone.DANGER),
}
_SHORT_EVIDENCE = 160
"""Anything longer comes last, where it pushes no other fact off the screen."""


def said(word: Word) -> str:
    return tr(word.label.capitalize())


def standing_chip(record: Record) -> Chip:
    """A canonical memory may name the git branch that it was proposed on, which is only its provenance."""
    if record.standing is Standing.CONFIRMED and record.branch_status is not BranchStatus.CANONICAL:
        return Chip(tr("On a branch"), Tone.WARNING)
    return _STANDINGS.get(record.standing, Chip(said(record.standing)))


def warning_chips(record: Record) -> list[Chip]:
    """Return what a reviewer must not miss."""
    chips = [Chip(said(Boundary.PRIVATE), Tone.ACCENT)] if record.boundary is Boundary.PRIVATE else []
    chips += [Chip(tr("From outside"), Tone.DANGER)] if record.provenance.trust is Trust.EXTERNAL else []
    for flag in record.flags:
        chips.append(Chip(FLAGS.get(flag, (said(flag),))[0], Tone.PLAIN if flag is Flag.NO_LINEAGE else Tone.DANGER))
    if record.stakes is Level.HIGH:
        chips.append(Chip(tr("High stakes"), Tone.WARNING))
    return chips


def card_chips(record: Record) -> list[Chip]:
    """Medium stakes, medium confidence and the internal boundary are the defaults, so they get no chip."""
    unusual = {
        Chip(tr("Low stakes")): record.stakes is Level.LOW,
        Chip(tr("Low confidence"), Tone.WARNING): record.confidence is Level.LOW,
        Chip(tr("High confidence")): record.confidence is Level.HIGH,
        Chip(said(record.boundary), Tone.WARNING): record.boundary in (Boundary.PUBLIC, Boundary.CONFIDENTIAL),
    }
    chips = [Chip(said(record.kind)), *warning_chips(record), *upkeep_chips(record)]
    return chips + [chip for chip, applies in unusual.items() if applies]


def upkeep_chips(record: Record) -> list[Chip]:
    applying = {
        Chip(tr("Must keep"), Tone.ACCENT): record.must_keep,
        Chip(tr("Asks first"), Tone.WARNING): record.guard is Guard.ASK,
        Chip(tr("Blocks"), Tone.DANGER): record.guard is Guard.BLOCK,
        Chip(tr("By rule"), Tone.WARNING): record.rule,
        Chip(tr("Cooled")): record.cooled,
        Chip(tr("Contested"), Tone.DANGER): record.epistemic_status is EpistemicStatus.CONTESTED,
    }
    return [chip for chip, applies in applying.items() if applies]


def facts(record: Record, now: Instant) -> dict[str, str]:
    """Return what a decision signs for beyond the text, the chips and the origin. Defaults are left out."""
    provenance, valid, when = record.provenance, record.valid_time, record.applies_when
    repeats_the_quote = provenance.heard is not None and provenance.heard.words == provenance.evidence
    evidence = "" if repeats_the_quote else provenance.evidence and quoted(provenance.evidence, 600)
    heard = provenance.heard
    claimed = record.claimed.author if record.claimed.author != provenance.author else ""
    dated = valid.start not in (None, record.transaction_time.promoted_at)
    found = {
        tr("Said by {who}").format(who=heard and heard.person): heard and quoted(heard.words, 600),
        tr("For files"): ", ".join(when.paths),
        tr("For commands"): ", ".join(when.commands),
        tr("For the topic"): when.topic,
        tr("Credited to"): claimed and tr("{author}, unchecked").format(author=claimed),
        tr("Source"): provenance.source,
        tr("Evidence"): evidence if len(evidence) <= _SHORT_EVIDENCE else "",
        tr("Worked from"): provenance.packet_id and tr("packet {id}").format(id=provenance.packet_id),
        tr("True from"): day(valid.start or 0, now) if dated else "",
        tr("True until"): "" if valid.end is None else day(valid.end, now),
        tr("Proposed on") if record.branch_status is BranchStatus.CANONICAL else tr("Only on"): record.branch
        and tr("the branch {name}").format(name=record.branch),
        tr("Short form"): record.short_form,
        tr("How to use"): record.use_guidance,
        tr("Revisit if"): "" if record.review_by else record.reopen_conditions,
        tr("Tags"): ", ".join(record.tags),
    }
    shown = {name: value for name, value in found.items() if value}
    return shown | {tr("Evidence"): evidence} if evidence else shown


def origin(record: Record, now: Instant) -> str:
    """Say on one line where a memory applies, who wrote it, and when it was promoted or else recorded."""
    recorded, promoted = record.provenance.recorded_at, record.transaction_time.promoted_at
    # `decided_by` made the latest decision, which for other standings was something other than the promotion.
    by_whom = record.standing in (Standing.CONFIRMED, Standing.SUPERSEDED)
    promotion = tr("promoted {day} by {who}") if by_whom else tr("promoted {day}")
    door, _, name = record.provenance.author.partition(":")
    parts = (
        tr("In {scope}").format(scope=record.scope) if record.scope else tr("Everywhere"),
        name and (tr("imported") if record.provenance.author == IMPORTER else f"{name} ({tr(door)})"),
        promoted and promotion.format(day=day(promoted, now), who=", ".join(record.approved_by) or record.decided_by),
        not promoted and recorded and moment(recorded, now),
        record.review_by and tr("revisit by {day}").format(day=day(record.review_by, now)),
    )
    return " · ".join(str(part) for part in parts if part)


def text_of(record: Record) -> MemoryText:
    if record.standing is Standing.ERASED:
        return MemoryText(tr("(erased)"))
    mark = said(Boundary.PRIVATE) if record.content and record.boundary is Boundary.PRIVATE else ""
    return MemoryText(record.content or tr("(private to a teammate)"), record.provenance.source, mark)


def byline(record: Record, now: Instant) -> str:
    when = ago(record.provenance.recorded_at or now, now)
    return " · ".join(filter(None, [name_of(record.provenance.author), scope_name(record.scope), when]))
