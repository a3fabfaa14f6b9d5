import hashlib

import pytest
from PySide6.QtWidgets import QFileDialog

from muniment.app.actions.analysis import local_models
from muniment.app.language.model_store import EMBEDDING, ModelFile
from muniment.models.vocabulary import Queue
from muniment.ui.pages.language import FEATURE
from muniment.ui.places import Place
from tests.support.corpora import fill
from tests.support.day import TRIVIA
from tests.support.models import needs_libraries


@pytest.fixture
def ui(open_window, bench):
    return open_window(bench.reviewer, [FEATURE])


def test_the_background_job_brings_a_buried_conflict_to_needs_you(ui, bench):
    bench.confirm("Indent with tabs")
    buried = bench.propose("Indent with spaces")
    fill(bench, [(text, "") for text in TRIVIA[:30]])
    ui.notice()
    assert ui.context.queues.needs_you == 0
    ui.run_job("Analysis")
    assert [row.id for row in ui.context.queues.of(Queue.NEEDS_YOU)] == [buried]


@needs_libraries
def test_the_button_states_the_size_before_anything_is_downloaded(ui, bench):
    assert ui.go(Place.SETTINGS).download.text() == "Download from Hugging Face (384 MB)"
    ui.run_job("Analysis")
    assert not (bench.workspace.home.path / "models").exists()


@needs_libraries
def test_models_are_installed_from_a_chosen_folder(ui, tmp_path, monkeypatch):
    file = ModelFile("weights", 8, hashlib.sha256(b"invented").hexdigest())
    monkeypatch.setattr(local_models, "MODELS", (EMBEDDING._replace(files=(file,)),))
    (tmp_path / "user" / "weights").write_bytes(b"invented")
    page = ui.go(Place.SETTINGS)
    ui.click("Copy from a folder")
    chooser = ui.window.findChild(QFileDialog)
    chooser.setDirectory(str(tmp_path / "user"))
    chooser.accept()
    ui.settle()
    assert "by words and by meaning" in ui.text()
    assert not page.download.isVisible()
