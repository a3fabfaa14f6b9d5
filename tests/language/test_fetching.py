import hashlib
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from muniment.app.actions.analysis import local_models
from muniment.app.language.fetching import fetch_models
from muniment.app.language.model_store import Model, ModelFile, ModelStore
from muniment.models.errors import Damaged, Unavailable
from muniment.models.progress import silent
from tests.support.models import needs_libraries

pytestmark = needs_libraries

WEIGHTS = b"invented weights" * 200_000
MODEL = Model(
    "maker/tiny", "abc", "", (ModelFile("onnx/model.onnx", len(WEIGHTS), hashlib.sha256(WEIGHTS).hexdigest()),)
)


@pytest.fixture
def store(tmp_path):
    return ModelStore(tmp_path / "shelf")


@pytest.fixture
def published(tmp_path):
    path = tmp_path / "hub" / "maker/tiny/resolve/abc/onnx/model.onnx"
    path.parent.mkdir(parents=True)
    path.write_bytes(WEIGHTS)
    return path


@pytest.fixture
def hub(tmp_path, published, monkeypatch):
    import huggingface_hub

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "hub")) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        here = partial(huggingface_hub.hf_hub_url, endpoint=f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setattr(huggingface_hub, "hf_hub_url", here)
        yield
        server.shutdown()


def files_on(store):
    return [path.read_bytes() for path in store.path.rglob("*") if path.is_file()]


def test_a_download_reports_its_bytes_and_is_not_repeated(hub, published, store):
    seen = []
    fetch_models(store, [MODEL], None, lambda stage, done, total: seen.append(done / total))
    assert 0 < seen[0] < seen[-1] == 1
    published.unlink()
    fetch_models(store, [MODEL], None, silent)
    assert files_on(store) == [WEIGHTS]


@pytest.mark.parametrize("sent", [WEIGHTS[:-1], WEIGHTS.upper(), WEIGHTS + b"!"], ids=["short", "altered", "long"])
def test_a_file_that_is_not_the_published_one_is_not_kept(hub, published, store, sent):
    published.write_bytes(sent)
    with pytest.raises(Damaged):
        fetch_models(store, [MODEL], None, silent)
    assert files_on(store) == []


def test_a_failed_download_names_the_way_round_it(hub, published, store):
    published.unlink()
    with pytest.raises(Unavailable, match=r"404.*--from FOLDER"):
        fetch_models(store, [MODEL], None, silent)


def test_cancelling_leaves_nothing_behind(published, store):
    def cancel(*_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fetch_models(store, [MODEL], published.parents[4], cancel)
    assert files_on(store) == []


def test_models_are_copied_from_a_folder_of_any_layout_and_repaired(cli, published, store, monkeypatch):
    monkeypatch.setattr(local_models, "MODELS", (MODEL,))
    monkeypatch.setenv("MUNIMENT_MODELS", str(store.path))
    assert not cli.json("models", "status")["models"][0]["installed"]
    assert "holds no onnx/model.onnx" in cli("models", "install", "--from", store.path, status=1).err
    assert cli.json("models", "install", "--from", published.parents[4])["models"][0]["installed"]
    (store.folder(MODEL) / "onnx/model.onnx").write_bytes(b"damaged")
    cli("models", "install", "--from", published.parents[4])
    assert files_on(store) == [WEIGHTS]


def test_without_the_extra_installing_says_how_to_get_it(cli, monkeypatch):
    monkeypatch.setattr(local_models, "has_libraries", lambda: False)
    assert "muniment[models]" in cli("models", "install", status=1).err
