"""This module shows a reviewer the lines that a proposal cites. It reads only files in the project's repository."""

import re
from itertools import accumulate
from pathlib import Path

from muniment.app.actions.serving.projects import all_projects
from muniment.app.actions.tracking.anchors import quoted_in
from muniment.app.actions.user_files import read_limited
from muniment.app.governance.screening import screen
from muniment.app.store.memories import tracked as stored
from muniment.app.store.read_transaction import ReadTransaction
from muniment.models.errors import BadInput
from muniment.models.files.imports import IMPORTER
from muniment.models.files.tracking import Citation
from muniment.models.memories.claim import Claim
from muniment.models.scopes import encloses

_CITED = re.compile(
    r"(?<![\w:/.~-])(?P<path>/?(?:[\w@.+-]+/)*[\w@.+-]*\w)"
    r"(?:(?::|#L|,? lines? )(?P<first>\d{1,7})(?:[-–]L?(?P<last>\d{1,7}))?)?"
)
_LARGEST_FILE = 2_000_000
_MOST_LINES, _AROUND, _WIDEST_LINE = 12, 1, 200


def citation_of(view: ReadTransaction, claim: Claim) -> Citation | None:
    """Return None if the source names no file, or the memory has no repository. An import is its own citation."""
    cited = [
        each for each in _CITED.finditer(claim.source) if each["first"] or re.search(r"/|\.[a-zA-Z]", each["path"])
    ]
    roots = _repositories(view, claim.scope) if cited and claim.author != IMPORTER and "://" not in claim.source else []
    for place in cited:
        for root in roots:
            if (lines := _lines_of(root, place["path"])) is not None:
                return _excerpt(place, lines, claim.evidence)
    missing = next((each["path"] for each in cited if each["first"] or "/" in each["path"]), None)
    return Citation(path=missing, exists=False) if roots and missing else None


def _repositories(view: ReadTransaction, scope: str) -> list[Path]:
    folders = [(each.scope, each.folder) for each in stored.folders(view) if not each.auto_memory]
    folders += [(each.scope, each.folder) for each in all_projects(view)]
    return list(dict.fromkeys(Path(folder) for project, folder in folders if project and encloses(project, scope)))


def _lines_of(root: Path, path: str) -> list[str] | None:
    """A link that leads out of the repository is not followed."""
    try:
        file = (root / path).resolve()
        if not file.is_relative_to(root) or ".git" in file.relative_to(root).parts or not file.is_file():
            return None
        data = read_limited(file, _LARGEST_FILE)
    except BadInput:
        return []
    except (OSError, RuntimeError):
        return None
    return [] if b"\0" in data else re.split(r"\r?\n", data.decode("utf-8-sig", errors="replace").removesuffix("\n"))


def _excerpt(place: re.Match[str], lines: list[str], evidence: str) -> Citation:
    """Show the cited lines. If it cites none, or its quotation is elsewhere in the file, show the quotation's."""
    flat = [" ".join(line.split()) for line in lines]
    whole, text = " ".join(evidence.split()), " ".join(filter(None, flat))
    parts = [whole] if whole in text else quoted_in(evidence) or [whole]
    quoted = all(part in text for part in parts) if whole and lines else None
    first = int(place["first"] or 0)
    last = int(place["last"] or first)
    if quoted and parts[0] not in " ".join(flat[max(first - 1, 0) : last + evidence.count("\n") + _AROUND]):
        start = text.index(parts[0])
        lengths = accumulate(len(line) + bool(line) for line in flat)
        first = last = next(number for number, length in enumerate(lengths, 1) if length > start)
    begin = max(first - _AROUND, 1)
    shown = lines[begin - 1 : min(last + _AROUND, begin + _MOST_LINES - 1)] if first else []
    safe = tuple(line[:_WIDEST_LINE] for line in screen("\n".join(shown).expandtabs(4))[0].split("\n")) if shown else ()
    return Citation(path=place["path"], exists=True, first_line=begin, lines=safe, quoted=quoted)
