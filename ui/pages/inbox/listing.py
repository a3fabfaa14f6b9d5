"""A listing says what a queue holds, and how each of its rows reads."""

from collections.abc import Collection, Iterable, Sequence
from copy import copy
from functools import partial
from itertools import filterfalse

from muniment.app.actions.library.records import records, snooze_ends
from muniment.app.actions.workspace import Workspace
from muniment.app.governance.progress_notes import is_progress_note
from muniment.models.instants import Instant
from muniment.models.record import Record
from muniment.models.review.inbox import InboxRow, Matter
from muniment.models.review.reasons import Attention
from muniment.models.vocabulary import Boundary, Level, Queue, Standing
from muniment.ui.theme import Tone
from muniment.ui.widgets import describe
from muniment.ui.widgets.chips import Chip
from muniment.ui.widgets.rows import Row
from muniment.ui.words import counted, day, name_of, quoted, tr

_RUN, _TOPIC = "run ", "topic "
_LARGEST_TOPIC = 8
_DECIDED_ALONE = frozenset(Attention) - {
    *(Attention.CAUTION, Attention.HIGH_STAKES, Attention.PROHIBITION),
    *(Attention.CONFLICT, Attention.REVISES, Attention.REPEATED),
}


class Listing:
    """A key is a memory's id, or stands for a group: an agent's run, or a topic. Another thread may read a listing."""

    def __init__(
        self,
        rows: Iterable[InboxRow] = (),
        *,
        by_run: bool = False,
        by_topic: bool = False,
        opened: Collection[str] = (),
    ) -> None:
        self.rows = {row.id: row for row in rows}
        self._opened = frozenset(opened)
        self._grouped = partial(Listing, by_run=by_run, by_topic=by_topic, opened=self._opened)
        groups: dict[str, list[str]] = {}
        for row in self.rows.values():
            in_topic = by_topic and row.cluster and row.in_topic and _DECIDED_ALONE.isdisjoint(row.reasons)
            key = _RUN + row.group if by_run else _TOPIC + row.cluster if in_topic else row.id
            groups.setdefault(key, []).append(row.id)
        self.runs = {key: ids for key, ids in groups.items() if len(ids) > 1 and (by_run or len(ids) <= _LARGEST_TOPIC)}
        self._group_of = {each: key for key, ids in self.runs.items() for each in (key, *ids)}
        self.keys: list[str] = []
        for key, ids in groups.items():
            self.keys += ids if key not in self.runs else [key, *ids] if key in self._opened else [key]

    def without(self, ids: Iterable[str]) -> "Listing":
        """Return the listing without these rows. It is grouped anew only if one of them was in a group."""
        gone = [each for each in ids if each in self.rows]
        if not gone:
            return self
        rows = self.rows.copy()
        for each in gone:
            del rows[each]
        if any(each in self._group_of for each in gone):
            return self._grouped(rows.values())
        shorter = copy(self)
        shorter.rows, shorter.keys = rows, list(filterfalse(set(gone).__contains__, self.keys))
        return shorter

    def is_topic(self, key: str) -> bool:
        return key.startswith(_TOPIC)

    def ids(self, keys: Iterable[str]) -> list[str]:
        return list(dict.fromkeys(each for key in keys for each in self.runs.get(key, [key])))

    def run_of(self, key: str) -> str | None:
        return self._group_of.get(key)

    def load(self, workspace: Workspace, keys: Sequence[str]) -> dict[str, Row]:
        firsts = {key: self.runs.get(key, [key])[0] for key in keys}
        found = {record.id: record for record in records(workspace, list(firsts.values()))}
        now = workspace.world.clock()
        rows = {key: self._row(key, found[first], now) for key, first in firsts.items() if first in found}
        snoozed = [key for key in rows if key in self.rows and self.rows[key].queue is Queue.SNOOZED]
        for key, until in snooze_ends(workspace, snoozed).items() if snoozed else ():
            returns = tr("No return date") if until is None else tr("Returns {day}").format(day=day(until, now))
            rows[key] = rows[key]._replace(chips=[Chip(returns, Tone.ACCENT), *rows[key].chips])
        return rows

    def _row(self, key: str, record: Record, now: Instant) -> Row:
        if key not in self.runs:
            chips = _chips(record, self.rows[key])
            return Row(describe.text_of(record), chips, describe.byline(record, now), self.run_of(key) is not None)
        icon = "down" if key in self._opened else "right"
        if self.is_topic(key):
            size = counted("{n} proposal, one topic", "{n} proposals, one topic", len(self.runs[key]))
            chips = [Chip(size, Tone.ACCENT), *describe.warning_chips(record)]
            return Row(describe.text_of(record), chips, describe.byline(record, now), icon=icon)
        title = counted("{n} from {who}", "{n} from {who}", len(self.runs[key]))
        title = title.format(
            who=self.rows[record.id].group if _is_import(record) else name_of(record.provenance.author)
        )
        first = quoted(describe.text_of(record), 120)
        private = [Chip(describe.said(record.boundary), Tone.ACCENT)] if record.boundary is Boundary.PRIVATE else []
        return Row(title, [Chip(tr("One run"), Tone.ACCENT), *private], first, icon=icon)


def _is_import(record: Record) -> bool:
    return record.provenance.author.startswith("system:")


def _chips(record: Record, row: InboxRow) -> list[Chip]:
    """Return the chips with the most pressing first, since a narrow list leaves out the last."""
    replaces = tr("Replacement") if record.supersedes else ""
    proposal = row.matter is Matter.PROPOSAL
    times = counted("Proposed {n} time", "Proposed {n} times", record.repeats + 1)
    competes = {Attention.CONFLICT, Attention.REVISES}.intersection(row.reasons)
    leading = {
        Chip(tr("Due for a check"), Tone.WARNING): row.matter is Matter.CHECK,
        Chip(tr("Link proposed"), Tone.ACCENT): row.matter is Matter.LINK,
        describe.standing_chip(record): record.standing
        in (Standing.DISPUTED, Standing.ESCALATED, Standing.APPROVED_ONCE),
        Chip(replaces, Tone.ACCENT): proposal and replaces,
        Chip(tr("Likely conflict"), Tone.DANGER): Attention.CONFLICT in row.reasons and not replaces,
        Chip(tr("Looks personal"), Tone.WARNING): Attention.PERSONAL in row.reasons,
        Chip(tr("Turned down before"), Tone.DANGER): Attention.REVIVES in row.reasons,
        Chip(tr("May replace"), Tone.WARNING): competes == {Attention.REVISES} and not replaces,
    }
    trailing = {
        Chip(tr("Likely duplicate"), Tone.ACCENT): row.cluster and not competes,
        Chip(tr("Progress note")): is_progress_note(record),
        Chip(tr("You said this"), Tone.GOOD): record.provenance.heard,
        Chip(tr("Said by several agents"), Tone.ACCENT): Attention.REPEATED in row.reasons,
        Chip(times): proposal and record.repeats and Attention.REPEATED not in row.reasons,
        Chip(tr("Low confidence"), Tone.WARNING): record.confidence is Level.LOW,
    }
    chips = [*(each for each in leading if leading[each]), *describe.warning_chips(record)]
    chips += [each for each in trailing if trailing[each]]
    return chips if len(chips) > 1 else [Chip(describe.said(record.kind)), *chips]
