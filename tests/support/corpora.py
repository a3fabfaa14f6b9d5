"""What the benchmarks of conflicts, recall and triage share: their texts, and workspaces to put them in."""

import json
import os
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from muniment.app.actions.intake.propose import as_agent, submit
from muniment.app.actions.review import dispositions
from muniment.app.keys.home import Home
from muniment.models.memories.claim import Draft
from tests.bench import DATA, Bench


def conversations():
    return json.loads((DATA / "locomo-3.json").read_text("utf-8"))


def observations(conversation):
    """Each observation, with the turns of dialogue that it came from."""
    return {
        text: set(turns if isinstance(turns, list) else turns.replace(",", " ").split())
        for session in conversation["observation"].values()
        for said in session.values()
        for text, turns in said
    }


def each_method():
    """A new workspace without models and, if MUNIMENT_MODELS names a folder, one with them."""
    for method, models in (("words", ""), ("models", os.environ.get("MUNIMENT_MODELS"))):
        if models is not None:
            with (
                TemporaryDirectory() as folder,
                patch.dict(os.environ, MUNIMENT_MODELS=models),
                Bench(Home(Path(folder) / "home")) as bench,
            ):
                yield method, bench


def fill(bench, texts_and_scopes, *, promote=False):
    with bench.workspace.writing() as change:
        ids = {
            (text, scope): submit(change, Draft(content=text, scope=scope), as_agent("codex")).id
            for text, scope in texts_and_scopes
        }
    if promote:
        dispositions.promote(bench.reviewer, list(ids.values()))
    return ids
