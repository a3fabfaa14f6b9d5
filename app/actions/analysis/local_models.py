"""These actions list and install the local models. Nothing is downloaded unless a person asks."""

from pathlib import Path

from muniment.app.keys.home import Home
from muniment.app.language.fetching import fetch_models
from muniment.app.language.model_store import MODELS, ModelStore, has_libraries
from muniment.models.errors import Unavailable
from muniment.models.progress import Progress, silent
from muniment.models.value import Value


class LocalModel(Value):
    repository: str
    job: str
    size: int
    installed: bool


class LocalModels(Value):
    folder: str
    libraries: bool
    models: tuple[LocalModel, ...]

    @property
    def ready(self) -> bool:
        return self.libraries and not self.megabytes_missing

    @property
    def megabytes_missing(self) -> int:
        return -(-sum(model.size for model in self.models if not model.installed) // 1_000_000)


def local_models(home: Home) -> LocalModels:
    store = ModelStore.of(home.path)
    models = tuple(
        LocalModel(repository=model.repository, job=model.job, size=model.size, installed=store.holds(model))
        for model in MODELS
    )
    return LocalModels(folder=str(store.path), libraries=has_libraries(), models=models)


def install_models(home: Home, source: Path | None = None, progress: Progress = silent) -> LocalModels:
    """Install them from Hugging Face or from a folder. This also repairs damaged files."""
    if not has_libraries():
        raise Unavailable(
            "The libraries that run local models are not installed.",
            "Install Muniment with its extra: muniment[models].",
        )
    fetch_models(ModelStore.of(home.path), MODELS, source, progress)
    return local_models(home)
