"""A real git repository for tests to edit, commit to and track."""

from functools import partial

from muniment.app.actions.library import records
from muniment.app.actions.review.adopt import adopt_reading
from muniment.app.actions.tracking import folders, following, patching
from muniment.app.actions.tracking.watching import look
from muniment.app.git import run_git
from tests.support.importing import in_state, write


class Repository:
    def __init__(self, root, files):
        self.root = root
        root.mkdir(parents=True)
        self.git("init", "--quiet", "--initial-branch=main")
        self.commit(files)

    def git(self, *arguments, author="Ana Lee"):
        who = ("-c", f"user.name={author}", "-c", "user.email=someone@example.invalid")
        return run_git(*who, "-C", str(self.root), *arguments).decode()

    def write(self, files):
        """None deletes a file."""
        for name, content in files.items():
            if content is None:
                (self.root / name).unlink()
            else:
                write(self.root / name, content)

    def commit(self, files=None, author="Ana Lee"):
        self.write(files or {})
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message=An invented change", author=author)

    def read(self, name="AGENTS.md"):
        return (self.root / name).read_bytes().decode()

    def track(self, bench, *, adopt=True, **options):
        tracked = folders.describe(bench.workspace, self.root, **options)
        return following.track(bench.workspace, tracked, partial(adopt_reading, bench.reviewer) if adopt else None)


def proposals(bench):
    """Look at the tracked files, and return what waits for review."""
    assert look(bench.workspace) == []
    return in_state(bench, "proposed")


def saying(bench, words):
    """Return the id of the one memory in force that has these words."""
    (found,) = (each.id for each in records.list_records(bench.workspace, records.Listing()) if words in each.content)
    return found


def fix(bench):
    patching.apply(bench.workspace, patching.fixes(bench.workspace))
