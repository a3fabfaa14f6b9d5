"""This module says who made the edit that a proposal comes from."""

from functools import cache

from muniment.app.actions.importing.reading import Entry
from muniment.app.actions.tracking.lines import Line
from muniment.app.actions.tracking.markdown_file import MarkdownFile
from muniment.app.actions.tracking.versions import Versions
from muniment.app.governance.screening import screen
from muniment.app.importers.git_history import Commit, GitHistory
from muniment.app.store.memories.tracked import Tracked
from muniment.models.fields import MAX_EVIDENCE, MAX_NAME


class Authorship:
    """Git's word for an author is not checked, so it is recorded as a claim."""

    def __init__(self, tracked: Tracked, versions: Versions) -> None:
        self._tracked, self._versions = tracked, versions
        self._history = GitHistory(tracked.root)
        self._blame = cache(lambda path: self._history.blame(versions.main_commit, path))
        self._last_lines = cache(
            lambda path: {each.line: each.last for each in MarkdownFile(versions.followed[path]).statements}
        )

    def credited(self, line: Line) -> Entry:
        """Return the line's entry with the edit as its evidence. A decision record is credited as a whole."""
        if line.entry.claim.object_id or line.path not in self._versions.at_main:
            return self.with_commit(line, self._latest_commit(line.path))
        data, blamed = self._versions.followed[line.path], self._blame(line.path)
        written = [text.strip() for text in data.decode(errors="replace").split("\n")]
        last = self._last_lines(line.path).get(line.number, line.number)
        own = list(filter(None, written[line.number - 1 : last]))
        committed = own and all(text in blamed for text in own)
        return self.with_commit(line, max(blamed[text] for text in own) if committed else None)

    def with_commit(self, line: Line, commit: Commit | None) -> Entry:
        claim = line.entry.claim
        evidence = f"{self._sentence(line.path, commit)}\n{claim.evidence}".strip()[:MAX_EVIDENCE]
        author = screen(f"human:{commit.author}")[0][:MAX_NAME] if commit else claim.claimed.author
        return line.entry._replace(claim=claim.but(evidence=evidence, claimed=claim.claimed.but(author=author)))

    def of_removal(self, path: str) -> str:
        """Say which edit took a line out of this file, taking it to be the file's latest."""
        return self._sentence(path, self._latest_commit(path))

    def _latest_commit(self, path: str) -> Commit | None:
        """Return None where the file's latest edit is not committed."""
        versions = self._versions
        committed = versions.main_commit and versions.followed.get(path) == versions.at_main.get(path)
        return self._history.last_change(versions.main_commit, [path]) if committed else None

    def _sentence(self, path: str, commit: Commit | None) -> str:
        if self._tracked.auto_memory:
            return screen(f"{path} was edited in Claude Code's auto-memory.")[0]
        how = f"in {commit.label}" if commit else "and is not committed" if self._tracked.main else "on this device"
        return screen(f"{path} was edited {how}.")[0]
